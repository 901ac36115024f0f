from dataclasses import replace

from playwright.sync_api import expect

import melsim_core as ms
from melsim_core.ui.explorer import FIRST_TAKE
from tests.browser.lab import control, press, select, slide

SONGS = ms.load_collection()


def shows(panel, method, query, singer=ms.Singer()):  # noqa: B008
    """Assert that the ranking, the matrix and the MRR on the page are those of this setting."""
    index = ms.Index(SONGS, method)
    result = ms.evaluate(index, singer.queries(SONGS))
    expect(panel.locator(".ms-mrr")).to_have_text(f"{result.mrr:.3f}")
    for k, hit in enumerate(index.search(query.melody, top=8)):
        line = panel.locator(".ms-ranking li").nth(k)
        expect(line.locator(".ms-name")).to_contain_text(hit.melody.title)
        expect(line.locator(".ms-points")).to_have_text(
            f"{round(hit.score, 2):g}".replace("-", "−")
        )
    tune = SONGS[query.answers[0]] if query.answers else index.search(query.melody)[0].melody
    answer = index.align(query.melody, tune).answer
    expect(panel.locator(".ms-status b")).to_have_text(answer.replace(" -", " −"))
    return result


def test_the_main_job_in_lesson_00(lab):
    """`melsim lab` opens lesson 00, where a cost moves the matrix, the ranking and the MRR."""
    with lab.open() as page:
        assert page.url.endswith("/00_start_here.ipynb")
        panel = page.locator(".melsim:has(.ms-explorer)")
        query = ms.Singer().sing(SONGS[0], FIRST_TAKE, start=0)
        before = shows(panel, "local", query)
        numbers = panel.locator(".ms-value").all_text_contents()
        press(panel, "Pin")
        expect(panel.locator(".ms-change")).to_have_text("+0.000")
        slide(panel, "Deletion", 8)
        after = shows(panel, ms.method("local", deletion=-0.2), query)
        assert panel.locator(".ms-value").all_text_contents() != numbers
        change = ms.compare(before, after)
        expect(panel.locator(".ms-squares .rose")).to_have_count(change.rose)
        expect(panel.locator(".ms-squares .fell")).to_have_count(change.fell)
        expect(panel.locator(".ms-code")).to_contain_text('ms.method("local", deletion=-0.2)')
        staves = panel.locator(".ms-staves").bounding_box()
        assert staves["y"] - panel.bounding_box()["y"] < 600  # the rest fits in 1280 × 720
        expect(panel.locator(".ms-stave")).to_have_count(2)


def test_slow_methods_give_way_and_the_last_input_wins(lab):
    with lab.running("Explorer()") as page:
        panel = page.locator(".melsim")
        query = ms.Singer().sing(SONGS[0], FIRST_TAKE, start=0)
        select(panel, "Method", "hum")
        slide(panel, "Drift", 5)
        hit = ms.Index(SONGS, ms.method("hum", drift=0.22)).search(query.melody)[0]
        points = f"{round(hit.score, 3):g}".replace("-", "−")
        expect(panel.locator(".ms-points").first).to_have_text(points)
        select(panel, "Method", "hmm")
        slide(panel, "Key slip", 5)
        select(panel, "Method", "local")
        shows(panel, "local", query)
        expect(panel.locator(".ms-ranking")).to_have_attribute("aria-busy", "false")


def test_the_other_controls(lab):
    with lab.running("Explorer()") as page:
        panel, singer = page.locator(".melsim"), ms.Singer()
        query = singer.sing(SONGS[0], FIRST_TAKE, start=0)
        for name in "edit", "lcs", "global", "substring":
            select(panel, "Method", name)
            shows(panel, name, query)
        select(panel, "Rhythm", "log IOI ratio")
        panel.get_by_role("tab", name="More").click()
        slide(panel, "Reach", 2)
        method = ms.method("substring", features="interval+log_ioi_ratio", reach=3)
        shows(panel, method, query)

        panel.get_by_role("tab", name="Singer").click()
        slide(panel, "Notes", -5)
        singer = replace(singer, notes=singer.notes - 5)
        shows(panel, method, singer.sing(SONGS[0], FIRST_TAKE, start=0), singer)
        select(panel, "Query", "Sakura")
        press(panel, "Sing again")
        shows(panel, method, singer.sing(SONGS["sakura"], FIRST_TAKE + 1, start=0), singer)
        panel.locator("[data-number='7']").click()
        shows(panel, method, singer.queries(SONGS)[7], singer)
        typed = ms.parse_melody("E E F G G F E D")
        panel.locator(".ms-field input").fill("E E F G G F E D")
        shows(panel, method, ms.Query(typed, ()), singer)
        panel.locator(".ms-ranking .ms-name").nth(4).click()
        expect(panel.locator("span.ms-title")).to_have_text(
            ms.Index(SONGS, method).search(typed)[4].melody.title
        )
        press(panel, "Reset")
        shows(panel, "local", query)


def test_the_sliders_leave_a_setting_from_code_as_it_is(lab):
    method, singer = ms.method("local", match=7.25, deletion=-0.35), ms.Singer().scaled(0.5)
    with lab.running(f"Explorer(method={method}, singer={singer})") as page:
        panel = page.locator(".melsim")
        expect(control(panel, "Deletion").locator(".widget-readout")).to_have_text("−0.35")
        panel.get_by_role("tab", name="Singer").click()
        expect(control(panel, "Key slip").locator(".widget-readout")).to_have_text("0.055")
        press(panel, "Sing again")
        shows(panel, method, singer.sing(SONGS[0], FIRST_TAKE + 1, start=0), singer)


def test_dragging_ends_on_the_last_value(lab):
    with lab.running("Explorer()") as page:
        panel = page.locator(".melsim")
        control(panel, "Insertion").locator(".noUi-handle").hover()
        page.mouse.down()
        page.mouse.move(0, 300, steps=200)
        page.mouse.up()
        shows(
            panel, ms.method("local", insertion=-4), ms.Singer().sing(SONGS[0], FIRST_TAKE, start=0)
        )


def test_the_landscape_loads_the_explorer(lab):
    with lab.running("Landscape(insertion=[-0.5, -2], deletion=[-1, -3])") as page:
        panel = page.locator(".melsim").first
        settings = ms.grid("local", insertion=[-0.5, -2], deletion=[-1, -3])
        results = ms.sweep(SONGS, settings, ms.Singer().queries(SONGS))
        squares = panel.locator(".ms-table button")
        expect(squares).to_have_text(["★" * (r is results.best) + f"{r.mrr:.3f}" for r in results])
        squares.first.focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        shows(panel, settings[1], ms.Singer().sing(SONGS[0], FIRST_TAKE, start=0))
        squares.nth(2).click()
        expect(control(panel, "Insertion").locator(".widget-readout")).to_have_text("−2.0")


def test_titles_stay_text(lab):
    title = "<img src=x onerror=alert(1)> $x$"
    cell = f"songs = [ms.Melody([60, 62, 65, 64], id='a', title={title!r})]"
    with lab.running(cell, "Explorer(songs, queries=3)", "Browser(songs)") as page:
        expect(page.locator(".ms-ranking .ms-name")).to_have_text([f"✓ {title}", title])
        expect(page.locator(".melsim img")).to_have_count(0)
