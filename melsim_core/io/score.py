"""What every reader of files gives: parts whose notes may sound together."""

from typing import NamedTuple

import numpy as np


class Part(NamedTuple):
    """A staff, or one channel of one track."""

    name: str
    notes: np.ndarray  # a row for each: onset and end in beats, pitch, and written voice


class Score(NamedTuple):
    """A tune or a piece. Each part has some notes."""

    parts: list[Part]
    title: str = ""
    origin: str = ""
