"""`family` on MTC-ANN, with parameters fitted on other families than the query's.

Each family is held out in turn. The fit sees none of its tunes, as queries or as answers, and
starts from equal weights. The family's tunes then search all the 359 others.
With --quick, only the defaults are measured, beside other methods, and timed.
"""

import sys
import time
from collections import Counter
from functools import cache, partial

import numpy as np
from Bio import Align

import melsim_core as ms
from melsim_core.io.mtc import NAME
from melsim_core.search.families import Retrieval, namesakes
from tests.benchmarks.common import data

TUNES = ms.load_collection(data() / "mtc-ann" / NAME)
FAMILIES = np.array(TUNES.titles)
START = ms.method(
    "family", rhythm_weight=1, beat_weight=1, phrase_weight=1, match=0, gap=-0.5, gap_open=-0.5
)
VALUES = {  # pitch keeps its weight of 1, which sets the scale
    "rhythm_weight": (0, 0.2, 0.4, 0.7, 1, 1.6),
    "beat_weight": (0, 0.4, 0.8, 1, 1.6),
    "phrase_weight": (0, 0.5, 1, 1.6, 2.4),
    "match": (-0.2, 0, 0.2, 0.5, 1),
    "gap": (-0.1, -0.3, -0.5, -1),
    "gap_open": (0, -0.5, -0.8, -1.4, -2),
}


pairs = cache(partial(ms.all_pairs, TUNES))


def scores(method):
    """The method's scores, from two parts that many settings share."""
    return pairs(method.replace(motif_weight=0)) + method.options["motif_weight"] * pairs("tfidf")


@cache
def maps_without(method):
    """For each family, the MAP of the collection that lacks it. Ties go by collection order."""
    order = np.argsort(-scores(method), kind="stable")
    ranked = FAMILIES[order[order != np.arange(len(order))[:, None]].reshape(len(order), -1)]
    right, maps = ranked == FAMILIES[:, None], {}
    for family in set(TUNES.titles):
        places = np.maximum((ranked != family).cumsum(axis=1), 1)
        precisions = (right * right.cumsum(axis=1) / places).sum(axis=1) / right.sum(axis=1)
        maps[family] = precisions[family != FAMILIES].mean()
    return maps


def fit(start, merit):
    """Move one option at a time to its best value, until none moves."""
    best, before = start, None
    while best != before:
        before = best
        for name, values in VALUES.items():
            best = max([best, *(best.replace(**{name: value}) for value in values)], key=merit)
    return best


def held_out(start):
    fits = {f: fit(start, lambda m, f=f: maps_without(m)[f]) for f in dict.fromkeys(TUNES.titles)}
    for method, count in Counter(fits.values()).most_common():
        print(f"  {count:2} folds: {method}")
    rows = (scores(fits[family])[k] for k, family in enumerate(TUNES.titles))
    return Retrieval.of(enumerate(rows), TUNES.titles)


def cross_validate(essen):
    def on_essen(weight):
        return ms.evaluate_families(ms.Index(essen, ms.method("family", motif_weight=weight))).map

    weight = max((0, 0.25, 0.5, 1, 2), key=on_essen)
    print(f"The weight of motifs, fitted on Essen's namesakes: {weight}")
    for each in weight, 0:
        start = START.replace(motif_weight=each)
        print(f"Held out, motif_weight={each}:", held_out(start), flush=True)


def bare(tunes):
    return [tune.replace(beat_strengths=None, phrase_positions=None) for tune in tunes]


def compare(essen):
    def row(label, tunes, method):
        results = (ms.evaluate_families(ms.Index(tunes(c), method)) for c in (TUNES, essen))
        return [label, *(figure for r in results for figure in (r.map, r.nearest))]

    rows = [row(name, list, name) for name in ("family", "global", "tfidf", "shape")]
    rows.append(row("family, estimating", bare, "family"))
    rows.append(row("family, no beat or phrase", bare, ms.method("family", trust=0)))
    print(ms.Table(["defaults", "MTC-ANN MAP", "nearest", "Essen MAP", "nearest"], rows))


def milliseconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return f"{1000 * min(times):.1f} ms"


def speed():
    """Biopython has the easier task: one feature, in one key."""
    essen = ms.load_collection("essen")
    query, index = essen[5][:50], ms.Index(essen, "family", threads=1)
    peer = Align.PairwiseAligner(mismatch_score=-1, open_gap_score=-1.1, extend_gap_score=-0.3)
    ours, *theirs = (tune.pitches.astype(np.int32) for tune in (query, *essen))
    print("A 50-note query on essen:", milliseconds(lambda: index.scores(query)))
    print("  Biopython:", milliseconds(lambda: [peer.score(ours, tune) for tune in theirs]))
    print("All pairs of MTC-ANN:", milliseconds(lambda: ms.all_pairs(TUNES), 2))


if __name__ == "__main__":
    related = namesakes(ms.load_collection("essen"), 3, 31)
    if "--quick" not in sys.argv:
        cross_validate(related)
    compare(related)
    speed()
