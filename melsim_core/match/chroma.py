"""Chroma: how much of each of the twelve pitch classes sounds, in a recording or in a score.

Both first become levels by [frame, MIDI pitch], and from there on are treated alike.
"""

from typing import NamedTuple

import numpy as np

from melsim_core.sound import RATE
from melsim_core.spectrum import background, spectrogram

FRAMES = 50  # to the second
WINDOW = 2048  # samples: long enough to tell a bass's semitones apart
PITCHES = 11 * 12
LOWEST = 36  # C2, above the mains
CLEAR = 9  # decibels by which a peak must stand above the noise around it
FAINT = 0.05  # a passage softer than this share of the loudest is not turned up any further
OVERTONES = {0: 1, 12: 0.65, 19: 0.5, 24: 0.3, 28: 0.25}  # semitones above a note: strength
COMPRESSION = 50
FADE = 0.8  # how much of an attack is left a frame later
QUIET = 0.7  # chroma of this length counts as half silence


class Chroma(NamedTuple):
    """Two arrays by [frame, pitch class], with C first."""

    held: np.ndarray  # what sounds
    fresh: np.ndarray  # what has just grown louder, which tells two equal notes from one long one

    @classmethod
    def of(cls, strengths: np.ndarray) -> "Chroma":
        """Even out loud and soft with a logarithm, and add up the octaves."""
        from scipy.ndimage import convolve1d

        levels = np.log1p(COMPRESSION * strengths).reshape(len(strengths), -1, 12)
        attacks = np.diff(levels, axis=0, prepend=0 * levels[:1]).clip(0).sum(axis=1)
        fading = convolve1d(attacks, FADE ** np.arange(11), axis=0, mode="constant", origin=-5)
        return cls(levels.sum(axis=1), fading)

    def transposed(self, semitones: int) -> "Chroma":
        return Chroma(*(np.roll(part, semitones, axis=1) for part in self))

    def pooled(self, step: float) -> "Chroma":
        """The mean of every `step` frames."""
        starts = np.arange(0, len(self.held), step).astype(int)
        counts = np.maximum(np.diff(starts, append=len(self.held)), 1)[:, None]
        return Chroma(*(np.add.reduceat(part, starts) / counts for part in self))

    def vectors(self) -> np.ndarray:
        """A vector of length 1 for each frame, so that a dot product is a likeness, up to 1.

        What all twelve classes share is noise, and is taken off. A 13th place stands for silence.
        """
        halves = [
            np.pad(part - part.mean(axis=1, keepdims=True), ((0, 0), (0, 1)), constant_values=QUIET)
            for part in self
        ]
        units = [half / np.linalg.norm(half, axis=1, keepdims=True) for half in halves]
        return (np.hstack(units) / np.sqrt(2)).astype(np.float32)


SILENCE = Chroma(np.zeros((1, 12)), np.zeros((1, 12))).vectors()[0]


def heard_chroma(samples: np.ndarray) -> tuple[Chroma, float]:
    """The chroma of a spectrogram's peaks, and how many semitones its A lies above 440 Hz."""
    from scipy.ndimage import maximum_filter1d

    level = spectrogram(samples, WINDOW, RATE // FRAMES)
    below, here, above = level[:, :-2], level[:, 1:-1], level[:, 2:]
    noise = background(level)[:, 1:-1] + CLEAR
    frames, bins = np.nonzero((here > below) & (here >= above) & (here > noise))
    a, b, c, floor = (each[frames, bins] for each in (below, here, above, noise))
    hertz = (bins + 1 + (a - c) / (2 * (a - b + (c - b)))) * RATE / WINDOW  # a parabola's top
    pitches = 69 + 12 * np.log2(hertz / 440)
    sizes = (10 ** (b / 20) - 10 ** (floor / 20)) * (pitches > LOWEST - 0.5)
    tuning = float(np.angle(sizes @ np.exp(2j * np.pi * pitches)) / (2 * np.pi))
    strengths = _summed(frames, pitches - tuning, sizes, len(level))
    loudness = maximum_filter1d(strengths.max(axis=1), 2 * FRAMES)
    strengths /= np.maximum(loudness, FAINT * loudness.max() + 1e-9)[:, None]
    return Chroma.of(strengths), tuning


def written_chroma(spans: np.ndarray, pitches: np.ndarray, size: int) -> Chroma:
    """The chroma that we expect of notes, overtones and all, given their first and last frames."""
    starts, ends = spans.round()
    ends = np.maximum(ends - 1, starts + 1)  # a gap, so that the next note is fresh
    edges, steps = np.append(starts, ends).astype(int), np.repeat([1, -1], len(starts))
    plain = _summed(edges, np.tile(pitches, 2), steps, size).cumsum(axis=0).clip(0)
    strengths = np.zeros_like(plain)
    for up, strength in OVERTONES.items():
        strengths[:, up:] += strength * plain[:, : PITCHES - up]
    return Chroma.of(strengths)


def _summed(frames: np.ndarray, pitches: np.ndarray, sizes: np.ndarray, size: int) -> np.ndarray:
    """Sums by [frame, pitch]. A pitch between two semitones is shared between them."""
    lower, share = np.divmod(pitches.clip(0, 127), 1)
    cells, room = frames * PITCHES + lower.astype(int), size * PITCHES
    sums = np.bincount(
        np.append(cells, cells + 1), np.append(1 - share, share) * np.tile(sizes, 2), room
    )
    return sums[:room].astype(np.float32).reshape(size, PITCHES)
