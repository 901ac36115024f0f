"""Scores from MusicXML and kern, through music21."""

import warnings
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from melsim_core.errors import InputError
from melsim_core.io.score import Part, Score

BRACKET = "RepeatBracket"


class Written(NamedTuple):
    onset: float
    end: float
    pitch: float
    voice: int
    tied: bool  # to the next note of this pitch


def read_notation(path: Path, repeats: bool = True) -> Score:
    """The staves at sounding pitch, with ties joined and no grace notes or chord symbols."""
    from music21 import converter

    with warnings.catch_warnings(action="ignore"):
        try:
            kind = "humdrum" if path.suffix.lower() == ".krn" else "musicxml"
            score = converter.parseFile(path, format=kind, forceSource=True, storePickle=False)
            score.toSoundingPitch(inPlace=True)
        except Exception as fault:
            raise InputError(f"{path.name} is not readable: {fault}. Export it again.") from None
    bars = list(score.parts[0].getElementsByClass("Measure"))
    edges = [0.0, *(float(bar.offset) for bar in bars[1:]), float(score.highestTime)]
    order = _playing_order(bars) if repeats else range(len(edges) - 1)
    spans = [(edges[k], edges[k + 1]) for k in order]
    parts = [
        Part(staff.partName or "", _joined(_played(sorted(_written(staff)), spans)))
        for staff in score.parts
    ]
    return Score([part for part in parts if len(part.notes)], score.metadata.bestTitle or "")


def _written(staff: Any) -> Iterator[Written]:
    for bar in staff.getElementsByClass("Measure"):
        for number, voice in enumerate([*bar.voices, bar]):
            for chord in voice.notes.getElementsNotOfClass("Harmony"):
                onset = float(bar.offset + chord.offset + (0 if voice is bar else voice.offset))
                for note in getattr(chord, "notes", [chord]):
                    if note.isNote and chord.quarterLength:
                        tied = bool(note.tie) and note.tie.type in ("start", "continue")
                        end = onset + chord.quarterLength
                        yield Written(onset, end, note.pitch.ps, number, tied)


def _playing_order(bars: list[Any]) -> list[int]:
    order, start = [], 0
    for k, bar in enumerate(bars):
        if getattr(bar.leftBarline, "direction", "") == "start":
            start = k
        order.append(k)
        if getattr(bar.rightBarline, "direction", "") == "end":
            order += [
                j for j in range(start, k + 1) if not bars[j].getSpannerSites("RepeatBracket")
            ]
            start = k + 1
    return order


def _played(notes: list[Written], spans: list[tuple[float, float]]) -> Iterator[Written]:
    now = 0.0
    for start, end in spans:
        first, last = (bisect_left(notes, (edge - 1e-6,)) for edge in (start, end))
        for note in notes[first:last]:
            yield note._replace(onset=note.onset - start + now, end=note.end - start + now)
        now += end - start


def _joined(notes: Iterator[Written]) -> np.ndarray:
    rows: list[list[float]] = []
    held: dict[tuple[float, float], list[float]] = {}
    for onset, end, pitch, voice, tied in notes:
        row = held.pop((pitch, round(onset, 4)), None)
        if row is None:
            rows.append(row := [onset, end, pitch, voice])
        row[1] = end
        if tied:
            held[pitch, round(end, 4)] = row
    return np.array(rows).reshape(-1, 4)
