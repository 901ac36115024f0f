import math
from itertools import permutations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms


def test_the_lectures_example():
    assert ms.mrr([3, 1, 2, 20, 10]) == pytest.approx(119 / 300, abs=1e-15)
    assert ms.top_k([3, 1, 2, 20, 10]) == 0.8


@given(st.lists(st.integers(0, 2), min_size=1, max_size=6), st.data())
def test_measures_are_their_mean_over_every_order_of_the_ties(scores, data):
    answers = data.draw(st.lists(st.integers(0, len(scores) - 1), min_size=1))
    orders = (sorted(order, key=lambda k: -scores[k]) for order in permutations(range(len(scores))))
    places = [1 + min(map(order.index, answers)) for order in orders]
    rank = ms.rank_of(scores, answers)
    assert ms.mrr([rank]) == pytest.approx(mean(1 / place for place in places))
    assert ms.top_k([rank], 2) == pytest.approx(mean(place <= 2 for place in places))


def test_a_search_that_ties_everything_scores_as_chance():
    assert ms.top_k([ms.rank_of(np.zeros(10_000), 0)]) == pytest.approx(0.001)


def test_what_is_not_found_counts_as_zero():
    dropped, unanswerable = ms.rank_of([1, -math.inf], 1), ms.rank_of([1, 2], [])
    assert ms.mrr([1, None, math.inf, dropped, unanswerable]) == 0.2


@pytest.mark.parametrize("ranks", [[], [0], [-1], [math.nan], ["1"], [1.5]])
def test_bad_ranks(ranks):
    with pytest.raises(ms.InputError):
        ms.mrr(ranks)


def test_the_bootstrap_agrees_with_the_normal_interval():
    values = np.random.default_rng(1).random(400)
    margin = 1.96 * values.std() / 20
    expected = values.mean() - margin, values.mean() + margin
    assert ms.bootstrap(values, resamples=20_000) == pytest.approx(expected, abs=0.001)


def test_values_of_a_group_are_drawn_together():
    values = [0.1, 0.9, 0.4, 0.7, 0.2]
    copies = ms.bootstrap(values * 8, groups="abcde" * 8)
    assert copies == pytest.approx(ms.bootstrap(values))
    with pytest.raises(ms.InputError, match="5 values but 2 groups"):
        ms.bootstrap(values, groups="ab")
