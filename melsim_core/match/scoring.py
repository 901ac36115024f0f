"""Decimal costs as the small whole numbers that the recurrence runs on.

Whole numbers keep ties exact (in floating point, 0.1 + 0.2 is not 0.3), and the narrower they
are, the more of them one instruction adds.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.errors import InputError
from melsim_core.match.recurrence import GLOBAL, HYBRID, LOCAL

# Scores are counted in 1/UNIT. Five decimal places, and fractions up to sixteenths, are exact;
# anything else is rounded by less than 1e-10.
UNIT = 720_720 * 10_000
LARGEST_COST = 1_000_000


class Gaps(NamedTuple):
    """The score for skipping each element of the query, and of the tune. A run adds `opening`."""

    insertions: np.ndarray
    deletions: np.ndarray
    opening: Any
    floor: Any


class Scoring(NamedTuple):
    """Scores in one integer type, in multiples of grain / UNIT."""

    gaps: Gaps
    grades: np.ndarray
    table: np.ndarray
    grain: float

    def decimal(self, scores: Any) -> Any:
        return scores * float(self.grain) / UNIT


def units(scores: ArrayLike) -> np.ndarray:
    return np.rint(np.multiply(scores, float(UNIT))).astype(np.int64)


def narrowest(bound: int) -> Any:
    """The smallest integer type that holds every number from -bound to bound."""
    if bound >= 2**63:
        raise InputError("These costs are too large to add up exactly. Use smaller ones.")
    return np.int16 if bound < 2**15 else np.int32 if bound < 2**31 else np.int64


@dataclass(frozen=True)
class Scheme:
    """A way to score alignments, in units, before the lengths of the melodies are known."""

    mode: int
    gaps: tuple[int, ...]  # insertion, deletion, opening
    grades: tuple[tuple[int, int, int], ...]  # for each feature: match, step, reach

    def narrowed(self, m: int, n: int, table: np.ndarray | None = None) -> Scoring:
        """The smallest integers that cannot overflow, for a query of m and tunes of up to n.

        No cell is above m best pairs, or below the path that skips everything it must; and no
        sum strays more than one step from a cell. The bound is the total of those.
        """
        table = np.empty((0, 0), np.int64) if table is None else table
        scores = [*self.gaps, *(score for grade in self.grades for score in grade[:2])]
        grain = int(np.gcd.reduce(table, axis=None, initial=np.gcd.reduce(scores))) or UNIT
        insertion, deletion, opening = (gap // grain for gap in self.gaps)
        grades = [(match // grain, step // grain, reach) for match, step, reach in self.grades]
        pair = sum(abs(match) + abs(step) * reach for match, step, reach in grades)
        pair += int(abs(table).max(initial=0)) // grain
        deletions = n if self.mode in (GLOBAL, HYBRID) else 0
        bound = (m + 1) * (pair - insertion) - (deletions + 1) * deletion - 3 * opening
        number = narrowest(bound)
        floor = 0 if self.mode == LOCAL else -bound
        skips = np.full(m, insertion, number), np.full(n, deletion, number)
        return Scoring(
            Gaps(*skips, number(opening), number(floor)),
            np.array(grades, number).reshape(-1, 3),
            (table // grain).astype(number),
            grain,
        )
