"""Dynamic time warping: one rule for a move, used for one matrix and for a whole collection.

For melodies costs are whole numbers, and `never` stands for infinity. A step pattern is data:
some moves, each `down` 0 to 2 elements of the query and `along` 0 to 2 of the tune.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from melsim_core.match.lanes import Lanes
from melsim_core.match.simd import LANES, load, rows, spread, store

Cost = Any  # one number, or a vector of 32


class Move(NamedTuple):
    down: int
    along: int
    cost: Cost


class Rules(NamedTuple):
    moves: tuple[Move, ...]
    cap: Cost  # no distance counts for more than this
    never: Cost
    band: int  # how far a path may stray from the diagonal
    anywhere: bool  # whether the query may start and end anywhere in the tune


@njit(cache=True)
def distance(a: Cost, b: Cost, cap: Cost) -> Cost:
    return min(max(a - b, b - a), cap)


@njit(cache=True)
def arrive(source: Cost, move: Move, here: Cost, above: Cost) -> Cost:
    """The total by one move. It pays the distance here, and for a query element that it passes."""
    total = source + move.cost + here
    return total + above if move.down == 2 else total


@njit(cache=True, nogil=True)
def warp(distances: np.ndarray, rules: Rules, jump: Cost = None) -> np.ndarray:
    """The matrix D, where D[i, j] is the cheapest path that pairs query[i - 1] with tune[j - 1].

    Given the cost of a `jump`, a path may also come from anywhere in the row above.
    """
    m, n = distances.shape
    D = np.full((m + 1, n + 1), rules.never)
    for i in range(1, m + 1):
        leap = rules.never if jump is None else D[i - 1].min() + jump
        for j in range(max(1, i - rules.band), min(n, i + rules.band) + 1):
            here, above = distances[i - 1, j - 1], distances[max(i - 2, 0), j - 1]
            starts = i == 1 and (j == 1 or rules.anywhere)
            best = here if starts else min(leap + here, rules.never)
            for move in rules.moves:
                if i > move.down and 0 < j - move.along <= n:
                    best = min(best, arrive(D[i - move.down, j - move.along], move, here, above))
            D[i, j] = best
    return D


@njit(cache=True, nogil=True)
def scan(query: np.ndarray, lanes: Lanes, scale: Cost, rules: Rules, costs: np.ndarray) -> None:
    """Lower each tune's entry in `costs` to its cost, if that is less: `warp`, for 32 at once.

    The tunes' values are multiplied by `scale`. Only the last three columns of D are kept.
    """
    m, number, never = len(query), query.dtype.type, spread(rules.never)
    height = m + 2  # two rows of `never` on top, for the moves that come from outside
    D, so_far = rows(3 * height, number), rows(lanes.lengths.max() + 1, number)
    symbols = lanes.symbols[0]
    for block in range(len(lanes.starts)):
        for k in range(3 * height):
            store(D, k, never)
        best = never
        store(so_far, 0, best)
        for j in range(1, lanes.lengths[block, 0] + 1):
            tune = load(symbols, lanes.starts[block] + j - 1) * scale
            columns = (j % 3 * height + 1, (j + 2) % 3 * height + 1, (j + 1) % 3 * height + 1)
            first, last = max(1, j - rules.band), min(m, j + rules.band)
            for i in range(max(1, first - 3), min(first, m + 1)):  # rows that the band has left
                store(D, columns[0] + i, never)
            here = distance(query[min(max(first - 2, 0), m - 1)], tune, rules.cap)
            for i in range(first, last + 1):
                above, here = here, distance(query[i - 1], tune, rules.cap)
                total = here if i == 1 and (j == 1 or rules.anywhere) else never
                for k in range(len(rules.moves)):
                    move = rules.moves[k]
                    source = load(D, columns[move.along] + i - move.down)
                    total = min(total, arrive(source, move, here, above))
                store(D, columns[0] + i, total)
            end = load(D, columns[0] + m)
            best = min(best, end) if rules.anywhere else end
            store(so_far, j, best)
        for lane in range(LANES):
            place, cost = lanes.tunes[block, lane], so_far[lanes.lengths[block, lane], lane]
            if place >= 0 and cost < rules.never:
                costs[place] = min(costs[place], cost)
