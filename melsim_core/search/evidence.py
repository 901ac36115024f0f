"""The explanation of a score that has no matrix: what each stretch of the query adds to it."""

from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]  # notes, as in a slice


class Clue(NamedTuple):
    """A pattern of the query, where it occurs in both melodies, and what it adds to the score."""

    label: str
    gain: float
    working: str  # how the gain comes about, in words
    query: list[Span]
    tune: list[Span]


@dataclass(frozen=True, repr=False)
class Evidence:
    """The clues in the query's order. Their gains add up to the score."""

    clues: list[Clue]
    score: float
    answer: str

    def __repr__(self) -> str:
        return f"<{self.answer}>"
