"""From written notes to played ones: repeats are played out, and ties joined."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from melsim_core.io.bars import written_bars
from melsim_core.io.score import Part, Score
from melsim_core.limits import NOTES, within

TICKS = 2**8 * 3**3 * 5**2 * 7 * 11 * 13  # in a beat. Rounding to them makes sums of tuplets exact.
MOST_TIMES = 16  # that a repeat is played


class Written(NamedTuple):
    onset: float
    end: float
    pitch: float
    voice: int
    tied: bool  # to the next note of this pitch


@dataclass
class Staff:
    name: str = ""
    notes: list[Written] = field(default_factory=list)
    syllables: int = 0


@dataclass
class Bar:
    start: float
    end: float
    metre: tuple[int, int] = (0, 0)
    opens: bool = False  # a repeat
    times: int = 1  # above 1 if it closes a repeat
    endings: tuple[int, ...] = ()  # the times through on which it is played, if not all


def played(staves: list[Staff], bars: list[Bar], name: str, title: str) -> Score:
    """The score that results from playing these bars in this order."""
    bars = [bar for bar in bars if bar.end > bar.start]
    edges = np.cumsum([0, *(bar.end - bar.start for bar in bars)]).tolist()
    parts, count = [], 0
    for staff in staves:
        notes = sorted(staff.notes)
        spans = [[bisect_left(notes, (t - 1e-6,)) for t in (bar.start, bar.end)] for bar in bars]
        count += sum(last - first for first, last in spans)
        within(name, count, NOTES, "notes")
        rows = _joined(
            note._replace(onset=note.onset - bar.start + now, end=note.end - bar.start + now)
            for bar, now, span in zip(bars, edges, spans, strict=False)
            for note in notes[slice(*span)]
        )
        if len(rows):
            sung = min(2 * staff.syllables / len(notes), 1)  # a syllable may have several notes
            parts.append(Part(" ".join(staff.name.split()), rows, sung))
    return Score(parts, written_bars(edges, [bar.metre for bar in bars]), " ".join(title.split()))


def repeated(bars: list[Bar]) -> Iterator[Bar]:
    """The bars in playing order. A repeat with no opening sign goes back to the last one's end."""
    k, start, time = 0, 0, 1
    while k < len(bars):
        bar = bars[k]
        if k > start and (bar.opens or (bars[k - 1].endings and not bar.endings and time > 1)):
            start, time = k, 1
        k += 1
        if bar.endings and time not in bar.endings:
            continue
        yield bar
        if bar.times > 1 and time < MOST_TIMES and (bar.endings or time < bar.times):
            k, time = start, time + 1
        elif bar.times > 1:
            start, time = k, 1


def _joined(notes: Iterable[Written]) -> np.ndarray:
    rows: list[list[float]] = []
    held: dict[tuple[float, float], list[list[float]]] = {}  # by pitch and end
    for onset, end, pitch, voice, tied in notes:
        if waiting := held.get((pitch, round(onset, 4))):
            row = waiting.pop()
        else:
            rows.append(row := [onset, end, pitch, voice])
        row[1] = end
        if tied:
            held.setdefault((pitch, round(end, 4)), []).append(row)
    return (np.array(rows).reshape(-1, 4) * TICKS).round() / TICKS
