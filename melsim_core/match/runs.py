"""When each note of a score sounds, in two passes of `warping.warp` on chroma.

A coarse pass finds the key, the pace and the stretches that were played. The score is then written
out again at those times, so that a fine pass needs only a narrow band around the diagonal.

The recording runs down. Every move is one frame down, so each path pays for each frame of the
recording once, and paths in different keys and at different paces compete fairly.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from melsim_core.limits import MATRIX_CELLS
from melsim_core.match.chroma import FRAMES, SILENCE, Chroma, written_chroma
from melsim_core.match.warping import Cost, Move, Rules, warp


def _rules(costs: dict[int, float], anywhere: bool) -> Rules:
    moves = tuple(Move(1, along, np.float32(cost)) for along, cost in costs.items())
    return Rules(moves, np.float32(np.inf), np.float32(np.inf), 2**40, anywhere)


WAIT = 0.2  # the cost of staying in a column
COARSE = _rules({1: 0, 0: WAIT, 2: 0.2, 3: 0.4}, anywhere=False)
FINE = _rules({0: 0, -1: 0.1, 1: 0.1, 2: 0.3}, anywhere=True)  # in columns along the diagonal
JUMP = np.float32(6)  # the cost of going on at another place in the score
OUTSIDE = 0.75  # the cost of a frame that is not in the score, such as applause or talk
PAUSE = 0.3  # the most that a silent frame costs
POOL = 5  # fine frames to a coarse one
BAND = 75  # fine frames by which the second pass may correct the first
DETAIL = 12  # frames from one chord to the next, on average, in the score as it is first written
PACES = (0.1, 0.16, 0.25, 0.4, 0.65, 1, 1.6)  # seconds from one chord to the next
KEYS = sorted(range(-6, 6), key=abs)
TRIAL = 4, 80  # how many stretches, of how many coarse frames, settle the key and the pace
STEADY = 13  # coarse frames over which the path is smoothed
LAG = 0.03  # seconds that a note takes to be heard


class Run(NamedTuple):
    """An unbroken stretch of the score, as it was played."""

    frames: np.ndarray  # of the recording
    places: np.ndarray  # the frame of the score at each of those
    fit: float


def framed_distances(heard: np.ndarray, written: np.ndarray) -> np.ndarray:
    """1 minus each dot product. The first row and column, and the last column, are for no notes."""
    heard = np.vstack([SILENCE, heard])
    pauses = 1 - heard @ SILENCE[:, None]
    distances = heard @ np.pad(written, ((1, 1), (0, 0))).T
    np.minimum(np.subtract(1, distances, out=distances), pauses + PAUSE, out=distances)
    distances[:, [0, -1]] = np.minimum(pauses, OUTSIDE) - WAIT
    return distances


def cost(heard: np.ndarray, written: np.ndarray) -> float:
    last = warp(framed_distances(heard, written), COARSE, JUMP)[-1]
    return float(min(last[-1], last.min() + JUMP))


def trace(D: np.ndarray, rules: Rules, jump: Cost = np.inf) -> np.ndarray:
    """The best path's column of distances in each row. Ending before the last takes a jump."""
    n, lowest = D.shape[1] - 1, D.min(axis=1)
    path = [int(D[-1].argmin()) if rules.anywhere or lowest[-1] + jump < D[-1, n] else n]
    moves = [(move.along, float(move.cost)) for move in rules.moves]
    for i in range(len(D) - 2, 0, -1):
        j = path[-1]
        total, source = min((D.item(i, j - k) + c, j - k) for k, c in moves if 0 < j - k <= n)
        path.append(source if total <= lowest[i] + jump else int(D[i].argmin()))
    return np.array(path[::-1]) - 1


