"""The folk collections and pieces that come with music21, read from where it is installed."""

import hashlib
import re
from collections.abc import Callable
from difflib import get_close_matches
from importlib.metadata import distribution, version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError
from melsim_core.io.abc import read_tunes
from melsim_core.io.abc_file import field
from melsim_core.io.cache import cached
from melsim_core.io.parts import melody_of
from melsim_core.io.score import Score
from melsim_core.melody import Melody
from melsim_core.metre import positions_in_phrases


class Corpus(NamedTuple):
    folder: str
    origin: str  # for tunes that name none


CORPORA = {
    "essen": Corpus("essenFolksong", ""),
    "oneills": Corpus("oneills1850", "O'Neill's Music of Ireland"),
    "ryans": Corpus("ryansMammoth", "Ryan's Mammoth Collection"),
    "airds": Corpus("airdsAirs", "Aird's Airs"),
}
TUNE = re.compile(r"(?m)^X:.*(?:\n.*\S.*)*")  # from its X: line to the next empty line
# Essen's older titles hold their umlauts as DOS codes, which are control characters in Unicode.
DOS_LETTERS = {code: bytes([code]).decode("cp437") for code in range(0x80, 0xA0)}
# Some of Ryan's tunes came by email, and still have its quoted-printable codes.
EMAIL_REMNANTS = {"=\n": "", "=20": " ", "=3D": "="}
MISPRINTS = {"K:Bn": "K:Bm"}  # O'Neill's "Galway Tom", which abc2midi would play in B major

READERS = "abc abc2midi abc_file bars corpora kern midi musicxml parts smf staves voices"
PIECE_SUFFIXES = (".mxl", ".xml", ".musicxml", ".krn", ".abc")


def load_corpus(name: str) -> Collection:
    """One of the folk collections."""
    return cached_reading(name, lambda: _read(name))


def cached_reading(name: str, read: Callable[[], Collection], detail: str = "") -> Collection:
    """Something of music21's, read again only when it or the code that reads it has changed."""
    code = [Path(__file__).with_stem(reader).read_bytes() for reader in READERS.split()]
    versions = f"{version('music21')} {version('symusic')} {detail}".encode()
    key = hashlib.sha256(b"".join([versions, *code])).hexdigest()[:12]
    return cached(f"{name}-{key}", read)


def corpus_folder() -> Path:
    """Where music21 keeps its scores."""
    return Path(str(distribution("music21").locate_file("music21/corpus")))


def piece_path(name: str) -> Path:
    """The file of a piece such as "bach/bwv66.6", with or without its suffix."""
    folder = corpus_folder()
    for path in (folder / f"{name}{suffix}" for suffix in ("", *PIECE_SUFFIXES)):
        if path.is_file():
            return path
    files = (file for file in folder.rglob("*") if file.suffix in PIECE_SUFFIXES)
    names = {file.relative_to(folder).with_suffix("").as_posix() for file in files}
    close = ", ".join(get_close_matches(str(name), names, cutoff=0.4)) or "bach/bwv66.6"
    raise InputError(f"music21's corpus has no piece {name!r}. Give a name such as: {close}.")


def corpus_texts(name: str) -> list[tuple[str, str]]:
    """The id and ABC text of each tune, in the order of the files' names."""
    folder = corpus_folder() / CORPORA[name].folder
    files = [file for file in folder.glob("*.abc") if not file.name.startswith("test")]
    if not files:
        raise InputError(f"The installed music21 lacks {name}. Install music21 with its corpus.")
    return [
        (f"{name}/{file.stem}/{field(tune, 'X')}", tune)
        for file in sorted(files, key=lambda file: file.name)
        for tune in TUNE.findall(_mended(file.read_text(encoding="utf-8")))
    ]


def _mended(text: str) -> str:
    for written, meant in (EMAIL_REMNANTS | MISPRINTS).items():
        text = text.replace(written, meant)
    return text.translate(DOS_LETTERS)


def _read(name: str) -> Collection:
    texts = corpus_texts(name)
    scores = read_tunes(texts, task=f"Reading {name}, once")
    named = zip(texts, scores, strict=True)
    tunes = (_melody(name, id, score) for (id, _), score in named if isinstance(score, Score))
    return Collection(tunes, (score for score in scores if isinstance(score, Skipped)))


def _melody(name: str, id: str, score: Score) -> Melody:
    score = score._replace(parts=score.parts[:1], origin=score.origin or CORPORA[name].origin)
    tune = melody_of(score, id, id)
    if name != "essen" or score.lines is None:
        return tune
    phrases = score.lines.searchsorted(tune.onsets + 0.01)  # in Essen, each line is a phrase
    starts = np.diff(phrases, prepend=0) > 0
    return tune.replace(phrase_positions=positions_in_phrases(tune.onsets, starts))
