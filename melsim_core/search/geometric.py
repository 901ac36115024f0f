"""What Urbano's systems share: n-grams in place of notes, on the one alignment engine."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.match.alignment import Alignment
from melsim_core.match.lanes import Lanes
from melsim_core.match.paths import require_room
from melsim_core.match.recurrence import GLOBAL, HYBRID, LOCAL, fill, scan
from melsim_core.match.scoring import UNIT, Gaps, Scoring
from melsim_core.melody import Melody, as_melody, tidy
from melsim_core.search import grams
from melsim_core.search.grams import Aspect, Census, distinct_rows
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import Sung, as_notes

MODES = {"hybrid": HYBRID, "local": LOCAL, "global": GLOBAL}
ALIGNMENT = {
    "alignment": Option(
        "hybrid", "Alignment", "hybrid ties both starts together", None, tuple(MODES), True
    )
}
WORST_PAIR = -10_000  # far below two gaps, so never on a path; it keeps the sums in range
NEVER = -(2**62)

Rows = list[np.ndarray]  # some n-grams: for each aspect, a row for each


class Prepared(NamedTuple):
    lanes: Lanes
    alphabets: list[np.ndarray]
    census: Census
    skips: np.ndarray  # the score for skipping each n-gram of the first alphabet
    picker: Any = None  # what another system, which picks tunes for this one, has prepared


@dataclass(frozen=True, eq=False, repr=False)
class GramAlignment(Alignment):
    """An alignment of n-grams. Its score is the best cell over the shorter side's length."""

    @property
    def divisor(self) -> int:
        return 1 if self.mode == GLOBAL else min(self.pairs.shape)

    @property
    def score(self) -> float:
        if not self.divisor:
            return -np.inf
        return tidy(self.scoring.decimal(self.H.item(self.ends[0]) / self.divisor))

    @property
    def answer(self) -> str:
        if not self.divisor:
            return "No score: a melody is too short for one n-gram"
        if self.mode == GLOBAL:
            return f"Score {self.score:.3g}: the last cell"
        best = f"{self.score * self.divisor:.3g}"
        return f"Score {self.score:.3g}: the best cell, {best}, over {self.divisor} n-grams"


