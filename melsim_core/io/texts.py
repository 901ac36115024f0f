"""Melodies and pitch tracks from text files: tables, and typed notes."""

import re
from itertools import groupby
from pathlib import PurePath

import numpy as np

from melsim_core import limits
from melsim_core.contour import require_pitches
from melsim_core.errors import InputError
from melsim_core.io.columns import HEADINGS, Layout, find_layout, pitches, times
from melsim_core.io.rows import NUMBER, Row, as_text, find_header, numbers, read_rows
from melsim_core.io.typed import DECIMAL, WORD, is_note, naming, parse_melody, parse_tunes
from melsim_core.io.voices import Note, top_line
from melsim_core.melody import Melody
from melsim_core.track import PitchTrack, Sung
from melsim_core.transcription import BEATS_A_SECOND

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".lab")
SECONDS = ("s", "sec", "secs", "seconds", "ms", "msec", "milliseconds")
FRAMES_APART = 0.06, 0.25  # seconds: closer rows are surely frames, and farther ones cannot be
SAMPLE = 20_000  # letters, from which the kind of file is judged
SURE = 0.5  # the confidence from which a frame has a pitch


def text_tunes(data: bytes, name: str) -> list[Melody]:
    """The tunes in a text file. A pitch track gives the notes that it seems to hold."""
    tunes = [s.notes if isinstance(s, PitchTrack) else s for s in read_text(data, name)]
    with naming(name):
        for tune in tunes:
            require_pitches(tune)
            if not len(tune):
                raise InputError("No note in it is held long enough. Give a longer pitch track.")
    return tunes


def read_text(data: bytes, name: str) -> list[Sung]:
    """Each melody or pitch track in a text file. One that has no id is named after the file."""
    text, stem = as_text(data), PurePath(name).stem
    limits.within(name, max(text.count("\n"), text.count("\r")), 2 * limits.NOTES, "lines")
    with naming(name):
        if "\0" in text:
            raise InputError("It is not text. Save it as CSV UTF-8.")
        found = parse_tunes(text) if _is_typed(text) else _tabled(find_layout(read_rows(text)))
        for sung in found:
            if isinstance(sung, Melody) and _smooth(sung.pitches) and len(set(sung.durations)) == 1:
                raise InputError(
                    "It looks like a pitch track with no times. Add a column of seconds, "
                    "or if it has 31.25 lines to the second, name it .pv."
                )
    ids = [stem] if len(found) == 1 else [s.id or f"{stem}-{k}" for k, s in enumerate(found, 1)]
    return [
        PitchTrack(s.pitches, s.rate, id) if isinstance(s, PitchTrack) else s.replace(id=id)
        for s, id in zip(found, ids, strict=True)
    ]


def _is_typed(text: str) -> bool:
    """Whether it is lines of notes and their titles, with no header and no column of times."""
    place, columns = find_header(rows := read_rows(text[:SAMPLE]), HEADINGS)
    if "pitch" in columns and (len(columns) > 1 or all(len(r.cells) < 2 for r in rows[place:][:2])):
        return False
    split = (WORD.findall(line) for line in text[:SAMPLE].replace('"', "").splitlines())
    lines = [line for line in split if line and (is_note(line[0]) or NUMBER.fullmatch(line[0]))]
    values = [[float(word) for word in line if re.fullmatch(DECIMAL, word)] for line in lines]
    if len(lines) < 2 or 2 * sum(map(bool, values)) < len(lines):
        return True
    firsts = [line[0] for line in values if line]
    timed = firsts == sorted(firsts) and any(v % 1 or v > 127 for line in values for v in line)
    short = 2 * sum(min(line, default=12) < 12 for line in values) >= len(lines)  # times, not notes
    return not (timed or short or max(map(len, lines)) == 1)


def _tabled(layout: Layout) -> list[Sung]:
    """A tune for each row that holds typed notes, or else for each id."""
    rows, columns, _ = layout
    if any(
        len(row.at(columns["pitch"]).split()) > 2 or "*" in row.at(columns["pitch"]) for row in rows
    ):
        tunes: list[Sung] = []
        for row in rows:
            id, title, origin = (row.at(columns.get(kind)) for kind in ("id", "title", "origin"))
            with naming(f"Line {row.line:,}"):
                tunes.append(parse_melody(row.at(columns["pitch"]), id or title, title, origin))
        return tunes
    keys = [columns[kind] for kind in ("id", "title", "part") if kind in columns]
    keys = [k for k in keys if not _of_notes([row.at(k) for row in rows])]
    groups: dict[tuple[str, ...], list[Row]] = {}
    key = ("",) * len(keys)
    for row in rows:  # an empty cell is as the one above it
        key = tuple(row.at(k) or above for k, above in zip(keys, key, strict=True))
        groups.setdefault(key, []).append(row)
    found = []
    for key, group in groups.items():
        said = {kind: key[keys.index(k)] for kind, k in columns.items() if k in keys}
        id = "/".join(filter(None, [said.get("id") or said.get("title"), said.get("part")]))
        sung = _sung(layout._replace(rows=group), id)
        labels = {"title": said.get("title", id), "origin": group[0].at(columns.get("origin"))}
        found.append(sung.replace(id=id, **labels) if isinstance(sung, Melody) else sung)
    return found


