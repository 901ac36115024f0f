"""The recurrence of a hidden Markov model of singing, written once for Viterbi and for forward.

A state is a place in the tune, a key and a tempo. A move takes some notes of the query and some
of the tune, and scores how well their pitch fits in that key, and their length at that tempo.
Between moves the singer may change key or tempo. Both go round a circle, so neither has an edge.
Scores are logarithms of probabilities, as whole numbers, so along a path they add.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from melsim_core.match.lanes import Lanes
from melsim_core.match.simd import LANES, load, rows, spread, store

KEYS, PITCHES = 12, 48  # round an octave: keys by the semitone, and pitches by the quarter
TEMPI, LENGTHS, DOUBLING = 8, 24, 9  # round the other circle, where 9 lengths on is twice as long
STATES = KEYS * TEMPI
# Each move takes so many notes of the query, and of the tune, of which the last so many are heard.
MATCH, MERGE, MERGE_THREE, SKIP, SPLIT, EXTRA = range(6)
MOVES = ((1, 1, 1), (1, 2, 2), (1, 3, 3), (1, 2, 1), (2, 1, 1), (1, 0, 0))
LONGEST = 3
CHANGES = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))  # of key and of tempo
PITCH, RUN = 0, 4  # a tune's features; 1, 2 and 3 are the length of that many notes up to here
COARSE, FINE = 10, 4096  # a logarithm of 1, for Viterbi in 16 bits and for forward in 32

Score = Any  # a vector, with a lane for each tune


class Tables(NamedTuple):
    """A model's log probabilities. An error is a place on its circle, where 0 is none."""

    moves: np.ndarray  # [run, move], where the tune's next run + 1 notes have one pitch
    pitch: np.ndarray  # [error]
    rhythm: np.ndarray  # [error]
    changes: np.ndarray  # [change]
    opening: float  # the plain chance of starting there, rather than at a note picked at random
    never: Any
    fine: int | None  # FINE for forward, and None for Viterbi


@njit(cache=True)
def either(a: Score, b: Score, fine: int | None) -> Score:
    """Two ways into one state. Viterbi keeps the likelier, and forward adds their probabilities."""
    if fine is None:
        return max(a, b)
    return max(a, b) + lesser_share(max(a, b) - min(a, b))


@njit(cache=True, inline="always")
def cell(ready: Any, sources: Any, pitch: Any, rhythm: Any, never: Any, fine: Any, T: Any) -> None:
    """T[state] is the score of arriving in that state, by any move."""
    for key in range(KEYS):
        for tempo in range(TEMPI):
            state, score = key * TEMPI + tempo, spread(never)
            for move in range(len(MOVES)):
                fit = load(pitch, move * KEYS + key) + load(rhythm, move * TEMPI + tempo)
                score = either(score, load(ready, sources[move] + state) + fit, fine)
            store(T, state, score)


@njit(cache=True, inline="always")
def change(T: Any, changes: Any, fine: Any, ready: Any, here: int) -> None:
    """To be ready for the next move, the singer keeps the key and tempo, or changes one."""
    for key in range(KEYS):
        for tempo in range(TEMPI):
            score = load(T, key * TEMPI + tempo) + changes[0]
            for k in range(1, len(CHANGES)):
                old = (key - CHANGES[k][0]) % KEYS * TEMPI + (tempo - CHANGES[k][1]) % TEMPI
                score = either(score, load(T, old) + changes[k], fine)
            store(ready, here + key * TEMPI + tempo, score)


@njit(cache=True)
def lesser_share(gap: Score) -> Score:
    """log(1 + exp(-gap)), to within 0.001, as the eighth power of a polynomial: exp is slow."""
    n = np.int32
    gap, root = min(gap, n(8 * FINE)), spread(n(-20494))  # from here on, 2 ** 15 stands for 1
    for coefficient in (35202, -13194, -22520, 31300):
        root = (root * gap >> n(15)) + n(coefficient)
    for _ in range(3):
        root = root * root >> n(15)
    return root + n(4) >> n(3)


@njit(cache=True)
def start_score(opening: float, notes: Any, at_opening: bool) -> Any:
    """The log probability of starting at one note of so many, in one key and tempo."""
    return np.log((opening * at_opening + (1 - opening) / np.maximum(notes, 1)) / STATES)


