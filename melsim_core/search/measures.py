"""How good a search is. Ties never flatter: each measure is its mean over all their orders."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.errors import InputError, number, whole


class Rank(NamedTuple):
    """Where the first right answer stands: among `tied` equal tunes, from place `first` on.

    `right` of those are right answers. With none, the answer was not found.
    """

    first: int
    tied: int = 1
    right: int = 1

    def chances(self) -> tuple[np.ndarray, np.ndarray]:
        """Each place that it could take if the tied tunes were shuffled, and its probability."""
        left = np.arange(self.tied, self.right - 1, -1) if self.right else np.empty(0, int)
        next_is_right = self.right / left
        all_wrong_so_far = np.concatenate([[1], (1 - next_is_right[:-1]).cumprod()])
        return self.first + np.arange(len(left)), all_wrong_so_far * next_is_right

    def __str__(self) -> str:
        last = self.first + self.tied - self.right
        if not self.right:
            return "not found"
        return f"{self.first:,}" if last == self.first else f"{self.first:,}–{last:,}"


NOT_FOUND = Rank(1, 0, 0)

AnyRank = Rank | float | None  # None or infinity: not found


def rank_of(scores: ArrayLike, answers: int | Sequence[int]) -> Rank:
    """The rank of the best right answer, given the answers' positions among the scores.

    >>> print(rank_of([9, 7, 7, 7, 2], answers=2))
    2–4
    """
    scores = np.asarray(scores, dtype=float)
    if np.isnan(scores).any():
        raise InputError("A score is NaN, so there is no ranking. Give numbers.")
    places = set(np.atleast_1d(answers).tolist())
    right = scores[[whole("An answer's position", k, 0, len(scores) - 1) for k in places]]
    best = right.max(initial=-math.inf)
    if best == -math.inf:
        return NOT_FOUND
    counts = map(np.count_nonzero, (scores > best, scores == best, right == best))
    better, tied, tied_and_right = map(int, counts)
    return Rank(better + 1, tied, tied_and_right)


def reciprocal_rank(rank: AnyRank) -> float:
    """1 / rank, averaged over the places that a tie allows."""
    places, chances = _as_rank(rank).chances()
    return float((chances / places).sum())


def in_top(rank: AnyRank, k: int) -> float:
    """The probability that a right answer is among the first k."""
    places, chances = _as_rank(rank).chances()
    return float(chances[places <= k].sum())


def mrr(ranks: Iterable[AnyRank]) -> float:
    """Mean reciprocal rank.

    >>> round(mrr([3, 1, 2, 20, 10]), 4)
    0.3967
    """
    return _mean([reciprocal_rank(rank) for rank in ranks])


def top_k(ranks: Iterable[AnyRank], k: int = 10) -> float:
    """The share of queries with a right answer among the first k."""
    k = whole("k", k)
    return _mean([in_top(rank, k) for rank in ranks])


def bootstrap(
    values: ArrayLike,
    level: float = 0.95,
    seed: int = 0,
    resamples: int = 2000,
    groups: Sequence[Hashable] | None = None,
) -> tuple[float, float]:
    """A confidence interval for the mean: the middle of the means of many resamples.

    Values with the same label in `groups` are drawn together.
    """
    values, tail = np.asarray(values, dtype=float), (1 - number("level", level, 0, 1)) / 2
    number("The mean", _mean(values))
    random = np.random.default_rng(seed)
    batches = range(math.ceil(whole("resamples", resamples) / 100))  # so that memory stays small
    totals = values
    sizes: np.ndarray = np.ones(len(values))
    if groups is not None:
        if len(groups) != len(values):
            raise InputError(
                f"There are {len(values)} values but {len(groups)} groups. Give one each."
            )
        codes = {group: k for k, group in enumerate(dict.fromkeys(groups))}
        places = [codes[group] for group in groups]
        totals, sizes = np.bincount(places, values), np.bincount(places)
    draws = (random.choice(len(totals), (100, len(totals))) for _ in batches)
    means = [totals[drawn].sum(axis=1) / sizes[drawn].sum(axis=1) for drawn in draws]
    low, high = np.quantile(means, [tail, 1 - tail])
    return float(low), float(high)


def _mean(values: Sequence[float] | np.ndarray) -> float:
    if not len(values):
        raise InputError("There is nothing to average. Give at least one query's result.")
    return math.fsum(values) / len(values)


def _as_rank(rank: AnyRank) -> Rank:
    if isinstance(rank, Rank):
        return rank
    if rank is None or rank == math.inf:
        return NOT_FOUND
    return Rank(whole("A rank", rank))
