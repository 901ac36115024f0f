"""The view of a score that is a sum of clues, and a box for whichever view a method needs."""

from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from melsim_core.search.evidence import Evidence
from melsim_core.search.method import Elements
from melsim_core.ui.base import View, script, stylesheet
from melsim_core.ui.matrix import MatrixView
from melsim_core.ui.sound import timed
from melsim_core.ui.theme import COLOURS

MOST_CLUES = 40
MOST_NOTES = 250  # of each melody


class EvidenceView(View):
    """Each clue with its gain. Choosing one lights it up in both melodies, and plays it."""

    _esm, _css = script("sound", "roll", "evidence"), stylesheet("evidence")

    def show(self, evidence: Evidence, down: Elements, along: Elements) -> None:
        heaviest = sorted(evidence.clues, key=lambda clue: -abs(clue.gain))[:MOST_CLUES]
        self.clues = sorted(heaviest, key=lambda clue: clue.query)
        self.data = {
            "answer": evidence.answer,
            "more": len(evidence.clues) - len(self.clues),
            "clues": [clue._asdict() for clue in self.clues],
            "query": _stretch(down, [clue.query for clue in heaviest]),
            "tune": _stretch(along, [clue.tune for clue in heaviest]),
        }

    def draw(self, axes: Axes) -> None:
        colours = [COLOURS["match" if clue.tune else "tune"] for clue in self.clues]
        places = range(len(self.clues))
        axes.bar(places, [clue.gain for clue in self.clues], color=colours)
        axes.set_xticks(places, [clue.label for clue in self.clues], rotation=90, fontsize=8)
        axes.set_ylabel("adds to the score")
        axes.spines[["top", "right"]].set_visible(False)


def _stretch(elements: Elements, spans: list[list[tuple[int, int]]]) -> dict[str, Any]:
    """A melody, or of a long one, the notes around the heaviest clue."""
    melody, middle = elements.notes, next((each[0][0] for each in spans if each), 0)
    first = max(0, min(middle - MOST_NOTES // 2, len(melody) - MOST_NOTES))
    notes = timed(melody[first : first + MOST_NOTES])
    return {"title": melody.title, "first": first, "notes": notes}


class Explanation(widgets.VBox):
    """Shows what a method's `align` returned: in its `matrix` view, or in its `evidence` view."""

    def __init__(self, compact: bool = False) -> None:
        self.matrix, self.evidence = MatrixView(compact=compact), EvidenceView()
        super().__init__()

    def show(self, explanation: Any, down: Elements, along: Elements) -> None:
        view: Any = self.evidence if isinstance(explanation, Evidence) else self.matrix
        view.show(explanation, down, along)
        self.children, self.title = (view,), along.notes.title

    def draw(self, axes: Axes) -> None:
        self.children[0].draw(axes)
