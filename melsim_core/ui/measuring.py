"""Lesson 04's widgets: what MRR rewards, and how far a sample of queries can be trusted."""

from typing import Any

import numpy as np

from melsim_core.errors import InputError
from melsim_core.search.evaluation import Evaluation
from melsim_core.search.measures import Rank, bootstrap, mrr, reciprocal_rank, top_k
from melsim_core.ui.base import Panel, button
from melsim_core.ui.cells import Range, RangesView
from melsim_core.ui.controls import Sliders
from melsim_core.ui.plots import Picture


class Chart(Panel):
    """Sliders above a chart of ranges."""

    def __init__(self, sliders: Sliders) -> None:
        self.sliders, self.chart = sliders, RangesView()
        super().__init__(sliders.box, self.chart)
        sliders.reset()

    def picture(self) -> Picture:
        picture = Picture(8, 1.6 + 0.08 * len(self.chart.ranges))
        self.chart.draw(picture.subplots())
        return picture

    def __repr__(self) -> str:
        return f"<{self.chart.data['caption']}>"


class Ranks(Chart):
    """Five queries' ranks, and the measures that follow. They start as in Dannenberg's lecture."""

    def __init__(self) -> None:
        ranks: dict[str, Any] = {
            name: (f"Query {name}", rank, 1, 40, 1, "the rank of its right answer")
            for name, rank in zip("ABCDE", [3, 1, 2, 20, 10], strict=True)
        }
        tied = (
            "B ties with",
            0,
            0,
            20,
            1,
            "how many wrong tunes have the same score as B's answer",
        )
        super().__init__(Sliders(self._measure, **ranks, tied=tied))

    def _measure(self, tied: int, **places: int) -> None:
        ranks = {name: Rank(place, 1 + tied * (name == "B")) for name, place in places.items()}
        shares = {name: reciprocal_rank(rank) for name, rank in ranks.items()}
        bars = [
            Range(f"{name}: rank {ranks[name]}", 0, share, share, note=f"counts {share:.3f}")
            for name, share in shares.items()
        ]
        mean = mrr(ranks.values())
        self.chart.show(bars, mean, f"MRR {mean:.3f} (dashed), top-10 {top_k(ranks.values()):.0%}")


class Samples(Chart):
    """Twenty smaller experiments, each on queries drawn from one large evaluation."""

    def __init__(self, evaluation: Evaluation) -> None:
        if not isinstance(evaluation, Evaluation) or not evaluation.ranks:
            raise InputError("There are no results to draw from. Give the result of ms.evaluate.")
        self._evaluation, self._seed = evaluation, 0
        count = ("Queries", 20, 5, 320, 5, "in each experiment")
        super().__init__(Sliders(self._draw, button("Draw again", self._again), count=count))

    def _again(self) -> None:
        self._seed += 1
        self.sliders.send()

    def _draw(self, count: int) -> None:
        truth, ranges = self._evaluation.mrr, []
        random = np.random.default_rng(self._seed)
        for sample in random.choice(self._evaluation.reciprocal_ranks, (20, count)):
            low, high = bootstrap(sample, resamples=400)
            role, note = ("query", "") if low <= truth <= high else ("deletion", "✗ misses")
            ranges.append(Range("", low, high, sample.mean(), role, note))
        width, hits = np.mean([r.high - r.low for r in ranges]), sum(not r.note for r in ranges)
        caption = f"{hits} of 20 intervals hold the full set's MRR (dashed). Mean width {width:.2f}"
        self.chart.show(ranges, truth, caption)
