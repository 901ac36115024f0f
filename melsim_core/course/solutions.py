"""The exercises' solutions, written as a learner might write them."""

import math
import statistics

Values = list[float]
Matrix = list[list[float]]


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
