"""Lesson 01's widgets: a keyboard to play, and a tune to vary."""

import ipywidgets as widgets
import numpy as np

from melsim_core.errors import InputError
from melsim_core.features import Representation, represent
from melsim_core.melody import Melody, note_name
from melsim_core.ui.base import Panel, View, button, row, script
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.controls import Sliders
from melsim_core.ui.fields import as_tune
from melsim_core.ui.player import RollsView
from melsim_core.ui.plots import Picture, draw_roll

COLUMNS = 14  # the most notes that a table shows


class KeysView(View):
    _esm = script("sound", "roll", "keyboard")


class Keyboard(Panel):
    """Two octaves to play. The notes are written down as you go, and are in `.melody`."""

    def __init__(self, melody: Melody | str = "C4 C4 G4 G4 A4 A4 G4:2") -> None:
        self._first = as_tune(melody)
        self.piano, self.rolls, self.table = (
            KeysView(data={"low": 55, "high": 79}),
            RollsView(),
            TableView(),
        )
        self.piano.on("strike", self.strike)
        self.beats = widgets.ToggleButtons(
            options=[0.5, 1, 2], description="Beats in the next note"
        )
        undo = button("Undo", lambda: self._show(self.melody[:-1]))
        clear = button("Clear", lambda: self._show(Melody([])))
        controls = row(self.beats, undo, clear, button("Reset", self.reset))
        super().__init__(self.piano, controls, self.rolls, self.table)
        self.reset()

    def reset(self) -> None:
        self.beats.value = 1
        self._show(self._first)

    def strike(self, pitch: int) -> None:
        """Add a note."""
        old = self.melody
        end = old.onsets[-1] + old.durations[-1] if len(old) else 0
        columns = [*old.pitches, pitch], [*old.durations, self.beats.value], [*old.onsets, end]
        self._show(Melody(*columns))

    def _show(self, melody: Melody) -> None:
        self.melody, last = melody, melody[-COLUMNS:]
        self.rolls.show([melody.replace(title="Your tune")], ["tune"], len(melody) - COLUMNS)
        steps = ["", *(f"{step:+g}" if step else "0" for step in np.diff(melody.pitches))]
        self.table.show([
            ["name", *map(note_name, last.pitches)],
            ["MIDI number", *(f"{pitch:g}" for pitch in last.pitches)],
            ["hertz", *(f"{440 * 2 ** ((pitch - 69) / 12):.0f}" for pitch in last.pitches)],
            ["semitones moved", *steps[len(steps) - len(last) :]],
            ["beats", *(f"{beats:g}" for beats in last.durations)],
        ])  # fmt: skip

    def picture(self) -> Picture:
        picture = Picture(8, 3)
        roll, table = picture.subplots(2)
        draw_roll(roll, self.melody)
        self.table.draw(table)
        return picture

    def __repr__(self) -> str:
        return f"<Keyboard with {self.melody}>"


class Variations(Panel):
    """Transpose, speed up and mis-sing a tune, and see which representations notice."""

    FEATURES = ("pitch", "interval", "diatonic", "contour", "ioi", "ioi_ratio", "log_ioi_ratio")

    def __init__(self, tune: Melody | str) -> None:
        self.tune = as_tune(tune)[:COLUMNS]
        if len(self.tune) < 3:
            raise InputError("The tune is too short to vary. Give it three notes or more.")
        self.sliders = Sliders(
            self._vary,
            transpose=("Transpose", 3, -12, 12, 1, "semitones up or down"),
            speed=("Speed", 1, 0.5, 2, 0.25, "times as fast"),
            note=(
                "Slip at note",
                min(4, len(self.tune)),
                1,
                len(self.tune),
                1,
                "which note goes wrong",
            ),
            off=("Off by", 0, -3, 3, 1, "semitones by which that note is wrong"),
            stretch=("Held ×", 1, 0.5, 2, 0.25, "how many times too long that note is"),
        )
        self.rolls, self.table = RollsView(), TableView()
        super().__init__(self.sliders.box, self.rolls, self.table)
        self.sliders.reset()

    def _vary(self, transpose: int, speed: float, note: int, off: int, stretch: float) -> None:
        tune, slipped = self.tune, np.arange(len(self.tune)) == note - 1
        longer = np.where(slipped, stretch, 1)
        onsets = np.append(0, (np.diff(tune.onsets) * longer[:-1]).cumsum())
        pitches = np.clip(tune.pitches + transpose + off * slipped, 0, 127)
        bars = tune.beat_strengths if stretch == 1 else None  # a stretched note moves the rest
        timing = {"durations": tune.durations * longer, "onsets": onsets, "beat_strengths": bars}
        self.sung = Melody(pitches, **timing, title="Your version").faster(speed)
        self.rolls.show([tune, self.sung], ["tune", "query"])
        self.changed, rows = {}, list[list[Cell | str]]()
        for name in self.FEATURES:
            pairs = list(zip(represent(tune, name), represent(self.sung, name), strict=True))
            self.changed[name] = count = sum(old != new for old, new in pairs)
            verdict = (
                Cell(f"≠ {count} changed", "substitution") if count else Cell("= the same", "match")
            )
            cells = [
                Cell(_text(name, old, new), "substitution" * (old != new), 0.6)
                for old, new in pairs
            ]
            rows.append([name, verdict, *[""] * Representation.of(name).lag, *cells])
        self.table.show([["", "", *map(str, range(1, len(tune) + 1))], *rows])

    def picture(self) -> Picture:
        picture = Picture(9, 4.2)
        first, second, table = picture.subplots(3, height_ratios=[1, 1, 3.5])
        draw_roll(first, self.tune)
        draw_roll(second, self.sung, "query")
        first.set_xlabel("")
        self.table.draw(table)
        return picture

    def __repr__(self) -> str:
        return f"<Variations: values changed {self.changed}>"


def _text(feature: str, old: float, new: float) -> str:
    """A value, starred if it has changed."""
    return ("=↑↓"[int(new)] if feature == "contour" else f"{round(new, 2):g}") + "*" * (old != new)
