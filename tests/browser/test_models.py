from playwright.sync_api import expect

from tests.browser.lab import control, press, select, slide
from tests.browser.test_stepper import playing


def test_an_account_a_trellis_and_a_composer(lab):
    cells = (
        "Performance()",
        "Stepper('D E F#:2 G A', 'C D E E F G', 'hmm', at=(3, 3))",
        "Composer()",
    )
    with lab.running(*cells) as page:
        account, stepper, composer = (page.locator(".melsim").nth(k) for k in range(3))
        remarks = account.locator(".ms-remark")
        expect(remarks).to_contain_text(
            ["note 5 is a semitone flat", "drifts up from note 10", "held"]
        )
        expect(account.locator(".ms-badge")).to_have_count(3)
        assert playing(account, "Play the tune as it is written")[:3] == [55, 55, 62]
        remarks.first.click()
        expect(account.locator(".ms-note.now")).to_have_count(1)
        slide(account, "Key slip", -10)
        expect(account.get_by_role("status")).not_to_contain_text("drifts")
        select(account, "Tune", "Happy Birthday")
        expect(account.locator(".ms-truth")).to_contain_text("Planted")
        sung = control(account, "Sung").locator("input")
        before = sung.input_value()
        press(account, "Sing again")
        expect(sung).not_to_have_value(before)
        press(account, "Reset")
        expect(remarks.nth(1)).to_contain_text("drifts up from note 10")

        press(stepper, "Forward a cell")
        expect(stepper.locator(".ms-way.best")).to_contain_text("two merged")
        press(stepper, "Forward to the end")
        select(stepper, "Algorithm", "forward")
        expect(stepper.locator(".ms-status")).to_contain_text("over all paths")

        select(composer, "Style", "Ireland")
        assert playing(composer, "Play Made up: Ireland")[0] == 67
        caption, roll = (
            composer.get_by_role("status").last,
            composer.locator(".ms-player > svg").first,
        )
        before = roll.inner_html()
        press(composer, "Another tune")
        page.wait_for_function(
            "([roll, old]) => !roll.isConnected || roll.innerHTML !== old",
            arg=[roll.element_handle(), before],
        )
        before = caption.inner_text()
        slide(composer, "Order", -1)
        expect(caption).not_to_have_text(before)
        press(composer, "Reset")
        expect(caption).to_have_text(before)
