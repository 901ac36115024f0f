"""Lessons 10 and 11: frames, time warping and pitch."""

import math
import statistics
from random import Random

from melsim_core.course.exercise import Case, Exercise, Matrix, Slip, Values, notes


def frames(pitches: Values, beats: Values, per_beat: int) -> Values:
    result = []
    for k in range(len(pitches)):
        result += [pitches[k]] * round(beats[k] * per_beat)
    return result


def dtw(query: Values, tune: Values) -> Matrix:
    D = [[math.inf] * (len(tune) + 1) for _ in range(len(query) + 1)]
    D[0][0] = 0
    for i in range(1, len(query) + 1):
        for j in range(1, len(tune) + 1):
            distance = abs(query[i - 1] - tune[j - 1])
            D[i][j] = distance + min(D[i - 1][j - 1], D[i - 1][j], D[i][j - 1])
    return D


def midi_pitch(hertz: float) -> float:
    return 69 + 12 * math.log2(hertz / 440)


def key_shift(sung: Values, written: Values) -> float:
    return statistics.median(sung[k] - written[k] for k in range(len(sung)) if sung[k] > 0)


def sung_and_written(random: Random, size: int) -> Case:
    """Most of the frames that have a pitch are exact, so that the shift is beyond doubt."""
    errors: list[float | None] = [0.0] * (size + 1)
    errors += random.choices([0.5, 12], k=random.randint(0, size))
    errors += [None] * random.randint(0, size + 1)  # frames with no pitch
    random.shuffle(errors)
    written, shift = notes(random, len(errors), len(errors)), random.choice([-7.5, -2, 3])
    pairs = zip(written, errors, strict=True)
    return [0 if error is None else pitch + shift + error for pitch, error in pairs], written


EXERCISES = [
    Exercise(
        frames,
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
    Exercise(
        dtw,
        lambda random, size: (notes(random, size + 1, 1), notes(random, size + 1, 1)),
        [
            "No element may be skipped, so the borders are infinite, apart from D[0][0] = 0.",
            "All three moves pay the same: abs(query[i - 1] - tune[j - 1]).",
        ],
        [
            Slip(
                "distance + min(D",
                "min(distance + D",
                "Every move pays the distance, not just the diagonal: each one pairs two frames.",
            ),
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
    Exercise(
        midi_pitch,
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
    Exercise(
        key_shift,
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
]
