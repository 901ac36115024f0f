"""Piano rolls that play, each with its stave."""

from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.ui.base import Panel, View, script, stylesheet
from melsim_core.ui.fields import as_tune
from melsim_core.ui.plots import Picture, draw_roll
from melsim_core.ui.sound import pace, timed
from melsim_core.ui.stave import Stave

WIDTH = 780  # pixels, as in player.js
MOST_NOTES = 5000  # that a roll draws and plays


class RollsView(View):
    _esm = script("sound", "roll", "notation", "player")
    _css = stylesheet("stave")

    def __init__(self) -> None:
        super().__init__()
        self.on("turn", self.turn)

    def show(self, melodies: list[Melody], roles: list[str], start: int = 0) -> None:
        """Draw the melodies to one scale of time and pitch, so that they can be compared.

        Under each is a stave, open at note `start`.
        """
        beat = pace(melodies[0])
        self._staves = [Stave(melody, start, WIDTH) for melody in melodies]
        self.data = {
            "rolls": [
                {"title": melody.title, "role": role, "notes": timed(melody[:MOST_NOTES], beat)}
                | {"stave": stave.data, "cut": len(melody) > MOST_NOTES}
                for melody, role, stave in zip(melodies, roles, self._staves, strict=True)
            ]
        }

    def turn(self, roll: int, lines: int) -> None:
        self._staves[roll].turn(lines)
        pairs = zip(self.data["rolls"], self._staves, strict=True)
        self.data = {"rolls": [old | {"stave": stave.data} for old, stave in pairs]}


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
