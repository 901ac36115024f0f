"""Representations: the ways to write a melody as a sequence that can be compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import Notes
from melsim_core.contour import require_pitches
from melsim_core.errors import InputError, number, unknown
from melsim_core.melody import Melody, as_melody, note_name, tidy

LARGEST_SYMBOL = 16_000  # so that the difference of two fits in 16 bits

# Each measure gives one value for every note of every tune. A value that looks back to the note
# before is meaningless at a tune's first note, and is dropped there.


def pitch(notes: Notes) -> np.ndarray:
    return notes.pitches


def interval(notes: Notes) -> np.ndarray:
    return notes.pitches - previous(notes.pitches)


def duration(notes: Notes) -> np.ndarray:
    return notes.durations


def ioi(notes: Notes) -> np.ndarray:
    """The inter-onset interval: the time until the next note. A last note's is its duration."""
    times = notes.durations.copy()
    times[:-1] = notes.onsets[1:] - notes.onsets[:-1]
    last = notes.offsets[notes.offsets > 0] - 1
    times[last] = notes.durations[last]
    return times


def previous(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[:1], values[:-1]])


def ratio(times: np.ndarray) -> np.ndarray:
    return times / previous(times)


def diatonic(semitones: np.ndarray) -> np.ndarray:
    """Scale steps, judged from the size alone: a second is 1, a third 2, a tritone a fourth."""
    octaves, rest = np.divmod(quantise(abs(semitones), 1), 12)
    return np.sign(semitones) * (7 * octaves + np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6])[rest])


def approximate(semitones: np.ndarray) -> np.ndarray:
    """0 for a unison, 1 for a second, 2 for a third and 3 for anything larger, with its sign."""
    return diatonic(semitones).clip(-3, 3)


class Feature(NamedTuple):
    measure: Callable[[Notes], np.ndarray]
    lag: int  # how many notes go by before its first value
    step: float  # its usual quantisation
    classify: Callable[[np.ndarray], np.ndarray] | None = None  # sorts the values into classes


PITCH_FEATURES = {
    "pitch": Feature(pitch, 0, 1),
    "interval": Feature(interval, 1, 1),
    "diatonic": Feature(interval, 1, 1, diatonic),
    "approximate": Feature(interval, 1, 1, approximate),
    "contour": Feature(interval, 1, 1, np.sign),
}
RHYTHM_FEATURES = {
    "ioi": Feature(ioi, 0, 0.25),
    "ioi_ratio": Feature(lambda notes: ratio(ioi(notes)), 1, 0.25),
    "log_ioi_ratio": Feature(lambda notes: np.log2(ratio(ioi(notes))), 1, 1),
    "duration": Feature(duration, 0, 0.25),
    "duration_ratio": Feature(lambda notes: ratio(duration(notes)), 1, 0.25),
    "log_duration_ratio": Feature(lambda notes: np.log2(ratio(duration(notes))), 1, 1),
}
FEATURES = PITCH_FEATURES | RHYTHM_FEATURES


def quantise(values: np.ndarray, step: float) -> np.ndarray:
    """The nearest whole number of steps. Halves round away from 0, despite rounding errors."""
    steps = np.minimum(abs(values) / step + (0.5 + 1e-9), LARGEST_SYMBOL)
    return np.copysign(steps, values).astype(np.int16)


def feature_names(features: str | Sequence[str]) -> tuple[str, ...]:
    """The one or two names in "interval" or "interval+ioi", pitch first."""
    parts = features if isinstance(features, list | tuple) else str(features).split("+")
    names = [str(part).strip().lower() for part in parts]
    for name in names:
        if name not in FEATURES:
            raise unknown("feature", name, FEATURES)
    if not names or len({name in RHYTHM_FEATURES for name in names}) < len(names):
        raise InputError(
            f"features is {features!r}. Give one feature, or one of pitch and one of rhythm, "
            'such as "interval+log_ioi_ratio".'
        )
    return tuple(sorted(names, key=lambda name: name in RHYTHM_FEATURES))


@dataclass(frozen=True)
class Representation:
    """A feature, or a pair of them, each with its quantisation step (None for the usual one)."""

    names: tuple[str, ...]
    steps: tuple[float | None, ...]

    @classmethod
    def of(
        cls,
        features: str | Sequence[str],
        pitch_step: float | None = None,
        rhythm_step: float | None = None,
    ) -> "Representation":
        for name, step in ("pitch_step", pitch_step), ("rhythm_step", rhythm_step):
            if step is not None:
                number(name, step, low=0.01)
        names = feature_names(features)
        return cls(names, tuple(pitch_step if n in PITCH_FEATURES else rhythm_step for n in names))

    @property
    def features(self) -> list[tuple[Feature, float]]:
        """Each feature with the step in force."""
        pairs = zip(self.names, self.steps, strict=True)
        return [(FEATURES[name], step or FEATURES[name].step) for name, step in pairs]

    @property
    def lag(self) -> int:
        """Element k describes note k + lag. In a pair, the longer feature loses its first value."""
        return max(FEATURES[name].lag for name in self.names)

    def encode(self, notes: Notes) -> np.ndarray:
        """A whole number for each note (down) and feature (across), lagging notes included."""
        symbols = np.empty((len(notes.pitches), len(self.names)), np.int16)
        for k, (feature, step) in enumerate(self.features):
            steps = quantise(feature.measure(notes), step)
            symbols[:, k] = feature.classify(steps * step) if feature.classify else steps
        return symbols

    def symbols(self, melody: Melody) -> np.ndarray:
        """One melody's symbols: a row for each element."""
        return self.encode(Notes.of(melody))[self.lag :]

    def values(self, symbols: np.ndarray) -> list[Any]:
        """What the symbols stand for, in semitones or beats: numbers, or pairs of them."""
        return _listed(symbols * [1 if f.classify else step for f, step in self.features])

    def labels(self, symbols: np.ndarray) -> list[str]:
        """The symbols as a matrix's headings."""
        rows = [row if isinstance(row, tuple) else (row,) for row in self.values(symbols)]
        return [" ".join(map(_label, self.names, row)) for row in rows]


def represent(
    melody: Melody,
    features: str | Sequence[str] = "interval",
    pitch_step: float | None = None,
    rhythm_step: float | None = None,
) -> list[Any]:
    """A melody as a list of values: exact, unless you give a step to round them to.

    >>> tune = Melody([67, 69, 71, 67], durations=[1, 0.5, 0.5, 1])
    >>> represent(tune, "interval")
    [2, 2, -4]
    >>> represent(tune, "pitch+ioi_ratio")
    [(69, 0.5), (71, 1), (67, 2)]
    """
    representation = Representation.of(features, pitch_step, rhythm_step)
    require_pitches(melody, "+".join(representation.names))
    notes, columns = Notes.of(as_melody("melody", melody)), []
    for name, step in zip(representation.names, representation.steps, strict=True):
        feature = FEATURES[name]
        values = quantise(feature.measure(notes), step) * step if step else feature.measure(notes)
        columns.append(feature.classify(values) if feature.classify else values)
    return _listed(np.column_stack(columns)[representation.lag :])


def _listed(table: np.ndarray) -> list[Any]:
    rows = [tuple(map(tidy, row)) for row in table.round(9).tolist()]
    return [row[0] if len(row) == 1 else row for row in rows]


def _label(name: str, value: float) -> str:
    if name == "pitch":
        return note_name(value)
    if name == "contour":
        return "=↑↓"[int(value)]
    return f"{value:+g}" if value and name in PITCH_FEATURES else f"{value:.3g}"
