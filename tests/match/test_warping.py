"""Time warping against dtw-python and brute force."""

import math
from functools import cache

import dtw as peer
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
# Each row: the move's number, how far back in the query and the tune, and the distance's weight.
SLOPE = [
    [1, 1, 1, -1], [1, 0, 0, 1],
    [2, 2, 1, -1], [2, 1, 0, 1], [2, 0, 0, 1],
    [3, 1, 2, -1], [3, 0, 0, 1],
]  # fmt: skip
PATTERNS = {"plain": peer.symmetric1, "slope": peer.stepPattern.StepPattern(np.array(SLOPE), "N")}
pitches = st.lists(
    st.sampled_from([60, 62, 64.9, 60.1, 71]) | st.floats(40, 90), min_size=2, max_size=14
)


def peer_cost(query, tune, steps, **options):
    distances = abs(np.subtract.outer(query, tune))
    try:
        return peer.dtw(
            distances, step_pattern=PATTERNS[steps], distance_only=True, **options
        ).distance
    except ValueError:  # no path
        return math.inf


def test_the_lectures_example_with_no_other_option():
    warp = ms.method("dtw", features="pitch").align(
        ms.Melody([60.1, 60.2, 65, 64.9]), ms.Melody([60, 60, 65, 65])
    )
    assert (warp.score, warp.matrix[-1, -1]) == (-0.4, 0.4)
    assert warp.path == [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4)]


@settings(max_examples=200)
@given(pitches, pitches, st.sampled_from(list(PATTERNS)), st.none() | st.integers(0, 5))
def test_whole_sequences_agree_with_dtw_python(query, tune, steps, band):
    method = ms.method("dtw", features="pitch", steps=steps, band=band)
    window = (
        {} if band is None else {"window_type": "sakoechiba", "window_args": {"window_size": band}}
    )
    expected = peer_cost(query, tune, steps, **window)
    assert -method.align(ms.Melody(query), ms.Melody(tune)).score == pytest.approx(
        expected, abs=1e-7
    )


@given(pitches, pitches, st.sampled_from(list(PATTERNS)))
def test_a_subsequence_is_the_best_whole_stretch(query, tune, steps):
    stretches = [tune[a:b] for b in range(len(tune) + 1) for a in range(b)]
    expected = min(peer_cost(query, stretch, steps) for stretch in stretches)
    method = ms.method("dtw", features="pitch", steps=steps, span="subsequence")
    assert -method.align(ms.Melody(query), ms.Melody(tune)).score == pytest.approx(
        expected, abs=1e-7
    )


@given(pitches, pitches)
def test_the_lectures_insertion_and_deletion_costs(query, tune):
    @cache
    def cost(i, j):
        if i < 0 or j < 0:
            return 0 if i == j else math.inf
        ways = cost(i - 1, j - 1), cost(i - 1, j) + 0.6, cost(i, j - 1) + 2
        return min(ways) + min(abs(query[i] - tune[j]), 3)

    method = ms.method("dtw", features="pitch", insertion=0.6, deletion=2, cap=3)
    expected = cost(len(query) - 1, len(tune) - 1)
    assert -method.align(ms.Melody(query), ms.Melody(tune)).score == pytest.approx(
        expected, abs=1e-7
    )


@st.composite
def warpers(draw):
    span = draw(st.sampled_from(["whole", "subsequence"]))
    return ms.method(
        "dtw",
        features=draw(st.sampled_from(["frames", "pitch", "interval"])),
        span=span,
        steps=draw(st.sampled_from(["plain", "slope", ((1, 0), (2, 2), (0, 2))])),
        insertion=draw(st.sampled_from([0, 0.6, 5000])),
        deletion=draw(st.sampled_from([0, 2, 2**0.5])),
        band=draw(st.none() | st.integers(0, 6)) if span == "whole" else None,
        cap=draw(st.sampled_from([None, 1.5])),
        keys=draw(st.sampled_from([None, 0, 2])),
    )


@settings(max_examples=400)
@given(
    warpers(), melodies(8) | pitches.map(ms.Melody), st.lists(melodies(), min_size=1, max_size=4)
)
def test_the_scan_equals_the_matrix_and_the_steps_add_up(method, query, tunes):
    warps = [method.align(query, tune) for tune in tunes]
    assert ms.Index(tunes, method).scores(query) == pytest.approx([warp.score for warp in warps])
    for warp in warps:
        total = sum(step.gain for step in warp.steps) if warp.ends else math.inf
        assert total == pytest.approx(-warp.score)


def test_a_tune_with_no_legal_path_ranks_last_and_says_why():
    query, short, far = ms.Melody([60] * 9), ms.Melody([60] * 3), ms.Melody([90] * 9)
    slope = ms.method("dtw", features="pitch", steps="slope")
    assert [hit.score for hit in ms.Index([short, far], slope).search(query)] == [-270, -math.inf]
    assert "cannot stretch 9 elements over 3" in slope.align(query, short).answer
    assert "more than the band" in slope.replace(steps="plain", band=2).align(query, short).answer


def test_frames_find_a_stretch_in_any_key_and_say_which():
    query = SONGS["jasmine-flower"][20:38].transposed(-7.3).faster(3)
    index = ms.Index(SONGS, "dtw")
    assert index.search(query)[0].melody.id == "jasmine-flower"
    assert index.align(query, SONGS["jasmine-flower"]).shift == pytest.approx(-7.3)


@pytest.mark.parametrize(
    "options",
    [{"features": "ioi"}, {"steps": "steep"}, {"steps": ((3, 1),)}, {"steps": ()}, {"band": 2},
     {"gap": -1}, {"cap": math.nan}, {"span": [1]}],
)  # fmt: skip
def test_bad_options(options):
    with pytest.raises(ms.InputError):
        ms.method("dtw", **options)


def test_a_tune_that_costs_too_much_for_16_bits_still_gets_its_cost():
    query, tunes = ms.Melody([20, 21]), [ms.Melody([120] * 500), ms.Melody([22]), ms.Melody([])]
    scores = ms.Index(tunes, ms.method("dtw", features="pitch")).scores(query)
    assert scores.tolist() == [-(100 + 499 * 99), -3, -np.inf]
