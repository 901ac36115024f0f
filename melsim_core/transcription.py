"""From a pitch track to notes: the staircase that fits the track best, at a price for each step."""

import numpy as np
from numba import njit

from melsim_core.melody import Melody

BEATS_A_SECOND = 2
LEVELS_A_SEMITONE = 10  # finer than the keys, since a singer is in no particular tuning
NOTE_PRICE = 0.125  # in semitone-seconds: a step of a semitone pays for itself after this long
WORST_MISS = 2.0  # semitones; a wild frame costs no more than this, so it cannot buy a note
SHORTEST_NOTE = 0.09  # seconds; anything shorter is a glide or a blip
LONGEST_SLIP = 0.25  # seconds; a note an octave out that lasts longer was probably meant


def transcribe(pitches: np.ndarray, rate: float) -> Melody:
    """The notes in a track of MIDI pitches, `rate` to the second, with NaN for no pitch.

    >>> transcribe(np.array([60.2] * 8 + [61, 63] + [64.1] * 8 + [np.nan] + [64] * 8), rate=32)
    <Melody, 3 notes: 60.2 64.1 E4>
    """
    pitches, notes = np.asarray(pitches, float), []
    for first, last in voiced_runs(pitches):
        onset = first
        for end in first + staircase(pitches[first:last], NOTE_PRICE * rate):
            if end - first >= SHORTEST_NOTE * rate:  # or else it is the glide into the next note
                notes.append((np.median(pitches[first:end]), onset, end - onset))
                onset = end
            first = end
    sung, onsets, lengths = np.reshape(notes, (-1, 3)).T
    beats = BEATS_A_SECOND / rate
    return Melody(repair_octaves(sung, lengths / rate).round(1), lengths * beats, onsets * beats)


def voiced_runs(pitches: np.ndarray) -> np.ndarray:
    """Where each stretch of frames with a pitch starts and ends. A gap always ends a note."""
    edges = np.diff(pitches > 0, prepend=False, append=False)
    return np.flatnonzero(edges).reshape(-1, 2)


@njit(cache=True)
def staircase(pitches: np.ndarray, price: float) -> np.ndarray:
    """Where each step ends, in the staircase with the least sum of misses and prices.

    cost[k] is that of the best staircase so far that ends on level k. At each frame it either
    stays on its level, or steps there from the best staircase of all:

        cost[k] = min(cost[k], min(cost) + price) + miss(pitch, level[k])
    """
    lowest, highest = np.floor(pitches.min()), np.ceil(pitches.max())
    levels = np.linspace(lowest, highest, int(highest - lowest) * LEVELS_A_SEMITONE + 1)
    cost = np.zeros(len(levels))
    since = np.zeros(len(levels), np.int64)  # the frame at which each staircase's last step began
    began = np.zeros(len(pitches), np.int64)  # the same, for the best staircase up to each frame
    for t, pitch in enumerate(pitches):
        step = cost.min() + price
        for k, level in enumerate(levels):
            if step < cost[k]:
                cost[k], since[k] = step, t
            cost[k] += min(abs(pitch - level), WORST_MISS)
        began[t] = since[cost.argmin()]
    ends = [len(pitches)]
    while began[ends[-1] - 1] > 0:
        ends.append(began[ends[-1] - 1])
    return np.array(ends[::-1])


def repair_octaves(pitches: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Move back each brief note that is an octave or more above both its neighbours, or below."""
    repaired = pitches.copy()
    for k in range(1, len(pitches) - 1):
        leap = pitches[k] - sorted(pitches[k - 1 : k + 2])[1]  # 0 unless it is a peak or a trough
        if abs(leap) > 11 and seconds[k] < LONGEST_SLIP:
            repaired[k] -= 12 * round(leap / 12)
    return repaired
