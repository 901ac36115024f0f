"""Each exercise's cases, hints and likely slips. Its solution has its name in `solutions`."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

Case = tuple[Any, ...]


class Slip(NamedTuple):
    """A typical mistake: the solution with `right` replaced by `wrong`, and what to say."""

    right: str
    wrong: str
    advice: str


class Exercise(NamedTuple):
    case: Callable[[Random, int], Case]  # a random case of about this size
    hints: list[str]
    slips: list[Slip]
    result: Callable[[Any], float] | None = None  # if a matrix's result will do in its place


def notes(random: Random, most: int, least: int = 0) -> list[int]:
    return random.choices([60, 62, 64, 67], k=random.randint(least, max(least, most)))


def two_melodies(random: Random, size: int) -> Case:
    return notes(random, size), notes(random, size)


def with_scores(random: Random, size: int) -> Case:
    penalties = [-1, -1, -1] if random.random() < 0.3 else random.sample([-1, -2, -3], 3)
    return *two_melodies(random, size), random.choice([1, 2]), *penalties


def onsets(random: Random, size: int) -> Case:
    times = [0.0]
    for _ in range(size):
        times.append(times[-1] + random.choice([0.5, 1, 2]))
    return (times,)


def scores(random: Random, size: int) -> list[float]:
    return [hundredths / 100 for hundredths in random.sample(range(20, 80), size + 1)]


def sung_and_written(random: Random, size: int) -> Case:
    """Most of the frames that have a pitch are exact, so that the shift is beyond doubt."""
    errors: list[float | None] = [0.0] * (size + 1)
    errors += random.choices([0.5, 12], k=random.randint(0, size))
    errors += [None] * random.randint(0, size + 1)  # frames with no pitch
    random.shuffle(errors)
    written, shift = notes(random, len(errors), len(errors)), random.choice([-7.5, -2, 3])
    pairs = zip(written, errors, strict=True)
    return [0 if error is None else pitch + shift + error for pitch, error in pairs], written


STEP, NOTES = "pitches[k] - pitches[k - 1]", "query[i - 1] == tune[j - 1]"
BACKWARDS = Slip(STEP, f"-({STEP})", "The sign is turned: take the earlier pitch from the later.")
WRAPS = Slip("range(1,", "range(0,", "With k = 0, item k - 1 is the last one. Start from k = 1.")
SHIFTED = Slip(
    NOTES, "query[i - 2] == tune[j - 2]", "An index is off by one: row i is about query[i - 1]."
)
LOWEST = Slip("= max(H", "= min(H", "These are scores, so the highest wins: use max, not min.")
SWAPPED = Slip(
    "+ insertion, H[i][j - 1] + deletion",
    "+ deletion, H[i][j - 1] + insertion",
    "The gaps are swapped. From above is an insertion; from the left is a deletion.",
)
REWARDED = Slip(
    "+ insertion, H[i][j - 1] + deletion",
    "- insertion, H[i][j - 1] - deletion",
    "A sign is wrong: the gap scores are negative already, so add them.",
)
ALIASED = Slip(
    "[[0] * (len(tune) + 1) for _ in range(len(query) + 1)]",
    "[[0] * (len(tune) + 1)] * (len(query) + 1)",
    "[row] * n holds one row n times over. Make each row anew: [[0] * n for _ in range(m)].",
)

EXERCISES = {
    "intervals": Exercise(
        lambda random, size: (notes(random, size + 1, 1),),
        [
            "Four pitches have three intervals: one for each note after the first.",
            "Loop over k in range(1, len(pitches)), and compare pitches[k] with pitches[k - 1].",
        ],
        [
            BACKWARDS,
            WRAPS,
            Slip(STEP, f"abs({STEP})", "The sign is lost: a step down is a negative interval."),
            Slip("[k - 1]", "[0]", "Measure from the note before, not from the first note."),
        ],
    ),
    "contour": Exercise(
        lambda random, size: (notes(random, size + 1, 1),),
        [
            "Only the sign of each interval matters, and there are three cases.",
            'Start with letters = "", and for each interval add "U", "D" or "S".',
        ],
        [
            BACKWARDS,
            WRAPS,
            Slip('else "S"', 'else "D"', 'A repeated note is neither up nor down: it is "S".'),
            Slip("step > 0", "step >= 0", 'A repeated note is neither up nor down: it is "S".'),
        ],
    ),
    "ioi_ratios": Exercise(
        onsets,
        [
            "There are two stages: first the time from each onset to the next, then the ratios.",
            "The first stage is as for intervals. Then divide each IOI by the one before.",
        ],
        [
            Slip(
                "onsets[k] - onsets[k - 1] for k in range(1,",
                "onsets[k] for k in range(0,",
                "That divides the onsets. Divide the gaps between them.",
            ),
            Slip(
                "iois[k] / iois[k - 1]", "iois[k - 1] / iois[k]", "Divide the later by the earlier."
            ),
            Slip(
                "iois[k] / iois[k - 1]", "iois[k] - iois[k - 1]", "A ratio divides; this subtracts."
            ),
            Slip(
                "iois[k] / iois[k - 1] for k in range(1,",
                "iois[k] for k in range(0,",
                "Those are the IOIs. Now divide each by the one before.",
            ),
        ],
    ),
    "edit_distance": Exercise(
        two_melodies,
        [
            "Begin with the borders: i notes against nothing are i edits apart.",
            "Row i is about query[i - 1], and column j about tune[j - 1].",
            "H[i][j] is the least of: the diagonal plus 0 or 1, above plus 1, and left plus 1.",
        ],
        [
            Slip("= min(H", "= max(H", "These are costs, so the lowest wins: use min, not max."),
            Slip("0 if query", "1 if query", "A match is free: add 0 when the notes are equal."),
            Slip(NOTES, NOTES.replace("==", "!="), "The test is turned: equal notes cost 0."),
            Slip("else 1", "else 2", "A substitution is one edit, and comes from the diagonal."),
            SHIFTED,
            ALIASED,
        ],
        result=lambda H: H[-1][-1],
    ),
    "lcs": Exercise(
        two_melodies,
        [
            "It is your edit distance with other numbers. What is a match worth? And a gap?",
            "The borders are 0, gaps add 0, a match adds 1, and the highest wins.",
        ],
        [
            LOWEST,
            Slip(
                "H[i - 1][j], H[i][j - 1]",
                "H[i - 1][j] + 1, H[i][j - 1] + 1",
                "A gap adds nothing.",
            ),
            Slip(
                "H[i - 1][j - 1] + pair, H[i - 1][j], H[i][j - 1]",
                "H[i - 1][j] + pair, H[i][j - 1] + pair",
                "A match uses up a note of each melody, so it comes from the diagonal.",
            ),
            SHIFTED,
            ALIASED,
        ],
        result=lambda H: H[-1][-1],
    ),
    "substring": Exercise(
        with_scores,
        [
            "Skipping the start of the tune is free. Which border is that?",
            "The top row stays 0. The first column is i * insertion.",
            "Inside: max of the diagonal + match or mismatch, above + insertion, left + deletion.",
        ],
        [
            Slip(
                "i * insertion",
                "0",
                "The first column must charge: skipping the query is not free.",
            ),
            Slip(
                "i * insertion", "-i", "The first column is i * insertion, whatever that score is."
            ),
            LOWEST,
            SWAPPED,
            REWARDED,
            SHIFTED,
            ALIASED,
        ],
        result=lambda H: max(H[-1]),
    ),
    "local": Exercise(
        with_scores,
        [
            "Start from your substring function. Two things change.",
            "Both borders are 0, and 0 is a fourth choice in every cell.",
        ],
        [
            Slip(
                "max(best, 0)", "best", "No cell goes below 0: starting afresh is a fourth choice."
            ),
            LOWEST,
            SWAPPED,
            REWARDED,
            SHIFTED,
            ALIASED,
        ],
        result=lambda H: max(map(max, H)),
    ),
    "search": Exercise(
        lambda random, size: (
            [pitch + 3 for pitch in notes(random, size + 2, 2)],
            [notes(random, size + 3, 2) for _ in range(1 + size // 3)],
        ),
        [
            "For each tune: turn both into intervals, fill the matrix, and read off the score.",
            "The score of a substring alignment is the best of the last row: max(H[-1]).",
        ],
        [
            Slip(
                "intervals(query), intervals(tune)",
                "query, tune",
                "This compares pitches, so another key loses the tune. Compare intervals.",
            ),
            Slip(
                "intervals(query), intervals(tune)",
                "intervals(tune), intervals(query)",
                "The query comes first, and the tune second.",
            ),
            Slip("max(H[-1])", "max(max(H))", "max(H) compares whole rows. Take max(H[-1])."),
            Slip(
                "max(H[-1])", "H[-1][-1]", "The query may end anywhere: take the last row's best."
            ),
            Slip(
                "max(H[-1])",
                "max(map(max, H))",
                "The whole query must be used: only the last row counts.",
            ),
        ],
    ),
    "mrr": Exercise(
        lambda random, size: (random.choices([1, 2, 4, 5, 10, None], k=size + 1),),
        [
            "Take 1 / rank for each query first, and the mean afterwards.",
            "A query whose tune was not found adds 0 to the sum, but still counts as a query.",
        ],
        [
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
    "fair_reciprocal_rank": Exercise(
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
            Slip("score > right", "score < right", "Higher scores rank first."),
        ],
    ),
    "near_miss": Exercise(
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
    "honest_mrr": Exercise(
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
    "frames": Exercise(
        lambda random, size: (
            notes(random, size + 1, size + 1),
            random.choices([0.5, 1, 1.5, 2], k=size + 1),
            random.choice([2, 4]),
        ),
        [
            "A note of 1.5 beats, at 2 frames to the beat, is 3 frames of the same pitch.",
            "[pitch] * count repeats a pitch, and count must be whole: use round().",
        ],
        [
            Slip(
                "round(beats[k] * per_beat)",
                "(beats[k] * per_beat)",
                "A count must be whole: use round().",
            ),
            Slip("round(beats[k] * per_beat)", "per_beat", "A longer note needs more frames."),
            Slip(
                "round(beats[k] * per_beat)",
                "int(beats[k]) * per_beat",
                "Multiply before you round.",
            ),
        ],
    ),
    "dtw": Exercise(
        lambda random, size: (notes(random, size + 1, 1), notes(random, size + 1, 1)),
        [
            "No element may be skipped, so the borders are infinite, apart from D[0][0] = 0.",
            "All three moves pay the same: abs(query[i - 1] - tune[j - 1]).",
        ],
        [
            Slip(
                "[math.inf]", "[0]", "The borders must be infinite: at 0, skipping a start is free."
            ),
            Slip("= abs(", "= (", "A distance is never negative: use abs."),
            Slip("+ min(", "+ max(", "These are costs, so the lowest wins: use min, not max."),
            Slip(
                "distance + min(D[i - 1][j - 1], D[i - 1][j], D[i][j - 1])",
                "min(distance + D[i - 1][j - 1], D[i - 1][j] + 1, D[i][j - 1] + 1)",
                "That is edit distance. In DTW all three moves pay the distance.",
            ),
        ],
        result=lambda D: D[-1][-1],
    ),
    "midi_pitch": Exercise(
        lambda random, size: (random.choice([440, 220, 880] if size < 2 else range(80, 900)),),
        [
            "440 hertz is pitch 69, and each doubling adds 12.",
            "math.log2(hertz / 440) is the number of doublings.",
        ],
        [
            Slip("math.log2", "math.log", "Octaves are doublings: use log2, not log."),
            Slip(
                "69 + 12 * math.log2(hertz / 440)",
                "round(69 + 12 * math.log2(hertz / 440))",
                "Keep the fraction: singers fall between the keys.",
            ),
            Slip("69 +", "60 +", "440 hertz is A4, which is 69."),
        ],
    ),
    "key_shift": Exercise(
        sung_and_written,
        [
            "List sung - written for the frames in which something was sung.",
            "statistics.median is not pulled away by a few frames that are an octave out.",
        ],
        [
            Slip(".median", ".mean", "An octave error drags a mean along. Use the median."),
            Slip(
                " if sung[k] > 0", "", "Leave out the frames where sung is 0: they have no pitch."
            ),
            Slip(
                "sung[k] - written[k]",
                "written[k] - sung[k]",
                "The sign is turned: sung - written.",
            ),
        ],
    ),
}
