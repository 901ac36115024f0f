"""Still pictures, drawn with matplotlib."""

import io
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from melsim_core.errors import unknown
from melsim_core.melody import Melody, note_name
from melsim_core.search.method import Elements
from melsim_core.sound import Sound, track_pitch
from melsim_core.table import Table, printable, write_file
from melsim_core.track import PitchTrack
from melsim_core.transcription import BEATS_A_SECOND
from melsim_core.ui.theme import COLOURS, HEAT

DPI = 90
UNSTAMPED = {"svg": {"Date": None}, "png": {"Software": None}}  # each format's metadata
READABLE = (15, 28)  # the most rows and columns whose numbers are worth printing


class Picture(Figure):
    """A figure that shows itself in a notebook, with no need for pyplot."""

    def __init__(self, width: float = 9, height: float = 3) -> None:
        super().__init__(figsize=(width, height), dpi=DPI, layout="constrained")

    def image(self, format: str, dpi: int = 2 * DPI) -> bytes:
        """The contents of an SVG or PNG file."""
        if format not in UNSTAMPED:
            raise unknown("picture format", format, UNSTAMPED)
        file = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a title in another script
            self.savefig(file, format=format, dpi=dpi, metadata=UNSTAMPED[format])
        return file.getvalue()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file whose name ends in .svg or .png."""
        write_file(path, self.image(Path(path).suffix[1:].lower()))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.image("png", DPI), {"width": round(self.get_figwidth() * DPI)}


def heading(axes: Axes, text: str) -> None:
    axes.set_title(printable(text), loc="left", fontsize=10, parse_math=False)


def draw_roll(axes: Axes, melody: Melody, role: str = "tune", from_zero: bool = True) -> None:
    """A piano roll: time runs to the right and pitch upwards."""
    starts = melody.onsets - melody.onsets[:1] * from_zero
    axes.hlines(melody.pitches, starts, starts + melody.durations * 0.9, COLOURS[role], lw=6)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda pitch, _: note_name(pitch)))
    axes.margins(0.01, 0.15)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("beats")
    heading(axes, melody.title)


def draw_hum(above: Axes, below: Axes, sound: Sound, track: PitchTrack) -> None:
    """A waveform, and under it the pitch track with the notes found in it."""
    above.plot(np.arange(len(sound.samples)) / sound.rate, sound.samples, COLOURS["query"], lw=0.4)
    above.axis("off")
    heading(above, track.id)
    draw_roll(below, track.notes.faster(BEATS_A_SECOND).replace(id="", title=""), from_zero=False)
    below.plot(track.times, track.pitches, ".", color=COLOURS["query"], ms=3)
    below.set_xlabel("seconds")
    below.sharex(above)


def plot_hum(sound: Sound) -> Picture:
    """A sound's waveform, its pitch track (dots) and the notes found in it (bars)."""
    picture = Picture(9, 3.2)
    above, below = picture.subplots(2, height_ratios=[1, 2])
    draw_hum(above, below, sound, track_pitch(sound))
    return picture


def draw_matrix(
    axes: Axes, alignment: Any, down: Elements, along: Elements, filled: int | None = None
) -> None:
    """A matrix with its best path, or only its first `filled` cells."""
    matrix = alignment.matrix.astype(float)
    if filled is not None:
        matrix.flat[filled:] = np.nan
    readable = matrix.shape[0] <= READABLE[0] and matrix.shape[1] <= READABLE[1]
    colours = HEAT + "_r" * alignment.costs
    axes.imshow(
        matrix, colours, aspect="auto", alpha=0.3 if readable else 1, interpolation="nearest"
    )
    if filled is None and alignment.path:
        rows, columns = np.array(alignment.path).T
        if readable:  # a wash behind the numbers
            axes.plot(columns, rows, "k", lw=16, alpha=0.18, solid_capstyle="round")
        else:
            axes.plot(columns, rows, "k", lw=4)
            axes.plot(columns, rows, "w", lw=2)
    axes.set(xlabel="tune", ylabel="query")
    axes.xaxis.set_label_position("top")
    axes.xaxis.tick_top()
    if readable:
        axes.set_xticks(range(matrix.shape[1]), ["", *along.labels])
        axes.set_yticks(range(matrix.shape[0]), ["", *down.labels])
        for i, j in np.argwhere(~np.isnan(matrix)):
            axes.text(j, i, f"{matrix[i, j]:.3g}".replace("inf", "∞"), ha="center", va="center")


def draw_text(axes: Axes, text: str | Table) -> None:
    axes.axis("off")
    axes.text(0, 1, str(text), va="top", family="monospace", fontsize=9, parse_math=False)
