"""A recording against its score: two chromagrams, their distances, the path and the tempo."""

from threading import Event
from typing import Any

import ipywidgets as widgets
import numpy as np

from melsim_core.errors import InputError
from melsim_core.io.load import load_piece
from melsim_core.io.recordings import Recording, as_sound
from melsim_core.match.chroma import FRAMES, Chroma, heard_chroma
from melsim_core.melody import note_name
from melsim_core.search.timing import (
    ENOUGH,
    LEAST_SECONDS,
    Score,
    Timing,
    align_recording,
    as_score,
)
from melsim_core.sound import RATE, Sound
from melsim_core.synthesis import distort, perform
from melsim_core.ui.base import script
from melsim_core.ui.piece import piece_data
from melsim_core.ui.plots import Picture, heading
from melsim_core.ui.recordings import SIGNAL, SoundPanel, SoundView, draw_image, image, points
from melsim_core.ui.theme import COLOURS, HEAT

PIXELS = 220, 440  # of the matrix, down and along
CLASSES = [note_name(60 + k)[:-1] for k in range(12)]
TICK = 0.4 * np.sin(np.arange(240)) * np.linspace(1, 0, 240)


class TimingView(SoundView):
    _esm = script("sound", "samples", "roll", "piece", "axes", "follower")


class Follower(SoundPanel):
    """A recording aligned to its score. With no recording, the kit plays the score itself.

    The latest result is `.timing`.
    """

    def __init__(
        self, recording: Recording | None = None, score: Score | None = None, enough: float = ENOUGH
    ) -> None:
        if score is None and recording is not None:
            raise InputError('A recording needs its score. Give Follower("take.mp3", "score.mid").')
        self.score = load_piece("bach/bwv66.6") if score is None else as_score(score)
        self._first, self._enough = recording, enough
        super().__init__(
            TimingView(),
            60,
            rubato=("Rubato", 0.2, 0, 0.5, 0.05, "how far the player's tempo wanders"),
            semitones=("Transpose", 0, -5, 5, 0.5, "semitones from the score up to the player"),
            snr=SIGNAL,
        )
        self.ticks = widgets.Checkbox(description="Tick at each note found", indent=False)
        self.ticks.observe(lambda _: self._draw(), "value")
        self.buttons.children += (self.ticks,)
        self.reset()

    def reset(self) -> None:
        self.sliders.restore()
        if self._first is None:
            self._update(Event(), self._settle())
        else:
            self.listen(self._first)
        self.ticks.value = False

    def listen(self, recording: Recording, name: str = "The recording") -> None:
        """Align another recording to the same score."""
        self._settle()
        sound = as_sound(recording, name, LEAST_SECONDS)
        self._show(sound, align_recording(sound, self.score, self._enough), None)

    def _update(self, cancel: Event, values: dict[str, Any]) -> None:
        voices = [voice.transposed(values["semitones"]) for voice in self.score]
        played = perform(voices, rubato=values["rubato"])
        sound = distort(played.sound, values["snr"])
        if not cancel.is_set():
            timing = align_recording(sound, self.score, enough=0)
            if not cancel.is_set():
                self._show(sound, timing, played.onsets)

    def _show(self, sound: Sound, timing: Timing, struck: np.ndarray | None) -> None:
        self.sound, self.timing, self.status = sound, timing, f"{timing}."
        if struck is not None:
            close = np.mean(abs(timing.onsets - struck) <= 0.1)
            self.status += f" {close:.0%} are within 100 ms of when the kit played them."
        self.sliders.box.layout.display = "none" if struck is None else None
        self.message.say("")
        self._draw()

    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[float]]:
        """Both chromagrams and the costs, as small as they are drawn, and the score's beats."""
        both, first = (self.timing.heard, self.timing.written), self.score.notes.onsets.min()
        heard, written = (
            chroma.pooled(max(len(chroma.held) / most, 1))
            for chroma, most in zip(both, PIXELS, strict=True)
        )
        beats = [float(first), float(first + len(both[1].held) / self.timing.per_beat)]
        costs = 1 - heard.vectors() @ written.vectors().T
        return _shares(heard), _shares(written).T[::-1], costs, beats

    def _draw(self) -> None:
        (heard, written, costs, beats), timing = self._arrays(), self.timing
        samples, tempi = self.sound.samples, [passage.tempo() for passage in timing.passages]
        if self.ticks.value:
            struck = np.unique(np.concatenate([passage.onsets for passage in timing.passages]))
            places = (struck * RATE).astype(int)[:, None] + np.arange(len(TICK))
            samples = np.pad(samples * (0.5 / abs(samples).max()), (0, len(TICK) + RATE // FRAMES))
            samples[places] += TICK
        self.view.show(
            Sound(samples, RATE),
            status=self.status,
            piece=piece_data(self.score, 60 / float(np.median(tempi[0][1]).clip(15, 300))),
            seconds=len(self.sound.samples) / RATE,
            beats=beats,
            heard=image(heard, HEAT, 0, 1),
            written=image(written, HEAT, 0, 1),
            costs=image(costs, f"{HEAT}_r", 0, 1),
            paths=[points(*passage.chords()) for passage in timing.passages],
            tempi=[points(*curve) for curve in tempi],
        )

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture, (heard, written, costs, beats) = Picture(9, 4.2), self._arrays()
        axes = picture.subplot_mosaic(".w;hc;.t", width_ratios=[1, 7], height_ratios=[1, 4, 1.3])
        down = len(self.sound.samples) / RATE, 0
        draw_image(axes["w"], written, HEAT, 0, 1, (*beats, 0, 12))
        draw_image(axes["h"], heard, HEAT, 0, 1, (0, 12, *down))
        draw_image(axes["c"], costs, f"{HEAT}_r", 0, 1, (*beats, *down))
        for passage in self.timing.passages:
            axes["c"].plot(*passage.chords(), "k", *passage.chords(), "w:")
            axes["t"].plot(*passage.tempo(), color=COLOURS["query"])
        heading(axes["w"], str(self.timing))
        axes["w"].set(xticks=[], yticks=[], ylabel="score")
        axes["h"].set(xticks=[], ylabel="recording, in seconds")
        axes["c"].set(xticks=[], yticks=[])
        axes["t"].set(xlim=beats, xlabel="beats", ylabel="tempo")
        return picture

    def __repr__(self) -> str:
        return f"<Follower: {self.status}>"


def plot_chroma(recording: Recording) -> Picture:
    """A recording's chromagram: how much of each pitch class sounds at each moment."""
    chroma, _ = heard_chroma(as_sound(recording, "The recording", 0.5).samples)
    picture, extent = Picture(9, 2.6), (0, len(chroma.held) / FRAMES, -0.5, 11.5)
    axes = picture.subplots()
    axes.imshow(
        chroma.held.T, HEAT, aspect="auto", origin="lower", extent=extent, interpolation="nearest"
    )
    axes.set_yticks(range(12), CLASSES)
    axes.set_xlabel("seconds")
    return picture


def _shares(chroma: Chroma) -> np.ndarray:
    return chroma.held / (chroma.held.max(axis=1, keepdims=True) + 1)
