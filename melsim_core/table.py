"""A small table that prints well in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any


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

    def _columns(self) -> list[tuple[list[str], bool]]:
        """Each column's texts, and whether it holds numbers."""
        columns = zip(self.header, *self.rows, strict=True)
        return [
            ([_text(value) for value in column], not any(isinstance(v, str) for v in column[1:]))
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


def _text(value: Any) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)
