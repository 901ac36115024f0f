"""Matrices to fill in by hand: a printable sheet for each seed, and its answer key."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from melsim_core.course.pages import asset, page, write_files
from melsim_core.errors import InputError, unknown, whole
from melsim_core.match.paths import Cell, Paths
from melsim_core.melody import Melody, note_name
from melsim_core.search.method import method

SCALE = (60, 62, 64, 65, 67, 69)
USUAL = ("edit", "substring", "local", "dtw")
MOST_SHEETS = 1000
ARROWS = {(1, 1): "↖", (1, 0): "↑", (0, 1): "←"}
SUMS = "highest of: diagonal + {} if the notes are equal, or − 1 if not; above − 1; left − 1"


class Kind(NamedTuple):
    title: str
    rule: str
    answer: str


KINDS = {
    "edit": Kind(
        "Edit distance",
        "The borders count 0, 1, 2, … A cell is the lowest of: diagonal + 0 if the notes are "
        "equal, or + 1 if not; above + 1; left + 1.",
        "Distance (the last cell)",
    ),
    "global": Kind(
        "Global alignment",
        f"The borders count 0, −1, −2, … A cell is the {SUMS.format(1)}.",
        "Score (the last cell)",
    ),
    "substring": Kind(
        "Substring alignment",
        f"The top row is 0. The first column counts 0, −1, −2, … A cell is the {SUMS.format(1)}.",
        "Score (the best of the last row)",
    ),
    "local": Kind(
        "Local alignment",
        f"The borders are 0. A cell is the {SUMS.format(2)}; and 0.",
        "Score (the best cell)",
    ),
    "dtw": Kind(
        "Time warping",
        "The borders are ∞, but the corner is 0. A cell is the difference between its two "
        "pitches, plus the lowest of: diagonal, above, left.",
        "Cost (the last cell)",
    ),
}


class Problem(NamedTuple):
    kind: str
    query: list[int]
    tune: list[int]
    alignment: Paths


def problem(kind: str, seed: int) -> Problem:
    """Five notes against six, with one best path, which takes a gap and passes a wrong note."""
    if kind not in KINDS:
        raise unknown("kind of problem", kind, KINDS)
    random, aligner = Random(f"{kind} {seed}"), method(kind, features="pitch")
    while True:
        tune = random.choices(SCALE, k=6)
        kept = sorted(random.choices(range(6), k=5))
        query = [tune[k] if random.random() < 0.8 else random.choice(SCALE) for k in kept]
        alignment = aligner.align(Melody(query), Melody(tune))
        moves = {step.kind for step in alignment.steps}
        if moves & {"insertion", "deletion"} and {"match", "substitution"} <= moves:
            paths = alignment.tracebacks()
            if next(paths) and next(paths, None) is None:
                return Problem(kind, query, tune, alignment)


def write_worksheets(
    folder: Path, count: int = 1, seed: int = 1, kinds: Sequence[str] = USUAL
) -> list[Path]:
    """Write `count` sheets, numbered from `seed`, in one file, and their keys in another."""
    first, count = whole("seed", seed, 0), whole("count", count, 1, MOST_SHEETS)
    kinds = [kinds] if isinstance(kinds, str) else list(dict.fromkeys(kinds))
    if not kinds:
        raise InputError(f"No kind of problem is named. Choose from: {', '.join(KINDS)}.")
    sheets = {k: [problem(kind, k) for kind in kinds] for k in range(first, first + count)}
    name = "-".join([*kinds, str(first), *[f"to-{first + count - 1}"] * (count > 1)])
    style, files = f"<style>{asset('worksheet.css')}</style>", {}
    for title, key in ("Worksheets", False), ("Keys", True):
        body = "\n".join(_sheet(number, problems, key) for number, problems in sheets.items())
        files[f"{title.lower()}-{name}.html"] = page(title, style, body)
    return write_files(Path(folder), files)


def _sheet(number: int, problems: list[Problem], key: bool) -> str:
    heading = f"Key to sheet {number}" if key else f"Sheet {number} <span>Name</span>"
    parts = "".join(_part(place, each, key) for place, each in enumerate(problems, start=1))
    return (
        f"<article><h1>{heading}</h1><p>The query runs down each table, and the tune along it. "
        "Fill it in row by row, then trace the best path back and circle its cells. A move from "
        "above (↑) takes a note of the query alone, and one from the left (←) a note of the tune."
        f"</p><div>{parts}</div></article>"
    )


def _part(place: int, problem: Problem, key: bool) -> str:
    kind, alignment, path = KINDS[problem.kind], problem.alignment, problem.alignment.path
    name = str if alignment.warps else note_name
    down, along = (["", *map(name, notes)] for notes in (problem.query, problem.tune))

    def cell(i: int, j: int) -> str:
        if not key:  # the first cell that takes any work is given, as an example
            return f"<td>{_figure(alignment, (i, j)) if max(i, j) < 2 else ''}</td>"
        arrows = "".join(ARROWS[i - a, j - b] for a, b in alignment.predecessors(i, j))
        circled = ' class="path"' * ((i, j) in path)
        return f"<td{circled}><small>{arrows}</small>{_figure(alignment, (i, j))}</td>"

    rows = ["<td></td>" + "".join(f"<th>{note}</th>" for note in along)]
    for i, note in enumerate(down):
        rows.append(f"<th>{note}</th>" + "".join(cell(i, j) for j in range(len(along))))
    rule = re.sub(r" ([+−]) ", r"&nbsp;\1&nbsp;", kind.rule)
    answer = _figure(alignment, path[-1]) if key else ""
    return (
        f"<section><h2>{place}. {kind.title}</h2><p>{rule}</p>"
        f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
        f"<p>{kind.answer}: <output>{answer}</output></p></section>"
    )


def _figure(alignment: Paths, cell: Cell) -> str:
    value = alignment.matrix[cell]
    return "∞" if math.isinf(value) else str(int(value)).replace("-", "−")
