"""What `melsim lab`, `melsim search` and `melsim evaluate` do."""

import argparse
import json
import math
import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import melsim_core as ms
from melsim_core.bundled import LESSONS
from melsim_core.course.folder import copy_lessons
from melsim_core.errors import whole
from melsim_core.io.audio import AUDIO_SUFFIXES
from melsim_core.io.load import MIDI_SUFFIXES
from melsim_core.io.progress import progress
from melsim_core.melody import tidy
from melsim_core.search.experiments import Sweep
from melsim_core.search.lecture import lecture_settings, lecture_tables
from melsim_core.search.warm import warm_up

METHOD_HELP = 'a method and any options, such as "local gap=-2 features=interval+ioi_ratio"'
DEFAULT_FOLDER = "~/melsim-lessons"


def lab(options: argparse.Namespace) -> None:
    """Copy the lessons to a folder of your own, and open them in JupyterLab."""
    from jupyterlab.labapp import LabApp

    named, jupyter = _folder_and_options(options.rest, LabApp.flags)
    folder = Path(named).expanduser().resolve()
    print(*copy_lessons(folder), f"Your lessons are in {folder}", sep="\n", flush=True)
    ms.load_collection()
    warm_up()
    first = min(lesson.name for lesson in LESSONS.glob("*.ipynb"))
    where = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first}"]
    LabApp.launch_instance([*where, *jupyter])


def _folder_and_options(words: list[str], flags: Container[str]) -> tuple[str, list[str]]:
    """The folder is the first word that is no option, nor an option's value as in `--port 9000`."""
    for k, (before, word) in enumerate(pairwise(["", *words])):
        value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        if not word.startswith("-") and not value:
            return word, words[:k] + words[k + 1 :]
    return DEFAULT_FOLDER, words


def search(options: argparse.Namespace) -> None:
    """Find the tunes that are most like a query."""
    query = _query(" ".join(options.query), options.part)
    usual = "hum" if isinstance(query, ms.PitchTrack) else "local reach=3"
    method, *others = _methods(options.method or usual)
    if others:
        raise ms.InputError("A search takes one value for each option. To try several, evaluate.")
    method.check(query)
    hits = ms.Index(ms.load_collection(options.collection), method).search(query, options.top)
    pathless = None if options.json else "no path"
    rows = [
        [rank, score if score > -math.inf else pathless, tune.title, tune.origin, tune.id]
        for tune, score, rank in hits
    ]
    table = ms.Table(["rank", "score", "title", "origin", "id"], rows)
    print(json.dumps(table.records(), indent=2) if options.json else table)


def evaluate(options: argparse.Namespace) -> None:
    """Measure methods on a set of queries: MRR with its interval, and top-10."""
    methods = [method for text in options.method or ["local"] for method in _methods(text)]
    if options.lecture and (options.method or options.held_out is not None):
        raise ms.InputError("--lecture has its own settings. Leave out --method and --held-out.")
    songs, queries = _query_set(options)
    tables: dict[str, ms.Table] = {}
    if options.lecture:
        with _counting(len(lecture_settings()) * len(queries)) as report:
            tables["features"], tables["costs"] = lecture_tables(songs, queries, report)
    else:
        held_out: list[ms.Query] = []
        if options.held_out is not None:
            queries, held_out = ms.split(queries, options.held_out, options.seed)
        with _counting(len(methods) * len(queries) + 2 * len(held_out)) as report:
            results = ms.sweep(songs, methods, queries, report)
            tables["results"] = results.table()
            if held_out:
                results = ms.sweep(songs, [methods[0], results.best.method], held_out, report)
                tables["held_out"] = results.table()
                tables["held_out"].title += ", held out: the first setting, and the best above"
        if len(results) > 1:
            tables["paired"] = _paired(results)
    if options.json:
        records = {name: {"title": t.title, "rows": t.records()} for name, t in tables.items()}
        print(json.dumps(records, indent=2))
    else:
        print(*tables.values(), sep="\n\n")


def _query_set(options: argparse.Namespace) -> tuple[ms.Collection, list[ms.Query]]:
    if not options.hums:
        if options.singers != "all" or options.recordings or options.mid_tune:
            raise ms.InputError(
                "--singers, --recordings and --mid-tune are for real hums. Give --hums."
            )
        songs = ms.load_collection(options.collection)
        singer = ms.Singer(notes=options.notes).scaled(options.errors)
        count = 200 if options.queries is None else options.queries
        return songs, singer.queries(songs, count, options.seed)
    if (options.collection, options.errors, options.notes) != ("default", 1, ms.Singer().notes):
        raise ms.InputError("Real hums bring their own songs. Leave out -c, --errors and --notes.")
    songs, hums = ms.load_mir_qbsh(
        options.hums, options.singers, options.recordings, options.mid_tune
    )
    if options.queries is not None:
        hums = Random(options.seed).sample(hums, whole("--queries", options.queries, 1, len(hums)))
    return songs, hums


def _paired(results: Sweep) -> ms.Table:
    changes = [(result.method, ms.compare(results[0], result)) for result in results[1:]]
    rows = [[m.description, c.difference, *c.interval(), c.rose, c.fell] for m, c in changes]
    title = f"Query by query against {results[0].method.description}, on {results[0].extent}"
    return ms.Table(["method", "MRR change", "95% from", "to", "rose", "fell"], rows, title)


@contextmanager
def _counting(searches: int) -> Iterator[Callable[[ms.Evaluation], None]]:
    """A `report` that moves one progress bar through several evaluations."""
    finished = 0

    def report(result: ms.Evaluation) -> None:
        nonlocal finished
        bar.update(finished + len(result.ranks) - bar.n)
        finished += result.planned * result.complete

    with progress("Searching", searches, "queries") as bar:
        yield report


def _query(text: str, part: int | None) -> ms.Melody | ms.PitchTrack:
    """A file if it looks like one, so that a mistyped name is not taken for mistyped notes."""
    suffix = Path(text).suffix.lower()
    if not re.fullmatch(r"\.[a-z]\w+", suffix):
        return ms.parse_melody(text)
    if suffix in MIDI_SUFFIXES:
        return ms.read_melody(text, part)
    if suffix not in (*AUDIO_SUFFIXES, ".pv"):
        raise ms.InputError(
            f"{text} is not a kind of file that can be searched for. Give MIDI, sound or .pv."
        )
    return ms.read_pitch_track(text)


def _methods(text: str) -> list[ms.Method]:
    """The grid that "local gap=-1,-2 reach=3" stands for."""
    name, *settings = text.split() or [""]
    axes = {}
    for setting in settings:
        option, equals, values = setting.partition("=")
        if not equals:
            raise ms.InputError(f"{setting!r} has no value. Give {METHOD_HELP}.")
        axes[option] = [_value(value) for value in values.split(",")]
    return ms.grid(name, **axes)


def _value(text: str) -> Any:
    with suppress(ValueError):
        return tidy(float(text))
    return None if text.lower() == "none" else text
