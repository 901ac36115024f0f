import re

from playwright.sync_api import expect

import melsim_core as ms
from tests.browser.lab import control, press, select, slide

QUERY, TUNE = ms.parse_melody("A G F C"), ms.parse_melody("C4 D4 A4 G4 E4 C4 D4 G4")


def shows(panel, matrix, cells=None):
    """Assert that the grid has these numbers, row by row."""
    numbers = [f"{value:g}".replace("-", "−") for value in matrix.flat][:cells]
    expect(panel.locator(".ms-value")).to_have_text(numbers)


def playing(panel, name):
    """Press a play button, and return the pitches that the synthesiser starts."""
    panel.page.evaluate("""() => {
        window.heard = [];
        OscillatorNode.prototype.start = function () {
            heard.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)));
            AudioScheduledSourceNode.prototype.start.apply(this, arguments);
        };
    }""")
    press(panel, name)
    panel.page.wait_for_function("melsimSound.playing === null")
    return panel.page.evaluate("heard")


def test_stepping_tracing_and_listening(lab):
    method = ms.method("substring", features="pitch")
    matrix = method.align(QUERY, TUNE).matrix
    with lab.running("Stepper()") as page:
        panel = page.locator(".melsim")
        shows(panel, matrix, 23)
        expect(panel.locator(".ms-way")).to_have_text(
            ["↖ match1 + 1 = 2 ✓", "↑ insertion0 − 1 = −1", "← deletion0 − 1 = −1"]
        )
        for name, cells in [
            ("Forward a cell", 24), ("Forward a row", 33), ("Back a cell", 32), ("Back a row", 23),
            ("Back to the start", 1),
        ]:  # fmt: skip
            press(panel, name)
            shows(panel, matrix, cells)
        panel.locator("[data-cell='2,1']").click()
        expect(panel.locator(".ms-way.best")).to_have_count(2)
        page.keyboard.press("ArrowDown")
        page.keyboard.press(" ")
        shows(panel, matrix, 30)
        panel.get_by_label("Step", exact=True).fill("40")
        shows(panel, matrix, 41)
        press(panel, "Run or pause")
        expect(panel.locator(".ms-status b")).to_have_text(
            "Score 2: the best of the last row", timeout=15_000
        )
        expect(panel.locator(".ms-trail")).to_have_count(5)
        expect(panel.locator(".ms-link.substitution")).to_have_count(1)
        assert playing(panel, "Play the query") == [69, 67, 65, 60]
        assert playing(panel, "Play the matched part of the tune") == [69, 67, 64, 60]
        assert sorted(playing(panel, "Play both, in one key and time")) == [
            60,
            60,
            64,
            65,
            67,
            67,
            69,
            69,
        ]

        slide(panel, "Mismatch", -10)
        shows(panel, method.replace(mismatch=-2).align(QUERY, TUNE).matrix)
        expect(panel.locator(".ms-status")).to_contain_text("path 1 of 3 tied")
        expect(panel.locator(".ms-tied")).to_have_count(2)
        press(panel, "Next path")
        expect(panel.locator(".ms-link.deletion")).to_have_count(1)
        select(panel, "Method", "edit")
        shows(panel, ms.method("edit", features="pitch").align(QUERY, TUNE).matrix)
        expect(control(panel, "Mismatch").locator(".widget-readout")).to_have_text("1.0")
        press(panel, "Reset")
        shows(panel, matrix, 23)


def test_typing_and_predicting(lab):
    with lab.running("Stepper(predict=True)") as page:
        panel = page.locator(".melsim")
        value, verdict = panel.get_by_label("The cell's value"), panel.locator(".ms-verdict")
        expect(panel.locator("[data-value='2,4']")).to_have_text("?")
        expect(panel.locator(".ms-sums")).to_be_hidden()
        value.fill("-1")
        press(panel, "From above")
        expect(verdict).to_contain_text("Your sum is right, but these are scores")
        value.fill("2")
        press(panel, "From the diagonal")
        expect(verdict).to_contain_text("✓ Right")
        expect(panel.locator("[data-value='2,4']")).to_have_text("2")
        press(panel, "Forward a cell")
        press(panel, "Show me")
        expect(panel.locator("[data-value='2,5']")).to_have_text("1")

        notes = control(panel, "Notes").first.locator("input")
        notes.fill("A4 <b>x</b>")
        expect(panel.get_by_role("alert")).to_contain_text("Note 2, '<b>x</b>', is not a note")
        expect(panel.locator("[data-value='2,5']")).to_have_text("1")
        notes.fill("C4 D4")
        expect(panel.get_by_role("alert")).to_have_count(0)
        expect(panel.locator(".ms-cell")).to_have_count(27)
        select(panel, "Tune", "Happy Birthday")
        expect(panel.locator(".ms-cell")).to_have_count(78)


def test_a_large_matrix_is_a_heat_map_with_a_true_close_up(lab):
    songs = ms.load_collection("oneills")
    matrix = ms.method("local").align(songs[1500], songs[1501]).matrix
    cell = (
        "songs = ms.load_collection('oneills')\nStepper(songs[1500], songs[1501], 'local', at=None)"
    )
    with lab.running(cell) as page:
        panel = page.locator(".melsim")
        panel.locator(".ms-heat svg").click(position={"x": 0, "y": 195})
        last = len(matrix) - 1
        panel.locator(".ms-numbers").focus()
        for _ in range(20):
            page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowDown")
        expect(panel.locator(".ms-about")).to_contain_text(f"H[{last},20]")
        shows(panel, matrix[-7:, 16:25])


def test_the_staves_follow_the_path(lab):
    with lab.running("Stepper()") as page:
        panel = page.locator(".melsim")
        signs = panel.locator(".ms-stave").first.locator(".marked text")
        expect(panel.locator(".ms-stave")).to_have_count(2)
        expect(signs).to_have_count(0)
        press(panel, "Forward to the end")
        expect(signs).to_have_text(["=", "=", "≠", "="])
        press(panel, "Back to the start")
        expect(panel.locator(".marked")).to_have_count(0)


def test_a_piece_of_5000_notes_leaves_the_page_small_and_alive(lab):
    cell = (
        "import numpy as np\n"
        "piece = ms.Melody(np.random.default_rng(0).integers(55, 80, 5000))\n"
        "Stepper(piece, piece[1:], ms.method('edit', features='pitch'), at=None)"
    )
    with lab.running(cell) as page:
        panel = page.locator(".melsim")
        expect(panel.locator(".ms-about")).to_contain_text("H[5000,4999]")
        expect(panel.locator(".ms-staves")).to_contain_text("of 5,000")
        assert panel.locator("*").count() < 6000  # of 25 million cells and 10,000 notes
        press(panel, "Back a cell")
        expect(panel.locator(".ms-status")).to_contain_text("Tracing back")
        press(panel, "Back to the start")
        press(panel, "Forward a row")
        expect(panel.locator(".ms-about")).to_contain_text("H[1,0]")
        panel.locator(".ms-heat canvas").click(force=True)
        expect(panel.locator(".ms-about")).to_contain_text(re.compile(r"H\[2[45]\d\d,2[45]\d\d\]"))
        panel.get_by_role("button", name="Later bars").first.click()
        expect(panel.locator(".ms-staves")).to_contain_text(re.compile(r"Notes \d\d to"))
        press(panel, "Forward to the end")
        slide(panel, "Insertion", 1)
        expect(panel.locator(".ms-status")).to_contain_text("1.1", timeout=60_000)
        press(panel, "Play both, in one key and time")
        page.wait_for_function("melsimSound.playing")
