"""How large an input may be. Each limit lies well above real use; docs/data.md states them."""

import re
from itertools import islice
from pathlib import Path

from melsim_core.errors import InputError

FILE_BYTES = 100_000_000  # a file of notes, and the score inside an .mxl
UNPACKED_BYTES = 2_000_000_000  # all the files of a zip
NOTES = 500_000  # in a melody, and in all the parts of a piece together
ABC_NOTES = 40_000  # in one tune of ABC, since abc2midi gives up not far above
AUDIO_SECONDS = 1800
MATRIX_CELLS = 50_000_000


def within(name: str, count: int, limit: int, unit: str) -> None:
    """Refuse an input that is past its limit."""
    if count > limit:
        raise InputError(f"{name} has over {limit:,} {unit}, which is the limit. Split it up.")


def matches(note: str, text: str) -> int:
    """How often the pattern of a note occurs, counting no further than just past the limit."""
    return sum(1 for _ in islice(re.finditer(note, text), NOTES + 1))


def read_bytes(path: Path) -> bytes:
    """The contents of a file that is within the limit."""
    try:
        if not path.is_file():
            raise InputError(f"There is no file {str(path)!r}. Check its name and folder.")
        within(path.name, path.stat().st_size, FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as fault:
        raise InputError(f"{path.name} can't be opened: {fault.strerror}. Try a copy.") from None
