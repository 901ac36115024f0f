"""The `melsim` command."""

import argparse
import io
import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
from melsim_core.search.experiments import Sweep
from melsim_core.search.lecture import lecture_settings, lecture_tables
from melsim_core.search.method import METHODS
from melsim_core.search.warm import warm_up

METHOD_HELP = 'a method and any options, such as "local gap=-2 features=interval+ioi_ratio"'


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title that the terminal has no letters for
    parser = _parser()
    given = list(sys.argv[1:] if arguments is None else arguments)
    options, rest = parser.parse_known_args(_jupyters_last(given))
    if rest and options.run is not lab:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.jupyter = rest
    try:
        options.run(options)
    except ms.InputError as fault:
        print(f"melsim: {fault}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as when the output goes to `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def lab(options: argparse.Namespace) -> None:
    """Copy the lessons to a folder of your own, and open them in JupyterLab."""
    from jupyterlab.labapp import LabApp

    folder = Path(options.folder).expanduser().resolve()
    print(*copy_lessons(folder), f"Your lessons are in {folder}", sep="\n", flush=True)
    ms.load_collection()
    warm_up()
    first = min(lesson.name for lesson in LESSONS.glob("*.ipynb"))
    where = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first}"]
    LabApp.launch_instance([*where, *options.jupyter])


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
    try:
        return json.loads(text.lower().replace("none", "null"))
    except ValueError:
        pass
    try:
        return float(text)
    except ValueError:
        return text


def _jupyters_last(arguments: list[str]) -> list[str]:
    """Give `lab` its folder first, so that the 9000 of `lab --port 9000` is not taken for one."""
    if arguments[:1] == ["lab"] and arguments[1:2] and arguments[1].startswith("-"):
        return ["lab", DEFAULT_FOLDER, *arguments[1:]]
    return arguments


DEFAULT_FOLDER = "~/melsim-lessons"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "melsim", description="Melodic similarity, to learn and teach."
    )
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(run: Callable[[argparse.Namespace], None], epilog: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            run.__name__,
            help=run.__doc__,
            description=run.__doc__,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.set_defaults(run=run)
        return sub

    starting = command(lab, "Options after the folder go to JupyterLab, such as --no-browser.")
    starting.add_argument("folder", nargs="?", default=DEFAULT_FOLDER, help="default: %(default)s")

    lines = (f"  {name}: {', '.join(kind.declared)}" for name, kind in METHODS.items())
    methods = "\n".join(["methods and their options:", *lines])
    searching, measuring = command(search, methods), command(evaluate, methods)
    for sub in searching, measuring:
        sub.add_argument("-c", "--collection", default="default", help="a name, a file or a folder")
        sub.add_argument("--json", action="store_true", help="print JSON instead of a table")
    searching.add_argument(
        "query", nargs="+", help='a MIDI, sound or .pv file, or notes such as "C4 C4 G4 G4 A4"'
    )
    searching.add_argument(
        "-m", "--method", help=f'{METHOD_HELP} (default: "hum" for sound, else "local reach=3")'
    )
    searching.add_argument("--part", type=int, help="which part of a MIDI file, from 1")
    searching.add_argument("--top", type=int, default=10, help="how many tunes to list")
    add = measuring.add_argument
    add(
        "-m",
        "--method",
        action="append",
        help=f"{METHOD_HELP}; repeat it, or list values: gap=-1,-2",
    )
    add("--queries", type=int, help="how many (default: 200 simulated ones, or every hum)")
    add(
        "--errors",
        type=float,
        default=1,
        help="the singer's error rates, as a multiple of the usual",
    )
    add("--notes", type=int, default=ms.Singer().notes, help="how many notes the singer sings")
    add("--seed", type=int, default=0, help="for the singer and the split")
    add("--held-out", type=float, metavar="SHARE", help="check the best setting on this share")
    add("--lecture", action="store_true", help="redo the two tables of Dannenberg's lecture")
    add("--hums", metavar="FOLDER", help="use real queries, from your copy of MIR-QBSH")
    add("--singers", default="all", help="of those: all, tuning or held-out")
    add(
        "--recordings",
        action="store_true",
        help="track the recordings, in place of the pitch files",
    )
    add("--mid-tune", action="store_true", help="put other notes in front of each song")
    return parser
