"""Many melodies in a few flat arrays."""

import math
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np

from melsim_core.contour import require_pitches
from melsim_core.errors import InputError
from melsim_core.melody import OPTIONAL_COLUMNS, Melody, as_melody

T = TypeVar("T")


class Notes(NamedTuple):
    """Melodies end to end: melody k is the notes from offsets[k] up to offsets[k + 1].

    Pitches are 16-bit integers if all are whole. An optional column is None if no melody has it,
    and else NaN throughout those that lack it.
    """

    pitches: np.ndarray
    durations: np.ndarray
    onsets: np.ndarray
    offsets: np.ndarray
    beat_strengths: np.ndarray | None = None
    phrase_positions: np.ndarray | None = None

    @classmethod
    def of(cls, melody: Melody) -> "Notes":
        offsets, optional = np.array([0, len(melody)]), melody.optional_columns
        return cls(melody.pitches, melody.durations, melody.onsets, offsets, **optional)

    @classmethod
    def joined(cls, parts: Iterable["Notes"]) -> "Notes":
        """The parts end to end. The columns grow in place, so the parts need not exist together."""
        offsets = array("q", [0])
        codes = {"pitches": "h", "durations": "d", "onsets": "d"}
        columns: dict[str, Any] = {name: array(code) for name, code in codes.items()}
        for part in parts:
            if part.pitches.dtype == float and columns["pitches"].typecode == "h":
                columns["pitches"] = array("d", columns["pitches"])
            for name in part.columns.keys() - columns.keys():
                columns[name] = array("f", [math.nan]) * offsets[-1]
            for name, column in columns.items():
                column.frombytes(part.column(name).astype(column.typecode).tobytes())
            offsets.extend((part.offsets[1:] + offsets[-1]).tolist())
        arrays = {name: np.asarray(column) for name, column in columns.items()}
        return cls(offsets=np.asarray(offsets, np.int64), **arrays)

    def take(self, positions: np.ndarray) -> "Notes":
        """The melodies at these positions, in this order."""
        firsts = self.offsets[positions]
        lengths = self.offsets[positions + 1] - firsts
        offsets = np.append(0, lengths.cumsum())
        kept = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], lengths)
        return Notes(offsets=offsets, **{name: each[kept] for name, each in self.columns.items()})

    def batches(self, size: int = 10_000) -> Iterator["Notes"]:
        """Views of `size` melodies at a time, for work whose scratch arrays should stay small."""
        for first in range(0, max(len(self.offsets) - 1, 1), size):
            offsets = self.offsets[first : first + size + 1]
            views = {name: each[offsets[0] : offsets[-1]] for name, each in self.columns.items()}
            yield Notes(offsets=offsets - offsets[0], **views)

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """The arrays that hold a value for each note, by name."""
        pairs = zip(self._fields, self, strict=True)
        return {name: values for name, values in pairs if values is not None and name != "offsets"}

    def column(self, name: str) -> np.ndarray:
        """One column, with NaN wherever it is unknown."""
        values = getattr(self, name)
        return np.full(len(self.pitches), np.nan, np.float32) if values is None else values


class Skipped(NamedTuple):
    """A tune that could not be read."""

    id: str
    reason: str


