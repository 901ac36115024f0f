"""Melodies, pieces and collections by name or by path."""

import math
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from os import PathLike
from pathlib import Path, PurePosixPath

from melsim_core.bundled import DATA
from melsim_core.collection import Collection, Skipped
from melsim_core.errors import InputError, unknown
from melsim_core.io.corpora import CORPORA, cached_reading, load_corpus, piece_path
from melsim_core.io.folders import walk
from melsim_core.io.formats import MIDI_SUFFIXES as MIDI_SUFFIXES
from melsim_core.io.formats import SUFFIXES as SUFFIXES
from melsim_core.io.formats import Tune, read_file
from melsim_core.io.mtc import load_mtc, read_mtc
from melsim_core.io.parts import choices, chosen, melody_of, pick, voices_of
from melsim_core.io.progress import progress
from melsim_core.limits import read_bytes
from melsim_core.melody import Melody, note_name
from melsim_core.table import Table

NAMES = ("default", "songbook", *CORPORA, "all", "mtc-ann")
Source = str | PathLike[str]
Choice = int | str | None  # a number from 1, or a name; None leaves it to the kit


def read_melody(path: Source, part: Choice = None, tune: Choice = None) -> Melody:
    """The melody of a file. Its id is the file's stem.

    Of several tunes it takes the first, and of several parts the one most like a tune. It prints
    which, as the melody's `origin` also says. `tune` and `part` choose another.
    """
    path = _path(path)
    found, which = _tune(path, tune)
    melody = melody_of(found.score, path.stem, path.name, part)
    told = [f"{which} (choose another with tune)"] if which and tune is None else []
    if part is None and len(found.score.parts) > 1:
        told.append(f"{melody.origin.rpartition('; ')[2]} (choose another with part)")
    if told:
        print(f"{path.name}: took {' and '.join(told)}.", file=sys.stderr)
    return melody.replace(origin="; ".join(filter(None, [which, melody.origin])))


def list_parts(path: Source, tune: Choice = None) -> Table:
    """The parts that `read_melody` chooses from, and which it picks."""
    path = _path(path)
    parts, rows = choices(_tune(path, tune)[0].score), []
    picked = pick(parts)
    for k, part in enumerate(parts):
        span = f"{note_name(part.notes[:, 2].min())} to {note_name(part.notes[:, 2].max())}"
        rows.append([k + 1, part.name, len(part.notes), span, "yes" * (k == picked)])
    return Table(["part", "name", "notes", "range", "picked"], rows, path.name)


def read_piece(path: Source, repeats: bool = True, tune: Choice = None) -> Collection:
    """Every voice of a piece, titled by its part, on one time axis. Chords are split into voices.

    With `repeats=False`, notation is read straight through, as it is written.
    """
    path = _path(path)
    found, which = _tune(path, tune, repeats)
    if which and tune is None:
        print(f"{path.name}: took {which} (choose another with tune).", file=sys.stderr)
    return Collection(voices_of(found.score, path.stem))


def load_piece(name: str, repeats: bool = True) -> Collection:
    """A piece of music21's corpus, as `read_piece` gives it. It is cached on disk.

    >>> load_piece("bach/bwv66.6").titles
    ('1. Soprano', '2. Alto', '3. Tenor', '4. Bass')
    """
    path = piece_path(name)
    return cached_reading("piece", lambda: read_piece(path, repeats), f"{path} {repeats}")


