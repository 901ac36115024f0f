"""A hidden Markov model's likeliest path, told as an account of the performance."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import as_collection
from melsim_core.errors import InputError, whole
from melsim_core.match import trellis
from melsim_core.match.decoding import Move, is_mistimed, is_off, signed
from melsim_core.match.trellis import CHANGES, LENGTHS, MOVES, PITCHES, TEMPI
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query, as_queries
from melsim_core.search.habits import MOST_NOTES, SEMITONE, halves, tuning
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.methods.hmm import Hmm
from melsim_core.search.singer import ERRORS, Singer
from melsim_core.table import Table
from melsim_core.track import Sung, as_notes

GAPS = {  # a move's kind of error, how many notes before its last that is, and the words for it
    trellis.MERGE: ("deletion", 0, "note {} is held through the next"),
    trellis.MERGE_THREE: ("deletion", 0, "note {} is held through the next two"),
    trellis.SKIP: ("deletion", 1, "skips a note after note {}"),
    trellis.SPLIT: ("insertion", 0, "note {} is split off from the one before"),
    trellis.EXTRA: ("insertion", 0, "note {} is extra"),
}


class Remark(NamedTuple):
    kind: str  # one of the simulated singer's ERRORS
    note: int  # of the query, counting from 0, though the words count from 1
    words: str


class Account:
    """What the singer did, by the likeliest path of `method`, which must be an `hmm`.

    >>> tune = Melody([60, 62, 64, 65, 67, 69, 67, 65, 64, 62, 60])
    >>> Account(Melody([55, 57, 58, 60, 62, 64, 63, 61, 60, 58, 56]), tune)
    Note 3 is a semitone flat; drifts up from note 7.
    """

    def __init__(self, query: Sung, tune: Melody, method: Method | str = "hmm") -> None:
        if not isinstance(method := named(method), Hmm):
            raise InputError(f'{method.name} has no hidden states to tell of. Use "hmm".')
        self.query, self.tune = as_notes(query)[:MOST_NOTES], tune
        self.trellis = method.align(self.query, tune)
        self.moves = self.trellis.moves()
        self.remarks = [remark for move in self.moves for remark in self._remarks(move)]

    @property
    def changes(self) -> np.ndarray:
        """[note of the query]: the steps that the key and the tempo have moved since the start."""
        made = np.cumsum([CHANGES[move.change or 0] for move in self.moves], axis=0).reshape(-1, 2)
        return made.repeat([MOVES[move.move][0] for move in self.moves], axis=0)

    @property
    def shifts(self) -> list[float]:
        """[move]: the singer's key, in semitones up from the tune, and in the nearest octave."""
        sung, written, offset = self.query.pitches, self.tune.pitches, tuning(self.query)
        shifts = []
        for move in self.moves:
            key = move.state // TEMPI + offset
            apart = sung[move.i - 1] - written[move.j - max(MOVES[move.move][2], 1)] - key
            shifts.append(key + 12 * round(apart / 12))
        return shifts

    def _remarks(self, step: Move) -> Iterator[Remark]:
        first, last = step.i - MOVES[step.move][0], step.i - 1
        key, tempo = CHANGES[step.change or 0]
        found = []
        if key:
            found.append(
                ("modulation", first, f"drifts {'up' if key > 0 else 'down'} from note {{}}")
            )
        if tempo:
            pace = "slows down" if tempo > 0 else "speeds up"
            found.append(("tempo", first, pace + " from note {}"))
        if is_off(step.pitch or 0):
            note = int(halves(self.query)[0][last]) if first < last else last
            error = signed(step.pitch, PITCHES) / SEMITONE
            size = "a semitone" if abs(error) < 1.5 else f"{int(abs(error) + 0.5)} semitones"
            found.append(("pitch", note, f"note {{}} is {size} {'sharp' if error > 0 else 'flat'}"))
        if is_mistimed(step.rhythm or 0):
            length = "long" if signed(step.rhythm, LENGTHS) > 0 else "short"
            found.append(("rhythm", first, "note {} is too " + length))
        if step.move in GAPS:
            kind, back, words = GAPS[step.move]
            found.append((kind, max(last - back, 0), words))
        return (Remark(kind, note, words.format(note + 1)) for kind, note, words in found)

    def __repr__(self) -> str:
        if not self.moves:
            return "There is nothing to compare."
        return (
            "; ".join(remark.words for remark in self.remarks) or "no errors"
        ).capitalize() + "."


def planted(songs: Iterable[Melody], count: int, seed: int = 0, jitter: float = 0) -> list[Query]:
    """Simulated queries with one or two errors each, of which every kind is as likely."""
    rates: dict[str, Any] = dict.fromkeys(ERRORS, 0.015)
    singer = Singer(merging=0, jitter=jitter, spread=0, **rates)
    songs, random = as_collection(songs), np.random.default_rng(whole("seed", seed, 0))
    queries: list[Query] = []
    while len(queries) < whole("count", count):
        sung = singer.queries(songs, count, int(random.integers(2**32)), "good")
        queries += [query for query in sung if 1 <= len(query.errors) <= 2]
    return queries[:count]


def naming(
    songs: Iterable[Melody], queries: Iterable[Query], method: Method | str = "hmm"
) -> Table:
    """How many of the errors planted in simulated queries are named, by kind and by note."""
    songs, method = as_collection(songs), named(method)
    made, right, near, said = (Counter[str]() for _ in range(4))
    queries = [query for query in as_queries(queries) if query.answers]
    if not any(query.errors for query in queries):
        raise InputError("The queries have no known errors. Use planted(songs, count).")
    for query in queries:
        remarks = Account(query.melody, songs[query.answers[0]], method).remarks
        for kind in ERRORS:
            notes = [remark.note for remark in remarks if remark.kind == kind]
            true = [note for error, note in query.errors if error == kind]
            gaps = [min((abs(note - other) for other in notes), default=np.inf) for note in true]
            for name in kind, "all":
                made[name] += len(true)
                said[name] += len(notes)
                right[name] += len(set(true) & set(notes))
                near[name] += sum(gap <= 1 for gap in gaps)
    rows = [
        [k, made[k], right[k] / (made[k] or 1), near[k] / (made[k] or 1), said[k] - right[k]]
        for k in (*ERRORS, "all")
    ]
    header = ["error", "planted", "named at its note", "within a note", "named wrongly"]
    return Table(header, rows, "Errors planted in simulated queries")
