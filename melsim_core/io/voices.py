"""From notes that may sound together to one line of melody."""

from typing import NamedTuple

import numpy as np

from melsim_core.melody import Melody

TOGETHER = 1 / 24  # notes that start within this many beats, and overlap, are a chord
HELD = 0.25  # a note that sounds this many beats into a lower one is held over it, not legato


class Note(NamedTuple):
    onset: float
    end: float
    pitch: int


def top_line(notes: list[Note], id: str = "", title: str = "", origin: str = "") -> Melody:
    """The highest note of each chord, without the lower notes that move while it is held."""
    line: list[Note] = []
    for note in sorted(notes):
        last = line[-1] if line else None
        if last and note.onset - last.onset < min(TOGETHER, (last.end - last.onset) / 2):
            if note.pitch > last.pitch:
                line[-1] = note
        elif not (last and _covers(last, note)):
            line.append(note)
    onsets, ends, pitches = np.array(line).reshape(-1, 3).T
    ends[:-1] = np.minimum(ends[:-1], onsets[1:])
    return Melody(pitches, ends - onsets, onsets, id, title, origin)


def _covers(held: Note, note: Note) -> bool:
    overlap = held.end - note.onset
    return held.pitch > note.pitch and overlap > HELD and overlap > (note.end - note.onset) * 0.75
