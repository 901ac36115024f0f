import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import somersd

import melsim_core as ms
from melsim_core.search.grading import agreement, graded_variants, variant
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
severities, seeds = st.floats(0, 1), st.integers(0, 99)


@given(melodies(24), severities, seeds)
def test_exactly_that_share_of_the_notes_is_changed(tune, severity, seed):
    count, same = round(severity * len(tune)), variant(tune, 0)
    assert same.pitches.tolist() == tune.pitches.tolist()
    assert (variant(tune, severity, seed, "pitch").pitches != same.pitches).sum() == count
    assert (variant(tune, severity, seed, "rhythm").durations != same.durations).sum() == count
    assert len(variant(tune, severity, seed, "insertion")) == len(tune) + count
    assert len(variant(tune, severity, seed, "deletion")) == len(tune) - count
    edits = -ms.method("edit", features="pitch").align(variant(tune, severity, seed), tune).score
    assert edits <= count


@given(severities, severities, seeds)
def test_a_higher_severity_keeps_the_changes_of_a_lower(one, other, seed):
    mild, harsh = (variant(SONGS[0], s, seed, "pitch").pitches for s in sorted([one, other]))
    assert (mild == harsh)[mild != SONGS[0].pitches].all()


def test_each_query_is_replaced_by_its_own_graded_variants():
    judgments = graded_variants(SONGS, 5, seed=1)
    assert len(judgments.collection) == len(SONGS) - 5 + 50
    for q, query in enumerate(judgments.queries):
        broad, fine = judgments.grades(q)
        assert query.id not in judgments.collection.ids
        assert (broad > 0).tolist() == [
            title == query.title for title in judgments.collection.titles
        ]
        assert np.bincount(broad.astype(int))[1:].tolist() == [6, 4]
        for k in np.flatnonzero(fine):
            assert judgments.collection[k].origin.startswith(f"{100 - fine[k]:.0f}%")
    perfect, intervals, pitches = judgments.table("edit", ms.method("edit", features="pitch")).rows
    assert perfect[1:] == pytest.approx([1, 1, 1, 1, 0.58, 0.7, 0.6, 0.55, 1, 0.4, 1])
    assert all(a >= b > c for a, b, c in list(zip(perfect, intervals, pitches, strict=True))[1:])


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), max_size=8))
def test_agreement_is_somers_d_on_a_scale_from_0_to_1(tunes):
    scores, grades = zip((0, 1), (4, 0), *tunes, strict=True)
    agreed, of = agreement(scores, grades)
    assert 2 * agreed / of - 1 == pytest.approx(somersd(grades, scores).statistic)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: variant(SONGS[0], 20), "severity is 20"),
        (lambda: variant(SONGS[0], 0.2, changes="pich"), "Did you mean 'pitch'"),
        (lambda: variant(SONGS[0], 0.2, changes=[]), "no change"),
        (lambda: variant("C4 D4", 0.2), "not a Melody"),
        (lambda: graded_variants(SONGS[:3]), "count is 30, but 3 tunes"),
        (lambda: agreement([1], [1, 2]), "1 scores but 2 grades"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ms.InputError, match=message):
        call()
