"""The learner's own copy of the lessons."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from melsim_core.bundled import LESSONS
from melsim_core.errors import InputError

RECORD = ".melsim-lessons.json"  # each lesson's SHA-256 as it was copied


def copy_lessons(folder: Path, source: Path = LESSONS) -> list[str]:
    """Add the missing lessons and renew the untouched ones. Returns a line on each change.

    A file is replaced only if it is, byte for byte, what an earlier run put there.
    """
    if folder.resolve() == source.resolve():
        raise InputError(f"{folder} holds the original lessons. Name a folder of your own.")
    copied: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):  # with no record, every file counts as edited
        copied = dict(json.loads((folder / RECORD).read_bytes()))
    news = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for lesson in sorted(source.glob("*.ipynb")):
            content, name, target = lesson.read_bytes(), lesson.name, folder / lesson.name
            theirs = _digest(target.read_bytes()) if target.exists() else None
            if theirs != _digest(content) and theirs in (None, copied.get(name)):
                _write(target, content)
                news.append(f"{'Updated' if theirs else 'Added'} {name}")
            elif theirs != _digest(content):
                if copied.get(name) != _digest(content):
                    news.append(f"Kept your {name}. To get the newer lesson too, rename yours.")
                continue
            copied[name] = _digest(content)
        _write(folder / RECORD, json.dumps(copied, indent=1).encode())
    except OSError as fault:
        raise InputError(
            f"The lessons can't go in {folder}: {fault}. Name another folder."
        ) from None
    return news


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    """All or nothing: half a lesson would pass for an edited one, and never be mended."""
    draft = path.with_name(f".{path.name}.melsim-draft")
    draft.write_bytes(content)
    draft.replace(path)
