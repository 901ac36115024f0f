"""A filled trellis, read backwards: the likeliest path of hidden states, or a random one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from melsim_core.match import trellis
from melsim_core.match.lanes import pack
from melsim_core.match.paths import Cell, Paths, Step
from melsim_core.match.trellis import CHANGES, KEYS, LENGTHS, MOVES, PITCHES, STATES, TEMPI, Tables

NAMES = ("one for one", "two merged", "three merged", "one skipped", "split in two", "extra note")
KINDS = ("match", "deletion", "deletion", "deletion", "insertion", "insertion")
DOWN, ALONG, HEARD = np.array(MOVES).T
KEY, TEMPO = np.divmod(np.arange(STATES), TEMPI)
BEFORE = np.array([(KEY - key) % KEYS * TEMPI + (TEMPO - tempo) % TEMPI for key, tempo in CHANGES])


class Move(NamedTuple):
    """One move of a path, into the cell (i, j), with what the singer did on the way."""

    move: int
    i: int
    j: int
    state: int
    change: int | None  # made just before it; None at the start
    run: int
    pitch: int | None  # the errors, where they are scored
    rhythm: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Trellis(Paths):
    """Every state's score, for a query (down) against a tune (along). A cell shows its best."""

    query: np.ndarray
    tune: np.ndarray
    tables: Tables
    total: float | None = None  # the forward algorithm's score, if that is the one to give
    costs = False

    @property
    def unit(self) -> int:
        return self.tables.fine or trellis.COARSE

    @cached_property
    def states(self) -> np.ndarray:
        """[i, j, state]. A query may start anywhere: the first row holds the chances."""
        m, n, never = len(self.query), len(self.tune), self.tables.never
        states = np.full((m + 1, n + 1, STATES), never)
        starts = trellis.start_score.py_func(self.tables.opening, n, np.arange(n + 1) == 0)
        states[0] = np.rint(self.unit * starts)[:, None]
        if m and n:
            lanes = pack(self.tune, np.array([0]), np.array([n]))
            trellis.scan(self.query, lanes, self.tables, np.empty(1), states)
        return states

    @cached_property
    def H(self) -> np.ndarray:  # type: ignore[override]
        return self.states.max(axis=2)

    def shown(self, cells: Any) -> Any:
        return np.where(cells > self.tables.never, cells / self.unit, -np.inf)

    @cached_property
    def ends(self) -> list[Cell]:
        m, n = len(self.query), len(self.tune)
        return [(m, int(self.H[m].argmax()))] if m and n else []

    @property
    def likeliest(self) -> float:
        return self.H.item(self.ends[0]) / self.unit if self.ends else -np.inf

    @property
    def score(self) -> float:
        return self.likeliest if self.total is None else self.total

    @property
    def answer(self) -> str:
        if not self.ends:
            return "No score: there is nothing to compare"
        best = f"{self.likeliest:g}: the best of the last row"
        if self.total is None:
            return f"Log odds {best}"
        return f"Log odds {self.total:.2f}, over all paths. The likeliest has {best}"

    def _errors(self, i: int, j: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each move into a cell: its run, and its errors of pitch and rhythm in each state."""
        sung, written = self.query[i - 1], self.tune[(j - HEARD.clip(1)).clip(0), trellis.PITCH]
        pitch = (sung[:, 0] - written)[:, None] - KEY * (PITCHES // KEYS)
        rhythm = (sung[:, 1] - self.tune[j - 1, HEARD])[:, None] - TEMPO * (LENGTHS // TEMPI)
        runs = self.tune[(j - ALONG.clip(1)).clip(0), trellis.RUN]
        return runs, pitch % PITCHES, rhythm % LENGTHS

    def _arrivals(self, i: int, j: int) -> np.ndarray:
        """[move, change, state]: the score of each way into each state of a cell."""
        (runs, pitch, rhythm), t = self._errors(i, j), self.tables
        a, b = i - DOWN, j - ALONG
        changes = np.where(a[:, None] > 0, t.changes, [0] + [-np.inf] * (len(CHANGES) - 1))
        changes[np.where(a == 0, ALONG == 0, b == 0) | (a < 0) | (b < 0)] = -np.inf
        fit = (t.pitch[pitch] + t.rhythm[rhythm] * (i < len(self.query))) * (HEARD > 0)[:, None]
        fit += (t.moves[runs, range(len(MOVES))] + self.query[i - 1, :, 2])[:, None]
        return self.states[a.clip(0), b.clip(0)][:, BEFORE] + changes[:, :, None] + fit[:, None]

    def moves(self, random: np.random.Generator | None = None) -> list[Move]:
        """The likeliest path. With forward's tables and `random`, one drawn by its probability."""

        def choose(scores: np.ndarray) -> list[int]:
            luck = self.unit * random.gumbel(size=scores.shape) if random else 0
            return list(map(int, np.unravel_index(np.argmax(scores + luck), scores.shape)))

        i, path = len(self.query) * bool(self.ends), []
        j, state = choose(self.states[i])
        while i:
            move, change = choose(self._arrivals(i, j)[:, :, state])
            (down, along, heard), (runs, pitch, rhythm) = MOVES[move], self._errors(i, j)
            errors = (
                int(pitch[move, state]) if heard else None,
                int(rhythm[move, state]) if heard and i < len(self.query) else None,
            )
            path.append(Move(move, i, j, state, change if i > down else None, runs[move], *errors))
            i, j, state = i - down, j - along, int(BEFORE[change, state])
        return path[::-1]

    def ways(self, i: int, j: int) -> list[Step]:
        """Each move at its best, with any change of key or tempo that it needs counted in."""
        if not i:
            return [Step("start", (i, j), (i, j), 0, self.H.item(i, j) / self.unit, True)]
        steps = []
        for move, total in enumerate(self._arrivals(i, j).max(axis=(1, 2)).tolist() if j else ()):
            if total > -np.inf:
                source = i - MOVES[move][0], j - MOVES[move][1]
                sums = (total - self.H.item(source)) / self.unit, total / self.unit
                best = total == self.H.item(i, j)
                steps.append(Step(KINDS[move], source, (i, j), *sums, best, NAMES[move]))
        return steps

    def remark(self, i: int, j: int) -> str:
        if not (i and j):
            return ""
        key, tempo = divmod(int(self.states[i, j].argmax()), TEMPI)
        return f"best in key {signed(key, KEYS):+d}, tempo {signed(tempo, TEMPI):+d}"

    def tracebacks(self) -> Iterator[list[Step]]:
        """The likeliest path, one note at a time. It need not use the best state of each cell."""
        steps, before = [], 0
        for move, i, j, state, _, _, pitch, _ in self.moves():
            down, along, heard = MOVES[move]
            paired = ["substitution" if is_off(pitch or 0) else "match"] * bool(heard)
            gaps = [KINDS[move]] * (max(down, along) - len(paired))
            here, after = (i - down, j - along), self.states.item(i, j, state)
            for kind in gaps + paired if move == trellis.SKIP else paired + gaps:
                cell = here[0] + (kind != "deletion"), here[1] + (kind != "insertion")
                gain, total = (after - before) / self.unit, after / self.unit
                steps.append(Step(kind, here, cell, gain, total, True, NAMES[move]))
                here, before = cell, after
        return iter([steps] if steps else [])


def signed(place: Any, size: int) -> Any:
    """A place on a circle as the shorter way round from 0."""
    return (place + size // 2) % size - size // 2


def is_off(pitch: Any) -> Any:
    """Whether an error of pitch is a wrong note: three quarters of a semitone or more."""
    return abs(signed(pitch, PITCHES)) >= 3


def is_mistimed(rhythm: Any) -> Any:
    """Whether an error of rhythm is a wrong length: about a third too long, or a quarter short."""
    return abs(signed(rhythm, LENGTHS)) >= 4
