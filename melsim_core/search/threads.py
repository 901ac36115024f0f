"""Sharing work among the processor's cores. The compiled scans let go of Python's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba

from melsim_core.match.lanes import Lanes

CORES: int = numba.config.NUMBA_NUM_THREADS
CELLS_PER_THREAD = 10_000_000  # less work than this is done before a new thread has started


def share(work: Callable[[int], object], parts: int) -> None:
    """Run work(0), work(1), ... work(parts - 1) at the same time."""
    if parts < 2:
        for part in range(parts):
            work(part)
        return
    with ThreadPoolExecutor(parts - 1) as pool:
        others = [pool.submit(work, part) for part in range(1, parts)]
        work(0)
        for other in others:
            other.result()


def scan_in_parts(work: Callable[[Lanes], object], lanes: Lanes, rows: int, threads: int) -> None:
    """Give each thread a share of the tunes, if `rows` for each of them is work enough."""
    cells = rows * lanes.symbols[0].size
    parts = max(1, min(threads, cells // CELLS_PER_THREAD))
    shares = [lanes.share(part, parts) for part in range(parts)] if parts > 1 else [lanes]
    shares = [each for each in shares if len(each.starts)]
    share(lambda part: work(shares[part]), len(shares))
