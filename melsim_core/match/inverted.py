"""An inverted index: for each key, the documents that hold it. And n-grams as such keys."""

from typing import NamedTuple

import numpy as np
from numba import njit


class Inverted(NamedTuple):
    """keys[k] has the postings from starts[k] up to starts[k + 1]."""

    keys: np.ndarray  # distinct and sorted
    starts: np.ndarray
    documents: np.ndarray  # [posting]: a document that holds the key
    counts: np.ndarray  # [posting]: how often it does

    def spans(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each key's postings start and stop. A key that is unknown has none."""
        first, last = self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")
        return self.starts[first], self.starts[last]

    def matches(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every posting of these keys: which of the keys it belongs to, and its document."""
        starts, stops = self.spans(keys)
        which = np.repeat(np.arange(len(keys)), stops - starts)
        before = (stops - starts).cumsum() - (stops - starts)
        return which, self.documents[np.arange(len(which)) + (starts - before)[which]]


def invert(keys: np.ndarray, documents: np.ndarray) -> Inverted:
    """The index, given that documents[k] holds keys[k]. Documents are numbers from 0."""
    distinct, terms = np.unique(keys, return_inverse=True)
    size = int(documents.max(initial=0)) + 1
    postings, counts = np.unique(terms * size + documents, return_counts=True)
    starts = postings.searchsorted(np.arange(len(distinct) + 1) * size)
    small = np.int32 if size < 2**31 else np.int64
    return Inverted(distinct, starts, (postings % size).astype(small), counts.astype(small))


@njit(cache=True, nogil=True)
def ngram_keys(symbols: np.ndarray, n: int) -> np.ndarray:
    """A 64-bit key for each run of n rows. Two runs that differ share one with odds of 2⁻⁶⁴."""
    keys = np.empty(max(len(symbols) - n + 1, 0), np.uint64)
    for first in range(len(keys)):
        key = np.uint64(n)
        for row in range(first, first + n):
            for column in range(symbols.shape[1]):
                key = scrambled(key) ^ np.uint64(symbols[row, column])
        keys[first] = key
    return keys


@njit(cache=True)
def scrambled(key: np.uint64) -> np.uint64:
    """Every bit of the result depends on every bit of the key (the mixer of SplitMix64)."""
    key = (key ^ key >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ key >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return key ^ key >> np.uint64(31)


@njit(cache=True, nogil=True)
def accumulate(
    starts: np.ndarray,
    stops: np.ndarray,
    factors: np.ndarray,
    documents: np.ndarray,
    weights: np.ndarray,
    size: int,
) -> np.ndarray:
    """Each document's score: over the query's keys, the key's factor times the posting's weight."""
    scores = np.zeros(size)
    for key in range(len(starts)):
        for posting in range(starts[key], stops[key]):
            scores[documents[posting]] += factors[key] * weights[posting]
    return scores
