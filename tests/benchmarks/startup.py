"""Waits from a new process, and each lesson's time and memory."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import nbformat
import psutil
from nbclient import NotebookClient

import melsim_core as ms
from melsim_core.bundled import LESSONS
from tests.benchmarks.common import figure

LOAD = "import melsim_core as ms, timeit\n"
LOAD += "print(timeit.timeit(lambda: ms.load_collection('essen'), number=1))"


def seconds(*arguments, **environment):
    """How long a new Python takes, or the number that it prints."""
    start = time.perf_counter()
    command, environment = [sys.executable, *arguments], os.environ | environment
    out = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    return float(out) if arguments[-1] == LOAD else time.perf_counter() - start


def lesson(path):
    start, most = time.perf_counter(), 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(NotebookClient(nbformat.read(path, 4)).execute)
        while not running.done():
            for kernel in psutil.Process().children():
                most = max(most, kernel.memory_info().rss) if kernel.is_running() else most
            time.sleep(0.02)
        running.result()
    return [path.stem, round(time.perf_counter() - start), round(most / 1e6)]


def tables():
    search = "-m", "melsim_core", "search", "C C G G A A G"
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as two:
        cold = {"MELSIM_CACHE": two, "NUMBA_CACHE_DIR": two}
        rows = [
            ["`import melsim_core`", seconds("-c", "import melsim_core")],
            ["Loading `essen` for the first time", seconds("-c", LOAD, MELSIM_CACHE=one)],
            ["And after that", seconds("-c", LOAD, MELSIM_CACHE=one)],
            ["`melsim search` with nothing cached", seconds(*search, **cold)],
            ["And after that", seconds(*search, **cold)],
        ]
    yield "waits", ms.Table(["Wait", "Seconds"], [[name, figure(wait)] for name, wait in rows])
    paths = sorted(LESSONS.glob("*.ipynb"))
    yield "lessons", ms.Table(["Notebook", "Seconds", "Peak MB"], map(lesson, paths))
