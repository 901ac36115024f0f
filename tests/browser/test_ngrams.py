from playwright.sync_api import expect

from tests.browser.lab import press, select, slide
from tests.browser.test_stepper import playing


def test_ngrams_light_up_and_the_chart_follows(lab):
    with lab.running("NGrams(ms.load_collection('songbook'))") as page:
        panel = page.locator(".melsim").first
        slide(panel, "Errors", -2)
        slide(panel, "n", -2)
        expect(panel.locator(".ms-clue").first).to_contain_text("0 +7")
        expect(panel.locator(".ms-clue.absent")).to_have_count(0)
        expect(panel.locator(".ms-interval.query")).to_contain_text("errors × 0")
        panel.locator(".ms-clue").first.click()
        expect(panel.locator(".ms-lit")).to_have_count(3)  # once in the query, twice in Twinkle
        expect(panel.locator(".ms-evidence")).to_contain_text("1 in the query, 2 in the tune")
        assert playing(panel, "Play the tune")[:3] == [60, 60, 67]
        select(panel, "Song", "Happy Birthday")
        select(panel, "Score", "matches")
        expect(panel.locator(".ms-evidence")).to_contain_text("Score 16")
        panel.locator(".ms-ranking .ms-name").nth(1).click()
        expect(panel.locator(".ms-evidence .ms-title")).not_to_have_text("Happy Birthday")
        press(panel, "Reset")
        expect(panel.locator(".ms-evidence")).to_contain_text("4-grams")


def test_notes_are_dragged_and_a_shortlist_is_resized(lab):
    with lab.running("Curves()", "Shortlist(ms.load_collection('songbook'))") as page:
        curves, shortlist = (page.locator(".melsim").nth(k) for k in range(2))
        curves.scroll_into_view_if_needed()
        start, level = (
            curves.get_by_role("slider", name=f"tune note {k}").locator("rect").last.bounding_box()
            for k in (3, 1)
        )
        page.mouse.move(start["x"] + 9, start["y"] + 9)
        page.mouse.down()
        page.mouse.move(start["x"] + 9, level["y"] + 9, steps=20)
        page.mouse.up()
        expect(curves.locator("td").first).to_have_text("substitution: −4.00")
        expect(curves.locator("td").nth(1)).to_have_text("substitution: −2.00")
        expect(curves).to_contain_text("The tune is F#5 C#5 F#5, with intervals −5, +5")
        press(curves, "Reset")
        expect(curves.locator("td").first).to_have_text("substitution: −2.00")
        curves.get_by_role("slider", name="query note 2").focus()
        for key in "ArrowDown", "ArrowDown", "ArrowRight":
            page.keyboard.press(key)
        note = curves.get_by_role("slider", name="query note 2")
        expect(note).to_have_attribute("aria-valuetext", "Ab4 for 1.5 beats")
        press(curves, "B-spline, 4 notes")
        expect(curves.get_by_role("slider")).to_have_count(8)

        expect(shortlist.get_by_role("status")).to_contain_text("kept for 100%")
        select(shortlist, "Then", "local")
        slide(shortlist, "Keep", -49)
        expect(shortlist.get_by_role("status")).to_contain_text("filtered keep=10:")
        expect(shortlist.get_by_text("ms a query")).to_have_count(2)
