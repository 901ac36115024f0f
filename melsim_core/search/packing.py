"""A collection's notes in the forms that the alignment methods scan."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from melsim_core.collection import Notes
from melsim_core.errors import InputError
from melsim_core.features import Representation
from melsim_core.match.lanes import Lanes, pack


@dataclass(frozen=True)
class Packing:
    representation: Representation
    coded: bool  # whether each distinct symbol is replaced by its place in an alphabet


def packed(notes: Notes, packing: Packing) -> tuple[Lanes, list[Any]]:
    representation = packing.representation
    symbols, alphabet = np.concatenate([*map(representation.encode, notes.batches())]), []
    if packing.coded:
        real = np.ones(len(symbols), bool)  # a lagging note's value is no part of the alphabet
        real[notes.offsets[notes.offsets < len(symbols)]] = not representation.lag
        kinds, codes = distinct(symbols[real])
        if len(kinds) > 2**15:
            raise InputError("There are too many distinct values to tabulate. Use coarser steps.")
        alphabet = representation.values(kinds)
        symbols = np.zeros((len(symbols), 1), np.int16)
        symbols[real, 0] = codes
    lengths = np.maximum(np.diff(notes.offsets) - representation.lag, 0)
    return pack(symbols, notes.offsets[:-1] + representation.lag, lengths), alphabet


def as_numbers(symbols: np.ndarray) -> np.ndarray:
    """Each row of one or two symbols as one number."""
    return np.ascontiguousarray(symbols).view(f"i{2 * symbols.shape[1]}").ravel()


def distinct(symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and where each row stands among them."""
    keys = as_numbers(symbols)
    kinds = np.unique(keys)
    return kinds.view(np.int16).reshape(-1, symbols.shape[1]), kinds.searchsorted(keys)


def windows(notes: Notes, lag: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of n elements within one tune starts, and in which tune."""
    counts = np.maximum(np.diff(notes.offsets) - lag - n + 1, 0)
    tunes = np.arange(len(counts)).repeat(counts)
    skipped = notes.offsets[:-1] + lag - (counts.cumsum() - counts)
    return np.arange(len(tunes)) + skipped[tunes], tunes


def listed(notes: Notes, representation: Representation) -> list[list[Any]]:
    """Each tune as a plain list, for a learner's function."""
    values = representation.values(representation.encode(notes))
    return [values[a + representation.lag : b] for a, b in pairwise(notes.offsets.tolist())]
