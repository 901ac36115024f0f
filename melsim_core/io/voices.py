"""From notes that may sound together to lines of one at a time. Notes are rows like `Note`."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from melsim_core.melody import Melody

TOGETHER = 1 / 8  # notes that start within this many beats, and overlap, are a chord
HELD = 0.25  # a note that sounds this many beats into a lower one is held over it, not legato
NEARBY = 8  # upper notes on each side, which show where the tune lies


class Note(NamedTuple):
    onset: float
    end: float
    pitch: float


def top_line(notes: ArrayLike) -> Melody:
    """The highest note of each chord, without the lower notes that move while it is held."""
    rows = np.asarray(notes)[:, :3]
    rows = rows[np.lexsort(rows.T[::-1])]
    if (rows[:-1, 1] <= rows[1:, 0] + 1e-6).all():
        return _melody(rows)
    line: list[Note] = []
    upper: set[Note] = set()  # those that sound above another
    for note in map(Note._make, rows.tolist()):
        last = line[-1] if line else None
        if last and note.onset - last.onset < min(TOGETHER, (last.end - last.onset) / 2):
            line[-1] = max(last, note, key=lambda note: note.pitch)
            upper.add(line[-1])
        elif last and _covers(last, note):
            upper.add(last)
        else:
            line.append(note)
    tune = [note for note in line if note in upper]
    if len(tune) > len(line) / 4:
        line = _without_accompaniment(line, tune)
    return _melody(line)


def split_voices(notes: np.ndarray) -> list[Melody]:
    """Lines that hold every note between them. Higher notes get the first line with room."""
    lines: list[list[Note]] = []
    notes = notes[np.lexsort((notes[:, 0], -notes[:, 2])), :3]
    for note in map(Note._make, notes.tolist()):
        for line in lines:
            k = bisect_left(line, note)
            if all(
                _follows(*pair) for pair in pairwise([*line[k - 1 : k], note, *line[k : k + 1]])
            ):
                line.insert(k, note)
                break
        else:
            lines.append([note])
    return [_melody(line) for line in lines]


def _follows(first: Note, second: Note) -> bool:
    overlap = first.end - second.onset
    return overlap <= min(HELD, (first.end - first.onset) / 3, (second.end - second.onset) / 2)


def _melody(line: ArrayLike) -> Melody:
    onsets, ends, pitches = np.asarray(line).T
    return Melody(pitches, np.minimum(ends, np.append(onsets[1:], np.inf)) - onsets, onsets)


def _without_accompaniment(line: list[Note], upper: list[Note]) -> list[Note]:
    """Drop what shows through the tune's rests: notes more than an octave below where it lies."""
    onsets, _, pitches = np.array(upper).T
    windows = sliding_window_view(np.pad(pitches, NEARBY, "reflect"), 2 * NEARBY + 1)
    middle = np.interp([note.onset for note in line], onsets, np.median(windows, axis=1))
    return [note for note, pitch in zip(line, middle, strict=True) if note.pitch >= pitch - 12]


def _covers(held: Note, note: Note) -> bool:
    overlap = held.end - note.onset
    return held.pitch > note.pitch and overlap > HELD and overlap > (note.end - note.onset) * 0.75
