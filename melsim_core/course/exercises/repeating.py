"""Lesson 09: pack, sort and grow."""

from random import Random

from melsim_core.course.exercise import Exercise, Slip


def packed(intervals: list[int], n: int) -> list[int]:
    keys = []
    for start in range(len(intervals) - n + 1):
        key = 0
        for interval in intervals[start : start + n]:
            key = key * 100 + interval + 50
        keys.append(key)
    return keys


def repeated_keys(keys: list[int]) -> list[int]:
    ordered = sorted(keys)
    found: list[int] = []
    for k in range(1, len(ordered)):
        if ordered[k] == ordered[k - 1] and ordered[k] not in found[-1:]:
            found.append(ordered[k])
    return found


def longest_repeat(intervals: list[int]) -> int:
    n = 0
    while repeated_keys(packed(intervals, n + 1)):
        n += 1
    return n


def some_intervals(random: Random, size: int) -> list[int]:
    return random.choices([-2, 0, 2], k=random.randint(1, 2 * size + 1))


EXERCISES = [
    Exercise(
        packed,
        lambda random, size: (some_intervals(random, size), random.randint(1, 3)),
        [
            "There is one key for each start in range(len(intervals) - n + 1).",
            "Begin each key at 0. For each of its n intervals, multiply by 100 and add the digit.",
        ],
        [
            Slip(" + 50", "", "A falling interval is negative. Add 50 to make it a digit."),
            Slip("key * 100", "key", "Sums lose the order. Multiply by 100 before adding a digit."),
            Slip("key * 100", "key * 10", "Each interval needs two places: the base is 100."),
            Slip(" - n + 1)", " - n)", "The last n-gram is missing."),
            Slip(
                "intervals[start : start + n]",
                "reversed(intervals[start : start + n])",
                "The first interval is the leftmost digit.",
            ),
        ],
    ),
    Exercise(
        repeated_keys,
        lambda random, size: (packed(some_intervals(random, size), 1),),
        [
            "Sort the keys. Then a key repeats just where it equals the one before it.",
            "A key that comes three times is equal to its neighbour twice. List it only once.",
        ],
        [
            Slip("sorted(keys)", "keys", "Equal keys are neighbours only once they are sorted."),
            Slip(
                " and ordered[k] not in found[-1:]",
                "",
                "A key that comes three times is listed twice. Skip it if you have just added it.",
            ),
            Slip(
                "range(1, len",
                "range(0, len",
                "At k = 0, the key before is ordered[-1], the last one. Start at 1.",
            ),
        ],
    ),
    Exercise(
        longest_repeat,
        lambda random, size: (some_intervals(random, size),),
        [
            "If nothing of length n repeats, nothing longer can.",
            "Start at n = 0, and add 1 while repeated_keys(packed(intervals, n + 1)) is not empty.",
        ],
        [
            Slip("return n", "return n + 1", "That is the first length at which nothing repeats."),
            Slip("while repeated", "if repeated", "Keep growing for as long as anything repeats."),
        ],
    ),
]
