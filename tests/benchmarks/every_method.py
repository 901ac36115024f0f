"""Every method, with its defaults, on the held-out hums. It writes the table in docs/humming.md.

uv run python -m tests.benchmarks.every_method [NAME ...]

Given names, it measures only those, and keeps the other rows.
"""

import re
import sys
import time
from pathlib import Path
from statistics import median

import melsim_core as ms
from melsim_core.search.method import METHODS
from tests.benchmarks.common import hums

PAGE = Path(__file__).parents[2] / "docs/humming.md"
HEADER = "| Method | MRR (95% interval) | Top-10 | ms a query |\n|---|---|---|---|\n"


def measured(name, songs, queries):
    """A row of the table. The time is the processor's, on one thread, so load hardly moves it."""
    index, ranks, times = ms.Index(songs, name, threads=1), [], []
    for query in queries:
        query.melody.notes  # noqa: B018 (transcribed once, for all the methods)
        start = time.process_time()
        scores = index.scores(query.melody)
        times.append(1000 * (time.process_time() - start))
        ranks.append(ms.rank_of(scores, songs.position(query.answers[0])))
    result = ms.Evaluation(index.method, tuple(queries), tuple(ranks), len(queries))
    (low, high), each = result.interval(), median(times)
    mrr = f"{result.mrr:.3f} ({low:.3f} to {high:.3f})"
    return f"| `{name}` | {mrr} | {result.top(10):.3f} | {each:.{int(each < 10)}f} |\n"


def with_row(page, row):
    """The page with this row in its table, in place of the method's old one, best first."""
    before, table, after = re.split(re.escape(HEADER) + r"((?:\|.*\n)*)", page)
    rows = {line.split("`")[1]: line for line in [*table.splitlines(True), row]}
    ranked = sorted(rows.values(), key=lambda line: line.split("|")[2], reverse=True)
    return "".join([before, HEADER, *ranked, after])


def main(names):
    names, (songs, queries) = [ms.method(name).name for name in names], hums()
    for name in names:
        row = measured(name, songs, queries)
        PAGE.write_text(with_row(PAGE.read_text(encoding="utf-8"), row), encoding="utf-8")
        print(row, end="", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or METHODS)