def load_collection(
    source: Source = "default", report: Callable[[int, int], None] | None = None
) -> Collection:
    """A named collection, or the tunes in a file, a folder or a zip.

    The default is the songbook and Essen. Tunes that can't be read are listed in `.skipped`.
    `report(done, total)` is told of each file, in place of the progress bar.

    >>> load_collection("songbook")["twinkle"][:7]
    <Melody 'Twinkle Twinkle Little Star', 7 notes: C4 C4 G4 G4 A4 A4 G4>
    """
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"The collection is {source!r:.60}. Give a name or a path.")
    if isinstance(source, str) and source.lower() in NAMES:
        return _named(source.lower())
    path = _path(source)
    if not path.exists():
        raise unknown("collection, file or folder", str(source), NAMES)
    if path.is_dir() or path.suffix.lower() == ".zip":
        tunes = _read_folder(path, report)
    elif path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        tunes = read_mtc(path)
    else:
        tunes = tunes_in(read_bytes(path), path.name)
    faults = "".join(
        f"\n  {reason}" if reason.startswith(id) else f"\n  {id}: {reason}"
        for id, reason in tunes.skipped[:5]
    )
    if not tunes:
        raise InputError(f"{path} has no tune that can be read. Give files of notes.{faults}")
    if faults:
        faults += "\n  The rest are in the collection's .skipped." * (len(tunes.skipped) > 5)
        print(f"{len(tunes.skipped):,} in {path} could not be read:{faults}", file=sys.stderr)
    return tunes


def tunes_in(data: bytes, name: str, part: Choice = None) -> Collection:
    """The melody of each tune in the contents of a file. Its name says what kind it is."""
    return Collection(*_melodies(data, name, part))


def _melodies(data: bytes, name: str, part: Choice = None) -> tuple[list[Melody], list[Skipped]]:
    tunes = read_file(data, name)
    melodies = [melody_of(score, id, name, part) for id, score, fault in tunes if not fault]
    return melodies, [Skipped(id, fault) for id, _, fault in tunes if fault]


@cache
def _named(name: str) -> Collection:
    if name == "songbook":
        return tunes_in((DATA / "songbook.toml").read_bytes(), "songbook.toml")
    if name == "mtc-ann":
        return load_mtc()
    if name in CORPORA:
        return load_corpus(name)
    return sum(map(_named, CORPORA if name == "all" else ["essen"]), start=_named("songbook"))


def _path(path: Source) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"The file is {path!r:.60}. Give its path.")
    return Path(path).expanduser()


def _tune(path: Path, wanted: Choice, repeats: bool = True) -> tuple[Tune, str]:
    """One tune of a file and, if there are several, which."""
    tunes = read_file(read_bytes(path), path.name, repeats)
    titles = [tune.score.title or tune.id for tune in tunes]
    k = 0 if wanted is None else chosen("tune", wanted, titles, path.name)
    which = f"tune {k + 1} of {len(tunes)}" * (len(tunes) > 1)
    if tunes[k].fault:
        raise InputError(f"{', '.join(filter(None, [path.name, which]))}: {tunes[k].fault}")
    return tunes[k], which


def _read_folder(path: Path, report: Callable[[int, int], None] | None) -> Collection:
    found: list[tuple[str, list[Melody], list[Skipped]]] = []
    delay = math.inf if report else 1
    with walk(path) as files, progress(f"Reading {path.name}", len(files), "files", delay) as bar:
        for name, read in files:
            try:
                data = read() if name.lower().endswith((*SUFFIXES, ".zip")) else b""
                found.append((name, *_melodies(data, name)))
            except InputError as fault:
                found.append((name, [], [Skipped(name, str(fault))]))
            bar.update()
            if report:
                report(len(found), len(files))
    return _placed(found)


def _placed(files: list[tuple[str, list[Melody], list[Skipped]]]) -> Collection:
    """Each tune's id starts with its file's path, less the suffix unless another file needs it."""
    stems = Counter(name.rpartition(".")[0] for name, melodies, _ in files if melodies)
    melodies, skipped = [], []
    for name, good, bad in files:
        stem = name.rpartition(".")[0]
        place = stem if good and stems[stem] == 1 else name
        ids = [tune.id for tune in good] + [tune.id for tune in bad]
        own = f"{PurePosixPath(name).stem}/"
        ids = [f"{place}/{id.removeprefix(own)}" for id in ids] if len(ids) > 1 else [place]
        melodies += [tune.replace(id=id) for tune, id in zip(good, ids, strict=False)]
        skipped += [tune._replace(id=id) for tune, id in zip(bad, ids[len(good) :], strict=True)]
    return Collection(melodies, skipped)
