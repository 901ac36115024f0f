"""A melody of which only the ups and downs are known, as in Parsons code."""

from typing import Any

import numpy as np

from melsim_core.errors import InputError
from melsim_core.melody import Melody

STEPS = {"U": 2, "D": -2, "R": 0}  # semitones that stand in for the real ones


class Contour(Melody):
    """Its pitches and times are stand-ins, so only `features="contour"` may compare it.

    >>> Contour.of("RURURD")[2:]
    <Contour *RURD>
    """

    @classmethod
    def of(cls, moves: str, **labels: Any) -> "Contour":
        """From a letter for each note after the first: U is up, D down and R a repeat."""
        heights = np.cumsum([0, *(STEPS[move] for move in moves)])
        if np.ptp(heights) > 126:
            raise InputError("The Parsons code climbs or falls over 63 steps. Give a shorter one.")
        return cls(heights + 63 - (heights.max() + heights.min()) // 2, **labels)

    @property
    def code(self) -> str:
        return "*" + "".join("RUD"[int(step)] for step in np.sign(np.diff(self.pitches)))

    def replace(self, **changes: Any) -> "Contour":
        return Contour(**vars(super().replace(**changes)))

    def __repr__(self) -> str:
        return f"<Contour {self.code}>"


def require_pitches(melody: object, features: object = "") -> None:
    """Refuse a contour, unless that is the only feature to be compared."""
    if isinstance(melody, Contour) and features != "contour":
        raise InputError(
            f"{melody.code:.30} is Parsons code, which has no intervals or rhythm. Use it as the "
            'query of a search, or compare it with features="contour". For this, give notes.'
        )
