"""Sound for the lessons: a piece as a player might play it, and a recording spoiled on purpose."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from melsim_core.collection import as_collection
from melsim_core.errors import InputError, number, whole
from melsim_core.limits import AUDIO_SECONDS
from melsim_core.melody import Melody
from melsim_core.sound import RATE, Sound
from melsim_core.spectrum import resampled

PACE = 0.36  # seconds from one chord to the next, on average, if no tempo is given
PARTIALS = np.arange(1, 9, dtype=np.float32)[:, None]
RELEASE = 0.04  # seconds in which a note dies away
GRAIN = 640  # samples in each of the pieces that a sound is cut into, to change its tempo


class Performance(NamedTuple):
    sound: Sound
    onsets: np.ndarray  # the second at which each note was struck, voice after voice


def perform(
    score: Melody | Iterable[Melody],
    seed: int = 0,
    tempo: float | None = None,
    rubato: float = 0.15,
    seconds: float = AUDIO_SECONDS,
) -> Performance:
    """A melody or several voices, on a plucked instrument, for at most so many `seconds`.

    The tempo, in beats a minute, wanders by about the share `rubato`, and slows at the end.
    The seed chooses that wandering, the instrument's tone, and the touch of each note.
    """
    notes = as_collection([score] if isinstance(score, Melody) else score).notes
    if not len(notes.pitches):
        raise InputError("The score has no notes to play. Give it some.")
    random, rubato = np.random.default_rng(whole("seed", seed, 0)), number("rubato", rubato, 0, 1)
    chords = np.unique(notes.onsets)
    usual = PACE * (len(chords) - 1) / np.ptp(chords) if len(chords) > 1 else PACE
    beat = usual if tempo is None else 60 / number("tempo", tempo, 1, 1000)
    beats = np.union1d(chords, notes.onsets + notes.durations)
    turns = np.linspace(beats[0], beats[-1], len(chords) // 6 + 2)
    slowness = np.append(random.normal(0, rubato, len(turns) - 1), 3 * rubato)
    lengths = np.diff(beats) * beat * np.exp(np.interp(beats[:-1], turns, slowness))
    times = 0.1 + np.append(0, lengths.cumsum())
    onsets, ends = np.interp([notes.onsets, notes.onsets + notes.durations], beats, times)

    last = min(number("seconds", seconds, 0.1, AUDIO_SECONDS), times[-1] + 0.3)
    samples = np.zeros(int(last * RATE), np.float32)
    tone = random.uniform(0.4, 1, PARTIALS.shape) / PARTIALS ** random.uniform(0.6, 1.4)
    touches = random.uniform(0.6, 1, len(onsets))
    for onset, end, pitch, touch in zip(onsets, ends, notes.pitches, touches, strict=True):
        stretch = samples[int(onset * RATE) : int((min(end, onset + 6) + RELEASE) * RATE)]
        stretch += _plucked(pitch, touch * tone, len(stretch))
    return Performance(Sound(_safe(samples), RATE), onsets)


def _plucked(pitch: float, tone: np.ndarray, length: int) -> np.ndarray:
    """A sum of overtones, of which the higher fade sooner."""
    time, hertz = np.arange(length, dtype=np.float32) / RATE, 440 * 2 ** (float(pitch - 69) / 12)
    waves = np.sin(2 * np.pi * hertz * PARTIALS * time) * np.exp(-(0.8 + 0.5 * PARTIALS) * time)
    swell = np.minimum(time / 0.005, time[::-1] / RELEASE).clip(0, 1)
    return (tone * (hertz * PARTIALS < RATE / 2)).astype(np.float32)[:, 0] @ waves * swell


def distort(
    sound: Sound, snr: float | None = None, semitones: float = 0, tempo: float = 1, seed: int = 0
) -> Sound:
    """A sound at another pitch and `tempo` times as fast, in white noise `snr` decibels below."""
    if not isinstance(sound, Sound) or not len(sound.samples):
        raise InputError("There is no sound to distort. Give read_sound(path), or a Sound.")
    higher = 2 ** (number("semitones", semitones, -12, 12) / 12)
    length = max(round(len(sound.samples) / number("tempo", tempo, 0.25, 4)), 2)
    # Played faster, a sound is both higher and shorter. So first make it longer, at its own pitch.
    samples = resampled(_stretched(np.asarray(sound.samples), round(length * higher)), length)
    if snr is not None:
        size = samples.std() * 10 ** (-number("snr", snr, -100, 200) / 20)
        samples = samples + np.random.default_rng(whole("seed", seed, 0)).normal(0, size, length)
    return Sound(_safe(samples), sound.rate)


def _stretched(samples: np.ndarray, length: int) -> np.ndarray:
    """Overlapping grains, each taken from near its place, where it best continues the last."""
    if length == len(samples):
        return samples
    half, taper = GRAIN // 2, np.hanning(GRAIN + 1)[:-1]
    padded, result, taken = np.pad(samples, (GRAIN, 3 * GRAIN)), np.zeros(length + 2 * GRAIN), 0
    for place in range(0, length + half, half):
        near = min(place * len(samples) // length, len(samples)) + half // 2
        sequel = padded[taken + half : taken + half + GRAIN]
        taken = near + int(np.correlate(padded[near : near + half + GRAIN], sequel).argmax())
        result[place : place + GRAIN] += taper * padded[taken : taken + GRAIN]
    return result[half : half + length]


def _safe(samples: np.ndarray) -> np.ndarray:
    """At a level that neither clips nor startles."""
    return (samples * (0.5 / (abs(samples).max() or 1))).astype(np.float32)
