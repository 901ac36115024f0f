"""Which column of a table of notes or pitches is which, and in what unit."""

from typing import NamedTuple

import numpy as np

from melsim_core.errors import InputError
from melsim_core.io.rows import NOTHING, NUMBER, UNITS, Row, find_header, numbers, words
from melsim_core.io.typed import NAME, is_note, parse_melody

HEADINGS = {
    "pitch": "midi midi_pitch midi_note midi_number midi_note_number midipitch pitch pitches "
    "pitch_hz f0 f0_hz frequency frequency_hz freq freq_hz hz hertz value value_hz value_midi "
    "note_name pitch_name notes note note_number parsons contour melody",
    "onset": "onset onsets onset_time note_onset start start_time begin time times timestamp t "
    "position beat onset_beat start_beat seconds sec ms frame offset",  # music21's word for it
    "duration": "duration durations dur note_duration length note_length quarter_length beats",
    "end": "end end_time end_beat offset offset_time stop",
    "octave": "octave",
    "confidence": "voiced voicing voiced_flag confidence",
    "id": "id tune_id song_id melody_id query_id tune song melody query piece file filename",
    "title": "title tune_title song_title name tune_name song_name",
    "part": "part voice track channel",
    "origin": "origin",
    "level": "level velocity",
}
ADD_HEADER = "Put a header above it, such as: onset, pitch, duration"
RESTS = NOTHING | {"r", "rest"}


class Layout(NamedTuple):
    rows: list[Row]  # of data
    columns: dict[str, int]
    header: Row

    def says(self, kind: str, *units: str) -> bool:
        """Whether the heading of this kind of column has any of these words."""
        return bool(words(self.header.at(self.columns.get(kind))) & set(units))


def find_layout(rows: list[Row]) -> Layout:
    place, columns = find_header(rows, HEADINGS)
    header, body = rows[place], [row for row in rows[place + 1 :] if row.cells != rows[place].cells]
    a_title = len(header.cells) == 1 and any(len(row.cells) > 1 for row in body)
    if "pitch" not in columns or a_title:
        return _without_header(rows)
    units = words(" ".join(body[0].cells)) if body else {""}
    if units <= UNITS | {"hz", "hertz", "midi"} and len(body[0].cells) > 1:  # a row of units
        below = body.pop(0)
        header = header._replace(cells=[f"{c} {below.at(k)}" for k, c in enumerate(header.cells)])
    if not body:
        raise InputError("It has a header but no rows. Add the notes.")
    for row in body:
        if len(row.cells) > len(header.cells) and NUMBER.fullmatch(row.cells[-1]):
            raise InputError(
                f"Line {row.line:,} has more cells than the header. Name each column, and if "
                "numbers have decimal commas, save the table with semicolons."
            )
    if not {"onset", "duration"} & set(columns):
        for k in range(len(header.cells)):
            values = [row.at(k) for row in body]
            counts = values[1:] in ([str(n + k) for n in range(1, len(body))] for k in (0, 1))
            if k not in columns.values() and not counts and all(map(NUMBER.fullmatch, values)):
                raise header.fault(k, "which may be times. Call it onset or duration, or remove it")
    return Layout(body, columns, header)


def _without_header(rows: list[Row]) -> Layout:
    """Time, pitch and duration as Sonic Visualiser and Tony write them, or a layout as plain."""

    def is_data(row: Row) -> bool:
        values = sum(bool(NUMBER.fullmatch(cell) or is_note(cell)) for cell in row.cells)
        return values > 1 or values == len(row.cells) or bool(NUMBER.fullmatch(row.cells[0]))

    body = rows[next((k for k, row in enumerate(rows) if is_data(row)), len(rows)) :]
    if not body:
        raise InputError(f"It has no column of pitches. {ADD_HEADER}.")
    high, rising = [], []
    for k in range(3):
        values = np.array(numbers([r for r in body if NUMBER.fullmatch(r.at(k))], k))
        named = 2 * sum(bool(NAME.fullmatch(row.at(k).lower())) for row in body) > len(body)
        audible = values[values > 0]
        high.append(named or (len(audible) > 0 and np.mean(audible >= 24) > 0.9))
        rising.append(
            2 * len(values) > len(body) and np.mean(np.diff(values, prepend=-1) >= 0) > 0.9
        )
    third = 2 * sum(bool(NUMBER.fullmatch(row.at(2))) for row in body) > len(body)
    if rising[0] and high[2] and (not high[1] or _length(body, 1) == "end"):
        kinds = ["onset", _length(body, 1), "pitch"]
    elif rising[0] and high[1] and not high[2]:
        kinds = ["onset", "pitch", _length(body, 2)] if third else ["onset", "pitch"]
    elif high[0] and not high[1] and not third:
        kinds = ["pitch", "duration"][: max(len(row.cells) for row in body)]
    else:
        raise InputError(f"It is not clear which column is which. {ADD_HEADER}.")
    return Layout(body, {kind: k for k, kind in enumerate(kinds)}, Row(0, []))


