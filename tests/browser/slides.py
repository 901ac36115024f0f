"""Presenting a lecture in jupyterlab-deck, as a lecturer with a clicker would."""

from contextlib import contextmanager
from urllib.parse import unquote

from playwright.sync_api import expect

from tests.browser.lab import press

SHOWN = ".jp-Cell.jp-deck-mod-onscreen.jp-deck-mod-visible"
# What lies off the screen, under the deck's buttons, or beyond the edge of a box that scrolls.
CUT_OFF = """cells => cells.flatMap(cell => {
  const parts = [...cell.querySelectorAll(".jp-RenderedHTMLCommon *, .melsim *")].filter(node =>
    node.checkVisibility({visibilityProperty: true}) && !node.closest("svg *, mjx-container *"));
  const remote = document.querySelector(".jp-Deck-Remote").getBoundingClientRect();
  return parts.filter(node => {
    const {left, top, right, bottom, width, height} = node.getBoundingClientRect();
    const outside = left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
    const covered = node.matches("button, input, select, .noUi-handle")
      && right > remote.left && left < remote.right && bottom > remote.top && top < remote.bottom;
    const scrolls = /auto|scroll/.test(getComputedStyle(node).overflow)
      && (node.scrollWidth > node.clientWidth + 2 || node.scrollHeight > node.clientHeight + 2);
    return width && height && (outside || covered || scrolls);
  }).slice(0, 1).map(node => node.outerHTML.slice(0, 120));
})"""
SMALLEST_TYPE = """cells => Math.min(...cells
  .flatMap(cell => [...cell.querySelectorAll(".jp-RenderedHTMLCommon :is(h1, h2, p, li, td)")])
  .map(node => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom))"""


def slides_of(notebook):
    """For each slide, its title and how many cells it shows."""
    slides = []
    for cell in notebook.cells:
        kind = cell.metadata.slideshow.slide_type
        if kind == "slide":
            slides.append([cell.source.splitlines()[0].lstrip("# "), 1])
        elif kind == "fragment":
            slides[-1][1] += 1
    return slides


@contextmanager
def presenting(page):
    press(page, "Start the slides")
    shown, asking = page.locator(SHOWN), page.get_by_role("button", name="Run Once")
    shown.or_(asking).first.wait_for()
    if asking.count():  # newer JupyterLabs ask before a notebook starts a command
        asking.click()
    try:
        yield shown
    finally:  # or the next page would open as a deck
        with page.expect_response(lambda reply: "/settings/@deathbeds" in unquote(reply.url)):
            page.locator(".jp-Deck-Remote .jp-deck-mod-stop").click()


def walk(page, shown, notebook):
    """Click through the deck, and give each slide's title once all of it is showing."""
    for title, cells in slides_of(notebook):
        expect(shown.locator("h1, h2")).to_contain_text([title])
        for count in range(1, cells + 1):  # a vote's answer must wait for its click
            expect(shown).to_have_count(count)
            if count == cells:
                yield title
            page.keyboard.press("PageDown")
