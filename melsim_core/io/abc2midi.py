"""Playing ABC through abc2midi, the program that symusic installs."""

import os
import re
import subprocess
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from melsim_core.io import smf
from melsim_core.io.bars import written_bars
from melsim_core.io.midi import signatures

FLAGS = ["-NGRA", "-NGUI", "-NFER", "-quiet"]
# MIDI has no bar lines, so each is played as a change of instrument, as is the start of a line.
BAR, LINE = 0, 1
BAR_LINE = re.compile(r"\[[A-Z]:[^]]*\]|\(\d[\d:]*|((?:\[\||[|:])[|:\]\s]*)")
ERROR = re.compile(r"Error in line-char (\d+)-\d+ : (.*)")
GAVE_UP = "abc2midi gave up on it, as when repeats take a tune past the limit on notes"


class Played(NamedTuple):
    notes: np.ndarray  # as a Part has them
    bars: np.ndarray | None
    lines: np.ndarray
    errors: list[str]


def marked(line: str) -> str:
    """A line of music, with its start and its bar lines made audible."""
    marks = BAR_LINE.sub(lambda m: f"[I:MIDI program {BAR}]{m[0]}" if m[1] else m[0], line)
    return f"[I:MIDI program {LINE}]{marks}"


def play(voices: Sequence[str]) -> list[Played]:
    """Each of these tunes of one voice, which lack only their X: lines."""
    if not voices:
        return []
    import symusic  # noqa: F401 (it is slow to import, and sets the variable below)

    texts = [f"X:{k}\n%%MIDI chordattack 0\n{voice}\n\n" for k, voice in enumerate(voices)]
    first_lines = list(accumulate((text.count("\n") for text in texts), initial=1))
    errors: list[list[str]] = [[] for _ in voices]
    with TemporaryDirectory() as folder:
        Path(folder, "t.abc").write_text("".join(texts), encoding="ascii", errors="replace")
        command = [os.environ["SYMUSIC_ABC2MIDI"], "t.abc", *FLAGS]
        try:
            run = subprocess.run(command, cwd=folder, capture_output=True, timeout=60, check=True)
        except subprocess.SubprocessError:  # it gave up, so find the tune to blame
            half = len(voices) // 2
            return play(voices[:half]) + play(voices[half:]) if half else [_silence([GAVE_UP])]
        for line, error in ERROR.findall(run.stdout.decode(errors="replace")):
            errors[min(bisect_right(first_lines, int(line)), len(voices)) - 1].append(error.strip())
        files = (Path(folder, f"t{k}.mid") for k in range(len(voices)))
        return [
            _heard(file.read_bytes(), faults) if file.exists() else _silence(faults)
            for file, faults in zip(files, errors, strict=True)
        ]


def _silence(errors: list[str]) -> Played:
    return Played(np.empty((0, 4)), None, np.empty(0), errors)


def _heard(data: bytes, errors: list[str]) -> Played:
    try:
        sequence = smf.read_sequence(data, "Played out, it")
    except ValueError as fault:
        return _silence([*errors, str(fault).rstrip(".")])
    places, pitches, starts, stops = smf.paired_notes(sequence)
    beat, tracks = sequence.division, places // 16  # a second track is an overlay, written with &
    notes = np.column_stack([(starts - 1) / beat, stops / beat, pitches, tracks])  # a tick late
    notes = notes[stops > starts]
    if not len(notes):
        return _silence(errors)
    marks = sequence.of(smf.PROGRAM)
    marks = marks[marks["track"] >= tracks[0]]
    times = np.maximum(marks["tick"] - 1, 0) / beat
    edges = np.unique([0, *times[marks["key"] == BAR], notes[:, 1].max()])
    edges = edges[np.diff(edges, prepend=-1) > 0.05]
    metres = signatures(sequence)
    rows = metres[:, 0].searchsorted(edges[:-1] + 0.01) - 1
    bars = written_bars(edges.tolist(), metres[rows, 1:].tolist()) if len(metres) else None
    return Played(notes, bars, times[marks["key"] == LINE], errors)
