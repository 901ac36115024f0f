"""Melodies and hums as frames: pitches at equal steps of time, with no notes to find."""

from typing import NamedTuple

import numpy as np

from melsim_core.collection import Notes
from melsim_core.contour import require_pitches
from melsim_core.melody import Melody
from melsim_core.track import PitchTrack, Sung
from melsim_core.transcription import BEATS_A_SECOND

NEIGHBOURS = 10  # a note's length is relative to this many notes on each side
LONGEST_NOTE = 2.5  # in typical notes, since singers cut long notes short
FARTHEST = 15  # semitones from the middle of a hum, beyond which a pitch is not the singer's
SHORTEST_SOUND = 0.1  # seconds; a hum starts at its first sound this long
SCOOP = 0.06  # seconds dropped there, while the voice finds its note
LONGEST_GAP = 0.4  # seconds; a longer silence is cut to this


class Frames(NamedTuple):
    pitches: np.ndarray  # a silent frame holds the pitch before it
    onsets: np.ndarray  # whether a note, or the voice, starts in each frame
    voiced: np.ndarray

    def melody(self, rate: float, title: str = "") -> Melody:
        """A tiny note for each frame, to draw and play. Those of one sound touch each other."""
        lengths = np.where(np.roll(self.onsets, -1), 0.6, 1) * BEATS_A_SECOND / rate
        onsets = np.arange(len(lengths)) * BEATS_A_SECOND / rate
        return Melody(self.pitches, lengths, onsets, title=title)


def relative_lengths(notes: Notes) -> np.ndarray:
    """The time from each note to the next, where the notes around it average 1.

    Beats will not do: one scribe's quarter note is another's whole note.
    """
    counts = np.diff(notes.offsets)
    first, end = np.repeat(notes.offsets[:-1], counts), np.repeat(notes.offsets[1:], counts)
    place = np.arange(len(first))
    gaps = np.diff(notes.onsets, append=0)
    last = np.where(place > first, np.roll(gaps, 1), 1)  # with no next onset, as the one before
    gaps = np.where(place < end - 1, gaps, last)
    low = np.maximum(first, np.minimum(place - NEIGHBOURS, end - 2 * NEIGHBOURS - 1))
    high = np.minimum(end, low + 2 * NEIGHBOURS + 1)
    sums = np.append(0, gaps.cumsum())
    lengths = gaps * (high - low) / (sums[high] - sums[low])
    return np.minimum(lengths, LONGEST_NOTE).round(4)  # or a rounding error could cost a frame


def frame_counts(lengths: np.ndarray, per_note: float) -> np.ndarray:
    """How many frames each note gets, when a typical one gets `per_note`."""
    return np.maximum(1, np.round(lengths * per_note)).astype(np.int64)


def as_frames(sung: Sung, rate: float, per_note: float) -> Frames:
    """A track at `rate` frames to the second, or a melody at `per_note` to its typical note."""
    if isinstance(sung, PitchTrack):
        return _listened(sung, rate)
    require_pitches(sung)
    notes = np.repeat(
        np.arange(len(sung)), frame_counts(relative_lengths(Notes.of(sung)), per_note)
    )
    return Frames(sung.pitches[notes], np.diff(notes, prepend=-1) > 0, notes >= 0)


def _listened(track: PitchTrack, rate: float) -> Frames:
    middle = np.median(track.pitches[track.voiced]) if track.voiced.any() else 0
    voiced, place = abs(track.pitches - middle) <= FARTHEST, np.arange(len(track))
    sounded = place - np.maximum.accumulate(np.where(voiced, -1, place))  # frames since silence
    last = np.maximum.accumulate(np.where(voiced, place, 0))  # the latest voiced frame
    least = max(1, round(SHORTEST_SOUND * track.rate))
    steady = kept = np.flatnonzero(sounded >= least)
    if len(steady):
        first = min(steady[0] - least + 1 + round(SCOOP * track.rate), steady[0])
        kept = place[first : steady[-1] + 1]
        kept = kept[kept - last[kept] <= LONGEST_GAP * track.rate]
    at = kept[np.arange(0, len(kept) - 1e-6, track.rate / rate).astype(int)]
    onsets = np.diff((sounded == 1).cumsum()[at], prepend=0) > 0
    return Frames(track.pitches[last[at]], onsets, voiced[at])
