"""Every notebook of the course in JupyterLab. Running one is slow, so each is visited once."""

import re
import shutil
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from melsim_core.bundled import LESSONS
from melsim_core.course import export
from melsim_core.ui.snapshot import MIME
from tests.browser.lab import (
    NOTEBOOK,
    control,
    from_disk,
    press,
    serious_violations,
    slide,
    use_theme,
)
from tests.browser.slides import CUT_OFF, SMALLEST_TYPE, presenting, walk
from tests.browser.test_stepper import playing

PANELS = ".jp-OutputArea-output > .melsim:not(.ms-slides)"
FOLDED = ".lm-TabBar-tab:not(.lm-mod-current), .jupyter-widget-Collapse-header"
DRAWN = "nodes => nodes.map(node => node.outerHTML)"
LECTURES = sorted(path.name for path in LESSONS.glob("lecture*.ipynb"))
OTHERS = sorted({path.name for path in LESSONS.glob("*.ipynb")} - set(LECTURES))


def count_outputs(notebook, kind):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum(kind in output.get("data", {}) for output in outputs)


@contextmanager
def visit(lab, name, folder):
    """Run a notebook and give its page. Afterwards, export those same outputs and open them."""
    stills = count_outputs(nbformat.read(LESSONS / name, 4), "image/png")
    with lab.open(name, run=False) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(stills)
        kernel = f"{NOTEBOOK}.sessionContext.session.kernel"
        page.evaluate(f"code => {kernel}.requestExecute({{code}}).done", export.RECORD)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        ran = nbformat.reads(page.evaluate(f"{NOTEBOOK}.model.toString()"), 4)
        widgets = count_outputs(ran, MIME)
        expect(page.locator(PANELS)).to_have_count(widgets)
        assert widgets
        yield page
    shutil.copy(LESSONS / name, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(export, "run_notebook", lambda *_: ran)
        front = export.export_site(folder / "site", folder)
    with from_disk(lab.browser, front) as page:
        expect(page.locator("figure:has(script) > img")).to_have_count(0)
        assert page.locator("figure > :is(img, .live):visible").count() >= widgets
        prose = " ".join(page.locator("main > :is(p, ul, ol, table)").all_inner_texts())
        assert not re.search(r"\$|\\[a-z]|Run All", prose)
        for play in page.get_by_title(re.compile("Play the (sound|recording|clip)$")).all():
            page.evaluate("melsimSound.playing?.stop()")
            play.click()
            page.wait_for_function("melsimSound.playing")


def assert_accessible(page):
    found = set()
    height = page.locator(".jp-WindowedPanel-outer").evaluate("node => node.scrollHeight")
    page.set_viewport_size({"width": 1280, "height": height + 200})  # axe skips what is out of view
    for theme in "Dark", "Light":
        use_theme(page, theme)
        found |= serious_violations(page, PANELS)
    for each in page.locator(PANELS).locator(FOLDED).element_handles():
        if each.is_visible():  # it holds controls that start out of sight
            each.click()
            found |= serious_violations(page, f"{PANELS}:hover")
    assert not found, "\n".join(sorted(found))


@pytest.mark.parametrize("name", OTHERS)
def test_a_lessons_widgets_fit_pass_axe_in_both_themes_and_export(lab, name, tmp_path):
    with visit(lab, name, tmp_path) as page:
        for panel in page.locator(PANELS).all():
            expect(panel.locator("svg, table, canvas").first).to_be_attached()
            assert panel.evaluate("node => node.scrollWidth <= node.clientWidth + 1")
        assert_accessible(page)


@pytest.mark.parametrize("name", LECTURES)
def test_every_slide_fits_the_screen_and_its_slider_answers(lab, name, tmp_path):
    faults, moved = {}, 0
    with visit(lab, name, tmp_path) as page, presenting(page) as cells:
        for title in walk(page, cells, nbformat.read(LESSONS / name, 4)):
            faults[title] = cells.evaluate_all(CUT_OFF)
            assert cells.evaluate_all(SMALLEST_TYPE) >= 24, title
            expect(cells.locator(".cm-editor:visible")).to_have_count(0)
            if (handles := cells.locator(".noUi-handle:visible")).count():
                views = cells.locator(".melsim .lm-Widget:not(:has(.lm-Widget, .noUi-handle))")
                before = views.evaluate_all(DRAWN)
                least, now = map(handles.first.get_attribute, ["aria-valuemin", "aria-valuenow"])
                handles.first.press("End" if now == least else "Home")
                deadline = time.monotonic() + 30
                while views.evaluate_all(DRAWN) == before:
                    assert time.monotonic() < deadline, f"Nothing answers the slider: {title}"
                    page.wait_for_timeout(50)
                faults[title] += cells.evaluate_all(CUT_OFF)
                moved += 1
        assert not (cut_off := {title: cut for title, cut in faults.items() if cut}), cut_off
        assert moved >= 3


def test_axe_would_notice(lab):
    faint = "ipywidgets.HTML('<p style=\"color: var(--ms-line)\">Faint</p>')"
    cells = "import ipywidgets", f"p = Player('C4 D4'); p.children += ({faint},); p"
    with lab.running(*cells) as page:
        expect(page.locator(PANELS)).to_contain_text("Faint")
        assert any("color-contrast" in fault for fault in serious_violations(page, PANELS))


def test_the_lessons_small_widgets(lab):
    with lab.running("Keyboard()", "Ranks()", "Recursion()", "Browser()") as page:
        keyboard, ranks, recursion, browser = (page.locator(".melsim").nth(k) for k in range(4))
        press(keyboard, "Clear")
        assert playing(keyboard, "F#4") == [66]
        page.keyboard.press("k")
        expect(keyboard.locator("tr").nth(3)).to_have_text("semitones moved+6")
        assert playing(keyboard, "Play Your tune") == [66, 72]

        slide(ranks, "B ties with", 1)
        expect(ranks.get_by_role("status")).to_contain_text("MRR 0.347")

        recursion.get_by_role("checkbox").check()
        expect(recursion.get_by_role("status")).to_contain_text("solved 42 times")

        control(browser, "Find").locator("input").fill("jacques frere")
        expect(browser.locator(".ms-ranking .ms-name").first).to_have_text("Frère Jacques")
        expect(browser.locator(".ms-player b")).to_contain_text("frere-jacques")
