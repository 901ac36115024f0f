"""The hidden Markov model's parameters, how they are learned, and what it sees of a melody."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from melsim_core.collection import Notes
from melsim_core.features import ioi
from melsim_core.match import trellis
from melsim_core.match.decoding import Trellis, is_mistimed, is_off, signed
from melsim_core.match.trellis import CHANGES, DOUBLING, LENGTHS, LONGEST, MOVES, PITCHES, Tables
from melsim_core.melody import Melody
from melsim_core.search.fitted import Counts, shares
from melsim_core.search.singer import ERRORS

SEMITONE = PITCHES // 12
MOST_NOTES = 100  # of a query. With these two limits, no sum leaves 16 bits.
LEAST = -12  # the lowest log probability
BARRED = -700  # that of a change which is ruled out: it could pay for itself over many notes
OPENING = 0.5  # set by hand: the singers of the corpus all started there, and users do not


@dataclass(frozen=True, eq=False, repr=False)
class Habits(Counts):
    """How often singers made each move, each change, and each size of error."""

    moves: np.ndarray  # [run, move]
    changes: np.ndarray
    pitch: np.ndarray  # quarter semitones round the octave
    rhythm: np.ndarray  # ninths of a doubling
    split: np.ndarray  # the pitch of a split note's shorter part, from that of the longer

    file = "hmm.json"
    shapes: ClassVar = {
        "moves": (LONGEST, len(MOVES)),
        "changes": (len(CHANGES),),
        "pitch": (PITCHES,),
        "rhythm": (LENGTHS,),
        "split": (PITCHES,),
    }

    @classmethod
    def vague(cls) -> "Habits":
        """Where learning starts: small errors are likelier than large, and most notes are right."""
        pitch, rhythm = (100 / (1 + signed(np.arange(n), n) ** 2 / 4) for n in (PITCHES, LENGTHS))
        moves, changes = np.tile([100, 2, 2, 2, 2, 2], (LONGEST, 1)), np.array([100, 1, 1, 1, 1])
        return cls(moves, changes, pitch, rhythm, np.zeros(PITCHES))

    def tables(self, forward: bool, opening: float = OPENING, **times: float) -> Tables:
        """Log probabilities, the errors' against chance. `times` makes kinds of error commoner."""
        t = dict.fromkeys(ERRORS, 1.0) | times
        weights = (
            [1, *[t["deletion"]] * 3, *[t["insertion"]] * 2],
            [1, *[t["modulation"]] * 2, *[t["tempo"]] * 2],
            np.where(is_off(np.arange(PITCHES)), t["pitch"], 1),
            np.where(is_mistimed(np.arange(LENGTHS)), t["rhythm"], 1),
        )
        counts = self.moves, self.changes, _blurred(self.pitch), _blurred(self.rhythm)
        moves, changes, pitch, rhythm = (
            shares((count + 1) * weight, 0) for count, weight in zip(counts, weights, strict=True)
        )
        logs = [_logs(p, forward) for p in (moves, pitch * PITCHES, rhythm * LENGTHS)]
        logs.append(_logs(changes, forward, BARRED))
        never: Any = np.int32(-(2**29)) if forward else np.int16(-30_000)
        return Tables._make([*logs, float(opening), never, trellis.FINE if forward else None])

    def heard(self, query: Melody, forward: bool = False) -> np.ndarray:
        """[note, move]: the pitch, length and own score of what a move takes of the query."""
        pitches, lengths = in_tune(query), relative_iois(Notes.of(query))
        longer, apart = halves(query)
        heard = np.zeros((len(query), len(MOVES), 3), np.int64)
        heard[:, :, 0], heard[:, :, 1] = pitches[:, None], _round(lengths)[:, None]
        own = _logs(shares(_blurred(self.split)) * PITCHES, forward)[apart]
        both = _round(lengths + np.roll(lengths, 1))
        heard[:, trellis.SPLIT] = np.column_stack([pitches[longer], both, own])
        return heard

    def relearned(self, pairs: Sequence[tuple[Melody, Melody]], seed: int = 0) -> "Habits":
        """The counts along a path for each query, drawn at random by its probability.

        Counting the likeliest paths would not do. They hide every small change of key or tempo,
        which then looks rarer in each round, until the model has none.
        """
        counts = {name: np.zeros(shape) for name, shape in self.shapes.items()}
        tables, random = self.tables(forward=True), np.random.default_rng(seed)
        for query, tune in pairs:
            query = query[:MOST_NOTES]
            filled = Trellis(self.heard(query, forward=True), written(Notes.of(tune)), tables)
            for move, i, _, _, change, run, pitch, rhythm in filled.moves(random):
                split = halves(query)[1][i - 1] if move == trellis.SPLIT else None
                for name, place in zip(
                    counts, ((run, move), change, pitch, rhythm, split), strict=True
                ):
                    if place is not None:
                        counts[name][place] += 1
        return Habits(**counts)


def written(notes: Notes) -> np.ndarray:
    """[note, feature]: what the trellis sees of each note of some tunes."""
    pitches, lengths = notes.pitches, relative_iois(notes)
    again = np.diff(pitches, append=np.nan) == 0  # whether the next note has the same pitch
    again[notes.offsets[notes.offsets > 0] - 1] = False
    sums = np.cumsum([np.roll(lengths, k) for k in range(LONGEST)], axis=0)
    runs = again * (1 + np.roll(again, -1))
    return np.column_stack([np.rint(pitches * SEMITONE) % PITCHES, *_round(sums), runs]).astype(
        np.int16
    )


def in_tune(query: Melody) -> np.ndarray:
    """The pitches in quarter semitones, all moved alike to lie as near the keys as they can."""
    return np.rint((query.pitches - tuning(query)) * SEMITONE).astype(np.int64)


def tuning(query: Melody) -> float:
    """How far the singer is above the piano's keys on average, from -0.5 to 0.5 semitones."""
    return float(np.angle(query.durations @ np.exp(2j * np.pi * query.pitches)) / (2 * np.pi))


def halves(query: Melody) -> tuple[np.ndarray, np.ndarray]:
    """If each note and the one before were one: which is the longer, and the other's error."""
    lengths, pitches, place = ioi(Notes.of(query)).round(6), in_tune(query), np.arange(len(query))
    second = lengths > np.roll(lengths, 1)
    return place - ~second, (pitches[place - second] - pitches[place - ~second]) % PITCHES


def relative_iois(notes: Notes) -> np.ndarray:
    """The time from each note to the next, where that of its tune's first note is 1."""
    times = ioi(notes)
    return times / times[np.repeat(notes.offsets[:-1], np.diff(notes.offsets))]


def _round(lengths: np.ndarray) -> np.ndarray:
    return np.rint(np.log2(lengths) * DOUBLING) % LENGTHS


def _blurred(counts: np.ndarray) -> np.ndarray:
    """Each place on a circle shares with its neighbours, so that few examples go further."""
    return (np.roll(counts, 1) + 2 * counts + np.roll(counts, -1)) / 4


def _logs(odds: np.ndarray, forward: bool, least: float = LEAST) -> np.ndarray:
    """Forward's are Viterbi's in finer units, so that the two describe the very same model."""
    tenths = np.rint(np.log(odds.clip(np.exp(least))) * trellis.COARSE)
    if forward:
        return np.rint(tenths * trellis.FINE / trellis.COARSE).astype(np.int32)
    return tenths.astype(np.int16)
