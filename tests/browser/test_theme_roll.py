from playwright.sync_api import expect

from tests.browser.lab import press, select, slide
from tests.browser.test_stepper import playing

PIECES = """
tune = "C5 D5:.5 E5:.5 G5:1.5 F5:.5 E5 D5:2"
high = ms.parse_melody(f"{tune} r:90 {tune}").replace(title="<b>Flute</b>")
low = ms.Melody([48] * 110, title="Drum")
Themes({"Duet": [high, low], "Scale": "C4 D4 E4 F4 G4 A4 B4"})
"""


def test_themes_are_chosen_followed_heard_and_reweighed(lab):
    with lab.running(PIECES) as page:
        panel = page.locator(".melsim").first
        rows, count = panel.locator("tr"), panel.locator(".ms-count")
        place = panel.get_by_role("slider", name="Place in the piece")
        expect(rows.nth(1)).to_contain_text("<b>Flute</b>")
        expect(panel.locator(".ms-note.query")).to_have_count(7)
        press(panel, "Next statement")
        expect(count).to_have_text("2 of 2")
        expect(panel.get_by_text("beats 62 to 110 of 110")).to_be_visible()
        press(panel, "Zoom in")
        expect(panel.get_by_text("beats 74 to 98 of 110")).to_be_visible()
        press(panel, "Previous statement")
        expect(place).to_have_attribute("aria-valuenow", "0")
        assert playing(panel, "Play the marked notes alone") == [72, 74, 76, 79, 77, 76, 74]

        press(panel, "Theme 2")
        expect(panel.locator(".ms-title")).to_have_text("Theme 2")
        panel.locator(".ms-note:has-text('G5')").click()
        expect(rows.last).to_contain_text("Your pick<b>Flute</b>2")
        panel.get_by_label("Voices to show and play").select_option(label="Drum")
        for key in "End", "Enter":
            place.press(key)
        expect(rows.last).to_contain_text("Your pickDrum86")
        for _ in range(3):
            press(panel, "Zoom in")
        place.press("End")
        assert playing(panel, "Play the piece from here") == [48] * 3

        slide(panel, "Notes alike", 2)
        expect(rows.nth(1)).to_contain_text("Drum")
        select(panel, "Piece", "Scale")
        expect(count).to_have_text("1 of 1")
        press(panel, "Reset")
        expect(rows.nth(1)).to_contain_text("Flute")
        score = rows.nth(1).locator("td").nth(3)
        before = score.inner_text()
        slide(panel, "Repeats", 1)
        expect(score).not_to_have_text(before)


def test_repeats_grow_until_none_is_left(lab):
    with lab.running("Repeats()") as page:
        panel = page.locator(".melsim").first
        press(panel, "+2 +2 -4")
        expect(panel.locator("th.chosen")).to_have_text("+2 +2 -4")
        assert playing(panel, "Play the marked notes alone") == [65, 67, 69, 65]
        slide(panel, "n", 2)
        expect(panel.locator(".ms-note.marked")).to_have_count(12)
        slide(panel, "n", 1)
        expect(panel.locator(".ms-count")).to_have_text("none")
        press(panel, "Next statement")
        press(panel, "Reset")
        expect(panel.locator("tr")).to_have_count(6)