def _of_notes(cells: list[str]) -> bool:
    """Whether a column numbers or names the notes themselves, and not their tunes."""
    named = all(is_note(cell) and not cell.isdigit() for cell in cells)
    return len(set(cells)) == len(cells) or (named and len(list(groupby(cells))) > len(set(cells)))


def _sung(layout: Layout, id: str) -> Sung:
    rows, columns, _ = layout
    heights, hertz = pitches(layout)
    onsets = times(layout, "onset") if "onset" in columns else None
    if onsets is not None and len(onsets) > 1:
        for k in np.flatnonzero(np.diff(onsets) < 0)[:1]:
            problem = "which is before the line above. Sort by time, or add a column called tune"
            raise rows[k + 1].fault(columns["onset"], problem)
        step = np.median(np.diff(np.unique(onsets))) if np.ptp(onsets) else np.inf
        if step < FRAMES_APART[0] or _smooth(heights):
            return _track(layout, onsets, heights, step, id)

    def beats(kind: str) -> np.ndarray:
        seconds = any(layout.says(k, *SECONDS) for k in ("onset", "duration", "end"))
        seconds |= hertz or layout.says("pitch", "value")  # as Sonic Visualiser calls it
        return times(layout, kind) * (
            BEATS_A_SECOND if seconds and not layout.says(kind, "beat", "beats", "quarters") else 1
        )

    lengths = beats("duration") if "duration" in columns else np.ones(len(rows))
    starts = lengths.cumsum() - lengths if onsets is None else beats("onset")
    if "duration" not in columns and "end" in columns:
        lengths = beats("end") - starts
    elif "duration" not in columns:
        distinct = np.unique(starts)
        gaps = np.diff(distinct) if len(distinct) > 1 else [1]
        lengths = np.append(gaps, gaps[-1])[distinct.searchsorted(starts)]
    sounds = heights > 0
    for k in np.flatnonzero(sounds & (lengths <= 0))[:1]:
        column = columns.get("duration", columns.get("end", 0))
        raise rows[k].fault(column, "so its note has no length. Lengthen it, or remove the line")
    starts, lengths, heights = starts[sounds], lengths[sounds], heights[sounds]
    limits.within("It", len(heights), limits.NOTES, "notes")
    if (np.diff(starts) > 0).all():
        return Melody(heights, lengths, starts)
    return top_line(list(map(Note, starts, starts + lengths, heights)))


def _smooth(heights: np.ndarray) -> bool:
    """Whether pitches creep as a voice's frames do, where notes would step or stay."""
    heard = heights[heights > 0]
    return bool(len(heard) > 20 and np.mean(abs(np.diff(heard)) < 0.4) > 0.75 and any(heard % 1))


def _track(
    layout: Layout, seconds: np.ndarray, heights: np.ndarray, step: float, id: str
) -> PitchTrack:
    """Even frames from time 0. Sonic Visualiser leaves out those with no pitch."""
    if step > FRAMES_APART[1]:
        raise InputError(
            f"It looks like a pitch track, but its rows are {step:g} apart. "
            'Give times in seconds, or head their column "time (ms)".'
        )
    limits.within("It", int(seconds[-1]), limits.AUDIO_SECONDS, "seconds")
    if (column := layout.columns.get("confidence")) is not None:
        flags = {"true": "1", "false": "0"}
        rows = [r._replace(cells=[flags.get(c.lower(), c) for c in r.cells]) for r in layout.rows]
        heights = np.where(np.array(numbers(rows, column)) >= SURE, heights, np.nan)
    gaps = np.diff(seconds)
    step = max(gaps[gaps < 1.6 * step].mean(), 0.001)  # times may have been rounded
    frames = np.arange(round(max(seconds[-1], 0) / step) + 1) * step
    nearest = np.interp(frames, seconds, np.arange(len(seconds))).round().astype(int)
    heard = abs(seconds[nearest] - frames) < 0.8 * step
    return PitchTrack(np.where(heard, heights[nearest], np.nan), round(1 / step, 6), id)
