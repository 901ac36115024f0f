"""Markov chains: the chance of each element of a melody, given the few before it.

One chain belongs to each tune, or to each group of tunes. It has seen little, so it leans on the
chain of the whole collection, which in turn leans on chains with shorter memories.
"""

from typing import NamedTuple

import numpy as np

from melsim_core.collection import Notes
from melsim_core.features import Representation
from melsim_core.match.inverted import Inverted, invert, ngram_keys
from melsim_core.search.packing import distinct, windows

LEANING = 10  # how many of its own observations the collection's shorter memory is worth


class Runs(NamedTuple):
    """Runs of `order` elements and the next: each starts at one of the `firsts` of `symbols`."""

    symbols: np.ndarray
    firsts: np.ndarray
    tunes: np.ndarray  # that each is in
    order: int

    @classmethod
    def of(cls, notes: Notes, representation: Representation, order: int) -> "Runs":
        firsts, tunes = windows(notes, representation.lag, order + 1)
        return cls(representation.encode(notes), firsts, tunes, order)

    def keys(self, memory: int) -> list[np.ndarray]:
        """For each run, the key of its last element with `memory` before it, and of those alone."""
        firsts = self.firsts + self.order - memory
        return [ngram_keys(self.symbols, n)[firsts] for n in (memory + 1, memory)]


class Chains(NamedTuple):
    own: list[Inverted]  # each owner's count of each run, and of each run's context
    shared: list[list[Inverted]]  # the same for all owners together, for each length of memory
    alphabet: np.ndarray  # the elements that have been seen
    size: int  # the number of owners

    @classmethod
    def of(cls, runs: Runs, owners: np.ndarray, size: int) -> "Chains":
        """The chains, given the owner of each run."""
        own = [invert(keys, owners) for keys in runs.keys(runs.order)]
        shared = [
            [invert(keys, 0 * owners) for keys in runs.keys(k)] for k in range(runs.order + 1)
        ]
        return cls(own, shared, distinct(runs.symbols[runs.firsts + runs.order])[0], size)

    def usual(self, runs: Runs) -> np.ndarray:
        """The probability of each run's last element, in the collection as a whole."""
        chance = np.full(len(runs.firsts), 1 / (len(self.alphabet) + 1))  # 1 for all the unseen
        for memory, counts in enumerate(self.shared):
            followed, met = map(counted, counts, runs.keys(memory))
            chance = smoothed(followed, met, chance, LEANING)
        return chance

    def seen(self, runs: Runs, owner: int) -> list[np.ndarray]:
        """How often one owner has each run, and how often the run's context."""
        pairs = zip(self.own, runs.keys(runs.order), strict=True)
        return [counted(counts, keys, owner) for counts, keys in pairs]

    def log_odds(self, runs: Runs, melodies: int, smoothing: float) -> np.ndarray:
        """[melody, owner]: the sum over the melody's runs of log(smoothed / usual).

        That is log(1 + followed / (smoothing * usual)) - log(1 + met / smoothing), and each part
        is 0 where its count is. So the inverted index has to visit only those who have the run.
        """
        odds, usual = np.zeros(melodies * self.size), self.usual(runs)
        parts = zip(self.own, runs.keys(runs.order), (usual, usual**0), (1, -1), strict=True)
        for inverted, keys, chance, sign in parts:
            which, owners, counts = _postings(inverted, keys)
            gains = sign * np.log1p(counts / (smoothing * chance[which]))
            odds += np.bincount(runs.tunes[which] * self.size + owners, gains, len(odds))
        return odds.reshape(melodies, self.size)


def smoothed(followed: np.ndarray, met: np.ndarray, usual: np.ndarray, weight: float) -> np.ndarray:
    """followed / met, as if the context had been met `weight` more times, with the usual result."""
    return (followed + weight * usual) / (met + weight)


def counted(inverted: Inverted, keys: np.ndarray, owner: int = 0) -> np.ndarray:
    which, owners, counts = _postings(inverted, keys)
    return np.bincount(which, counts * (owners == owner), len(keys))


def _postings(inverted: Inverted, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every posting of these keys: which key it belongs to, its owner and its count."""
    which, owners = inverted.matches(keys)
    return which, owners, inverted._replace(documents=inverted.counts).matches(keys)[1]
