"""Lesson 12: from counts to scores."""

import math
from random import Random

from melsim_core.course.exercise import Case, Exercise, Slip, Values


def error_counts(sung: list[int], meant: list[int], limit: int) -> list[int]:
    counts = [0] * (2 * limit + 1)
    for a, b in zip(sung, meant, strict=True):
        error = max(-limit, min(a - b, limit))
        counts[error + limit] += 1
    return counts


def smoothed(counts: list[int], extra: float) -> Values:
    total = sum(counts) + extra * len(counts)
    return [(count + extra) / total for count in counts]


def evidence(if_right: Values, by_chance: Values) -> float:
    return sum(math.log2(p / q) for p, q in zip(if_right, by_chance, strict=True))


def paired_intervals(random: Random, size: int) -> Case:
    meant = random.choices([-2, 0, 2, 5], k=size + 1)
    sung = [interval + random.choice([-12, -1, 0, 0, 1, 3]) for interval in meant]
    return sung, meant, random.choice([1, 2])


EXERCISES = [
    Exercise(
        error_counts,
        paired_intervals,
        [
            "Start with 2 * limit + 1 zeros. The first is for the error -limit.",
            "Hold the error between -limit and limit with max and min, then add limit to it.",
        ],
        [
            Slip("a - b", "b - a", "The error is sung less meant, so that too wide a rise is +."),
            Slip("a - b", "abs(a - b)", "Keep the sign: singers may err more one way."),
            Slip(
                "counts[error + limit]",
                "counts[error]",
                "Place 0 is for the error -limit, so add limit to find an error's place.",
            ),
            Slip(
                "+= 1",
                "+= abs(a - b) <= limit",
                "An error beyond the limit still counts, in the bin at that end.",
            ),
        ],
    ),
    Exercise(
        smoothed,
        lambda random, size: (
            [random.randint(1, 9), *random.choices([0, 0, 1, 4], k=size + 1)],
            random.choice([0.5, 1, 2]),
        ),
        [
            "Add extra to every count first, and then divide each by their total.",
            "The results must add up to 1.",
        ],
        [
            Slip(" + extra * len(counts)", "", "The total must include what you added."),
            Slip(" * len(counts)", "", "Every bin gains extra, so the total gains it many times."),
            Slip("(count + extra)", "count", "A count of 0 must not give a probability of 0."),
        ],
    ),
    Exercise(
        evidence,
        lambda random, size: (
            random.choices([0.5, 0.25, 0.0625], k=size + 1),
            random.choices([0.25, 0.125], k=size + 1),
        ),
        [
            "Each note's evidence is the logarithm of a ratio: math.log2(p / q).",
            "The notes' probabilities multiply, so their logarithms add.",
        ],
        [
            Slip(
                "sum(math.log2(p / q) for p, q in zip(if_right, by_chance, strict=True))",
                "math.log2(sum(p / q for p, q in zip(if_right, by_chance, strict=True)))",
                "Take each note's logarithm first, and then add.",
            ),
            Slip("log2", "log", "Bits are logarithms to base 2: use math.log2."),
            Slip("p / q", "q / p", "Evidence for the tune is positive: if_right goes on top."),
            Slip("p / q", "p", "Divide by the chance of hearing that note anyway."),
            Slip("sum(", "math.prod(", "Probabilities multiply, but their logarithms add."),
        ],
    ),
]
