"""What the benchmarks share."""

import os
import sys
import time
from pathlib import Path

import melsim_core as ms


def data():
    if not os.environ.get("MELSIM_TEST_DATA"):
        sys.exit("Skipped: MELSIM_TEST_DATA does not name the folder of real data.")
    return Path(os.environ["MELSIM_TEST_DATA"])


def hums(singers="held-out", **options):
    return ms.load_mir_qbsh(data() / "mir-qbsh", singers, **options)


def fastest(function, *arguments, runs=7):
    """The best of some runs, in ms, and the result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - start)
    return min(times) * 1000, result


def openings(notes):
    """Five queries: how the songbook's first five long tunes begin."""
    return [tune[:notes] for tune in ms.load_collection("songbook") if len(tune) >= 60][:5]


def figure(value):
    """To two digits, or whole."""
    return (
        f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.995 else f"{value:.2f}"
    )
