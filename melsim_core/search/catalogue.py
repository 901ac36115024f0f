"""Searching pieces by their themes, or by all their voices."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import InputError, whole
from melsim_core.melody import Melody, tidy
from melsim_core.search.index import Hit, Index, leaders
from melsim_core.search.method import Method
from melsim_core.search.themes import MOST, Piece, as_piece, find_themes
from melsim_core.track import Sung, as_sung


class Catalogue:
    """Pieces by name, each stood for by its best `themes`, or with None by all its voices.

    A piece scores as its best melody does. `collection` holds those melodies, for any other use.
    `settings` go to `find_themes`.

    >>> up, down = Melody([60, 62, 64, 65, 67, 69] * 2), Melody([72, 71, 69, 67, 65, 64] * 2)
    >>> Catalogue({"Up": [up], "Down": [down]}).search(Melody([60, 59, 57, 55]), top=1)
    [<Hit 1: 'Down: Theme 1', score 6>]
    """

    def __init__(
        self,
        pieces: Mapping[str, Piece],
        method: Method | str = "local",
        themes: int | None = 5,
        **settings: Any,
    ) -> None:
        if not isinstance(pieces, Mapping) or not pieces:
            raise InputError('There are no named pieces. Give them as {"name": read_piece(path)}.')
        count = None if themes is None else whole("themes", themes, 1, MOST)
        groups = [_melodies(name, piece, count, settings) for name, piece in pieces.items()]
        self.names = list(pieces)
        self.collection = Collection(melody for group in groups for melody in group)
        self.index = Index(self.collection, method)
        self._edges = np.cumsum([0, *map(len, groups)])

    def scores(self, query: Sung) -> np.ndarray:
        """Every piece's score, in the order of `names`."""
        return np.maximum.reduceat(self.index.scores(query), self._edges[:-1])

    def search(self, query: Sung, top: int = 10) -> list[Hit]:
        """The best melody of each of the best pieces."""
        self.index.method.check(as_sung(query))
        scores = self.index.scores(query)
        pieces = leaders(np.maximum.reduceat(scores, self._edges[:-1]), whole("top", top))
        best = [
            int(self._edges[k] + scores[slice(*self._edges[k : k + 2])].argmax()) for k in pieces
        ]
        return [Hit(self.collection[k], tidy(scores[k]), rank) for rank, k in enumerate(best, 1)]

    def __repr__(self) -> str:
        return f"<Catalogue of {len(self.names):,} pieces, {self.collection.lengths.sum():,} notes>"


def _melodies(name: str, piece: Piece, count: int | None, settings: dict[str, Any]) -> list[Melody]:
    try:
        voices = as_piece(piece)
    except InputError as fault:
        raise InputError(f"{name}: {fault}") from None
    melodies = (
        [theme.melody for theme in find_themes(voices, count, **settings)] if count else voices
    )
    return [
        melody.replace(id=f"{name}/{k}", title=f"{name}: {melody.title}")
        for k, melody in enumerate(melodies, start=1)
    ]
