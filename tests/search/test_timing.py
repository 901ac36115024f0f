import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.io.audio import wav_bytes
from melsim_core.match import runs
from melsim_core.match.chroma import heard_chroma
from melsim_core.match.warping import warp
from melsim_core.sound import RATE
from melsim_core.synthesis import distort, perform

SONGS, CHORALE = ms.load_collection("songbook"), ms.load_piece("bach/bwv66.6")
PLAYED = perform(CHORALE, seed=1)
NOISE = np.random.default_rng(0).normal(0, 0.05, 10 * RATE)


def close(timing, onsets):
    return np.mean(abs(timing.onsets - onsets) <= 0.1)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(1, 5))
def test_a_warp_with_jumps_finds_the_cheapest_of_all_paths(seed, m, n):
    distances = np.random.default_rng(seed).uniform(0, 2, (m, n)).astype(np.float32)
    jump, moves = np.float32(0.7), {move.along: move.cost for move in runs.COARSE.moves}

    def total(path):
        steps = sum(min(moves.get(b - a, jump), jump) for a, b in itertools.pairwise(path))
        return distances[range(m), path].sum() + steps + jump * (path[-1] != n - 1)

    best = min(total((0, *rest)) for rest in itertools.product(range(n), repeat=m - 1))
    found = runs.trace(warp(distances, runs.COARSE, jump), runs.COARSE, jump)
    assert total(found.tolist()) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(("hertz", "name", "off"), [(440, 9, 0), (132, 0, 0.156), (1550, 7, -0.2)])
def test_a_pure_tone_has_its_pitch_class_and_tuning(hertz, name, off):
    chroma, tuning = heard_chroma(np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE))
    assert chroma.held.sum(axis=0).argmax() == name
    assert tuning == pytest.approx(off, abs=0.02)


@pytest.mark.parametrize(("semitones", "tempo"), [(0, 1), (-3.4, 0.6), (5, 1.7)])
def test_notes_are_found_in_any_key_and_tempo_in_noise(semitones, tempo):
    timing = ms.align_recording(distort(PLAYED.sound, 5, semitones, tempo), CHORALE)
    assert close(timing, PLAYED.onsets / tempo) > 0.95
    assert timing.shift == pytest.approx(semitones, abs=0.1)
    assert len(timing.table().rows) == len(PLAYED.onsets)


def test_the_tempo_curve_shows_a_change_of_tempo():
    tune = SONGS["ode-to-joy"]
    beats = tune.onsets[30]
    onsets = np.where(tune.onsets < beats, tune.onsets, beats + (tune.onsets - beats) * 1.5)
    slowed = tune.replace(onsets=onsets)
    (passage,) = ms.align_recording(perform(slowed, tempo=120, rubato=0).sound, tune).passages
    where, tempi = passage.tempo()
    assert tempi[where < beats - 4] == pytest.approx(120, rel=0.05)
    assert tempi[where > beats + 4] == pytest.approx(80, rel=0.05)


def test_noise_before_and_after_and_a_long_pause_are_passed_over():
    samples, cut = PLAYED.sound.samples, np.unique(PLAYED.onsets)[25] - 0.01
    first, second = np.split(samples, [int(cut * RATE)])
    concert = ms.Sound(np.r_[NOISE, first, np.zeros(6 * RATE), second, NOISE], RATE)
    truth = PLAYED.onsets + 10 + 6 * (PLAYED.onsets > cut)
    assert close(ms.align_recording(concert, CHORALE), truth) > 0.95


def test_an_excerpt_leaves_the_other_notes_unheard():
    timing = ms.align_recording(ms.Sound(PLAYED.sound.samples[7 * RATE : 15 * RATE], RATE), CHORALE)
    inside = (PLAYED.onsets > 7.3) & (PLAYED.onsets < 14.7)
    assert timing.onsets[inside] == pytest.approx(PLAYED.onsets[inside] - 7, abs=0.1)
    assert np.isnan(timing.onsets[(PLAYED.onsets < 6.3) | (PLAYED.onsets > 15.7)]).all()


def test_a_repeat_that_the_score_lacks_is_a_second_passage():
    samples = PLAYED.sound.samples
    timing = ms.align_recording(ms.Sound(np.tile(samples, 2), RATE), CHORALE)
    assert len(timing.passages) == 2 and close(timing, PLAYED.onsets) > 0.95
    again = timing.passages[1]
    late = again.onsets - PLAYED.onsets[again.notes]
    assert np.median(late) == pytest.approx(len(samples) / RATE, abs=0.05)


def test_a_piece_past_the_matrix_limit_is_aligned_in_wider_frames(monkeypatch):
    monkeypatch.setattr(runs, "MATRIX_CELLS", 10_000)
    assert close(ms.align_recording(PLAYED.sound, CHORALE), PLAYED.onsets) > 0.95


def test_files_at_another_rate(tmp_path):
    tune = SONGS["amazing-grace"]
    sound, onsets = perform(tune)
    (tmp_path / "take.wav").write_bytes(wav_bytes(sound._replace(rate=2 * RATE)))
    ms.write_midi(tune, tmp_path / "score.mid")
    timing = ms.align_recording(tmp_path / "take.wav", str(tmp_path / "score.mid"))
    assert close(timing, onsets / 2) > 0.95


def test_real_singing(real_data):
    onsets, hertz, _ = np.loadtxt(real_data / "vocadito/vocadito_1_notesA1.csv", delimiter=",").T
    even = ms.Melody(np.round(69 + 12 * np.log2(hertz / 440)))
    assert close(ms.align_recording(real_data / "vocadito/vocadito_1.wav", even), onsets) > 0.85


@pytest.mark.parametrize(
    ("recording", "score", "words"),
    [
        (ms.Sound(NOISE[:RATE], RATE), CHORALE, "too short, at 1.00 s"),
        (ms.Sound(np.zeros(5 * RATE), RATE), CHORALE, "is silent"),
        (ms.Sound(np.ones((RATE, 2)), RATE), CHORALE, "mono"),
        (ms.Sound(NOISE, RATE), CHORALE, "does not sound like this score"),
        (PLAYED.sound, SONGS["sakura"], "does not sound like this score"),
        (PLAYED.sound, "C D", "score is too short"),
        (PLAYED.sound, ms.Melody([60] * 7000), "over 6,000"),
        (NOISE, CHORALE, "not a Sound"),
        (__file__, CHORALE, "test_timing.py has no sound"),
        ("nowhere.wav", CHORALE, "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) and "/" not in value else "",
)
def test_bad_input_is_named(recording, score, words):
    with pytest.raises(ms.InputError, match=words):
        ms.align_recording(recording, score)
