"""The explorer: move a cost, and watch a matrix, a ranking and the MRR change together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from html import escape
from threading import Event
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Evaluation, Query, as_queries, evaluate
from melsim_core.search.index import Hit, Index
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.parsons import contour_notice, suited
from melsim_core.search.singer import Singer
from melsim_core.track import Sung
from melsim_core.ui.base import Panel, button, row
from melsim_core.ui.controls import MethodControls, Sliders
from melsim_core.ui.detail import Detail, Notice
from melsim_core.ui.fields import MelodyField, as_query, or_default, songs_to_offer
from melsim_core.ui.plots import Picture, draw_text, heading
from melsim_core.ui.results import RankingView, ScoreView
from melsim_core.ui.worker import Worker

FIRST_TAKE = 3  # the seed of the opening query: a middling performance, which costs can help
FEW_NOTES = 10_000  # any method searches a collection of this many at once
SINGER = {
    "pitch": ("Wrong pitch", 0, 0.6, 0.01, "the chance that a note is off"),
    "modulation": ("Key slip", 0, 0.6, 0.01, "the chance that the key slips at a note"),
    "rhythm": ("Wrong length", 0, 0.6, 0.01, "the chance that a note is too long or short"),
    "tempo": ("Tempo change", 0, 0.6, 0.01, "the chance that the speed changes at a note"),
    "insertion": ("Extra note", 0, 0.6, 0.01, "the chance of an extra note"),
    "deletion": ("Missed note", 0, 0.6, 0.01, "the chance that a note is left out"),
    "merging": ("Merged note", 0, 1, 0.01, "the chance that a repeated note is run into the last"),
    "jitter": ("Loose timing", 0, 0.6, 0.01, "how far every note's length strays"),
    "notes": ("Notes", 4, 40, 1, "how many notes of the tune are sung"),
}


class Explorer(Panel):
    """Search `collection` (by default the songbook and Essen) for one query and for a set of them.

    `query` is a melody, typed notes or a Query; by default the singer sings the first tune.
    `queries` is a number of simulated ones, or a list of your own. The current setting is in
    `.method`, `.singer` and `.code`, and its `.evaluation` in full once that is done. Any
    `offered` queries are listed by name, in place of songs for the singer.
    """

    _widths = (1.0, 1.1)  # in the still picture: of the left side, and of the explanation
    pinned: Evaluation | None
    _pinning: tuple[Index, Sequence[Query]] | None  # what was pinned before its result was in

    def __init__(
        self,
        collection: Iterable[Melody] | None = None,
        method: Method | str = "local",
        query: Query | Sung | str | None = None,
        queries: Iterable[Query] | int = 100,
        singer: Singer | None = None,
        seed: int = 0,
        offered: Mapping[str, Query] | None = None,
    ) -> None:
        self.collection = tunes = or_default(collection)
        self._given = as_queries(queries) if isinstance(queries, Iterable) else queries
        self._first = named(method), singer or Singer(), query
        self._seed, self._queries = seed, lru_cache(maxsize=2)(self._query_set)
        self._queries(self._first[1])  # so that a bad count or seed is an error here and now
        self._result: Evaluation | None = None
        self._offered = offered or {}
        self._scored: tuple[Index, Query, np.ndarray] | None = None
        self.controls = MethodControls(named(method), self._set_method)
        rates = {
            name: (label, getattr(self._first[1], name), *rest)
            for name, (label, *rest) in SINGER.items()
        }
        self.singing = Sliders(self._set_singer, resettable=False, **rates)
        self._worker, self._searcher = (Worker(self.controls.message) for _ in range(2))
        self.ranking, self.scores = RankingView(), ScoreView()
        self.detail, self.notice = Detail(compact=True), Notice()
        self.explanation, self.view = self.detail.explanation, self.detail.explanation.matrix
        self.ranking.on("choose", self.choose)
        self.scores.on("query", self._take)

        self.field = MelodyField(
            "Query",
            {name: name for name in self._offered} or songs_to_offer(tunes),
            (lambda name: self._ask(self._offered[name], echo=True)) if offered else self._sing,
            lambda melody: self._ask(Query(melody, ())),
            button("Sing again", self._sing_again, "The simulated singer has another go"),
            button("Pin", self.pin, "Keep this result, to compare others with"),
            button("Reset", self.reset),
        )
        pages = {
            "Method": self.controls.basic,
            "More": self.controls.more,
            "Singer": self.singing.box,
        }
        if isinstance(self._given, tuple):
            del pages["Singer"]
        tabs = widgets.Tab(list(pages.values()), titles=list(pages))
        self._code = widgets.HTML(_dom_classes=["ms-code"])
        top = row(tabs, self.ranking, self.scores, style="ms-explorer")
        below = self.controls.message, self.detail, self._code
        super().__init__(self.field.box, self.notice, top, *below)
        self.reset()

    @property
    def method(self) -> Method:
        return self.index.method

    @property
    def queries(self) -> Sequence[Query]:
        return self._queries(self.singer)

    @property
    def evaluation(self) -> Evaluation:
        """The result of the current setting on the query set."""
        self._worker.wait()
        return self._result or evaluate(self.index, self.queries)

    @property
    def code(self) -> str:
        """Python that repeats this evaluation, given the collection as `songs`."""
        lines = [f"method = {self.method}"]
        if not isinstance(self._given, tuple):
            lines.append(
                f"queries = {self.singer}.queries(songs, {self._given}, seed={self._seed})"
            )
        return "\n".join([*lines, "ms.evaluate(ms.Index(songs, method), queries)"])

    def hits(self, top: int = 10) -> list[Hit]:
        """The ranking that shows, as far down as this."""
        return self.index.suiting(self.query.melody).search(self.query.melody, top)

    def use(self, method: Method | str) -> None:
        """Load a method into the controls, and search with it."""
        self._set_method(named(method))
        self.controls.show(self.method)
        self._searcher.wait()

    def pin(self) -> None:
        """Keep the current result, to see which queries rise and fall from here."""
        if self._result and self._result.complete:
            self.pinned, self._pinning = self._result, None
            self.scores.show(self._result, self.pinned, self.collection)
        else:
            self._pinning = self.index, self.queries
            self._measure()

    def choose(self, position: int) -> None:
        """Show the alignment with the tune at this place in the collection."""
        with self.field.message.catching():
            self._search(self.index, self.query, position)

    def reset(self) -> None:
        """Go back to how the explorer opened."""
        method, self.singer, query = self._first
        self._worker.stop()
        self._drop_search()
        self.pinned = self._pinning = None
        self.index = Index(self.collection, method)
        self.controls.show(method)
        self.singing.restore()
        self._attempt, self._song = FIRST_TAKE, ""
        if query is not None:
            self._ask(query if isinstance(query, Query) else Query(as_query(query), ()), echo=True)
        elif isinstance(self._given, tuple):
            usable = (each for each in self._given if _searchable(method, each))
            self._ask(next(usable, self._given[0]), echo=True)
        else:
            self._sing(self.collection.ids[int(np.argmax(self.collection.lengths > 1))])
        self._measure()

    def _query_set(self, singer: Singer) -> Sequence[Query]:
        if isinstance(self._given, tuple):
            return self._given
        return singer.queries(self.collection, self._given, self._seed)

    def _set_method(self, method: Method) -> None:
        self._worker.stop()
        self.scores.busy = True
        try:
            self._search(Index(self.collection, method), self.query, self._chosen)
        finally:
            self._measure()

    def _set_singer(self, **rates: Any) -> None:
        self._worker.stop()
        self.singer = replace(self.singer, **rates)
        with self.field.message.catching():
            if self._song:
                self._sing(self._song)
        self._measure()

    def _sing(self, id: str) -> None:
        self._ask(self.singer.sing(self.collection[id], self._attempt, start=0), echo=True)
        self._song = id

    def _sing_again(self) -> None:
        self._attempt += 1
        with self.field.message.catching():
            self._sing(self.query.answers[0] if self.query.answers else self.collection.ids[0])

    def _take(self, number: int) -> None:
        with self.field.message.catching():
            self._ask(self.queries[number], echo=True)

    def _ask(self, query: Query, echo: bool = False) -> None:
        self._search(self.index, query, None)
        self._song = ""
        if echo:
            names = [name for name, offered in self._offered.items() if offered is query]
            self.field.show(query.melody, *(names if self._offered else query.answers)[:1])

    def _drop_search(self) -> None:
        self._searcher.stop()
        self._searcher.wait()

    def _search(self, asked: Index, query: Query, chosen: int | None) -> None:
        """Once something shows, a slow method searches in the background, and can be overtaken."""
        method = suited(asked.method, query.melody)
        method.check(query.melody)
        self._drop_search()
        slow = method.slow and len(self.collection.notes.pitches) > FEW_NOTES
        if slow and self._scored and not self._is_scored(asked, query):
            self.index, self.query, self._chosen = asked, query, chosen
            self._searcher.start(lambda _: self._rank(asked, query, chosen))
        else:
            self._rank(asked, query, chosen)

    def _is_scored(self, index: Index, query: Query) -> bool:
        return bool(self._scored and self._scored[0] is index and self._scored[1] is query)

    def _rank(self, asked: Index, query: Query, chosen: int | None) -> None:
        """Rank the tunes, and explain the chosen one: by default the right answer, or the best."""
        index = asked.suiting(query.melody)
        if not (self._scored and self._is_scored(asked, query)):
            with self.ranking.searching():
                self._scored = asked, query, index.scores(query.melody)
        scores, tunes = self._scored[2], self.collection
        right = [tunes.position(id) for id in query.answers]
        order = partial(index.order, query.melody)
        usual = max(right, key=lambda k: scores[k]) if right else order(scores, 1)[0]
        shown = usual if chosen is None else chosen
        alignment = index.align(query.melody, tunes[shown])
        self.index, self.query, self.tune, self._chosen = asked, query, tunes[shown], chosen
        self.ranking.show(tunes, scores, query.answers, shown, order=order)
        self.detail.show(index.method, query.melody, self.tune, alignment)
        self.notice.say(contour_notice(asked.method, query.melody))

    def _measure(self) -> None:
        index, singer = self.index, self.singer
        self._code.value = f"<pre>{escape(self.code)}</pre>"
        self.scores.busy, self._result = True, None

        def show(result: Evaluation) -> None:
            if index is not self.index or singer is not self.singer:
                return  # overtaken by a newer setting
            self._result = result
            self.scores.show(result, self.pinned, self.collection)

        def job(cancel: Event) -> None:
            self._searcher.wait()  # the ranking comes first
            if self._pinning and (done := evaluate(*self._pinning, cancel=cancel)).complete:
                self.pinned, self._pinning = done, None
            evaluate(index, self._queries(singer), show, cancel)

        self._worker.start(job)

    def picture(self) -> Picture:
        self._searcher.wait()
        self._worker.wait(self.patience)
        picture = Picture(9, 3.4)
        axes = picture.subplot_mosaic("ab;cc", height_ratios=[9, 1], width_ratios=self._widths)
        self._draw_left(axes["a"])
        self.explanation.draw(axes["b"])
        heading(axes["b"], self.explanation.title)
        draw_text(axes["c"], str(self._result or ""))
        return picture

    def _draw_left(self, axes: Axes) -> None:
        draw_text(axes, self.ranking.table())

    def __repr__(self) -> str:
        self._searcher.wait()
        return f"{self.method}\n{self.ranking.table()}\n{self._result or ''}"


def _searchable(method: Method, query: Query) -> bool:
    try:
        suited(method, query.melody).check(query.melody)
    except InputError:
        return False
    return True
