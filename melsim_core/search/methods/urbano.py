"""The systems of Urbano, Lloréns, Morato and Sánchez-Cuadrado, as in their program MelodyShape."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import unknown, whole
from melsim_core.match.curves import areas, parabola_slopes, spline_slopes
from melsim_core.search import grams
from melsim_core.search.geometric import ALIGNMENT, Geometric, Prepared, Rows, equal
from melsim_core.search.grams import Census, distinct_rows
from melsim_core.search.index import cutoff
from melsim_core.search.method import Option
from melsim_core.track import Sung

PITCH_MEAN, TIME_MEAN = 2.1838, 0.4772  # the program's constants: typical areas of the two kinds
TIME_WEIGHT = 0.5 * PITCH_MEAN / TIME_MEAN

# Shape's score for the signs of the query's two intervals (down) against the tune's (along).
# In both, the order is: -- -0 -+ 0- 00 0+ +- +0 ++
FALL = [-0.5, -0.5, -1, -0.5, -0.5, -8, -1, -8, -8]
VALLEY = [-1, -0.5, -0.5, -8, -0.5, -0.5, -8, -8, -1]
PEAK = [-1, -8, -8, -0.5, -0.5, -8, -0.5, -0.5, -1]
RISE = [-8, -8, -1, -8, -0.5, -0.5, -1, -0.5, -0.5]
SHAPES = np.array([FALL, VALLEY, VALLEY, PEAK, VALLEY, VALLEY, PEAK, PEAK, RISE])

UNSEEN = {
    "unseen": Option(
        "free", "Unseen gap", "to skip a 3-gram that no tune has", None, ("free", "full"), True
    )
}
CURVE = {
    "curve": Option(
        "spline", "Curve", "a B-spline, or through the notes", None, ("spline", "onsets"), True
    )
}
VERSIONS = {
    "program": {"alignment": "hybrid", "unseen": "free", "curve": "spline"},
    "paper": {"alignment": "local", "unseen": "full", "curve": "onsets"},
}


def pitch_areas(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return areas(spline_slopes(x), spline_slopes(y))


def time_areas(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The areas between curves of duration ratios, and whether the two rhythms count as equal."""
    (x, x_rounded), (y, y_rounded) = np.hsplit(x, 2), np.hsplit(y, 2)
    return pitch_areas(np.diff(x), np.diff(y)), equal(x_rounded, y_rounded)


class Weighed(Geometric):
    """3-grams, weighed by rarity: with a share f, one scores 1 - f matched, and f - 1 skipped."""

    n, aspects, statistical = 3, (grams.intervals,), True
    declared = ALIGNMENT | UNSEEN

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.unseen = self.chosen("unseen")

    @abstractmethod
    def distances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """What a substitution costs."""

    def pairs(self, x: Rows, y: Rows, census: Census) -> list[np.ndarray]:
        steps = x[0][:, :2]
        match = 1 - np.maximum(census.shares(steps), 1 / census.total)
        return [np.where(equal(steps, y[0][:, :2]), match[:, None], -self.distances(x[0], y[0]))]

    def gaps(self, rows: np.ndarray, census: Census) -> np.ndarray:
        shares = census.shares(rows[:, :2])
        return np.where((shares == 0) & (self.unseen == "free"), -1 / census.total, shares - 1)


class Published(Weighed):
    """A system that the 2010 paper describes. `version="paper"` sets each option as it is there."""

    shorthands = {"version": ()}

    def _spelled_out(self, options: Mapping[str, Any]) -> dict[str, Any]:
        version = options.get("version")
        if "version" in options and version not in tuple(VERSIONS):
            raise unknown("version", version, VERSIONS)
        preset = {k: v for k, v in VERSIONS.get(str(version), {}).items() if k in self.declared}
        return preset | super()._spelled_out(options)


class Domain(Published):
    """A substitution costs the mean difference between the intervals."""

    name = "domain"

    def distances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (abs(x[:, :1] - y[:, 0]) + abs(x[:, 1:] - y[:, 1])) / 2


class PitchDeriv(Published):
    """A substitution costs the area between the slopes of the two pitch curves."""

    name, declared = "pitchderiv", ALIGNMENT | UNSEEN | CURVE

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.timed = self.chosen("curve") == "onsets"
        self.aspects = (grams.with_middles if self.timed else grams.intervals,)

    def distances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.timed:
            return areas(*(parabola_slopes(rows[:, :2], rows[:, 2]) for rows in (x, y)))
        return pitch_areas(x, y)

    def pairs(self, x: Rows, y: Rows, census: Census) -> list[np.ndarray]:
        """The same intervals in another rhythm are a match, less the area between their curves."""
        (table,) = super().pairs(x, y, census)
        if self.timed:
            table -= equal(x[0][:, :2], y[0][:, :2]) * self.distances(x[0], y[0])
        return [table]


class ParamDeriv(Weighed):
    """Our reconstruction: PitchDeriv, with the area between the time curves at Time's weight."""

    name, aspects = "paramderiv", (grams.with_ratios,)

    def distances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        (steps, step), (rhythms, rhythm) = distinct_rows(y[:, :2]), distinct_rows(y[:, 2:])
        time, same = time_areas(x[:, 2:], rhythms)
        pitch = pitch_areas(x[:, :2], steps)
        return pitch.take(step, axis=1) + (TIME_WEIGHT * time * ~same).take(rhythm, axis=1)


class Shape(Weighed):
    """A substitution costs little between shapes of one kind, and much between opposites."""

    name = "shape"

    def distances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        down, along = (np.sign(steps).astype(int) @ [3, 1] + 4 for steps in (x, y))
        return -SHAPES[down][:, along]


class Time(Geometric):
    """4-grams: pitch and rhythm each score a reward if equal, and else minus their area."""

    name, n, aspects, tie_n = "time", 4, (grams.intervals, grams.ratios), 4
    declared = ALIGNMENT

    def pairs(self, x: Rows, y: Rows, census: Census) -> list[np.ndarray]:
        pitch = np.where(equal(x[0], y[0]), 2 * PITCH_MEAN, -pitch_areas(x[0], y[0]))
        time, same = time_areas(x[1], y[1])
        return [pitch, TIME_WEIGHT * np.where(same, 2 * TIME_MEAN, -time)]

    def gaps(self, rows: np.ndarray, census: Census) -> np.ndarray:
        return -pitch_areas(rows, np.zeros((1, 3)))[:, 0]  # the area from a flat line


class ShapeTime(Time):
    """Shape picks the best `cutoff` tunes, and Time orders them. With no cutoff, it is Time."""

    name, tie_n = "shapetime", 3
    declared = ALIGNMENT | {
        "cutoff": Option(None, "Cutoff", "tunes that Shape picks", None, (None, 100, 10), True)
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        keep = self.options["cutoff"]
        self.keep = None if keep is None else whole("cutoff", keep)
        self.shape = Shape(alignment=self.options["alignment"])

    def automatic(self, name: str) -> str:
        return "none"

    def prepare(self, collection: Collection) -> Prepared:
        picker = self.shape.prepare(collection) if self.keep else None
        return super().prepare(collection)._replace(picker=picker)

    def scores(self, query: Sung, prepared: Prepared, threads: int) -> np.ndarray:
        if not self.keep:
            return super().scores(query, prepared, threads)
        shapes = self.shape.scores(query, prepared.picker, threads)
        kept = shapes >= cutoff(shapes, self.keep)
        return np.where(kept, super().scores(query, self.only(prepared, kept), threads), -np.inf)
