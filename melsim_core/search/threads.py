"""Sharing work among the processor's cores. The compiled scans let go of Python's lock."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

import numba

from melsim_core.match.lanes import Lanes

T = TypeVar("T")

CORES: int = numba.config.NUMBA_NUM_THREADS
CELLS_PER_THREAD = 10_000_000  # less work than this is done before a new thread has started
CELLS_AT_ONCE = 100_000_000  # compiled code notices no interrupt, so it comes back this often

_CANCEL = ContextVar[Event]("cancel")


@contextmanager
def until(cancel: Event) -> Iterator[None]:
    """Once `cancel` is set, a scan in this block stops part-way, and the block is left."""
    before = _CANCEL.set(cancel)
    try:
        with suppress(CancelledError):
            yield
    finally:
        _CANCEL.reset(before)


def share(work: Callable[[int], object], parts: int) -> None:
    """Run work(0), work(1), ... work(parts - 1) at the same time."""
    if parts < 2:
        for part in range(parts):
            work(part)
        return
    pool = ThreadPoolExecutor(parts - 1)
    others = [pool.submit(work, part) for part in range(1, parts)]
    pool.shutdown(wait=False)  # so that an interrupt need not wait for them
    work(0)
    for other in others:
        other.result()


def scan_in_parts(work: Callable[[Lanes], object], lanes: Lanes, rows: int, threads: int) -> None:
    """Give each thread a share of the tunes, if `rows` for each of them is work enough."""
    cells = rows * lanes.symbols[0].size
    threads = max(1, min(threads, cells // CELLS_PER_THREAD))
    parts = threads * (cells // (threads * CELLS_AT_ONCE) + 1)
    shares = [lanes.share(part, parts) for part in range(parts)] if parts > 1 else [lanes]
    waiting = [each for each in shares if len(each.starts)]
    cancel = _CANCEL.get(None)

    def in_turn(thread: int) -> None:
        for each in waiting[thread::threads]:
            if not waiting or (cancel and cancel.is_set()):
                raise CancelledError
            work(each)

    try:
        share(in_turn, threads)
    finally:
        waiting.clear()  # after an interrupt, the other threads start nothing more


def farmed_out(
    executor: Executor, work: Callable[[Any], T], jobs: Iterable[Any], cancel: Event | None = None
) -> Iterator[T]:
    """`executor.map`, which also stops at an interrupt or at `cancel`, and drops what is left."""
    futures, cancel = [], cancel or Event()
    try:
        for job in jobs:
            if not cancel.is_set():
                futures.append(executor.submit(work, job))
        for future in futures:
            while not (cancel.is_set() or future.done()):
                wait([future], timeout=0.1)
            if cancel.is_set():
                return
            yield future.result()
    finally:
        for future in futures:
            future.cancel()
