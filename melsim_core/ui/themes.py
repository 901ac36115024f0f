"""Lesson 09's widgets: the patterns that repeat in a piece, and its themes."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import InputError
from melsim_core.features import interval, quantise
from melsim_core.io.load import SUFFIXES, Source, load_collection, load_piece, read_piece
from melsim_core.match.repeats import BREAK, repeats
from melsim_core.search.themes import WEIGHTS, Piece, Rating, as_piece
from melsim_core.table import Table
from melsim_core.ui.base import Message, Panel
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.controls import Sliders, dropdown
from melsim_core.ui.fields import as_tune
from melsim_core.ui.piece import PieceView, Span, draw_piece
from melsim_core.ui.plots import Picture
from melsim_core.ui.stave import StaveView

Pieces = Piece | Source | Mapping[str, Piece | Source]

PIECES = {
    "Beethoven, Quartet op. 59 no. 1, i": "beethoven/opus59no1/movement1",
    "Mozart, The Hunt quartet, i": "mozart/k458/movement1",
    "Chopin, Mazurka op. 6 no. 2": "chopin/mazurka06-2",
    "Schubert, Der Lindenbaum": "schubert/Lindenbaum",
    "Verdi, La donna è mobile": "verdi/laDonnaEMobile",
}
ROWS = 5
LONGEST = 12  # intervals in a pattern
MIDDLE = 50  # the digit, in base 100, of a repeated note


class Listing(Panel):
    """A choice of pieces and some sliders, a table, and a roll that marks the chosen row."""

    def __init__(self, pieces: Pieces, **controls: Any) -> None:
        named = pieces if isinstance(pieces, Mapping) else {"Your piece": pieces}
        if not named:
            raise InputError('There are no pieces. Give one, or {"name": read_piece(path)}.')
        self.pieces = {str(name): _voices(piece) for name, piece in named.items()}
        self.table, self.roll, self.message = TableView(), PieceView(), Message()
        self.table.on("choose", self.choose)
        self.sliders = Sliders(self._changed, name=dropdown("Piece", list(self.pieces)), **controls)
        super().__init__(self.sliders.box, self.message, self.table, self.roll)
        self.sliders.send()

    def choose(self, key: int) -> None:
        """Mark this row of the table, counting from 0."""
        raise NotImplementedError

    def _update(self, piece: Collection, **settings: Any) -> None:
        raise NotImplementedError

    def _changed(self, name: str, **settings: Any) -> None:
        with self.message.catching():
            self._update(self.pieces[name], **settings)
            self.name = name
            self.choose(0)

    def picture(self) -> Picture:
        picture = Picture(9, 4)
        above, below = picture.subplots(2, height_ratios=[1, 1.1])
        self.table.draw(above)
        draw_piece(below, self.pieces[self.name], self.roll.marks["spans"], self.name)
        return picture

    def __repr__(self) -> str:
        header, *rows = ([cell.text for cell in row] for row in self.table.rows)
        return str(Table(header, rows, self.name))


class Repeats(Listing):
    """The commonest n-grams of intervals, for each n, in a piece or in several by name."""

    def __init__(self, pieces: Pieces | None = None) -> None:
        if pieces is None:
            pieces = {"Frère Jacques": load_collection("songbook")["frere-jacques"]}
        super().__init__(pieces, n=("n", 3, 1, LONGEST, 1, "intervals in a pattern"))

    def choose(self, key: int) -> None:
        rows: list[list[Cell | str]] = [["intervals", "packed", "times", "starting at notes"]]
        for row, (digits, spans) in enumerate(self._patterns):
            name = " ".join(f"{d - MIDDLE:+d}" if d != MIDDLE else "0" for d in digits)
            starts = " ".join(str(first) for _, first, _ in spans[:8]) + " …" * (len(spans) > 8)
            packed = "".join(f"{digit:02}" for digit in digits)
            rows.append([Cell(name, key=row, chosen=row == key), packed, str(len(spans)), starts])
        self.table.show([row[: 3 + (len(self._piece) == 1)] for row in rows], self._caption)
        self.roll.show(self._piece, self._patterns[key][1] if key < len(self._patterns) else [])

    def _update(self, piece: Collection, **settings: Any) -> None:
        n, offsets = settings["n"], piece.notes.offsets
        digits, rounds = piece.remember(_rounds, LONGEST)
        starts, patterns = rounds[n - 1][1:] if n <= len(rounds) else np.zeros((2, 0), int)
        counts = np.bincount(patterns)
        self._piece = piece
        self._patterns: list[tuple[list[int], list[Span]]] = []
        for pattern in np.argsort(-counts, kind="stable")[:ROWS]:
            places = starts[patterns == pattern]
            voices = offsets.searchsorted(places, "right") - 1
            pairs = zip(voices.tolist(), (places - offsets[voices]).tolist(), strict=True)
            spans = [(voice, first, first + n + 1) for voice, first in pairs]
            self._patterns.append((digits[places[0] :][:n].tolist(), spans))
        self._caption = (
            f"Repeated {n}-grams: {len(counts):,}, starting at {len(starts):,} of "
            f"{len(digits):,} notes{'. The commonest:' * (len(counts) > ROWS)}"
        )


class Themes(Listing):
    """The best themes of a piece, or of several by name. The marked one is `.theme`."""

    def __init__(self, pieces: Pieces | None = None) -> None:
        if pieces is None:
            pieces = {title: load_piece(name) for title, name in PIECES.items()}
        self.stave = StaveView()
        weights = {name: (o.label, o.default, 0, 4, 0.5, o.help) for name, o in WEIGHTS.items()}
        shortest = ("Notes alike", 6, 3, 12, 1, "opening notes that a theme's statements share")
        super().__init__(pieces, shortest=shortest, **weights)
        self.children += (self.stave,)
        self.roll.on("note", self.rate)

    def choose(self, key: int) -> None:
        key = min(key, len(self.themes) - 1)  # a click may come from the table before this one
        self.theme, piece = self.themes[key], self.rating.piece
        labels = [option.label for option in WEIGHTS.values()]
        rows: list[list[Cell | str]] = [["", "Voice", "Beat", "Found", "Score", *labels]]
        for row, theme in enumerate(self.themes):
            name = Cell(theme.melody.title, key=row, chosen=row == key)
            voice = piece.titles[theme.source.voice].removesuffix(", voice 1")[:24]
            place = voice, f"{round(theme.source.beat, 1):g}", f"{len(theme.statements)}×"
            qualities = [Cell(f"{q:.2f}", "match", q) for q in theme.qualities.values()]
            rows.append([name, *place, f"{theme.score:.2f}", *qualities])
        caption = f"The best of {len(self.rating.scores):,} passages. Click a note to add its own."
        self.table.show(rows, caption)
        statements = self.theme.statements
        self.roll.show(piece, [s[:3] for s in statements], statements.index(self.theme.source))
        self.stave.show(self.theme.melody)

    def rate(self, voice: int, note: int) -> None:
        """Add a row for the passage that starts at this note."""
        with self.message.catching():
            self.themes = [*self._best, self.rating.at(voice, note)]
            self.choose(len(self._best))

    def _update(self, piece: Collection, **settings: Any) -> None:
        self.rating = Rating(piece, **settings)
        self.themes = self._best = self.rating.best(ROWS)


def _voices(piece: Piece | Source) -> Collection:
    """A piece may also be a file, or typed notes."""
    if isinstance(piece, PathLike) or (isinstance(piece, str) and piece.lower().endswith(SUFFIXES)):
        return read_piece(piece)
    return as_piece(as_tune(piece) if isinstance(piece, str) else piece)


def _rounds(notes: Notes, longest: int) -> tuple[np.ndarray, list[Any]]:
    """Each note's interval to the next, as a digit, and the repeats of each length."""
    digits = np.roll(quantise(interval(notes), 1), -1).clip(-MIDDLE, MIDDLE - 1) + MIDDLE
    digits[notes.offsets[notes.offsets > 0] - 1] = BREAK
    return digits, list(repeats(digits, notes.onsets.argsort(kind="stable"), longest))
