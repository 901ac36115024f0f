"""Melodies and collections by name or by path."""

import sys
from functools import cache
from os import PathLike
from pathlib import Path

from melsim_core.bundled import DATA
from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError, unknown
from melsim_core.io.corpora import CORPORA, load_corpus
from melsim_core.io.midi import read_midi
from melsim_core.io.progress import progress
from melsim_core.io.songbook import read_songbook
from melsim_core.melody import Melody

NAMES = ("default", "songbook", *CORPORA, "all")
MIDI_SUFFIXES = (".mid", ".midi", ".kar")


def read_melody(path: str | PathLike[str], part: int | None = None) -> Melody:
    """The melody of a MIDI file, or of one `part` of it. Its id is the file's stem."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {str(path)!r}. Check its name and folder.")
    if path.suffix.lower() not in MIDI_SUFFIXES:
        raise InputError(f"{path.name} is not named as a MIDI file. Export the tune as .mid.")
    return read_midi(path, part)


def load_collection(source: str | PathLike[str] = "default") -> Collection:
    """A named collection, a MIDI or songbook file, or a folder of MIDI files.

    The default is the songbook and Essen. Tunes that can't be read are listed in `.skipped`.

    >>> load_collection("songbook")["twinkle"][:7]
    <Melody 'Twinkle Twinkle Little Star', 7 notes: C4 C4 G4 G4 A4 A4 G4>
    """
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"The collection is {source!r:.60}. Give a name or a path.")
    if isinstance(source, str) and source.lower() in NAMES:
        return _named(source.lower())
    path = Path(source).expanduser()
    if not path.exists():
        raise unknown("collection, file or folder", str(source), NAMES)
    if path.is_dir():
        tunes = _read_folder(path)
    elif path.suffix.lower() == ".toml":
        tunes = read_songbook(path)
    else:
        tunes = Collection([read_melody(path)])
    faults = "".join(f"\n  {tune.id}: {tune.reason}" for tune in tunes.skipped[:5])
    if not tunes:
        raise InputError(f"{path} has no tune that can be read. Give it MIDI files.{faults}")
    if faults:
        print(f"{len(tunes.skipped):,} in {path} could not be read:{faults}", file=sys.stderr)
    return tunes


@cache
def _named(name: str) -> Collection:
    if name == "songbook":
        return read_songbook(DATA / "songbook.toml")
    if name in CORPORA:
        return load_corpus(name)
    return sum(map(_named, CORPORA if name == "all" else ["essen"]), start=_named("songbook"))


def _read_folder(folder: Path) -> Collection:
    names = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    tunes, skipped = [], []
    with progress(f"Reading {folder.name}", len(names), "files", delay=1) as bar:
        for name in names:
            try:
                tunes.append(read_melody(folder / name).replace(id=name.with_suffix("").as_posix()))
            except InputError as fault:
                skipped.append(Skipped(name.as_posix(), str(fault)))
            bar.update()
    return Collection(tunes, skipped)
