"""Melodies as the timed notes that the browser draws and plays."""

import numpy as np

from melsim_core.match.paths import Paths
from melsim_core.melody import Melody
from melsim_core.search.method import Elements

Timed = list[list[float]]  # onset and duration in seconds, and pitch

BEAT = 0.5  # seconds


def pace(melody: Melody) -> float:
    """Seconds to a beat. Old songs are written in long notes, so the typical note sets a limit."""
    typical = float(np.median(np.diff(melody.onsets))) if len(melody) > 1 else 1
    return min(BEAT, 0.7 / typical)


def timed(melody: Melody, beat: float | None = None) -> Timed:
    beat = beat or pace(melody)
    onsets = (melody.onsets - melody.onsets[:1]) * beat
    return np.column_stack([onsets, melody.durations * beat, melody.pitches]).round(3).tolist()


def laid_over(query: Timed, tune: Timed, pairs: list[tuple[int, int]]) -> Timed:
    """The query moved into the tune's key and time, given the pairs of notes that are aligned."""
    if not pairs:
        return query
    mine, theirs = np.array(query), np.array(tune)
    i, j = np.array(pairs).T
    shift = _typical(theirs[j, 2] - mine[i, 2])
    # Before the first pair and after the last, the query keeps its own speed.
    far = np.ptp(mine[:, 0]) + mine[:, 1].max()
    old = [mine[i[0], 0] - far, *mine[i, 0], mine[i[-1], 0] + far]
    new = [theirs[j[0], 0] - far, *theirs[j, 0], theirs[j[-1], 0] + far]
    onsets, ends = np.interp([mine[:, 0], mine[:, 0] + mine[:, 1]], old, new)
    return np.column_stack([onsets, ends - onsets, mine[:, 2] + shift]).round(3).tolist()


def warped(query: Timed, tune: Timed, pairs: list[tuple[int, int]]) -> Timed:
    """The query's pitches in the tune's key, at the times of the elements they are paired with."""
    mine, theirs = np.array(query), np.array(tune)
    i, j = np.array(pairs).T
    stretch = theirs[j[0] : j[-1] + 1].copy()
    sources = np.interp(np.arange(j[0], j[-1] + 1), j, i).round().astype(int)
    stretch[:, 2] = mine[sources, 2] + _typical(theirs[j, 2] - mine[i, 2])
    return stretch.round(3).tolist()


def from_the_match(alignment: Paths, down: Elements, along: Elements) -> Timed:
    """The tune from the place where the query matched it, in the query's key."""
    tune, pairs = np.array(timed(along.notes)).reshape(-1, 3), alignment.path[1:]
    if pairs and len(tune):
        i, j = np.maximum(np.array(pairs).T - 1 + down.lag, 0)
        tune[:, 2] += _typical(down.notes.pitches[i] - tune[j, 2])
        tune = tune[alignment.path[0][1] :]
    return tune[tune[:, 0] < tune[:1, 0].sum() + 20].round(3).tolist()  # twenty seconds of it


def _typical(shifts: np.ndarray) -> float:
    """A median that is one of the values, so that whole semitones stay whole."""
    return np.sort(shifts)[len(shifts) // 2]
