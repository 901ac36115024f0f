"""An index of incipits: the tunes filed under their opening notes."""

from typing import Any

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import whole
from melsim_core.features import Representation
from melsim_core.melody import Melody, as_melody
from melsim_core.search.evidence import Clue, Evidence
from melsim_core.search.method import Option
from melsim_core.search.packing import as_numbers
from melsim_core.search.written import FEATURES, STEPS, Written
from melsim_core.track import Sung

ENDED = -(2**31)  # in place of the elements that a short tune lacks


def catalogue(notes: Notes, key: tuple[Representation, int]) -> tuple[np.ndarray, np.ndarray]:
    """The tunes in the order of a dictionary, and in that order their openings, one to a column."""
    representation, n = key
    places = notes.offsets[:-1] + representation.lag + np.arange(n)[:, None]
    symbols = np.append(as_numbers(representation.encode(notes)), np.int32(ENDED))
    openings = symbols[np.where(places < notes.offsets[1:], places, -1)]
    order = np.lexsort(openings[::-1])
    return order, np.ascontiguousarray(openings[:, order])


class Incipit(Written):
    """How many elements a tune's opening shares with the query's, before the first difference."""

    name = "incipit"
    declared = {
        **FEATURES,
        "n": Option(12, "n", "elements of each opening that are filed", (1, 20, 1), basic=True),
        **STEPS,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.n = whole("n", self.options["n"], 1, 100)

    def prepare(self, collection: Collection) -> tuple[np.ndarray, np.ndarray]:
        return collection.remember(catalogue, (self.representation, self.n))

    def scores(self, query: Sung, prepared: Any, threads: int) -> np.ndarray:
        """As in a dictionary, each further element narrows the search to a shorter run of tunes."""
        order, openings = prepared
        scores, first, last = np.zeros(len(order)), 0, len(order)
        for k, symbol in enumerate(as_numbers(self._opening(self.notes(query)))):
            run = openings[k, first:last]
            first, last = (
                first + run.searchsorted(symbol),
                first + run.searchsorted(symbol, "right"),
            )
            scores[order[first:last]] = k + 1
        return scores

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Evidence:
        written, clues, shared = self.representation, [], 0
        mine, theirs = (
            written.labels(self._opening(m)) for m in (self.notes(query), as_melody("tune", tune))
        )
        for k, label in enumerate(mine):
            other, span = theirs[k] if k < len(theirs) else "ended", [(k, k + written.lag + 1)]
            if shared == k and label == other:
                shared += 1
                clues.append(Clue(label, 1, "the same in both, as is all before it.", span, span))
            else:
                why = f"the tune has {other}" if shared == k else "it comes after a difference"
                clues.append(Clue(label, 0, f"{why}, so this counts for nothing.", span, []))
        return Evidence(clues, shared, f"Score {shared}: the openings agree for {shared} elements")

    def _opening(self, melody: Melody) -> np.ndarray:
        return self.representation.symbols(melody)[: self.n]
