"""From ten thousand tunes to a million, each in a new process; and what a second core gives."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np
import psutil

import melsim_core as ms
from tests.benchmarks.common import fastest, figure, openings


def variations(count):
    """Essen over and over, with one note in ten moved."""
    tunes, random = list(ms.load_collection("essen")), np.random.default_rng(0)
    for k in range(count):
        tune = tunes[k % len(tunes)]
        slips = random.integers(-2, 3, len(tune)) * (random.random(len(tune)) < 0.1)
        yield tune.replace(pitches=tune.pitches + slips, id=f"{tune.id}/{k}")


def measure(count):
    start = time.perf_counter()
    tunes = ms.Collection(variations(count))
    made = time.perf_counter() - start
    ms.Index(tunes[:1]).search(tunes[0])  # loads the compiled code
    indexed, index = fastest(ms.Index, tunes, runs=1)
    waits = [
        median(fastest(ms.Index(tunes, threads=threads).search, q, runs=3)[0] for q in openings(20))
        for threads in (1, 2)
    ]
    ms.evaluate(index, [ms.Singer().sing(tunes[k], k) for k in range(20)])
    return [made, indexed / 1000, *waits]


def row(count):
    command, most = [sys.executable, "-m", __name__, str(count)], 0
    with psutil.Popen(command, stdout=subprocess.PIPE) as child, ThreadPoolExecutor(1) as pool:
        printed = pool.submit(child.stdout.read)
        while not printed.done():
            most = max(most, child.memory_info().rss)
            time.sleep(0.005)
    return [f"{count:,}", *map(figure, [*json.loads(printed.result()), most / 1e6])]


def cores(method, count):
    tunes = ms.load_collection("essen")
    queries = ms.Singer().queries(tunes, count)
    one, two = (
        fastest(ms.evaluate, ms.Index(tunes, method, threads), queries, runs=3)[0]
        for threads in (1, 2)
    )
    return [f"`{method}`", f"{count:,}", figure(one), figure(two), f"{one / two:.2f}×"]


def tables():
    header = ["Tunes", "Making them, s", "`Index`, s", "A query, ms", "On two cores", "Peak MB"]
    yield "scale", ms.Table(header, map(row, (10_000, 100_000, 1_000_000)))
    header = ["Method", "Queries", "One core, ms", "Two", "Gain"]
    yield "cores", ms.Table(header, [cores("local", 1000), cores("dtw", 100), cores("hum", 30)])


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]))))
