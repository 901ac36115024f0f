"""A hidden Markov model of a singer, whose states are the ways in which singing goes wrong."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import number, whole
from melsim_core.match import trellis
from melsim_core.match.decoding import Trellis
from melsim_core.match.lanes import Lanes, pack
from melsim_core.match.paths import require_room
from melsim_core.melody import Melody, as_melody, note_name
from melsim_core.search.evaluation import Query
from melsim_core.search.fitted import examples
from melsim_core.search.habits import MOST_NOTES, OPENING, Habits, written
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import Sung, as_notes

EARLY_QUERIES = 150  # enough for each round of learning but the last
ALGORITHMS = ("viterbi", "forward")
ERRORS = {
    "pitch": ("Wrong pitch", "a note is off"),
    "modulation": ("Key slip", "the key slips"),
    "rhythm": ("Wrong length", "a note is too long or short"),
    "tempo": ("Tempo change", "the speed changes"),
    "insertion": ("Extra note", "a note is added or split"),
    "deletion": ("Missed note", "a note is skipped or merged"),
}


class Hmm(Method):
    """The log odds of the query, if it is this tune sung with errors, against random notes."""

    name = "hmm"
    slow = True
    declared: ClassVar[Mapping[str, Option]] = {
        "algorithm": Option(
            "viterbi", "Algorithm", "the likeliest path, or all paths", None, ALGORITHMS, True
        ),
        **{
            name: Option(
                1, label, f"{event} so many times as often as fitted", (0, 10, 0.1), basic=True
            )
            for name, (label, event) in ERRORS.items()
        },
        "opening": Option(OPENING, "Opening", "the chance of starting there", (0, 0.95, 0.05)),
        "model": Option(None, "Model", "fitted counts, or their file"),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.forward = self.chosen("algorithm") == "forward"
        self.model = Habits.given(self.options["model"])
        times = {name: number(name, self.options[name], 0, 1000) for name in ERRORS}
        opening = number("opening", self.options["opening"], 0, 0.999)
        self.tables = [self.model.tables(forward, opening, **times) for forward in (False, True)]

    def fitted(self, songs: Iterable[Melody], queries: Iterable[Query], rounds: int = 5) -> Self:
        """The method with a model learned afresh from queries whose answers are among `songs`."""
        pairs, model = examples(songs, queries), Habits.vague()
        parts = -(-len(pairs) // EARLY_QUERIES)
        for k in range(1, whole("rounds", rounds) + 1):
            model = model.relearned(pairs if k == rounds else pairs[k % parts :: parts], k)
        return self.replace(model=model)

    def prepare(self, collection: Collection) -> Lanes:
        return collection.remember(_packed, None)

    def only(self, prepared: Lanes, kept: np.ndarray) -> Lanes:
        return prepared.only(kept)

    def scores(self, query: Sung, prepared: Lanes, threads: int) -> np.ndarray:
        heard, tables = self.model.heard(_used(query), self.forward), self.tables[self.forward]
        scores, no_trellis = np.full(prepared.size, -np.inf), np.full((0, 0, 0), tables.never)

        def work(lanes: Lanes) -> None:
            trellis.scan(heard, lanes, tables, scores, no_trellis)

        if len(heard):
            scan_in_parts(work, prepared, len(heard) * trellis.STATES, threads)
        return scores

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Trellis:
        """Viterbi's trellis, which holds the likeliest path, with the chosen algorithm's score."""
        query, notes = _used(query), Notes.of(as_melody("tune", tune))
        require_room(len(query), len(tune) * trellis.STATES)
        total = self.scores(query, _packed(notes), 1).item() if self.forward else None
        return Trellis(self.model.heard(query), written(notes), self.tables[False], total)

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        return [Elements(m, 0, list(map(note_name, m.pitches))) for m in (_used(query), tune)]


def _used(query: Sung) -> Melody:
    return as_notes(query)[:MOST_NOTES]


def _packed(notes: Notes, key: None = None) -> Lanes:
    return pack(written(notes), notes.offsets[:-1], np.diff(notes.offsets))
