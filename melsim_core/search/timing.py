"""Audio-to-score alignment: when each note of a score sounds in a recording."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Collection, as_collection
from melsim_core.errors import InputError, number
from melsim_core.io.load import read_piece
from melsim_core.io.recordings import Recording, as_sound
from melsim_core.io.typed import parse_melody
from melsim_core.limits import within
from melsim_core.match.chroma import FRAMES, Chroma, heard_chroma, written_chroma
from melsim_core.match.runs import DETAIL, coarse_runs, refined
from melsim_core.melody import Melody, note_name
from melsim_core.table import Table

Score = Melody | Iterable[Melody] | str | PathLike[str]
ENOUGH = 0.065  # the fit from which a recording is taken to be of the score
LEAST_SECONDS, LEAST_CHORDS, MOST_CHORDS = 2, 4, 6000
TOGETHER = 0.05  # beats: notes that start closer than this are one chord
RINGS = 16  # the last chord lasts at most this many times the usual time between chords


class Passage(NamedTuple):
    """Notes that were played straight through, in order of time."""

    notes: np.ndarray  # their places in score.notes
    beats: np.ndarray  # where each starts in the score
    onsets: np.ndarray  # and in the recording, in seconds
    ends: np.ndarray

    def chords(self) -> tuple[np.ndarray, np.ndarray]:
        """Each beat at which notes start, and the second at which they do."""
        beats, firsts = np.unique(self.beats, return_index=True)
        return beats, self.onsets[firsts]

    def tempo(self, around: int = 2) -> tuple[np.ndarray, np.ndarray]:
        """Those beats, and the beats a minute there: over so many chords on either side."""
        beats, seconds = self.chords()
        here = np.arange(len(beats))
        before, after = (here - around).clip(0), (here + around).clip(0, len(beats) - 1)
        taken = np.maximum(seconds[after] - seconds[before], 1 / FRAMES)
        return beats, 60 * (beats[after] - beats[before]) / taken


@dataclass(frozen=True, eq=False, repr=False)
class Timing:
    """A recording against its score. A skipped or added repeat, or a restart, ends a passage."""

    score: Collection
    passages: list[Passage]
    shift: float  # semitones from the score up to the recording, give or take octaves
    fit: float
    heard: Chroma  # in the score's key
    written: Chroma  # from the score's first note on
    per_beat: float  # frames of that to a beat

    @property
    def onsets(self) -> np.ndarray:
        """The second at which each of score.notes first sounds, or NaN if it never does."""
        onsets = np.full(len(self.score.notes.onsets), np.nan)
        for passage in reversed(self.passages):
            onsets[passage.notes] = passage.onsets
        return onsets

    def table(self) -> Table:
        """Every note that was played, in order."""
        voices, pitches = np.repeat(self.score.titles, self.score.lengths), self.score.notes.pitches
        rows = [
            [onset, end, beat, note_name(pitches[note]), str(voices[note])]
            for passage in self.passages
            for note, beat, onset, end in zip(*(each.tolist() for each in passage), strict=True)
        ]
        return Table(["start (s)", "end (s)", "beat", "note", "voice"], rows)

    def __str__(self) -> str:
        heard, count = np.isfinite(self.onsets), len(self.passages)
        shift = f"{round(self.shift, 1) + 0:+.1f} semitones"
        return (
            f"{heard.sum():,} of {len(heard):,} notes heard, in {count} passage{'s' * (count != 1)}"
            f", at {shift}; fit {self.fit:.2f}"
        )

    def __repr__(self) -> str:
        return f"<Timing: {self}>"


def as_score(score: Score) -> Collection:
    """The voices of a file, of typed notes or of one melody, or as they are given."""
    if isinstance(score, str) and not re.search(r"\.[a-zA-Z]+$", score):
        score = parse_melody(score)
    if isinstance(score, str | PathLike):
        return read_piece(score)
    return as_collection(score if isinstance(score, Iterable) else [score])


def align_recording(recording: Recording, score: Score, enough: float = ENOUGH) -> Timing:
    """Find each note of a score in a recording, in any key, tuning and tempo.

    A recording whose fit is not `enough` is refused. With 0, any likeness will do.
    """
    enough, score = number("enough", enough, 0, 1), as_score(score)
    notes, gaps = score.notes, np.diff(np.sort(score.notes.onsets))
    chords = 1 + int((gaps > TOGETHER).sum())
    within("The score", chords, MOST_CHORDS, "notes and chords in a row")
    if chords < LEAST_CHORDS:
        raise InputError(f"The score is too short. Give {LEAST_CHORDS} or more notes in a row.")
    heard, tuning = heard_chroma(as_sound(recording, "The recording", LEAST_SECONDS).samples)

    per_beat = DETAIL * (chords - 1) / gaps.sum()
    spans = (
        np.array([notes.onsets, notes.onsets + notes.durations]) - notes.onsets.min()
    ) * per_beat
    spans = spans.clip(max=spans[0].max() + RINGS * DETAIL).round()
    size = int(spans.max()) + 1
    written, backwards = (
        written_chroma(s, notes.pitches, size) for s in (spans, size - spans[::-1])
    )
    key, fit, runs = coarse_runs(heard, written, backwards)

    order = notes.onsets.argsort(kind="stable")
    played = [
        (order[slice(*spans[0, order].searchsorted(np.floor(run.places[[0, -1]])))], run)
        for run in runs
        if run.fit >= enough / 2
    ]
    played = [(which, run) for which, run in played if len(which)]
    if not played or fit < enough:
        raise InputError(
            f"The recording does not sound like this score: its fit is {max(fit, 0):.2f}, where "
            f"{enough:g} is enough. Check that they are the same piece, and cut off other music. "
            "If you are sure, give enough=0."
        )
    rough = np.hstack([np.interp(spans[:, which], r.places, r.frames) for which, r in played])
    heard, every = heard.transposed(-key), [which for which, _ in played]
    times = refined(heard, rough, notes.pitches[np.concatenate(every)])
    parts = np.split(times, np.cumsum([len(which) for which in every[:-1]], dtype=int), axis=1)
    passages = [Passage(w, notes.onsets[w], *part) for w, part in zip(every, parts, strict=True)]
    return Timing(score, passages, key + tuning, fit, heard, written, per_beat)
