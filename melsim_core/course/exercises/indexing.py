"""Lessons 06 and 07: n-grams, their weights and their curves."""

import math
from random import Random

from melsim_core.course.exercise import Case, Exercise, Slip, Values, notes


def ngrams(text: str, n: int) -> list[str]:
    return [text[k : k + n] for k in range(len(text) - n + 1)]


def inverted_index(tunes: list[str], n: int) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for number, tune in enumerate(tunes):
        for gram in set(ngrams(tune, n)):
            index[gram] = index.get(gram, []) + [number]
    return index


def tfidf_sum(query: str, tune: str, tunes: list[str], n: int) -> float:
    score = 0.0
    for gram in ngrams(query, n):
        tf = ngrams(tune, n).count(gram)
        if tf > 0:
            holders = sum(gram in other for other in tunes)
            score += tf * math.log(len(tunes) / holders)
    return score


def domain_score(x: Values, y: Values) -> float:
    e1 = (x[1] - x[0]) - (y[1] - y[0])
    e2 = (x[2] - x[1]) - (y[2] - y[1])
    return -(abs(e1) + abs(e2)) / 2


def area_between(e1: float, e2: float) -> float:
    if e1 * e2 >= 0:
        return (abs(e1) + abs(e2)) / 2
    crossing = abs(e1) / (abs(e1) + abs(e2))
    return (abs(e1) * crossing + abs(e2) * (1 - crossing)) / 2


def letters(random: Random, size: int) -> str:
    return "".join(random.choices("AG", k=random.randint(1, size + 2)))


def some_tunes(random: Random, size: int) -> Case:
    return [letters(random, size) for _ in range(random.randint(1, size + 1))], random.randint(1, 2)


def a_search(random: Random, size: int) -> Case:
    tunes, n = some_tunes(random, size)
    return letters(random, size), random.choice(tunes), tunes, n


EXERCISES = [
    Exercise(
        ngrams,
        lambda random, size: (letters(random, size), random.randint(1, 3)),
        [
            "The n-gram that starts at place k is text[k : k + n].",
            "Eight letters have six 3-grams, so there are len(text) - n + 1 places to start.",
        ],
        [
            Slip(" - n + 1)", " - n)", "The last n-gram is missing: there are len(text) - n + 1."),
            Slip(
                " - n + 1)", ")", "The last slices are too short. Stop n - 1 places from the end."
            ),
            Slip(
                "range(len(text) - n + 1)",
                "range(0, len(text) - n + 1, n)",
                "N-grams overlap: move on by one letter, not by n.",
            ),
        ],
    ),
    Exercise(
        inverted_index,
        some_tunes,
        [
            "Each n-gram of a tune adds that tune's number to the n-gram's list.",
            "index.get(gram, []) is the list so far, or an empty one. Add [number] to it.",
        ],
        [
            Slip(
                "set(ngrams(tune, n))",
                "ngrams(tune, n)",
                "A tune that repeats an n-gram is listed twice. Go through the set of them.",
            ),
            Slip(
                "index[gram] = index.get(gram, []) + [number]",
                "index[gram] = [number]",
                "Each tune overwrites the ones before it. Append to the list that is there.",
            ),
            Slip(" + [number]", ".append(number)", "append returns None. Join two lists with +."),
            Slip(
                "index.get(gram, []) + [number]", "number", "Each n-gram needs a list of numbers."
            ),
            Slip(".get(gram, [])", "[gram]", "A new n-gram has no list yet: index.get(gram, [])."),
            Slip("enumerate(tunes)", "enumerate(tunes, 1)", "Number the tunes from 0."),
        ],
    ),
    Exercise(
        tfidf_sum,
        a_search,
        [
            "Go through the query's n-grams. tf is ngrams(tune, n).count(gram).",
            "Skip an n-gram whose tf is 0. For the rest, count the tunes that hold it.",
            "Add tf * math.log(len(tunes) / holders).",
        ],
        [
            Slip("len(tunes) / holders", "holders / len(tunes)", "The idf is upside down."),
            Slip("math.log(", "math.log2(", "Use the natural logarithm, math.log."),
            Slip(
                "ngrams(tune, n).count(gram)",
                "tune.count(gram)",
                "A string's count misses overlaps, as AA in AAA. Count in the list of n-grams.",
            ),
            Slip(
                "sum(gram in other for",
                "sum(ngrams(other, n).count(gram) for",
                "The idf counts tunes, not occurrences: each tune counts once at most.",
            ),
            Slip("tf > 0", "True", "An n-gram that no tune holds has no idf. Skip it if tf is 0."),
            Slip("in ngrams(query, n)", "in set(ngrams(query, n))", "The query's repeats count."),
            Slip("tf * math", "math", "Multiply each idf by the tf."),
        ],
    ),
    Exercise(
        domain_score,
        lambda random, size: (notes(random, 3, 3), notes(random, 3, 3)),
        [
            "Each 3-gram has two intervals. Compare first with first, and second with second.",
            "Take the mean of the two absolute differences, and negate it.",
        ],
        [
            Slip(
                "return -(", "return (", "It is a score, so a difference counts against: negate it."
            ),
            Slip(
                "(abs(e1) + abs(e2)) / 2",
                "(abs(x[0] - y[0]) + abs(x[1] - y[1])) / 2",
                "x and y are pitches. Turn each into its two intervals first.",
            ),
            Slip(") / 2", ")", "That is the sum. Take the mean of the two."),
            Slip(
                "abs(e1) + abs(e2)",
                "abs(e1 + e2)",
                "Opposite differences cancel there. Take each one's absolute value first.",
            ),
        ],
    ),
    Exercise(
        area_between,
        lambda random, size: tuple(random.randint(-size - 1, size + 1) for _ in range(2)),
        [
            "If e1 and e2 have the same sign, the shape is a trapezium of width 1.",
            "If not, there are two triangles. They meet at abs(e1) / (abs(e1) + abs(e2)).",
        ],
        [
            Slip("e1 * e2 >= 0", "True", "When the lines cross, there are two triangles."),
            Slip(
                "abs(e1) / (abs(e1) + abs(e2))",
                "0.5",
                "The lines cross half way only if they are equally far apart at both ends.",
            ),
            Slip("(abs(e1) + abs(e2)) / 2", "(e1 + e2) / 2", "An area is never negative."),
            Slip("e1 * e2 >= 0", "e1 * e2 > 0", "With e1 and e2 both 0, that divides by 0."),
            Slip("crossing)) / 2", "crossing))", "A triangle is half its base times its height."),
        ],
    ),
]
