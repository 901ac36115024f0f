"""A small table that prints well in a terminal and in a notebook."""

import csv
import re
from collections.abc import Iterable, Sequence
from html import escape
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any

from melsim_core.errors import InputError


class Table:
    """Rows under a header. Floats show three decimals.

    >>> Table(["method", "MRR"], [["local", 0.4567], ["edit", 0.01]])
    method    MRR
    local   0.457
    edit    0.010
    """

    def __init__(
        self, header: Sequence[str], rows: Iterable[Iterable[Any]], title: str = ""
    ) -> None:
        self.header, self.rows, self.title = list(header), [list(row) for row in rows], title

    def records(self) -> list[dict[str, Any]]:
        """The rows as dictionaries, for JSON or pandas."""
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> Any:
        """The table as a DataFrame."""
        try:
            import pandas
        except ImportError:
            raise InputError("pandas is not installed. Install it, or use .to_csv.") from None
        return pandas.DataFrame(self.rows, columns=self.header)

    def csv(self) -> str:
        """The table as CSV. Text that a spreadsheet would run as a formula gains an apostrophe.

        >>> Table(["title", "score"], [["=1+1", -0.5]]).csv().split()
        ['title,score', "'=1+1,-0.5"]
        """
        text = StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [_inert(value) for value in row] for row in (self.header, *self.rows)
        )
        return text.getvalue()

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a CSV file, with the mark by which Excel knows that it is UTF-8."""
        write_file(path, self.csv().encode("utf-8-sig"))

    def _columns(self) -> list[tuple[list[str], bool]]:
        """Each column's texts, and whether it holds numbers."""
        columns = zip(self.header, *self.rows, strict=True)
        return [
            (
                [printable(value) for value in column],
                not any(isinstance(v, str) for v in column[1:]),
            )
            for column in columns
        ]

    def __repr__(self) -> str:
        padded = []
        for texts, numeric in self._columns():
            width = max(map(len, texts))
            padded.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
        lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        return "\n".join([self.title] * bool(self.title) + lines)

    def _repr_html_(self) -> str:
        columns = [
            [
                f'<{tag} style="text-align:{"right" if numeric else "left"}">{escape(text)}</{tag}>'
                for tag, text in zip(["th"] + ["td"] * len(self.rows), texts, strict=True)
            ]
            for texts, numeric in self._columns()
        ]
        head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
        caption = f'<caption style="text-align:left">{escape(self.title)}</caption>'
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">{caption * bool(self.title)}'
            f"<thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
        )


def write_file(path: str | PathLike[str], content: bytes) -> None:
    try:
        Path(path).expanduser().write_bytes(content)
    except OSError as fault:
        raise InputError(f"{path} cannot be written: {fault.strerror}. Choose another.") from None


def _inert(value: Any) -> Any:
    """Where commas are decimal, a spreadsheet starts a new cell at each semicolon too."""
    if not isinstance(value, str):
        return value
    return re.sub(r"""(^|;)(?=[ "]*[-+=@])""", r"\1'", printable(value))


def printable(value: Any) -> str:
    """A value as one line of text."""
    text = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)
