"""The shape of the course, as the lessons themselves state it."""

import re
from collections.abc import Mapping
from textwrap import fill
from typing import Any, NamedTuple

from melsim_core.bundled import LESSONS
from melsim_core.course.running import read_notebook
from melsim_core.ui.plots import Picture
from melsim_core.ui.theme import COLOURS


class Lesson(NamedTuple):
    title: str
    minutes: int
    builds_on: set[str]


def title_of(notebook: Any) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return next(iter(re.findall(r"(?m)^# (.+)", prose)), "")


def outline() -> dict[str, Lesson]:
    """Each lesson by number. One opens: **About 40 minutes.** Builds on [lesson 02](02_...)."""
    lessons = {}
    for path in sorted(LESSONS.glob("[0-9][0-9]_*.ipynb")):
        notebook = read_notebook(path)
        stated = re.search(r"\*\*About (\d+) minutes(.*)", notebook.cells[0].source)
        minutes, line = stated.groups() if stated else ("5", "")  # lesson 00 is only a taste
        earlier = {number for number in re.findall(r"\]\((\d\d)_", line) if number in lessons}
        lessons[path.name[:2]] = Lesson(title_of(notebook), int(minutes), earlier)
    return lessons


def course_map(columns: Mapping[str, float]) -> Picture:
    """The lessons, each with arrows from those that it builds on.

    `columns` places some of them, from 0 to 5. The rest go under the last that they build on.
    """
    picture = Picture(9, 6.4)
    axes = picture.subplots()
    frame = {"boxstyle": "round,pad=0.4", "fc": "#e8f3fb", "ec": COLOURS["query"]}
    arrow = {"arrowstyle": "<|-", "color": COLOURS["tune"], "lw": 1.5}
    places: dict[str, tuple[float, float]] = {}
    boxes: dict[str, Any] = {}
    implied: dict[str, set[str]] = {}  # all that a lesson rests on, directly or not
    for number, (title, _, builds_on) in outline().items():
        indirect = set[str]().union(*(implied[each] for each in builds_on))
        implied[number] = builds_on | indirect
        x = columns.get(number, places[max(builds_on)][0] if builds_on else 0)
        y = 1 + max((places[each][1] for each in builds_on), default=0)
        label = axes.text(x, y, fill(title, 16), ha="center", va="center", bbox=frame)
        places[number], boxes[number] = (x, y), label.get_bbox_patch()
        for each in sorted(builds_on - indirect):
            ends = {"patchA": boxes[number], "patchB": boxes[each]}
            axes.annotate("", places[each], (x, y), arrowprops=arrow | ends)
    axes.set(xlim=(-0.6, 5.6), ylim=(max(y for _, y in places.values()) + 0.5, 0.5))
    axes.axis("off")
    return picture
