"""A notebook's cells as HTML that needs nothing from a network."""

import json
import re
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from latex2mathml.converter import convert
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from melsim_core.course.exercises import EXERCISES
from melsim_core.course.source import source
from melsim_core.errors import InputError
from melsim_core.ui.snapshot import MIME, views_in


class Renderer(IPythonRenderer):
    """Typesets formulas as MathML, which browsers draw by themselves, and links to pages."""

    pages: Mapping[str, str]

    def inline_math(self, body: str) -> str:
        return _typeset(body, "inline")

    def block_math(self, body: str) -> str:
        return _typeset(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        name, mark, place = url.partition("#")
        page = self.pages.get(unquote(name).removeprefix("./"))
        return super().link(text, quote(page) + mark + place if page else url, title)


class Markup:
    """One notebook's page. `pages` maps the names of notebooks to those of their pages."""

    def __init__(self, notebook: Any, folder: Path, pages: Mapping[str, str]) -> None:
        self._renderer = Renderer(escape=False, embed_images=True, path=str(folder))
        self._renderer.pages = pages
        self._scripts: dict[str, int] = {}
        self.styles: dict[str, None] = {}  # those of its widgets, each once
        cells = [part for cell in notebook.cells for part in self._cell(cell)]
        self.body = "\n".join([*cells, _data(list(self._scripts), 'id="scripts"')])

    def _markdown(self, text: str) -> str:
        return MarkdownWithMath(renderer=self._renderer).render(text)

    def _cell(self, cell: Any) -> Iterator[str]:
        slide = cell.metadata.get("slideshow", {}).get("slide_type")
        if slide == "skip" or cell.cell_type == "raw":
            return
        if cell.cell_type == "markdown":
            self._renderer.attachments = cell.get("attachments", {})
            text = self._markdown(cell.source)
            yield f"<aside>{text}</aside>" if slide == "notes" else text
            return
        if cell.source and not cell.metadata.get("jupyter", {}).get("source_hidden"):
            yield self._code(cell.source)
        yield from map(self._output, cell.outputs)
        for name in re.findall(r'\bcheck\("(\w+)"', cell.source):
            if exercise := EXERCISES.get(name):  # there is no kernel to ask for these
                for k, hint in enumerate(exercise.hints, start=1):
                    yield f"<details><summary>Hint {k}</summary>{escape(hint)}</details>"
                answer = self._code(source(exercise.solution))
                yield f"<details><summary>Solution</summary>{answer}</details>"

    def _code(self, code: str) -> str:
        return self._renderer.block_code(code, "python")

    def _output(self, output: Any) -> str:
        data = output.get("data", {})
        text = strip_ansi(output.get("text", data.get("text/plain", "")))
        if output.get("name") == "stderr":  # progress bars
            return ""
        if "text/html" in data:
            return data["text/html"]
        if kind := next((k for k in ("text/markdown", "text/latex") if k in data), None):
            return self._markdown(data[kind])
        if "image/svg+xml" in data:
            address = f"data:image/svg+xml,{quote(data['image/svg+xml'])}"
        elif kind := next((k for k in ("image/png", "image/jpeg") if k in data), None):
            address = f"data:{kind};base64,{data[kind]}"
        else:
            return f"<pre>{escape(text)}</pre>"
        picture = f'<img src="{address}" alt="{escape(text)}">'
        return f"<figure>{picture}{self._snapshot(data.get(MIME, 'null'))}</figure>"

    def _snapshot(self, text: str) -> str:
        if not (tree := json.loads(text)):
            return ""
        for view in views_in(tree):
            view["script"] = self._scripts.setdefault(view["script"], len(self._scripts))
            self.styles[view.pop("style")] = None
        return _data(tree)


def _typeset(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # the converter's errors share no other class
        raise InputError(f"The formula ${latex}$ is not complete LaTeX. Mend it.") from None


def _data(value: Any, attributes: str = "") -> str:
    """JSON in a page. With no < in it, no title can end the element."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", r"\u003c")
    return f'<script type="application/json" {attributes}>{text}</script>'
