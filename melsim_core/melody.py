"""A melody: one note at a time, each with a pitch, an onset and a duration."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.errors import InputError, number

NOTE_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
OPTIONAL_COLUMNS = ("beat_strengths", "phrase_positions")


def note_name(pitch: float) -> str:
    """The name of a MIDI pitch; one that lies between two keys keeps its number.

    >>> note_name(60), note_name(70), note_name(60.5)
    ('C4', 'Bb4', '60.5')
    """
    octave, step = divmod(round(pitch), 12)
    return f"{NOTE_NAMES[step]}{octave - 1}" if pitch == round(pitch) else f"{pitch:.5g}"


def tidy(value: float) -> int | float:
    """A plain Python number that prints as 2 rather than 2.0."""
    return int(value) if float(value).is_integer() else float(value)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Melody:
    """An immutable melody. Pitches are MIDI numbers; onsets and durations are in beats.

    With no durations each note lasts a beat, and with no onsets the notes follow each other.
    Two melodies are equal when their pitches, onsets and durations are.

    Two more columns, from 0 to 1, are None where unknown. `beat_strengths` is 1 on a bar's first
    beat and halves at each weaker level of the metre. `phrase_positions` runs in time from 0 at
    a phrase's first note to 1 at its last.

    >>> tune = Melody(pitches=[60, 62, 64], durations=[1, 0.5, 2])
    >>> tune.onsets
    array([0. , 1. , 1.5])
    >>> tune[1:].transposed(12)
    <Melody, 2 notes: D5 E5>
    """

    pitches: np.ndarray
    durations: np.ndarray
    onsets: np.ndarray
    id: str
    title: str
    origin: str
    beat_strengths: np.ndarray | None = None
    phrase_positions: np.ndarray | None = None

    def __init__(
        self,
        pitches: ArrayLike,
        durations: ArrayLike | None = None,
        onsets: ArrayLike | None = None,
        id: str = "",
        title: str = "",
        origin: str = "",
        *,
        beat_strengths: ArrayLike | None = None,
        phrase_positions: ArrayLike | None = None,
    ) -> None:
        pitch = _column("pitches", pitches)
        length = _column("durations", np.ones(len(pitch)) if durations is None else durations)
        onset = _column("onsets", length.cumsum() - length if onsets is None else onsets)
        given = zip(OPTIONAL_COLUMNS, (beat_strengths, phrase_positions), strict=True)
        optional = {name: _shares(name, values) for name, values in given if values is not None}
        columns = {"pitches": pitch, "durations": length, "onsets": onset} | optional
        for name, column in columns.items():
            if len(column) != len(pitch):
                raise InputError(
                    f"There are {len(pitch)} pitches but {len(column)} {name}. Give one each."
                )
            column.flags.writeable = False
        _require((pitch >= 0) & (pitch <= 127), "has a pitch outside 0 to 127. Use MIDI numbers")
        _require(length > 0, "has no length. Give durations above 0")
        _require(onset[1:] > onset[:-1], "does not start before the next. Give rising onsets")
        self._hold(**columns, id=str(id), title=str(title or id), origin=str(origin))

    @classmethod
    def trusted(cls, **fields: Any) -> "Melody":
        """A melody from labels and read-only columns that have been checked already."""
        melody = cls.__new__(cls)
        melody._hold(**fields)
        return melody

    def _hold(self, pitches: np.ndarray, **fields: Any) -> None:
        keys = pitches.astype(np.int64)
        keys.setflags(write=False)
        between = pitches.dtype.kind == "f" and np.count_nonzero(keys != pitches)
        vars(self).update(fields, pitches=pitches if between else keys)

    @property
    def optional_columns(self) -> dict[str, np.ndarray]:
        """The optional columns that this melody has."""
        return {name: column for name, column in vars(self).items() if name in OPTIONAL_COLUMNS}

    def replace(self, **changes: Any) -> "Melody":
        """A copy with some fields changed. With more or fewer notes, optional columns lapse."""
        if "pitches" in changes and len(_column("pitches", changes["pitches"])) != len(self):
            changes = dict.fromkeys(OPTIONAL_COLUMNS) | changes
        return Melody(**vars(self) | changes)

    def transposed(self, semitones: float) -> "Melody":
        """The same melody, higher or lower."""
        return self.replace(pitches=self.pitches + number("semitones", semitones))

    def faster(self, times: float) -> "Melody":
        """The same melody at another tempo: 2 is twice as fast."""
        times = number("times", times, low=0.001)
        return self.replace(onsets=self.onsets / times, durations=self.durations / times)

    def __len__(self) -> int:
        return len(self.pitches)

    def __getitem__(self, notes: slice) -> "Melody":
        if not isinstance(notes, slice):
            raise TypeError("Slice a melody, as in tune[2:6], or index its .pitches.")
        if (notes.step or 1) < 0:  # backwards, rests, metre and phrases are lost
            timing = dict.fromkeys(["onsets", *OPTIONAL_COLUMNS])
            return self.replace(
                pitches=self.pitches[notes], durations=self.durations[notes], **timing
            )
        fields = vars(self).items()
        return self.trusted(**{k: v[notes] if isinstance(v, np.ndarray) else v for k, v in fields})

    def _notes(self) -> tuple[tuple[float, ...], ...]:
        return tuple(self.pitches), tuple(self.onsets), tuple(self.durations)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Melody) and self._notes() == other._notes()

    def __hash__(self) -> int:
        return hash(self._notes())

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        names = [note_name(pitch) for pitch in self.pitches[:12]] + ["..."] * (len(self) > 12)
        return f"<Melody{title}, {len(self)} notes: {' '.join(names)}>"


def as_melody(role: str, melody: object) -> Melody:
    """`melody`, if it is one."""
    if not isinstance(melody, Melody):
        raise InputError(
            f"The {role} is of type {type(melody).__name__}, not a Melody. "
            'Make one with parse_melody("C4 D4 E4"), read_melody(path) or Melody([60, 62, 64]).'
        )
    return melody


def _column(name: str, values: ArrayLike) -> np.ndarray:
    try:
        column = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        column = np.array(np.nan)
    if column.ndim != 1 or not np.isfinite(column).all():
        raise InputError(
            f"The {name} are not a list of finite numbers. For note names, use parse_melody."
        )
    return column


def _shares(name: str, values: ArrayLike) -> np.ndarray:
    column = _column(name, values)
    _require((column >= 0) & (column <= 1), f"is outside 0 to 1 in {name}. Give values in between")
    return column.astype(np.float32)


def _require(sound: np.ndarray, fault: str) -> None:
    if not sound.all():
        raise InputError(f"Note {sound.argmin() + 1} {fault}.")
