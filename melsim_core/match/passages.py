"""Every note of a piece as the start of a passage: where it recurs, and how like a theme it is."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from melsim_core.collection import Notes
from melsim_core.features import Representation, diatonic, interval, ioi, previous
from melsim_core.match.repeats import BREAK, repeats

HEAD = 12  # the notes by which a passage is judged
SILENCE = 4  # beats of rest that no passage crosses
TOGETHER = 1 / 8  # beats: voices that enter this close are doubling each other
UNEQUAL = 1.3  # lengths that differ by less than this factor are heard as equal
FADED = 2  # beats, after which a held note no longer hides those below it


class Passages:
    """Each array here has a value for every note, with the piece's voices end to end.

    A pattern has from `shortest` to `longest` notes. Each of the `qualities` runs from 0 to 1.
    """

    def __init__(
        self, notes: Notes, representation: Representation, shortest: int, longest: int
    ) -> None:
        self.notes, self.shortest, self.longest = notes, shortest, longest
        self.times, self.places = ioi(notes), np.arange(len(notes.pitches))
        self.last = self.times - notes.durations > SILENCE
        self.last[notes.offsets[notes.offsets > 0] - 1] = True
        stops = np.flatnonzero(self.last)
        stretch = stops.searchsorted(self.places)
        self.opening = np.r_[0, stops + 1][stretch]  # the first note since a stop
        self.room = stops[stretch] - self.places + 1  # how many notes until the next
        self.symbols = np.where(self.last, BREAK, _moves(notes, representation))
        self.patterns, recurrence = self._recurrence()
        leaps = np.roll(interval(notes), -1)
        steps, rhythm = self._steps(abs(leaps)), self._rhythm()
        tuneful = np.maximum(steps, rhythm) >= 0.5  # the rest is figuration, heard as backing
        self.qualities = {
            "repeats": recurrence,
            "top": self._pooled(self._share(_on_top(notes, tuneful))),
            "steps": steps,
            "variety": self._variety(diatonic(leaps)),
            "rhythm": rhythm,
            "phrase": self._phrase(recurrence),
            "early": self._early(),
        }

    def length(self, start: int) -> int:
        """A passage runs to its stop, or else to the longest note in the last third of its room."""
        if self.room[start] <= self.longest:
            return int(self.room[start])
        least = max(self.shortest, self.longest * 2 // 3)
        return int(
            self.longest - self.times[start + least - 1 : start + self.longest][::-1].argmax()
        )

    def statements(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """The first note and the end of each passage that opens as this one does."""
        firsts = np.flatnonzero(self.patterns == self.patterns[start])
        ends, going = firsts + 1, np.ones(len(firsts), bool)
        for k in range(min(self.room[start], self.longest) - 1):
            going &= self.symbols[ends - 1] == self.symbols[start + k]
            ends += going
        return firsts, ends

    def _recurrence(self) -> tuple[np.ndarray, np.ndarray]:
        """A number for each passage's shortest pattern, and how much the passage is repeated.

        A pattern heard c times is worth 1 - 1/c. That is averaged over the passage's patterns of
        every length, the shorter counting for more. One that doubles or runs on from the last,
        as an accompaniment's figure does, is not heard anew.
        """
        onsets, patterns, worth = self.notes.onsets, -1 - self.places, np.zeros(len(self.places))
        in_time = onsets.argsort(kind="stable")
        for n, starts, found in repeats(self.symbols, in_time, self.longest - 1):
            if n + 1 == self.shortest:
                patterns[starts] = found
            if n + 1 >= self.shortest:
                apart = onsets[starts] > previous(onsets[starts + n]) + TOGETHER
                heard = np.bincount(found, apart | (np.diff(found, prepend=-1) > 0))
                worth[starts] += (1 - 1 / heard[found]) / (n + 1)
        most = np.sum(1 / np.arange(self.shortest, self.longest + 1))
        return np.unique(patterns, return_inverse=True)[1], worth / most

    def _steps(self, sizes: np.ndarray) -> np.ndarray:
        """A tune moves by step for two notes in five, and seldom leaps past an octave."""
        stepwise = np.minimum(2.5 * self._share((sizes >= 0.5) & (sizes < 2.5)), 1)
        return np.maximum(stepwise - 3 * self._share(sizes > 12), 0)

    def _variety(self, moves: np.ndarray) -> np.ndarray:
        """A drone has one kind of move and a trill two. Four are enough."""
        changes = np.diff(np.sort(self._heads(moves, moves[:, None]), axis=1), axis=1)
        return np.minimum(np.count_nonzero(changes, axis=1) / 3, 1)

    def _rhythm(self) -> np.ndarray:
        """0 if the rhythm is a loop of up to 8 notes, and 1 if a fifth of it breaks every loop."""
        lengths, free = np.log(self.times), np.ones(len(self.times))
        for period in range(1, 9):
            breaks = np.r_[0, np.cumsum(abs(np.roll(lengths, -period) - lengths) > np.log(UNEQUAL))]
            span = np.clip(self.room - 1 - period, 0, 16)
            share = (breaks[self.places + span] - breaks[:-1]) / np.maximum(span, 1)
            free = np.where(span >= period, np.minimum(free, 5 * share), free)
        return free

    def _phrase(self, recurrence: np.ndarray) -> np.ndarray:
        """A phrase follows a rest or a long note, and recurs more than what leads into it."""
        wait = previous(2 * self.times - self.notes.durations)  # a rest counts twice
        usual = np.maximum(
            np.median(self._heads(self.times, self.times[:, None]), 1), self.times / 2
        )
        pause = np.where(np.roll(self.last, 1), 1, np.log2(np.maximum(wait / usual, 1)) / 3)
        rise = 4 * (recurrence - np.roll(recurrence * ~self.last, 1))
        return 0.8 * self._pooled(np.minimum(pause, 1)) + 0.2 * rise.clip(0, 1)

    def _early(self) -> np.ndarray:
        """1 at the start, and a half when a tenth of the piece's notes have gone by."""
        gone = np.sort(self.notes.onsets).searchsorted(self.notes.onsets - TOGETHER)
        return 1 / (1 + 10 * gone / len(gone))

    def _heads(self, values: np.ndarray, beyond: np.ndarray | int) -> np.ndarray:
        """A row for each passage: the values of its first moves, and `beyond` after its stop."""
        rows = sliding_window_view(np.pad(values, (0, HEAD - 2)), HEAD - 1)
        return np.where(np.arange(1, HEAD) < self.room[:, None], rows, beyond)

    def _share(self, holds: np.ndarray) -> np.ndarray:
        return self._heads(holds, 0).mean(axis=1)

    def _pooled(self, values: np.ndarray) -> np.ndarray:
        """Half a passage's own value, and half the mean of all those that open as it does."""
        means = np.bincount(self.patterns, values) / np.bincount(self.patterns)
        return (values + means[self.patterns]) / 2


def _moves(notes: Notes, representation: Representation) -> np.ndarray:
    """A small whole number for the move from each note to the next."""
    columns = representation.encode(notes).astype(np.int64)
    keys = columns @ 2 ** (16 * np.arange(columns.shape[1]))
    moves = np.roll(keys, -1) + (0 if representation.lag else keys << 32)
    return np.unique(moves, return_inverse=True)[1]


def _on_top(notes: Notes, tuneful: np.ndarray) -> np.ndarray:
    """Whether each note is tuneful, and starts with no other above it but its own octaves."""
    order = np.flatnonzero(tuneful)[notes.onsets[tuneful].argsort()]
    pitches, onsets = notes.pitches[order].round().astype(int), notes.onsets[order]
    moments = onsets + np.minimum(notes.durations[order] / 2, TOGETHER)
    ends, top = onsets + np.minimum(notes.durations[order], FADED), tuneful.copy()
    for pitch in np.unique(pitches):
        these, under = pitches == pitch, (pitches < pitch) & (pitches % 12 != pitch % 12)
        until = np.r_[-np.inf, np.maximum.accumulate(ends[these])]
        top[order[under]] &= until[onsets[these].searchsorted(moments[under])] <= moments[under]
    return top
