"""Filter, then align: a quick method makes a shortlist, and a careful one ranks it."""

from typing import Any

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import whole
from melsim_core.melody import Melody
from melsim_core.search.index import shortlist
from melsim_core.search.method import Elements, Method, Option, method
from melsim_core.track import Sung

CAREFUL = ("local", "substring", "global", "domain", "time", "dtw", "hum")


class Filtered(Method):
    """`then`, on only the `keep` tunes that `by` likes best. The rest score minus infinity."""

    name, statistical = "filtered", True
    declared = {
        "by": Option("tfidf", "Filter by", "the quick method", None, ("tfidf", "incipit"), True),
        "keep": Option(500, "Keep", "tunes on the shortlist", (10, 2000, 10), basic=True),
        "then": Option("local", "Then", "the method that ranks them", None, CAREFUL, True),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.by, self.then = method(self.options["by"]), method(self.options["then"])
        self.keep = whole("keep", self.options["keep"])

    def prepare(self, collection: Collection) -> tuple[Any, Any]:
        return self.by.prepare(collection), self.then.prepare(collection)

    def scores(self, query: Sung, prepared: Any, threads: int) -> np.ndarray:
        kept = shortlist(self.by.scores(query, prepared[0], threads), self.keep)
        scores = np.full(len(kept), -np.inf)
        if kept.any():
            scores[kept] = self.then.scores(query, self.then.only(prepared[1], kept), threads)[kept]
        return scores

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Any:
        """The careful method's explanation, whether or not the tune got past the filter."""
        return self.then.align(query, tune, prepared and prepared[1])

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        return self.then.elements(query, tune, alignment)

    def tie_breaks(self, query: Sung, tunes: Collection, tied: np.ndarray) -> list[np.ndarray]:
        return self.then.tie_breaks(query, tunes, tied)

    @property
    def least_notes(self) -> int:
        return max(self.by.least_notes, self.then.least_notes)
