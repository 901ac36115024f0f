"""Melodies from MIDI files."""

import math
import re
from collections import defaultdict, deque
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np

from melsim_core.errors import InputError, whole
from melsim_core.io.voices import Note, top_line
from melsim_core.melody import Melody

DRUMS = 9  # channel 10, counting from 0
MELODY_NAMES = re.compile(r"melod|vocal|voice|soprano|\blead\b|\btune\b", re.IGNORECASE)
BACKING_NAMES = re.compile(r"counter|back|bass\b|harmon[yi]\b|accomp|chord|\bpad", re.IGNORECASE)


class Part(NamedTuple):
    """The notes on one channel of one track."""

    name: str
    notes: list[Note]


def midi_parts(path: Path) -> list[Part]:
    """Each channel of each track that has pitched notes."""
    try:
        midi = mido.MidiFile(path, clip=True)
    except Exception as fault:  # mido raises half a dozen kinds, some with no message
        cause = "it ends too soon" if isinstance(fault, EOFError) else str(fault) or "it is damaged"
        raise InputError(
            f"{path.name} is not a readable MIDI file: {cause}. Export it again as standard MIDI."
        ) from None
    if midi.ticks_per_beat <= 0:
        raise InputError(f"{path.name} counts time in frames. Export it with ticks per beat.")
    parts = [part for track in midi.tracks for part in _parts(track, midi.ticks_per_beat)]
    if not parts:
        raise InputError(f"{path.name} has no pitched notes. Choose a file with a melody.")
    return parts


def read_midi(path: Path, part: int | None = None) -> Melody:
    """The top line of a part (counting from 1), or of the part that looks most like the tune."""
    parts = midi_parts(path)
    if part is None:
        longest = max(map(_beats_played, parts))
        chosen = max(parts, key=lambda part: _tunefulness(part, longest))
    else:
        chosen = parts[whole(f"The part of {path.name}", part, 1, len(parts)) - 1]
    return top_line(chosen.notes, id=path.stem)


def _parts(track: mido.MidiTrack, ticks_per_beat: int) -> list[Part]:
    sounding: dict[tuple[int, int], deque[float]] = defaultdict(deque)
    channels: dict[int, list[Note]] = defaultdict(list)
    ticks = 0
    for message in track:
        ticks += message.time
        if message.type not in ("note_on", "note_off") or message.channel == DRUMS:
            continue
        now, onsets = ticks / ticks_per_beat, sounding[message.channel, message.note]
        if message.type == "note_on" and message.velocity:
            onsets.append(now)
        elif onsets:
            channels[message.channel].append(Note(onsets.popleft(), now, message.note))
    for (channel, pitch), onsets in sounding.items():  # never released: it lasts one beat
        channels[channel] += [Note(onset, onset + 1, pitch) for onset in onsets]
    audible = ([note for note in channels[c] if note.end > note.onset] for c in sorted(channels))
    return [Part(track.name, notes) for notes in audible if notes]


def _tunefulness(part: Part, longest: int) -> tuple[int, bool, float]:
    """A tune is named as one, or else is substantial, moves, is high, and has few chords."""
    onsets, _, pitches = np.array(part.notes).T
    named = -1 if BACKING_NAMES.search(part.name) else bool(MELODY_NAMES.search(part.name))
    substantial = _beats_played(part) >= longest / 3 and len(np.unique(pitches)) > 2
    single = len(np.unique(onsets)) / len(onsets)
    return named, substantial, pitches.mean() + 12 * single


def _beats_played(part: Part) -> int:
    spans = (
        range(int(note.onset), math.ceil(min(note.end, note.onset + 8))) for note in part.notes
    )
    return len({beat for span in spans for beat in span})
