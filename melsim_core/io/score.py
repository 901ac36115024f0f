"""What every reader of files gives: parts, whose notes may sound together."""

from typing import NamedTuple

import numpy as np

from melsim_core.melody import Melody


class Part(NamedTuple):
    """A staff, a voice of ABC, or one channel of one track."""

    name: str
    notes: np.ndarray  # a row for each: onset and end in beats, pitch, and written voice
    sung: float = 0  # how well its notes go with the syllables of a lyric, from 0 to 1
    drums: bool = False  # played on a drum kit, though not on the drums' channel


class Score(NamedTuple):
    """A tune or a piece. Each part has some notes."""

    parts: list[Part]
    bars: np.ndarray | None = None  # as in bars.py, where they can be trusted
    title: str = ""
    origin: str = ""
    lines: np.ndarray | None = None  # when each line of ABC starts
    melody: Melody | None = None  # the one part exactly, if it was typed as a melody
