"""Urbano's n-grams: the ways to describe one, how common each is, and a collection's, packed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from melsim_core.collection import Notes
from melsim_core.features import interval, ioi, quantise
from melsim_core.match.inverted import ngram_keys
from melsim_core.match.lanes import Lanes, pack
from melsim_core.search.packing import windows

Aspect = Callable[[Notes, int], np.ndarray]  # gives a row for each n-gram of each tune


def runs(values: np.ndarray, notes: Notes, n: int) -> np.ndarray:
    """The values of each n-gram's notes."""
    return sliding_window_view(np.append(values, np.ones(n)), n)[windows(notes, 0, n)[0]]


def pitches(notes: Notes, n: int) -> np.ndarray:
    return runs(quantise(notes.pitches, 1), notes, n)


def intervals(notes: Notes, n: int) -> np.ndarray:
    return runs(quantise(interval(notes), 1), notes, n)[:, 1:]


def ratios(notes: Notes, n: int) -> np.ndarray:
    """The durations over the first one, and then the same to three decimals, to test equality."""
    durations = runs(notes.durations, notes, n)
    exact = (durations / durations[:, :1]).round(12)
    values = np.unique(exact)
    rounded = np.array([round(value, 3) for value in values.tolist()])  # numpy rounds otherwise
    return np.hstack([exact, rounded[values.searchsorted(exact)]])


def with_ratios(notes: Notes, n: int) -> np.ndarray:
    return np.hstack([intervals(notes, n), ratios(notes, n)])


def with_middles(notes: Notes, n: int) -> np.ndarray:
    """Three notes' intervals, and when the second comes, from 0 at the first to 1 at the third."""
    first, second, _ = runs(ioi(notes), notes, n).T
    return np.column_stack([intervals(notes, n), (first / (first + second)).clip(1e-6, 1 - 1e-6)])


def row_keys(rows: np.ndarray) -> np.ndarray:
    return ngram_keys(np.ascontiguousarray(rows, float).view(np.int64), 1)


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and where each row stands among them."""
    keys, codes = np.unique(row_keys(rows), return_inverse=True)
    example = np.empty(len(keys), np.int64)
    example[codes] = np.arange(len(rows))
    return rows[example], codes


class Census(NamedTuple):
    """How often each run of intervals occurs in a collection."""

    keys: np.ndarray
    before: np.ndarray  # [k]: the occurrences of all keys before the kth

    @property
    def total(self) -> int:
        return max(int(self.before[-1]), 1)

    def shares(self, steps: np.ndarray) -> np.ndarray:
        """For each row of intervals, its share of all the collection's n-grams: Urbano's f."""
        keys = row_keys(steps)
        first, last = self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")
        return (self.before[last] - self.before[first]) / self.total


def census(notes: Notes, n: int) -> Census:
    keys, counts = np.unique(row_keys(intervals(notes, n)), return_counts=True)
    return Census(keys, np.append(0, counts.cumsum()))


def coded(notes: Notes, key: tuple[tuple[Aspect, ...], int]) -> tuple[Lanes, list[np.ndarray]]:
    """Each n-gram as its places in the aspects' alphabets, which are numbered end to end."""
    aspects, n = key
    counts = np.maximum(np.diff(notes.offsets) - n + 1, 0)
    codes, alphabets = np.empty((counts.sum(), len(aspects)), np.int32), list[np.ndarray]()
    for k, aspect in enumerate(aspects):
        alphabet, places = distinct_rows(aspect(notes, n))
        codes[:, k] = places + sum(map(len, alphabets))
        alphabets.append(alphabet)
    return pack(codes, counts.cumsum() - counts, counts), alphabets
