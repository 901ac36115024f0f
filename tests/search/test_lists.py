import math
from itertools import permutations

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.search.lists import average_precision, mirex, ndcg, precision, recall

grade_lists = st.lists(st.integers(0, 2), min_size=1, max_size=30)


def every_measure(scores, grades, k):
    at_k = {measure.__name__: measure(scores, grades, k) for measure in (precision, recall, ndcg)}
    ten = mirex(scores, grades, [40 * grade for grade in grades], k)
    return at_k | ten | {"map": average_precision(scores, grades)}


@given(grade_lists, st.integers(0, 30), st.integers(1, 12))
def test_they_agree_with_trec_eval(grades, dropped, k):
    scores = [-place if place <= dropped else -math.inf for place in range(len(grades))]
    run = {str(tune): float(score) for tune, score in enumerate(scores) if score > -math.inf}
    names = {"precision": f"P_{k}", "recall": f"recall_{k}", "ndcg": f"ndcg_cut_{k}", "map": "map"}
    names["Greater0"] = f"P_{k}"
    if np.count_nonzero(grades) <= k:
        names |= {"PND": "Rprec", "AP": f"map_cut_{k}"}
    judge = pytrec_eval.RelevanceEvaluator(
        {"q": {str(tune): grade for tune, grade in enumerate(grades)}}, set(names.values())
    )
    theirs, ours = judge.evaluate({"q": run})["q"], every_measure(scores, grades, k)
    assert [ours[name] for name in names] == pytest.approx([theirs[n] for n in names.values()])


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=4),
    st.integers(1, 5),
)
def test_each_is_its_mean_over_every_order_of_the_ties(tunes, k):
    scores, grades = zip(*tunes, strict=True)
    broken = [np.multiply(scores, 10) + nudges for nudges in permutations(range(len(tunes)))]
    results = [list(every_measure(untied, grades, k).values()) for untied in broken]
    assert list(every_measure(scores, grades, k).values()) == pytest.approx(np.mean(results, 0))


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([2, 3, 1, 5, 7, 8, 9, 4], [0.86, 0.65, 0.925, 0.8]),
        ([2, 10, 3, 1, 5, 7, 8, 9, 4], [0.743333, 0.65, 0.754444, 0.8]),
    ],
)
def test_the_lists_of_typke_veltkamp_and_wiering(results, expected):
    grades = [{1: 2, 2: 2, 3: 1, 4: 1, 5: 1}.get(tune, 0) for tune in results]
    measures = mirex(-np.arange(len(results)), grades)
    assert list(measures.values())[:4] == pytest.approx(expected, abs=1e-6)


def test_the_six_averages_of_grades():
    broad = [2] * 4 + [1] * 3 + [0] * 3 + [2]  # the last is past the cutoff
    measures = mirex(-np.arange(11), broad, [80] * 5 + [10] * 6)
    assert dict(list(measures.items())[4:]) == pytest.approx(
        {"Fine": 0.45, "PSum": 0.55, "WCSum": 0.5, "SDSum": 0.475, "Greater0": 0.7, "Greater1": 0.4}
    )


@given(grade_lists.filter(any), st.integers(1, 12))
def test_a_perfect_list_scores_1_and_an_empty_one_0(grades, k):
    best = every_measure(grades, grades, k)
    assert [best[name] for name in ("ADR", "NRGB", "AP", "PND", "ndcg", "map")] == pytest.approx(
        [1] * 6
    )
    assert not any(every_measure([-math.inf] * len(grades), grades, k).values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1]), "2 scores but 1 grades"),
        (([1, math.nan], [1, 0]), "scores are not a list of numbers"),
        (([1, 2], ["VS", "NS"]), "grades are not a list of numbers"),
        (([1, 2], [1, -1]), "negative"),
        (([1, 2], [1, 3]), "not 0, 1 or 2"),
        (([1, 2], [1, 2], [50, 101]), "over 100"),
        (([1, 2], [1, 2], None, 0), "k is 0"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ms.InputError, match=message):
        mirex(*arguments)
