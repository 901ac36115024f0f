"""A piece's themes: the passages that recur most and sound most like a tune."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes, as_collection
from melsim_core.errors import InputError, number, unknown, whole
from melsim_core.features import Representation
from melsim_core.limits import NOTES, within
from melsim_core.match.passages import HEAD, TOGETHER, Passages
from melsim_core.melody import Melody, note_name
from melsim_core.search.method import Option

Piece = Melody | Iterable[Melody]

WEIGHTS = {
    "repeats": Option(2, "Repeats", "it comes back often, and at length"),
    "top": Option(1.5, "On top", "no other voice sounds above it"),
    "steps": Option(1, "Steps", "it moves by step, as a singer does"),
    "variety": Option(0.5, "Variety", "it has more kinds of move than a drone or a trill"),
    "rhythm": Option(1, "Rhythm", "its rhythm is not a short loop"),
    "phrase": Option(1, "Phrase", "it starts after a rest or a long note"),
    "early": Option(1.5, "Early", "it is heard near the start"),
}
BACKING = 0.05  # the score that a passage loses for sounding along with a better theme
MOST = 100  # themes of a piece, and notes of a theme


class Statement(NamedTuple):
    """Where a theme is heard: piece[voice][first:end], which starts at this beat."""

    voice: int
    first: int
    end: int
    beat: float


class Theme(NamedTuple):
    """A passage of a piece, with every statement of its opening notes in the order of time."""

    melody: Melody
    score: float  # the weighted mean of its qualities, less BACKING if it sounds with a better one
    qualities: dict[str, float]
    source: Statement  # where `melody` is taken from
    statements: list[Statement]

    def __repr__(self) -> str:
        notes = " ".join(map(note_name, self.melody.pitches[:8]))
        return f"<{self.melody.title}, score {self.score:.2f}, {self.melody.origin}: {notes} ...>"


class Rating:
    """Every passage of a piece, scored. A piece is one melody, or several on one time axis.

    Passages are the same theme if their first `shortest` notes agree in these `features`. A theme
    has up to `longest` notes. `weights` say how much each of the qualities in WEIGHTS counts.
    """

    def __init__(
        self,
        piece: Piece,
        shortest: int = 6,
        longest: int = 24,
        features: str | Sequence[str] = "diatonic+log_ioi_ratio",
        **weights: float,
    ) -> None:
        self.piece, shares = as_piece(piece), _shares(weights)
        longest = whole("longest", longest, 2, MOST)
        settings = Representation.of(features), whole("shortest", shortest, 2, longest), longest
        self.passages = self.piece.remember(_passages, settings)
        self.scores = np.sum([shares[k] * v for k, v in self.passages.qualities.items()], axis=0)

    def best(self, count: int) -> list[Theme]:
        """Take the best passage, strike out its statements, and repeat."""
        passages, onsets, count = (
            self.passages,
            self.piece.notes.onsets,
            whole("count", count, 1, MOST),
        )
        long_enough = passages.room >= min(passages.shortest, passages.room.max())
        scores, backing = np.where(long_enough, self.scores, -np.inf), np.zeros(len(onsets), bool)
        themes: list[Theme] = []
        while len(themes) < count and scores.max() > -np.inf:
            start = int(scores.round(9).argmax())
            themes.append(self._theme(start, scores[start], f"Theme {len(themes) + 1}"))
            firsts, ends = passages.statements(start)
            run_in = np.maximum(firsts - HEAD // 2, passages.opening[firsts])
            scores[_inside(passages.places, run_in, ends)] = -np.inf
            inner = passages.patterns[start:][
                : max(len(themes[-1].melody) - passages.shortest, 0) + 1
            ]
            scores[np.isin(passages.patterns, inner)] = -np.inf  # its later notes are no new theme
            along = _inside(onsets, onsets[firsts] - TOGETHER, onsets[ends - 1]) & ~backing
            scores[along] -= BACKING
            backing |= along
        return themes

    def at(self, voice: int, first: int) -> Theme:
        """The passage that starts at piece[voice][first], however good or bad."""
        voice = whole("voice", voice, 0, len(self.piece) - 1)
        start = self.piece.notes.offsets[voice] + whole(
            "first", first, 0, self.piece.lengths[voice] - 1
        )
        return self._theme(start, self.scores[start], "Your pick")

    def _theme(self, start: int, score: float, title: str) -> Theme:
        passages, notes = self.passages, self.piece.notes
        length, (firsts, ends) = passages.length(start), passages.statements(start)
        voices = notes.offsets.searchsorted(firsts, "right") - 1
        spans = np.array([firsts, np.minimum(ends, firsts + length)]) - notes.offsets[voices]
        statements = list(
            map(Statement, voices.tolist(), *spans.tolist(), notes.onsets[firsts].tolist())
        )
        source = statements[firsts.searchsorted(start)]
        voice = self.piece[source.voice]
        origin = f"{voice.title}, beat {source.beat:g}"
        melody = voice[source.first : source.end].replace(
            id=title.lower().replace(" ", "-"), title=title, origin=origin
        )
        qualities = {name: float(values[start]) for name, values in passages.qualities.items()}
        return Theme(
            melody, float(score), qualities, source, sorted(statements, key=lambda s: s.beat)
        )


def find_themes(piece: Piece, count: int = 5, **settings: Any) -> list[Theme]:
    """A piece's best themes, best first. The `settings` are those of `Rating`.

    >>> tune = Melody([60, 62, 64, 60, 67, 65, 64] * 2, durations=[1, 1, 2, 1, 1, 1, 5] * 2)
    >>> drone = Melody([48] * 24)
    >>> find_themes([drone, tune], longest=7)[0].statements
    [Statement(voice=1, first=0, end=7, beat=0.0), Statement(voice=1, first=7, end=14, beat=12.0)]
    """
    return Rating(piece, **settings).best(count)


def as_piece(piece: Piece) -> Collection:
    """`piece` as a collection of voices, if it has notes."""
    if isinstance(piece, str | PathLike) or not isinstance(piece, Melody | Iterable):
        raise InputError(
            f"The piece is {piece!r:.60}, not its voices. "
            "Give read_piece(path), load_piece(name), a Melody or a list of them."
        )
    voices = as_collection([piece] if isinstance(piece, Melody) else piece)
    if not voices.lengths.any():
        raise InputError("The piece has no notes. Give it a voice with some.")
    within("The piece", voices.lengths.sum(), NOTES, "notes")
    return voices


def _passages(notes: Notes, settings: tuple[Representation, int, int]) -> Passages:
    return Passages(notes, *settings)


def _shares(weights: Mapping[str, float]) -> dict[str, float]:
    for name in weights.keys() - WEIGHTS.keys():
        raise unknown("setting", name, ["shortest", "longest", "features", *WEIGHTS])
    given = {
        name: number(name, weights.get(name, o.default), 0, 1e6) for name, o in WEIGHTS.items()
    }
    if not any(given.values()):
        raise InputError("Every weight is 0, so no passage is better than another. Raise one.")
    return {name: weight / sum(given.values()) for name, weight in given.items()}


def _inside(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Whether each value lies in any of these ranges."""
    begun, ended = (np.sort(edges).searchsorted(values, "right") for edges in (starts, ends))
    return begun > ended
