"""Real hums: a user's own copy of Jyh-Shing Roger Jang's MIR-QBSH corpus."""

import re
import sys
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import InputError, unknown
from melsim_core.io.audio import read_pitch_track
from melsim_core.io.load import load_collection, read_melody
from melsim_core.io.progress import progress
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query

ADDRESS = "http://mirlab.org/dataset/public/MIR-QBSH-corpus.rar"
SINGERS = {"all": (0, 1, 2, 3), "tuning": (1,), "held-out": (0, 2, 3)}  # their numbers, modulo 4
PREFIX = 24  # notes


class Hums(NamedTuple):
    collection: Collection
    queries: list[Query]


def load_mir_qbsh(
    folder: str | PathLike[str],
    singers: str = "all",
    recordings: bool = False,
    mid_tune: bool = False,
) -> Hums:
    """The humming benchmark: the corpus's songs among every fourth Essen tune, and its queries.

    The kit was tuned on the "tuning" `singers`, and not on the "held-out" ones. The queries are
    the pitch files, or else our tracks of the `recordings`. Every singer starts at the beginning,
    so `mid_tune` puts some notes of another tune in front of each song.
    """
    if singers not in SINGERS:
        raise unknown("group of singers", singers, SINGERS)
    root = _root(Path(folder).expanduser())
    titles, essen = _titles(root / "songList.txt"), load_collection("essen")
    songs = [read_melody(path) for path in _files(root / "midiFile", ".mid")]
    songs = [song.replace(title=titles.get(song.id, ""), origin="MIR-QBSH") for song in songs]
    if mid_tune:
        songs = [_after(essen[4 * k + 1][:PREFIX], song) for k, song in enumerate(songs)]
    suffix, ids = ".wav" if recordings else ".pv", {song.id for song in songs}
    paths = [p for p in _files(root / "waveFile", suffix) if _singer(p) % 4 in SINGERS[singers]]
    queries, faults = [], []
    with progress("Reading hums", len(paths), "files", delay=1) as bar:
        for path in paths:
            try:
                if path.stem not in ids:
                    raise InputError(f"There is no song {path.stem} in midiFile.")
                queries.append(Query(read_pitch_track(path), (path.stem,)))
            except InputError as fault:
                faults.append(f"\n  {path.relative_to(root)}: {fault}")
            bar.update()
    if faults:
        print(f"{len(faults):,} hums could not be read:{''.join(faults[:5])}", file=sys.stderr)
    if not queries:
        raise InputError(f"{root} has no {suffix} files by these singers. Unpack the whole corpus.")
    return Hums(Collection(songs) + essen[::4], queries)


def _root(folder: Path) -> Path:
    """The corpus's own folder, which unpacking may have put inside this one."""
    for songs in folder / "midiFile", *folder.glob("*/midiFile"):
        if songs.is_dir():
            return songs.parent
    raise InputError(f"{folder} has no midiFile folder. Get MIR-QBSH from {ADDRESS} and unpack it.")


def _files(folder: Path, suffix: str) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() == suffix)
    return sorted(path for path in found if not path.name.startswith("."))


def _singer(path: Path) -> int:
    return int(re.sub(r"\D", "", path.parent.name) or 0)


def _titles(path: Path) -> dict[str, str]:
    """Each song's English title, or else its Chinese one."""
    lines = path.read_text("big5", errors="replace").splitlines() if path.exists() else []
    rows = ([cell.strip() for cell in line.split("\t")] for line in lines)
    return {row[0]: next((title for title in row[1:3] if title.strip("-")), "") for row in rows}


def _after(prefix: Melody, song: Melody) -> Melody:
    """The song after the prefix, which is moved to the song's mean pitch and mean note length."""
    lengths = [np.append(np.diff(tune.onsets), tune.durations[-1]) for tune in (prefix, song)]
    beats = lengths[0] * lengths[1].mean() / lengths[0].mean()
    shift = round(song.pitches.mean() - prefix.pitches.mean())
    return song.replace(
        pitches=np.append(prefix.pitches + shift, song.pitches),
        durations=np.append(beats, song.durations),
        onsets=np.append(beats.cumsum() - beats, beats.sum() + song.onsets - song.onsets[0]),
    )
