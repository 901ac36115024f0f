"""A pitch track: what a voice did, moment by moment, before anyone has found its notes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.contour import require_pitches
from melsim_core.errors import InputError, number
from melsim_core.melody import Melody, as_melody
from melsim_core.transcription import transcribe


@dataclass(frozen=True, init=False, eq=False, repr=False)
class PitchTrack:
    """Fractional MIDI pitches, `rate` to the second. A frame with no pitch is NaN (or 0).

    >>> track = PitchTrack([60.1] * 16 + [0] * 4 + [63.9] * 16, rate=32)
    >>> track
    <PitchTrack, 1.1 s, 89% voiced>
    """

    pitches: np.ndarray
    rate: float
    id: str

    def __init__(self, pitches: ArrayLike, rate: float = 31.25, id: str = "") -> None:
        try:
            frames = np.array(pitches, dtype=np.float64)
        except (TypeError, ValueError):
            frames = np.array(np.nan)
        if frames.ndim != 1 or (frames < 0).any() or (frames > 127).any():
            raise InputError(
                f"The pitch track {id or ''} is not a list of MIDI pitches from 0 to 127. "
                "Convert hertz with 69 + 12 * log2(hertz / 440)."
            )
        frames[frames == 0] = np.nan
        frames.flags.writeable = False
        vars(self).update(pitches=frames, rate=number("rate", rate, 1, 10_000), id=str(id))

    @property
    def times(self) -> np.ndarray:
        """The middle of each frame, in seconds."""
        return (np.arange(len(self)) + 0.5) / self.rate

    @property
    def voiced(self) -> np.ndarray:
        """Whether each frame has a pitch."""
        return ~np.isnan(self.pitches)

    @cached_property
    def notes(self) -> Melody:
        """The notes that the track seems to hold, at two beats to the second."""
        return transcribe(self.pitches, self.rate).replace(id=self.id)

    def __len__(self) -> int:
        return len(self.pitches)

    def __repr__(self) -> str:
        name = f" {self.id!r}" if self.id else ""
        voiced = self.voiced.sum() / max(len(self), 1)
        return f"<PitchTrack{name}, {len(self) / self.rate:.1f} s, {voiced:.0%} voiced>"


Sung = Melody | PitchTrack  # what a query may be


def as_sung(query: object) -> Sung:
    """`query`, if it is a melody or a pitch track."""
    return query if isinstance(query, PitchTrack) else as_melody("query", query)


def as_notes(query: object, features: object = "") -> Melody:
    """A query's notes, to compare by these `features`: a pitch track is transcribed."""
    require_pitches(query, features)
    return query.notes if isinstance(query, PitchTrack) else as_melody("query", query)
