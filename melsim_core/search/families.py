"""Tune families: how well a method finds them, and the tree that its scores suggest."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Collection, as_collection
from melsim_core.errors import InputError, whole
from melsim_core.limits import within
from melsim_core.melody import Melody
from melsim_core.search.index import Index
from melsim_core.search.lists import average_precision, precision
from melsim_core.search.measures import bootstrap
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.threads import farmed_out

MOST_TUNES = 20_000  # for all pairs: 3.2 GB of scores
CHUNKS = 32  # of rows, for an executor. Each carries the collection.


def all_pairs(
    collection: Iterable[Melody], method: Method | str = "family", executor: Executor | None = None
) -> np.ndarray:
    """Every tune against every other: row i holds the scores with tune i as the query.

    An `executor`, such as a process pool or Dask's, shares out the rows and gives the same result.

    >>> all_pairs([Melody([60, 62, 64]), Melody([60, 62, 65])], "lcs")
    array([[2., 1.],
           [1., 2.]])
    """
    tunes = as_collection(collection)
    within("The collection", len(tunes), MOST_TUNES, "tunes to compare in pairs")
    if executor is None or not tunes:
        return _rows(Index(tunes, method), range(len(tunes)))
    if not isinstance(executor, Executor):
        raise InputError(
            f"executor is a {type(executor).__name__}, not a concurrent.futures.Executor. "
            "For Dask, give client.get_executor()."
        )
    chunks = np.array_split(range(len(tunes)), min(CHUNKS, len(tunes)))
    work, scores = partial(_chunk, tunes, named(method)), np.empty((len(tunes), len(tunes)))
    for chunk, rows in zip(chunks, farmed_out(executor, work, chunks), strict=True):
        scores[chunk] = rows
    return scores


def _chunk(tunes: Collection, method: Method, places: np.ndarray) -> np.ndarray:
    return _rows(Index(tunes, method, threads=1), places.tolist())


def _rows(index: Index, places: Sequence[int]) -> np.ndarray:
    rows = (index.scores(index.collection[k]) for k in places)
    return np.fromiter(rows, (float, (len(index.collection),)), len(places))


def family_tree(scores: np.ndarray) -> np.ndarray:
    """From `all_pairs`, the joins that make a tree, as scipy's `linkage` gives them.

    Two tunes are near if each ranks the other high, whatever the scale of the method's scores.
    The two groups that are nearest on average are joined, until one is left.
    """
    from scipy.cluster.hierarchy import linkage

    scores = np.array(scores, dtype=float)
    if scores.ndim != 2 or not 2 <= len(scores) == len(scores.T) or np.isnan(scores).any():
        raise InputError(
            "The scores are not a square of numbers. Give all_pairs of 2 tunes or more."
        )
    np.fill_diagonal(scores, np.inf)
    # A tune's place in a row, after the query itself. Tied tunes share the mean of their places.
    rows = zip(np.sort(-scores), -scores, strict=True)
    places = [(a.searchsorted(b) + a.searchsorted(b, "right") - 1) / 2 for a, b in rows]
    far = np.log(np.maximum(places, 1))
    return linkage((far + far.T)[np.triu_indices(len(far), 1)] / 2, "average")


def namesakes(collection: Iterable[Melody], least: int = 2, most: int | None = None) -> Collection:
    """The tunes whose title is shared by from `least` to `most` of them.

    >>> namesakes([Melody([60], id=id, title=id[0]) for id in ("a1", "b1", "a2")]).ids
    ('a1', 'a2')
    """
    tunes, least = as_collection(collection), whole("least", least)
    sizes = range(least, 1 + (len(tunes) if most is None else whole("most", most, least)))
    counts = Counter(tunes.titles)
    return tunes.take([k for k, title in enumerate(tunes.titles) if counts[title] in sizes])


class Retrieval(NamedTuple):
    """For each query, its average precision, and the chance that its best hit is of its family."""

    precisions: np.ndarray
    firsts: np.ndarray
    families: tuple[Hashable, ...]

    @classmethod
    def of(
        cls, rows: Iterable[tuple[int, np.ndarray]], families: Sequence[Hashable]
    ) -> "Retrieval":
        """From each query's place in the collection and its scores. Lone tunes are no queries."""
        codes = {family: k for k, family in enumerate(families)}
        labels, results = np.array([codes[family] for family in families]), []
        for k, row in rows:
            scores, right = np.delete(row, k), np.delete(labels == labels[k], k)
            if right.any():
                results.append((average_precision(scores, right), precision(scores, right, 1), k))
        if not results:
            raise InputError("No two tunes share a family. Give families=, a label for each tune.")
        precisions, firsts, places = zip(*results, strict=True)
        return cls(np.array(precisions), np.array(firsts), tuple(families[k] for k in places))

    @property
    def map(self) -> float:
        """Mean average precision."""
        return float(self.precisions.mean())

    @property
    def nearest(self) -> float:
        """The share of queries whose nearest neighbour is of their family."""
        return float(self.firsts.mean())

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """A bootstrap interval for the MAP. Relatives fare alike, so it draws whole families."""
        return bootstrap(self.precisions, level, groups=self.families)

    def __repr__(self) -> str:
        low, high = self.interval()
        extent = f"{len(self.firsts):,} tunes in {len(set(self.families)):,} families"
        return (
            f"MAP {self.map:.3f} (95% interval {low:.3f} to {high:.3f}), "
            f"nearest neighbour {self.nearest:.3f}, on {extent}"
        )


def evaluate_families(index: Index, families: Iterable[Hashable] | None = None) -> Retrieval:
    """Search with each tune that has a relative. `families` are labels: by default, titles."""
    if not isinstance(index, Index):
        raise InputError("The first argument is not an Index. Give Index(collection, method).")
    tunes = index.collection
    labels = as_families(tunes, families)
    sizes = Counter(labels)
    related = [k for k, label in enumerate(labels) if sizes[label] > 1]
    return Retrieval.of(((k, index.scores(tunes[k])) for k in related), labels)


def as_families(tunes: Collection, families: Iterable[Hashable] | None) -> tuple[Hashable, ...]:
    """A label for each tune: those given, or else its title."""
    labels = tunes.titles if families is None else tuple(families)
    if len(labels) != len(tunes):
        raise InputError(f"There are {len(tunes)} tunes but {len(labels)} families. Give one each.")
    return labels
