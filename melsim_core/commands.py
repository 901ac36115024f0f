"""What each of the `melsim` commands does."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import melsim_core as ms
from melsim_core.bundled import LESSONS
from melsim_core.course.folder import copy_lessons
from melsim_core.course.worksheets import write_worksheets
from melsim_core.errors import whole
from melsim_core.io.export import as_table
from melsim_core.io.progress import progress
from melsim_core.io.queries import read_queries
from melsim_core.io.typed import is_note
from melsim_core.melody import tidy
from melsim_core.search.experiments import Sweep
from melsim_core.search.graded import list_measures
from melsim_core.search.lecture import lecture_settings, lecture_tables
from melsim_core.search.parsons import contour_notice
from melsim_core.search.warm import warm_up
from melsim_core.track import Sung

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


def export(options: argparse.Namespace) -> None:
    """Write the course as a static site, which needs no Python and no network."""
    from melsim_core.course.export import export_site

    print(export_site(Path(options.folder), Path(options.lessons or LESSONS)))


def worksheets(options: argparse.Namespace) -> None:
    """Write printable matrices to fill in by hand, and their answer keys."""
    written = write_worksheets(Path(options.folder), options.count, options.seed, options.kinds)
    print(*written, sep="\n")


def search(options: argparse.Namespace) -> None:
    """Find the tunes that are most like a query."""
    queries = _queries(options.query, options.part, options.tune)
    chosen, *others = _methods(options.method or "local reach=3")
    if others:
        raise ms.InputError("A search takes one value for each option. To try several, evaluate.")
    songs, top = ms.load_collection(options.collection), whole("top", options.top)
    rows, several = [], len(queries) > 1
    for query in queries:
        method = chosen if options.method or isinstance(query, ms.Melody) else ms.method("hum")
        try:
            table = as_table(ms.Index(songs, method).suiting(query).search(query, top))
        except ms.InputError as fault:
            if not several:
                raise
            print(f"{query.id}: {fault}", file=sys.stderr)
            continue
        if notice := contour_notice(method, query):
            print(f"{query.id}: " * several + notice, file=sys.stderr)
        rows += [[query.id] * several + row for row in table.rows]
    if not rows:
        raise ms.InputError("None of the queries could be searched for. Give longer ones.")
    table = ms.Table(["query"] * several + table.header, rows)
    if options.json:
        print(json.dumps(table.records(), indent=2))
    else:
        _print(options, table)


def evaluate(options: argparse.Namespace) -> None:
    """Measure methods on a set of queries: MRR with its interval, and top-10."""
    methods = [method for text in options.method or [] for method in _methods(text)]
    if options.lecture and (options.method or options.held_out is not None):
        raise ms.InputError("--lecture has its own settings. Leave out --method and --held-out.")
    songs, queries = _query_set(options)
    own = isinstance(options.queries, str)
    sung = own and any(isinstance(query.melody, ms.PitchTrack) for query in queries)
    methods = methods or [ms.method("hum" if sung else "local")]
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
            if own and any(len(query.answers) > 1 for query in queries):
                tables["lists"] = _lists(songs, results)
            if options.each:
                tables["each"] = _each(results)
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
        _print(options, *tables.values())


def _print(options: argparse.Namespace, *tables: ms.Table) -> None:
    print(*(table.csv().rstrip("\n") if options.csv else table for table in tables), sep="\n\n")


def _query_set(options: argparse.Namespace) -> tuple[ms.Collection, list[ms.Query]]:
    own, setting = isinstance(options.queries, str), (options.errors, options.notes)
    if options.judgments and not own:
        raise ms.InputError("--judgments are for queries of your own. Give --queries FOLDER.")
    if own and (options.hums or setting != (1, ms.Singer().notes)):
        raise ms.InputError("The queries are your own. Leave out --hums, --errors and --notes.")
    if not options.hums:
        if options.singers != "all" or options.recordings or options.mid_tune:
            raise ms.InputError(
                "--singers, --recordings and --mid-tune are for real hums. Give --hums."
            )
        songs = ms.load_collection(options.collection)
        if own:
            return songs, ms.load_queries(options.queries, songs, options.judgments)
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


def _lists(songs: ms.Collection, results: Sweep) -> ms.Table:
    measured = [list_measures(ms.Index(songs, r.method), r.queries) for r in results]
    rows = [[r.method.description, *m.values()] for r, m in zip(results, measured, strict=True)]
    return ms.Table(["method", *measured[0]], rows, "Counting every right answer")


def _each(results: Sweep) -> ms.Table:
    tables = [(result.method.description, as_table(result)) for result in results]
    rows = [[method, *row] for method, table in tables for row in table.rows]
    return ms.Table(["method", *tables[0][1].header], rows, "Query by query")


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


def _queries(words: list[str], part: str | None, tune: str | None) -> list[Sung]:
    """Files if they look like files, so that a mistyped name is not taken for mistyped notes."""

    def is_path(word: str) -> bool:
        folder = _is_folder(word) and not is_note(word)
        return folder or bool(re.search(r"\.[a-z]\w+$|^[./]*[^\W\d][^\s:]*/", word.lower()))

    paths = words if all(map(is_path, words)) else [" ".join(words)]
    if not is_path(paths[0]):
        if part or tune:
            raise ms.InputError("--part and --tune choose from a file. Leave them out.")
        return [ms.parse_melody(paths[0])]
    queries: list[Sung] = []
    for path in paths:
        if not _is_folder(path) and not path.lower().endswith(".zip"):
            queries.append(ms.read_query(path, part, tune))
        elif part or tune:
            raise ms.InputError(f"--part and --tune choose from a file, but {path} holds several.")
        else:
            queries += read_queries(path)
    return queries


def _is_folder(text: str) -> bool:
    with suppress(OSError, RuntimeError):  # typed notes may be too long for a name, or start with ~
        return bool(text) and Path(text).expanduser().is_dir()
    return False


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
