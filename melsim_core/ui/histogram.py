"""Lesson 12's widget: reshape a histogram, and watch the scores, a matrix and the MRR follow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query, as_queries
from melsim_core.search.fitted import examples as with_answers
from melsim_core.search.index import Index
from melsim_core.search.method import Method
from melsim_core.search.methods.probabilistic import Probabilistic
from melsim_core.search.mistakes import DOUBLINGS, SEMITONES, SETTINGS, Mistakes
from melsim_core.track import Sung
from melsim_core.ui.base import View, Wiring, button, row, script, stylesheet
from melsim_core.ui.controls import dropdown
from melsim_core.ui.explorer import Explorer
from melsim_core.ui.plots import heading
from melsim_core.ui.theme import COLOURS

EXAMPLES = 50  # simulated queries to count again


class Chart(NamedTuple):
    field: str  # of Mistakes
    bins: np.ndarray
    axis: str
    score: str
    role: str


CHARTS = {
    "Pitch errors": Chart(
        "pitch_errors", SEMITONES, "error in semitones", "log₂ P(error)", "substitution"
    ),
    **{
        field.replace("_", " ").capitalize(): Chart(
            field, DOUBLINGS, "error in doublings", "log₂ P(error)", "substitution"
        )
        for field in SETTINGS
    },
    "Insertions": Chart(
        "inserted_intervals", SEMITONES, "the extra interval", "its score", "insertion"
    ),
    "Deletions": Chart(
        "deleted_intervals", SEMITONES, "the skipped interval", "its score", "deletion"
    ),
}


class BarsView(View):
    """Counts to drag, over their scores. Sends "reshape" with all the counts."""

    _esm, _css = script("histogram"), stylesheet("histogram")
    needs_kernel = True


class Histogram(Explorer):
    """An explorer for `probabilistic`, whose controls are the bars of its histograms.

    **Recount** does one round of learning on `examples`, which by default are simulated, and are
    not the queries that the MRR is measured on. The reshaped method is in `.method`.
    """

    _counted: Mistakes  # before any reshaping: it sets the charts' scales

    _widths = (1.3, 1.0)

    def __init__(
        self,
        collection: Iterable[Melody] | None = None,
        method: Method | str = "probabilistic",
        query: Query | Sung | str | None = None,
        queries: Iterable[Query] | int = 100,
        examples: Iterable[Query] | None = None,
    ) -> None:
        self._examples = None if examples is None else as_queries(examples)
        self.bars, self._wiring = BarsView(), Wiring()
        self.bars.on("reshape", self._dragged)
        self.chart = self._wiring.watch(dropdown("Histogram", list(CHARTS)), lambda _: self._draw())
        self._place = widgets.HTML(_dom_classes=["ms-text"])
        super().__init__(collection, method, query, queries)
        tools = row(
            self.chart,
            button("Flatten", self.flatten, "Make every bar the same height"),
            button("Sharpen", self.sharpen, "Keep only the bar at 0"),
            button("Recount", self.recount, "Align examples with these scores, and count again"),
        )
        top = row(widgets.VBox([tools, self.bars]), self.scores, style="ms-histogram")
        self.children = self.field.box, top, self.controls.message, self._place, self.detail

    @property
    def counts(self) -> np.ndarray:
        """The heights of the bars that are showing."""
        return getattr(_probabilistic(self.method).model, CHARTS[self.chart.value].field)

    def reshape(self, counts: Sequence[float] | np.ndarray) -> None:
        """Give the bars that are showing these heights."""
        with self.controls.message.catching():
            fields: dict[str, Any] = {CHARTS[self.chart.value].field: counts}
            model = replace(_probabilistic(self.method).model, **fields)
            self.use(self.method.replace(model=model))

    def flatten(self) -> None:
        self.reshape(np.full(len(self.counts), self.counts.mean()))

    def sharpen(self) -> None:
        self.reshape(self.counts.sum() * (CHARTS[self.chart.value].bins == 0))

    def recount(self) -> None:
        """Replace every histogram by what the present scores find in the examples."""
        with self.controls.message.catching():
            self._counted = Mistakes.counted(self._pairs, self.method)
            self.use(self.method.replace(model=self._counted))

    def reset(self) -> None:
        with self._wiring.quietly():
            self.chart.index = 0
        self._counted = _probabilistic(self._first[0]).model
        super().reset()
        self.pin()

    @cached_property
    def _pairs(self) -> list[tuple[Melody, Melody]]:
        queries = self._examples or self.singer.queries(self.collection, EXAMPLES, 1, "good")
        return with_answers(self.collection, queries)

    def _dragged(self, counts: Sequence[float]) -> None:
        """The browser waits for an answer, so it gets one even if nothing has changed."""
        self.reshape(counts)
        self.bars.send({})

    def _search(self, index: Index, query: Query, chosen: int | None) -> None:
        _probabilistic(index.method)
        super()._search(index, query, chosen)
        right = [line for line in self.ranking.data["rows"] if line["right"]]
        line = (right or self.ranking.data["rows"])[0]
        which = "This query's tune" if right else "The best tune"
        self._place.value = (
            f"{which} scores <b>{line['score']:g} bits</b>, "
            f"and has rank <b>{line['rank']}</b> of {len(self.collection):,}."
        )
        self._draw()

    def _draw(self) -> None:
        chart, method = CHARTS[self.chart.value], _probabilistic(self.method)
        even = np.column_stack([chart.bins, 0 * chart.bins])  # as long as the note before
        if chart.role == "substitution":
            scores = method.odds.logs[chart.field]
        else:
            scores = method.gap_scores(even, even)[chart.role == "deletion"]
        self.bars.data = {
            **chart._asdict(),
            "bins": chart.bins.tolist(),
            "counts": self.counts.tolist(),
            "scores": scores.round(1).tolist(),
            "most": max(getattr(self._counted, chart.field).sum(), 10),
        }

    def _draw_left(self, axes: Axes) -> None:
        _draw_bars(axes, self.bars.data)

    def __repr__(self) -> str:
        return f"<Histogram of {self.chart.value.lower()}: {self.counts.sum():,.0f} notes>"


def _probabilistic(method: Method) -> Probabilistic:
    if not isinstance(method, Probabilistic):
        raise InputError(f'{method.name} has no histograms. Give ms.method("probabilistic").')
    return method


def _draw_bars(axes: Axes, data: dict[str, Any]) -> None:
    bins = data["bins"]
    bars = axes.bar(bins, data["counts"], 0.85 * (bins[1] - bins[0]), color=COLOURS[data["role"]])
    axes.bar_label(bars, [f"{score:.0f}" for score in data["scores"]], fontsize=7)
    axes.set(xlabel=data["axis"], ylabel="notes")
    axes.spines[["top", "right"]].set_visible(False)
    heading(axes, f"Over each bar: {data['score']}, in bits")
