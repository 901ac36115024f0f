"""Melodies as typed text, such as "G4:0.5 G4:0.5 | A4 G4 C5 | B4:2"."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache

import numpy as np

from melsim_core import limits
from melsim_core.contour import Contour
from melsim_core.errors import InputError
from melsim_core.melody import Melody, note_name, tidy

SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
ACCIDENTALS = {"#": 1, "♯": 1, "b": -1, "♭": -1, "♮": 0}
NAME = re.compile(r"([a-g])([#♯b♭♮]{0,2})(-1|\d)?")
DECIMAL = r"\d{1,9}\.?\d{0,20}|\.\d{1,20}"
REST, HOLD = "r", "~"
WORD = re.compile(r"[^\s,;|\[\]]+")


def parse_melody(text: str, id: str = "", title: str = "", origin: str = "") -> Melody:
    """A melody from note names or MIDI numbers, split by spaces or commas, or Parsons code.

    A note with no octave is the one nearest to the note before, or if first, in octave 4.
    A length in beats may follow a colon.
    `r` is a rest, `~` holds the note before, and bar lines are passed over.

    >>> tune = parse_melody("C4 Eb4:1/2 r:0.5 | 67 ~:2")
    >>> tune.pitches, tune.onsets, tune.durations
    (array([60, 63, 67]), array([0., 1., 2.]), array([1. , 0.5, 3. ]))
    >>> parse_melody("*RUR URD")
    <Contour *RURURD>
    """
    if not isinstance(text, str):
        raise InputError(f'The notes are of type {type(text).__name__}. Give text: "C4 D4 E4".')
    _require_few(text)
    words = WORD.findall(text)
    if moves := _parsons(words):
        return Contour.of(moves, id=id, title=title, origin=origin)
    lengths, pitch = r":\d+,\d+", r"\d+,\d+(?=\s+\d+,\d)"
    if comma := re.search(rf"(?<![^\s,])(?:[^\s,:]*{lengths}|(?<!,){pitch})(?![^\s,])", text):
        raise InputError(
            f"{comma[0]!r} may have a decimal comma. Write it with a point, as in C4:0.5, "
            "or put a space after the comma."
        )
    pitches: list[float] = []
    onsets: list[Fraction] = []
    ends: list[Fraction] = []
    now = Fraction(0)
    for place, word in enumerate(words, start=1):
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


def _require_few(text: str) -> None:
    limits.within("The text", limits.matches(WORD.pattern, text), limits.NOTES, "notes")


def _parsons(words: list[str]) -> str:
    """The moves, if the words are Parsons code. S, for the same, is another way to write R."""
    code = "".join(words).upper()
    if not re.fullmatch(r"\*.*|[UDRS]+", code):
        return ""
    if not re.fullmatch(r"\*?[UDRS]+", code):
        raise InputError(
            f"{code!r:.40} is not Parsons code. After the *, give U, D or R for each note."
        )
    if code[0] == "*" or "U" in code or len(words) < len(code):
        return code.lstrip("*").replace("S", "R")
    if set(code) == {"D", "R"}:
        raise InputError(
            f"{' '.join(words)!r:.40} may be notes and rests, or Parsons code. "
            "Give the notes octaves, as in D4, or start the code with *."
        )
    return ""


def is_note(word: str) -> bool:
    """Whether a word is meant as a note, a rest or Parsons code."""
    name = word.lower().partition(":")[0]
    return bool(NAME.fullmatch(name) or re.fullmatch(rf"{DECIMAL}|[r~u]|\*[udrs]*|[udr]+", name))


def parse_tunes(text: str) -> list[Melody]:
    """The tunes in a page of typed notes. Each title, above notes or before a colon, starts one.

    >>> parse_tunes("Rising\\nC D\\nE F\\n\\nDown: G F E")
    [<Melody 'Rising', 4 notes: C4 D4 E4 F4>, <Melody 'Down', 3 notes: G4 F4 E4>]
    """
    _require_few(text)
    tunes: list[tuple[int, str, list[str]]] = []  # each one's line, title and notes
    for place, line in enumerate(text.splitlines(), start=1):
        title, _, notes = line.rpartition(": ")
        if not _is_title(title) and is_note(title.rpartition(" ")[2]):
            title, notes = "", line
        if _is_title(notes) or notes.lstrip().startswith("#"):
            title, notes = line, ""
        if title or (not tunes and notes.strip()):
            tunes.append((place, title.strip(' \t#:,;"'), []))
        if WORD.search(notes):
            tunes[-1][2].append(notes.strip('"'))
    melodies = []
    for place, title, lines in (tune for tune in tunes if tune[2]):
        with naming(f"From line {place:,}"):
            melodies.append(parse_melody("\n".join(lines), title, title))
    if not melodies:
        raise InputError('There are no notes. Type some, such as "C4 D4 E4:2".')
    return melodies


def _is_title(text: str) -> bool:
    """A title has a real word, and is not mostly notes: that would be notes with a typo."""
    words = WORD.findall(text.replace('"', ""))
    real = any(re.search(r"[^\W\d]{3}|[^\W\d\0-\x7f]", w) and not is_note(w) for w in words)
    return real and 2 * sum(map(is_note, words)) <= len(words)


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say where an error in the block arose."""
    try:
        yield
    except InputError as fault:
        raise InputError(f"{place}: {fault}") from None


def format_melody(melody: Melody) -> str:
    """Text that `parse_melody` reads back, with lengths to three figures.

    >>> format_melody(parse_melody("c d:0.5 r e:1/3"))
    'C4 D4:0.5 r E4:1/3'
    """
    if isinstance(melody, Contour):
        return melody.code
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


@lru_cache  # a tune has few kinds of length, and a Fraction is slow to read
def _beats(text: str) -> Fraction:
    if not re.fullmatch(rf"{DECIMAL}|\d{{1,9}}/[1-9]\d{{0,8}}", text) or not Fraction(text):
        raise InputError("has no length above 0 after its colon. Write beats: C4:2, C4:0.5, C4:1/3")
    return Fraction(text)
