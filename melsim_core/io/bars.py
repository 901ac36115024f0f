"""From bar lines and time signatures to the strength of each note's beat.

Bars are rows of: the time from which the row holds, the time of a downbeat, and the time
signature's two numbers. A row holds until the next, for however many bars that is.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

LEEWAY = 0.03  # beats by which a note may miss its place in the bar
GRID = 12  # places in a beat: enough for semiquavers and triplets


def beat_strengths(onsets: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """1 on a bar line, halving at each of three levels of the metre and once more, as in music21.

    >>> beat_strengths(np.array([0, 1, 1.5, 2, 3]), np.array([[0, 1, 4, 4]]))
    array([0.25 , 1.   , 0.125, 0.25 , 0.5  ])
    """
    rows = np.maximum(bars[:, 0].searchsorted(onsets + LEEWAY) - 1, 0)
    _, downbeats, counts, units = bars[rows].T
    spans = (4 * counts / units)[:, None] / np.array([_cuts(n) for n in bars[:, 2].tolist()])[rows]
    on_level = ((onsets - downbeats)[:, None] + LEEWAY) % spans <= 2 * LEEWAY
    return 0.5 ** (4 - on_level.sum(axis=1))


@cache
def _cuts(count: float) -> tuple[float, ...]:
    """Into how many pieces each level cuts the bar: 6/8 into 1, 2, 6 and 12."""
    cuts = [1.0]
    while len(cuts) < 4:
        left = count / cuts[-1]
        cuts.append(cuts[-1] * next((n for n in (2, 3) if left <= 1 or left % n == 0), left))
    return tuple(cuts)


def written_bars(edges: Sequence[float], metres: Sequence[Sequence[float]]) -> np.ndarray | None:
    """The bars between these bar lines, each with its time signature, unless few of them add up.

    A short bar is an upbeat if it comes first, completes a short one, or leads to a full one.
    """
    rows, faulty, owed = [], 0, 0.0
    lengths = np.diff(edges).round(2).tolist()
    for k, (length, (count, unit)) in enumerate(zip(lengths, metres, strict=True)):
        if not count:
            return None
        full = 4 * count / unit
        short = length < full - LEEWAY
        leads = length <= full / 2 and lengths[k + 1 : k + 2] >= [full - LEEWAY]
        upbeat = short and (leads or length <= owed + LEEWAY or (k == 0 and len(lengths) > 1))
        rows.append((edges[k], edges[k + 1] if upbeat else edges[k], count, unit))
        whole = len(lengths) > 1 and (length + LEEWAY) % full <= 2 * LEEWAY  # one bar, or several
        faulty += (not upbeat and owed > 0) if short else length > full + LEEWAY and not whole
        owed = full - length if short and not upbeat else 0
    return np.array(rows) if rows and faulty <= len(rows) / 4 else None


def played_bars(signatures: np.ndarray, notes: np.ndarray) -> np.ndarray | None:
    """The bars of MIDI's time signatures (time, count, unit), if the notes bear them out.

    A sequencer writes 4/4 whatever is played, and many files start an upbeat on the bar line.
    """
    onsets = notes[:, 0]
    if not len(signatures) or signatures[0, 0] > onsets.min() or not signatures[:, 1].all():
        return None
    misses = np.minimum((onsets + LEEWAY) % (1 / 4), (onsets + LEEWAY) % (1 / 3))
    if np.mean(misses <= 2 * LEEWAY) < 0.8:
        return None
    bars, lengths = signatures[:, [0, 0, 1, 2]], 4 * signatures[:, 1] / signatures[:, 2]
    if len(np.unique(lengths)) > 1:  # so someone took care over them
        if bars[1, 0] - bars[0, 0] <= lengths[0] < lengths[1]:  # an upbeat, as a bar of its own
            bars[0, 1:] = bars[1, 1:]
        return bars
    places = np.round((onsets - bars[0, 0]) * GRID).astype(np.int64)
    weights = np.minimum(notes[:, 1] - onsets, 4)

    def stress(beats: float) -> np.ndarray:
        """How much sound starts at each place in a bar of this length."""
        return np.bincount(places % max(round(beats * GRID), 1), weights) * beats

    written = stress(lengths[0])
    rival = max(written.max(), stress(3).max() if lengths[0] == 4 else 0)
    return bars if written[0] >= 0.9 * rival else None
