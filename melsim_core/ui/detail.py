"""One query against one tune: the method's explanation, and both melodies on staves."""

from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from melsim_core.melody import Melody
from melsim_core.search.evidence import Evidence
from melsim_core.search.method import Elements, Method
from melsim_core.track import PitchTrack, Sung
from melsim_core.ui.base import Message, row
from melsim_core.ui.evidence import Explanation
from melsim_core.ui.matrix import END, MatrixView
from melsim_core.ui.stave import StaveView

Marks = dict[int, str]  # for some notes, by their places, a role


class Notice(Message):
    """A line that says how a search was done, where that is not as the controls have it."""

    def say(self, text: str) -> None:
        self.value = f'<div role="status" class="query">{escape(text)}</div>' if text else ""


class Detail(widgets.VBox):
    """The staves mark the best path, but not while it is still being worked out."""

    def __init__(self, compact: bool = False) -> None:
        self.explanation = Explanation(compact)
        self.staves: tuple[StaveView, ...] = StaveView(), StaveView()
        self.explanation.matrix.observe(self._stepped, "step")
        super().__init__([self.explanation, row(*self.staves, style="ms-staves")])

    def show(self, method: Method, query: Sung, tune: Melody, alignment: Any) -> None:
        down, along = method.elements(query, tune, alignment)
        self.explanation.show(alignment, down, along)
        sung, self._stepping = isinstance(query, PitchTrack), not isinstance(alignment, Evidence)
        mine, theirs = on_path(self.explanation.matrix) if self._stepping else shared(alignment)
        self._written = [
            (
                query.notes if isinstance(query, PitchTrack) else query,
                {} if sung and down.frames else mine,
            ),
            (tune, theirs),
        ]
        self._titles = "Query, as the notes heard in it" if sung else "Query", tune.title or "Tune"
        self._engrave()

    def _stepped(self, change: dict[str, Any]) -> None:
        if END in (change["old"], change["new"]):
            self._engrave()

    def _engrave(self) -> None:
        hidden = self._stepping and self.explanation.matrix.step != END
        for stave, title, (melody, marked) in zip(
            self.staves, self._titles, self._written, strict=False
        ):
            stave.show(melody, {} if hidden else marked, title=title)


def shared(evidence: Evidence) -> tuple[Marks, Marks]:
    """The notes of the query, and of the tune, in the patterns that both have."""
    mine, theirs = Marks(), Marks()
    for clue in (clue for clue in evidence.clues if clue.tune):
        for marked, spans in (mine, clue.query), (theirs, clue.tune):
            marked.update({k: "match" for span in spans for k in range(*span)})
    return mine, theirs


def on_path(view: MatrixView) -> tuple[Marks, Marks]:
    """What became of each note of the query, and of the tune, on the first best path."""
    mine, theirs, warps = Marks(), Marks(), view.alignment.warps
    rows, columns = _notes_of(view.down), _notes_of(view.along)
    for kind, i, j in (move for path in view.data["paths"][:1] for move in path["moves"]):
        role = "query" if view.down.frames else kind  # one note has frames of every kind
        if 0 < i <= len(rows) and (warps or kind != "deletion"):
            mine.setdefault(rows[i - 1], role)
        if 0 < j <= len(columns) and (warps or kind != "insertion"):
            theirs.setdefault(columns[j - 1], role)
    return mine, theirs


def _notes_of(elements: Elements) -> list[int]:
    """The note that each element stands for. A note's last frame stops short of the next."""
    frames = elements.notes
    if not elements.frames:
        return list(range(elements.lag, len(frames)))
    return np.append(0, (frames.durations[:-1] < 0.9 * np.diff(frames.onsets)).cumsum()).tolist()
