from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core import metre
from melsim_core.collection import Notes


def rhythm(lengths):
    return Notes.of(ms.Melody([60] * len(lengths), lengths))


@given(st.lists(st.sampled_from([0.5, 1, 1.5, 4]), min_size=1, max_size=8))
def test_a_phrase_position_is_the_mean_over_every_phrasing(lengths):
    notes, weights, positions = rhythm(lengths), [], []
    endings = 2 * np.log2(np.divide(lengths, sorted(lengths)[(len(lengths) - 1) // 2]))
    for later in product([False, True], repeat=len(lengths) - 1):
        edges = [*np.flatnonzero([True, *later]), len(lengths)]
        logs = [endings[b - 1] - 1.5 - 6 * np.log((b - a) / 9.5) ** 2 for a, b in pairwise(edges)]
        weights.append(np.exp(sum(logs)))
        positions.append(metre.positions_in_phrases(notes.onsets, np.array([True, *later])))
    expected = np.average(positions, axis=0, weights=weights)
    assert metre.phrase_positions(notes) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("bar", [[2, 1], [2, 1, 1], [1.5, 0.5, 1], [2, 0.5, 0.5, 1]])
def test_the_bar_line_is_found_after_an_upbeat(bar):
    strengths = metre.beat_strengths(rhythm([1, *bar * 8]))[1:].reshape(8, -1)
    assert not strengths.argmax(axis=1).any()


@given(st.lists(st.floats(0.001, 1000), min_size=1, max_size=12), st.sampled_from([1, 257, 600]))
def test_any_rhythm_gives_shares(lengths, repeats):
    notes = rhythm(lengths * repeats)
    for values in metre.beat_strengths(notes), metre.phrase_positions(notes):
        assert ((values >= 0) & (values <= 1)).all()


def test_marks_are_kept_and_each_other_tune_is_estimated_by_itself():
    plain = ms.Melody([60, 62, 64], [1, 1, 2])
    notes = ms.Collection([plain, plain[:0], plain.replace(beat_strengths=[0, 1, 0]), plain]).notes
    alone = metre.beat_strengths(Notes.of(plain)).tolist()
    assert metre.beat_strengths(notes).tolist() == [*alone, 0, 1, 0, *alone]


@pytest.mark.parametrize("name", ["beat_strengths", "phrase_positions"])
def test_estimates_follow_essens_bar_lines_and_phrases(name):
    notes = ms.load_collection("essen")[::10].notes
    marks, estimates = notes.column(name), getattr(metre, name)(Notes(*notes[:4]))
    known = ~np.isnan(marks)
    assert np.corrcoef(marks[known], estimates[known])[0, 1] > 0.65
