"""Melodies from ABC notation, through abc2midi, the program that symusic installs."""

import os
import re
import subprocess
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from melsim_core.collection import Skipped
from melsim_core.io.voices import Note, top_line
from melsim_core.melody import Melody

# abc2midi performs a tune; we want it as written. So it gets no grace notes, guitar chords or
# fermatas, no R: field (which swings a hornpipe), and no ornaments, slurs or staccato dots.
FLAGS = ["-NGRA", "-NGUI", "-NFER", "-quiet"]
MUSICAL_FIELDS = "KLMPV"
EXPRESSION = re.compile(r'"[^"]*"|![^!|\s]+!|\{[^}]*\}|(\[[A-Z]:[^]]*\])|\((?!\d)|[)!~.`H-WYh-w]')
OLD_CHORD = re.compile(r"\+([A-Ga-g\d,'^_=/]+)\+")
# It reads on past most faults, such as a stray tie, but these lose or falsify notes.
FATAL = re.compile(r"Error in line-char (\d+)-\d+ : (.*(?:key|Key|length|Unrecognized).*)")


def split_tunes(text: str) -> list[str]:
    """The tunes of an ABC file, each from its X: line to the next empty line."""
    return re.findall(r"(?m)^X:.*(?:\n.*\S.*)*", text)


def field(tune: str, letter: str) -> str:
    """The text of a tune's first header line of this kind."""
    found = re.search(rf"(?m)^{letter}:(.*)", tune)
    return " ".join(found[1].split()) if found else ""


def read_tunes(tunes: Sequence[tuple[str, str]]) -> list[Melody | Skipped]:
    """For each (id, ABC text), its melody with the repeats played out, or why there is none."""
    import symusic  # slow to import, and needed only until a collection is cached

    plain = [_as_written(tune, number) for number, (_, tune) in enumerate(tunes)]
    first_lines = list(accumulate((text.count("\n") for text in plain), initial=1))
    with TemporaryDirectory() as folder:
        Path(folder, "t.abc").write_text("".join(plain), encoding="ascii", errors="ignore")
        command = [os.environ["SYMUSIC_ABC2MIDI"], "t.abc", *FLAGS]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
        if run.returncode and len(tunes) > 1:  # it gave up, so find the tune to blame
            return read_tunes(tunes[: len(tunes) // 2]) + read_tunes(tunes[len(tunes) // 2 :])
        faults = {
            bisect_right(first_lines, int(n)) - 1: why for n, why in FATAL.findall(run.stdout)
        }
        results: list[Melody | Skipped] = []
        for number, (id, tune) in enumerate(tunes):
            midi = Path(folder, f"t{number}.mid")
            readable = not run.returncode and number not in faults and midi.exists()
            score = symusic.Score.from_midi(midi.read_bytes()) if readable else None
            if not (score and score.tracks):
                results.append(Skipped(id, f"Faulty ABC: {faults.get(number, 'no notes')}."))
                continue
            played, beat = score.tracks[0].notes.numpy(), score.ticks_per_quarter
            onsets, ends = played["time"] - 1, played["time"] + played["duration"]  # a tick late
            columns = (onsets / beat).tolist(), (ends / beat).tolist(), played["pitch"].tolist()
            notes = list(map(Note, *columns))
            results.append(top_line(notes, id, field(tune, "T"), field(tune, "O")))
    return results


def abc_voices(tune: str) -> list[list[Note]]:
    """The notes of each voice."""
    import symusic

    score = symusic.Score.from_abc(_as_written(tune, 1))
    beat = score.ticks_per_quarter
    return [
        [Note((note.time - 1) / beat, note.end / beat, note.pitch) for note in track.notes]
        for track in score.tracks
    ]


def _as_written(tune: str, number: int) -> str:
    lines = [f"X:{number}", "%%MIDI chordattack 0"]
    for line in tune.splitlines():
        line = line.partition("%")[0].rstrip()
        if not re.match(r"[A-Za-z]:(?![|:])", line):
            lines.append(OLD_CHORD.sub(r"[\1]", EXPRESSION.sub(r"\1", line)))
        elif line[0] in MUSICAL_FIELDS:
            lines.append(line)
    return "\n".join(filter(str.strip, lines)) + "\n\n"
