"""Counting the mistakes in alignments, and turning the counts into scores, in bits.

An element of a melody is a row of two numbers: its interval, and its log IOI ratio.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from melsim_core.features import Representation, quantise
from melsim_core.melody import Melody
from melsim_core.search.fitted import Counts, shares
from melsim_core.search.method import Method

SEMITONES = np.arange(-12, 13)  # the bins of a histogram. What lies beyond counts at its end.
DOUBLINGS = np.arange(-6, 7) / 2
WRITTEN = Representation.of("interval+log_ioi_ratio", 1, 0.5)
SUNG = Representation.of("interval+log_ioi_ratio", 0.1, 0.1)  # a voice falls between the bins


@dataclass(frozen=True, eq=False, repr=False)
class Mistakes(Counts):
    """Histograms of what became of each element, in queries aligned with their own tunes."""

    pitch_errors: np.ndarray  # of pairs: the query's interval less the tune's
    rhythm_errors: np.ndarray
    sung_intervals: np.ndarray  # of all the queries' elements: what to expect by chance
    sung_rhythms: np.ndarray
    inserted_intervals: np.ndarray
    inserted_rhythms: np.ndarray
    paired_intervals: np.ndarray  # of the tunes' elements
    deleted_intervals: np.ndarray

    file = "probabilistic.json"
    shapes: ClassVar[dict[str, tuple[int, ...]]] = {
        "pitch_errors": SEMITONES.shape,
        "rhythm_errors": DOUBLINGS.shape,
        "sung_intervals": SEMITONES.shape,
        "sung_rhythms": DOUBLINGS.shape,
        "inserted_intervals": SEMITONES.shape,
        "inserted_rhythms": DOUBLINGS.shape,
        "paired_intervals": SEMITONES.shape,
        "deleted_intervals": SEMITONES.shape,
    }

    @classmethod
    def counted(cls, examples: Iterable[tuple[Melody, Melody]], method: Method) -> Self:
        """Align each query with its tune, by a method that compares intervals, and count."""
        errors, sung, inserted, paired, deleted = [], [], [], [], []
        for query, tune in examples:
            down, along = elements(query, SUNG), elements(tune, WRITTEN)
            sung += list(down)
            for step in method.align(query, tune).steps:
                i, j = step.cell
                if step.kind == "insertion":
                    inserted.append(down[i - 1])
                elif step.kind == "deletion":
                    deleted.append(along[j - 1])
                else:
                    errors.append(down[i - 1] - along[j - 1])
                    paired.append(along[j - 1])
        both = [counts for rows in (errors, sung, inserted) for counts in histograms(rows)]
        return cls(*both, histograms(paired)[0], histograms(deleted)[0])

    def plus(self, other: "Mistakes", notes: float) -> Self:
        """These counts, and the other's scaled as if it had heard so many notes."""
        scale = notes / max(other.sung_intervals.sum(), 1)
        return type(self)(*(getattr(self, k) + scale * getattr(other, k) for k in self.shapes))


class Odds:
    """How much likelier each step is if the query is this tune than by chance, in bits."""

    def __init__(self, mistakes: Mistakes, smoothing: float, rhythm_weight: float) -> None:
        self.rhythm_weight = rhythm_weight
        self.logs = {k: np.log2(shares(getattr(mistakes, k), smoothing)) for k in mistakes.shapes}
        paired, deleted = mistakes.paired_intervals, mistakes.deleted_intervals
        self.p_inserted, usual = (
            (skipped.sum() + smoothing) / (skipped.sum() + paired.sum() + 2 * smoothing)
            for skipped in (mistakes.inserted_intervals, deleted)
        )
        # An interval that was seldom met is taken to be deleted as often as any other.
        self.p_deleted = (deleted + 2 * smoothing * usual) / (deleted + paired + 2 * smoothing)

    def pairs(self, query: np.ndarray, tune: np.ndarray) -> np.ndarray:
        """The score of each element of the query (down) with each of the tune (along)."""
        error = self.log_p(query[:, None] - tune, "pitch_errors", "rhythm_errors")
        chance = self.log_p(query[:, None], "sung_intervals", "sung_rhythms")
        deleted = np.interp(tune[:, 0], SEMITONES, self.p_deleted)
        return error - chance + log2((1 - self.p_inserted) * (1 - deleted))

    def insertions(self, query: np.ndarray) -> np.ndarray:
        inserted = self.log_p(query, "inserted_intervals", "inserted_rhythms")
        chance = self.log_p(query, "sung_intervals", "sung_rhythms")
        return inserted - chance + log2(self.p_inserted)

    def deletions(self, tune: np.ndarray) -> np.ndarray:
        return log2(np.interp(tune[:, 0], SEMITONES, self.p_deleted))

    def log_p(self, rows: np.ndarray, pitch: str, rhythm: str) -> np.ndarray:
        """The log probability of each row under two histograms, read between their bins."""
        of_pitch = np.interp(rows[..., 0], SEMITONES, self.logs[pitch])
        return of_pitch + self.rhythm_weight * np.interp(rows[..., 1], DOUBLINGS, self.logs[rhythm])


def log2(probability: np.ndarray) -> np.ndarray:
    """Finite, even where rounding has made a probability 0."""
    return np.log2(np.maximum(probability, 1e-12))


def elements(melody: Melody, representation: Representation) -> np.ndarray:
    return representation.symbols(melody) * np.array(representation.steps, float)


def histograms(rows: list[np.ndarray]) -> list[np.ndarray]:
    """How many rows are nearest to each bin: for their pitch, and for their rhythm."""
    return [
        np.bincount(nearest(values, bins), minlength=len(bins))
        for values, bins in zip(np.reshape(rows, (-1, 2)).T, (SEMITONES, DOUBLINGS), strict=True)
    ]


def nearest(values: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """Each value's bin. Halves round away from 0 on both sides, so that neither is favoured."""
    middle = len(bins) // 2
    return middle + quantise(values, bins[1] - bins[0]).clip(-middle, middle)
