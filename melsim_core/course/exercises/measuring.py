"""Lessons 04 and 05: measures and tuning."""

from random import Random

from melsim_core.course.exercise import Exercise, Slip, Values


def mrr(ranks: list[int | None]) -> float:
    return sum(1 / rank for rank in ranks if rank is not None) / len(ranks)


def fair_reciprocal_rank(right: float, wrong: Values) -> float:
    better = sum(score > right for score in wrong)
    tied = sum(score == right for score in wrong)
    ranks = range(better + 1, better + tied + 2)
    return sum(1 / rank for rank in ranks) / len(ranks)


def near_miss(a: float, b: float) -> float:
    return max(1 - 0.75 * abs(a - b), -1)


def honest_mrr(tuning: Values, held_out: Values) -> float:
    best = tuning.index(max(tuning))
    return held_out[best]


def scores(random: Random, size: int) -> list[float]:
    return [hundredths / 100 for hundredths in random.sample(range(20, 80), size + 1)]


EXERCISES = [
    Exercise(
        mrr,
        lambda random, size: (random.choices([1, 2, 4, 5, 10, None], k=size + 1),),
        [
            "Take 1 / rank for each query first, and the mean afterwards.",
            "A query whose tune was not found adds 0 to the sum, but still counts as a query.",
        ],
        [
            Slip(" if rank is not None", "", "None has no reciprocal. Let that query add 0."),
            Slip("/ len(ranks)", "", "That is the sum. Divide it by the number of queries."),
            Slip(
                "/ len(ranks)",
                "/ sum(rank is not None for rank in ranks)",
                "A failed query still counts: dropping it flatters the search.",
            ),
            Slip(
                "sum(1 / rank for rank in ranks if rank is not None) / len(ranks)",
                "len(ranks) / sum(rank for rank in ranks if rank is not None)",
                "That is 1 over the mean rank. Take the reciprocals first.",
            ),
        ],
    ),
    Exercise(
        fair_reciprocal_rank,
        lambda random, size: (random.randint(5, 7), random.choices([5, 6, 7], k=size)),
        [
            "Count the wrong tunes that score higher, and those that score the same.",
            "With 1 higher and 2 the same, it is 2nd, 3rd or 4th. Average 1/2, 1/3, 1/4.",
        ],
        [
            Slip(
                "better + tied + 2", "better + 2", "The right tune wins every tie here: too kind."
            ),
            Slip(
                "range(better + 1,",
                "range(better + tied + 1,",
                "It loses every tie here: too harsh.",
            ),
            Slip(
                "sum(1 / rank for rank in ranks) / len(ranks)",
                "len(ranks) / sum(ranks)",
                "That is 1 over the mean rank. Average the reciprocals instead.",
            ),
            Slip("tied + 2", "tied + 1", "The right tune takes one of the tied places too."),
            Slip("score > right", "score < right", "Higher scores rank first."),
        ],
    ),
    Exercise(
        near_miss,
        lambda random, size: (random.randint(-size, size), random.randint(-size, size)),
        [
            "abs(a - b) is how many semitones apart the two intervals are.",
            "Start from 1, take off 0.75 for each semitone, and use max to stop at -1.",
        ],
        [
            Slip("abs(a - b)", "(a - b)", "Sharp and flat are equally wrong: use abs."),
            Slip(", -1)", ", -99)", "The score must stop falling at -1."),
            Slip("max(", "min(", "A floor needs max: the higher of the score and -1."),
        ],
    ),
    Exercise(
        honest_mrr,
        lambda random, size: (scores(random, size), scores(random, size)),
        [
            "One list is for choosing, and the other for reporting.",
            "Find where tuning is highest, with tuning.index(...), and look there in held_out.",
        ],
        [
            Slip(
                "held_out[best]",
                "tuning[best]",
                "That is the score it was chosen by, which flatters it.",
            ),
            Slip(
                "held_out[best]", "max(held_out)", "That chooses by the held-out queries: peeking."
            ),
        ],
    ),
]
