"""A filled matrix, read backwards: why each cell has its value, and the best paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from melsim_core.errors import InputError
from melsim_core.match.recurrence import GLOBAL, LOCAL, SUBSTRING
from melsim_core.match.scoring import Scoring
from melsim_core.melody import tidy

Cell = tuple[int, int]


class Step(NamedTuple):
    """A way into a cell. `gain` and `total` are in the matrix's terms: costs or scores."""

    kind: str  # match, substitution, insertion, deletion or start
    source: Cell
    cell: Cell
    gain: float
    total: float
    best: bool


@dataclass(frozen=True, eq=False)
class Alignment:
    """The matrix of a query (down) against a tune (along), and the paths through it."""

    query: np.ndarray  # symbols
    tune: np.ndarray
    pairs: np.ndarray
    H: np.ndarray
    scoring: Scoring
    mode: int
    costs: bool  # whether the matrix is shown as costs, where lower is better
    warps = False  # a gap skips an element, where time warping would hold one

    @cached_property
    def matrix(self) -> np.ndarray:
        """The table as a textbook prints it, with a row and a column for the empty beginnings."""
        shown = self.scoring.decimal(-self.H if self.costs else self.H)
        return shown.astype(np.int64) if (shown == shown.round()).all() else shown

    @cached_property
    def ends(self) -> list[Cell]:
        """The cells where a best path ends."""
        top, left = answer_region(self.mode, *self.pairs.shape)
        allowed = self.H[top:, left:]
        if self.mode == LOCAL and not allowed.any():
            return [(0, 0)]  # nothing matches, and every cell is the same empty alignment
        return [(top + i, left + j) for i, j in np.argwhere(allowed == allowed.max()).tolist()]

    @property
    def score(self) -> float:
        """Higher is better, so a distance is negated."""
        return tidy(self.scoring.decimal(self.H.item(self.ends[0])))

    @property
    def answer(self) -> str:
        """The result, and where in the matrix it is read."""
        where = {
            GLOBAL: "the last cell",
            SUBSTRING: "the best of the last row",
            LOCAL: "the best cell",
        }
        value = self._shown(self.H.item(self.ends[0]))
        return f"{'Cost' if self.costs else 'Score'} {value:g}: {where[self.mode]}"

    def goodness(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Some cells as floats, higher where better, for shading."""
        return self.H[rows, columns].astype(float)

    def candidates(self, i: int, j: int) -> list[Step]:
        """Every way into a cell, the winners marked `best`."""
        if not (0 <= i < self.H.shape[0] and 0 <= j < self.H.shape[1]):
            raise InputError(f"There is no cell {i, j}. The last one is {self.pairs.shape}.")
        here, gaps, value = (i, j), self.scoring.gaps, self.H.item(i, j)
        start = Step("start", here, here, 0, 0, value == 0)
        if (i == 0 and (j == 0 or self.mode != GLOBAL)) or (j == 0 and self.mode == LOCAL):
            return [start]
        ways = []
        if i and j:
            same = self.query[i - 1].tolist() == self.tune[j - 1].tolist()
            gain = self.pairs.item(i - 1, j - 1)
            ways.append(("match" if same else "substitution", (i - 1, j - 1), gain))
        for length, gain in self._gaps(self.H[:i, j], int(gaps.insertion)):
            ways.append(("insertion", (i - length, j), gain))
        for length, gain in self._gaps(self.H[i, :j], int(gaps.deletion)):
            ways.append(("deletion", (i, j - length), gain))
        steps = [start] if self.mode == LOCAL else []
        for kind, source, gain in ways:
            total = self.H.item(source) + gain
            shown = self._shown(gain), self._shown(total)
            steps.append(Step(kind, source, here, *shown, total == value))
        return steps

    def predecessors(self, i: int, j: int) -> list[Cell]:
        """Every cell that this one's value could have come from."""
        return [way.source for way in self.candidates(i, j) if way.best and way.kind != "start"]

    def tracebacks(self) -> Iterator[list[Step]]:
        """The steps of each best path in turn. There can be very many, so they come lazily."""
        for end in self.ends:
            trail: list[Step] = []
            forks = [(0, way) for way in reversed(self.candidates(*end)) if way.best]
            while forks:
                depth, step = forks.pop()
                del trail[depth:]
                if step.kind == "start":
                    yield trail[::-1]
                    continue
                trail.append(step)
                ways = reversed(self.candidates(*step.source))
                forks += [(depth + 1, way) for way in ways if way.best]

    @cached_property
    def steps(self) -> list[Step]:
        """The first best path, from start to end. With affine gaps, a whole gap is one step."""
        return next(self.tracebacks())

    @property
    def path(self) -> list[Cell]:
        """The cells of the first best path, from start to end."""
        cells = [self.steps[0].source if self.steps else self.ends[0]]
        return cells + [cell for step in self.steps for cell in crossed(step)]

    def _gaps(self, before: np.ndarray, gap: int) -> list[tuple[int, int]]:
        """The length and score of each best gap that ends just after the cells `before`."""
        opening = int(self.scoring.gaps.opening)
        if not opening or not len(before):
            return [(1, gap)] if len(before) else []
        totals = before[::-1] + gap * np.arange(1, len(before) + 1)
        return [
            (k, opening + k * gap) for k in (np.flatnonzero(totals == totals.max()) + 1).tolist()
        ]

    def _shown(self, score: int) -> float:
        return tidy(self.scoring.decimal(-score if self.costs else score))

    def __repr__(self) -> str:
        return f"<Alignment with score {self.score:g}, from {self.path[0]} to {self.path[-1]}>"


def answer_region(mode: int, m: int, n: int) -> Cell:
    """The top left corner of the cells in which a path may end."""
    return {GLOBAL: (m, n), SUBSTRING: (m, 0), LOCAL: (0, 0)}[mode]


def crossed(step: Step) -> list[Cell]:
    """The cells that a step moves through, its last included."""
    (i, j), (last_i, last_j) = step.source, step.cell
    count = max(last_i - i, last_j - j)
    return [(min(i + k, last_i), min(j + k, last_j)) for k in range(1, count + 1)]
