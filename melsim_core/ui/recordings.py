"""What the widgets for recordings share: sound on its way in and out, and arrays as images."""

import base64
from collections.abc import Callable
from io import BytesIO
from threading import Event
from typing import Any

import numpy as np
import traitlets
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import imsave

from melsim_core.io.audio import AUDIO_SUFFIXES, read_sound, wav_bytes
from melsim_core.io.recordings import Recording
from melsim_core.sound import Sound
from melsim_core.ui.base import Message, Panel, View, button, row, script, stylesheet
from melsim_core.ui.controls import Sliders
from melsim_core.ui.worker import Worker

MOST_BYTES = 50_000_000  # in an upload
SIGNAL = "Signal (dB)", 10, -20, 40, 2, "decibels by which the music is louder than the white noise"


class MicrophoneView(View):
    """Records for up to `seconds`, or takes an upload, and then calls `listen(sound, name)`."""

    _esm = script("sound", "microphone")
    needs_kernel = True

    def __init__(
        self, seconds: float, listen: Callable[[Sound, str], object], message: Message
    ) -> None:
        limits = {"seconds": seconds, "mostBytes": MOST_BYTES, "suffixes": AUDIO_SUFFIXES}
        super().__init__(data=limits)
        self._listen, self._message, self._pieces = listen, message, list[bytes]()
        self.on("sound", self.receive)
        self.on("trouble", message.say)

    def receive(self, piece: bytes, name: str, rate: int | None, first: bool, last: bool) -> None:
        """Gather an upload, or with a `rate`, the microphone's samples."""
        self._pieces[0 if first else len(self._pieces) :] = [bytes(piece)]
        if last:
            data, self._pieces = b"".join(self._pieces), []
            with self._message.catching():
                sound = Sound(np.frombuffer(data, "<f4"), rate) if rate else read_sound(data, name)
                self._listen(sound, name)


class SoundView(View):
    """A view with a sound, which goes to the browser when first played, and never as state."""

    _css = stylesheet("piece", "recordings")
    busy = traitlets.Bool(False).tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on("hear", self._send_sound)

    def show(self, sound: Sound, **data: Any) -> None:
        self.sound = sound
        self.data = data | {"take": self.data.get("take", 0) + 1}

    def _send_sound(self) -> None:
        self.send({"take": self.data["take"], "rate": self.sound.rate}, [wav_bytes(self.sound)])


class SoundPanel(Panel):
    """Sliders that `_update` a view in the background, and a microphone to `listen` to."""

    def __init__(self, view: SoundView, longest: float, **controls: Any) -> None:
        self.view, self.message = view, Message()
        self._worker = Worker(self.message)
        self.sliders = Sliders(self._moved, resettable=False, **controls)
        self.microphone = MicrophoneView(longest, self.listen, self.message)
        self.buttons = row(self.microphone, button("Reset", self.reset))
        super().__init__(self.sliders.box, self.buttons, self.message, view)

    def reset(self) -> None:
        raise NotImplementedError

    def listen(self, recording: Recording, name: str) -> None:
        raise NotImplementedError

    def _update(self, cancel: Event, values: dict[str, Any]) -> None:
        raise NotImplementedError

    def _moved(self, **values: Any) -> None:
        def job(cancel: Event) -> None:
            try:
                self._update(cancel, values)
            finally:
                self.view.busy = cancel.is_set()

        self.view.busy = True
        self._worker.start(job)

    def _settle(self) -> dict[str, Any]:
        """Call off the work in the background, and give the controls' values."""
        self._worker.stop()
        self._worker.wait()
        self.view.busy = False
        return {name: control.value for name, control in self.sliders.controls.items()}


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
