"""The widgets for recordings, moved from Python. The browser tests check what is drawn."""

import json

import numpy as np
import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.io.audio import wav_bytes
from melsim_core.synthesis import perform

SONGS = ms.load_collection("songbook")
GRACE = SONGS["amazing-grace"]


def move(widget, **values):
    for name, value in values.items():
        widget.sliders.controls[name].value = value
    widget._worker.wait()
    assert widget.message.value == ""


def upload(widget, name, contents):
    for first, piece in (True, contents[:9]), (False, contents[9:]):
        details = {"name": name, "rate": None, "first": first, "last": not first}
        widget.microphone._handle_custom_msg({"event": "sound", "details": details}, [piece])


def test_the_followers_controls_change_the_performance():
    follower = ui.Follower(score=GRACE)
    first, spread = follower.status, np.std(follower.timing.passages[0].tempo()[1])
    move(follower, rubato=0, semitones=-2.5)
    assert np.std(follower.timing.passages[0].tempo()[1]) < spread / 2
    assert follower.timing.shift == pytest.approx(-2.5, abs=0.1)
    fit = follower.timing.fit
    move(follower, snr=-14)
    assert follower.timing.fit < fit
    follower.reset()
    assert follower.status == first
    follower.ticks.value = True
    ticks = follower.view.sound.samples[: len(follower.sound.samples)] - follower.sound.samples
    assert np.flatnonzero(abs(ticks) > 0.1)[0] / 16_000 == pytest.approx(
        follower.timing.onsets[0], abs=0.001
    )
    assert len(json.dumps(follower.view.data, allow_nan=False)) < 400_000  # and so has no sound


def test_the_follower_takes_an_upload_and_keeps_its_picture_after_a_bad_one():
    follower, (sound, onsets) = ui.Follower(score=GRACE), perform(GRACE, seed=5, tempo=150)
    upload(follower, "take.wav", wav_bytes(sound))
    assert np.mean(abs(follower.timing.onsets - onsets) < 0.1) > 0.9
    assert follower.sliders.box.layout.display == "none"
    shown = follower.view.data
    for contents, words in [
        (b"not a recording", "&lt;b&gt;.wav has no sound"),
        (wav_bytes(ms.Sound(np.zeros(50_000), 16_000)), "is silent"),
        (wav_bytes(perform(SONGS["sakura"]).sound), "does not sound like"),
    ]:
        upload(follower, "<b>.wav", contents)
        assert words in follower.message.value and follower.view.data == shown
    follower.reset()
    assert follower.sliders.box.layout.display is None and follower.message.value == ""
    with pytest.raises(ms.InputError, match="needs its score"):
        ui.Follower(sound)


@pytest.fixture(scope="module")
def constellation():
    return ui.Constellation(tunes=SONGS[:4])


@pytest.mark.parametrize(
    "spoiled",
    [{"snr": -20}, {"semitones": 0.5}, {"tempo": 1.25}, {"source": "a hum"}],
    ids=str,
)
def test_what_breaks_a_fingerprint(constellation, spoiled):
    constellation.reset()
    assert constellation.seen.name == SONGS[0].title
    move(constellation, **spoiled)
    assert not constellation.seen and constellation.view.data["name"] == SONGS[0].title
    assert constellation._repr_mimebundle_()[0]["image/png"]


def test_a_clip_is_cut_where_the_sliders_say_or_comes_from_an_upload(constellation):
    constellation.reset()
    move(constellation, name=SONGS[2].title, start=4.5, seconds=3)
    assert constellation.seen.name == SONGS[2].title
    assert constellation.seen.offset == pytest.approx(4.5, abs=0.03)
    assert constellation.view.data["seconds"] == 3
    sound = constellation.library.recordings[SONGS[1].title]
    upload(constellation, "clip.wav", wav_bytes(ms.Sound(sound.samples[32_000:96_000], 16_000)))
    assert constellation.seen.name == SONGS[1].title
    assert constellation.seen.offset == pytest.approx(2, abs=0.03)
    upload(constellation, "clip.wav", wav_bytes(ms.Sound(sound.samples[:8000], 16_000)))
    assert "clip.wav is too short" in constellation.message.value
    constellation.reset()
    assert "your sound" not in constellation.sliders.controls["source"].options


def test_a_folder_of_recordings_that_start_with_silence(tmp_path):
    samples = np.r_[np.zeros(10 * 16_000), perform(GRACE).sound.samples]
    (tmp_path / "late.wav").write_bytes(wav_bytes(ms.Sound(samples, 16_000)))
    widget = ui.Constellation(ms.Fingerprints(tmp_path))
    assert widget.seen.name == "late.wav"
    assert widget.sliders.controls["source"].options == ("the recording",)
