import re

import pytest
from playwright.sync_api import expect

import melsim_core as ms
from melsim_core.io.audio import wav_bytes
from melsim_core.synthesis import perform
from tests.browser.lab import press, select, slide

SONGS = ms.load_collection("songbook")
SPY = """() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when, second) {
        window.started = { second, length: this.buffer.duration };
        start.call(this, when, second);
    };
}"""


def started(page):
    """The second from which a recording is next played, and its length."""
    found = page.wait_for_function("window.started").json_value()
    page.evaluate("window.started = null")
    return found["second"], found["length"]


def upload(panel, name, contents):
    file = {"name": name, "mimeType": "audio/wav", "buffer": contents}
    panel.locator("input[type=file]").set_input_files(file)


def test_a_note_is_heard_at_its_moment_and_the_cursor_follows(lab):
    grace = SONGS["amazing-grace"]
    with lab.running("Follower(score=ms.load_collection('songbook')['amazing-grace'])") as page:
        panel, onsets = page.locator(".melsim"), perform(grace, rubato=0.2).onsets
        page.evaluate(SPY)
        panel.locator(".ms-piece .ms-note").nth(10).click()
        assert started(page)[0] == pytest.approx(onsets[10], abs=0.1)
        cursor, chart = panel.locator(".ms-crosshair"), panel.locator(".ms-chart")
        expect(cursor).not_to_have_attribute("d", cursor.get_attribute("d"))
        chart.press("End")
        assert started(page)[0] == pytest.approx(onsets[-1], abs=0.1)
        box = chart.bounding_box()
        chart.click(position={"x": box["width"] / 2, "y": box["height"] * 165 / 336})
        second, length = started(page)
        assert second == pytest.approx(length / 2, abs=0.3)

        slide(panel, "Transpose", 2)
        expect(panel.get_by_role("status")).to_contain_text("+1.0 semitones", timeout=20_000)
        assert not page.evaluate("melsimSound.playing")
        own = perform(grace.transposed(-2), tempo=200).sound
        upload(panel, "take.wav", wav_bytes(own))
        expect(panel.get_by_role("status")).to_contain_text("-2.0 semitones", timeout=20_000)
        press(panel, "Play the recording")
        assert started(page) == pytest.approx((0, len(own.samples) / own.rate), abs=0.001)
        upload(panel, "notes.wav", b"not a recording")
        expect(panel.get_by_role("alert")).to_contain_text("notes.wav has no sound")
        press(panel, "Reset")
        expect(panel.get_by_role("status")).to_contain_text("+0.0 semitones", timeout=20_000)


def test_a_clip_is_named_until_it_is_spoiled(lab):
    with lab.running("Constellation(tunes=ms.load_collection('songbook')[:3])") as page:
        panel = page.locator(".melsim")
        verdict = panel.get_by_role("status")
        page.evaluate(SPY)
        expect(verdict).to_contain_text(f"✓ {SONGS[0].title}, from 3.0 s")
        expect(panel.locator(".ms-pairs")).to_have_attribute("d", re.compile("(M[^M]+){50}"))
        select(panel, "Recording", SONGS[1].title)
        slide(panel, "Start (s)", -2)
        slide(panel, "Length (s)", 2)
        slide(panel, "Signal (dB)", -5)
        expect(panel.locator("svg text").get_by_text("6 s", exact=True).first).to_be_visible()
        expect(verdict).to_contain_text(f"✓ {SONGS[1].title}, from 2.0 s")
        press(panel, "Play the clip")
        assert started(page) == (0, 6)
        for spoil in (
            lambda: slide(panel, "Pitch shift", 10),
            lambda: slide(panel, "Tempo", 20),
            lambda: select(panel, "Clip from", "a hum"),
        ):
            press(panel, "Reset")
            expect(verdict).to_contain_text(f"✓ {SONGS[0].title}, from 3.0 s")
            spoil()
            expect(verdict).to_contain_text("✗ No match")
