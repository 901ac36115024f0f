import pytest
from playwright.sync_api import expect

from melsim_core.bundled import LESSONS
from tests.browser.lab import control, press, slide
from tests.browser.test_stepper import playing


@pytest.mark.parametrize("name", sorted(path.name for path in LESSONS.glob("*.ipynb")))
def test_a_lesson_shows_pictures_before_it_runs_and_widgets_after(lab, name):
    stills = (LESSONS / name).read_text(encoding="utf-8").count('"melsim_widget"')
    with lab.open(name, run=False) as page:
        assert page.locator(".jp-RenderedImage img").count() >= stills > 0
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        panels = page.locator(".jp-OutputArea-output > .melsim")
        expect(panels).to_have_count(stills)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        for panel in panels.all():
            expect(panel.locator("svg, table").first).to_be_attached()
            assert panel.evaluate("node => node.scrollWidth <= node.clientWidth + 1")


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
