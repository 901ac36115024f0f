"""Lesson 06's widgets: which n suits which singer, and what a filter loses and saves."""

import time
from collections.abc import Iterable, Sequence
from functools import cache
from threading import Event

import numpy as np

from melsim_core.collection import Collection
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Evaluation, Query, as_queries, evaluate
from melsim_core.search.index import Index
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.singer import Singer
from melsim_core.ui.base import Message, Panel, button, row
from melsim_core.ui.cells import Line, LinesView, Range
from melsim_core.ui.controls import MethodControls, Sliders, dropdown
from melsim_core.ui.evidence import Explanation
from melsim_core.ui.fields import or_default, songs_to_offer
from melsim_core.ui.measuring import Chart
from melsim_core.ui.plots import Picture, draw_text
from melsim_core.ui.results import RankingView
from melsim_core.ui.worker import Worker

LENGTHS = range(1, 11)
ERRORS = (0, 0.5, 1, 2)  # as multiples of the usual singer's rates
QUERIES = 100


class NGrams(Panel):
    """One simulated query's n-grams lit up in a hit, beside the MRR for each n and each singer."""

    def __init__(
        self, collection: Iterable[Melody] | None = None, method: Method | str = "tfidf"
    ) -> None:
        self.collection, self._first = or_default(collection), named(method)
        self._mrr: dict[tuple[Method, float], float] = {}
        self._queries = cache(
            lambda errors: Singer().scaled(errors).queries(self.collection, QUERIES, kinds="good")
        )
        self.controls = MethodControls(self._first, self._search, ["features", "n", "score"])
        titles = [(title, id) for id, title in songs_to_offer(self.collection).items()]
        errors = ("Errors", 0.5, 0, 2, 0.25, "the singer's error rates, as a multiple of the usual")
        self.sliders = Sliders(
            self._sing, resettable=False, song=dropdown("Song", titles), errors=errors
        )
        self.sliders.box.children += (row(button("Reset", self.reset)),)
        self.ranking, self.chart, self.explanation = RankingView(), LinesView(), Explanation()
        self.ranking.on("choose", self.choose)
        self._worker = Worker(self.controls.message)
        middle = row(self.ranking, self.chart, style="ms-halves")
        boxes = self.controls.basic, self.sliders.box, self.controls.message
        super().__init__(*boxes, middle, self.explanation)
        self.reset()

    def choose(self, position: int) -> None:
        """Light up the n-grams in the tune at this place in the collection."""
        query, tune = self.query.melody, self.collection[position]
        self.ranking.show(self.collection, self.index.scores(query), self.query.answers, position)
        evidence = self.index.align(query, tune)
        self.explanation.show(evidence, *self.index.method.elements(query, tune, evidence))

    def reset(self) -> None:
        self.index = Index(self.collection, self._first)
        self.controls.show(self._first)
        self.sliders.reset()

    def _sing(self, song: str, errors: float) -> None:
        self.errors, self.query = (
            errors,
            Singer().scaled(errors).sing(self.collection[song], start=0),
        )
        self._search(self.index.method)

    def _search(self, method: Method) -> None:
        self._worker.stop()
        self.index = Index(self.collection, method)
        self.choose(self.collection.position(self.query.answers[0]))
        self._worker.start(self._measure)

    def _measure(self, cancel: Event) -> None:
        """Fill in the chart, beginning with the present n."""
        method, errors = self.index.method, self.errors
        singers, now = sorted({*ERRORS, errors}), method.options["n"]
        settings = {n: method.replace(n=n) for n in LENGTHS}
        for n in sorted(settings, key=lambda n: abs(n - now)):
            for each in (e for e in singers if (settings[n], e) not in self._mrr):
                index = Index(self.collection, settings[n], threads=1)
                result = evaluate(index, self._queries(each), cancel=cancel)
                if not result.complete:
                    return
                self._mrr[settings[n], each] = result.mrr
            lines = [
                Line(
                    f"errors × {e:g}",
                    [self._mrr.get((m, e)) for m in settings.values()],
                    e == errors,
                )
                for e in singers
            ]
            self.chart.show(LENGTHS, lines, now, f"MRR of {QUERIES} simulated queries, against n")

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture = Picture(9, 4.4)
        axes = picture.subplot_mosaic("ab;cc", height_ratios=[3, 1])
        draw_text(axes["a"], self.ranking.table())
        self.chart.draw(axes["b"])
        self.explanation.draw(axes["c"])
        return picture

    def __repr__(self) -> str:
        return f"{self.index.method}\n{self.ranking.table()}"


class Shortlist(Chart):
    """Filter with n-grams, then rank the shortlist: the answers lost, and the time saved."""

    def __init__(
        self, collection: Iterable[Melody] | None = None, queries: Iterable[Query] | None = None
    ) -> None:
        self.collection, self.message = or_default(collection), Message()
        given = Singer().queries(self.collection, 40) if queries is None else queries
        self.queries, self._worker = as_queries(given), Worker(self.message)
        self._whole: dict[str, tuple[Evaluation, float]] = {}
        keep = ("Keep", 500, 10, 2000, 10, "tunes on the shortlist")
        then = dropdown("Then", ["dtw", "local", "time"], "the method that ranks them")
        super().__init__(Sliders(self._start, keep=keep, then=then))
        self.children += (self.message,)

    def _start(self, keep: int, then: str) -> None:
        def job(cancel: Event) -> None:
            filtered = named("filtered", keep=keep, then=then)
            self.result, seconds = _timed(self.collection, filtered, self.queries, cancel)
            if not cancel.is_set():
                self._show(then, seconds)
            if then not in self._whole:
                whole = _timed(self.collection, named(then), self.queries, cancel)
                if whole[0].complete:
                    self._whole[then] = whole
                if not cancel.is_set():
                    self._show(then, seconds)

        self._worker.stop()
        searching = {"caption": f"Searching with {then}, on shortlists of {keep:,}…"}
        self.chart.data = {"ranges": [], "line": 1} | self.chart.data | searching
        self._worker.start(job)

    def _show(self, then: str, seconds: float) -> None:
        recall = float(np.mean([rank.right > 0 for rank in self.result.ranks]))
        bars = [("Answer kept", recall, "match", f"{recall:.0%} of the queries")]
        bars.append(("MRR, filtered", self.result.mrr, "query", f"{self.result.mrr:.3f}"))
        if then in self._whole:
            whole, theirs = self._whole[then]
            bars.append(("MRR, all tunes", whole.mrr, "tune", f"{whole.mrr:.3f}"))
            for label, each, role in ("filtered", seconds, "query"), ("all tunes", theirs, "tune"):
                share = each / max(seconds, theirs)
                bars.append((f"Time, {label}", share, role, f"{each * 1000:.2f} ms a query"))
        ranges = [Range(label, 0, value, value, role, note) for label, value, role, note in bars]
        caption = f"{self.result.method.description}: the answer is kept for {recall:.0%}"
        self.chart.show(ranges, 1, f"{caption} of {self.result.extent}")

    def picture(self) -> Picture:
        self._worker.wait()
        return super().picture()


def _timed(
    tunes: Collection, method: Method, queries: Sequence[Query], cancel: Event
) -> tuple[Evaluation, float]:
    """The result on one thread, and the seconds that each query took."""
    index = Index(tunes, method, threads=1)
    index.scores(queries[0].melody)  # so that no compiling is counted
    start = time.perf_counter()
    return evaluate(index, queries, cancel=cancel), (time.perf_counter() - start) / len(queries)
