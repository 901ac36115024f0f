"""The exported site, opened from the disk by a browser that has no network."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

import melsim_core as ms
from melsim_core.bundled import LESSONS
from melsim_core.course.export import export_site
from melsim_core.ui.quiz import judge
from tests.browser.lab import CHROMIUM, from_disk, launch, press, serious_violations
from tests.browser.test_stepper import playing

TITLE = "</script><b id='injected'>é"
OWN = [
    new_markdown_cell("# Mine & yours\n\n[Back](03_finding_a_phrase.ipynb#Summary), $a<b$"),
    new_code_cell("import melsim_core as ms\nfrom melsim_core.ui import *"),
    new_code_cell(f"Player(ms.Melody([60, 64], title={TITLE!r}))"),
    new_code_cell("Explorer(ms.load_collection('songbook'), queries=5)"),
    new_code_cell("scale = [*range(40, 90)]"),
    new_code_cell("Stepper(ms.Melody(scale), ms.Melody([30] * 900 + scale), at=None)"),
    new_code_cell("Stepper(ms.Melody([60, 62] * 150), ms.Melody([60, 62] * 150))"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    lessons = tmp_path_factory.mktemp("lessons")
    shutil.copy(LESSONS / "03_finding_a_phrase.ipynb", lessons)
    nbformat.write(new_notebook(cells=OWN), lessons / "my #1.ipynb")
    written = export_site(lessons / "site", lessons).parent
    return written.rename(lessons / "a USB stick")


@pytest.fixture(scope="module")
def browser(need):
    need(CHROMIUM, "Chromium is not on the PATH, and MELSIM_CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


@pytest.fixture
def page(browser, site):
    with from_disk(browser, site / "index.html") as page:
        yield page


def test_a_lesson_has_formulas_solutions_and_widgets_that_play(page):
    expect(page.locator("figure > img")).to_have_count(0)
    assert page.locator("math[display=block] mtable").first.bounding_box()["height"] > 50
    assert "$" not in page.locator("main").inner_text()
    assert "Run All" not in page.locator("main").inner_text()
    assert playing(page.locator(".live").first, "Play A phrase")
    page.get_by_text("Solution", exact=True).first.click()
    expect(page.locator("details[open]")).to_contain_text("def substring(")
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert not serious_violations(page, "body")


def test_a_stepper_marks_guesses_as_python_does_and_steps_to_the_end(page):
    stepper = page.locator(".live:has(.ms-matrix)").first
    query, tune = map(ms.parse_melody, ["A4 G4 F4 C4", "C4 D4 A4 G4 E4 C4 D4 G4"])
    alignment = ms.method("substring", features="pitch").align(query, tune)
    for guess in "", "two", "7", "−2", "-1", "2,0":
        stepper.get_by_label("The cell's value").fill(guess)
        for direction, button in ("above", "From above"), ("diagonal", "From the diagonal"):
            press(stepper, button)
            reason = judge(alignment, (2, 4), guess, direction)[1]
            expect(stepper.locator(".ms-verdict")).to_contain_text(reason)
    press(stepper, "Forward to the end")
    values = stepper.locator(".ms-value").all_text_contents()
    assert [int(value.replace("−", "-")) for value in values] == [*alignment.matrix.flat]
    assert playing(stepper, "Play the matched part of the tune") == [69, 67, 64, 60]


def test_a_page_of_ones_own(page):
    page.get_by_role("link", name="Mine & yours →").click()
    player, explorer, wide, huge = (page.locator("figure").nth(k) for k in range(4))
    expect(player.locator(".ms-player b")).to_have_text(TITLE)
    expect(page.locator("#injected")).to_have_count(0)
    assert playing(explorer.locator("li").first, "Play Twinkle Twinkle Little Star")
    explorer.locator(".ms-name").nth(1).click()
    expect(explorer.locator(".unanswered")).to_contain_text("needs Python")
    expect(wide.locator(".unanswered")).to_be_empty()
    press(wide, "Forward to the end")
    expect(wide.locator(".ms-sums")).to_contain_text("H[50,950]")
    press(wide, "Back to the start")  # far from the path, where no cells were kept
    expect(wide.locator(".unanswered")).to_contain_text("needs Python")
    expect(huge.locator("img")).to_be_visible()
    page.get_by_role("link", name="Back", exact=True).click()
    expect(page).to_have_url(re.compile("03_finding_a_phrase.html#Summary$"))
    expect(page.locator("#Summary")).to_be_in_viewport()
