"""Which reader a file gets."""

from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Skipped
from melsim_core.errors import InputError
from melsim_core.io.abc import read_abc
from melsim_core.io.audio import AUDIO_SUFFIXES
from melsim_core.io.kern import read_kern
from melsim_core.io.midi import read_midi
from melsim_core.io.musicxml import read_musicxml
from melsim_core.io.rows import as_text
from melsim_core.io.score import Part, Score
from melsim_core.io.songbook import read_songbook
from melsim_core.io.texts import TEXT_SUFFIXES, text_tunes
from melsim_core.melody import Melody

MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".smf")
XML_SUFFIXES = (".musicxml", ".xml", ".mxl")
KERN_SUFFIXES = (".krn", ".kern")
SUFFIXES = (*MIDI_SUFFIXES, *XML_SUFFIXES, *KERN_SUFFIXES, ".abc", *TEXT_SUFFIXES, ".toml")
ADVICE = {
    (*AUDIO_SUFFIXES, ".pv"): "is a recording, not notes. Use it as a query, by read_pitch_track",
    (".zip",): "is a zip. Open it by itself with load_collection",
    (".mscz", ".mscx", ".sib", ".mus", ".musx", ".dorico", ".gp", ".gp5", ".gpx", ".ly", ".mei"): (
        "is in a form that the kit does not read. Export it from its editor as MusicXML or MIDI"
    ),
}


class Tune(NamedTuple):
    """One of a file's tunes, or the fault that it has."""

    id: str
    score: Score
    fault: str = ""


def read_file(data: bytes, name: str, repeats: bool = True) -> list[Tune]:
    """The tunes in the contents of a file, of which there is at least one."""
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    if suffix in MIDI_SUFFIXES:
        return [_tune(path.stem, read_midi(data, name))]
    if suffix in XML_SUFFIXES:
        return [_tune(path.stem, read_musicxml(data, name, repeats))]
    if suffix in KERN_SUFFIXES:
        return [_tune(path.stem, read_kern(as_text(data), name, repeats))]
    if suffix == ".abc":
        tunes = read_abc(as_text(data), name, repeats)
        return [_tune(path.stem + f"/{x}" * (len(tunes) > 1), tunes[x]) for x in tunes]
    if suffix == ".toml":
        return [_tune(tune.id, tune) for tune in read_songbook(data, name)]
    if suffix in TEXT_SUFFIXES:
        return [_tune(tune.id, tune) for tune in text_tunes(data, name)]
    usual = f"is not a kind of file that holds notes. Give one of: {' '.join(SUFFIXES)}"
    advice = next((text for suffixes, text in ADVICE.items() if suffix in suffixes), usual)
    raise InputError(f"{name} {advice}.")


def _tune(id: str, found: Score | Melody | Skipped) -> Tune:
    if isinstance(found, Skipped):
        return Tune(id, Score([]), found.reason)
    if isinstance(found, Melody):
        notes = [found.onsets, found.onsets + found.durations, found.pitches, np.zeros(len(found))]
        part = Part("", np.column_stack(notes))
        return Tune(id, Score([part], title=found.title, origin=found.origin, melody=found))
    if any(((part.notes[:, 2] < 0) | (part.notes[:, 2] > 127)).any() for part in found.parts):
        return Tune(id, Score([]), "It has a pitch outside MIDI's 0 to 127. Check its octaves.")
    return Tune(id, found, "" if found.parts else "It has no pitched notes. Choose another file.")
