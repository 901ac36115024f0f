"""Lessons 14 and 15: chroma, the times of notes, and fingerprints."""

import math
from random import Random

from melsim_core.course.exercise import Case, Exercise, Slip, Values


def fold_octaves(pitches: Values, strengths: Values) -> Values:
    chroma = [0.0] * 12
    for k in range(len(pitches)):
        chroma[round(pitches[k]) % 12] += strengths[k]
    return chroma


def chroma_distance(a: Values, b: Values) -> float:
    dot = sum(a[k] * b[k] for k in range(len(a)))
    return 1 - dot / (math.hypot(*a) * math.hypot(*b))


def note_times(path: list, starts: Values, per_second: int) -> Values:
    return [min(i for i, j in path if j >= start) / per_second for start in starts]


def pair_hashes(peaks: list, reach: int) -> dict:
    times: dict = {}
    for t1, f1 in peaks:
        for t2, f2 in peaks:
            if 0 < t2 - t1 <= reach:
                times.setdefault((f1, f2, t2 - t1), []).append(t1)
    return times


def best_offset(clip: dict, recording: dict) -> int:
    offsets = []
    for key in clip:
        for here in clip[key]:
            for there in recording.get(key, []):
                offsets.append(there - here)
    return max(offsets, key=offsets.count)


def partials(random: Random, size: int) -> Case:
    pitches = random.choices([48, 60, 64, 67, 72, 59.8, 64.2, 66.9], k=size + 1)
    return pitches, random.choices([1, 2, 3], k=size + 1)


def two_chroma(random: Random, size: int) -> Case:
    length = 12 if size > 3 else size + 2
    return tuple(random.sample([3, *random.choices(range(3), k=length - 1)], length) for _ in "ab")


def path_and_starts(random: Random, size: int) -> Case:
    path = [(0, 0)]
    for i in range(1, size + 2):
        path.append((i, path[-1][1] + random.choice([0, 1, 2])))
    starts = {random.randint(0, path[-1][1]) for _ in range(size + 1)}
    return path, sorted(starts), random.choice([10, 50])


def constellation(random: Random, size: int) -> Case:
    peaks = {(random.randrange(size + 3), random.choice([220, 330, 440])) for _ in range(size + 2)}
    return sorted(peaks), random.choice([1, 2, 3])


def two_fingerprints(random: Random, size: int) -> Case:
    """Each hash of the clip but perhaps one is in the recording, and only one is there twice."""
    keys, offset = "abcdefghi"[: size + 3], random.choice([2, 5])
    clip = {key: [time] for time, key in enumerate(keys, 1)}
    recording = {key: [time + offset] for time, key in enumerate(keys, 1)}
    recording[random.choice(keys)].append(20)
    if size:
        del recording[random.choice(keys)]
    return clip, recording


EXERCISES = [
    Exercise(
        fold_octaves,
        partials,
        [
            "Start with twelve zeros. Pitch 60 is a C, and so are 48 and 72: use % 12.",
            "Round first, so that 59.8 is a C, and add with +=, since octaves share a place.",
        ],
        [
            Slip("round(", "int(", "A pitch of 59.8 is nearest to 60: use round, not int."),
            Slip("+= ", "= ", "Octaves share a place, so add to what is there: use +=."),
            Slip("round(", "(", "A place in a list must be a whole number: round the pitch."),
            Slip("+= strengths[k]", "+= 1", "Add each pitch's strength, not 1."),
        ],
    ),
    Exercise(
        chroma_distance,
        two_chroma,
        [
            "The dot product is the sum of a[k] * b[k]. A vector's length is math.hypot(*a).",
            "Divide the dot product by both lengths, and take the result from 1.",
        ],
        [
            Slip("1 - dot", "dot", "That is the likeness. The distance is 1 minus that."),
            Slip(
                " / (math.hypot(*a) * math.hypot(*b))",
                "",
                "Divide by both lengths, so that loudness does not count.",
            ),
            Slip(
                "math.hypot(*a) * math.hypot(*b)",
                "sum(a) * sum(b)",
                "A length is the square root of the sum of the squares.",
            ),
            Slip(
                "math.hypot(*a) * math.hypot(*b)",
                "len(a) * len(b)",
                "A vector's length is not len(a), but the square root of the sum of its squares.",
            ),
        ],
    ),
    Exercise(
        note_times,
        path_and_starts,
        [
            "For each start, find the first pair (i, j) of the path whose j has reached it.",
            "The path may skip a frame of the score, so test j >= start. Then divide i.",
        ],
        [
            Slip("j >= start", "j == start", "The path may skip that very frame: use >=."),
            Slip(" / per_second", "", "Those are frames. Divide by per_second for seconds."),
            Slip("for i, j in", "for j, i in", "In each pair, the recording's frame comes first."),
        ],
    ),
    Exercise(
        pair_hashes,
        constellation,
        [
            "Use two loops over the peaks: (t1, f1) outside and (t2, f2) inside.",
            "If 0 < t2 - t1 <= reach, append t1 to the list under the key (f1, f2, t2 - t1).",
        ],
        [
            Slip("0 < t2", "0 <= t2", "The second peak must come later than the first."),
            Slip(
                "0 < t2 - t1",
                "(t1, f1) < (t2, f2) and t2 - t1",
                "The next peak in the list may be at the same time. Pair only later ones.",
            ),
            Slip(
                ".setdefault((f1, f2, t2 - t1), []).append(t1)",
                "[f1, f2, t2 - t1] = [t1]",
                "A hash may occur again. Append to its list, so that the earlier times stay.",
            ),
            Slip("<= reach", "< reach", "A gap of exactly reach counts too."),
            Slip("f2, t2 - t1)", "f2, t2)", "The hash holds the gap, so that it fits anywhere."),
            Slip("append(t1)", "append(t2)", "Keep the time of the first peak, not the second."),
        ],
    ),
    Exercise(
        best_offset,
        two_fingerprints,
        [
            "For each hash that both have, list the recording's time minus the clip's.",
            "The commonest value of a list is max(offsets, key=offsets.count).",
        ],
        [
            Slip("there - here", "here - there", "The sign is turned: recording minus clip."),
            Slip("there - here", "there", "Take off the time in the clip, or no two will agree."),
            Slip(".get(key, [])", "[key]", "The recording may lack a hash: use .get(key, [])."),
            Slip(
                "max(offsets, key=offsets.count)",
                "max(map(offsets.count, offsets))",
                "That is the number of votes. Return the offset that got them.",
            ),
            Slip(", key=offsets.count", "", "That is the largest offset. Take the commonest."),
        ],
    ),
]
