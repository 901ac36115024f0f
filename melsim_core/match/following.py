"""Time warping that follows the singer's key, so that no keys have to be searched.

For each frame of the hum, a path stays on its frame of the tune, steps to the next, or skips one.
Each path carries a running mean of hum minus tune: its key. The distance in pitch is taken in that
key, so a singer may drift. A cell keeps only its cheapest path's key, which makes the search
greedy rather than exact. Everything is a 16-bit integer.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from melsim_core.match.lanes import Lanes
from melsim_core.match.simd import LANES, load, pick, rows, spread, store

SEMITONE, COST, WHOLE = 128, 16, 64  # a pitch of 1, a cost of 1, and a gain of 1
NEVER = 30_000
INSIDE, NOTE, OPENING = range(3)  # a tune's frame holds its pitch, with one of these in 2 low bits
PITCH, WEIGHT, GAIN, EXTRA, MISSED = range(5)  # the columns of a hum's frames

Cost = Any  # one number, or a vector of 32


class Prices(NamedTuple):
    free: Cost  # a distance counts from here
    cap: Cost  # up to here
    warp: Cost  # for staying or skipping
    starts: tuple[Cost, Cost, Cost]  # for starting inside a note, at a note, and at the opening


@njit(cache=True, inline="always")
def moves(extra: Cost, missed: Cost, warp: Cost, onset: Cost, before: Cost) -> tuple[Cost, ...]:
    """The costs of staying, stepping and skipping into a tune's frame.

    If a move meets no start of a note, it pays `extra` for the hum's. If it does, it pays
    `missed`, where the hum shows no sign of one. `onset` and `before` are 1 at such a start.
    """
    n = np.int16
    step = onset * n(missed - extra) + extra
    return n(extra + warp), step, max(onset, before) * n(missed - extra) + n(extra + warp)


@njit(cache=True)
def advance(frame: np.ndarray, tune: Any, onsets: Any, prices: Prices, D: Any, K: Any) -> None:
    """Move the costs D and the keys K on by one frame of the hum, for 32 tunes at once."""
    n = np.int16
    pitch, weight, gain, extra, missed = frame
    zero, never = spread(n(0)), spread(n(NEVER))
    cost1, cost2, key1, key2, onset1 = never, never, zero, zero, zero  # 1 and 2 frames back
    for j in range(len(D)):
        cost0, key0, onset0 = load(D, j), load(K, j), load(onsets, j)
        stay, step, skip = moves(extra, missed, prices.warp, onset0, onset1)
        stay, step, skip = cost0 + stay, cost1 + step, cost2 + skip
        cost, key = min(stay, step), pick(stay, step, key0, key1)
        cost, key = min(skip, cost), pick(skip, cost, key2, key)

        error = max(min(pitch - load(tune, j) - key, prices.cap), n(-prices.cap))
        distance = max(max(error, zero - error) - prices.free, zero)
        store(D, j, min(cost + ((distance >> n(1)) * weight >> n(6)), never))  # / SEMITONE
        store(K, j, key + (error * gain + n(WHOLE // 2) >> n(6)))  # / WHOLE, rounded
        cost1, cost2, key1, key2, onset1 = cost0, cost1, key0, key1, onset0


@njit(cache=True)
def begin(pitch: Cost, codes: np.ndarray, prices: Prices) -> tuple[np.ndarray, ...]:
    """Unpack a block of tunes, and start a path at each frame, in the key that makes it right."""
    n, width = np.int16, len(codes)
    tune, onsets, D, K = rows(width, n), rows(width, n), rows(width, n), rows(width, n)
    inside, note, opening = (
        spread(prices.starts[0]),
        spread(prices.starts[1]),
        spread(prices.starts[2]),
    )
    for j in range(width):
        written = (load(codes, j) >> n(2)) * n(4)
        kind = load(codes, j) - written
        store(tune, j, written)
        store(onsets, j, min(kind, n(1)))
        store(
            D, j, pick(kind, spread(n(NOTE)), inside, pick(kind, spread(n(OPENING)), note, opening))
        )
        store(K, j, pitch - written)
    return tune, onsets, D, K


@njit(cache=True, nogil=True)
def scan(hum: np.ndarray, lanes: Lanes, prices: Prices, costs: np.ndarray) -> None:
    """Lower each tune's entry in `costs` to the cost of its best path, if that is less."""
    for block, start in enumerate(lanes.starts):
        codes = lanes.symbols[0, start : start + lanes.lengths[block, 0]]
        tune, onsets, D, K = begin(hum[0, PITCH], codes, prices)
        for i in range(1, len(hum)):
            advance(hum[i], tune, onsets, prices, D, K)
        for j in range(1, len(D)):  # a path may end anywhere
            store(D, j, min(load(D, j - 1), load(D, j)))
        for lane in range(LANES):
            place, length = lanes.tunes[block, lane], lanes.lengths[block, lane]
            if length and D[length - 1, lane] < NEVER:
                costs[place] = min(costs[place], D[length - 1, lane])


def follow(hum: np.ndarray, lanes: Lanes, prices: Prices) -> np.ndarray:
    """For the first tune, the matrices of costs and of keys, with a row and a column of border."""
    matrices = np.full((2, len(hum) + 1, lanes.lengths[0, 0] + 1), NEVER, np.int16)
    for i, frame in enumerate(hum):
        if i == 0:
            tune, onsets, D, K = begin(frame[PITCH], lanes.symbols[0], prices)
        else:
            advance(frame, tune, onsets, prices, D, K)
        matrices[:, i + 1, 1:] = D[:, 0], K[:, 0]
    return matrices
