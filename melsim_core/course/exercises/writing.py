"""Lesson 01: representations."""

from random import Random

from melsim_core.course.exercise import Case, Exercise, Slip, Values, notes


def intervals(pitches: Values) -> Values:
    return [pitches[k] - pitches[k - 1] for k in range(1, len(pitches))]


def contour(pitches: Values) -> str:
    letters = ""
    for k in range(1, len(pitches)):
        step = pitches[k] - pitches[k - 1]
        letters += "U" if step > 0 else "D" if step < 0 else "S"
    return letters


def ioi_ratios(onsets: Values) -> Values:
    iois = [onsets[k] - onsets[k - 1] for k in range(1, len(onsets))]
    return [iois[k] / iois[k - 1] for k in range(1, len(iois))]


def onsets(random: Random, size: int) -> Case:
    times = [0.0]
    for _ in range(size):
        times.append(times[-1] + random.choice([0.5, 1, 2]))
    return (times,)


STEP = "pitches[k] - pitches[k - 1]"
BACKWARDS = Slip(STEP, f"-({STEP})", "The sign is turned: take the earlier pitch from the later.")
WRAPS = Slip("range(1,", "range(0,", "With k = 0, item k - 1 is the last one. Start from k = 1.")

EXERCISES = [
    Exercise(
        intervals,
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
    Exercise(
        contour,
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
    Exercise(
        ioi_ratios,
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
]
