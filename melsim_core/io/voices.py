"""From notes that may sound together to lines of one at a time. Notes are rows like `Note`."""

from bisect import bisect_left
from itertools import compress, pairwise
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
    return _melody(rows if (rows[:-1, 1] <= rows[1:, 0] + 1e-6).all() else _tune(rows))


def split_voices(notes: np.ndarray) -> list[Melody]:
    """Lines that hold every note between them: the top line, and then the others from the top."""
    rows = notes[np.lexsort(notes.T[2::-1]), :3]
    lines = [_tune(rows)]
    others = set(map(Note._make, rows.tolist())) - set(lines[0])
    for note in sorted(others, key=lambda note: (-note.pitch, note.onset)):
        for line in lines[1:]:
            k = bisect_left(line, note)
            around = [*line[k - 1 : k], note, *line[k : k + 1]]
            if all(_follows(*pair) for pair in pairwise(around)):
                line.insert(k, note)
                break
        else:
            lines.append([note])
    return [_melody(line) for line in lines]


def _tune(rows: np.ndarray) -> list[Note]:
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
    above = np.array([note in upper for note in line])
    bass = rows[:, 2] < np.median([note.pitch for note in line]) - 12
    if above.mean() <= 1 / 4 or bass.mean() <= 1 / 8:  # a tune, or one hand: all of it counts
        return line
    return list(compress(line, ~_accompanying(np.array(line), above, rows[:, 2])))


def _follows(first: Note, second: Note) -> bool:
    overlap = first.end - second.onset
    return overlap <= min(HELD, (first.end - first.onset) / 3, (second.end - second.onset) / 2)


def _melody(line: ArrayLike) -> Melody:
    onsets, ends, pitches = np.asarray(line).T
    return Melody(pitches, np.minimum(ends, np.append(onsets[1:], np.inf)) - onsets, onsets)


def _accompanying(line: np.ndarray, above: np.ndarray, played: np.ndarray) -> np.ndarray:
    """Which notes of the line only show through the tune's rests.

    They lie over an octave below the tune; or over a fifth, alone, on a key that is mostly covered.
    """
    onsets, _, pitches = line.T
    keys = pitches.astype(int)
    covered = np.bincount(played.astype(int))[keys] > 2 * np.bincount(keys)[keys]
    tune = above & ~covered if (above & ~covered).sum() > above.sum() / 2 else above
    windows = sliding_window_view(np.pad(pitches[tune], NEARBY, "reflect"), 2 * NEARBY + 1)
    middle = np.interp(onsets, onsets[tune], np.median(windows, axis=1))
    return pitches < middle - np.where(covered & ~above, 7, 12)


def _covers(held: Note, note: Note) -> bool:
    overlap = held.end - note.onset
    return held.pitch > note.pitch and overlap > HELD and overlap > (note.end - note.onset) * 0.75
