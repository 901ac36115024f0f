from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from melsim_core.match.repeats import BREAK, repeats


def by_brute_force(symbols, starts, n):
    places = defaultdict(list)
    for start in starts:
        gram = tuple(symbols[start : start + n])
        if len(gram) == n and BREAK not in gram:
            places[gram].append(start)
    return [places[gram] for gram in sorted(places) if len(places[gram]) > 1]


def grouped(symbols, starts, longest):
    return {
        n: [found[patterns == k].tolist() for k in range(patterns.max() + 1)]
        for n, found, patterns in repeats(np.array(symbols, int), np.array(starts, int), longest)
    }


@given(st.lists(st.sampled_from([0, 0, 0, 1, 1, 7, BREAK]), max_size=40), st.data())
def test_every_repeat_is_found_and_keeps_the_order_of_the_starts(symbols, data):
    starts = data.draw(st.permutations(range(len(symbols))))
    longest = data.draw(st.integers(1, 12))
    expected = {n: by_brute_force(symbols, starts, n) for n in range(1, longest + 1)}
    assert grouped(symbols, starts, longest) == {n: each for n, each in expected.items() if each}


def test_long_patterns_of_many_symbols_do_not_overflow():
    tune = np.random.default_rng(0).permutation(30_000)[:200].tolist()
    symbols = [*tune, BREAK, *tune, BREAK, 30_001, *tune[1:]]
    found = grouped(symbols, range(len(symbols)), longest=300)
    assert max(found) == 200 and found[200] == [[0, 201]]
    assert found[150] == by_brute_force(symbols, range(len(symbols)), 150)
