"""How good a whole ranked list is, when many tunes are right and some more so than others.

Each measure takes every tune's score and its grade: 0 (or False) for a wrong tune, and more for
a better one. As in `measures`, it is the mean over all orders of the tied tunes, and a tune that
scores minus infinity is not in the list. With no right tune, every measure is 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.errors import InputError, whole

BROAD_GRADES = ("not similar", "somewhat similar", "very similar")
GAINS = {  # what each of the broad grades is worth
    "PSum": (0, 1, 2),
    "WCSum": (0, 1, 3),
    "SDSum": (0, 1, 4),
    "Greater0": (0, 1, 1),
    "Greater1": (0, 0, 1),
}
FINEST = 100  # the top of the fine scale


def precision(scores: ArrayLike, grades: ArrayLike, k: int = 10) -> float:
    """The share of the first k places that hold a right tune.

    >>> precision([9, 7, 7, 2], [True, True, False, False], k=2)
    0.75
    """
    return _gain(scores, _grades(grades) > 0, k) / k


def recall(scores: ArrayLike, grades: ArrayLike, k: int = 10) -> float:
    """The share of the right tunes that are among the first k."""
    right = _grades(grades) > 0
    return _share(_gain(scores, right, k), right.sum())


def average_precision(scores: ArrayLike, grades: ArrayLike) -> float:
    """The precision at each right tune's place, averaged over all the right tunes.

    >>> average_precision([9, 8, 7, 6], [True, False, False, True])
    0.75
    """
    right = _grades(grades) > 0
    return _share(_precisions(scores, right).sum(), right.sum())


def ndcg(scores: ArrayLike, grades: ArrayLike, k: int = 10) -> float:
    """The first k grades, each over log2(place + 1), as a share of the best possible sum."""
    gains, k = _grades(grades), whole("k", k)
    found, ideal = (_expected(order, gains)[:k] for order in (scores, gains))
    discounts = 1 / np.log2(np.arange(len(ideal)) + 2)
    return _share(found @ discounts[: len(found)], ideal @ discounts)


def mirex(
    scores: ArrayLike, broad: ArrayLike, fine: ArrayLike | None = None, k: int = 10
) -> dict[str, float]:
    """The ten measures of MIREX's task of symbolic melodic similarity, on the first k tunes.

    Broad grades are 0, 1 or 2. Fine ones run from 0 to 100; without them there is no "Fine".
    """
    grades, k = _grades(broad), whole("k", k)
    if not np.isin(grades, range(len(BROAD_GRADES))).all():
        raise InputError("A broad grade is not 0, 1 or 2. Give those, and finer ones as fine=.")
    right = grades > 0
    ideal = -np.sort(-grades[right])[:k]
    # At each place, a tune counts if it is as good as the one that a perfect list has there.
    recalls = np.zeros(len(ideal))
    for grade in set(ideal):
        found = _expected(scores, grades >= grade)
        for place in np.flatnonzero(ideal == grade):
            recalls[place] = found[: place + 1].sum() / (place + 1)
    boundaries = recalls[np.diff(ideal, append=0) < 0]
    measures = {
        "ADR": _share(recalls.sum(), len(ideal)),
        "NRGB": _share(boundaries.sum(), len(boundaries)),
        "AP": _share(_precisions(scores, right)[:k].sum(), len(ideal)),
        "PND": _share(_expected(scores, right)[: len(ideal)].sum(), len(ideal)),
    }
    if fine is not None:
        if _grades(fine).max(initial=0) > FINEST:
            raise InputError(f"A fine grade is over {FINEST}. Give them from 0 to {FINEST}.")
        measures["Fine"] = _gain(scores, _grades(fine), k) / (k * FINEST)
    for name, gains in GAINS.items():
        measures[name] = _gain(scores, np.take(gains, grades.astype(int)), k) / (k * gains[-1])
    return measures


def _ties(scores: ArrayLike, gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct score, best first: how many tunes have it, and their total gain."""
    values = _numbers("scores", scores)
    if len(values) != len(gains):
        raise InputError(f"There are {len(values)} scores but {len(gains)} grades. Give one each.")
    listed = values > -np.inf
    _, tie, sizes = np.unique(-values[listed], return_inverse=True, return_counts=True)
    return sizes, np.bincount(tie, gains[listed])


def _expected(scores: ArrayLike, gains: np.ndarray) -> np.ndarray:
    """The gain to expect at each place: the mean of the tunes that could stand there."""
    sizes, totals = _ties(scores, gains)
    return np.repeat(totals / sizes, sizes)


def _precisions(scores: ArrayLike, right: np.ndarray) -> np.ndarray:
    """For each place, the chance that its tune is right, times the precision there if it is."""
    sizes, hits = _ties(scores, right)
    tie, above = np.repeat(np.arange(len(sizes)), sizes), np.arange(sizes.sum())
    tied_above = above - (sizes.cumsum() - sizes)[tie]
    others = (hits - 1) / np.maximum(sizes - 1, 1)  # the chance that another of its tie is right
    so_far = (hits.cumsum() - hits)[tie] + tied_above * others[tie] + 1
    return (hits / sizes)[tie] * so_far / (above + 1)


def _gain(scores: ArrayLike, gains: np.ndarray, k: int) -> float:
    return float(_expected(scores, gains)[: whole("k", k)].sum())


def _share(part: float, total: float) -> float:
    return float(part / total) if total else 0.0


def _grades(grades: ArrayLike) -> np.ndarray:
    values = _numbers("grades", grades)
    if not ((values >= 0) & (values < np.inf)).all():
        raise InputError("A grade is negative or infinite. Give 0 to a wrong tune, and more else.")
    return values


def _numbers(name: str, values: ArrayLike) -> np.ndarray:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.ndim != 1 or np.isnan(numbers).any():
        raise InputError(f"The {name} are not a list of numbers. Give one for each tune.")
    return numbers
