"""The rows of a table as a spreadsheet saves it, and the columns that its header names."""

import csv
import math
import re
from collections.abc import Mapping
from io import StringIO
from typing import NamedTuple

from melsim_core.errors import InputError

SEPARATORS = "\t;, "  # a table that has both semicolons and commas has decimal commas
MOST_TITLE_ROWS = 30
NOTHING = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--undefined--"}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?|\d{1,9}/[1-9]\d{0,8}", re.I)
GROUPED = re.compile(r"\d{1,3}(?P<mark>[., '])\d{3}((?P=mark)\d{3})*(?!(?P=mark))[.,]\d+")
UNITS = {"s", "sec", "secs", "seconds", "ms", "msec", "milliseconds", "beats", "quarters", "ticks"}


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else self.cells[column]

    def fault(self, column: int, problem: str) -> InputError:
        return InputError(f"Line {self.line:,} has {self.at(column)[:40]!r}, {problem}.")


def as_text(data: bytes) -> str:
    """A text file's contents, as Unicode or Western Windows saves them."""
    from bs4 import UnicodeDammit

    return data and UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def read_rows(text: str) -> list[Row]:
    """The rows that hold anything, without the empty columns around them.

    >>> read_rows(";Takes\\n\\n;time;pitch;\\n;0,5;60;\\n")[1:]
    [Row(line=3, cells=['time', 'pitch']), Row(line=4, cells=['0,5', '60'])]
    """
    lines = StringIO(text, newline=None).readlines()
    sample = [line for line in lines[:200] if line.strip() and line[0] != "#"][-100:]
    try:
        splits = {s: [len(row) > 1 for row in csv.reader(sample, delimiter=s)] for s in SEPARATORS}
        separator = next((s for s in SEPARATORS if 2 * sum(splits[s]) >= len(splits[s])), "\t")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [Row(reader.line_num, [_plain(cell) for cell in cells]) for cells in reader]
    except csv.Error as fault:
        raise InputError(f"It is not a table ({fault}). Save it as CSV.") from None
    rows = [row for row in rows if any(row.cells) and not row.cells[0].startswith("```")]
    if not rows:
        raise InputError("It is empty. Save it again.")
    margin = min(next(k for k, cell in enumerate(row.cells) if cell) for row in rows)
    for row in rows:
        del row.cells[:margin]
        while not row.cells[-1]:
            row.cells.pop()
    return rows


def _plain(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading it as a formula or number."""
    return re.sub(r"^'(?=[-+=@\d])", "", cell.strip()).replace("−", "-")


def words(heading: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()))


def find_header(rows: list[Row], kinds: Mapping[str, str]) -> tuple[int, dict[str, int]]:
    """The row that names the most kinds of column, and the column of each kind.

    A kind's headings are split by spaces, the best first, and their own words by underscores.
    """
    headings = {kind: [words(name) for name in names.split()] for kind, names in kinds.items()}

    def columns(row: Row) -> dict[str, int]:
        said = [words(cell) - UNITS - {"in", "of"} or words(cell) for cell in row.cells]
        found: dict[str, int] = {}
        for kind, names in headings.items():
            fits = [k for name in names for k, cell in enumerate(said) if cell == name]
            if free := [k for k in fits if k not in found.values()]:
                found[kind] = free[0]
        return found

    named = [columns(row) for row in rows[:MOST_TITLE_ROWS]]
    place = max(range(len(named)), key=lambda k: (len(named[k]), k))
    return place, named[place]


def numbers(rows: list[Row], column: int) -> list[float]:
    """A column's values, with NaN for an empty cell. The decimal mark is a point or a comma."""
    cells = [row.at(column) for row in rows]
    marks = {mark for cell in cells if NUMBER.fullmatch(cell) for mark in ".," if mark in cell}
    values = []
    for row, cell in zip(rows, cells, strict=True):
        if len(marks) > 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
            raise row.fault(column, "in a column with both points and commas. Use only one")
        if grouped := GROUPED.fullmatch(cell):
            cell = cell.replace(grouped["mark"], "")
        if cell.lower() in NOTHING:
            values.append(math.nan)
        elif NUMBER.fullmatch(cell):
            top, _, bottom = cell.replace(",", ".").partition("/")
            values.append(float(top) / int(bottom or 1))
        else:
            raise row.fault(column, "which is not a number. Write it like 1.5, or remove the line")
    return values
