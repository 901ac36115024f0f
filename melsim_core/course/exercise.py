"""What an exercise is made of. The exercises themselves are in `exercises/`."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

Case = tuple[Any, ...]
Values = list[float]
Matrix = list[list[float]]


class Slip(NamedTuple):
    """A typical mistake: the solution with `right` replaced by `wrong`, and what to say."""

    right: str
    wrong: str
    advice: str


class Exercise(NamedTuple):
    solution: Callable[..., Any]  # as a learner might write it; its name is the exercise's
    case: Callable[[Random, int], Case]  # a random case of about this size
    hints: list[str]
    slips: list[Slip]
    result: Callable[[Any], float] | None = None


def notes(random: Random, most: int, least: int = 0) -> list[int]:
    return random.choices([60, 62, 64, 67], k=random.randint(least, max(least, most)))


def two_melodies(random: Random, size: int) -> Case:
    return notes(random, size), notes(random, size)