@njit(cache=True)
def profile(table: np.ndarray, written: np.ndarray, fits: np.ndarray) -> None:
    """The score of everything that might be sung, against what each lane has written."""
    twice = np.concatenate((table, table))
    for lane in range(LANES):
        for sung in range(len(table)):
            fits[sung, lane] = twice[np.uint64(len(table) + sung - written[lane])]


@njit(cache=True, nogil=True)
def scan(query: np.ndarray, lanes: Lanes, tables: Tables, scores: Any, trellis: Any) -> None:
    """Write each tune's score to `scores`, and to a `trellis` with room, the first tune's states.

    query[i, move] is the pitch, the length and any score of its own of what that move takes, up
    to note i. The last note's length is not scored, since a recording may have cut it short.
    """
    priors, pitch_errors, rhythm_errors, changes, opening, never, fine = tables
    m, n, unit = len(query), priors.dtype.type, COARSE if fine is None else FINE
    pitch_fits, rhythm_fits = rows((LONGEST + 1) * PITCHES, n), rows((LONGEST + 1) * LENGTHS, n)
    pitch_fits[:], rhythm_fits[:] = 0, 0  # an extra note is heard against nothing: pure chance
    pitch, rhythm = rows(len(MOVES) * KEYS, n), rows(len(MOVES) * TEMPI, n)
    prior, T, so_far = rows(len(MOVES), n), rows(STATES, n), rows(lanes.lengths.max() + 1, n)
    ring = LONGEST * m + 2  # cells are reused, once no move can reach back to them
    ready, sources = rows((ring + 3) * STATES, n), np.empty(len(MOVES), np.int64)
    nowhere, later, at_opening = ring * STATES, (ring + 1) * STATES, (ring + 2) * STATES
    ready[nowhere:later] = never
    for block, start in enumerate(lanes.starts):
        ready[later:] = np.rint(unit * start_score(opening, lanes.lengths[block], False))
        ready[at_opening:] = np.rint(unit * start_score(opening, lanes.lengths[block], True))
        total = spread(never)
        store(so_far, 0, total)
        for j in range(1, lanes.lengths[block, 0] + 1):
            for heard in range(1, min(j, LONGEST) + 1):
                first, last = start + j - heard, start + j - 1
                profile(pitch_errors, lanes.symbols[PITCH, first], pitch_fits[heard * PITCHES :])
                profile(rhythm_errors, lanes.symbols[heard, last], rhythm_fits[heard * LENGTHS :])
            for move, (_, along, _) in enumerate(MOVES):
                runs = lanes.symbols[RUN, start + max(j - max(along, 1), 0)]
                for lane in range(LANES):
                    prior[move, lane] = priors[runs[lane], move]
            for i in range(1, m + 1):
                for move, (down, along, heard) in enumerate(MOVES):
                    a, b = i - down, j - along
                    inside = (b * m + a) % ring * STATES if min(a, b) > 0 else nowhere
                    starts = a == 0 and b >= 0 and along
                    sources[move] = (later if b else at_opening) if starts else inside
                    own = load(prior, move) + n(query[i - 1, move, 2])
                    for key in range(KEYS):
                        sung = (query[i - 1, move, 0] - key * (PITCHES // KEYS)) % PITCHES
                        fit = load(pitch_fits, heard * PITCHES + sung)
                        store(pitch, move * KEYS + key, fit + own)
                    for tempo in range(TEMPI):
                        sung = (query[i - 1, move, 1] - tempo * (LENGTHS // TEMPI)) % LENGTHS
                        fit = load(rhythm_fits, heard * (i < m) * LENGTHS + sung)
                        store(rhythm, move * TEMPI + tempo, fit)
                cell(ready, sources, pitch, rhythm, never, fine, T)
                change(T, changes, fine, ready, (j * m + i) % ring * STATES)
                for state in range(STATES if len(trellis) else 0):
                    trellis[i, j, state] = T[state, 0]
            for state in range(STATES):  # the query may end anywhere, in any key and tempo
                total = either(total, load(T, state), fine)
            store(so_far, j, total)
        for lane in range(LANES):
            if lanes.lengths[block, lane]:
                scores[lanes.tunes[block, lane]] = so_far[lanes.lengths[block, lane], lane] / unit
