"""Lessons 02 and 03: edit distance and alignment."""

from random import Random

from melsim_core.course.exercise import Case, Exercise, Matrix, Slip, Values, notes, two_melodies
from melsim_core.course.exercises.writing import intervals


def edit_distance(query: Values, tune: Values) -> Matrix:
    H: Matrix = [[0] * (len(tune) + 1) for _ in range(len(query) + 1)]
    for i in range(len(query) + 1):
        H[i][0] = i
    for j in range(len(tune) + 1):
        H[0][j] = j
    for i in range(1, len(query) + 1):
        for j in range(1, len(tune) + 1):
            pair = 0 if query[i - 1] == tune[j - 1] else 1
            H[i][j] = min(H[i - 1][j - 1] + pair, H[i - 1][j] + 1, H[i][j - 1] + 1)
    return H


def lcs(query: Values, tune: Values) -> Matrix:
    H: Matrix = [[0] * (len(tune) + 1) for _ in range(len(query) + 1)]
    for i in range(1, len(query) + 1):
        for j in range(1, len(tune) + 1):
            pair = 1 if query[i - 1] == tune[j - 1] else 0
            H[i][j] = max(H[i - 1][j - 1] + pair, H[i - 1][j], H[i][j - 1])
    return H


def substring(
    query: Values, tune: Values, match: float, mismatch: float, insertion: float, deletion: float
) -> Matrix:
    H: Matrix = [[0] * (len(tune) + 1) for _ in range(len(query) + 1)]
    for i in range(1, len(query) + 1):
        H[i][0] = i * insertion
        for j in range(1, len(tune) + 1):
            pair = match if query[i - 1] == tune[j - 1] else mismatch
            H[i][j] = max(H[i - 1][j - 1] + pair, H[i - 1][j] + insertion, H[i][j - 1] + deletion)
    return H


def local(
    query: Values, tune: Values, match: float, mismatch: float, insertion: float, deletion: float
) -> Matrix:
    H: Matrix = [[0] * (len(tune) + 1) for _ in range(len(query) + 1)]
    for i in range(1, len(query) + 1):
        for j in range(1, len(tune) + 1):
            pair = match if query[i - 1] == tune[j - 1] else mismatch
            best = max(H[i - 1][j - 1] + pair, H[i - 1][j] + insertion, H[i][j - 1] + deletion)
            H[i][j] = max(best, 0)
    return H


def search(query: Values, tunes: list[Values]) -> Values:
    scores = []
    for tune in tunes:
        H = substring(intervals(query), intervals(tune), 1, -1, -1, -1)
        scores.append(max(H[-1]))
    return scores


def with_scores(random: Random, size: int) -> Case:
    penalties = [-1, -1, -1] if random.random() < 0.3 else random.sample([-1, -2, -3], 3)
    return *two_melodies(random, size), random.choice([1, 2]), *penalties


NOTES = "query[i - 1] == tune[j - 1]"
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

EXERCISES = [
    Exercise(
        edit_distance,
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
    Exercise(
        lcs,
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
    Exercise(
        substring,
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
            Slip("i * insertion", "i * deletion", "A query note with no partner is an insertion."),
            LOWEST,
            SWAPPED,
            REWARDED,
            SHIFTED,
            ALIASED,
        ],
        result=lambda H: max(H[-1]),
    ),
    Exercise(
        local,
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
    Exercise(
        search,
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
            Slip("max(H[-1])", "H", "That is the whole matrix. Its score is the last row's best."),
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
]
