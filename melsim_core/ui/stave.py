"""A melody on a stave, a line at a time."""

from collections.abc import Mapping
from typing import Any

import traitlets

from melsim_core.contour import Contour
from melsim_core.melody import Melody, note_name
from melsim_core.ui.base import View, script, stylesheet
from melsim_core.ui.notation.engraving import engrave

CLEF, NOTE = 160, 40  # pixels that are enough for a line's start, and for each note


class Stave:
    """The line that holds note `start`. Its `data` is for `drawStave` in notation.js."""

    def __init__(self, melody: Melody, start: int, width: int) -> None:
        self._melody, self._width = melody, width
        written = len(melody) and not isinstance(melody, Contour)  # whose pitches are stand-ins
        self._line = engrave(melody, start, width) if written else None

    def turn(self, lines: int) -> None:
        """Go on a line, or with -1, back."""
        if self._line:
            old = self._line.notes
            starts = [old.stop] if lines > 0 else range(old.start - len(old), old.start)
            tries = (engrave(self._melody, start, self._width) for start in starts)
            self._line = next(line for line in tries if line.notes.stop >= old.start)

    @property
    def notes(self) -> range:
        return self._line.notes if self._line else range(0)

    @property
    def data(self) -> dict[str, Any]:
        if not self._line:
            return {}
        (svg, notes, key, rhythm), total = self._line, len(self._melody)
        part = f"Notes {notes.start + 1:,} to {notes.stop:,} of {total:,}. " * (len(notes) < total)
        guesses = f"Estimated: key ({key}){', bars' * rhythm.guessed}{', rhythm' * rhythm.rounded}"
        return {
            "svg": svg,
            "width": self._width,
            "more": [notes.start > 0, notes.stop < total],
            "names": " ".join(note_name(round(self._melody.pitches[k])) for k in notes),
            "caption": part + guesses,
        }


class StaveView(View):
    """One line of at most `width` pixels, with buttons to turn to the others."""

    _esm = script("notation", "stave")
    _css = stylesheet("stave")
    marks = traitlets.List[Any]().tag(sync=True)  # apart from the line, which changes less often

    def __init__(self, width: int = 840) -> None:
        super().__init__()
        self._width = width
        self.on("turn", self.turn)

    def show(
        self,
        melody: Melody,
        marks: Mapping[int, str] | None = None,
        start: int | None = None,
        title: str = "",
    ) -> None:
        """`marks` gives some notes, by their places, one of the shared colours and its sign.

        It opens at note `start`, or else at the first marked note.
        """
        start = min(marks or [0]) if start is None else start
        width = min(self._width, CLEF + NOTE * len(melody))
        self.melody, self._stave = melody, Stave(melody, start, width)
        self._title, self._marks = title or melody.title, marks or {}
        self._draw()

    def turn(self, lines: int) -> None:
        self._stave.turn(lines)
        self._draw()

    def _draw(self) -> None:
        with self.hold_sync():
            self.data = self._stave.data | {"title": self._title}
            self.marks = [[k, self._marks[k]] for k in self._stave.notes if k in self._marks]
