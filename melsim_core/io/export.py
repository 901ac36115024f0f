"""Melodies as MIDI files, and results as tables."""

from collections.abc import Iterable
from io import BytesIO
from os import PathLike

import mido
import numpy as np

from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Evaluation
from melsim_core.search.experiments import Sweep
from melsim_core.search.index import Hit
from melsim_core.table import Table, write_file
from melsim_core.track import PitchTrack, Sung, as_notes

TICKS = 960  # to a beat
LONGEST_WAIT = 2**28 - 1  # ticks that MIDI can count between two events


def write_midi(melody: Sung, path: str | PathLike[str]) -> None:
    """Write a MIDI file at 120 beats a minute. Pitches are rounded to the nearest key."""
    write_file(path, midi_bytes(melody))


def midi_bytes(melody: Sung) -> bytes:
    tune = as_notes(melody)
    if not len(tune):
        raise InputError("The melody has no notes to write. Give it some.")
    beats, place = tune.onsets - min(tune.onsets[0], 0), np.arange(len(tune))
    onsets = np.maximum.accumulate(np.round(beats * TICKS) - place) + place  # each has its own
    ends = np.round((beats + tune.durations) * TICKS)
    ends = np.clip(ends, onsets + 1, np.append(onsets[1:], np.inf))
    waits = np.diff(np.column_stack([onsets, ends]).ravel(), prepend=0).reshape(-1, 2)
    if waits.max() > LONGEST_WAIT:
        raise InputError("A note or rest is too long for MIDI. Give times in beats.")
    name = tune.title.encode().decode("latin-1")  # mido writes each letter as one byte
    track = mido.MidiTrack([mido.MetaMessage("track_name", name=name)])
    for pitch, (rest, length) in zip(tune.pitches, waits.astype(int).tolist(), strict=True):
        track.append(mido.Message("note_on", note=round(pitch), velocity=80, time=rest))
        track.append(mido.Message("note_off", note=round(pitch), time=length))
    file = BytesIO()
    mido.MidiFile(type=0, ticks_per_beat=TICKS, tracks=[track]).save(file=file)
    return file.getvalue()


def as_table(results: Iterable[Hit] | Evaluation | Sweep | Sung) -> Table:
    """A search's hits, an evaluation's queries, a sweep's settings, or a melody's notes or frames.

    >>> as_table(Melody([60, 62], durations=[0.5, 2]))
    onset (beats)  MIDI  duration (beats)
            0.000    60             0.500
            0.500    62             2.000
    """
    if isinstance(results, Sweep):
        return results.table()
    if isinstance(results, Evaluation):
        return _by_query(results)
    if isinstance(results, PitchTrack):
        frames = np.arange(len(results)) / results.rate, np.nan_to_num(results.pitches)
        return Table(["time (s)", "MIDI"], np.column_stack(frames).tolist())
    if isinstance(results, Melody):
        tune = as_notes(results)
        notes = (column.tolist() for column in (tune.onsets, tune.pitches, tune.durations))
        return Table(["onset (beats)", "MIDI", "duration (beats)"], zip(*notes, strict=True))
    hits = list(results) if isinstance(results, Iterable) else [results]
    if not all(isinstance(hit, Hit) for hit in hits):
        raise InputError("That makes no table. Give hits, an evaluation, a sweep or a melody.")
    rows = (
        [rank, score if np.isfinite(score) else None, tune.title, tune.origin, tune.id]
        for tune, score, rank in hits
    )
    return Table(["rank", "score", "title", "origin", "id"], rows)


def _by_query(result: Evaluation) -> Table:
    """A tie is two numbers, since a spreadsheet takes 2-4 for a date."""
    rows = []
    for query, rank, share in zip(
        result.queries, result.ranks, result.reciprocal_ranks, strict=True
    ):
        places = [rank.first, rank.first + rank.tied - rank.right] if rank.right else [None, None]
        rows.append([query.melody.id, "; ".join(query.answers), *places, float(share)])
    header = ["query", "right answers", "rank", "tied down to", "reciprocal rank"]
    return Table(header, rows, f"{result.method.description}, on {result.extent}")
