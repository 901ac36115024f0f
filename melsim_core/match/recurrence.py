"""The alignment recurrence: one cell rule, used for one matrix and for a whole collection.

The query runs down the matrix and the tune along it. Scores are whole numbers and higher is
better; edit distance is the same sum with its sign turned. Numba's cache notices changes only
to a function's own file, so the rule and both of its loops stay together here.
"""

from typing import Any

import numpy as np
from numba import njit

from melsim_core.match.lanes import Lanes
from melsim_core.match.simd import LANES, load, look_up, rows, spread, store

GLOBAL, SUBSTRING, LOCAL, HYBRID = range(4)  # hybrid: both start together, and may stop anywhere

Score = Any  # one number, or a vector of 32


@njit(cache=True)
def cell(diagonal: Score, above: Score, left: Score, gains: Any, floor: int) -> Score:
    """The best of the ways into a cell. The floor is 0 in local alignment, else out of reach."""
    pair, insertion, deletion = gains
    return max(diagonal + pair, left + deletion, floor, above + insertion)


@njit(cache=True)
def fill(pairs: np.ndarray, gaps: Any, mode: int) -> np.ndarray:
    """The matrix H, where pairs[i, j] is the score of query element i against tune element j."""
    m, n = pairs.shape
    H = np.empty((m + 1, n + 1), pairs.dtype)
    H[:, 0] = border(gaps.insertions, gaps.opening, mode == LOCAL)
    H[0, :] = border(gaps.deletions, gaps.opening, mode in (SUBSTRING, LOCAL))
    inserting = H[0, :] + gaps.opening
    for i in range(1, m + 1):
        deleting = H[i, 0] + gaps.opening
        for j in range(1, n + 1):
            above, left = H[i - 1, j], H[i, j - 1]
            gains = pairs[i - 1, j - 1], gaps.insertions[i - 1], gaps.deletions[j - 1]
            if gaps.opening:  # only if starting a gap costs extra
                above, inserting[j] = affine(above, inserting[j], gaps.opening, gains[1])
                left, deleting = affine(left, deleting, gaps.opening, gains[2])
            H[i, j] = cell(H[i - 1, j - 1], above, left, gains, gaps.floor)
    return H


@njit(cache=True)
def border(gaps: np.ndarray, opening: int, free: bool) -> np.ndarray:
    """The first row or column: the score for skipping 0, 1, 2, ... elements at the start."""
    scores = np.zeros(len(gaps) + 1, gaps.dtype)
    if not free:
        scores[1:] = opening + gaps.cumsum()
    return scores


@njit(cache=True)
def affine(neighbour: Score, running: Score, opening: Score, gap: Score) -> tuple[Score, Score]:
    """Open a new gap or carry on the running one: the score before this step, and after."""
    before = max(neighbour + opening, running)
    return before, before + gap


@njit(cache=True)
def graded(a: Score, b: Score, grade: np.ndarray) -> Score:
    """A match's score, less a step for each unit between two symbols, up to `reach` of them."""
    match, step, reach = grade[0], grade[1], grade[2]
    return match - step * min(max(a - b, b - a), reach)


@njit(cache=True)
def graded_pairs(query: np.ndarray, tune: np.ndarray, grades: np.ndarray) -> np.ndarray:
    """Every query element against every tune element. The scores of paired features add."""
    pairs = np.zeros((len(query), len(tune)), grades.dtype)
    for f in range(len(grades)):
        grade = grades[f]
        for i in range(len(query)):
            for j in range(len(tune)):
                pairs[i, j] += graded(query[i, f], tune[j, f], grade)
    return pairs


@njit(cache=True, nogil=True)
def scan(
    query: np.ndarray,
    kinds: np.ndarray,
    lanes: Lanes,
    grades: np.ndarray,
    table: np.ndarray,
    gaps: Any,
    mode: int,
    scores: np.ndarray,
) -> None:
    """Write each tune's score to `scores`. This is `fill` for 32 tunes at once, keeping one column.

    A query repeats itself, so each of its distinct symbols is scored once a column: element i is
    the symbol kinds[query[i]]. If there is a table, table[kind, symbol] replaces the grades, and
    one more row of it may add to the score for deleting each symbol.
    """
    m, longest, number = len(query), lanes.lengths.max(), grades.dtype.type
    first_column = border(gaps.insertions, gaps.opening, mode == LOCAL)
    H, deleting, insertions = rows(m + 1, number), rows(m + 1, number), rows(m, number)
    pairs, so_far = rows(len(kinds) + 1, number), rows(longest + 1, number)
    pairs[-1], insertions[:] = 0, gaps.insertions.reshape(m, 1)
    floor, symbols = spread(gaps.floor), lanes.symbols
    for block in range(len(lanes.starts)):
        for i in range(m + 1):
            store(H, i, spread(first_column[i]))
            store(deleting, i, spread(first_column[i]) + gaps.opening)
        best, skipped = floor if mode == HYBRID else load(H, m), spread(gaps.opening)
        store(so_far, 0, best)
        for j in range(1, lanes.lengths[block, 0] + 1):
            column = lanes.starts[block] + j - 1
            for f in range(len(symbols)):
                tune = load(symbols[f], column)
                for kind in range(len(table)):
                    pair = look_up(table, kind, tune)
                    store(pairs, kind, pair + load(pairs, kind) if f else pair)
                for kind in range(0 if len(table) else len(kinds)):
                    pair = graded(kinds[kind, f], tune, grades[f])
                    store(pairs, kind, pair + load(pairs, kind) if f else pair)

            deletion = load(pairs, len(kinds)) + gaps.deletions[j - 1]
            diagonal, skipped = load(H, 0), skipped + deletion
            store(H, 0, diagonal if mode in (SUBSTRING, LOCAL) else skipped)
            state = H, deleting, pairs, insertions
            if gaps.opening:  # the same call twice, so that the usual case is compiled on its own
                here, top = descend(query, state, diagonal, deletion, floor, gaps.opening)
            else:
                here, top = descend(query, state, diagonal, deletion, floor, None)

            # The score if the tune ended here: the last cell, the last row's best, or the best.
            best = here if mode == GLOBAL else max(best, here if mode == SUBSTRING else top)
            store(so_far, j, best)
        for lane in range(LANES):
            if lanes.tunes[block, lane] >= 0:
                scores[lanes.tunes[block, lane]] = so_far[lanes.lengths[block, lane], lane]


@njit(cache=True, forceinline=True)
def descend(
    query: np.ndarray, state: Any, diagonal: Score, deletion: Score, floor: Score, opening: Any
) -> tuple[Score, Score]:
    """Overwrite the column H with the next one. Returns its last cell, and its best."""
    H, deleting, pairs, insertions = state
    here, top = load(H, 0), floor
    inserting = here if opening is None else here + opening
    for i in range(1, len(query) + 1):
        above, left, next_diagonal = here, load(H, i), load(H, i)
        gains = load(pairs, query[i - 1]), load(insertions, i - 1), deletion
        if opening is not None:
            above, inserting = affine(above, inserting, opening, gains[1])
            left, running = affine(left, load(deleting, i), opening, deletion)
            store(deleting, i, running)
        here = cell(diagonal, above, left, gains, floor)
        store(H, i, here)
        diagonal, top = next_diagonal, max(top, here)
    return here, top
