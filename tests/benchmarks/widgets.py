"""From a key press to the paint that shows its result, in real JupyterLab in Chromium.

uv run python -m tests.benchmarks.widgets
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import melsim_core as ms
from tests.browser.lab import control, press, select, serve

# The time from the next key press until each of these nodes has changed and been painted.
WATCH = """(panel, selectors) => {
    let start;
    const pressed = (event) => (start = event.timeStamp);
    addEventListener("keydown", pressed, { capture: true, once: true });
    window.waits = Promise.all(selectors.map((selector) => new Promise((resolve) => {
        const [query, settled] = selector.split("|");
        const observer = new MutationObserver(() => {
            if (!start || (settled && !panel.querySelector(settled))) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        setTimeout(() => resolve(null), 1500); // some moves change nothing there
        observer.observe(panel.querySelector(query), { childList: true, subtree: true });
    })));
}"""
MRR = ".ms-score|.ms-score[aria-busy=false]"


def waits(panel, target, selectors, keys=("ArrowLeft", "ArrowRight"), presses=12):
    """The median wait for each selector, in ms."""
    times = []
    target.focus()
    for k in range(presses):
        panel.evaluate(WATCH, selectors)
        panel.page.keyboard.press(keys[k * len(keys) // presses])
        times.append(panel.page.evaluate("window.waits"))
        panel.page.wait_for_timeout(250)
    return [round(median(filter(None, column))) for column in zip(*times, strict=True)]


def handle(panel, label):
    return control(panel, label).locator(".noUi-handle")


def aligners(lab):
    rows = []
    cells = (
        "Explorer()",
        "s = ms.load_collection()\nStepper(s[1][:12], s[3][:24], 'local', at=(3, 3))",
    )
    with lab.running(*cells) as page:
        explorer, stepper = page.locator(".melsim").first, page.locator(".melsim").last
        for name in "edit", "lcs", "global", "substring", "local":
            for panel in explorer, stepper:
                select(panel, "Method", name)
            page.wait_for_timeout(500)
            step = waits(stepper, stepper.locator("[data-next]"), [".ms-numbers"], ["Enter"])
            step += waits(stepper, handle(stepper, "Deletion"), [".ms-numbers"])
            moved = waits(
                explorer, handle(explorer, "Deletion"), [".ms-ranking", ".ms-numbers", MRR]
            )
            rows.append([name, *step, *moved])
    header = ["ms", "step", "stepper: cost", "explorer: ranking", "its matrix", "MRR of 100"]
    print(ms.Table(header, rows), end="\n\n")


def others(lab):
    cases = [
        ("Explorer()", "Singer", "Wrong pitch", [".ms-ranking", MRR]),
        (
            "Explorer(method=ms.method('local', features='interval+ioi_ratio'))",
            "",
            "Match",
            [".ms-ranking", MRR],
        ),
        ("Explorer(method='dtw')", "", "Hurrying", [".ms-ranking"]),
        ("Explorer(method='hum')", "", "Warp", [".ms-ranking"]),
        (
            "s = ms.load_collection('oneills')\nStepper(s[1500], s[1501], 'local', at=None)",
            "",
            "Deletion",
            [".ms-numbers"],
        ),
        ("Variations(ms.load_collection()[1])", "", "Transpose", [".ms-table"]),
        ("Recursion()", "", "Tune notes", [".ms-table"]),
        ("Samples(Explorer().evaluation)", "", "Queries", ["div:has(> .ms-heading)"]),
    ]
    rows = []
    for cell, tab, label, selectors in cases:
        with lab.running(cell) as page:
            panel = page.locator(".melsim").first
            if tab:
                panel.get_by_role("tab", name=tab).click()
            times = waits(panel, handle(panel, label), selectors, ("ArrowRight", "ArrowLeft"), 8)
            rows.append([cell.splitlines()[-1], label, *times, None][:4])
    print(ms.Table(["widget", "slider", "first change, ms", "MRR"], rows))
    with lab.running("Landscape()") as page:
        done = page.get_by_text("Click a square")
        done.wait_for()
        start = time.perf_counter()
        press(page.locator(".melsim").first, "Recompute")
        page.get_by_text("settings done").wait_for()
        done.wait_for()
        print(f"An 8 × 8 landscape of 100 queries: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as lab:
        aligners(lab)
        others(lab)
