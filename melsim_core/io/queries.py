"""A user's own queries: notes, pitch tracks and recordings, and their right answers."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from melsim_core.collection import Collection, Skipped, as_collection
from melsim_core.errors import InputError
from melsim_core.io.audio import AUDIO_SUFFIXES, read_pv, read_sound
from melsim_core.io.folders import walk
from melsim_core.io.formats import SUFFIXES, read_file
from melsim_core.io.judgments import Judgments, Names, read_judgments
from melsim_core.io.load import Choice, Source, read_melody
from melsim_core.io.parts import chosen, melody_of
from melsim_core.io.progress import progress
from melsim_core.io.score import Score
from melsim_core.io.texts import TEXT_SUFFIXES, read_text
from melsim_core.limits import read_bytes
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query
from melsim_core.search.graded import GradedQuery
from melsim_core.sound import require_tune, track_pitch
from melsim_core.track import PitchTrack, Sung

UNSCORED = (*AUDIO_SUFFIXES, ".pv", *TEXT_SUFFIXES)  # files that have no parts to choose from
QUERY_SUFFIXES = tuple(dict.fromkeys([*SUFFIXES, *UNSCORED]))


class Take(NamedTuple):
    """A melody or pitch track, the file that it is from, and any score that it is a part of."""

    sung: Sung
    file: str
    score: Score | None = None

    def called(self, id: str) -> "Take":
        sung = self.sung
        if isinstance(sung, PitchTrack):
            return self._replace(sung=PitchTrack(sung.pitches, sung.rate, id))
        return self._replace(sung=sung.replace(id=id))


Takes = tuple[list[Take], list[Skipped]]
Reader = Callable[[bytes, str], Takes]


def scores_in(data: bytes, name: str) -> Takes:
    """The melody of each tune in the contents of a file of notes."""
    tunes = read_file(data, name)
    takes = [Take(melody_of(s, id, name), name, s) for id, s, fault in tunes if not fault]
    return takes, [Skipped(f"{name}: {id}", fault) for id, _, fault in tunes if fault]


def queries_in(data: bytes, name: str) -> Takes:
    """As `scores_in`, but a recording or a pitch track stays a track, and Parsons code will do."""
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    if suffix not in QUERY_SUFFIXES:
        kinds = " ".join(QUERY_SUFFIXES)
        raise InputError(f"{name} is not a kind of file that can be searched for. Give: {kinds}.")
    if suffix not in UNSCORED:
        return scores_in(data, name)
    if suffix in TEXT_SUFFIXES:
        found = read_text(data, name)
    elif suffix == ".pv":
        found = [read_pv(data, name)]
    else:
        found = [track_pitch(read_sound(data, name), path.stem)]
    return [Take(sung, name) for sung in found], []


def read_takes(
    path: Path,
    reader: Reader = queries_in,
    taken: Mapping[str, str] | None = None,
    report: Callable[[int, int], object] = lambda done, total: None,
) -> Takes:
    """What a file, folder or zip holds. An id is a path, with no suffix if that is free.

    `taken` gives the file of each id that is in use already.
    """
    takes: dict[str, Take] = {}
    skipped: list[Skipped] = []
    with walk(path) as files:
        for done, (name, read) in enumerate(files, start=1):
            try:
                good, bad = reader(read() if name.lower().endswith(QUERY_SUFFIXES) else b"", name)
            except InputError as fault:
                good, bad = [], [Skipped(name, str(fault))]
            stem, own = name.rpartition(".")[0], f"{PurePosixPath(name).stem}/"
            for k, take in enumerate(good, start=1):
                which = f"/{take.sung.id.removeprefix(own)}" * (len(good) + len(bad) > 1)
                ids = stem + which, name + which, f"{name}{which}~{k}"
                free = (id for id in ids if id not in takes and (taken or {}).get(id, name) == name)
                id = next(free, ids[-1])
                takes[id] = take.called(id)
            skipped += bad
            report(done, len(files))
    return list(takes.values()), skipped


def read_query(path: Source, part: Choice = None, tune: Choice = None) -> Sung:
    """Whatever a file holds: a melody, a contour, or of a recording or track, a PitchTrack."""
    path = Path(path).expanduser()
    if path.suffix.lower() in SUFFIXES and path.suffix.lower() not in UNSCORED:
        return read_melody(path, part, tune)
    takes, _ = queries_in(read_bytes(path), path.name)
    chosen("part", 1 if part is None else part, [path.stem], path.name)
    k = chosen("tune", 1 if tune is None else tune, [take.sung.id for take in takes], path.name)
    if tune is None and len(takes) > 1:
        told = f"{path.name}: took tune 1 of {len(takes)} (choose another with tune)."
        print(told, file=sys.stderr)
    return takes[k].sung


def read_queries(source: Source, but: Source = "") -> list[Sung]:
    """Each query in a file, folder or zip. Bad files are listed on standard error."""
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"There is no file or folder {str(source)!r}. Check its name.")
    judgments = Path(but).expanduser().resolve()

    def reader(data: bytes, name: str) -> Takes:
        return ([], []) if (path / name).resolve() == judgments else heard_in(data, name)

    with progress(f"Reading {path.name}", 1, "files", delay=1) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update()

        takes, skipped = read_takes(path, reader, report=report)
    if len(skipped) == 1 and not takes:
        raise InputError(skipped[0].reason)
    faults = "".join(f"\n  {id}: {reason}" for id, reason in skipped)
    if not takes:
        raise InputError(f"{path} has no query that can be read. Give notes or sound.{faults}")
    if faults:
        print(f"{len(skipped):,} in {path} could not be read:{faults}", file=sys.stderr)
    return [take.sung for take in takes]


def heard_in(data: bytes, name: str) -> Takes:
    """As `queries_in`, but it refuses silence and noise."""
    takes, skipped = queries_in(data, name)
    for take in takes:
        if isinstance(take.sung, PitchTrack):
            require_tune(take.sung)
    return takes, skipped


def load_queries(
    source: Source, collection: Iterable[Melody], judgments: Source | None = None
) -> list[Query]:
    """The queries in a file, folder or zip, each with its right answers in the collection.

    Those come from the table of `judgments`, or else a query's answer is the tune of its own name.
    Queries with no right answer are left out, and listed on standard error.
    """
    tunes, found = as_collection(collection), read_queries(source, judgments or "")
    ids = [sung.id for sung in found]
    if judgments is None:
        grades = by_name(ids, tunes)
    else:
        path = Path(judgments).expanduser()
        grades, passed_over = read_judgments(read_bytes(path), path.name, ids, tunes.labels)
        if passed_over:
            print(passed_over, file=sys.stderr)
    queries = [judged(sung, grades.get(sung.id, {})) for sung in found]
    left = [query.melody.id for query in queries if not query.answers]
    if len(left) == len(queries):
        raise InputError(
            f"No query in {source} has the name of a tune, so the right answers are not known. "
            "Give judgments: a table with the columns query and tune."
        )
    if judgments is None:
        print("With no judgments, a query's answer is the tune of its name.", file=sys.stderr)
    if left:
        some = ", ".join(left[:10]) + ", …" * (len(left) > 10)
        print(f"Left out {len(left):,} with no right answer: {some}", file=sys.stderr)
    return [query for query in queries if query.answers]


def by_name(queries: Iterable[str], tunes: Collection) -> Judgments:
    """For each query that shares its file's name, or else its folder's, with one tune: that one."""
    found = Judgments()
    for id in queries:
        for name in [id, *id.split("/")[:-3:-1]]:
            fits = _names(tunes).all(name)
            # A take's number is not the number of a tune in a book, though it may be its title.
            if len(fits) == 1 and (not name.isdigit() or tunes[fits[0]].title.isdigit()):
                found.setdefault(id, {fits[0]: 1})
    return found


@lru_cache(maxsize=1)
def _names(tunes: Collection) -> Names:
    return Names("tune", tunes.labels)


def judged(sung: Sung, grades: Mapping[str, float]) -> Query:
    """A query whose right answers are the tunes graded above 0, the best first."""
    right = sorted((id for id in grades if grades[id] > 0), key=lambda id: -grades[id])
    return GradedQuery(sung, tuple(right), grades=tuple(grades[id] for id in right))
