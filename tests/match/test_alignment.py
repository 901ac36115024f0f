"""The engine against brute force, published tables and other libraries."""

from itertools import groupby, islice, pairwise, product

import pytest
from Bio.Align import PairwiseAligner
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq, Levenshtein

import melsim_core as ms
from tests.melodies import aligners, letters, melodies


def test_the_lectures_matrix():
    method = ms.method("substring", features="pitch", match=1, mismatch=-1, gap=-1)
    alignment = method.align(ms.parse_melody("A G F C"), ms.parse_melody("C4 D4 A4 G4 E4 C4 D4 G4"))
    assert alignment.matrix.T.tolist() == [
        [0, -1, -2, -3, -4],
        [0, -1, -2, -3, -2],
        [0, -1, -2, -3, -3],
        [0, 1, 0, -1, -2],
        [0, 0, 2, 1, 0],
        [0, -1, 1, 1, 0],
        [0, -1, 0, 0, 2],
        [0, -1, -1, -1, 1],
        [0, -1, 0, -1, 0],
    ]
    assert (alignment.score, alignment.path) == (2, [(0, 2), (1, 3), (2, 4), (3, 5), (4, 6)])
    assert alignment.predecessors(2, 1) == [(1, 0), (1, 1)]


def scripts(m, n):
    """Every way to use up m query and n tune elements: Pair, Insert, Delete."""
    if not m and not n:
        yield ""
    for move, down, along in ("P", 1, 1), ("I", 1, 0), ("D", 0, 1):
        if m >= down and n >= along:
            yield from (script + move for script in scripts(m - down, n - along))


def script_score(script, query, tune, o):
    query, tune, total = iter(query), iter(tune), 0
    for move, run in groupby(script):
        total += o["gap_open"] * (move != "P")
        for _ in run:
            a, b = move != "D" and next(query), move != "I" and next(tune)
            wrong = min(abs(a - b), o["reach"]) / o["reach"]
            pair = o["match"] + wrong * (o["mismatch"] - o["match"])
            total += {"P": pair, "I": o["insertion"], "D": o["deletion"]}[move]
    return total


def stretches(values):
    return [values[a:b] for a in range(len(values) + 1) for b in range(a, len(values) + 1)]


@settings(max_examples=300)
@given(aligners(features="pitch"), melodies(4), melodies(4))
def test_scores_equal_brute_force(method, query, tune):
    q, t, sign = query.pitches.tolist(), tune.pitches.tolist(), -1 if method.costs else 1
    queries = stretches(q) if method.name == "local" else [q]
    tunes = stretches(t) if method.name in ("local", "substring") else [t]
    best = max(
        sign * script_score(script, a, b, method.options)
        for a, b in product(queries, tunes)
        for script in scripts(len(a), len(b))
    )
    assert method.align(query, tune).score == pytest.approx(best, abs=1e-8)


@given(melodies(4), melodies(4), st.sampled_from([0, -1]), st.sampled_from([0, -1, -2]))
def test_every_tied_path_is_found_once(query, tune, opening, mismatch):
    method = ms.method("global", features="pitch", gap_open=opening, mismatch=mismatch)
    alignment = method.align(query, tune)
    expected = [
        script
        for script in scripts(len(query), len(tune))
        if script_score(script, query.pitches, tune.pitches, method.options) == alignment.score
    ]
    move = {"match": "P", "substitution": "P", "insertion": "I", "deletion": "D"}
    found = [
        "".join(move[s.kind] * len(alignment.crossed(s)) for s in path)
        for path in alignment.tracebacks()
    ]
    assert sorted(found) == sorted(expected)


@settings(max_examples=300)
@given(aligners(), melodies(), melodies())
def test_a_paths_steps_add_up_to_its_score(method, query, tune):
    alignment = method.align(query, tune)
    for steps in islice(alignment.tracebacks(), 5):
        total = sum(step.gain for step in steps)
        assert (-total if method.costs else total) == pytest.approx(alignment.score, abs=1e-8)
        assert all(a.cell == b.source for a, b in pairwise(steps))
    moves = {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(alignment.path)}
    assert moves <= {(1, 1), (1, 0), (0, 1)}


@given(melodies(30), melodies(30), *[st.integers(1, 5)] * 3)
def test_edit_and_lcs_agree_with_rapidfuzz(query, tune, insertion, deletion, mismatch):
    q, t = letters(query.pitches), letters(tune.pitches)
    edit = ms.method(
        "edit", features="pitch", insertion=insertion, deletion=deletion, mismatch=mismatch
    )
    distance = Levenshtein.distance(q, t, weights=(deletion, insertion, mismatch))
    assert edit.align(query, tune).matrix[-1, -1] == distance == -edit.align(query, tune).score
    assert ms.method("lcs", features="pitch").align(query, tune).score == LCSseq.similarity(q, t)


@given(melodies(20, 2), melodies(40, 2))
def test_substring_agrees_with_edlib(query, tune):
    edlib = pytest.importorskip("edlib")
    found = edlib.align(letters(ms.represent(query)), letters(ms.represent(tune)), mode="HW")
    assert ms.method("substring", match=0).align(query, tune).score == -found["editDistance"]


@given(st.sampled_from(["global", "local"]), melodies(25, 1), melodies(25, 1), st.data())
def test_affine_gaps_agree_with_biopython(mode, query, tune, data):
    insertion, deletion, opening = (data.draw(st.sampled_from([-0.2, -0.6, -2])) for _ in range(3))
    peer = PairwiseAligner(mode=mode, match_score=2, mismatch_score=-1.5)
    peer.open_insertion_score, peer.extend_insertion_score = opening + insertion, insertion
    peer.open_deletion_score, peer.extend_deletion_score = opening + deletion, deletion
    gaps = {"insertion": insertion, "deletion": deletion, "gap_open": opening}
    ours = ms.method(mode, features="pitch", match=2, mismatch=-1.5, **gaps).align(query, tune)
    assert ours.score == pytest.approx(peer.score(letters(tune.pitches), letters(query.pitches)))


def test_paired_features_add_with_a_weight_on_rhythm():
    method = ms.method("global", features="interval+ioi", rhythm_weight=0.3, gap=-9)
    query, tune = ms.parse_melody("C:9 D E:2 G"), ms.parse_melody("D E F#:1 G")
    assert [step.gain for step in method.align(query, tune).steps] == [1.3, 0.7, -0.7]


def test_decimal_costs_tie_exactly():
    method = ms.method("edit", features="pitch", mismatch=0.3, insertion=0.1, deletion=0.2)
    alignment = method.align(ms.Melody([60]), ms.Melody([62]))
    assert alignment.predecessors(1, 1) == [(0, 0), (0, 1), (1, 0)]
    assert alignment.score == -0.3


def test_a_matrix_past_the_limit_is_refused():
    long = ms.Melody([60] * 8000)
    with pytest.raises(ms.InputError, match="50,000,000 cells"):
        ms.method("edit").align(long, long)
