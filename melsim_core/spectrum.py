"""Spectrograms: how strong each frequency is at each moment of a sound."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from melsim_core.sound import RATE

HIGHEST = 4000  # hertz: above it music has little but hiss, and a telephone has nothing
BLOCK = 256  # frames that are transformed at once, so that they stay in the processor's cache


def resampled(samples: np.ndarray, length: int) -> np.ndarray:
    """The same wave in more or fewer samples, by padding or cutting its spectrum."""
    if length == len(samples):
        return samples
    from scipy.fft import irfft, rfft

    return irfft(rfft(samples, norm="forward"), length, norm="forward")


def spectrogram(samples: np.ndarray, window: int, hop: int) -> np.ndarray:
    """Decibels by [frame, bin], where 0 is the level of the whole sound.

    Frame i is centred on sample i * hop, and bin k is at k * RATE / window hertz.
    """
    from scipy.fft import rfft

    frames = sliding_window_view(np.pad(samples, window // 2), window)[::hop]
    taper = (np.hanning(window + 1)[:-1] * 4 / window / samples.std()).astype(np.float32)
    level = np.empty((len(frames), HIGHEST * window // RATE), np.float32)
    for first in range(0, len(frames), BLOCK):
        spectra = rfft(frames[first : first + BLOCK] * taper)[:, : level.shape[1]]
        level[first : first + BLOCK] = 20 * np.log10(abs(spectra) + 1e-5)
    return level


def background(level: np.ndarray) -> np.ndarray:
    """The mean decibels of the 400 hertz around each cell: the noise that peaks rise above."""
    from scipy.ndimage import uniform_filter1d

    return uniform_filter1d(level, 400 * level.shape[1] // HIGHEST | 1)
