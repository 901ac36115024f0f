"""Finding every pattern that repeats, by packing n-grams into integers and sorting them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

BREAK = -1  # a symbol that no pattern may hold, such as the end of a voice


class Repeats(NamedTuple):
    """The n-grams that occur more than once: pattern patterns[k] starts at starts[k]."""

    n: int
    starts: np.ndarray
    patterns: np.ndarray  # numbered from 0, with each one's occurrences side by side


def repeats(symbols: np.ndarray, starts: np.ndarray, longest: int) -> Iterator[Repeats]:
    """The repeats of 1, 2, 3... symbols. Those of one pattern keep the order of `starts`.

    >>> banana = np.array([1, 0, 2, 0, 2, 0])
    >>> [found.starts.tolist() for found in repeats(banana, np.arange(6), longest=6)]
    [[1, 3, 5, 2, 4], [1, 3, 2, 4], [1, 3]]
    """
    symbols, base = np.append(symbols, BREAK), symbols.max(initial=0) + 1
    patterns = np.zeros(len(starts), np.int64)
    for n in range(1, longest + 1):
        following = symbols[starts + n - 1]
        keys = patterns * base + following  # pack: the pattern so far, and one symbol more
        order = np.argsort(keys, kind="stable")  # sort: equal n-grams become neighbours
        order = order[following[order] != BREAK]
        keys, starts = keys[order], starts[order]
        as_last, as_next = np.diff(keys, prepend=-1) == 0, np.diff(keys, append=-1) == 0
        twice = as_last | as_next  # grow: only what repeats can be part of a longer repeat
        if not twice.any():
            return
        starts, patterns = starts[twice], np.cumsum(~as_last[twice]) - 1
        yield Repeats(n, starts, patterns)
