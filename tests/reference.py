"""Write docs/api.md from the public names' signatures and docstrings.

uv run python -m tests.reference
"""

import inspect
from functools import cached_property
from pathlib import Path

import melsim_core as ms
from melsim_core import course, ui
from melsim_core.search.method import METHODS, as_text

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
OPENING = """# API reference

Every public name. `help(name)` says more, and `uv run python -m tests.reference` writes this page.
"""


def summary(thing):
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def call(name, thing):
    """The name and its parameters, with the defaults that are plain values."""
    if isinstance(thing, type) and issubclass(thing, Exception):
        return name
    words = []
    for p in inspect.signature(thing).parameters.values():
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        plain = isinstance(p.default, str | int | float | None) and p.name != "threads"
        default = "" if p.default is p.empty else f"={p.default!r}" if plain else "=..."
        words.append(stars + p.name + default)
    return f"{name}({', '.join(words)})"


def members(kind):
    kinds = property, cached_property, classmethod, type(summary)
    names = [k for k, v in vars(kind).items() if k[0] != "_" and isinstance(v, kinds)]
    return [f"`.{name}`" for name in names if name != "picture"]


def entry(name, thing):
    has = members(thing) if isinstance(thing, type) else []
    return f"- `{call(name, thing)}`  \n  {summary(thing)}" + f"  \n  Has {', '.join(has)}." * bool(
        has
    )


def page():
    lines = [OPENING]
    for module in ms, ui, course:
        lines.append(f"## `{module.__name__}`\n")
        lines += [*(entry(name, getattr(module, name)) for name in module.__all__), ""]
    lines.append("## Methods\n\nMake one with `ms.method(name, **options)`.\n")
    for name, kind in sorted(METHODS.items()):
        if kind.__module__.startswith("melsim_core"):
            options = ", ".join(f"{k}={as_text(v.default)}" for k, v in kind.declared.items())
            lines.append(f"- `{name}`: {summary(kind)}  \n  `{options}`")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
