from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.search.singer import ERRORS, KINDS
from tests.melodies import melodies

TUNE = ms.load_collection("songbook")["jasmine-flower"][:16]
PERFECT = replace(ms.Singer().scaled(0), notes=16)


def sung(seed=0, **rates):
    return replace(PERFECT, **rates).sing(TUNE, seed)


def test_a_perfect_singer_changes_only_key_and_tempo():
    for seed in range(5):
        query = sung(seed)
        assert ms.represent(query.melody, "interval") == ms.represent(TUNE, "interval")
        assert ms.represent(query.melody, "ioi_ratio") == ms.represent(TUNE, "ioi_ratio")
        assert (query.answers, query.errors) == (("jasmine-flower",), ())


@pytest.mark.parametrize("seed", range(5))
def test_local_errors_touch_one_note_and_lasting_ones_all_that_follow(seed):
    clean = sung(seed).melody
    for error, column, lasting in [
        ("pitch", "pitches", False),
        ("rhythm", "durations", False),
        ("modulation", "pitches", True),
        ("tempo", "durations", True),
    ]:
        query = sung(seed, **{error: 0.3})
        change = np.round(getattr(query.melody, column) / getattr(clean, column), 9) - 1
        if column == "pitches":
            change = query.melody.pitches - clean.pitches
        where = np.flatnonzero(np.diff(change, prepend=0) if lasting else change)
        assert query.errors == tuple((error, note) for note in where)


@pytest.mark.parametrize(("error", "sign"), [("insertion", 1), ("deletion", -1)])
def test_insertions_and_deletions_change_the_count_and_keep_the_time(error, sign):
    query = sung(**{error: 0.4})
    assert len(query.melody) == len(TUNE) + sign * len(query.errors) != len(TUNE)
    assert query.melody.durations.sum() == pytest.approx(sung().melody.durations.sum())


def test_errors_come_at_their_rates():
    for error in ERRORS:
        count = sum(len(sung(seed, **{error: 0.2}).errors) for seed in range(200))
        assert count / 200 / len(TUNE) == pytest.approx(0.2, abs=0.03)


@given(melodies(30, 1), st.sampled_from(KINDS), st.integers(0, 99), st.sampled_from([0, 1, 99]))
def test_any_tune_can_be_sung_and_the_seed_fixes_the_result(tune, kind, seed, times):
    singer = ms.Singer().scaled(times)
    assert singer.sing(tune, seed, kind) == singer.sing(tune, seed, kind)
    assert len(singer.sing(tune, seed, kind).melody) >= 1


def test_the_classes_come_in_their_shares_and_differ_in_difficulty():
    songs = ms.load_collection()
    mixed = Counter(q.kind for q in PERFECT.queries(songs, 400, kinds={"good": 3, "unknown": 1}))
    assert 80 < mixed["unknown"] < 120
    index = ms.Index(songs)
    mrr = {kind: ms.evaluate(index, PERFECT.queries(songs, 100, kinds=kind)).mrr for kind in KINDS}
    assert mrr["good"] > 0.9 > max(mrr["partial"], mrr["reordered"])
    assert min(mrr["partial"], mrr["reordered"]) > mrr["unknown"] == 0


def test_the_default_queries_tell_methods_apart():
    songs = ms.load_collection()
    methods = ["edit", ms.method("local", features="contour"), "local"]
    methods.append(ms.method("local", features="interval+log_ioi_ratio", reach=3))
    results = ms.sweep(songs, methods, ms.Singer().queries(songs))
    for worse, better in zip(results, results[1:], strict=False):
        assert ms.compare(worse, better).interval()[0] > 0
    assert results.best.mrr < 0.9


@pytest.mark.parametrize("rates", [{"pitch": 2}, {"tempo": float("nan")}, {"notes": 1}])
def test_bad_rates(rates):
    with pytest.raises(ms.InputError, match="singer"):
        ms.Singer(**rates)
