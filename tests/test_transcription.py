from itertools import combinations, pairwise

import numpy as np
import pytest

from melsim_core.transcription import WORST_MISS, staircase, transcribe

REST = np.nan


def sung(*notes, rate=32):
    """The notes found in a track of (pitch, seconds) pairs."""
    pitches, seconds = zip(*notes, strict=True)
    return transcribe(np.repeat(pitches, np.round(np.multiply(seconds, rate)).astype(int)), rate)


@pytest.mark.parametrize("rate", [32, 100, 400])
def test_notes_have_their_pitches_and_times_at_any_frame_rate(rate):
    notes = sung((REST, 0.5), (60.3, 0.5), (61.3, 0.25), (REST, 0.25), (55, 1), rate=rate)
    assert notes.pitches.tolist() == [60.3, 61.3, 55]
    assert notes.onsets == pytest.approx([1, 2, 3])
    assert notes.durations == pytest.approx([1, 0.5, 2])


@pytest.mark.parametrize("track", [[], [REST] * 50, [0] * 50, [REST, 60, REST]])
def test_no_voice_gives_no_notes(track):
    assert len(transcribe(np.array(track), 32)) == 0


def test_a_gap_parts_repeated_notes():
    assert sung((60, 0.5), (REST, 1 / 32), (60, 0.5)).pitches.tolist() == [60, 60]


def test_a_long_note_with_vibrato_is_one_note():
    notes = transcribe(60 + 0.5 * np.sin(2 * np.pi * 5.5 * np.arange(640) / 32), 32)
    assert notes.pitches.tolist() == [60]


def test_glides_and_wild_frames_are_not_notes():
    glide = [(pitch, 1 / 32) for pitch in (61.5, 63.5, 65.5)]
    notes = sung((60, 0.25), (84, 1 / 16), (60, 0.25), *glide, (67, 0.5))
    assert notes.pitches.tolist() == [60, 67]


@pytest.mark.parametrize(
    ("pitch", "seconds", "heard"), [(74, 0.19, 62), (48, 0.19, 60), (74, 0.5, 74), (69, 0.19, 69)]
)
def test_only_brief_octave_leaps_are_repaired(pitch, seconds, heard):
    assert sung((60, 0.5), (pitch, seconds), (62, 0.5)).pitches.tolist() == [60, heard, 62]


@pytest.mark.parametrize("seed", range(20))
def test_the_staircase_is_the_cheapest_of_all(seed):
    random = np.random.default_rng(seed)
    pitches, price = (60 + random.normal(0, 1.2, 9).cumsum()).round(1), random.uniform(0.2, 3)

    def cost(ends):
        steps = [pitches[start:end] for start, end in pairwise([0, *ends])]
        misses = [np.minimum(abs(s - s[:, None]), WORST_MISS).sum(axis=1).min() for s in steps]
        return sum(misses) + price * len(steps)

    every = [(*cuts, 9) for count in range(9) for cuts in combinations(range(1, 9), count)]
    assert cost(staircase(pitches, price)) == pytest.approx(min(map(cost, every)))
