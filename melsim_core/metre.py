"""Where each note stands in its bar and its phrase, and estimates for melodies that do not say.

An estimate is a mean over every way to bar or phrase the notes, weighted by how likely each is.
Where the rhythm leaves doubt it so stays near the middle, which misleads less than a wrong guess.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit

from melsim_core.collection import Notes
from melsim_core.features import ioi

STRETCH = 256  # notes estimated together: more would overflow, and may change their metre
TYPICAL = 12  # ticks to a note of the median length
CYCLE = 288  # ticks after which every metre repeats
METRES = (  # the ticks between the pulses of each level, from the bar down
    (48, 24, 12, 6, 3),  # 2/4 in quavers, or 4/4 in crotchets
    (96, 48, 24, 12, 6, 3),  # 4/4 in quavers
    (36, 12, 6, 3),  # 3/4 in crotchets
    (72, 24, 12, 6, 3),  # 3/4 in quavers
    (36, 18, 6, 3),  # 6/8 in crotchets
    (72, 36, 12, 6, 3),  # 6/8 in quavers
    (144, 72, 24, 12, 6, 3),  # 6/8 in semiquavers
)
USUAL_PHRASE, LONGEST_PHRASE = 9.5, 24  # notes


def positions_in_phrases(onsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """From 0 at each phrase's first onset to 1 at its last. `starts` marks the first notes.

    >>> positions_in_phrases(np.array([0, 1, 4, 6, 8]), np.array([1, 0, 0, 1, 0], bool))
    array([0.  , 0.25, 1.  , 0.  , 1.  ])
    """
    firsts = np.union1d([0], np.flatnonzero(starts))[: len(onsets)]
    lengths = np.diff(firsts, append=len(onsets))
    first, last = (np.repeat(onsets[k], lengths) for k in (firsts, firsts + lengths - 1))
    return (onsets - first) / np.where(last > first, last - first, 1)


def beat_strengths(notes: Notes) -> np.ndarray:
    """Each note's beat strength: as marked, or else estimated from the rhythm."""
    times = ioi(notes)
    return _filled(notes, "beat_strengths", lambda span: _beats(times[span], *_barrings()))


def phrase_positions(notes: Notes) -> np.ndarray:
    """Each note's place in its phrase: as marked, or else estimated from long notes and rests."""
    times = ioi(notes)
    rests = notes.durations < 0.75 * times  # a note that is merely detached is no rest
    return _filled(notes, "phrase_positions", lambda span: _phrases(times[span], rests[span]))


def _filled(notes: Notes, name: str, estimate: Callable[[slice], np.ndarray]) -> np.ndarray:
    column = notes.column(name).copy()
    spans = np.column_stack([notes.offsets[:-1], notes.offsets[1:]])[np.diff(notes.offsets) > 0]
    for first, last in spans[np.isnan(column[spans[:, 0]])].tolist():
        for start in range(first, last, STRETCH):
            span = slice(start, min(start + STRETCH, last))
            column[span] = estimate(span)
    return column


@cache
def _barrings() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each tick (down), in each metre with each upbeat (across): its beat strength, and the log
    odds that a note starts there. Then for each barring, the log chance of a tick with no note.
    """
    strengths, odds = [], []
    for metre in METRES:
        for upbeat in range(0, metre[0], 3):
            level = sum((np.arange(CYCLE) - upbeat) % pulse > 0 for pulse in metre)
            strengths.append(0.5**level)
            odds.append(np.minimum(1.5 * np.log2(np.take([*metre, 1.5], level) / TYPICAL) + 0.5, 3))
    return np.column_stack(strengths), np.column_stack(odds), -np.log1p(np.exp(odds)).mean(axis=1)


@njit(cache=True, nogil=True)
def _beats(
    times: np.ndarray, strengths: np.ndarray, odds: np.ndarray, silence: np.ndarray
) -> np.ndarray:
    """A barring is likely if notes start on its pulses, and long notes on the strong ones."""
    lengths = _relative(times)
    steps = np.rint(TYPICAL * lengths).astype(np.int64)
    ticks = (steps.cumsum() - steps) % CYCLE
    evidence = steps.sum() * silence
    for k, tick in enumerate(ticks):
        long = 1.5 * min(np.log2(lengths[k]), 2)
        for barring in range(len(evidence)):
            evidence[barring] += odds[tick, barring] + long * strengths[tick, barring]
    chances = np.exp((evidence - evidence.max()) / 4)  # tunes repeat, so count a quarter of it
    chances /= chances.sum()
    return np.array([min((chances * strengths[tick]).sum(), 1) for tick in ticks])


@njit(cache=True, nogil=True)
def _phrases(times: np.ndarray, rests: np.ndarray) -> np.ndarray:
    """A phrase is likely if it has about the usual number of notes, and ends long or in a rest."""
    n, onsets = len(times), times.cumsum() - times
    ending = np.exp(2 * np.minimum(np.log2(_relative(times)), 3) + 3 * rests - 1.5)
    size = np.exp(-6 * np.log(np.arange(1, LONGEST_PHRASE + 1) / USUAL_PHRASE) ** 2)
    # The total weight of the ways to phrase the notes before each place, and those after it.
    before, after, positions = np.zeros(n + 1), np.zeros(n + 1), np.zeros(n)
    before[0] = after[n] = 1
    for last in range(n):
        for first in range(max(0, last + 1 - LONGEST_PHRASE), last + 1):
            before[last + 1] += before[first] * size[last - first] * ending[last]
    for first in range(n - 1, -1, -1):
        share = 0.0  # over the phrases from `first` that reach this note: chance / length
        for last in range(min(n, first + LONGEST_PHRASE) - 1, first - 1, -1):
            weight = size[last - first] * ending[last] * after[last + 1]
            after[first] += weight
            if last > first:
                share += before[first] * weight / before[n] / (onsets[last] - onsets[first])
                positions[last] += share * (onsets[last] - onsets[first])
    return np.minimum(positions, 1)


@njit(cache=True)
def _relative(times: np.ndarray) -> np.ndarray:
    """Lengths as multiples of the median one, within bounds that keep the sums finite."""
    return np.clip(times / np.sort(times)[(len(times) - 1) // 2], 1 / 16, 64)
