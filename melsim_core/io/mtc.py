"""The Meertens Tune Collections, as the MTCFeatures project writes them: one JSON line a tune."""

import gzip
import io
import json
import sys
import zlib
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError
from melsim_core.io.cache import folder
from melsim_core.io.rows import as_text
from melsim_core.limits import FILE_BYTES, read_bytes, within
from melsim_core.melody import Melody

NAME = "MTC-ANN-2.0.1_sequences-1.0.jsonl.gz"
URL = (
    "https://raw.githubusercontent.com/pvankranenburg/MTCFeatures/"
    f"b629946affc18f08c7c62d13c9870b5081e64496/MTCFeatures/data/{NAME}"
)
SHA256 = "a1976a91a80aa707eec5b77b4f591f831d435b5a6b3d083ed92ac429663de340"
TERMS = (
    "MTC-ANN 2.0.1 is by the Meertens Instituut and Peter van Kranenburg. Its licence is "
    "CC BY-NC-SA 3.0: give credit, make no commercial use, and share alike."
)


def load_mtc() -> Collection:
    """MTC-ANN: 360 Dutch folk melodies in 26 tune families. It is downloaded the first time."""
    import pooch

    print(TERMS, file=sys.stderr)
    try:
        path = pooch.retrieve(URL, f"sha256:{SHA256}", NAME, folder())
    except (OSError, ValueError) as fault:  # no network or no room; or the wrong checksum
        raise InputError(
            f"mtc-ann could not be downloaded: {fault}\n"
            f"Fetch {URL} yourself, and give load_collection its path."
        ) from None
    return read_mtc(Path(path))


def read_mtc(path: Path) -> Collection:
    """The tunes of a .jsonl or .jsonl.gz file. Each one's title is its tune family."""
    text = read_bytes(path)
    if text.startswith(b"\x1f\x8b"):  # some browsers unpack a download and keep its name
        try:
            with gzip.open(io.BytesIO(text)) as file:
                text = file.read(FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as fault:
            raise InputError(f"{path.name} is damaged: {fault}. Download it again.") from None
        within(path.name, len(text), FILE_BYTES, "bytes once unpacked")
    tunes, skipped = [], []
    for place, line in enumerate(as_text(text).split("\n"), start=1):
        try:
            tunes += [_melody(json.loads(line))] if line.strip() else []
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ) as fault:
            reason = f"It is not a tune as MTCFeatures writes one ({fault!r:.100})."
            skipped.append(Skipped(f"line {place}", reason))
    return Collection(tunes, skipped)


def _melody(tune: dict[str, Any]) -> Melody:
    features = tune["features"]
    durations = np.array([float(Fraction(text)) for text in features["duration_frac"]])
    ticks = np.array(features["onsettick"], float)
    # Each tune has a tick of its own. The note that is followed most closely has no rest after it.
    per_beat = min(np.diff(ticks) / durations[:-1], default=1)
    strengths, positions = (
        None if None in (values := features.get(name, [None])) else values  # in free metre
        for name in ("beatstrength", "phrasepos")
    )
    return Melody(
        features["midipitch"],
        durations,
        ticks / per_beat,
        tune["id"],
        str(tune.get("tunefamily") or "").replace("_", " "),
        "Meertens Tune Collections",
        beat_strengths=strengths,
        phrase_positions=positions,
    )
