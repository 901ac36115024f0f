"""From a pitch track to notes."""

import numpy as np

from melsim_core.melody import Melody

BEATS_A_SECOND = 2


def transcribe(pitches: np.ndarray, rate: float) -> Melody:
    """A note for each run of frames that stay on one semitone for a tenth of a second."""
    keys = np.nan_to_num(pitches).round()
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    lengths = np.diff(starts, append=len(keys))
    kept = (keys[starts] > 0) & (lengths >= rate / 10)
    beats = BEATS_A_SECOND / rate
    return Melody(keys[starts[kept]], lengths[kept] * beats, starts[kept] * beats)