class Geometric(Method):
    """A system says what a pair of n-grams scores, and what skipping one does."""

    n: int
    aspects: tuple[Aspect, ...]  # the first begins with the intervals
    tie_n: ClassVar[int] = 3

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.mode = MODES[self.chosen("alignment")]

    @abstractmethod
    def pairs(self, x: Rows, y: Rows, census: Census) -> list[np.ndarray]:
        """For each aspect, the score of each row of x (down) against each of y. They add up."""

    @abstractmethod
    def gaps(self, rows: np.ndarray, census: Census) -> np.ndarray:
        """The score for skipping each n-gram, given its first aspect."""

    def prepare(self, collection: Collection) -> Prepared:
        lanes, alphabets = collection.remember(grams.coded, (self.aspects, self.n))
        census = collection.remember(grams.census, 3)
        return Prepared(lanes, alphabets, census, self.gaps(alphabets[0], census))

    def scores(self, query: Sung, prepared: Prepared, threads: int) -> np.ndarray:
        (lanes, alphabets, census, skips, _), x = prepared, self.describe(as_notes(query))
        _, elements = distinct_rows(np.hstack(x))
        examples = np.unique(elements, return_index=True)[1]  # a query repeats its n-grams
        tables = self.pairs([rows[examples] for rows in x], alphabets, census)
        table = np.pad(np.hstack(tables), ((0, 1), (0, 0)))
        table[-1, : len(skips)] = skips
        flat = np.zeros(lanes.lengths.max(initial=0))
        gaps, grades, table, _ = scoring = self._whole(x, flat, table, census)
        kinds, scores = np.empty((len(examples), 0), np.int16), np.zeros(lanes.size)

        def work(share: Lanes) -> None:
            scan(elements, kinds, share, grades, table, gaps, self.mode, scores)

        useful = _openings(lanes, scoring, len(skips)) if self.mode == HYBRID else lanes
        scan_in_parts(work, useful, 8 * len(elements), threads)
        if self.mode == GLOBAL:
            return scoring.decimal(scores)
        shorter = np.minimum(lanes.in_order(lanes.lengths), len(elements))
        return np.where(shorter, scoring.decimal(scores / np.maximum(shorter, 1)), -np.inf)

    def align(self, query: Sung, tune: Melody, prepared: Prepared | None = None) -> GramAlignment:
        """The matrix of the n-grams. With no index, the tune is the whole collection."""
        x, y = self.describe(as_notes(query)), self.describe(as_melody("tune", tune))
        require_room(len(x[0]), len(y[0]))
        census = prepared.census if prepared else grams.census(Notes.of(tune), 3)
        table = np.sum(self.pairs(x, y, census), axis=0)
        scoring = self._whole(x, self.gaps(y[0], census), table, census)
        H = fill(scoring.table, scoring.gaps, self.mode)
        down, along = (rows[0][:, : self.n - 1] for rows in (x, y))
        return GramAlignment(down, along, scoring.table, H, scoring, self.mode, False)

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        """Each n-gram is headed by its intervals, and by its weight: what skipping it costs."""
        gaps, decimal = alignment.scoring.gaps, alignment.scoring.decimal
        sides = (
            (as_notes(query), alignment.query, gaps.insertions),
            (tune, alignment.tune, gaps.deletions),
        )
        return [
            Elements(melody, self.n - 1, list(map(_heading, steps.tolist(), -decimal(skips))))
            for melody, steps, skips in sides
        ]

    def tie_breaks(self, query: Sung, tunes: Collection, tied: np.ndarray) -> list[np.ndarray]:
        """Among equals: the tune in the query's key, then the nearest in length, then by id."""
        system, kept = InKey(self.tie_n), np.zeros(len(tunes), bool)
        kept[tied] = True
        in_key = system.scores(query, system.only(system.prepare(tunes), kept), 1)[tied]
        apart = abs(tunes.lengths[tied] - len(as_notes(query)))
        return [-in_key, apart, np.array([tunes.ids[k] for k in tied])]

    def describe(self, melody: Melody) -> Rows:
        return [aspect(Notes.of(melody), self.n) for aspect in self.aspects]

    @property
    def least_notes(self) -> int:
        return self.n

    def _whole(self, x: Rows, deletions: np.ndarray, table: np.ndarray, census: Census) -> Scoring:
        """The scores as whole numbers, in a unit that holds every share of the census exactly."""
        unit = census.total * 720_720 if self.statistical else UNIT
        unit *= max(1, UNIT // unit)  # and is no coarser than it need be
        insertions, deletions, table = (
            np.rint(np.maximum(scores, WORST_PAIR) * unit).astype(np.int64, order="C")
            for scores in (self.gaps(x[0], census), deletions, table)
        )
        gaps = Gaps(insertions, deletions, 0, 0 if self.mode == LOCAL else NEVER)
        return Scoring(gaps, np.empty((0, 3), np.int64), table, UNIT / unit)


class InKey(Geometric):
    """The tie-break: +1 for n-grams of the very same pitches, and -1 for anything else."""

    declared, aspects = ALIGNMENT, (grams.pitches,)

    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = n

    def pairs(self, x: Rows, y: Rows, census: Census) -> list[np.ndarray]:
        return [np.where(equal(x[0], y[0]), 1, -1)]

    def gaps(self, rows: np.ndarray, census: Census) -> np.ndarray:
        return np.full(len(rows), -1)


def _openings(lanes: Lanes, scoring: Scoring, kinds: int) -> Lanes:
    """Each tune as far as a hybrid alignment's best cell can lie. The table ends with the gaps.

    Further on, the gaps to get there cost more than perfect pairs could gain over the first cell.
    """
    insertions, deletions = scoring.gaps.insertions, scoring.table[-1, :kinds]
    if not (len(insertions) and kinds and deletions.max() < 0):
        return lanes
    m, pair = len(insertions), int(scoring.table.max(initial=0)) * len(lanes.symbols)
    gain = m * pair - int(insertions[0]) - int(deletions.min())
    return lanes._replace(lengths=lanes.lengths.clip(max=m + gain // -int(deletions.max()) + 1))


def equal(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether each row of x (down) is each row of y (along)."""
    return grams.row_keys(x)[:, None] == grams.row_keys(y)


def _heading(steps: list[float], weight: float) -> str:
    return "/".join(f"{step:+g}" if step else "0" for step in steps) + f" {weight + 0:.3f}"
