"""Sharing work among the processor's cores. The compiled scans let go of Python's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba

CORES: int = numba.config.NUMBA_NUM_THREADS


def share(work: Callable[[int], object], parts: int) -> None:
    """Run work(0), work(1), ... work(parts - 1) at the same time."""
    if parts == 1:
        work(0)
        return
    with ThreadPoolExecutor(parts - 1) as pool:
        others = [pool.submit(work, part) for part in range(1, parts)]
        work(0)
        for other in others:
            other.result()
