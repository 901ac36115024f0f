"""Engraving by verovio. It gets only MEI made here from numbers, since other input can crash it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from melsim_core.melody import Melody
from melsim_core.ui.notation.keys import Key, find_key, in_tune
from melsim_core.ui.notation.rhythm import QUARTER, Metre, Rhythm, find_rhythm

# Ticks, and the note value and dots that are written for them.
VALUES = {96: (1, 0), 72: (2, 1), 48: (2, 0), 36: (4, 1), 24: (4, 0), 18: (8, 1), 12: (8, 0)}
VALUES |= {9: (16, 1), 6: (16, 0), 3: (32, 0)}
ACCIDENTALS = {-2: "ff", -1: "f", 0: "n", 1: "s", 2: "x"}
SCALE = 0.4  # pixels to one of verovio's units
NARROWEST = 14  # pixels that a note takes
_engraver = Lock()


class Line(NamedTuple):
    """Some whole bars. In the SVG, note k of the melody has the class n{k}."""

    svg: str
    notes: range
    key: Key
    rhythm: Rhythm


class Sign(NamedTuple):
    """A written note, which may be one of several that are tied, or with no `note`, a rest."""

    tick: int
    written: int  # ticks, as they would be outside a triplet
    triplet: bool
    note: int | None


def engrave(melody: Melody, start: int = 0, width: int = 780) -> Line:
    """As many bars as fit in `width` pixels, from the one that holds note `start`."""
    strengths = melody.beat_strengths  # equal melodies may differ in these
    pitches, key, rhythm = _analysed(melody, None if strengths is None else strengths.tobytes())
    bars = rhythm.onsets // rhythm.metre.bar
    first, end = bars[np.clip(start, 0, len(bars) - 1)], -(-rhythm.ends[-1] // rhythm.metre.bar)
    start = int(bars.searchsorted(first))
    enough = min(start + width // NARROWEST, len(bars))
    stop = min(bars[enough] + 1 if enough < len(bars) else end, first + width // NARROWEST)
    layers = [_layer(_signs(rhythm, bar), pitches, key, rhythm) for bar in range(first, stop)]
    low = np.median(pitches[start:enough]) < 58
    svg = _rendered(_mei(layers, key, rhythm.metre, low, stop == end), width)
    last = max(map(int, re.findall(r'class="note n(\d+)', svg)))
    return Line(svg, range(start, last + 1), key, rhythm)


@lru_cache(maxsize=16)
def _analysed(melody: Melody, _strengths: bytes | None) -> tuple[np.ndarray, Key, Rhythm]:
    pitches = in_tune(melody.pitches)
    return pitches, find_key(pitches), find_rhythm(melody)


def _signs(rhythm: Rhythm, bar: int) -> Iterator[Sign]:
    """A bar's notes and rests, cut into lengths that have a sign and that show the beat."""
    onsets, ends, metre, *_ = rhythm
    start = max(bar * metre.bar, onsets[0])
    stop = min((bar + 1) * metre.bar, ends[-1] + -ends[-1] % metre.beat)
    near = slice(ends.searchsorted(start), onsets.searchsorted(stop))
    cuts = {start, stop, *onsets[near], *ends[near]}
    triplets = {tick // QUARTER for tick in cuts if tick % 3}
    cuts |= {(beat + side) * QUARTER for beat in triplets for side in (0, 1)}
    for tick, end in pairwise(sorted(cut for cut in cuts if start <= cut <= stop)):
        note = int(onsets.searchsorted(tick, side="right")) - 1
        sounds, triplet = tick < ends[note], tick // QUARTER in triplets
        while tick < end:
            room, to_beat = end - tick, -tick % metre.beat
            syncopated = sounds and metre.lower == 4 and to_beat == 12 and room in (24, 36)
            if to_beat and not syncopated:
                room = min(room, to_beat)
            elif metre.lower == 8 and room > metre.beat:
                room -= room % metre.beat
            written = next(v for v in VALUES if v <= (room * 3 // 2 if triplet else room))
            if triplet and written == 9:
                written = 6
            yield Sign(tick, written, triplet, note if sounds else None)
            tick += written * 2 // 3 if triplet else written


def _layer(signs: Iterator[Sign], pitches: np.ndarray, key: Key, rhythm: Rhythm) -> str:
    """One bar, with the accidentals that it needs, and beams and brackets by the beat."""
    altered: dict[tuple[str, int], int] = {}

    def element(sign: Sign) -> str:
        length = 'dur="{}" dots="{}"'.format(*VALUES[sign.written])
        if sign.note is None:
            return f"<rest {length}/>"
        letter, sharps, octave = key.spell(pitches[sign.note])
        tied = sign.tick > rhythm.onsets[sign.note]
        goes_on = sign.tick + sign.written / (1.5 if sign.triplet else 1) < rhythm.ends[sign.note]
        more = f' tie="{"m" if tied and goes_on else "t" if tied else "i"}"' * int(tied or goes_on)
        if not tied and altered.get((letter, octave), key.signed(letter)) != sharps:
            altered[letter, octave] = sharps
            more += f' accid="{ACCIDENTALS[sharps]}"'
        return f'<note type="n{sign.note}" pname="{letter}" oct="{max(octave, 0)}" {length}{more}/>'

    beats = []
    for (_, triplet), beat in groupby(signs, lambda s: (s.tick // rhythm.metre.beat, s.triplet)):
        text = ""
        for flagged, run in groupby(beat, lambda s: s.written < QUARTER and s.note is not None):
            elements = [element(sign) for sign in run]
            beamed = flagged and len(elements) > 1
            text += ("<beam>{}</beam>" if beamed else "{}").format("".join(elements))
        beats.append(f'<tuplet num="3" numbase="2">{text}</tuplet>' if triplet else text)
    return "".join(beats)


def _mei(layers: list[str], key: Key, metre: Metre, low: bool, final: bool) -> str:
    lines = ["single"] * (len(layers) - 1) + ["end" if final else "single"]
    bars = "".join(
        f'<measure right="{line}"><staff n="1"><layer n="1">{layer}</layer></staff></measure>'
        for layer, line in zip(layers, lines, strict=True)
    )
    clef = 'clef.shape="F" clef.line="4"' if low else 'clef.shape="G" clef.line="2"'
    signature = f"{abs(key.sharps)}{'s' * (key.sharps > 0)}{'f' * (key.sharps < 0)}"
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.0"><music><body><mdiv>'
        f'<score><scoreDef><staffGrp><staffDef n="1" lines="5" {clef} keysig="{signature}" '
        f'meter.count="{metre.upper}" meter.unit="{metre.lower}"/></staffGrp></scoreDef>'
        f"<section>{bars}</section></score></mdiv></body></music></mei>"
    )


@lru_cache(maxsize=64)
def _rendered(mei: str, width: int) -> str:
    with _engraver:
        toolkit = _toolkit()
        toolkit.setOptions({"pageWidth": round(width / SCALE)})
        toolkit.loadData(mei)
        svg = toolkit.renderToSVG(1)
    return re.sub(r'(?<=<g) id="[a-z]\w*"| color="black"', "", svg)  # it takes the page's colour


@cache
def _toolkit() -> Any:
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit(False)
    toolkit.setResourcePath(str(files("verovio") / "data"))  # its default holds in one thread only
    margins = {f"pageMargin{side}": 8 for side in ("Top", "Bottom", "Left", "Right")}
    page = {"systemMaxPerPage": 1, "adjustPageHeight": True, "header": "none", "footer": "none"}
    svg = dict.fromkeys(["svgViewBox", "svgRemoveXlink", "svgFormatRaw"], True)
    spacing = {"spacingStaff": 6, "minLastJustification": 0.7, "spacingLinear": 0.2}
    toolkit.setOptions({"inputFrom": "mei", **margins, **page, **svg, **spacing})
    return toolkit
