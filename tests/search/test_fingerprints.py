from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import stft

import melsim_core as ms
from melsim_core.io.audio import wav_bytes
from melsim_core.match.landmarks import BIN, FRAME, REACH, Peaks, find_peaks, pair_up, tally
from melsim_core.sound import RATE
from melsim_core.spectrum import spectrogram
from melsim_core.synthesis import distort, perform

SONGS = ms.load_collection("songbook")
SOUNDS = {tune.id: perform(tune, k, seconds=12).sound for k, tune in enumerate(SONGS[:12])}
INSIDE = {name: SOUNDS[name] for name in list(SOUNDS)[:8]}
NAME = SONGS[0].id
NOISE = ms.Sound(np.random.default_rng(0).normal(0, 0.1, 5 * RATE), RATE)


@pytest.fixture(scope="module")
def library():
    return ms.Fingerprints(INSIDE)


def cut(name, start, seconds=5):
    return ms.Sound(SOUNDS[name].samples[int(start * RATE) :][: int(seconds * RATE)], RATE)


def tone(hertz, seconds=1):
    return np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)


def test_the_spectrogram_is_scipys():
    ours = spectrogram(NOISE.samples, 512, 128)
    theirs = abs(stft(NOISE.samples, nperseg=512, noverlap=384, padded=False)[2]).T[:, :128]
    assert 10 ** (ours / 20) == pytest.approx(2 * theirs / NOISE.samples.std(), abs=1e-4)


def test_two_beeps_are_two_peaks():
    samples = np.r_[tone(500), tone(2000)] * np.tile(np.hanning(RATE) ** 20, 2)
    frames, bins = find_peaks(samples)
    assert frames * FRAME == pytest.approx([0.5, 1.5], abs=FRAME)
    assert (bins * BIN).tolist() == [500, 2000]


@given(st.lists(st.integers(0, 150)), st.integers(1, 5))
def test_pairs_are_the_next_peaks_within_reach(frames, fan):
    frames = sorted(frames)
    later = [[j for j, b in enumerate(frames) if 1 < b - a <= REACH][:fan] for a in frames]
    first, second = pair_up(Peaks(np.array(frames, int), np.array(frames, int)), fan)
    assert list(zip(first, second, strict=True)) == [
        (i, j) for i, js in enumerate(later) for j in js
    ]


@given(st.lists(st.integers(-8, 8)))
def test_votes_count_for_their_neighbours(offsets):
    counts = Counter(offsets)
    expected = {k: counts[k - 1] + counts[k] + counts[k + 1] for k in counts}
    assert dict(zip(*tally(np.array(offsets, int)), strict=True)) == expected


@settings(max_examples=20)
@given(st.sampled_from(list(INSIDE)), st.floats(0, 4))
def test_a_clip_in_noise_is_named_with_its_offset(library, name, start):
    seen = library.identify(distort(cut(name, start), snr=0))
    assert seen.name == name and seen.offset == pytest.approx(start, abs=0.05)
    assert abs(seen.offsets[seen.agree] - seen.offset).max() < 1.5 * FRAME


def test_other_sounds_get_no_answer(library):
    others = [cut(name, 2) for name in SOUNDS if name not in INSIDE]
    others += [NOISE, ms.Sound(tone(440, 3), RATE), ms.synthesise_hum(SONGS[NAME])]
    others += [distort(cut(NAME, 2), semitones=1), distort(cut(NAME, 2), tempo=1.3)]
    assert [library.identify(clip).name for clip in others] == [None] * len(others)


def test_a_clip_that_starts_early_and_one_set_against_another_recording(library):
    early = ms.Sound(np.r_[cut(SONGS[10].id, 0, 3).samples, cut(NAME, 0).samples], RATE)
    assert library.identify(early).offset == pytest.approx(-3, abs=0.05)
    other = library.identify(early, against=SONGS[1].id)
    assert not other and other.nearest == SONGS[1].id


def test_a_clip_that_only_touches_a_recordings_end_is_not_named(library):
    touching = ms.Sound(np.r_[cut(NAME, 11.2).samples, cut(SONGS[10].id, 0, 8).samples], RATE)
    seen = library.identify(touching, against=NAME)
    assert seen.agree.any() and not seen


def test_the_end_of_the_longest_recording_is_not_the_next_one(monkeypatch):
    late = round(1785 / FRAME)
    found = [find_peaks(SOUNDS[name].samples) for name in list(SOUNDS)[:2]]
    moved = iter(Peaks(peaks.frames + late, peaks.bins) for peaks in found)
    monkeypatch.setattr("melsim_core.search.fingerprints._peaks", lambda *_: next(moved))
    seen = ms.Fingerprints(dict(list(SOUNDS.items())[:2])).identify(cut(NAME, 3))
    assert seen.name == NAME and seen.offset == pytest.approx(1788, abs=0.05)


def test_a_folder_is_indexed_and_its_bad_files_are_listed(tmp_path, capsys):
    (tmp_path / "album").mkdir()
    (tmp_path / "album/One.WAV").write_bytes(wav_bytes(SOUNDS[NAME]))
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "._One.wav").touch()
    (tmp_path / "hiss.wav").write_bytes(wav_bytes(NOISE))
    library = ms.Fingerprints(tmp_path)
    assert library.identify(cut(NAME, 1)).name == "album/One.WAV"
    assert [name for name, _ in library.skipped] == ["empty.mp3", "hiss.wav"]
    assert "hiss.wav has only noise" in capsys.readouterr().err


def test_bad_input_is_named(library, tmp_path):
    for call, words in [
        (lambda: library.identify(cut(NAME, 0, 0.5)), "The clip is too short"),
        (lambda: library.identify(ms.Sound(np.zeros(3 * RATE), RATE)), "The clip is silent"),
        (lambda: library.identify(__file__), "has no sound"),
        (lambda: library.identify(NOISE, against="x"), "no recording 'x'"),
        (lambda: ms.Fingerprints(tmp_path), "no recording to index"),
        (lambda: ms.Fingerprints("nowhere"), "not a folder"),
        (lambda: ms.Fingerprints({"a": 3}), "a is not a Sound"),
        (lambda: distort(NOISE, tempo=0), "tempo is 0"),
        (lambda: perform(ms.Melody([])), "no notes"),
    ]:
        with pytest.raises(ms.InputError, match=words):
            call()


@pytest.mark.parametrize(("semitones", "tempo"), [(12, 1), (0, 0.5), (-2, 1.25)])
def test_pitch_and_tempo_are_changed_apart(semitones, tempo):
    samples = distort(ms.Sound(tone(440, 2), RATE), None, semitones, tempo).samples
    assert len(samples) == 2 * RATE / tempo
    hertz = abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert hertz == pytest.approx(440 * 2 ** (semitones / 12), rel=0.005)


def test_noise_is_added_at_its_level():
    clean = tone(440, 2)
    noisy = distort(ms.Sound(clean, RATE), snr=10).samples
    signal = clean * (noisy @ clean) / (clean @ clean)
    assert 20 * np.log10(signal.std() / (noisy - signal).std()) == pytest.approx(10, abs=0.2)
