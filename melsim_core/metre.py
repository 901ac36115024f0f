"""Where each note stands in its bar and its phrase."""

import numpy as np


def positions_in_phrases(onsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """From 0 at each phrase's first onset to 1 at its last. `starts` marks the first notes.

    >>> positions_in_phrases(np.array([0, 1, 4, 6, 8]), np.array([1, 0, 0, 1, 0], bool))
    array([0.  , 0.25, 1.  , 0.  , 1.  ])
    """
    firsts = np.union1d([0], np.flatnonzero(starts))[: len(onsets)]
    lengths = np.diff(firsts, append=len(onsets))
    first, last = (np.repeat(onsets[k], lengths) for k in (firsts, firsts + lengths - 1))
    return (onsets - first) / np.where(last > first, last - first, 1)
