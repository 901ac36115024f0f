"""Melodies and collections by name or by path."""

import hashlib
import sys
from functools import cache
from importlib.metadata import distribution
from os import PathLike
from pathlib import Path

from melsim_core.bundled import DATA
from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError, unknown
from melsim_core.io import abc, notation, voices
from melsim_core.io.cache import cached
from melsim_core.io.corpora import CORPORA, load_corpus
from melsim_core.io.midi import midi_parts, read_midi
from melsim_core.io.notation import read_notation
from melsim_core.io.progress import progress
from melsim_core.io.songbook import read_songbook
from melsim_core.io.voices import Note, split_voices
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


def read_piece(path: str | PathLike[str], repeats: bool = True) -> Collection:
    """Every voice of a piece, titled by its part, on one time axis."""
    path = Path(path).expanduser()
    if path.suffix.lower() in MIDI_SUFFIXES:
        parts = [(name, [notes]) for name, notes in midi_parts(path)]
    elif path.suffix.lower() == ".abc":
        parts = [("", [notes]) for notes in abc.abc_voices(abc.split_tunes(path.read_text())[0])]
    else:
        parts = [
            (name, [[Note(*row[:3]) for row in rows if row[3] == v] for v in set(rows[:, 3])])
            for name, rows in read_notation(path, repeats).parts
        ]
    tunes = []
    for number, (name, written) in enumerate(parts, start=1):
        lines = [line for notes in written for line in split_voices(notes)]
        for k, line in enumerate(lines, start=1):
            title = (name or f"Part {number}") + (f", voice {k}" if len(lines) > 1 else "")
            tunes.append(line.replace(id=f"{path.stem}/{number}.{k}", title=title))
    return Collection(tunes)


def load_piece(name: str, repeats: bool = True) -> Collection:
    """A piece of music21's corpus, such as "bach/bwv66.6", as `read_piece` gives it."""
    folder = Path(str(distribution("music21").locate_file("music21/corpus")))
    files = [folder / f"{name}{end}" for end in ("", ".mxl", ".xml", ".musicxml", ".krn", ".abc")]
    path = next(filter(Path.is_file, files), None)
    if path is None:
        raise InputError(f"music21's corpus has no piece {name!r}. Give one like 'bach/bwv66.6'.")
    code = [Path(str(module.__file__)).read_bytes() for module in (notation, voices)]
    key = hashlib.sha256(b"".join([f"{path} {repeats}".encode(), *code])).hexdigest()[:12]
    return cached(f"piece-{key}", lambda: read_piece(path, repeats))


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
