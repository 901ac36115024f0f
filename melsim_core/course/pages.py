"""Standalone HTML pages, for the worksheets and the exported course."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from melsim_core.errors import InputError

STATIC = Path(__file__).with_name("static")


def page(title: str, head: str, body: str) -> str:
    """A whole page. `title` is text; the others are markup."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title>{head}</head>\n<body>{body}</body></html>\n"
    )


def asset(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def write_files(folder: Path, files: Mapping[str, str]) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as fault:
        raise InputError(f"Nothing can go in {folder}: {fault}. Name another folder.") from None
    return [folder / name for name in files]
