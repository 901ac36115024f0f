"""The figures of docs/models.md, and the files behind `hmm` and lesson 13.

uv run python -m tests.benchmarks.models [fit] [hums] [forward] [naming] [styles] [blend]

`fit` writes data/hmm.json, and `hums` writes data/models_on_hums.json. The default is the rest.
"""

import json
import sys
import time
from statistics import median

import melsim_core as ms
from melsim_core.bundled import DATA
from melsim_core.search.account import naming, planted
from melsim_core.search.styles import regions
from tests.benchmarks import common

HEADER = ["method", "queries", "MRR", "from", "to", "top-10"]


def fit():
    ms.method("hmm").fitted(*common.hums("tuning")).model.save(DATA / "hmm.json")


def row(method, songs, queries, label=""):
    index = ms.Index(songs, method)
    index.scores(queries[0].melody)  # so that no compiling is timed
    start = time.process_time()
    result = ms.evaluate(index, queries)
    processor, waits = (time.process_time() - start) / len(queries), []
    for query in queries[:: len(queries) // 20 or 1]:
        start = time.perf_counter()
        index.scores(query.melody)
        waits.append(time.perf_counter() - start)
    name = index.method.description + label
    times = f"{1000 * median(waits):.1f} ms a query ({1000 * processor:.1f} ms of processor time)"
    print(f"{name}: {result}; {times}", flush=True)
    figures = result.mrr, *result.interval(), result.top(10)
    return [name, len(queries), *(round(figure, 4) for figure in figures)]


def hums():
    songs, queries = common.hums()
    prefixed = common.hums(mid_tune=True).collection
    rows = [
        row("hmm", songs, queries),
        row("markov", songs, queries),
        row("hmm", prefixed, queries[::5], ", mid-tune"),
    ]
    table = ms.Table(HEADER, rows, "Real hums by held-out singers")
    stored = {"results": {"title": table.title, "rows": table.records()}}
    (DATA / "models_on_hums.json").write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def forward():
    songs, queries = common.hums()
    for algorithm in "viterbi", "forward":
        row(ms.method("hmm", algorithm=algorithm), songs, queries[::50])


def named():
    tunes = ms.load_collection("essen")[2::4]
    for jitter in 0, ms.Singer().jitter:
        print(
            f"Timing that strays by {jitter} doublings",
            naming(tunes, planted(tunes, 1000, 1, jitter)),
            sep="\n",
        )


def styles():
    learning, held_out = regions(ms.load_collection("essen"))
    print(ms.Styles(learning).confusion(held_out))
    for order in range(5):
        confusion = ms.Styles(learning, order=order).confusion(held_out)
        print(
            f"order {order}: {confusion.accuracy:.1%}, mean recall {confusion.recalls.mean():.1%}"
        )


def blend():
    """What `hum` gains from `hmm`'s log odds, on the tuning singers."""
    songs, queries = common.hums("tuning")
    print(results := ms.sweep(songs, ms.grid("hum", odds=[0, 0.01]), queries))
    print(ms.compare(*results))


if __name__ == "__main__":
    parts = {f.__name__: f for f in (fit, hums, forward, styles, blend)} | {"naming": named}
    for name in sys.argv[1:] or ["forward", "naming", "styles", "blend"]:
        parts[name]()
