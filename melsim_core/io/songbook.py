"""Collections typed into a TOML file, as the kit's own songbook is."""

import tomllib
from pathlib import Path

from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError
from melsim_core.io.typed import parse_melody


def read_songbook(path: Path) -> Collection:
    """Each [[tune]] has `notes`, and may have an `id`, a `title` and an `origin`."""
    try:
        book = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as fault:
        raise InputError(f"{path.name} is not TOML in UTF-8: {fault}. Mend it there.") from None
    entries = [entry for value in book.values() if isinstance(value, list) for entry in value]
    entries = [entry for entry in entries if isinstance(entry, dict)]  # [[Tune]] or [[tunes]] too
    entries += [value for value in book.values() if isinstance(value, dict)]  # or [tune]
    if not entries:
        raise InputError(f"{path.name} has no tunes. Start each with the line [[tune]].")
    tunes, skipped = [], []
    for place, entry in enumerate(entries, start=1):
        entry = {key.lower(): value for key, value in entry.items()}
        id = str(entry.get("id") or entry.get("title") or f"{path.stem}-{place}")
        try:
            labels = entry.get("title", ""), entry.get("origin", "")
            tunes.append(parse_melody(entry.get("notes", ""), id, *labels))
        except InputError as fault:
            skipped.append(Skipped(id, str(fault)))
    return Collection(tunes, skipped)
