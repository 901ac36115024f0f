"""Wang's fingerprint: a spectrogram's peaks, pairs of them as keys, and a vote on the offset."""

from typing import NamedTuple

import numpy as np
from numba import njit

from melsim_core.sound import RATE
from melsim_core.spectrum import background, spectrogram

WINDOW, HOP = 2048, 256  # samples
FRAME, BIN = HOP / RATE, RATE / WINDOW  # seconds and hertz
LOWEST = 10  # the first bin above the mains
AROUND = 4  # a peak is the highest cell within this many frames and bins,
CLEAR = 13  # and is so many decibels above the noise, which white noise hardly ever is,
FAINTEST = -60  # and is not far below the whole sound's level
DENSITY = 30  # peaks kept of each second
REACH = 63  # frames from a pair's first peak to its second, at most
SLACK = 1  # frames by which a peak may move, since a clip's frames fall between the recording's


class Peaks(NamedTuple):
    """A constellation, in order of time."""

    frames: np.ndarray
    bins: np.ndarray


def find_peaks(samples: np.ndarray) -> Peaks:
    level = spectrogram(samples, WINDOW, HOP)
    frames, bins = np.nonzero(_summits(level, background(level)))
    kept = _strongest(frames, level[frames, bins])
    return Peaks(frames[kept], bins[kept])


@njit(cache=True, nogil=True)
def _summits(level: np.ndarray, noise: np.ndarray) -> np.ndarray:
    found = level > np.maximum(noise + np.float32(CLEAR), np.float32(FAINTEST))
    found[:, :LOWEST] = False
    for i, k in np.argwhere(found):
        if level[i, k] < level[i, k - 1] or level[i, k] < level[max(i - 1, 0), k]:  # a quick no
            found[i, k] = False
        else:
            near = level[max(i - AROUND, 0) : i + AROUND + 1, k - AROUND : k + AROUND + 1]
            found[i, k] = level[i, k] >= near.max()
    return found


@njit(cache=True, nogil=True)
def _strongest(frames: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Which peaks are among the strongest of the second around them. Noise takes those last."""
    firsts, stops = (
        np.searchsorted(frames, frames - 0.5 / FRAME),
        np.searchsorted(frames, frames + 0.5 / FRAME),
    )
    return np.array(
        [(levels[firsts[k] : stops[k]] >= levels[k]).sum() <= DENSITY for k in range(len(frames))]
    )


def pair_up(peaks: Peaks, fan: int) -> tuple[np.ndarray, np.ndarray]:
    """Each peak with the next `fan` that come clearly after it: the places of both, in `peaks`."""
    frames = peaks.frames
    first = np.repeat(np.arange(len(frames)), fan)
    second = (frames.searchsorted(frames + SLACK + 1)[:, None] + np.arange(fan)).ravel()
    kept = second < frames.searchsorted(frames + REACH, "right")[first]
    return first[kept], second[kept]


def pair_keys(peaks: Peaks, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Two frequencies and the time between them, as one number. When they happen is left out."""
    apart = peaks.frames[second] - peaks.frames[first]
    return (peaks.bins[first] * 512 + peaks.bins[second]) * 128 + apart


def tally(offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each offset that has a vote, in order, and the votes for it or for one next to it."""
    distinct, counts = np.unique(offsets, return_counts=True)
    before = np.append(0, counts.cumsum())
    stops, firsts = (
        distinct.searchsorted(distinct + SLACK + 1),
        distinct.searchsorted(distinct - SLACK),
    )
    return distinct, before[stops] - before[firsts]
