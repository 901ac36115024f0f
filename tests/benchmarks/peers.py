"""One query against Essen, on one thread, beside other libraries. The scores must agree.

uv run --group benchmark python -m tests.benchmarks.peers
"""

import time
from statistics import median

import edlib
import numpy as np
import pyopal
from Bio.Align import PairwiseAligner, substitution_matrices
from dtaidistance import dtw
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scoring_matrices import ScoringMatrix

import melsim_core as ms

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # pyopal takes few letters, so leaps stop at an octave


def letters(melody):
    return "".join(ALPHABET[step + 12] for step in ms.represent(melody))


def narrowed(melody):
    steps = np.diff(melody.pitches).clip(-12, 12)
    pitches = np.append(0, steps.cumsum())
    return ms.Melody(pitches + 64 - (pitches.max() + pitches.min()) // 2)


def near_miss(a, b):
    return max(2 - abs(a - b), -2)


def jobs(tunes):
    """For each job: our method, the peer's name, and its scores for a query."""
    texts, floats = (
        [letters(tune) for tune in tunes],
        [tune.pitches.astype(float) for tune in tunes],
    )
    database = pyopal.Database(texts, alphabet=ALPHABET)
    opal = pyopal.Aligner(ScoringMatrix.from_match_mismatch(2, -1, alphabet=ALPHABET), 1, 1)
    table = [[near_miss(a, b) for b in range(26)] for a in range(26)]
    matrix = substitution_matrices.Array(ALPHABET, 2, np.array(table, float))
    bio = PairwiseAligner(mode="local", substitution_matrix=matrix, gap_score=-2)

    def fuzz(**options):
        scorer = {"scorer": Levenshtein.distance, "scorer_kwargs": options, "dtype": np.int32}
        return lambda q, _: -process.cdist([q], texts, **scorer)[0]

    def warped(_, pitches):
        block = (0, 1), (1, len(floats) + 1)
        options = {"block": block, "compact": True, "parallel": False, "inner_dist": "euclidean"}
        return -np.array(dtw.distance_matrix_fast([pitches, *floats], **options))

    return [
        ("local", "pyopal", lambda q, _: opal.align(q, database)),
        ("edit", "RapidFuzz", fuzz()),
        (ms.method("edit", deletion=2, mismatch=2), "RapidFuzz", fuzz(weights=(2, 1, 2))),
        (
            ms.method("substring", match=0),
            "edlib",
            lambda q, _: [-edlib.align(q, t, "HW")["editDistance"] for t in texts],
        ),
        (
            ms.method("local", substitution=near_miss, gap=-2),
            "Biopython",
            lambda q, _: [bio.score(t, q) for t in texts],
        ),
        (ms.method("dtw", features="pitch"), "dtaidistance", warped),
    ]


def fastest(function, *arguments):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - start)
    return min(times) * 1000, [getattr(score, "score", score) for score in result]


def main():
    tunes = ms.Collection(map(narrowed, ms.load_collection("essen")))
    long = [tune for tune in ms.load_collection("songbook") if len(tune) >= 60][:5]
    rows = []
    for method, name, peer in jobs(tunes):
        index, cells = ms.Index(tunes, method, threads=1), []
        for notes in 20, 8, 60:
            pairs = []
            for query in (narrowed(tune[:notes]) for tune in long):
                ours, scores = fastest(index.scores, query)
                theirs, expected = fastest(peer, letters(query), query.pitches.astype(float))
                assert scores == expected, name
                pairs.append((ours, theirs, theirs / ours))
            ours, theirs, ratio = map(median, zip(*pairs, strict=True))
            cells += [ours, theirs] * (notes == 20) + [f"{ratio:.1f}×"]
        rows.append([index.method.description, name, *cells])
    print(ms.Table(["method", "peer", "our ms", "its ms", "20 notes", "8 notes", "60 notes"], rows))


if __name__ == "__main__":
    main()
