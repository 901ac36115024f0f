"""Sound: the pitch that is in it, whether that is a tune, and a hum made from a melody."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from melsim_core.errors import InputError, number, whole
from melsim_core.melody import Melody, as_melody
from melsim_core.track import PitchTrack
from melsim_core.transcription import BEATS_A_SECOND

RATE = 16_000  # samples a second: what the tracker was trained on
FRAME_RATE = 31.25  # frames a second, as in MIR-QBSH's pitch files
RUMBLE = 30  # hertz; below this is only a microphone's offset and drift
MELLOW = 250  # hertz; above this we soften overtones, which the tracker can take for the pitch
HISS = 0.001  # added, since the tracker doubts a tone that is purer than any real recording
LEVEL = 0.05  # the root mean square that every recording is brought to
SURE = 0.4  # the tracker's confidence from which a frame has a pitch
FAINT = 20  # decibels below the voice, from where a pitch is the room's and not the singer's
ROOM = 3, 8  # nor is a pitch within 3 decibels of the quietest moments, if those are 8 below it
LOWEST = 63  # hertz: above the mains, and below a bass's lowest C

LEAST_VOICE = 1.0  # seconds of notes, to be a tune
LEAST_RANGE = 0.8  # semitones from a tune's low notes to its high ones: a narrow semitone

NOTES_A_SECOND = 2.3  # the pace of real hums
HUMMING_PITCH = 57  # A3, which most voices reach
HARMONICS = (1, 0.5, 0.25, 0.12, 0.06)  # closed lips let little but the lowest through


class Sound(NamedTuple):
    """Mono float32 samples from -1 to 1, `rate` to the second."""

    samples: np.ndarray
    rate: int


def track_pitch(sound: Sound, id: str = "") -> PitchTrack:
    """The pitch of a voice or a whistle, from 63 to 2,093 Hz, as the SwiftF0 network hears it."""
    if not isinstance(sound, Sound):
        raise InputError("That is not a Sound. Give read_sound(path), or Sound(samples, rate).")
    samples = _standardised(sound)
    if not samples.any():
        return PitchTrack(np.zeros(int(len(samples) / RATE * FRAME_RATE)), FRAME_RATE, id)
    hiss = np.random.default_rng(0).normal(0, HISS, len(samples))
    heard = _tracker().detect(samples + hiss, RATE)
    voiced, loudness = (heard.confidence >= SURE) & (heard.pitch_hz > LOWEST), heard.loudness_db
    if voiced.any():
        voice, room = np.percentile(loudness[voiced], 90), np.percentile(loudness, 5)
        voiced &= loudness > max(voice - FAINT, min(room + ROOM[0], voice - ROOM[1]))
    pitches = np.where(voiced, 69 + 12 * np.log2(heard.pitch_hz / 440), np.nan)
    return PitchTrack(pitches[1::2], FRAME_RATE, id)  # at 16, 48, 80... ms: our frames' middles


@cache
def _tracker() -> Any:
    from swift_f0 import SwiftF0

    return SwiftF0(threads=1, spin=False)


def _standardised(sound: Sound) -> np.ndarray:
    """The samples at the tracker's rate, without rumble, mellowed, and at one level."""
    samples, rate = np.asarray(sound.samples, float), number("The sample rate", sound.rate, 1000)
    if samples.ndim != 1 or not np.isfinite(samples).all():
        raise InputError("The sound is not one row of finite samples. Mix it down to mono.")
    length = round(len(samples) * RATE / rate)
    if length < RATE / FRAME_RATE or not np.ptp(samples):
        return np.zeros(length)
    hertz = np.fft.rfftfreq(len(samples), 1 / rate)
    spectrum = np.fft.rfft(samples) * (hertz > RUMBLE) / np.hypot(1, hertz / MELLOW)
    samples = np.fft.irfft(spectrum, length)  # cutting or padding a spectrum resamples its sound
    return samples * LEVEL / (samples.std() or 1)


def require_tune(track: PitchTrack) -> None:
    """Refuse a track that holds no tune, since any ranking for it would be chance."""
    unheard = f"No tune heard in {track.id}" if track.id else "No tune heard"
    if not len(track.notes):
        raise InputError(
            f"{unheard}: there is only silence or noise. "
            "Check the microphone, and hum close to it in a quiet place."
        )
    if track.notes.durations.sum() / BEATS_A_SECOND < LEAST_VOICE:
        raise InputError(f"{unheard}: there is under a second of voice. Hum for about 8 seconds.")
    if np.ptp(np.nanpercentile(track.pitches, [5, 95])) < LEAST_RANGE:
        raise InputError(
            f"{unheard}: there is only one steady pitch, like a machine's. "
            "Hum a part of the tune that goes up and down, close to the microphone."
        )


def synthesise_hum(melody: Melody, seed: int = 0, seconds: float = 8) -> Sound:
    """The start of a melody, as a fair singer might hum it."""
    if not len(as_melody("melody", melody)):
        raise InputError("The melody has no notes to hum. Give it some.")
    seconds = number("seconds", seconds, 0.1, 600)
    random = np.random.default_rng(whole("seed", seed, low=0))
    onsets, ends, pitches = _performed(melody, seconds)
    time = np.arange(int(min(seconds, ends[-1]) * RATE)) / RATE
    note = onsets.searchsorted(time, side="right") - 1
    since, until = time - onsets[note], ends[note] - time

    aimed = pitches + random.uniform(-0.5, 0.5) + random.normal(0, 0.12, len(pitches))
    glide = -np.diff(aimed, prepend=aimed[0] - 1)[note] * np.exp(-since / 0.02)
    vibrato = 0.2 * np.sin(2 * np.pi * random.uniform(5, 6) * time) * np.minimum(since / 0.4, 1)
    drift = 0.15 * np.sin(2 * np.pi * (time / 12 + random.random()))
    hertz = 440 * 2 ** ((aimed[note] + glide + vibrato + drift - 69) / 12)
    phase = 2 * np.pi * hertz.cumsum() / RATE
    voice = sum(size * np.sin(k * phase) for k, size in enumerate(HARMONICS, 1))

    dip = np.minimum(0.06, (ends - onsets) / 4)[note]  # the breath stops just before the next note
    swell = np.clip(np.minimum(since, until - dip) / 0.02, 0, 1)
    loudness = swell * random.uniform(0.25, 0.35, len(pitches))[note]
    breath = random.normal(0, 1, len(time)) * (0.002 + 0.02 * loudness)
    return Sound((loudness * voice + breath).astype(np.float32), RATE)


def _performed(melody: Melody, seconds: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The opening notes' onsets and ends in seconds, and their pitches in a humming range."""
    part = melody[: int(np.ceil(seconds * NOTES_A_SECOND))]
    beats = part.onsets[-1] + part.durations[-1] - part.onsets[0]
    paced = melody.faster(NOTES_A_SECOND * beats / len(part))
    onsets = paced.onsets - paced.onsets[0]
    ends = np.minimum(onsets + paced.durations, np.append(onsets[1:], np.inf))
    return onsets, ends, melody.pitches + 12 * round((HUMMING_PITCH - part.pitches.mean()) / 12)
