"""Counting the mistakes in alignments, and turning the counts into scores, in bits.

An element of a melody is a row of numbers: its interval, its log IOI ratio and, in a tune, its
setting among repeated notes. Those are often heard as one, which spoils the rhythm on each side.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from melsim_core.collection import Notes
from melsim_core.features import Representation, quantise
from melsim_core.melody import Melody
from melsim_core.search.fitted import Counts, shares
from melsim_core.search.method import Method

SEMITONES = np.arange(-12, 13)  # the bins of a histogram. What lies beyond counts at its end.
DOUBLINGS = np.arange(-6, 7) / 2
WRITTEN = Representation.of("interval+log_ioi_ratio", 1, 0.5)
SUNG = Representation.of("interval+log_ioi_ratio", 0.1, 0.1)  # a voice falls between the bins
SETTINGS = "rhythm_errors", "rhythm_after_repeat", "rhythm_before_repeat", "rhythm_between_repeats"
LARGEST = np.array([48, 30])  # steps of WRITTEN, so that every element has a 16-bit code
CODES = (*(2 * LARGEST + 1), len(SETTINGS))


@dataclass(frozen=True, eq=False, repr=False)
class Mistakes(Counts):
    """Histograms of what became of each element, in queries aligned with their own tunes."""

    pitch_errors: np.ndarray  # of pairs: the query's interval less the tune's
    rhythm_errors: np.ndarray  # and its log IOI ratio less the tune's, in each setting
    rhythm_after_repeat: np.ndarray
    rhythm_before_repeat: np.ndarray
    rhythm_between_repeats: np.ndarray
    sung_intervals: np.ndarray  # of all the queries' elements: what to expect by chance
    sung_rhythms: np.ndarray
    inserted_intervals: np.ndarray
    inserted_rhythms: np.ndarray
    paired_intervals: np.ndarray  # of the tunes' elements
    deleted_intervals: np.ndarray

    file = "probabilistic.json"
    shapes: ClassVar[dict[str, tuple[int, ...]]] = {
        "pitch_errors": SEMITONES.shape,
        **dict.fromkeys(SETTINGS, DOUBLINGS.shape),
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
        sung, inserted, paired, deleted = [], [], [], []
        errors: list[list[np.ndarray]] = [[] for _ in SETTINGS]
        for query, tune in examples:
            down, along = sung_elements(query), written_elements(tune)
            sung += list(down)
            for step in method.align(query, tune).steps:
                i, j = step.cell
                if step.kind == "insertion":
                    inserted.append(down[i - 1])
                elif step.kind == "deletion":
                    deleted.append(along[j - 1])
                else:
                    errors[int(along[j - 1, 2])].append(down[i - 1] - along[j - 1, :2])
                    paired.append(along[j - 1])
        return cls(
            np.sum([of_pitch(rows) for rows in errors], axis=0),
            *map(of_rhythm, errors),
            *(count(rows) for rows in (sung, inserted) for count in (of_pitch, of_rhythm)),
            *map(of_pitch, (paired, deleted)),
        )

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
        error = np.empty((len(query), len(tune)))
        for setting, rhythm in enumerate(SETTINGS):
            here = tune[:, 2] == setting
            error[:, here] = self.log_p(query[:, None] - tune[here, :2], "pitch_errors", rhythm)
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
        bits = np.interp(rows[..., 0], SEMITONES, self.logs[pitch])
        return bits + self.rhythm_weight * np.interp(rows[..., 1], DOUBLINGS, self.logs[rhythm])


def log2(probability: np.ndarray) -> np.ndarray:
    """Finite, even where rounding has made a probability 0."""
    return np.log2(np.maximum(probability, 1e-12))


def sung_elements(query: Melody) -> np.ndarray:
    return SUNG.symbols(query) * np.array(SUNG.steps, float)


def written_elements(tune: Melody) -> np.ndarray:
    return decoded(coded(Notes.of(tune))[1:])


def coded(notes: Notes) -> np.ndarray:
    """One number for the element that ends on each note. A tune's first note has none."""
    symbols = WRITTEN.encode(notes).clip(-LARGEST, LARGEST)
    repeats = symbols[:, 0] == 0
    repeats[notes.offsets[notes.offsets < len(repeats)]] = False
    settings = np.roll(repeats, 1) + 2 * np.roll(repeats, -1)
    return np.ravel_multi_index((*(symbols + LARGEST).T, settings), CODES).astype(np.int16)


def decoded(codes: np.ndarray) -> np.ndarray:
    return (np.column_stack(np.unravel_index(codes, CODES)) - [*LARGEST, 0]) * [*WRITTEN.steps, 1]


def of_pitch(rows: list[np.ndarray]) -> np.ndarray:
    return histogram([row[0] for row in rows], SEMITONES)


def of_rhythm(rows: list[np.ndarray]) -> np.ndarray:
    return histogram([row[1] for row in rows], DOUBLINGS)


def histogram(values: list[float], bins: np.ndarray) -> np.ndarray:
    """How many values are nearest to each bin. Halves round away from 0, favouring neither side."""
    middle = len(bins) // 2
    nearest = quantise(np.array(values), bins[1] - bins[0]).clip(-middle, middle)
    return np.bincount(middle + nearest, minlength=len(bins))
