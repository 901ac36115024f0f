"""Sounds and pitch tracks from files."""

import wave
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from melsim_core import limits
from melsim_core.errors import InputError
from melsim_core.io.rows import as_text
from melsim_core.io.texts import TEXT_SUFFIXES, read_text
from melsim_core.sound import FRAME_RATE, RATE, Sound, track_pitch
from melsim_core.track import PitchTrack

AUDIO_SUFFIXES = (
    *(".wav", ".aif", ".aiff", ".caf", ".flac", ".ogg", ".oga", ".opus"),
    *(".mp3", ".aac", ".m4a", ".mp4", ".webm"),
)
# FFmpeg also reads playlists, which name other files and addresses. Allow it neither.
ONLY_THESE_BYTES = {
    "format_whitelist": "wav,aiff,caf,flac,ogg,mp3,aac,mov,matroska",
    "protocol_whitelist": "none",
}


def read_pitch_track(path: str | Path) -> PitchTrack:
    """The pitch in a recording, in a table of times and pitches, or in a .pv file."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".pv", *TEXT_SUFFIXES):
        return track_pitch(read_sound(path), path.stem)
    if path.suffix.lower() == ".pv":
        return read_pv(limits.read_bytes(path), path.name)
    track, *others = read_text(limits.read_bytes(path), path.name)
    if others or not isinstance(track, PitchTrack):
        raise InputError(f"{path.name} holds notes, or several tracks. Read it with read_query.")
    return track


def read_pv(data: bytes, name: str) -> PitchTrack:
    """A MIDI pitch or 0 a line, 31.25 to the second."""
    _require_short(name, data.count(b"\n") / FRAME_RATE)
    lines = as_text(data).rstrip().splitlines()
    if not lines:
        raise InputError(f"{name} is empty. Give one MIDI pitch a line, and 0 for no pitch.")
    pitches = [_pitch(line, f"Line {n} of {name}") for n, line in enumerate(lines, 1)]
    return PitchTrack(pitches, FRAME_RATE, Path(name).stem)


def _pitch(line: str, place: str) -> float:
    try:
        pitch = float(line.replace(",", "."))
    except ValueError:
        raise InputError(
            f"{place} is {line[:40]!r}, not a number. Save the file as text with no title: "
            "only one MIDI pitch a line, and 0 for no pitch."
        ) from None
    if pitch and (pitch < 12 or pitch > 127):  # below 12 is inaudible: more likely a time
        raise InputError(
            f"{place} is {line.strip()}, not a MIDI pitch from 12 to 127, or 0 for no pitch. "
            "Give one column, and convert hertz with 69 + 12 * log2(hertz / 440)."
        )
    return pitch


def read_sound(source: str | Path | bytes, name: str = "") -> Sound:
    """A recording, from a file or from its bytes, as mono at 16 kHz. Errors call it `name`."""
    import av

    if isinstance(source, bytes | bytearray | memoryview):
        file: BinaryIO = BytesIO(source)
    else:
        file, name = _opened(Path(source).expanduser()), name or Path(source).name
    name, pieces, length = name or "The recording", [], 0
    # Before version 19, which needs Python 3.12, a tag that is not UTF-8 stops av unless told.
    tags: dict[str, Any] = (
        {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    )
    with (
        file,
        suppress(av.FFmpegError, OSError),  # a recording that was cut off is kept up to there
        av.open(file, "r", container_options=ONLY_THESE_BYTES, **tags) as media,
    ):
        _require_short(name, (media.duration or 0) / av.time_base)  # not every file says
        for piece in _decoded(media):
            pieces.append(piece)
            length += len(piece)
            _require_short(name, length / RATE)
    if not length:
        raise InputError(
            f"{name} has no sound that can be read: it is empty, damaged or not audio. "
            "Record it again, or save it as wav, flac, ogg, mp3, m4a or webm."
        )
    return Sound(np.nan_to_num(np.concatenate(pieces)).clip(-1, 1), RATE)


def _decoded(media: Any) -> Iterator[np.ndarray]:
    """The first audio stream in pieces, each the mean of its channels."""
    import av

    frames = media.decode(audio=0) if media.streams.audio else []
    for _, alike in groupby(frames, lambda f: (f.rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler("flt", rate=RATE)
        for frame in chain(alike, [None]):  # None drains the resampler
            for piece in resampler.resample(frame):
                yield piece.to_ndarray().reshape(piece.samples, -1).mean(axis=1)


def _require_short(name: str, seconds: float) -> None:
    if seconds > limits.AUDIO_SECONDS:
        raise InputError(
            f"{name} is longer than {limits.AUDIO_SECONDS / 60:g} minutes. "
            "Cut out about 8 seconds of the tune."
        )


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as fault:
        raise InputError(f"{path} cannot be read: {fault.strerror}. Check the path.") from None


def wav_bytes(sound: Sound) -> bytes:
    """The contents of a 16-bit WAV file."""
    samples = np.round(np.asarray(sound.samples) * 2**15).clip(-(2**15), 2**15 - 1)
    file = BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, sound.rate, len(samples), "NONE", ""))
        wav.writeframes(samples.astype(np.int16).tobytes())
    return file.getvalue()
