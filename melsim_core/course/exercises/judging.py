"""Lesson 08: measures of a whole list, and of tune families."""

import math
from random import Random

from melsim_core.course.exercise import Case, Exercise, Matrix, Slip


def average_precision(right: list[bool], total: int) -> float:
    found, precisions = 0, 0.0
    for place, is_right in enumerate(right, start=1):
        if is_right:
            found += 1
            precisions += found / place
    return precisions / total


def ndcg(grades: list[int], k: int) -> float:
    def dcg(listed: list[int]) -> float:
        return sum(grade / math.log2(place + 1) for place, grade in enumerate(listed[:k], start=1))

    return dcg(grades) / dcg(sorted(grades, reverse=True))


def nearest_neighbour(scores: Matrix, families: list[str]) -> float:
    right = 0
    for i in range(len(families)):
        others = [j for j in range(len(families)) if j != i]
        nearest = max(others, key=lambda j: scores[i][j])
        right += families[nearest] == families[i]
    return right / len(families)


def hits(random: Random, size: int) -> Case:
    right = random.choices([True, False], k=size + 1)
    return right, max(sum(right) + random.randint(0, 1), 1)


def graded_list(random: Random, size: int) -> Case:
    grades = [random.randint(1, 2), *random.choices([0, 1, 2], k=size)]
    return random.sample(grades, len(grades)), random.randint(1, size + 1)


def score_table(random: Random, size: int) -> Case:
    count = min(size, 4) + 3
    scores = [random.sample(range(1, 9), count) for _ in range(count)]
    for i in range(count):
        scores[i][i] = 9
    return scores, random.choices("AB", k=count)


EXERCISES = [
    Exercise(
        average_precision,
        hits,
        [
            "Walk down the list, counting the right tunes that you have met so far.",
            "At each right tune, add that count over its place. Divide the sum by total.",
        ],
        [
            Slip("start=1", "start=0", "Places count from 1, but Python counts from 0."),
            Slip(
                "found / place",
                "0\n        precisions += found / place",
                "Add the precision only at right tunes.",
            ),
            Slip("found / place", "1 / place", "The precision counts every right tune so far."),
            Slip(
                "precisions / total",
                "precisions / found",
                "A right tune that is not in the list still counts, as 0. Divide by total.",
            ),
            Slip(
                "precisions / total",
                "precisions / len(right)",
                "Divide by the number of right tunes, not by the length of the list.",
            ),
        ],
    ),
    Exercise(
        ndcg,
        graded_list,
        [
            "Write a function for the DCG of a list's first k grades, and call it twice.",
            "The perfect list is sorted(grades, reverse=True). Sort first, and then take k.",
        ],
        [
            Slip("math.log2(place + 1)", "place", "The discount is log2(place + 1)."),
            Slip(
                " / dcg(sorted(grades, reverse=True))",
                "",
                "That is the DCG. Divide it by the DCG of the perfect list.",
            ),
            Slip("listed[:k]", "listed", "Only the first k places count."),
            Slip(
                "dcg(sorted(grades, reverse=True))",
                "dcg(sorted(grades[:k], reverse=True))",
                "The perfect list may draw on tunes past place k. Sort all the grades.",
            ),
            Slip(", reverse=True", "", "The perfect list has the highest grade first."),
            Slip("start=1", "start=0", "Places count from 1, so the first is divided by log2(2)."),
        ],
    ),
    Exercise(
        nearest_neighbour,
        score_table,
        [
            "For each row i, find the column with the highest score, leaving out column i.",
            "max(others, key=lambda j: scores[i][j]) gives that column.",
        ],
        [
            Slip(" / len(families)", "", "That is the count. Divide it by the number of tunes."),
            Slip(" if j != i", "", "Every tune finds itself here. Leave the query out."),
            Slip("max(others", "min(others", "These are scores, so the nearest has the highest."),
            Slip("scores[i][j]", "scores[j][i]", "A query's scores are its row, not its column."),
        ],
    ),
]
