"""A piece's themes: the passages that recur most and sound most like a tune."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes, as_collection
from melsim_core.errors import InputError, number, unknown, whole
from melsim_core.features import Representation
from melsim_core.match.passages import HEAD, TOGETHER, Passages
from melsim_core.melody import Melody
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
    score: float  # from 0 to 1: the weighted mean of its qualities
    qualities: dict[str, float]
    source: Statement  # where `melody` is taken from
    statements: list[Statement]

    @property
    def entries(self) -> list[Statement]:
        """The statements, without those that double another or begin inside one in their voice."""
        kept: list[Statement] = []
        ends: dict[int, int] = {}
        for each in self.statements:
            if each.first >= ends.get(each.voice, 0) - 1:
                ends[each.voice] = each.end
                if not kept or each.beat > kept[-1].beat + TOGETHER:
                    kept.append(each)
        return kept

    def __repr__(self) -> str:
        return f"<Theme {self.score:.2f} at beat {self.source.beat:g}: {self.melody}>"


def find_themes(
    piece: Piece,
    count: int = 5,
    shortest: int = 6,
    longest: int = 24,
    features: str | Sequence[str] = "diatonic+log_ioi_ratio",
    **weights: float,
) -> list[Theme]:
    """A piece's best themes, best first. A piece is one melody, or several on one time axis.

    Passages are the same theme if `shortest` notes or more agree in these `features`. A theme
    has up to `longest` notes. `weights` say how much each of the qualities in WEIGHTS counts.

    >>> tune = Melody([60, 62, 64, 60, 67, 65, 64] * 2, durations=[1, 1, 2, 1, 1, 1, 5] * 2)
    >>> drone = Melody([48] * 24)
    >>> find_themes([drone, tune], longest=7)[0].statements
    [Statement(voice=1, first=0, end=7, beat=0.0), Statement(voice=1, first=7, end=14, beat=12.0)]
    """
    piece, count, shares = as_piece(piece), whole("count", count, 1, MOST), _shares(weights)
    longest = whole("longest", longest, 2, MOST)
    shortest = whole("shortest", shortest, 2, longest)
    passages = piece.remember(_passages, (Representation.of(features), shortest, longest))
    scores = np.sum([share * passages.qualities[name] for name, share in shares.items()], axis=0)
    scores[passages.room < min(shortest, passages.room.max())] = -np.inf
    onsets, backing = piece.notes.onsets, np.zeros(len(scores), bool)
    themes: list[Theme] = []
    while len(themes) < count and scores.max() > -np.inf:
        start = int(scores.round(9).argmax())
        firsts, ends = passages.statements(start)
        themes.append(_theme(piece, passages, start, scores[start], len(themes) + 1))
        run_in = np.maximum(firsts - HEAD // 2, passages.opening[firsts])
        scores[_within(passages.places, run_in, ends)] = -np.inf
        inner = passages.patterns[start:][: max(len(themes[-1].melody) - shortest, 0) + 1]
        scores[np.isin(passages.patterns, inner)] = -np.inf  # its later notes are no new theme
        along = _within(onsets, onsets[firsts] - TOGETHER, onsets[ends - 1]) & ~backing
        scores[along] -= BACKING
        backing |= along
    return themes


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
    return voices


def _passages(notes: Notes, settings: tuple[Representation, int, int]) -> Passages:
    return Passages(notes, *settings)


def _shares(weights: Mapping[str, float]) -> dict[str, float]:
    for name in weights.keys() - WEIGHTS.keys():
        raise unknown("quality of a theme", name, WEIGHTS)
    given = {
        name: number(name, weights.get(name, o.default), 0, 1e6) for name, o in WEIGHTS.items()
    }
    if not any(given.values()):
        raise InputError("Every weight is 0, so no passage is better than another. Raise one.")
    return {name: weight / sum(given.values()) for name, weight in given.items()}


def _theme(piece: Collection, passages: Passages, start: int, score: float, rank: int) -> Theme:
    most = min(passages.room[start], passages.longest)
    least = most if most == passages.room[start] else max(passages.shortest, most * 2 // 3)
    length = most - passages.times[start + least - 1 : start + most][::-1].argmax()  # ends long
    firsts, ends = passages.statements(start)
    offsets, beats = piece.notes.offsets, piece.notes.onsets[firsts]
    voices = offsets.searchsorted(firsts, "right") - 1
    spans = firsts - offsets[voices], np.minimum(ends, firsts + length) - offsets[voices]
    statements = list(map(Statement, *(column.tolist() for column in (voices, *spans, beats))))
    source = statements[firsts.searchsorted(start)]
    voice = piece[source.voice]
    melody = voice[source.first : source.end].replace(
        id=f"theme-{rank}", title=f"Theme {rank}", origin=f"{voice.title}, beat {source.beat:g}"
    )
    qualities = {name: float(values[start]) for name, values in passages.qualities.items()}
    return Theme(melody, float(score), qualities, source, sorted(statements, key=lambda s: s.beat))


def _within(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Whether each value lies in any of these ranges."""
    return np.sort(starts).searchsorted(values, "right") > np.sort(ends).searchsorted(
        values, "right"
    )
