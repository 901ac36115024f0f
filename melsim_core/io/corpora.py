"""The folk collections that come with music21, read from where it is installed."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution, version
from pathlib import Path
from typing import NamedTuple

from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError
from melsim_core.io import abc, voices
from melsim_core.io.cache import cached
from melsim_core.io.progress import progress
from melsim_core.melody import Melody


class Corpus(NamedTuple):
    folder: str
    origin: str  # for tunes that name none


CORPORA = {
    "essen": Corpus("essenFolksong", ""),
    "oneills": Corpus("oneills1850", "O'Neill's Music of Ireland"),
    "ryans": Corpus("ryansMammoth", "Ryan's Mammoth Collection"),
    "airds": Corpus("airdsAirs", "Aird's Airs"),
}
BATCH = 250
# Essen's older titles hold their umlauts as DOS codes, which are control characters in Unicode.
DOS_LETTERS = {code: bytes([code]).decode("cp437") for code in range(0x80, 0xA0)}
# Some of Ryan's tunes came by email, and still have its quoted-printable codes.
EMAIL_REMNANTS = {"=\n": "", "=20": " ", "=3D": "="}


def load_corpus(name: str) -> Collection:
    """A corpus, read again only when it or the code that reads it has changed."""
    readers = [Path(file).read_bytes() for file in (__file__, abc.__file__, voices.__file__)]
    versions = f"{version('music21')} {version('symusic')}".encode()
    key = hashlib.sha256(b"".join([versions, *readers])).hexdigest()[:12]
    return cached(f"{name}-{key}", lambda: _read(name))


def corpus_texts(name: str) -> list[tuple[str, str]]:
    """The id and ABC text of each tune, in the order of the files' names."""
    folder = Path(str(distribution("music21").locate_file("music21/corpus")), CORPORA[name].folder)
    files = [file for file in folder.glob("*.abc") if not file.name.startswith("test")]
    if not files:
        raise InputError(f"The installed music21 lacks {name}. Install music21 with its corpus.")
    return [
        (f"{name}/{file.stem}/{abc.field(tune, 'X')}", tune)
        for file in sorted(files, key=lambda file: file.name)
        for tune in abc.split_tunes(_mended(file.read_text(encoding="utf-8")))
    ]


def _mended(text: str) -> str:
    for remnant, meant in EMAIL_REMNANTS.items():
        text = text.replace(remnant, meant)
    return text.translate(DOS_LETTERS)


def _read(name: str) -> Collection:
    texts, results = corpus_texts(name), list[Melody | Skipped]()
    batches = [texts[k : k + BATCH] for k in range(0, len(texts), BATCH)]
    with (
        ThreadPoolExecutor(2) as pool,
        progress(f"Reading {name}, once", len(texts), "tunes") as bar,
    ):
        for batch in pool.map(abc.read_tunes, batches):
            results += batch
            bar.update(len(batch))
    tunes = Collection(tune for tune in results if isinstance(tune, Melody))
    labels = [(id, title, origin or CORPORA[name].origin) for id, title, origin in tunes.labels]
    skipped = [tune for tune in results if isinstance(tune, Skipped)]
    return Collection.from_notes(tunes.notes, labels, skipped)
