"""What every method is: declared options, and a way to prepare, score and explain."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import InputError, unknown
from melsim_core.match.lanes import Lanes
from melsim_core.melody import Melody
from melsim_core.sound import require_tune
from melsim_core.track import PitchTrack, Sung, as_notes


class Option(NamedTuple):
    """A method's option. Widgets and the command line build their controls from these."""

    default: Any
    label: str
    help: str
    slider: tuple[float, float, float] | None = None  # low, high, step: a useful range, no limit
    choices: tuple[Any, ...] = ()
    basic: bool = False  # whether a beginner should see it


class Elements(NamedTuple):
    """What a method compares, for views to draw: element k has labels[k] and is note k + lag."""

    notes: Melody
    lag: int
    labels: list[str]
    frames: bool = False  # whether the notes are slices of time, to be played joined up


METHODS: dict[str, type["Method"]] = {}


class Method(ABC):
    """A way to score a query against tunes. A subclass with a `name` can be used everywhere."""

    name: ClassVar[str]
    declared: ClassVar[Mapping[str, Option]]
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # a name that sets several options
    statistical: ClassVar[bool] = False  # whether a tune's score depends on the other tunes
    slow: ClassVar[bool] = False  # whether the explorer should search in the background

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            METHODS[cls.name] = cls

    def __init__(self, **options: Any) -> None:
        given = self._spelled_out(options)
        defaults = {name: option.default for name, option in self.declared.items()}
        self.options: Mapping[str, Any] = MappingProxyType(defaults | given)

    @abstractmethod
    def prepare(self, collection: Collection) -> Any:
        """Whatever can be worked out before a query comes."""

    @abstractmethod
    def scores(self, query: Sung, prepared: Any, threads: int) -> np.ndarray:
        """A score for each tune, in the collection's order. Higher is better."""

    @abstractmethod
    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Any:
        """An explanation of one tune's score: a matrix with its `Paths`, or `Evidence`."""

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        """The query as the rows of that explanation, and the tune as its columns."""
        notes = as_notes(query, self.options.get("features"))
        return [Elements(melody, 0, []) for melody in (notes, tune)]

    def only(self, prepared: Any, kept: np.ndarray) -> Any:
        """What was prepared, for when only the tunes marked in `kept` need a true score."""
        lanes = getattr(prepared, "lanes", None)
        return prepared._replace(lanes=lanes.only(kept)) if isinstance(lanes, Lanes) else prepared

    def tie_breaks(self, query: Sung, tunes: Collection, tied: np.ndarray) -> list[np.ndarray]:
        """Keys that order the tunes at these places, lowest first, where their scores are equal."""
        return []

    def chosen(self, name: str) -> Any:
        """The value of an option that must be one of its choices."""
        if self.options[name] not in self.declared[name].choices:
            choices = map(str, self.declared[name].choices)
            raise unknown(f"{self.name} {name}", self.options[name], choices)
        return self.options[name]

    def automatic(self, name: str) -> str:
        """What an option that is left as None comes to, in words."""
        return "usual"

    @property
    def idle(self) -> set[str]:
        """The options that have no effect, given the others."""
        return set()

    @property
    def least_notes(self) -> int:
        """The fewest notes that give this method something to compare."""
        return 2

    def check(self, query: Sung) -> None:
        """Raise InputError for a query that is too slight to rank anything by."""
        if isinstance(query, PitchTrack):
            require_tune(query)
        elif len(query) < self.least_notes:
            raise InputError(
                f"The query has {'one note' if len(query) else 'no notes'}, which gives "
                f"{self.description} nothing to compare. Give it more notes."
            )

    def replace(self, **options: Any) -> Self:
        """The same method with some options changed."""
        return type(self)(**dict(self.options) | self._spelled_out(options))

    @property
    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {k: v for k, v in self.options.items() if v != self.declared[k].default}

    @property
    def description(self) -> str:
        """The name and the changed options, as the command line takes them."""
        return " ".join([self.name, *(f"{k}={as_text(v)}" for k, v in self.changed.items())])

    def _spelled_out(self, options: Mapping[str, Any]) -> dict[str, Any]:
        for name in options:
            if name not in self.declared and name not in self.shorthands:
                raise unknown(f"{self.name} option", name, [*self.declared, *self.shorthands])
        short = {full: v for k, v in options.items() for full in self.shorthands.get(k, ())}
        return short | {k: v for k, v in options.items() if k in self.declared}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.options == other.options

    def __hash__(self) -> int:
        return hash((self.name, *self.options.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), dict(self.options))

    def __repr__(self) -> str:
        """The code that makes this method."""
        options = "".join(f", {name}={_code(value)}" for name, value in self.changed.items())
        return f'ms.method("{self.name}"{options})'


def method(name: "str | Method", **options: Any) -> Method:
    """The method with this name.

    >>> method("local", features="pitch", gap=-2)
    ms.method("local", features="pitch", insertion=-2, deletion=-2)
    """
    if isinstance(name, Method):
        return name.replace(**options) if options else name
    if str(name).lower() not in METHODS:
        raise unknown("method", name, METHODS)
    return METHODS[name.lower()](**options)


def _rebuilt(kind: type[Method], options: dict[str, Any]) -> Method:
    return kind(**options)


def as_text(value: Any) -> str:
    """An option's value for people to read: a function goes by its name."""
    return getattr(value, "__name__", str(value)).replace("<lambda>", "your_function")


def _code(value: Any) -> str:
    return f'"{value}"' if isinstance(value, str) else as_text(value)