def coarse_runs(heard: Chroma, written: Chroma, backwards: Chroma) -> tuple[int, float, list[Run]]:
    """The semitones from the score up to the recording, the fit, and the runs.

    A warp can bend any score somewhat towards any sound. So the fit is how much less a frame costs
    than with two decoys: the score in the next best key, and backwards in the best.
    """
    pooled = heard.pooled(POOL)
    in_key = {key: pooled.transposed(-key).vectors() for key in KEYS}
    sounding = np.flatnonzero(in_key[0] @ SILENCE < 0.85)
    steps = [DETAIL * POOL / FRAMES / pace for pace in PACES]
    paced, trial = {step: written.pooled(step).vectors() for step in steps}, _trial(sounding)
    key = min(KEYS, key=lambda k: min(cost(in_key[k][trial], paced[s]) for s in steps[1::2]))
    step = min(steps, key=lambda step: cost(in_key[key][trial], paced[step]))
    score, decoy = paced[step], backwards.pooled(step).vectors()

    def fit(frames: np.ndarray, count: int) -> float:
        some = _trial(np.intersect1d(frames // POOL, sounding).astype(int), count)
        other_key = min(cost(in_key[k][some], score) for k in KEYS if k != key)
        other_way = min(cost(in_key[k][some], decoy) for k in KEYS)
        return ((other_key + other_way) / 2 - cost(in_key[key][some], score)) / max(len(some), 1)

    wider = int(np.ceil(np.sqrt(len(pooled.held) * len(score) / MATRIX_CELLS)))  # for a long piece
    down, along = heard.transposed(-key).pooled(POOL * wider), written.pooled(step * wider)
    runs = [
        (frames * POOL * wider, places * step * wider)
        for frames, places in _stretches(down.vectors(), along.vectors())
    ]
    spans = [np.arange(frames[0], frames[-1]) for frames, _ in runs]
    whole = fit(np.concatenate([[], *spans]), TRIAL[0])
    fits = [fit(span, 1) for span in spans] if len(runs) != 1 else [whole]
    return key, whole, [Run(*run, fit) for run, fit in zip(runs, fits, strict=True)]


def _stretches(heard: np.ndarray, written: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The best path through the score, cut at its jumps and smoothed."""
    path = trace(warp(framed_distances(heard, written), COARSE, JUMP), COARSE, JUMP)[1:] - 1
    inside, stride, found = np.flatnonzero((path >= 0) & (path < len(written))), 3, []
    moved = np.diff(path[inside])
    breaks = np.flatnonzero((np.diff(inside) > 1) | (moved < 0) | (moved > stride))
    for frames in filter(len, np.split(inside, breaks + 1)):
        first, last = path[
            frames[[0, -1]]
        ]  # a stride can pass over the score's first or last frames
        first, last = first * (first >= stride), last + 1 + stride * (last + stride >= len(written))
        places = np.pad(path[frames], STEADY // 2, "edge") + 0.5
        smooth = np.convolve(places, np.ones(STEADY) / STEADY, "valid")
        found.append((np.r_[frames[0], frames + 0.5, frames[-1] + 1], np.r_[first, smooth, last]))
    return found


def _trial(frames: np.ndarray, count: int = TRIAL[0]) -> np.ndarray:
    """The frames, or if they are many, some stretches from among them."""
    if len(frames) <= count * TRIAL[1]:
        return frames
    starts = np.linspace(0, len(frames) - TRIAL[1], count + 2)[1:-1].astype(int)
    return frames[np.unique(starts[:, None] + np.arange(TRIAL[1]))]


def refined(heard: Chroma, rough: np.ndarray, pitches: np.ndarray) -> np.ndarray:
    """The notes' starts and ends in seconds, given `rough` ones in frames."""
    size = len(heard.held)
    written = np.pad(written_chroma(rough, pitches, size).vectors(), ((BAND, BAND), (0, 0)))
    near = sliding_window_view(written, 2 * BAND + 1, axis=0)  # only the band, stood upright
    distances = 1 - np.einsum("ic,icj->ij", heard.vectors(), near)
    distances[0, BAND + 1 :] = distances[-1, :BAND] = np.inf  # no note is left out at either end
    path = np.arange(size) + trace(warp(distances, FINE), FINE) - BAND
    return (path.searchsorted(rough.round()) / FRAMES - LAG).clip(0)
