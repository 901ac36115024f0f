"""What the fitted models share: their counts on disk, and the queries that they learn from."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from melsim_core.bundled import DATA
from melsim_core.collection import as_collection
from melsim_core.errors import InputError
from melsim_core.limits import read_bytes
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query, as_queries
from melsim_core.track import as_notes

FEWEST_NOTES = 4  # of a query that is worth learning from


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often singers did each thing. A subclass's fields are arrays, of these `shapes`."""

    shapes: ClassVar[dict[str, tuple[int, ...]]]
    file: ClassVar[str]  # in data/

    def __post_init__(self) -> None:
        for name, shape in self.shapes.items():
            try:
                counts = np.array(getattr(self, name), float)
            except (TypeError, ValueError):
                counts = np.array(np.nan)
            if counts.shape != shape or not (np.isfinite(counts) & (counts >= 0)).all():
                size = " by ".join(map(str, shape))
                raise InputError(f"The {name} counts are wrong. Give {size} numbers of 0 or more.")
            counts.flags.writeable = False
            vars(self)[name] = counts

    @classmethod
    def given(cls, model: Any) -> Self:
        """The model that an option stands for: itself, a saved one, or for None, the kit's."""
        if model is None:
            return _shipped(cls.read, cls.file)
        if isinstance(model, str | PathLike):
            return cls.read(model)
        if not isinstance(model, cls):
            raise InputError(f"model is {model!r}. Give a file, or use .fitted(songs, queries).")
        return model

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        text = read_bytes(Path(path).expanduser())
        try:
            return cls(**json.loads(text))
        except (TypeError, ValueError):
            raise InputError(
                f"{path} is not a model of this method. Make one with method.model.save(path)."
            ) from None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the counts as JSON. `ms.method(name, model=path)` reads them back."""
        lines = (f' "{f.name}": {getattr(self, f.name).tolist()}' for f in fields(self))
        Path(path).expanduser().write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    def _bytes(self) -> bytes:
        return b"".join(getattr(self, name).tobytes() for name in self.shapes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._bytes() == other._bytes()

    def __hash__(self) -> int:
        return hash(self._bytes())

    def __repr__(self) -> str:
        return "your_model"  # as it stands in the code that a method prints


@cache
def _shipped(read: Callable[[Path], Any], file: str) -> Any:
    return read(DATA / file)


def examples(songs: Iterable[Melody], queries: Iterable[Query]) -> list[tuple[Melody, Melody]]:
    """The notes of each query that has enough of them, beside those of its first answer."""
    songs, answered = as_collection(songs), [q for q in as_queries(queries) if q.answers]
    pairs = [(as_notes(query.melody), songs[query.answers[0]]) for query in answered]
    pairs = [pair for pair in pairs if min(map(len, pair)) >= FEWEST_NOTES]
    if not pairs:
        raise InputError(
            f"There is nothing to learn from. Give queries of {FEWEST_NOTES} notes or more, "
            "each with its answer: Query(melody, id)."
        )
    return pairs


def shares(counts: np.ndarray, smoothing: float = 1) -> np.ndarray:
    """Counts as probabilities along the last axis, once `smoothing` is added to each."""
    return (counts + smoothing) / (counts + smoothing).sum(axis=-1, keepdims=True)
