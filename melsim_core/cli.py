"""The `melsim` command: its arguments and its exit codes."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable, Sequence

import melsim_core as ms
from melsim_core.commands import (
    DEFAULT_FOLDER,
    METHOD_HELP,
    evaluate,
    export,
    lab,
    search,
    worksheets,
)
from melsim_core.course.worksheets import KINDS, USUAL
from melsim_core.search.method import METHODS


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title that the terminal has no letters for
    atexit.register(gc.freeze)  # or Python spends a tenth of a second tidying up after numba
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and options.run is not lab:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.rest = rest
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

    folder = f"FOLDER is {DEFAULT_FOLDER} by default."
    starting = command(lab, f"{folder} Options such as --no-browser go to JupyterLab.")
    starting.usage = "%(prog)s [FOLDER] [JupyterLab's options]"

    lines = (f"  {name}: {', '.join(kind.declared)}" for name, kind in METHODS.items())
    methods = "\n".join(["methods and their options:", *lines])
    searching, measuring = command(search, methods), command(evaluate, methods)
    for sub in searching, measuring:
        sub.add_argument(
            "-c", "--collection", default="default", help="a name, file, folder or zip"
        )
        form = sub.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print JSON instead of a table")
        form.add_argument("--csv", action="store_true", help="print CSV instead of a table")
    searching.add_argument(
        "query",
        nargs="+",
        help='notes such as "C4 C4 G4", Parsons code such as "*RUR", or files, folders and zips',
    )
    searching.add_argument(
        "-m", "--method", help=f'{METHOD_HELP} (default: "hum" for sound, else "local reach=3")'
    )
    searching.add_argument("--part", help="which part of a file: its number from 1, or its name")
    searching.add_argument("--tune", help="which tune of a file: its number from 1, or its title")
    searching.add_argument("--top", type=int, default=10, help="how many tunes to list")
    add = measuring.add_argument
    add(
        "-m",
        "--method",
        action="append",
        help=f"{METHOD_HELP}; repeat it, or list values: gap=-1,-2",
    )
    add(
        "--queries",
        metavar="N|PATH",
        type=lambda text: int(text) if re.fullmatch(r"-?\d+", text) else text,
        help="a file, folder or zip of your own, or a number (default: 200 simulated, or all hums)",
    )
    add("--judgments", metavar="FILE", help="a table of your queries' right answers: query, tune")
    add("--each", action="store_true", help="list the right answer's rank for each query")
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

    add = command(export, "Open DIR/index.html in a browser.").add_argument
    add("folder", metavar="DIR", help="where the site goes")
    add("--lessons", metavar="FOLDER", help="your own notebooks, in place of the course's")

    add = command(worksheets, "Open the files in a browser, and print them.").add_argument
    add("folder", metavar="DIR", nargs="?", default=".", help="where they go (default: here)")
    add("--count", type=int, default=1, help="how many different sheets")
    add("--seed", type=int, default=1, help="the number of the first sheet")
    add(
        "--kinds",
        type=lambda text: text.replace(",", " ").split(),
        default=USUAL,
        help=f"any of {','.join(KINDS)} (default: {','.join(USUAL)})",
    )
    return parser
