"""Collections typed into a TOML file, as the kit's own songbook is."""

import re
import tomllib
from pathlib import PurePosixPath

import numpy as np

from melsim_core.collection import Skipped
from melsim_core.contour import require_pitches
from melsim_core.errors import InputError
from melsim_core.io.bars import beat_strengths
from melsim_core.io.typed import parse_melody
from melsim_core.melody import Melody


def read_songbook(data: bytes, name: str) -> list[Melody | Skipped]:
    """Each [[tune]] has `notes`, and may have an `id`, a `title`, an `origin` and a `metre`."""
    try:
        book = tomllib.loads(data.decode("utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as fault:
        raise InputError(f"{name} is not TOML in UTF-8: {fault}. Mend it there.") from None
    entries = [entry for value in book.values() if isinstance(value, list) for entry in value]
    entries = [entry for entry in entries if isinstance(entry, dict)]  # [[Tune]] or [[tunes]] too
    entries += [value for value in book.values() if isinstance(value, dict)]  # or [tune]
    if not entries:
        raise InputError(f"{name} has no tunes. Start each with the line [[tune]].")
    tunes: list[Melody | Skipped] = []
    for place, entry in enumerate(entries, start=1):
        entry = {key.lower(): value for key, value in entry.items()}
        id = str(entry.get("id") or entry.get("title") or f"{PurePosixPath(name).stem}-{place}")
        try:
            labels = entry.get("title", ""), entry.get("origin", "")
            tune = parse_melody(entry.get("notes", ""), id, *labels)
            require_pitches(tune)
            tunes.append(_with_metre(tune, entry["notes"], str(entry.get("metre"))))
        except InputError as fault:
            tunes.append(Skipped(id, str(fault)))
    return tunes


def _with_metre(tune: Melody, notes: str, metre: str) -> Melody:
    """The tune with its beat strengths, if a whole number of bars lies between its bar lines."""
    signature = re.fullmatch(r"([1-9]\d?)/([1-9]\d?)", metre)
    bars = str(notes).strip().removesuffix("|").split("|")
    if not signature or len(bars) < 2:
        return tune
    count, unit = map(int, signature.groups())
    first, last = (parse_melody(f"{' '.join(bars[:k])} C").onsets[-1] for k in (1, -1))
    if round((last - first) * unit / (4 * count), 3) % 1:
        return tune
    strengths = beat_strengths(tune.onsets, np.array([[0, first, count, unit]]))
    return tune.replace(beat_strengths=strengths)
