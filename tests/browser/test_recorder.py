from playwright.sync_api import expect

import melsim_core as ms
from melsim_core.io.audio import wav_bytes
from tests.browser.lab import press, select

SONGS = ms.load_collection("songbook")
SPY = """() => {
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await ask(wanted));
}"""


def test_a_sound_file_as_the_microphone(lab, real_data):
    recording = real_data / "mir-qbsh/waveFile/year2009/person00003/00030.wav"
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags.append(f"--use-file-for-fake-audio-capture={recording}")
    with lab.with_flags(flags) as hearing, hearing.running("Recorder()") as page:
        panel = page.locator(".melsim")
        page.evaluate(SPY)
        expect(panel.locator(".ms-name").first).to_contain_text("Twinkle")
        assert page.evaluate("window.stream") is None
        press(panel, "Record or stop")
        page.wait_for_function("document.querySelector('.melsim meter').value > -45")
        expect(panel.locator(".ms-name").first).to_have_text("London Bridge", timeout=20_000)
        assert page.evaluate("stream.getTracks()[0].readyState") == "ended"
        press(panel, "Play the sound")
        page.wait_for_function("melsimSound.playing?.owner.title === 'Play the sound'")
        press(panel, "Save")
        expect(panel).to_contain_text("hum-1.wav")
        assert len(ms.read_sound(lab.folder / "hum-1.wav").samples) == 8 * 16_000


def test_without_a_microphone(lab):
    with lab.running("Recorder()") as page:
        panel = page.locator(".melsim")
        press(panel, "Record or stop")
        expect(panel.get_by_role("alert")).to_contain_text(
            "upload a recording, or choose a synthetic"
        )
        long = wav_bytes(ms.synthesise_hum(SONGS["londonderry-air"], seconds=60)) + bytes(
            12_000_000
        )
        upload = {"name": "take.wav", "mimeType": "audio/wav", "buffer": long}
        panel.locator("input[type=file]").set_input_files(upload)
        expect(panel.locator(".ms-name").first).to_have_text("Londonderry Air", timeout=20_000)
        expect(panel.get_by_role("alert")).to_have_count(0)
        select(panel, "Synthetic hum", "Sakura")
        expect(panel.locator(".ms-name").first).to_have_text("✓ Sakura")
        press(panel, "Play both, in one key and time")
        page.wait_for_function("melsimSound.playing")
