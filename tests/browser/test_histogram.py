from playwright.sync_api import expect

from tests.browser.lab import press, select


def test_bars_are_dragged_and_the_scores_the_matrix_and_the_mrr_follow(lab):
    with lab.running("Histogram(ms.load_collection('songbook'), queries=20)") as page:
        panel = page.locator(".melsim").first
        panel.scroll_into_view_if_needed()
        change, bits = panel.locator(".ms-change"), panel.locator(".ms-bits")
        expect(change).to_have_text("+0.000")
        answer = panel.get_by_text("the best of the last row")
        before, score = bits.all_text_contents(), answer.inner_text()

        def bar(name):
            return panel.get_by_role("slider", name=name, exact=True)

        first, last = (bar(f"error in semitones {k}").bounding_box() for k in ("−12", "−3"))
        page.mouse.move(first["x"] + 9, first["y"] + 9)
        page.mouse.down()
        page.mouse.move(last["x"] + 9, first["y"] + 9, steps=4)  # faster than a bar at a time
        page.mouse.up()
        expect(bits.nth(9)).to_have_text("−3.5")
        assert len(set(bits.all_text_contents()[:10])) == 1
        expect(answer).not_to_have_text(score)
        expect(change).to_contain_text("−")

        press(panel, "Recount")
        expect(bits.nth(12)).to_contain_text("−0.")
        press(panel, "Flatten")
        expect(bits).to_have_text(["−4.6"] * 25)
        press(panel, "Reset")
        expect(bits).to_have_text(before)
        expect(change).to_have_text("+0.000")

        select(panel, "Histogram", "Deletions")
        bar("the skipped interval 0").focus()
        for key in "ArrowRight", *["ArrowDown"] * 6:
            page.keyboard.press(key)
        expect(bar("the skipped interval +1")).to_have_attribute("aria-valuenow", "0")
        expect(bits.nth(13)).to_have_text("−12")
        select(panel, "Histogram", "Rhythm errors")
        press(panel, "Sharpen")
        expect(bits).to_have_text(["−13"] * 6 + ["0"] + ["−13"] * 6)
