"""Substring alignment whose scores are learned from queries with known answers."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import number, whole
from melsim_core.match.alignment import Alignment
from melsim_core.match.lanes import Lanes, pack
from melsim_core.match.paths import require_room
from melsim_core.match.recurrence import SUBSTRING, fill, scan
from melsim_core.match.scoring import UNIT, Gaps, Scoring, narrowest
from melsim_core.melody import Melody, as_melody
from melsim_core.search.evaluation import Query
from melsim_core.search.fitted import examples
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.methods.aligners import Substring
from melsim_core.search.mistakes import (
    SUNG,
    WRITTEN,
    Mistakes,
    Odds,
    coded,
    decoded,
    written_elements,
)
from melsim_core.search.packing import distinct
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import Sung, as_notes

GUESSED = Substring(features="interval+log_ioi_ratio")  # where learning afresh starts
TO_A_BIT = 10  # scores are whole tenths of a bit, so that a hum's fit in 16 bits
KEPT_NOTES = 1000  # what the old counts are worth, beside the new
LEAST_SMOOTHING = 1e-6  # stands for none, since the logarithm of 0 cannot be added up
GAPS = (None, -1, -2, -3, -4, -6, -8)


class Prepared(NamedTuple):
    lanes: Lanes
    longest: int
    alphabet: np.ndarray  # the elements that the lanes' codes stand for


class Probabilistic(Method):
    """Substring alignment that scores each step by its log probability against chance."""

    name = "probabilistic"
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {"gap": ("insertion", "deletion")}
    declared: ClassVar[Mapping[str, Option]] = {
        "smoothing": Option(1, "Smoothing", "added to every count", (0, 500, 1), basic=True),
        "rhythm_weight": Option(
            1, "Rhythm weight", "rhythm's weight beside pitch", (0, 2, 0.1), basic=True
        ),
        "insertion": Option(None, "Insertion", "bits for an extra query note", None, GAPS, True),
        "deletion": Option(None, "Deletion", "bits for a skipped tune note", None, GAPS, True),
        "model": Option(None, "Model", "fitted counts, or their file"),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        o = self.options
        self.model = Mistakes.given(o["model"])
        self.odds = Odds(
            self.model,
            max(number("smoothing", o["smoothing"], 0, 1e9), LEAST_SMOOTHING),
            number("rhythm_weight", o["rhythm_weight"], 0, 100),
        )
        self.insertion, self.deletion = (
            None if o[name] is None else number(name, o[name], -1000, 0)
            for name in ("insertion", "deletion")
        )

    def fitted(
        self,
        songs: Iterable[Melody],
        queries: Iterable[Query],
        rounds: int = 10,
        afresh: bool = False,
    ) -> Self:
        """The method with counts learned from queries whose answers are among `songs`.

        Each round aligns with the scores of the round before. A little of the present model is
        kept, so that a few queries are enough, unless the method learns `afresh`.
        """
        pairs, method = examples(songs, queries), self
        for done in range(whole("rounds", rounds)):
            counts = Mistakes.counted(pairs, GUESSED if afresh and not done else method)
            method = self.replace(model=counts if afresh else counts.plus(self.model, KEPT_NOTES))
        return method

    def automatic(self, name: str) -> str:
        return "learned"

    def prepare(self, collection: Collection) -> Prepared:
        return collection.remember(_packed, WRITTEN.lag)

    def scores(self, query: Sung, prepared: Prepared, threads: int) -> np.ndarray:
        kinds, rows = distinct(SUNG.symbols(as_notes(query)))
        scoring = self._scoring(kinds, rows, prepared.alphabet, prepared.longest)
        gaps, grades, table, _ = scoring
        scores = np.zeros(prepared.lanes.size)

        def work(lanes: Lanes) -> None:
            scan(rows, kinds, lanes, grades, table, gaps, SUBSTRING, scores)

        scan_in_parts(work, prepared.lanes, len(rows), threads)
        return scoring.decimal(scores)

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Alignment:
        """The matrix of one query against one tune, in bits, with its best paths."""
        notes, tune = as_notes(query), as_melody("tune", tune)
        down, along = SUNG.symbols(notes), written_elements(tune)
        require_room(len(down), len(along))
        scoring = self._scoring(down, np.arange(len(down)), along, len(along))
        scoring.gaps.deletions[:], pairs = scoring.table[-1], scoring.table[:-1]
        H = fill(pairs, scoring.gaps, SUBSTRING)
        rounded = WRITTEN.symbols(notes), WRITTEN.symbols(tune)  # equal ones are shown as a match
        return Alignment(*rounded, pairs, H, scoring, SUBSTRING, False)

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        sides = (as_notes(query), SUNG), (tune, WRITTEN)
        return [Elements(m, form.lag, form.labels(form.symbols(m))) for m, form in sides]

    def gap_scores(self, down: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bits for skipping each element of a query, and of a tune: learned, unless given."""
        insertions, deletions = self.odds.insertions(down), self.odds.deletions(along)
        for learned, given in (insertions, self.insertion), (deletions, self.deletion):
            if given is not None:
                learned[:] = given
        return insertions, deletions

    def _scoring(self, kinds: np.ndarray, rows: np.ndarray, along: np.ndarray, n: int) -> Scoring:
        """Whole numbers for the engine. The table has a row for each kind, and one for deletions.

        The query is kinds[rows], and no tune has more than n elements.
        """
        down = kinds * np.array(SUNG.steps, float)
        insertions, deletions = self.gap_scores(down, along)
        table = np.rint(TO_A_BIT * np.vstack([self.odds.pairs(down, along), deletions]))
        insertions = np.rint(TO_A_BIT * insertions[rows])
        # A cell is within one step for each row of 0, and a way into it within one step more.
        step = max(abs(table).max(initial=0), abs(insertions).max(initial=0))
        bound = (len(rows) + 1) * int(step)
        integer = narrowest(bound)
        gaps = Gaps(insertions.astype(integer), np.zeros(n, integer), integer(0), integer(-bound))
        return Scoring(gaps, np.empty((0, 3), integer), table.astype(integer), UNIT / TO_A_BIT)


def _packed(notes: Notes, lag: int) -> Prepared:
    """The tunes as places in an alphabet of only the elements that occur, to keep tables small."""
    codes = np.concatenate([*map(coded, notes.batches())])
    alphabet = np.unique(codes)
    places = np.zeros(2**15, np.int16)
    places[alphabet] = np.arange(len(alphabet))
    lengths = np.maximum(np.diff(notes.offsets) - lag, 0)
    lanes = pack(places[codes, None], notes.offsets[:-1] + lag, lengths)
    return Prepared(lanes, int(lengths.max()), decoded(alphabet))
