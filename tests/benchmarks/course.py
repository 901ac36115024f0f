"""Export the whole course: the time, the site's size, and the most memory that each kernel takes.

uv run python -m tests.benchmarks.course DIR
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from melsim_core.course.export import export_site

if __name__ == "__main__":
    start, peaks = time.perf_counter(), {}
    with ThreadPoolExecutor(1) as pool:
        export = pool.submit(export_site, Path(sys.argv[1]))
        while not export.done():
            for kernel in psutil.Process().children():
                with suppress(psutil.Error):
                    peaks[kernel.pid] = max(peaks.get(kernel.pid, 0), kernel.memory_info().rss)
            time.sleep(0.1)
    size = sum(path.stat().st_size for path in export.result().parent.iterdir())
    print(f"{time.perf_counter() - start:.0f} s for a site of {size / 1e6:.0f} MB")
    print("MB for each kernel, in the site's order:", *(peak // 10**6 for peak in peaks.values()))
