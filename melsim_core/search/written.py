"""Methods that compare melodies in a representation of the user's choice."""

from typing import Any

from melsim_core.features import RHYTHM_FEATURES, Representation
from melsim_core.melody import Melody
from melsim_core.search.method import Method, Option
from melsim_core.track import Sung, as_notes

FEATURES = {"features": Option("interval", "Features", "what is compared", basic=True)}
STEPS = {
    "pitch_step": Option(None, "Pitch step", "semitones to round to", None, (None, 0.5, 2, 3, 4)),
    "rhythm_step": Option(
        None, "Rhythm step", "what to round rhythm to", None, (None, 0.125, 0.25, 0.5, 1, 2)
    ),
}


class Written(Method):
    """A method that declares FEATURES and STEPS."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        o = self.options
        self.representation = Representation.of(o["features"], o["pitch_step"], o["rhythm_step"])
        self.options = {**o, "features": "+".join(self.representation.names)}

    def notes(self, query: Sung) -> Melody:
        """The query's notes. Parsons code will do, if only contour is compared."""
        return as_notes(query, self.options["features"])

    @property
    def idle(self) -> set[str]:
        used = {name in RHYTHM_FEATURES for name in self.representation.names}
        return {step for rhythm, step in enumerate(STEPS) if rhythm not in used}

    @property
    def least_notes(self) -> int:
        return self.representation.lag + 1
