"""Collections kept on disk, so that a slow one is read only once."""

import json
import os
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from melsim_core.collection import Collection, Notes, Skipped


def folder() -> Path:
    """Where collections and downloads are kept."""
    return Path(os.environ.get("MELSIM_CACHE") or user_cache_path("melsim_core"))


def cached(key: str, build: Callable[[], Collection]) -> Collection:
    """The collection stored under `key`. One that is missing or damaged is built and stored."""
    path = folder() / f"{key}.npz"
    with suppress(Exception):  # whatever is wrong with a cache, the cure is to build it again
        return _read(path)
    collection = build()
    # Written aside and then renamed, so no reader sees half a file, whoever else is building it.
    draft = path.with_suffix(f".{uuid.uuid4().hex}.npz")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps([collection.labels, collection.skipped]).encode()
        arrays: dict[str, Any] = {"offsets": collection.notes.offsets} | collection.notes.columns
        np.savez(draft, text=np.frombuffer(text, np.uint8), **arrays)
        draft.replace(path)
    except OSError as fault:
        print(f"Not cached: {fault}. Set MELSIM_CACHE to a writable folder.", file=sys.stderr)
    finally:
        with suppress(OSError):
            draft.unlink()
    return collection


def _read(path: Path) -> Collection:
    with path.open("rb") as file:
        arrays = dict(np.load(file))
    labels, skipped = json.loads(arrays.pop("text").tobytes())
    return Collection.from_notes(Notes(**arrays), labels, [Skipped(*tune) for tune in skipped])
