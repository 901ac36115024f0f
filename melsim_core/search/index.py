"""Searching a collection."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import as_collection
from melsim_core.errors import InputError, whole
from melsim_core.melody import Melody, tidy
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.parsons import contour_notice, suited
from melsim_core.search.threads import CORES
from melsim_core.track import Sung, as_sung


class Hit(NamedTuple):
    """A search result. Equal scores keep the collection's order, unless the method breaks ties."""

    melody: Melody
    score: float
    rank: int

    def __repr__(self) -> str:
        return f"<Hit {self.rank}: {self.melody.title!r}, score {self.score:g}>"


class Index:
    """A collection made ready for a method. Another with other costs is cheap to make.

    >>> songs = [Melody([60, 62, 64, 65], id="up"), Melody([67, 65, 64, 62], id="down")]
    >>> Index(songs, "local").search(Melody([72, 70, 69]))
    [<Hit 1: 'down', score 4>, <Hit 2: 'up', score 0>]
    """

    def __init__(
        self, collection: Iterable[Melody], method: Method | str = "local", threads: int = CORES
    ) -> None:
        self.collection = as_collection(collection)
        if not self.collection:
            raise InputError("The collection is empty. Give it at least one melody.")
        self.method = named(method)
        self.threads = whole("threads", threads)
        self.prepared = self.method.prepare(self.collection)

    def scores(self, query: Sung) -> np.ndarray:
        """Every tune's score, in the collection's order. Higher is better."""
        return self.method.scores(as_sung(query), self.prepared, self.threads)

    def search(self, query: Sung, top: int = 10) -> list[Hit]:
        """The best tunes, best first. Parsons code is matched on contour only, as it prints."""
        if (index := self.suiting(query)) is not self:
            print(contour_notice(self.method, query), file=sys.stderr)
            return index.search(query, top)
        self.method.check(as_sung(query))
        scores = self.scores(query)
        found = enumerate(self.order(query, scores, whole("top", top)), start=1)
        return [Hit(self.collection[k], tidy(scores[k]), rank) for rank, k in found]

    def order(self, query: Sung, scores: np.ndarray, top: int) -> list[int]:
        """Where the best of this query's scores are, best first."""
        return leaders(scores, top, partial(self.method.tie_breaks, query, self.collection))

    def align(self, query: Sung, tune: Melody) -> Any:
        """How one tune got its score."""
        index = self.suiting(query)
        return index.method.align(query, tune, index.prepared)

    def suiting(self, query: Sung) -> "Index":
        """This index, or for Parsons code, one that compares only contour."""
        method = suited(self.method, query)
        return self if method is self.method else Index(self.collection, method, self.threads)

    def __repr__(self) -> str:
        return f"<Index of {len(self.collection):,} tunes for {self.method}>"


def leaders(
    scores: np.ndarray, top: int, tie_breaks: Callable[[np.ndarray], list[Any]] = lambda tied: []
) -> list[int]:
    """Where the best scores are, best first, found without sorting the rest."""
    near = np.flatnonzero(scores >= cutoff(scores, top))
    return near[np.lexsort([*tie_breaks(near)[::-1], -scores[near]])[:top]].tolist()


def shortlist(scores: np.ndarray, keep: int) -> np.ndarray:
    """Marks the best `keep`, and any that tie with the last of them, unless those are the worst."""
    cut = cutoff(scores, keep)
    return scores > cut if keep < len(scores) and cut == scores.min() else scores >= cut


def cutoff(scores: np.ndarray, top: int) -> float:
    """The score in this place of the ranking, or the last one."""
    place = max(len(scores) - top, 0)
    return np.partition(scores, place)[place]
