"""One alignment's view: its matrix, a cell's arithmetic, the best paths and the piano rolls."""

import math
from itertools import islice
from typing import Any

import numpy as np
import traitlets
from matplotlib import colormaps
from matplotlib.axes import Axes

from melsim_core.match.paths import Paths, Step
from melsim_core.search.method import Elements
from melsim_core.search.own import OwnAlignment
from melsim_core.ui.base import View, script
from melsim_core.ui.plots import READABLE, draw_matrix
from melsim_core.ui.sound import Timed, laid_over, timed, warped
from melsim_core.ui.theme import HEAT

END = -1  # the step at which the matrix is full and the path traced
MOST_PATHS, MOST_HEAT_PATHS = 20, 8
MOST_PATH_CELLS = 3000  # in all the tied paths that are sent, or a long tune would be slow to show
HEAT_PIXELS = (160, 400)


class MatrixView(View):
    """The browser steps through a `patch` of cells by itself, and is sent another near its edge.

    `step` counts through the cells, row by row, and then back along the path. `cell` is the one
    whose arithmetic shows. A `compact` view is always finished, and always a heat map.
    """

    _esm = script("sound", "roll", "grid", "alignment", "quiz", "matrix")
    patch = traitlets.Dict().tag(sync=True)
    step = traitlets.Int(END).tag(sync=True)
    cell = traitlets.List([0, 0]).tag(sync=True)
    compact = traitlets.Bool(False).tag(sync=True)
    quiz = traitlets.Bool(False).tag(sync=True)
    verdict = traitlets.Dict().tag(sync=True)

    _covered: list[range]  # the patch's rows and columns

    def show(self, alignment: Paths, down: Elements, along: Elements) -> None:
        """Show another alignment, at the same stage as the last."""
        self.alignment, self.down, self.along = alignment, down, along
        rows, columns = shape = alignment.H.shape
        whole = not self.compact and rows <= READABLE[0] and columns <= READABLE[1]
        self._window = shape if whole else (5, 6) if self.compact else (7, 9)
        query, tune = timed(down.notes), timed(along.notes)
        most = MOST_PATHS if whole else MOST_HEAT_PATHS
        wanted = max(1, min(most, MOST_PATH_CELLS // (rows + columns)))
        paths = list(islice(alignment.tracebacks(), wanted + 1))
        with self.hold_sync():
            place = self._place()
            self.patch, self.verdict = {}, {}
            self.data = {
                "shape": shape,
                "window": self._window,
                "heat": None if whole else _heat(alignment),
                "costs": alignment.costs,
                "letter": "D" if alignment.warps else "H",
                "warps": alignment.warps,
                "answer": alignment.answer,
                "lag": down.lag,
                "frames": down.frames,
                "query": {"title": down.notes.title, "labels": down.labels, "notes": query},
                "tune": {"title": along.notes.title, "labels": along.labels, "notes": tune},
                "paths": [self._path(steps, query, tune) for steps in paths[:wanted]],
                "morePaths": len(paths) > wanted,
            }
            self.go(place)

    def go(self, cell: tuple[int, int] | None) -> None:
        """Fill the matrix as far as a cell, or with None, finish it."""
        rows, columns = self.data["shape"]
        with self.hold_sync():
            if cell is None:
                self.step, self.cell = (
                    END,
                    list((self.alignment.ends or [(rows - 1, columns - 1)])[0]),
                )
            else:
                i, j = min(cell[0], rows - 1), min(cell[1], columns - 1)
                self.step, self.cell = i * columns + j, [i, j]
            self._cover()

    def draw(self, axes: Axes) -> None:
        filled = None if self._place() is None else self.step + 1 - self.quiz
        draw_matrix(axes, self.alignment, self.down, self.along, filled)

    def _place(self) -> tuple[int, int] | None:
        """The last cell filled, while some are still empty."""
        if self.data and 0 <= self.step < math.prod(self.data["shape"]):
            return divmod(self.step, self.data["shape"][1])
        return None

    @traitlets.observe("cell")
    def _cover(self, change: object = None) -> None:
        """Make sure that the patch holds the close-up of the chosen cell, with room to move."""
        sides = list(zip(self.cell, self._window, self.data["shape"], strict=True))

        def around(margin: int) -> list[range]:
            firsts = [max(0, min(k - size // 2, end - size)) for k, size, end in sides]
            spans = zip(firsts, sides, strict=True)
            return [
                range(max(0, k - margin), min(k + size + margin, end))
                for k, (_, size, end) in spans
            ]

        if self.patch and all(
            have.start <= need.start and need.stop <= have.stop
            for have, need in zip(self._covered, around(0 if self.compact else 1), strict=True)
        ):
            return
        rows, columns = self._covered = around(2 if self.compact else 5)
        cells = [[self._cell(i, j) for j in columns] for i in rows]
        self.patch = {"top": rows.start, "left": columns.start, "cells": cells}

    def _cell(self, i: int, j: int) -> dict[str, Any]:
        ways, matrix = self.alignment.ways(i, j), self.alignment
        return {
            "value": next((way.total for way in ways if way.best), None),
            "yours": matrix.disagreement(i, j) if isinstance(matrix, OwnAlignment) else None,
            "ways": [[w.kind, *w.source, w.gain, w.total, w.best, w.name] for w in ways],
            "remark": matrix.remark(i, j),
        }

    def _path(self, steps: list[Step], query: Timed, tune: Timed) -> dict[str, Any]:
        lag = self.down.lag
        moves = [(step.kind, *cell) for step in steps for cell in self.alignment.crossed(step)]
        start = steps[0].source if steps else self.alignment.ends[0]
        if self.alignment.warps:
            together = warped(query, tune, [(i - 1 + lag, j - 1 + lag) for _, i, j in moves])
        else:
            paired = [(i, j) for kind, i, j in moves if kind in ("match", "substitution")]
            lead = [(i - 1 + k, j - 1 + k) for i, j in paired[:1] for k in range(lag)]
            together = laid_over(
                query, tune, lead + [(i - 1 + lag, j - 1 + lag) for i, j in paired]
            )
        return {"start": start, "moves": moves, "together": together}


def _heat(alignment: Paths) -> dict[str, Any]:
    """The matrix as a small image, brighter where it is better."""
    lines = (
        np.linspace(0, size - 1, min(size, most)).round().astype(int)
        for size, most in zip(alignment.H.shape, HEAT_PIXELS, strict=True)
    )
    sample = np.ma.masked_invalid(alignment.shown(alignment.H[np.ix_(*lines)]))
    sample = -sample if alignment.costs else sample
    if alignment.warps:  # costs only grow on the way down, so each row is shaded by itself
        behind = sample.max(axis=1, keepdims=True) - sample
        sample = -np.ma.minimum(behind / (np.ma.median(behind, axis=1)[:, None] + 1), 1.3)
    pixels = colormaps[HEAT](
        (sample - sample.min()) / (sample.max() - sample.min() or 1), bytes=True
    )
    return {"height": sample.shape[0], "width": sample.shape[1], "pixels": pixels.tobytes()}
