"""A recording as its user gives it, a sound or a path, made ready to analyse."""

from os import PathLike
from pathlib import Path

import numpy as np

from melsim_core.errors import InputError, number
from melsim_core.io.audio import read_sound
from melsim_core.limits import AUDIO_SECONDS, within
from melsim_core.sound import RATE, Sound
from melsim_core.spectrum import resampled

Recording = Sound | str | PathLike[str]
SILENT = 1e-4  # a root mean square: three steps of a 16-bit sample


def as_sound(recording: Recording, name: str, least: float) -> Sound:
    """The sound at the kit's rate, if it lasts `least` seconds and is not silent."""
    if isinstance(recording, str | PathLike):
        name, recording = Path(recording).name, read_sound(Path(recording))
    if not isinstance(recording, Sound):
        raise InputError(f"{name} is not a Sound. Give a file's path, or Sound(samples, rate).")
    samples = np.asarray(recording.samples, np.float32)
    if samples.ndim != 1 or not np.isfinite(samples).all():
        raise InputError(f"{name} is not one row of finite samples. Mix it down to mono.")
    seconds = len(samples) / number("The sample rate", recording.rate, 1000)
    within(name, int(seconds), AUDIO_SECONDS, "seconds")
    if seconds < least:
        raise InputError(f"{name} is too short, at {seconds:.2f} s. Give {least:g} s or more.")
    if samples.std() < SILENT:
        raise InputError(f"{name} is silent. Check the file, or the microphone's level.")
    return Sound(resampled(samples, round(seconds * RATE)), RATE)
