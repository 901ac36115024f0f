"""One query against a collection, on one thread, beside other libraries. The scores must agree."""

from functools import partial
from statistics import median

import edlib
import numpy as np
import pyopal
from Bio.Align import PairwiseAligner, substitution_matrices
from dtaidistance import dtw
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scoring_matrices import ScoringMatrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel

import melsim_core as ms
from tests.benchmarks.common import fastest, figure, openings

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
    """For each job: its name, our method, the peer's name, and the peer's scores for a query."""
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
        ("Local alignment", "local", "pyopal", lambda q, _: opal.align(q, database)),
        ("Edit distance", "edit", "RapidFuzz", fuzz()),
        (
            "Weighted edit distance",
            ms.method("edit", deletion=2, mismatch=2),
            "RapidFuzz",
            fuzz(weights=(2, 1, 2)),
        ),
        (
            "Substring search",
            ms.method("substring", match=0),
            "edlib",
            lambda q, _: [-edlib.align(q, t, "HW")["editDistance"] for t in texts],
        ),
        (
            "Your own `substitution`",
            ms.method("local", substitution=near_miss, gap=-2),
            "Biopython",
            lambda q, _: [bio.score(t, q) for t in texts],
        ),
        ("DTW", ms.method("dtw", features="pitch"), "dtaidistance", warped),
    ]


def aligning(tunes, job, method, name, peer):
    index = ms.Index(tunes, method, threads=1)

    def race(query):
        ours, scores = fastest(index.scores, query)
        theirs, expected = fastest(peer, letters(query), query.pitches.astype(float), runs=3)
        assert scores.tolist() == [getattr(score, "score", score) for score in expected], job
        return ours, theirs

    return row(job, name, race)


def ranking(tunes):
    """The top ten by TF-IDF. We start from the notes and end with melodies; the peers need not."""
    index = ms.Index(tunes, "tfidf", threads=1)
    n, texts = index.method.options["n"], [letters(tune) for tune in tunes]
    model = TfidfVectorizer(analyzer="char", ngram_range=(n, n), smooth_idf=False).fit(texts)
    model.idf_ = model.idf_ - 1  # the lecture's idf has no added 1
    vectors = model.transform(texts)
    postings = vectors.T.tocsr()

    def top(peer, *arguments):
        scores = peer(*arguments)[0]
        return np.sort(scores[np.argpartition(-scores, 10)[:10]])[::-1]

    def race(peer, query):
        ours, hits = fastest(index.search, query, runs=30)
        text = letters(query)
        theirs, expected = fastest(top, peer, text, model.transform([text]), runs=30)
        np.testing.assert_allclose([hit.score for hit in hits], expected, atol=1e-9)
        return ours, theirs

    peers = {
        "scikit-learn's `linear_kernel`": lambda _, vector: linear_kernel(vector, vectors),
        "`transform`, then postings": lambda text, _: (
            model.transform([text]) @ postings
        ).toarray(),
        "Postings alone": lambda _, vector: (vector @ postings).toarray(),
    }
    return [row("TF-IDF, top ten", name, partial(race, peer)) for name, peer in peers.items()]


def row(job, peer, race):
    cells = [job, peer]
    for notes in 20, 8, 60:
        ours, theirs = np.transpose([race(narrowed(query)) for query in openings(notes)])
        cells += [figure(median(ours)), figure(median(theirs))] * (notes == 20)
        cells.append(figure(median(theirs / ours)) + "×")
    return cells


def tables():
    header = ["Job", "Peer", "Ours, ms", "Its, ms", "Faster, 20 notes", "8 notes", "60 notes"]
    for name, sources in ("essen", ["essen"]), ("dances", ["oneills", "ryans", "airds"]):
        tunes = ms.Collection(narrowed(t) for each in sources for t in ms.load_collection(each))
        rows = [*(aligning(tunes, *job) for job in jobs(tunes)), *ranking(tunes)]
        yield name, ms.Table(header, rows)
