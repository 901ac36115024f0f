"""Melodies as typed text, such as "G4:0.5 G4:0.5 | A4 G4 C5 | B4:2"."""

import re
from fractions import Fraction

import numpy as np

from melsim_core.errors import InputError
from melsim_core.melody import Melody, note_name, tidy

SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
ACCIDENTALS = {"#": 1, "♯": 1, "b": -1, "♭": -1, "♮": 0}
NAME = re.compile(r"([a-g])([#♯b♭♮]{0,2})(-1|\d)?")
DECIMAL = r"\d{1,9}\.?\d{0,20}|\.\d{1,20}"
REST, HOLD = "r", "~"


def parse_melody(text: str, id: str = "", title: str = "", origin: str = "") -> Melody:
    """A melody from note names or MIDI numbers, split by spaces or commas.

    A note with no octave is the one nearest to the note before, or if first, in octave 4.
    A length in beats may follow a colon.
    `r` is a rest, `~` holds the note before, and bar lines are passed over.

    >>> tune = parse_melody("C4 Eb4:1/2 r:0.5 | 67 ~:2")
    >>> tune.pitches, tune.onsets, tune.durations
    (array([60, 63, 67]), array([0., 1., 2.]), array([1. , 0.5, 3. ]))
    """
    if not isinstance(text, str):
        raise InputError(f'The notes are of type {type(text).__name__}. Give text: "C4 D4 E4".')
    if comma := re.search(r"[^\s,]*:\d+,\d+(?![^\s,])", text):
        raise InputError(
            f"{comma[0]!r} may have a decimal comma. Write a length with a point, as in C4:0.5, "
            "or put a space after the comma."
        )
    pitches: list[float] = []
    onsets: list[Fraction] = []
    ends: list[Fraction] = []
    now = Fraction(0)
    for place, word in enumerate(re.findall(r"[^\s,;|]+", text), start=1):
        name, colon, beats = word.lower().partition(":")
        try:
            length = _beats(beats) if colon else 1
            if name == HOLD:
                if not ends or ends[-1] != now:
                    raise InputError("holds the note before it, but there is none. Remove it")
                ends[-1] += length
            elif name != REST:
                pitches.append(_pitch(name, pitches[-1] if pitches else None))
                onsets.append(now)
                ends.append(now + length)
        except InputError as fault:
            raise InputError(f"Note {place}, {word[:30]!r}, {fault}.") from None
        now += length
    if not pitches:
        raise InputError('There are no notes. Type some, such as "C4 D4 E4:2".')
    durations = [float(end - onset) for onset, end in zip(onsets, ends, strict=True)]
    return Melody(pitches, durations, [float(onset) for onset in onsets], id, title, origin)


def format_melody(melody: Melody) -> str:
    """Text that `parse_melody` reads back, with lengths to three figures.

    >>> format_melody(parse_melody("c d:0.5 r e:1/3"))
    'C4 D4:0.5 r E4:1/3'
    """
    words = []
    spans = [*(melody.onsets[1:] - melody.onsets[:-1]), *melody.durations[-1:]]
    for pitch, duration, span in zip(melody.pitches, melody.durations, spans, strict=True):
        words.append(note_name(pitch) + _length(min(duration, span)))
        if span - duration > 0.001:
            words.append(REST + _length(span - duration))
    return " ".join(words)


def _length(beats: float) -> str:
    exact = Fraction(round(beats * 96), 96)
    if not exact or abs(exact - beats) > 1e-6:
        return ":" + np.format_float_positional(beats, 3, fractional=False, trim="-")
    return "" if exact == 1 else f":{exact if exact.denominator % 3 == 0 else tidy(float(exact))}"


def _pitch(name: str, before: float | None) -> float:
    if named := NAME.fullmatch(name):
        letter, signs, octave = named.groups()
        pitch: float = 12 * (int(octave or 4) + 1) + SEMITONES[letter]
        pitch += sum(ACCIDENTALS[sign] for sign in signs)
        if octave is None and before is not None:
            pitch += 12 * ((before - pitch + 6) // 12)  # half an octave goes up
    elif re.fullmatch(DECIMAL, name):
        pitch = float(name)
        if pitch < 12:
            raise InputError(
                "is too low to hear. Give names, or MIDI numbers: middle C is C4 or 60"
            )
    else:
        raise InputError(
            "is not a note. Write a letter from A to G, then # or b if needed, then the octave, "
            "with spaces between the notes: C4 F#4 Bb3"
        )
    if not 0 <= pitch <= 127:
        raise InputError("is off the keyboard. Stay from C-1 to G9, which are MIDI 0 to 127")
    return pitch


def _beats(text: str) -> Fraction:
    if not re.fullmatch(rf"{DECIMAL}|\d{{1,9}}/[1-9]\d{{0,8}}", text) or not Fraction(text):
        raise InputError("has no length above 0 after its colon. Write beats: C4:2, C4:0.5, C4:1/3")
    return Fraction(text)
