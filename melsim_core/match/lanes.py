"""Tunes packed side by side, so that a scan can work on 32 of them at once."""

from typing import NamedTuple

import numpy as np
from numba import njit

from melsim_core.match.simd import LANES


class Lanes(NamedTuple):
    """Tunes sorted by length and cut into blocks of 32, so that little of a block is padding."""

    symbols: np.ndarray  # [feature, column, lane]: the blocks end to end
    starts: np.ndarray  # [block]: its first column
    lengths: np.ndarray  # [block, lane]: the length of the tune there
    tunes: np.ndarray  # [block, lane]: its place in the collection, or -1 for an empty lane
    size: int  # the number of tunes in the collection

    def share(self, part: int, parts: int) -> "Lanes":
        """One of several runs of blocks, which have about as many columns each."""
        columns = self.symbols.shape[1] + 1
        first, last = self.starts.searchsorted([columns * k // parts for k in (part, part + 1)])
        starts, lengths, tunes = (array[first:last] for array in self[1:4])
        return Lanes(self.symbols, starts, lengths, tunes, self.size)

    def in_order(self, values: np.ndarray) -> np.ndarray:
        """Values by block and lane, in the collection's order. A tune that is not here gets 0."""
        ordered = np.zeros(self.size + 1, values.dtype)  # empty lanes write to the spare last one
        ordered[self.tunes] = values
        return ordered[:-1]

    def only(self, kept: np.ndarray) -> "Lanes":
        """The tunes that are marked in `kept`, packed closer."""
        slots = np.flatnonzero(kept[self.tunes] & (self.tunes >= 0))
        firsts = self.starts[slots // LANES] * LANES + slots % LANES
        flat = self.symbols.reshape(len(self.symbols), -1).T
        tunes, lengths = self.tunes.take(slots), self.lengths.take(slots)
        return Lanes._make([*side_by_side(flat, firsts, LANES, lengths, tunes), self.size])


def pack(symbols: np.ndarray, firsts: np.ndarray, lengths: np.ndarray) -> Lanes:
    """Pack the tunes, of which tune k is `lengths[k]` rows of `symbols` from `firsts[k]`."""
    order = np.argsort(-lengths, kind="stable")
    packed = side_by_side(symbols, firsts[order], 1, lengths[order], order)
    return Lanes._make([*packed, len(order)])


@njit(cache=True, nogil=True)
def side_by_side(
    symbols: np.ndarray, firsts: np.ndarray, stride: int, lengths: np.ndarray, tunes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Copy tunes that come longest first into lanes. A scan reads no score from the padding."""
    widths = lengths[::LANES]
    starts = widths.cumsum() - widths
    packed = np.zeros((symbols.shape[1], widths.sum(), LANES), symbols.dtype)
    sizes, places = np.zeros((len(widths), LANES), np.int64), np.full((len(widths), LANES), -1)
    for k in range(len(tunes)):
        block, lane = divmod(k, LANES)
        sizes[block, lane], places[block, lane] = lengths[k], tunes[k]
        for f in range(symbols.shape[1]):
            for j in range(lengths[k]):
                packed[f, starts[block] + j, lane] = symbols[firsts[k] + j * stride, f]
    return packed, starts, sizes, places
