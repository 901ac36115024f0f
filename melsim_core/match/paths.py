"""A filled matrix, read backwards: why each cell has its value, and the best paths."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from melsim_core.errors import InputError
from melsim_core.limits import MATRIX_CELLS

Cell = tuple[int, int]


class Step(NamedTuple):
    """A way into a cell. `gain` and `total` are in the matrix's terms: costs or scores."""

    kind: str  # match, substitution, insertion, deletion or start
    source: Cell
    cell: Cell
    gain: float
    total: float
    best: bool
    name: str = ""  # what to call it, where its kind does not say enough


class Paths(ABC):
    """The matrix of a query (down) against a tune (along), and the paths through it."""

    H: np.ndarray  # in the whole numbers that the recurrence ran on
    costs: bool  # whether the matrix is shown as costs, where lower is better
    warps = False  # whether a gap holds an element, rather than skipping one

    @cached_property
    def matrix(self) -> np.ndarray:
        """The table as a textbook prints it, with a row and a column for the empty beginnings."""
        shown = self.shown(self.H)
        whole = np.isfinite(shown).all() and (shown == shown.round()).all()
        return shown.astype(np.int64) if whole else shown

    @abstractmethod
    def shown(self, cells: np.ndarray) -> np.ndarray:
        """Some cells of H as they are in `matrix`."""

    @property
    @abstractmethod
    def ends(self) -> list[Cell]:
        """The cells where a best path ends."""

    @property
    @abstractmethod
    def score(self) -> float:
        """Higher is better, so a distance is negated."""

    @property
    @abstractmethod
    def answer(self) -> str:
        """The result, and where in the matrix it is read."""

    @abstractmethod
    def ways(self, i: int, j: int) -> list[Step]: ...

    def remark(self, i: int, j: int) -> str:
        """What a cell holds besides its value, in words."""
        return ""

    def candidates(self, i: int, j: int) -> list[Step]:
        """Every way into a cell, the winners marked `best`."""
        rows, columns = self.H.shape
        if not (0 <= i < rows and 0 <= j < columns):
            raise InputError(f"There is no cell {i, j}. The last one is {rows - 1, columns - 1}.")
        return self.ways(i, j)

    def predecessors(self, i: int, j: int) -> list[Cell]:
        """Every cell that this one's value could have come from."""
        return [way.source for way in self.candidates(i, j) if way.best and way.kind != "start"]

    def tracebacks(self) -> Iterator[list[Step]]:
        """The steps of each best path in turn. There can be very many, so they come lazily."""
        for end in self.ends:
            trail: list[Step] = []
            forks = [(0, way) for way in reversed(self.ways(*end)) if way.best]
            while forks:
                depth, step = forks.pop()
                del trail[depth:]
                if step.kind == "start":
                    yield trail[::-1]
                    continue
                trail.append(step)
                forks += [(depth + 1, way) for way in reversed(self.ways(*step.source)) if way.best]

    @cached_property
    def steps(self) -> list[Step]:
        """The first best path, from start to end. With affine gaps, a whole gap is one step."""
        return next(self.tracebacks(), [])

    @property
    def path(self) -> list[Cell]:
        """The cells of the first best path, from start to end."""
        start = [self.steps[0].source] if self.steps else self.ends[:1]
        return start + [cell for step in self.steps for cell in self.crossed(step)]

    def crossed(self, step: Step) -> list[Cell]:
        """The cells that a step moves through, its last included."""
        (i, j), (last_i, last_j) = step.source, step.cell
        count = max(last_i - i, last_j - j)
        return [(min(i + k, last_i), min(j + k, last_j)) for k in range(1, count + 1)]

    def __repr__(self) -> str:
        return f"<{self.answer}>"


def require_room(m: int, n: int) -> None:
    """Refuse a matrix that is too large to hold."""
    if m * n > MATRIX_CELLS:
        raise InputError(
            f"A matrix of {m:,} by {n:,} has more than {MATRIX_CELLS:,} cells. "
            "Align a part, such as tune[:1000]."
        )
