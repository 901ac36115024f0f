"""Lesson 07's widget: two n-grams to drag, their curves, and what each system makes of them."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.polynomial.polynomial import polyval

from melsim_core.errors import InputError
from melsim_core.match.curves import along, areas, parabola_slopes, spline_points, spline_slopes
from melsim_core.melody import Melody
from melsim_core.search.index import Index
from melsim_core.search.method import method
from melsim_core.ui.base import Panel, View, Wiring, button, row, script, stylesheet
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.fields import as_tune, or_default
from melsim_core.ui.plots import Picture, heading
from melsim_core.ui.theme import COLOURS

U = np.linspace(0, 1, 41)
LENGTHS = (0.5, 2)  # in beats: the shortest and longest that a note can be dragged to
KINDS = {  # how many notes each kind of curve has, and the systems that use it
    "B-spline, 3 notes": (3, ["domain", "pitchderiv", "paramderiv", "shape"]),
    "B-spline, 4 notes": (4, ["time"]),
    "Through the notes": (3, [method("pitchderiv", curve="onsets")]),
}


class CurvesView(View):
    """Sends "move" with a role, a note's number, and its new pitch and length."""

    _esm, _css = script("sound", "roll", "curves"), stylesheet("curves")


class Curves(Panel):
    """Drag the notes of a `query` n-gram and a `tune` n-gram, each of three or four notes.

    A match is weighed by its rarity in `collection`, or in the default one.
    """

    def __init__(
        self,
        query: Melody | str = "B4 Bb4 B4 G4",
        tune: Melody | str = "F#5 C#5 D5 E5",
        collection: Iterable[Melody] | None = None,
    ) -> None:
        self._first = {"query": _four(as_tune(query)), "tune": _four(as_tune(tune))}
        self._counts = Index(or_default(collection), "domain")
        self._wiring, self.view, self.table = Wiring(), CurvesView(), TableView()
        self.kind = self._wiring.watch(widgets.ToggleButtons(options=KINDS), lambda _: self._show())
        self.view.on("move", self.move)
        super().__init__(row(self.kind, button("Reset", self.reset)), self.view, self.table)
        self.reset()

    def reset(self) -> None:
        self.notes = dict(self._first)
        with self._wiring.quietly():
            self.kind.index = 0
        self._show()

    def move(self, role: str, note: int, pitch: float, beats: float) -> None:
        """Give a note of the "query" or the "tune" another pitch and length."""
        pitches, durations = self.notes[role].pitches.copy(), self.notes[role].durations.copy()
        pitches[note], durations[note] = np.clip(pitch, *self._range()), np.clip(beats, *LENGTHS)
        self.notes[role] = Melody(pitches, durations)
        self._show()

    def _range(self) -> tuple[float, float]:
        pitches = np.concatenate([melody.pitches for melody in self._first.values()])
        return max(int(pitches.min()) - 4, 0), min(int(pitches.max()) + 4, 127)

    def _show(self) -> None:
        n, systems = self.kind.value
        grams = {role: melody[:n] for role, melody in self.notes.items()}
        through = self.kind.label == "Through the notes"
        curves, slopes = zip(*(_curve(gram, through) for gram in grams.values()), strict=True)
        charts = [_chart("Slope of the pitch curves", slopes)]
        if not through:
            ratios = np.array([gram.durations / gram.durations[0] for gram in grams.values()])
            charts.append(_chart("Slope of the length curves", spline_slopes(np.diff(ratios))))
        self.view.data = {
            "notes": {
                role: np.column_stack([gram.onsets, gram.durations, gram.pitches]).tolist()
                for role, gram in grams.items()
            },
            "curves": dict(zip(grams, curves, strict=True)),
            "charts": charts,
            "range": self._range(),
            "lengths": LENGTHS,
        }
        pair = grams["query"], grams["tune"]
        ways = {
            each.description: each.align(*pair, self._counts.prepared).candidates(1, 1)[0]
            for each in map(method, systems)
        }
        self.scores = {name: way.gain for name, way in ways.items()}
        cells = [Cell(f"{w.kind}: {w.gain:.2f}".replace("-", "−"), w.kind) for w in ways.values()]
        self.table.show([["system", *ways], ["the pair scores", *cells]])

    def picture(self) -> Picture:
        picture, data = Picture(9, 3.2), self.view.data
        axes = picture.subplot_mosaic("ab;cc", height_ratios=[4, 1])
        chart = data["charts"][0]
        for (role, notes), style in zip(data["notes"].items(), ("-", "--"), strict=True):
            axes["a"].plot(*np.array(notes).T[::2], "o:", color=COLOURS[role], lw=1)
            axes["a"].plot(*np.array(data["curves"][role]).T, style, color=COLOURS[role], lw=3)
            axes["b"].plot(U, chart[role], style, color=COLOURS[role], lw=3, label=role)
        axes["b"].fill_between(
            U, chart["query"], chart["tune"], color=COLOURS["substitution"], alpha=0.4
        )
        axes["b"].legend()
        heading(axes["a"], "The notes and their curves: pitch against beats")
        heading(axes["b"], f"{chart['title']}: area {chart['area']:.2f}")
        self.table.draw(axes["c"])
        return picture

    def __repr__(self) -> str:
        return "<" + ", ".join(f"{name} {score:.2f}" for name, score in self.scores.items()) + ">"


def _four(melody: Melody) -> Melody:
    """Four notes, of which a 3-gram uses the first three."""
    if len(melody) not in (3, 4):
        raise InputError(f"An n-gram here has 3 or 4 notes, not {len(melody)}. Give a slice.")
    notes = np.minimum(np.arange(4), len(melody) - 1)
    return Melody(melody.pitches[notes].round(), melody.durations[notes].clip(*LENGTHS))


def _curve(gram: Melody, through: bool) -> tuple[list[list[float]], np.ndarray]:
    """Points to draw, as beats and pitches, and the slope that the systems compare."""
    steps = np.diff(gram.pitches)[None].astype(float)
    if through:
        slope = parabola_slopes(steps, gram.onsets[1:2] / gram.onsets[2])[0]
        points = U * gram.onsets[2], along(gram.pitches[0], 2 * slope, U)
    else:
        slope = spline_slopes(steps)[0]
        points = spline_points(gram.onsets, U), spline_points(gram.pitches, U)
    return np.column_stack(points).round(3).tolist(), slope


def _chart(title: str, slopes: Any) -> dict[str, Any]:
    query, tune = np.array(slopes, float)
    lines = {"query": polyval(U, query).tolist(), "tune": polyval(U, tune).tolist()}
    return {"title": title, "area": areas(query[None], tune[None]).item(), **lines}
