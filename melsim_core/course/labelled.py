"""Pieces whose main theme is model-labelled (data/themes.toml), and the rule for finding it."""

import tomllib
from typing import Any, NamedTuple

import numpy as np

from melsim_core.bundled import DATA
from melsim_core.collection import Collection
from melsim_core.errors import InputError, unknown
from melsim_core.io.typed import parse_melody
from melsim_core.melody import Melody
from melsim_core.search.themes import find_themes

SHOWN = 24  # the notes of a melody that count
RUN = 7  # of which this many in a row must be the theme's
SLACK = 2  # notes by which a right start may be early or late


class Outcome(NamedTuple):
    """Which guesses at a piece's main theme are right."""

    first: bool  # its best theme
    top_three: bool
    right_start: bool  # one of those three also starts where the theme does
    opening: bool  # the first notes of its first part
    three_openings: bool  # of any of its first three parts


class Label(NamedTuple):
    """A main theme's first pitches."""

    pitches: np.ndarray

    def found_in(self, melody: Melody) -> bool:
        return bool(self._shifts(melody))

    def starts(self, melody: Melody) -> bool:
        """Whether the melody also begins where the theme does."""
        return any(abs(shift) <= SLACK for shift in self._shifts(melody))

    def judge(self, piece: Collection, **settings: Any) -> Outcome:
        """How the piece's themes do, and its opening notes. `settings` go to `find_themes`."""
        themes = [theme.melody for theme in find_themes(piece, 3, **settings)]
        found = list(map(self.found_in, themes))
        tops = [voice for voice in piece if voice.id.endswith(".1")]  # each part's top voice
        opens = list(map(self.found_in, tops[:3]))
        return Outcome(found[0], any(found), any(map(self.starts, themes)), opens[0], any(opens))

    def passage(self, piece: Collection) -> Melody:
        """The voice that has the theme, from its first statement on."""
        places = [
            (voice.onsets[k], number, k)
            for number, voice in enumerate(piece)
            for k in np.flatnonzero(voice.pitches == self.pitches[0]).tolist()
            if np.array_equal(voice.pitches[k : k + len(self.pitches)], self.pitches)
        ]
        if not places:
            raise InputError("The piece does not hold this theme. Give the one that was labelled.")
        _, number, k = min(places)
        return piece[number][k:]

    def _shifts(self, melody: Melody) -> list[int]:
        theirs, ours = np.diff(melody.pitches[:SHOWN]).tolist(), np.diff(self.pitches).tolist()
        n = min(RUN - 1, len(ours))
        return [
            i - j
            for i in range(len(theirs) - n + 1)
            for j in range(len(ours) - n + 1)
            if theirs[i : i + n] == ours[j : j + n]
        ]


def labelled(group: str = "held-out") -> dict[str, Label]:
    """The labels of the "held-out" or the "tuning" pieces, by their names for `load_piece`."""
    groups = tomllib.loads((DATA / "themes.toml").read_text(encoding="utf-8"))
    if group not in groups:
        raise unknown("group of pieces", group, groups)
    return {
        name: Label(parse_melody(label["notes"]).pitches) for name, label in groups[group].items()
    }
