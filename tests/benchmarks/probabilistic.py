"""Costs learned from the tuning singers' real hums.

uv run python -m tests.benchmarks.probabilistic fit       writes data/probabilistic.json
uv run python -m tests.benchmarks.probabilistic compare   writes data/costs_on_hums.json
uv run python -m tests.benchmarks.probabilistic refit     refits to a few hums of one singer
uv run python -m tests.benchmarks.probabilistic blend     asks whether it would help `hum`
"""

import json
import sys

import numpy as np

import melsim_core as ms
from melsim_core.bundled import DATA
from melsim_core.search.methods.probabilistic import GUESSED
from melsim_core.search.mistakes import Mistakes
from tests.benchmarks.common import data, hums

GRID = {
    "mismatch": [-1, -2, -4],
    "insertion": [-1, -2, -3],
    "deletion": [-0.5, -1, -2],
    "reach": [3, 5, 8],
    "rhythm_weight": [0.5, 1],
    "rhythm_step": [0.5, 1],
}


def fit():
    ms.method("probabilistic").fitted(*hums("tuning"), afresh=True).model.save(DATA / Mistakes.file)


def best_of(settings, songs, queries):
    """Try them all on a sixth of the queries, and the best twelfth or so on every query."""
    heats = sorted(ms.sweep(songs, settings, queries[::6]), key=lambda result: -result.mrr)
    finalists = [result.method for result in heats[: max(len(heats) // 12, 4)]]
    return ms.sweep(songs, finalists, queries).best.method


def compare():
    songs, tuning = hums("tuning")
    held_out, learned = hums().queries, ms.method("probabilistic")

    def tested(methods):
        return dict(zip(methods, ms.sweep(songs, methods.values(), held_out), strict=True))

    def scored(name, results):
        rows = [[key, r.mrr, *r.interval(), r.top(10)] for key, r in results.items()]
        title = f"On {len(held_out):,} real hums by held-out singers"
        return ms.Table([name, "MRR", "95% from", "to", "top-10"], rows, title)

    def paired(name, changes):
        rows = [[key, c.difference, *c.interval(), c.rose, c.fell] for key, c in changes.items()]
        header = [name, "MRR change", "95% from", "to", "rose", "fell"]
        return ms.Table(header, rows, "The same hums, query by query")

    settings = ms.grid(GUESSED, **GRID)
    tuned = best_of(settings, songs, tuning)
    ad_hoc = ms.grid(learned, insertion=[-2, -4, -6, -8], deletion=[-1, -2, -3, -4])
    fixed = best_of(ad_hoc, songs, tuning)
    three = tested({"guessed": GUESSED, "tuned": tuned, "learned": learned})
    steps = ("guessed", "tuned"), ("guessed", "learned"), ("tuned", "learned")
    parts = tested(
        {
            "no rhythm": learned.replace(rhythm_weight=0),
            "guessed gaps (-1)": learned.replace(gap=-1),
            "tuned gaps ({insertion}, {deletion})".format(**fixed.options): fixed,
            "only one round": learned.fitted(songs, tuning, rounds=1, afresh=True),
        }
    )
    tables = {
        "results": scored("costs", three),
        "paired": paired(
            "costs", {f"{a} to {b}": ms.compare(three[a], three[b]) for a, b in steps}
        ),
        "parts": paired("with", {k: ms.compare(three["learned"], r) for k, r in parts.items()}),
        "tuned": ms.Table(["settings tried", "best"], [[len(settings), tuned.description]]),
    }
    records = {name: {"title": t.title, "rows": t.records()} for name, t in tables.items()}
    (DATA / "costs_on_hums.json").write_text(json.dumps(records, indent=2) + "\n", encoding="utf-8")
    print(*tables.values(), sep="\n\n")
    for name, form in ("mid-tune", {"mid_tune": True}), ("recordings", {"recordings": True}):
        tunes, queries = hums(**form)
        print(name, ms.evaluate(ms.Index(tunes, learned), queries))


def refit(count=10):
    """Each held-out singer gives some hums to learn from, and is searched with the rest."""
    songs, learned = hums().collection, ms.method("probabilistic")
    ranks = {"as shipped": [], "refitted": [], "refitted afresh": []}
    for folder in sorted((data() / "mir-qbsh").glob("waveFile/*/*")):
        paths = sorted(folder.glob("*.pv"))
        if int(folder.name[-2:]) % 4 != 1 and len(paths) > count:
            own = [ms.Query(ms.read_pitch_track(path), path.stem) for path in paths]
            refitted = [learned.fitted(songs, own[:count], afresh=new) for new in (False, True)]
            results = ms.sweep(songs, [learned, *refitted], own[count:])
            for name, result in zip(ranks, results, strict=True):
                ranks[name] += list(result.reciprocal_ranks)
    shipped = np.array(ranks["as shipped"])
    rows = [[name, np.mean(r), *ms.bootstrap(r - shipped)] for name, r in ranks.items()]
    title = f"Learning from {count} hums a singer, on their {len(shipped):,} others"
    print(ms.Table(["model", "MRR", "change from", "to"], rows, title))


def blend():
    """The tuning singers' MRR when a little of the score in bits is added to `hum`'s."""
    songs, queries = hums("tuning")
    songs = songs[:48] + songs[48::4]  # the corpus's songs, and a quarter of the other tunes
    indexes = [ms.Index(songs, name) for name in (ms.method("hum", odds=0), "probabilistic")]
    ranks = {weight: [] for weight in (0, 0.001, 0.002, 0.005, 0.01, 0.02)}
    for query in queries:
        frames, bits = (index.scores(query.melody) for index in indexes)
        for weight, found in ranks.items():
            rank = ms.rank_of(frames + weight * bits, songs.position(query.answers[0]))
            found.append(ms.mrr([rank]))
    alone = np.array(ranks[0])
    rows = [[str(weight), np.mean(r), *ms.bootstrap(r - alone)] for weight, r in ranks.items()]
    print(ms.Table(["weight of a bit", "MRR", "change from", "to"], rows))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fit, compare, refit, blend)}
    if not sys.argv[1:] or set(sys.argv[1:]) - set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        parts[name]()
