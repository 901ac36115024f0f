from playwright.sync_api import expect

from tests.browser.lab import press, select, slide
from tests.browser.test_stepper import playing

TUNES = """[
    ms.parse_melody(notes).faster(4).replace(title=title)
    for title, notes in [
        ("<b>Up</b>", "C4 D4 E4 F4"), ("Down", "A4 F4 D4 A3"),
        ("<b>Up</b>", "D4 E4 F#4 A4"), ("Down", "A4 F4 D4 B3"),
    ]
]"""


def test_the_tree_plays_when_clicked_and_follows_its_controls(lab):
    with lab.running(f"FamilyTree({TUNES})") as page:
        panel = page.locator(".melsim").first
        expect(panel.get_by_role("status")).to_contain_text("MAP 1.000")
        assert playing(panel, "B · Down (tune-3)") == [69, 65, 62, 59]
        ranking = panel.locator(".ms-ranking")
        expect(ranking).to_contain_text("Nearest to tune-3")
        expect(ranking.locator("li").first).to_contain_text("✓ B · Down")
        page.keyboard.press("ArrowLeft")
        expect(ranking).to_contain_text("Nearest to tune-1")
        page.keyboard.press("Enter")
        page.wait_for_function("heard.join() === '69,65,62,59,69,65,62,57'")
        ranking.get_by_text("A · <b>Up</b>").first.click()
        expect(panel.locator(".ms-tree b")).to_have_text("A · <b>Up</b>")
        before = ranking.locator(".ms-points").first.inner_text()
        slide(panel, "Pitch", 3)
        expect(ranking.locator(".ms-points").first).not_to_have_text(before)
        select(panel, "Method", "tfidf")  # four notes make no 4-gram of intervals
        expect(panel.get_by_role("status")).to_contain_text("nearest neighbour 0.333")
        press(panel, "Reset")
        expect(panel.get_by_role("status")).to_contain_text("MAP 1.000")


def test_pairs_are_heard_and_graded(lab):
    cell = "Jury([song.faster(6) for song in ms.load_collection('songbook')[:2]])"
    with lab.running(cell) as page:
        panel = page.locator(".melsim").first
        tune, version = playing(panel, "Play the tune"), playing(panel, "Play the version")
        assert tune[:3] == [60, 60, 67] and version and version != tune
        press(panel, "Very similar")
        expect(panel).to_contain_text("Version 1: notes left out")
        expect(panel).to_contain_text("Version 2 of 10")
        press(panel, "Not similar")
        expect(panel.get_by_role("status")).to_contain_text("Closest to your ear")
        expect(panel.locator(".ms-agrees").first).to_contain_text("1 of 1")
        press(panel, "Version 1: notes left out")
        expect(panel).to_contain_text("Version 1 of 10")
        press(panel, "Not similar")
        expect(panel.get_by_role("status")).to_contain_text("different grades")
        press(panel, "Reset")
        expect(panel.get_by_text("not graded")).to_have_count(10)
        select(panel, "Song", "Happy Birthday")
        expect(panel.locator(".ms-pair")).to_contain_text("Happy Birthday")
