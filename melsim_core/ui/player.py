"""Piano rolls that play."""

from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.ui.base import Panel, View, script
from melsim_core.ui.fields import as_tune
from melsim_core.ui.plots import Picture, draw_roll
from melsim_core.ui.sound import pace, timed


class RollsView(View):
    _esm = script("sound", "roll", "player")

    def show(self, melodies: list[Melody], roles: list[str]) -> None:
        """Draw the melodies to one scale of time and pitch, so that they can be compared."""
        beat = pace(melodies[0])
        self.data = {
            "rolls": [
                {"title": melody.title, "role": role, "notes": timed(melody, beat)}
                for melody, role in zip(melodies, roles, strict=True)
            ]
        }


class Player(Panel):
    """Melodies, or typed notes, to see and hear. One given as `query=` has the query's colour."""

    def __init__(self, *melodies: Melody | str, query: Melody | str | None = None) -> None:
        self.melodies = [as_tune(melody) for melody in (*melodies, query) if melody is not None]
        if not self.melodies or not all(self.melodies):
            raise InputError("There is nothing to play. Give a melody with notes in it.")
        self._roles = ["tune"] * len(melodies) + ["query"] * (query is not None)
        self.view = RollsView()
        self.view.show(self.melodies, self._roles)
        super().__init__(self.view)

    def picture(self) -> Picture:
        picture = Picture(9, 0.3 + 1.3 * len(self.melodies))
        rows = picture.subplots(len(self.melodies), squeeze=False, sharex=True)[:, 0]
        for axes, melody, role in zip(rows, self.melodies, self._roles, strict=True):
            draw_roll(axes, melody, role)
            axes.label_outer()
        return picture

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.melodies))
