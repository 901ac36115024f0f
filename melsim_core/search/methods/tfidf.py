"""N-grams in an inverted index, weighed by how often a tune has them and how few tunes do."""

from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import whole
from melsim_core.features import Representation
from melsim_core.match.inverted import Inverted, accumulate, invert, ngram_keys
from melsim_core.melody import Melody, as_melody, tidy
from melsim_core.search.evidence import Clue, Evidence
from melsim_core.search.method import Option
from melsim_core.search.packing import windows
from melsim_core.search.written import FEATURES, STEPS, Written
from melsim_core.track import Sung

DECIMALS = 10  # scores that agree this far are tied


class Weighted(NamedTuple):
    """An inverted index with a weight for each posting."""

    inverted: Inverted
    weights: np.ndarray
    size: int  # the number of tunes


def idf(holders: np.ndarray, tunes: int) -> np.ndarray:
    """log(tunes / tunes that hold the n-gram). One that no tune holds can find none, so gets 0."""
    return np.log(tunes / np.maximum(holders, 1)) * (holders > 0)


def normalised(weights: np.ndarray, tunes: np.ndarray) -> np.ndarray:
    """The weights, scaled so that each tune's are a vector of length 1."""
    lengths = np.sqrt(np.bincount(tunes, weights**2))[tunes]
    return weights / np.where(lengths, lengths, 1)


def indexed(notes: Notes, grams: tuple[Representation, int]) -> Inverted:
    representation, n = grams
    firsts, tunes = windows(notes, representation.lag, n)
    return invert(ngram_keys(representation.encode(notes), n)[firsts], tunes)


class TfIdf(Written):
    """The n-grams that a query and a tune share, the rare ones counting for most."""

    name, statistical = "tfidf", True
    declared = {
        **FEATURES,
        "n": Option(4, "n", "elements in an n-gram", (1, 10, 1), basic=True),
        "score": Option(
            "cosine", "Score", "how matches add up", None, ("cosine", "sum", "matches"), True
        ),
        "tf": Option(
            "count", "tf", "an n-gram's frequency in a tune", None, ("count", "share"), True
        ),
        **STEPS,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.n = whole("n", self.options["n"], 1, 100)
        self.score, self.tf = self.chosen("score"), self.chosen("tf")

    def tune_weights(self, counts: np.ndarray, idfs: np.ndarray, tunes: np.ndarray) -> np.ndarray:
        """The weight of each posting: an n-gram that one of the `tunes` has so many times."""
        if self.score == "matches":
            return np.ones(len(counts))
        tf = counts / np.bincount(tunes, counts)[tunes] if self.tf == "share" else counts
        return normalised(tf * idfs, tunes) if self.score == "cosine" else tf * idfs

    def query_weights(self, counts: np.ndarray, idfs: np.ndarray) -> np.ndarray:
        """For the cosine, the query is weighed like a tune. Otherwise each n-gram of it counts."""
        weights = counts * idfs
        return (
            weights / (np.sqrt(weights @ weights) or 1) if self.score == "cosine" else counts * 1.0
        )

    def prepare(self, collection: Collection) -> Weighted:
        inverted = collection.remember(indexed, (self.representation, self.n))
        holders = np.diff(inverted.starts)
        idfs = idf(holders, len(collection)).repeat(holders)
        weights = self.tune_weights(inverted.counts, idfs, inverted.documents)
        return Weighted(inverted, weights, len(collection))

    def scores(self, query: Sung, prepared: Weighted, threads: int) -> np.ndarray:
        inverted, weights, size = prepared
        keys, counts = np.unique(self._keys(self.notes(query)), return_counts=True)
        starts, stops = inverted.spans(keys)
        factors = self.query_weights(counts, idf(stops - starts, size))
        return accumulate(starts, stops, factors, inverted.documents, weights, size).round(DECIMALS)

    def align(self, query: Sung, tune: Melody, prepared: Weighted | None = None) -> Evidence:
        """Each n-gram of the query with its part of the score. With no index, every idf is 1."""
        mine, theirs = self._places(self.notes(query)), self._places(as_melody("tune", tune))
        counts, idfs, _ = self._statistics(theirs, prepared)
        weighed = self.tune_weights(counts, idfs, np.zeros(len(counts), int))
        weights, clues = dict(zip(theirs, weighed.tolist(), strict=True)), []
        counts, idfs, holders = self._statistics(mine, prepared)
        factors = self.query_weights(counts, idfs).tolist()
        labels = self.representation.labels(self.representation.symbols(self.notes(query)))
        for k, (key, spans) in enumerate(mine.items()):
            found, weight = theirs.get(key, []), weights.get(key, 0)
            working = f"{len(spans)} in the query, {len(found)} in the tune."
            if prepared and self.score != "matches":
                working += f" Held by {holders[k]:,} of {prepared.size:,} tunes: idf {idfs[k]:.2f}."
            if found:
                working += f" Its weights in the two: {factors[k]:.3g} × {weight:.3g}."
            label = " ".join(e.replace(" ", ":") for e in labels[spans[0][0] :][: self.n])
            clues.append(Clue(label, factors[k] * weight, working, spans, found))
        score = tidy(round(sum(clue.gain for clue in clues), DECIMALS))
        shared = f"{sum(key in theirs for key in mine)} of the query's {len(mine)} {self.n}-grams"
        return Evidence(clues, score, f"Score {score:.3g}: the tune has {shared}")

    def _keys(self, melody: Melody) -> np.ndarray:
        return ngram_keys(self.representation.symbols(melody), self.n)

    def _places(self, melody: Melody) -> dict[int, list[tuple[int, int]]]:
        """Each distinct n-gram's key, and the notes that it covers each time."""
        places: dict[int, list[tuple[int, int]]] = {}
        for first, key in enumerate(self._keys(melody).tolist()):
            places.setdefault(key, []).append((first, first + self.least_notes))
        return places

    def _statistics(self, places: dict[int, Any], index: Weighted | None) -> list[np.ndarray]:
        """Each n-gram's count, its idf, and how many tunes hold it."""
        counts = np.array([len(spans) for spans in places.values()], int)
        if index is None:
            return [counts, np.ones(len(counts)), counts * 0]
        starts, stops = index.inverted.spans(np.array(list(places), np.uint64))
        return [counts, idf(stops - starts, index.size), stops - starts]

    @property
    def idle(self) -> set[str]:
        return super().idle | ({"tf"} if self.score != "sum" else set())  # a cosine ignores scale

    @property
    def least_notes(self) -> int:
        return self.representation.lag + self.n
