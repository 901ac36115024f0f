"""Scores from ABC notation, as it is written rather than as abc2midi would perform it."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from melsim_core.collection import Skipped
from melsim_core.errors import InputError
from melsim_core.io.abc2midi import Played, marked, play
from melsim_core.io.abc_file import FIELD, field, plain, split_tunes, typing_fault
from melsim_core.io.progress import progress
from melsim_core.io.score import Part, Score

# abc2midi gets no grace notes, guitar chords or fermatas, no R: field (which swings a hornpipe),
# and no ornaments, slurs or staccato dots.
EXPRESSION = re.compile(
    r'"[^"]*"|![^!|\s]+!|\{[^}]*\}|\+(?:f+|[a-z.()<>]*[h-y][a-z.()<>]*|\d)\+'
    r"|(\[[KLMPV]:[^]]*\])|\[[A-Za-z]:(?![|:])[^]]*\]|\((?!\d)|[)!~.`H-WYh-w]"
)
COMMENT = re.compile(r'("[^"]*")|%.*')
OLD_CHORD = re.compile(r"\+([A-Ga-g\d,'^_=/]+)\+")
REPEAT_SIGN = re.compile(r"(\[[A-Z]:[^]]*\]|\(\d[\d:]*)|(?:[|:]*[|:]\]?|\[(?=\d))(?:\d[\d,-]*)?")
# It reads on past most faults, such as a stray tie, but these lose or falsify notes.
FATAL = re.compile("key|Key|length|Unrecognized|limit")
BATCH = 250  # tunes for each run of abc2midi


def read_abc(text: str, name: str, repeats: bool = True) -> dict[str, Score | Skipped]:
    """Each tune of a file, by its X: number."""
    tunes = list(split_tunes(text, name))
    if not tunes:
        raise InputError(f"{name} has no ABC tune. Start each with X:1, and its notes with K:C.")
    results: dict[str, Score | Skipped] = {}
    sound: dict[str, str] = {}
    for place, tune in enumerate(tunes, start=1):
        number = field(tune, "X") or str(place)
        number += f"~{place}" * (number in results)
        fault = typing_fault(tune)
        results[number] = Skipped(number, f"Faulty ABC: {fault}.")
        if not fault:
            sound[number] = tune
    scores = read_tunes(list(sound.items()), repeats, f"Reading {name}", delay=1)
    return results | dict(zip(sound, scores, strict=True))


def read_tunes(
    tunes: Sequence[tuple[str, str]], repeats: bool = True, task: str = "", delay: float = 0
) -> list[Score | Skipped]:
    """For each (id, ABC text), its score, or why there is none."""
    if len(tunes) <= BATCH:
        return _read_batch(tunes, repeats)
    batches = [tunes[k : k + BATCH] for k in range(0, len(tunes), BATCH)]
    scores: list[Score | Skipped] = []
    with ThreadPoolExecutor(2) as pool, progress(task, len(tunes), "tunes", delay) as bar:
        for batch in pool.map(partial(_read_batch, repeats=repeats), batches):
            scores += batch
            bar.update(len(batch))
    return scores


def _read_batch(tunes: Sequence[tuple[str, str]], repeats: bool) -> list[Score | Skipped]:
    voices = [_voices(tune, repeats) for _, tune in tunes]
    heard = iter(play([text for tune in voices for _, text in tune]))
    return [
        _score(id, tune, [(name, next(heard)) for name, _ in named])
        for (id, tune), named in zip(tunes, voices, strict=True)
    ]


def _score(id: str, tune: str, voices: list[tuple[str, Played]]) -> Score | Skipped:
    faults = [error for _, voice in voices for error in voice.errors if FATAL.search(error)]
    voices = [(name, voice) for name, voice in voices if len(voice.notes)]
    if faults or not voices:
        return Skipped(id, f"Faulty ABC: {faults[-1] if faults else 'no notes'}. Mend it there.")
    metred = re.fullmatch(r"C\|?|\d+/\d+", field(tune, "M").partition("%")[0].replace(" ", ""))
    bars = voices[0][1].bars if metred and not re.search(r"M: *none", tune) else None
    parts = [Part(name, voice.notes) for name, voice in voices]
    title, origin = (plain(field(tune, letter)) for letter in "TO")
    return Score(parts, bars, title, origin, voices[0][1].lines)


def _voices(tune: str, repeats: bool) -> list[tuple[str, str]]:
    """Each voice's name, and a tune of it alone: abc2midi muddles voices out of order."""
    rule = re.findall(r"(?m)^(?:%%|I: *)propagate-accidentals +(not|octave|pitch)", tune)
    header = [f"%%propagate-accidentals {rule[-1] if rule else 'pitch'}"]
    settings: dict[str, str] = {}
    body: list[tuple[str | None, str]] = []  # each line's voice: "" is the first, and None all
    voice, label, begun = "", "", False
    for line in re.sub(r"\[(V:[^]]*)\]", r"\n\1\n", tune).splitlines():
        if label and re.match(r"%%MIDI +channel +10", line):
            settings[label] = f"{settings.get(label, '')} perc"
        line = COMMENT.sub(r"\1", line).rstrip()
        if line[:2] == "V:":
            label, _, setting = line[2:].strip().partition(" ")
            settings[label] = f"{settings.get(label, '')} {setting}"
            voice = label if begun else ""
        elif not FIELD.match(line):
            if music := _as_written(line, repeats):
                body.append((voice, marked(music))) if begun else header.append(music)
        elif line[0] in ("KLMP" if repeats else "KLM"):
            body.append((None if line[0] == "P" else voice, line)) if begun else header.append(line)
            begun |= line[0] == "K"
    order = "".join(line[2:] for line in header if line[:2] == "P:")
    if any(owner is None and line[2:].strip()[:1] not in order for owner, line in body):
        header = [line for line in header if line[:2] != "P:"]  # a label, not an order of play
    voices = []
    for k, (label, setting) in enumerate((settings or {"": ""}).items()):
        if re.search(r"[ =]perc\b", setting):
            continue
        name = re.search(r'\b(?:name|nm)=(?:"([^"]*)"|(\S+))', setting)
        pitch = re.findall(r"(?:transpose|octave)=\S+|(?:clef=)?[a-z]+\d?[+-]8", setting)
        lines = [line for owner, line in body if owner in (None, label) or not (owner or k)]
        text = "\n".join([*header, *[f"V:1 {' '.join(pitch)}"] * bool(pitch), *lines])
        voices.append((name[1] or name[2] or "" if name else label * (not label.isdigit()), text))
    return voices


def _as_written(line: str, repeats: bool) -> str:
    line = OLD_CHORD.sub(r"[\1]", EXPRESSION.sub(r"\1", line))
    return (line if repeats else REPEAT_SIGN.sub(lambda m: m[1] or "|", line)).strip()
