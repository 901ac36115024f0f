import json

import numpy as np
import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.io.audio import wav_bytes
from melsim_core.search.evidence import Evidence
from melsim_core.search.method import METHODS

SONGS = ms.load_collection("songbook")


def upload(recorder, content, name="take.wav"):
    recorder.microphone.receive(content[:999], name, None, first=True, last=False)
    recorder.microphone.receive(content[999:], name, None, first=False, last=True)


def test_a_hit_plays_from_the_matched_place_in_the_singers_key():
    recorder, part = ui.Recorder(SONGS), SONGS["ode-to-joy"][30:].transposed(-5)
    upload(recorder, wav_bytes(ms.synthesise_hum(part)))
    best = recorder.ranking.data["rows"][0]
    played = np.array(best["notes"])[:, 2]
    played = played[np.diff(played, prepend=0) != 0][:4]
    sung = recorder.track.notes.pitches
    assert best["title"] == "Ode to Joy"
    assert np.diff(played).round().tolist() == [2, -4, 2]
    assert abs(played[0] - sung[0]) < 0.5


@pytest.mark.parametrize("name", METHODS)
def test_any_method_explains_a_hum(name):
    recorder = ui.Recorder(SONGS, name, song="ode-to-joy", seconds=5)
    hits = recorder.index.search(recorder.track, 7)
    rows = recorder.ranking.data["rows"][:7]
    assert [row["title"] for row in rows] == [hit.melody.title for hit in hits]
    assert all(row["notes"] for row in rows)
    why, (view,) = (
        recorder.index.align(recorder.track, hits[0].melody),
        recorder.explanation.children,
    )
    assert view.data["answer"] == why.answer
    assert (view is recorder.view) != isinstance(why, Evidence)
    assert recorder.detail.staves[1].melody == hits[0].melody


def test_noise_gets_no_ranking_and_a_bad_file_keeps_the_last():
    recorder = ui.Recorder(SONGS)
    upload(recorder, b"not sound" * 200, "<b>.wav")
    assert "&lt;b&gt;.wav has no sound" in recorder.message.value
    assert recorder.ranking.data["rows"]
    noise = np.random.default_rng(0).normal(0, 0.1, 96_000).astype("<f4")
    for samples in noise, noise * 0, noise[:0]:
        recorder.microphone.receive(
            samples.tobytes(), "your recording", 48_000, first=True, last=True
        )
        assert "No tune heard" in recorder.message.value
        assert not recorder.ranking.data["rows"]
    recorder.songs.value = "sakura"
    assert "Sakura" in repr(recorder) and not recorder.message.value


def test_saving_never_overwrites_and_no_sound_is_in_the_widgets_state(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorder = ui.Recorder(SONGS)
    assert not list(tmp_path.iterdir())
    assert [recorder.save().name for _ in range(2)] == ["hum-1.wav", "hum-2.wav"]
    assert abs(ms.read_sound("hum-2.wav").samples - recorder.sound.samples).max() < 1e-4
    state = json.dumps(
        [recorder.microphone.get_state()["data"], recorder.stages.get_state()["data"]]
    )
    assert len(state) < 15_000  # an outline and a pitch track, where the sound has 128,000 samples
