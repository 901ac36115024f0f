"""Tunes packed side by side, so that a scan can work on 64 of them at once."""

from typing import NamedTuple

import numpy as np

from melsim_core.match.simd import LANES


class Lanes(NamedTuple):
    """Tunes sorted by length and cut into blocks of 64, so that little of a block is padding."""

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


def pack(symbols: np.ndarray, firsts: np.ndarray, lengths: np.ndarray) -> Lanes:
    """Pack the tunes, of which tune k is `lengths[k]` rows of `symbols` from `firsts[k]`."""
    order = np.argsort(-lengths, kind="stable")
    tunes = np.pad(order, (0, -len(order) % LANES), constant_values=-1).reshape(-1, LANES)
    lengths = np.where(tunes >= 0, lengths[tunes], 0)
    widths = lengths[:, 0]
    starts = widths.cumsum() - widths
    packed = np.zeros((symbols.shape[1], widths.sum(), LANES), symbols.dtype)
    for block, (start, width) in enumerate(zip(starts, widths, strict=True)):
        # A short tune is padded with whatever follows it: the scan never reads its score there.
        notes = firsts[tunes[block]] + np.arange(width)[:, None]
        packed[:, start : start + width] = symbols.take(notes, 0, mode="clip").transpose(2, 0, 1)
    return Lanes(packed, starts, lengths, tunes, len(order))
