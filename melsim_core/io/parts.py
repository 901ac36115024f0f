"""From the parts of a score to its melody, or to all its voices."""

import re
from math import log2

import numpy as np

from melsim_core.errors import InputError, whole
from melsim_core.io.bars import beat_strengths
from melsim_core.io.score import Part, Score
from melsim_core.io.voices import TOGETHER, split_voices, top_line
from melsim_core.melody import Melody

IN_TURN = "All parts in turn"
MELODY = re.compile(r"(?i)\bm.lod(y|.?e|.a)?(?![a-z])|\btune\b")
VOICE = re.compile(r"(?i)vocal|voice|vox|voix|sopran|\bcant(o|us)\b|gesang|\bsing|\blead\b")
BACKING = re.compile(r"(?i)counter|back|bass\b|harmon[yi]\b|accomp|\bchord|\bpad|drum|perc")
# What each of a part's traits is worth, in semitones of height.
WEIGHTS = {
    "height": 1,  # the mean pitch of its top line
    "shrill": -1.7,  # the mean semitones above E5, where few voices go
    "alone": 16,  # the share of its notes that are not under a chord's top
    "present": 10,  # the halvings by which it plays less than half as long as the longest part
    "leaps": -1.5,  # the mean interval
    "busy": -1,  # the doublings of its pace above a note a beat
    "slow": -6,  # and the halvings below
    "varied": 6,  # the doublings of its number of pitches, up to six
    "even": -25,  # how far over 80% of its notes keep the pace of the one before
}


def choices(score: Score) -> list[Part]:
    """The parts; and if they only ever take turns, as the tracks of type 2 MIDI do, their sum."""
    parts = [part._replace(name=part.name or f"Part {k + 1}") for k, part in enumerate(score.parts)]
    if len(parts) == 1 or any(part.drums for part in parts):
        return parts
    notes = np.concatenate([part.notes for part in parts])
    each = [_sounding(part.notes) for part in parts]
    least = sum(each) - min(each) / 4  # for which they must sound between them
    in_turn = least < notes[:, 1].max() and least < _sounding(notes)
    return [*parts, Part(IN_TURN, notes)] if in_turn else parts


def pick(parts: list[Part]) -> int:
    """Where the part that is most like a tune stands."""
    if len(parts) == 1 or parts[-1].name == IN_TURN:
        return len(parts) - 1
    lengths = [_sounding(part.notes) for part in parts]

    def merit(k: int) -> tuple[bool, bool, float]:
        name, notes, sung, drums = parts[k]
        backing = bool(BACKING.search(name))
        hints = 24 * sung + (-8 if backing else 30 * bool(VOICE.search(name)))
        found = traits(notes, lengths[k], max(lengths))
        shape = sum(WEIGHTS[trait] * value for trait, value in found.items())
        return not drums, bool(MELODY.search(name)) and not backing, shape + hints

    return max(range(len(parts)), key=merit)


def traits(notes: np.ndarray, sounding: float, longest: float) -> dict[str, float]:
    """What tells a tune from a bass, a descant, a drone, chords and figuration."""
    order = notes[:, 0].argsort()
    onsets, pitches = notes[:, 0][order], notes[:, 2][order]
    firsts = np.concatenate([[True], _steps(onsets) > TOGETHER / 2]).nonzero()[0]
    tops, count = np.maximum.reduceat(pitches, firsts), len(firsts)
    pace = log2(count / sounding)
    steady = np.count_nonzero(abs(_steps(_steps(onsets[firsts]))) < TOGETHER)
    return {
        "height": tops.sum() / count,
        "shrill": np.maximum(tops - 76, 0).sum() / count,
        "alone": count / len(notes),
        "present": log2(min(sounding / longest * 2, 1)),
        "leaps": np.minimum(abs(_steps(tops)), 12).sum() / count,
        "busy": max(pace, 0),
        "slow": max(-pace, 0),
        "varied": log2(min(len(set(tops.tolist())), 6)),
        "even": max(steady / (count - 2) - 0.8, 0) if count > 16 else 0,
    }


def _steps(values: np.ndarray) -> np.ndarray:
    return values[1:] - values[:-1]  # np.diff takes several times as long on one part


def _sounding(notes: np.ndarray) -> float:
    """For how many beats any of the notes sounds."""
    onsets, ends = np.sort(notes[:, 0]), np.sort(notes[:, 1])
    return float(ends[-1] - onsets[0] - np.maximum(onsets[1:] - ends[:-1], 0).sum())


def chosen(what: str, wanted: int | str, names: list[str], source: str) -> int:
    """Where the one with this number (from 1), name, or piece of a name stands."""
    text = str(wanted).strip().casefold()
    if not isinstance(wanted, str) or text.isdecimal():
        number = int(text) if text.isdecimal() else wanted
        return whole(f"The {what} of {source}", number, 1, len(names)) - 1
    found = [k for k, name in enumerate(names) if text == name.casefold()]
    found = found or [k for k, name in enumerate(names) if text in name.casefold()]
    if len(found) != 1:
        listed = "; ".join(f"{k + 1}, {names[k]}" for k in (found or range(len(names)))[:40])
        many = "more than one" if found else "no"
        raise InputError(f"{source} has {many} {what} called {wanted!r}. Choose from: {listed}.")
    return found[0]


def melody_of(score: Score, id: str, source: str, part: int | str | None = None) -> Melody:
    """The top line of one part. If there are several, its origin says which."""
    parts = choices(score)
    k = pick(parts) if part is None else chosen("part", part, [p.name for p in parts], source)
    if score.melody is not None:
        return score.melody.replace(id=id)
    which = f"part {k + 1} of {len(parts)}" if len(parts) > 1 else ""
    if which and parts[k].name != f"Part {k + 1}":
        which += f", {parts[k].name}"
    origin = "; ".join(filter(None, [score.origin, which]))
    return _labelled(top_line(parts[k].notes), score, id, score.title, origin)


def voices_of(score: Score, id: str) -> list[Melody]:
    """Every note of every part but the drums, in lines of one note at a time."""
    voices = []
    for number, (name, notes, _, drums) in enumerate(score.parts, start=1):
        if drums and not all(part.drums for part in score.parts):
            continue
        written = (notes[notes[:, 3] == voice] for voice in np.unique(notes[:, 3]))
        lines = [line for voice in written for line in split_voices(voice)]
        for k, line in enumerate(lines, start=1):
            title = f"{number}. {name or 'Part'}" + f", voice {k}" * (len(lines) > 1)
            voices.append(_labelled(line, score, f"{id}/{number}.{k}", title, score.title))
    return voices


def _labelled(line: Melody, score: Score, id: str, title: str, origin: str) -> Melody:
    strengths = None if score.bars is None else beat_strengths(line.onsets, score.bars)
    return line.replace(id=id, title=title, origin=origin, beat_strengths=strengths)