def _length(rows: list[Row], column: int) -> str:
    """Whether a column holds the notes' ends or their durations."""
    onsets, values = np.array(numbers(rows, 0)), np.array(numbers(rows, column))
    ends = (values > onsets).all() and np.mean(np.append(onsets[1:], np.inf) > values - 1) > 0.5
    return "end" if ends else "duration"


def pitches(layout: Layout) -> tuple[np.ndarray, bool]:
    """MIDI pitches, with NaN for none, and whether the table gave them in hertz."""
    rows, column = layout.rows, layout.columns["pitch"]
    heard = [k for k, row in enumerate(rows) if row.at(column).lower() not in RESTS]
    values = np.full(len(rows), np.nan)
    if heard and not NUMBER.match(rows[heard[0]].at(column)):
        values[heard] = _named([rows[k] for k in heard], column, layout.columns.get("octave"))
        return values, False
    values[heard] = numbers([rows[k] for k in heard], column)
    values[values <= 0] = np.nan  # trackers write 0, or a negative guess, for no pitch
    if np.isnan(values).all():
        raise InputError("It has no pitches, only silence. Export a layer that has some.")
    hertz = _in_hertz(layout, values[values > 0])
    values = (69 + 12 * np.log2(values / 440)).round(3) if hertz else values
    for k in np.flatnonzero((values < 12) | (values > 127))[:1]:
        unit = "a frequency from 17 to 12,500 Hz" if hertz else "a MIDI pitch from 12 to 127"
        raise rows[k].fault(column, f"which is not {unit}. Mend it, or head the column Hz or MIDI")
    return values, hertz


def _named(rows: list[Row], column: int, octave: int | None) -> np.ndarray:
    names = [row.at(column) + row.at(octave) for row in rows]
    for row, name in zip(rows, names, strict=True):
        if not is_note(name) or ":" in name:
            raise row.fault(column, "which is not a note. Write it like F#4, Bb3 or 60")
    return parse_melody(" ".join(names)).pitches


def _in_hertz(layout: Layout, values: np.ndarray) -> bool:
    if layout.says("pitch", "midi"):
        return False
    if layout.says("pitch", "hz", "hertz", "frequency", "freq"):
        return True
    middle, whole = np.median(values), (values % 1 == 0).all()
    if middle > 127 or (np.mean(values > 127) > 0.02 and middle > 80 and not whole):
        return True
    if middle < (96 if whole else 80):
        return False
    raise InputError(
        f"Its pitches, around {middle:.0f}, may be a low voice in hertz or high MIDI numbers. "
        "Head their column Hz or MIDI, as in: time, Hz."
    )


def times(layout: Layout, kind: str) -> np.ndarray:
    """A column of times, in seconds if it was in milliseconds."""
    column = layout.columns[kind]
    if layout.says(kind, "ticks", "frame"):
        raise layout.header.fault(column, "a unit of unknown length. Export seconds or beats")
    values = np.array(numbers(layout.rows, column))
    for k in np.flatnonzero(~(abs(values) < 1e9))[:1]:
        raise layout.rows[k].fault(column, f"where its {kind} should be. Give a number")
    return values / 1000 if layout.says(kind, "ms", "msec", "milliseconds") else values