class Collection(Sequence[Melody]):
    """A sequence of melodies, which can also be looked up by id.

    Ids are made unique: a melody with none is named after its place, and a repeat is numbered.
    `skipped` lists the tunes that could not be read.

    >>> songs = Collection([Melody([60, 62], id="up"), Melody([62, 60], id="up"), Melody([60])])
    >>> songs.ids
    ('up', 'up~2', 'tune-2')
    >>> songs["up~2"].pitches
    array([62, 60])
    """

    def __init__(self, melodies: Iterable[Melody] = (), skipped: Iterable[Skipped] = ()) -> None:
        if isinstance(melodies, str | Melody):
            raise InputError(
                f"A collection is a list of melodies, not {melodies!r}. "
                "To load one by name or path, use load_collection."
            )
        labels = []

        def taken(melody: Melody) -> Notes:
            require_pitches(as_melody("collection's item", melody))
            labels.append((melody.id, melody.title, melody.origin))
            return Notes.of(melody)

        self._hold(Notes.joined(map(taken, melodies)), labels, skipped)

    @classmethod
    def from_notes(
        cls, notes: Notes, labels: Sequence[Sequence[str]], skipped: Iterable[Skipped] = ()
    ) -> "Collection":
        """A collection from flat arrays, and each tune's id, title and origin."""
        collection = cls.__new__(cls)
        collection._hold(notes, labels, skipped)
        return collection

    def _hold(
        self, notes: Notes, labels: Sequence[Sequence[str]], skipped: Iterable[Skipped]
    ) -> None:
        for column in notes.offsets, *notes.columns.values():
            column.flags.writeable = False
        self.notes, self._columns = notes, notes.columns
        self.ids = _unique([label[0] for label in labels])
        self.titles = tuple(label[1] or id for label, id in zip(labels, self.ids, strict=True))
        self.origins = tuple(label[2] for label in labels)
        self.skipped = tuple(skipped)
        self._remembered = lru_cache(maxsize=32)(lambda make, key: make(notes, key))

    @property
    def labels(self) -> list[tuple[str, str, str]]:
        """Each tune's id, title and origin."""
        return list(zip(self.ids, self.titles, self.origins, strict=True))

    @property
    def lengths(self) -> np.ndarray:
        """The number of notes in each tune."""
        return np.diff(self.notes.offsets)

    def remember(self, make: Callable[[Notes, Any], T], key: Hashable) -> T:
        """`make(notes, key)`, worked out only the first time."""
        return self._remembered(make, key)

    def position(self, id: str) -> int:
        """Where the tune with this id stands."""
        if id not in self._positions:
            raise InputError(f"No tune has the id {id!r}. Look for its title with .find(text).")
        return self._positions[id]

    def matching(self, text: str) -> list[int]:
        """Where each word of `text` is in a title or origin, whatever the case or accents."""
        words = _plain(text).split()
        return [k for k, line in enumerate(self._catalogue) if all(word in line for word in words)]

    def find(self, text: str) -> "Collection":
        """The tunes with each word of `text` in their title or origin."""
        return self.take(self.matching(text))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: k for k, id in enumerate(self.ids)}

    @cached_property
    def _catalogue(self) -> list[str]:
        return [_plain(f"{title} {origin}") for _, title, origin in self.labels]

    def take(self, positions: Sequence[int] | np.ndarray) -> "Collection":
        """The tunes at these positions, in this order."""
        chosen = np.arange(len(self))[np.array(positions, dtype=np.int64)]
        labels = [(self.ids[k], self.titles[k], self.origins[k]) for k in positions]
        return Collection.from_notes(self.notes.take(chosen), labels)

    @overload
    def __getitem__(self, key: int | str) -> Melody: ...
    @overload
    def __getitem__(self, key: slice) -> "Collection": ...
    def __getitem__(self, key: int | str | slice) -> "Melody | Collection":
        if isinstance(key, slice):
            return self.take(range(len(self))[key])
        k = self.position(key) if isinstance(key, str) else range(len(self.ids))[key]
        start, end = self.notes.offsets.item(k), self.notes.offsets.item(k + 1)
        columns = {
            name: column[start:end]
            for name, column in self._columns.items()
            if name not in OPTIONAL_COLUMNS or (start < end and not math.isnan(column.item(start)))
        }
        return Melody.trusted(
            id=self.ids[k], title=self.titles[k], origin=self.origins[k], **columns
        )

    def __iter__(self) -> Iterator[Melody]:
        return (self[k] for k in range(len(self)))

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: Iterable[Melody]) -> "Collection":
        other = as_collection(other)
        notes = Notes.joined([self.notes, other.notes])
        return Collection.from_notes(
            notes, self.labels + other.labels, self.skipped + other.skipped
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Collection.from_notes, (self.notes, self.labels, self.skipped)

    def __repr__(self) -> str:
        unread = f"; {len(self.skipped):,} more could not be read" if self.skipped else ""
        return f"<Collection of {len(self):,} tunes, {self.notes.offsets[-1]:,} notes{unread}>"


def as_collection(melodies: Iterable[Melody]) -> Collection:
    """`melodies` as a collection, copied only if it is not one yet."""
    return melodies if isinstance(melodies, Collection) else Collection(melodies)


def _unique(ids: list[str]) -> tuple[str, ...]:
    given, repeats, taken = set(ids), Counter[str](), dict[str, None]()
    for place, id in enumerate(ids):
        name = stem = id or f"tune-{place}"
        while name in taken or (name != id and name in given):
            repeats[stem] += 1
            name = f"{stem}~{repeats[stem] + 1}"
        taken[name] = None
    return tuple(taken)


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
