"""N-grams as curves, and the area between the slopes of two of them (Urbano et al., 2010).

A curve's slope is a polynomial a0 + a1 u + a2 u², for u from 0 to 1: a row of three numbers.
"""

import math

import numpy as np
from numba import njit

# What each step of an n-gram adds to the slope of its uniform B-spline, for 2 steps and for 3.
BASES = {
    2: np.array([[1, -1, 0], [0, 1, 0]]),
    3: np.array([[0.5, -1, 0.5], [0.5, 1, -1], [0, 0, 0.5]]),
}


def spline_slopes(steps: np.ndarray) -> np.ndarray:
    """The slopes of B-splines that have the notes as control points, given the steps between."""
    return steps @ BASES[steps.shape[1]]


def parabola_slopes(steps: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """The slopes of parabolas through three notes, which come at u = 0, `middles` and 1.

    They are halved, since such a curve spans two steps where a B-spline spans one.
    """
    first, second = steps[:, 0] / middles, steps[:, 1] / (1 - middles)
    bend = second - first
    return np.column_stack([first - bend * middles, 2 * bend, 0 * bend]) / 2


@njit(cache=True)
def area(a0: float, a1: float, a2: float) -> float:
    """The integral of |a0 + a1 u + a2 u²| from 0 to 1, cut where the sign changes."""
    first = second = 0.0
    discriminant = a1 * a1 - 4 * a2 * a0
    if discriminant > 0:
        t = -(a1 + math.copysign(math.sqrt(discriminant), a1)) / 2  # stable when a2 is near 0
        first, second = a0 / t, t / a2 if a2 else 0.0
    total = so_far = 0.0
    for cut in min(first, second), max(first, second), 1.0:
        u = min(max(cut, 0.0), 1.0)
        integral = u * (a0 + u * (a1 / 2 + u * a2 / 3))
        total, so_far = total + abs(integral - so_far), integral
    return total


@njit(cache=True, nogil=True)
def areas(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The area between each slope of x (down) and each slope of y (along)."""
    table = np.empty((len(x), len(y)))
    for i in range(len(x)):
        for j in range(len(y)):
            table[i, j] = area(x[i, 0] - y[j, 0], x[i, 1] - y[j, 1], x[i, 2] - y[j, 2])
    return table


def along(start: float, slope: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The points of a curve that has this start and this slope."""
    return np.polynomial.Polynomial(slope).integ(k=start)(u)


def spline_points(values: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The points of the B-spline that has three or four values as its control points."""
    start = values[:2].mean() if len(values) == 3 else values[:3] @ [1, 4, 1] / 6
    return along(start, spline_slopes(np.diff(values)[None])[0], u)
