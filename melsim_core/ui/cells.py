"""Plain views that the lessons' widgets share: a table of cells, and charts of ranges and lines."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from melsim_core.ui.base import View, script
from melsim_core.ui.plots import heading
from melsim_core.ui.theme import COLOURS


class Cell(NamedTuple):
    text: str
    role: str = ""  # one of the shared colours
    shade: float = 1  # how strongly it is tinted
    key: int | None = None  # if given, the cell is a button that sends "choose" with it
    chosen: bool = False


class TableView(View):
    """Rows of cells. The first row, and the first cell of each, are headings."""

    _esm = script("table")

    def show(self, rows: Sequence[Sequence[Cell | str]], caption: str = "") -> None:
        self.rows = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in r] for r in rows]
        self.data = {"caption": caption, "rows": [[c._asdict() for c in r] for r in self.rows]}

    def draw(self, axes: Axes) -> None:
        width = max(map(len, self.rows))
        rows = [[*row, *[Cell("")] * (width - len(row))] for row in self.rows]
        tints = [
            [to_rgba(COLOURS[c.role], 0.6 * c.shade) if c.role else "w" for c in r] for r in rows
        ]
        texts = [[cell.text for cell in row] for row in rows]
        widths = [max(len(text) for text in column) + 2 for column in zip(*texts, strict=True)]
        box: Any = (0, 0, 1, 1)
        table = axes.table(texts, tints, cellLoc="center", colWidths=widths, bbox=box)
        table.auto_set_font_size(False)
        table.set_fontsize(9)
        for cell in table.get_celld().values():
            cell.set_edgecolor("#ccc")
        axes.axis("off")
        heading(axes, self.data["caption"])


class Range(NamedTuple):
    label: str
    low: float
    high: float
    dot: float
    role: str = "query"
    note: str = ""


class RangesView(View):
    """Ranges on a scale from 0 to 1, against an upright line."""

    _esm = script("ranges")
    ranges: Sequence[Range] = ()

    def show(self, ranges: Sequence[Range], line: float, caption: str) -> None:
        self.ranges = ranges
        self.data = {"ranges": [r._asdict() for r in ranges], "line": line, "caption": caption}

    def draw(self, axes: Axes) -> None:
        for place, each in enumerate(self.ranges):
            axes.plot([each.low, each.high], [place] * 2, lw=3, color=COLOURS[each.role])
            axes.plot(each.dot, place, "o", color=COLOURS[each.role])
            axes.text(1.02, place, each.note, va="center")
        axes.axvline(self.data["line"], color="black", ls="--", lw=1)
        axes.set_yticks(range(len(self.ranges)), [each.label for each in self.ranges])
        axes.set(xlim=(0, 1.01), ylim=(max(len(self.ranges), 1) - 0.5, -0.5))
        axes.spines[["top", "right"]].set_visible(False)
        heading(axes, self.data["caption"])


class Line(NamedTuple):
    label: str
    values: Sequence[float | None]  # None where it is not known yet
    chosen: bool = False


class LinesView(View):
    """Lines on a scale from 0 to 1, highest first, with an upright at the tick `now`."""

    _esm = script("lines")

    def show(self, ticks: Sequence[int], lines: Sequence[Line], now: int, caption: str) -> None:
        drawn = [line._asdict() for line in lines]
        self.data = {"ticks": list(ticks), "lines": drawn, "now": now, "caption": caption}

    def draw(self, axes: Axes) -> None:
        for line, marker in zip(self.data.get("lines", []), cycle("os^vD")):
            colour = COLOURS["query" if line["chosen"] else "tune"]
            axes.plot(
                self.data["ticks"],
                line["values"],
                c=colour,
                marker=marker,
                ms=4,
                label=line["label"],
            )
            axes.legend(fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        axes.set_ylim(0, 1.02)
        axes.spines[["top", "right"]].set_visible(False)
        heading(axes, self.data.get("caption", ""))
