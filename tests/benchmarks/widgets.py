"""From a key press to the paint that shows its result, in real JupyterLab in Chromium."""

import math
import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import melsim_core as ms
from melsim_core import ui
from melsim_core.bundled import LESSONS
from tests.benchmarks.common import figure
from tests.browser.lab import press, select, serve

# After the next key press: when the first change outside the controls is painted, and the last.
WATCH = """(panel, patience) => {
    let start, first, last;
    const pressed = (event) => (start = event.timeStamp);
    addEventListener("keydown", pressed, { capture: true, once: true });
    const outside = ({ target }) => !(target.closest ? target : target.parentElement)
        ?.closest(".widget-inline-hbox");
    const observer = new MutationObserver((changes) => {
        if (!start || !changes.some(outside)) return;
        requestAnimationFrame(() => setTimeout(() => {
            last = performance.now() - start;
            first ??= last;
        }));
    });
    const attributeFilter = ["aria-busy", "src", "href", "d", "x", "y", "transform"];
    const options = { childList: true, characterData: true, attributeFilter, subtree: true };
    observer.observe(panel, options);
    window.waits = new Promise((resolve) => {
        const timer = setInterval(() => {
            const waited = performance.now() - start;
            const busy = panel.querySelector("[aria-busy=true]");
            if (!start || (waited < patience && (busy || waited < (last ?? 700) + 300))) return;
            clearInterval(timer);
            observer.disconnect();
            resolve([first ?? null, waited < patience ? last ?? null : Infinity]);
        }, 20);
    });
}"""
KEYS = {"SELECT": ("ArrowDown", "ArrowUp"), "DIV": ("ArrowRight", "ArrowLeft")}


@contextmanager
def in_a_browser():
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as lab:
        yield lab


def controls(panel):
    """Each slider and menu that can be moved, with its label, on every tab in turn."""
    for tab in panel.get_by_role("tab").all() or [None]:
        if tab:
            tab.click()
        for box in panel.locator(".widget-inline-hbox:visible").all():
            target = box.locator(".noUi-target:not([disabled]) .noUi-handle, select:enabled")
            if target.count():
                yield box.locator(".widget-label").inner_text(), target.first


def waits(panel, target, patience=3000, rounds=2):
    """The median ms until a change shows, and in words until the last does. None if none comes."""
    target.focus()
    times = []
    on, back = KEYS[target.evaluate("node => node.tagName")]
    for key in [on] * rounds + [back] * rounds:
        panel.evaluate(WATCH, patience)
        panel.page.keyboard.press(key)
        times.append(panel.page.evaluate("window.waits"))
    if not (times := [pair for pair in times if pair[0]]):
        return None
    first, last = map(median, zip(*times, strict=True))
    return first, f"over {patience:,}" if last == math.inf else figure(last)


def slowest(panel):
    panel.scroll_into_view_if_needed()
    timed = ((waits(panel, target), label) for label, target in controls(panel))
    return max(((*times, label) for times, label in timed if times), default=None)


def lessons(lab):
    """Each kind of widget, where a lesson first shows it."""
    rows = {}
    for path in sorted(LESSONS.glob("[0-9]*.ipynb")):
        with lab.open(path.name) as page:
            for cell in page.locator(".jp-CodeCell:has(.melsim)").all():
                called = re.findall(r"(\w+)\(", cell.locator(".cm-content").inner_text())
                name = next((name for name in called if name in ui.__all__), None)
                if name and name not in rows and (found := slowest(cell.locator(".melsim").first)):
                    first, last, label = found
                    rows[name] = [f"`{name}`", path.name[:2], label, figure(first), last]
    header = ["Widget", "Lesson", "Slowest control", "First change, ms", "Last change, ms"]
    return ms.Table(header, rows.values())


def costs(lab):
    rows = []
    stepping = "s = ms.load_collection()\nStepper(s[1][:12], s[3][:24], 'local', at=(3, 3))"
    with lab.running(stepping, "Explorer()") as page:
        panels = page.locator(".melsim").first, page.locator(".melsim").last
        for name in "edit", "lcs", "global", "substring", "local":
            rows.append([f"`{name}`"])
            for panel in panels:
                select(panel, "Method", name)
                page.wait_for_timeout(500)
                slider = next(each for label, each in controls(panel) if label == "Deletion")
                rows[-1].append(waits(panel, slider, rounds=5)[1])
    with lab.running("Landscape()") as page:
        done = page.get_by_text("Click a square")
        done.wait_for()
        start = time.perf_counter()
        press(page.locator(".melsim").first, "Recompute")
        page.get_by_text("settings done").wait_for()
        done.wait_for()
        rows.append(["8 × 8 landscape", "", figure(1000 * (time.perf_counter() - start))])
    return ms.Table(["Method", "Stepper, ms", "Explorer, with the MRR of 100, ms"], rows)


def tables():
    with in_a_browser() as lab:
        yield "costs", costs(lab)
        yield "widgets", lessons(lab)
