"""The `melsim` command: its arguments and its exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence

import melsim_core as ms
from melsim_core.commands import DEFAULT_FOLDER, METHOD_HELP, evaluate, lab, search
from melsim_core.search.method import METHODS


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title that the terminal has no letters for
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
