"""Each tune as a Markov chain, ranked by how likely it is to produce the query."""

from typing import Any

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import number, whole
from melsim_core.features import Representation
from melsim_core.melody import Melody, as_melody, tidy
from melsim_core.search.chains import Chains, Runs, smoothed
from melsim_core.search.evidence import Clue, Evidence
from melsim_core.search.method import Option
from melsim_core.search.written import FEATURES, STEPS, Written
from melsim_core.track import Sung

DECIMALS = 8  # scores that agree this far are tied


class Markov(Written):
    """The log odds of the query under a tune's chain, against that of the whole collection."""

    name, statistical = "markov", True
    declared = {
        "features": FEATURES["features"]._replace(default="interval+log_ioi_ratio"),
        "order": Option(1, "Order", "how many elements the chain remembers", (0, 5, 1), basic=True),
        "smoothing": Option(
            5, "Smoothing", "how many observations the collection is worth", (1, 50, 1), basic=True
        ),
        **STEPS,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.order = whole("order", self.options["order"], 0, 10)
        self.smoothing = number("smoothing", self.options["smoothing"], 0.001, 1e6)

    @property
    def least_notes(self) -> int:
        return self.representation.lag + self.order + 1

    def runs(self, notes: Notes) -> Runs:
        return Runs.of(notes, self.representation, self.order)

    def prepare(self, collection: Collection) -> Chains:
        return collection.remember(_chains, (self.representation, self.order))

    def scores(self, query: Sung, prepared: Chains, threads: int) -> np.ndarray:
        runs = self.runs(Notes.of(self.notes(query)))
        return prepared.log_odds(runs, 1, self.smoothing)[0].round(DECIMALS)

    def align(self, query: Sung, tune: Melody, prepared: Chains | None = None) -> Evidence:
        """Each element of the query with its odds. With no index, the two are the collection."""
        query, tune = self.notes(query), as_melody("tune", tune)
        mine, theirs = self.runs(Notes.of(query)), self.runs(Notes.of(tune))
        usual = (prepared or self.prepare(Collection([query, tune]))).usual(mine)
        followed, met = Chains.of(theirs, theirs.tunes, 1).seen(mine, 0)
        chances = smoothed(followed, met, usual, self.smoothing)
        labels = self.representation.labels(self.representation.symbols(query))
        written, clues = theirs.keys(self.order)[0], []
        for k, key in enumerate(mine.keys(self.order)[0]):
            *context, last = (label.replace(" ", ":") for label in labels[k : k + self.order + 1])
            after = f"after {' '.join(context)}" if context else "of its elements"
            working = (
                f"The tune has {last} {followed[k]:g} times in {met[k]:g} {after}. Smoothed, that "
                f"is a chance of {chances[k]:.3g}, where the collection's is {usual[k]:.3g}."
            )
            spans = [
                (n, n + self.least_notes) for n in (k, *np.flatnonzero(written == key).tolist())
            ]
            label, gain = " ".join([*context, "→", last]), float(np.log(chances[k] / usual[k]))
            clues.append(Clue(label, gain, working, spans[:1], spans[1:]))
        score = tidy(round(sum(clue.gain for clue in clues), DECIMALS))
        return Evidence(
            clues, score, f"Log odds {score:.3g}: this tune's chain against the collection's"
        )


def _chains(notes: Notes, key: tuple[Representation, int]) -> Chains:
    runs = Runs.of(notes, *key)
    return Chains.of(runs, runs.tunes, len(notes.offsets) - 1)
