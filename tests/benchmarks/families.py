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
# Pitch keeps its weight of 1, which sets the scale. Between whole tunes a change in `match` is
# the same as half that change in `gap`, so it stays as it is too.
VALUES = {
    "rhythm_weight": (0, 0.2, 0.4, 0.7, 1, 1.6),
    "beat_weight": (0, 0.4, 0.8, 1, 1.6),
    "phrase_weight": (0, 0.5, 1, 1.6, 2.4),
    "motif_weight": (0, 0.25, 0.5, 1, 2),
    "gap": (-0.1, -0.3, -0.5, -1),
    "gap_open": (0, -0.5, -0.8, -1.4, -2),
}
START = ms.method("family", **{name: 1 if "weight" in name else -0.5 for name in VALUES})
pairs = cache(partial(ms.all_pairs, TUNES))


def scores(method):
    """The method's scores, from two parts that many settings share."""
    return pairs(method.replace(motif_weight=0)) + method.options["motif_weight"] * pairs("tfidf")


@cache
def merits(method):
    """For each family, MAP plus nearest neighbour in the collection that lacks it."""
    order = np.argsort(-scores(method), kind="stable")
    ranked = FAMILIES[order[order != np.arange(len(order))[:, None]].reshape(len(order), -1)]
    right, sums = ranked == FAMILIES[:, None], {}
    for family in set(TUNES.titles):
        places = np.maximum((ranked != family).cumsum(axis=1), 1)
        precisions = (right * right.cumsum(axis=1) / places).sum(axis=1) / right.sum(axis=1)
        firsts = (right & (places == 1)).any(axis=1)
        sums[family] = (precisions + firsts)[family != FAMILIES].mean()
    return sums


def fit_without(family):
    """Move one option at a time to its best value, until none moves."""
    best, before = START, None
    while best != before:
        before = best
        for name, values in VALUES.items():
            tried = [best, *(best.replace(**{name: value}) for value in values)]
            best = max(tried, key=lambda method: merits(method)[family])
    return best


def cross_validate():
    fits = {family: fit_without(family) for family in dict.fromkeys(TUNES.titles)}
    for method, count in Counter(fits.values()).most_common():
        print(f"{count:2} folds: {method}")
    rows = (ms.Index(TUNES, fits[tune.title]).scores(tune) for tune in TUNES)
    print("Held out:", Retrieval.of(enumerate(rows), TUNES.titles), flush=True)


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
    if "--quick" not in sys.argv:
        cross_validate()
    compare(namesakes(ms.load_collection("essen"), 3, 31))
    speed()
