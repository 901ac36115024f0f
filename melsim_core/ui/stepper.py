"""The stepper: fill one matrix cell by cell, trace it back, and hear the result."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from melsim_core.collection import as_collection
from melsim_core.io.load import load_collection
from melsim_core.melody import Melody
from melsim_core.search.evidence import Evidence
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.parsons import contour_notice, suited
from melsim_core.track import Sung
from melsim_core.ui.base import Panel, button
from melsim_core.ui.controls import MethodControls
from melsim_core.ui.detail import Detail, Notice
from melsim_core.ui.fields import MelodyField, as_query, as_tune, songs_to_offer
from melsim_core.ui.plots import Picture, heading
from melsim_core.ui.quiz import judge

LECTURE = named("substring", features="pitch")
QUERY_NOTES = 10  # of a song picked from the list


class Stepper(Panel):
    """Step through the matrix of `query` against `tune`, which are melodies or typed notes.

    It opens with the matrix filled as far as the cell `at`, or finished if that is None.
    `controls` names the options to offer (by default all), and `predict` starts the quiz.
    A method that weighs by rarity takes its counts from `collection`, or the default one.
    The lists offer its tunes, and in place of their openings, any `offered` queries by name.
    """

    query: Sung
    tune: Melody
    method: Method

    def __init__(
        self,
        query: Sung | str = "A4 G4 F4 C4",
        tune: Melody | str = "C4 D4 A4 G4 E4 C4 D4 G4",
        method: Method | str = LECTURE,
        at: tuple[int, int] | None = (2, 4),
        controls: Sequence[str] | None = None,
        predict: bool = False,
        collection: Iterable[Melody] | None = None,
        offered: Mapping[str, Sung] | None = None,
    ) -> None:
        self._first = as_query(query), as_tune(tune), named(method), at, predict
        self._collection = None if collection is None else as_collection(collection)
        self.detail, self.notice, self._offered = Detail(), Notice(), offered or {}
        self.explanation, self.view = self.detail.explanation, self.detail.explanation.matrix
        self.view.on("guess", self._judge)
        self.controls = MethodControls(named(method), lambda new: self.show(method=new), controls)
        self._songs = self._collection or load_collection("songbook")
        titles = songs_to_offer(self._songs)
        lists = {
            "Query": (
                {name: name for name in self._offered} or titles,
                button("Reset", self.reset),
            ),
            "Tune": (titles,),
        }
        self.fields = {
            role: MelodyField(
                role, listed, partial(self._pick, role), partial(self._use, role), *buttons
            )
            for role, (listed, *buttons) in lists.items()
        }
        self._more = widgets.Accordion([self.controls.more], titles=["More options"])
        boxes = [self.controls.basic, *[self._more] * (controls is None)]
        fields = (field.box for field in self.fields.values())
        super().__init__(*fields, *boxes, self.controls.message, self.notice, self.detail)
        self.reset()

    def reset(self) -> None:
        """Go back to how the stepper opened."""
        query, tune, method, at, predict = self._first
        with self.view.hold_sync():
            self.show(query, tune, method)
            if self.view.data:
                self.view.go(at)
            self.view.quiz = predict
        self.controls.show(method)
        self.fields["Query"].show(query, query.id if self._offered.get(query.id) is query else "")
        self.fields["Tune"].show(tune)

    def show(
        self, query: Sung | None = None, tune: Melody | None = None, method: Method | None = None
    ) -> None:
        query = self.query if query is None else query
        tune = self.tune if tune is None else as_tune(tune)
        method = method or self.method
        used = suited(method, query)
        prepared = used.statistical and used.prepare(self._collection or load_collection())
        self.alignment = used.align(query, tune, prepared or None)
        self.query, self.tune, self.method = query, tune, method
        further = any((o.slider or o.choices) and not o.basic for o in method.declared.values())
        self._more.layout.display = None if further else "none"
        self.detail.show(used, query, tune, self.alignment)
        self.notice.say(contour_notice(method, query))

    def _use(self, role: str, melody: Any) -> None:
        self.show(*((melody, None) if role == "Query" else (None, melody)))

    def _pick(self, role: str, id: str) -> None:
        song: Sung
        if role == "Tune":
            song = self._songs[id]
        else:
            song = self._offered[id] if self._offered else self._songs[id][:QUERY_NOTES]
        self._use(role, song)
        self.fields[role].show(song, id)

    def _judge(self, cell: list[int], value: str, direction: str) -> None:
        right, reason = judge(self.alignment, (cell[0], cell[1]), value, direction)
        self.view.verdict = {"cell": cell, "right": right, "reason": reason}

    def picture(self) -> Picture:
        clues = isinstance(self.alignment, Evidence)
        rows, columns = (5, 10) if clues else self.alignment.H.shape
        picture = Picture(min(9, 2 + 0.55 * columns), min(4.5, 1.1 + 0.35 * rows))
        axes = picture.subplots()
        self.explanation.draw(axes)
        terms = "costs" if not clues and self.alignment.costs else "scores"
        heading(axes, f"{self.method.name}: {terms}")
        return picture

    def __repr__(self) -> str:
        return f"<Stepper for {self.method}: score {round(self.alignment.score, 2):g}>"
