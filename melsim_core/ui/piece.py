"""A piano roll of several voices, which scrolls, zooms and plays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import traitlets
from matplotlib.axes import Axes

from melsim_core.collection import Collection
from melsim_core.melody import Melody
from melsim_core.ui.base import View, script, stylesheet
from melsim_core.ui.plots import draw_roll, heading
from melsim_core.ui.sound import BEAT
from melsim_core.ui.theme import COLOURS

Span = tuple[int, int, int]  # a voice, and the first note and the end of a stretch of it


def piece_data(piece: Collection, beat: float = BEAT) -> dict[str, Any]:
    """What `pieceRoll` in static/piece.js draws, at `beat` seconds to a beat."""
    voices = [
        {"title": voice.title, "notes": _timed(voice, beat).round(3).tolist()} for voice in piece
    ]
    return {"voices": voices, "beat": beat}


def _timed(voice: Melody, beat: float) -> np.ndarray:
    return np.column_stack([voice.onsets * beat, voice.durations * beat, voice.pitches])


def draw_piece(axes: Axes, piece: Collection, marked: Sequence[Span] = (), title: str = "") -> None:
    """All the voices on one roll, with some stretches picked out."""
    draw_roll(axes, Melody([]))
    stretches = Collection(piece[voice][first:end] for voice, first, end in marked)
    layers = (piece.notes, "tune", 2, "butt"), (stretches.notes, "match", 4, "round")
    for notes, role, width, cap in layers:
        ends = notes.onsets + notes.durations
        axes.hlines(notes.pitches, notes.onsets, ends, COLOURS[role], lw=width, capstyle=cap)
    axes.margins(0.01, 0.05)
    heading(axes, title)


class PieceView(View):
    """A piece's roll, with marked stretches to go through. A click on a note sends "note"."""

    _esm = script("sound", "roll", "piece") + "\nexport default { render: renderPiece };"
    _css = stylesheet("piece")
    marks = traitlets.Dict().tag(sync=True)
    piece: Collection | None = None

    def show(self, piece: Collection, spans: Sequence[Span], now: int = 0) -> None:
        """Mark these stretches, and turn to one of them."""
        with self.hold_sync():
            if piece is not self.piece:
                self.piece, self.data = piece, piece_data(piece)
            self.marks = {"spans": [list(span) for span in spans], "now": now}
