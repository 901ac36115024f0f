"""What the widgets for recordings share: sound on its way in and out, and arrays as images."""

import base64
from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import imsave

from melsim_core.io.audio import AUDIO_SUFFIXES, read_sound, wav_bytes
from melsim_core.sound import Sound
from melsim_core.ui.base import Message, View, stylesheet
from melsim_core.ui.recorder import MOST_BYTES, MicrophoneView

SIGNAL = "Signal (dB)", 10, -20, 40, 2, "decibels by which the music is louder than the white noise"


class SoundView(View):
    """A view with a sound, which goes to the browser when first played, and never as state."""

    _css = stylesheet("piece", "recordings")

    def __init__(self) -> None:
        super().__init__()
        self.on("hear", self._send_sound)

    def show(self, sound: Sound, **data: Any) -> None:
        self.sound = sound
        self.data = data | {"take": self.data.get("take", 0) + 1}

    def _send_sound(self) -> None:
        self.send({"take": self.data["take"], "rate": self.sound.rate}, [wav_bytes(self.sound)])


def microphone(seconds: float, heard: Callable[[Sound, str], object], message: Message) -> View:
    """Buttons to record and to upload. `heard` is given the sound and its name."""
    limits = {"seconds": seconds, "mostBytes": MOST_BYTES, "suffixes": AUDIO_SUFFIXES}
    view, pieces = MicrophoneView(data=limits), list[bytes]()

    def receive(piece: bytes, name: str, rate: int | None, first: bool, last: bool) -> None:
        pieces[0 if first else len(pieces) :] = [bytes(piece)]
        if last:
            whole = b"".join(pieces)
            with message.catching():
                heard(
                    Sound(np.frombuffer(whole, "<f4"), rate) if rate else read_sound(whole, name),
                    name,
                )

    view.on("sound", receive)
    view.on("trouble", message.say)
    return view


def image(values: np.ndarray, colours: str, low: float, high: float) -> str:
    """A pixel for each value, as the address of a PNG."""
    file = BytesIO()
    imsave(file, values, low, high, colours, "png", pil_kwargs={"compress_level": 1})
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def draw_image(
    axes: Axes, values: np.ndarray, colours: str, low: float, high: float, extent: Any
) -> None:
    """The same for a still picture, in few pixels and shades, so that a notebook stays small."""
    few = values[:: len(values) // 80 + 1, :: values.shape[1] // 120 + 1].clip(low, high)
    shades = colormaps[colours].resampled(8)
    axes.imshow(
        few, shades, Normalize(low, high), aspect="auto", interpolation="nearest", extent=extent
    )


def points(*columns: np.ndarray) -> list[list[float]]:
    return np.column_stack(columns).astype(float).round(3).tolist()
