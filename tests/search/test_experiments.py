from threading import Event

import pytest

import melsim_core as ms
from melsim_core.search import evaluation
from melsim_core.search.lecture import lecture_tables

SONGS = ms.load_collection("songbook")
QUERIES = ms.Singer().scaled(2).queries(SONGS, 60)


@pytest.mark.parametrize("threads", [1, 3])
def test_evaluation_equals_searching_one_by_one(threads):
    index = ms.Index(SONGS, "local", threads)
    ranks = [ms.rank_of(index.scores(q.melody), SONGS.position(q.answers[0])) for q in QUERIES]
    result = ms.evaluate(index, QUERIES)
    assert (list(result.ranks), result.mrr, result.complete) == (ranks, ms.mrr(ranks), True)
    assert result.interval()[0] < result.mrr < result.interval()[1]
    assert result.interval(top=3)[0] < result.top(3) < result.interval(top=3)[1]
    assert "60 simulated queries" in repr(result)


def test_evaluation_reports_as_it_goes_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(evaluation, "REPORT_EVERY", -1)
    index, cancel, seen = ms.Index(SONGS, threads=1), Event(), []

    def report(partial):
        seen.append(len(partial.ranks))
        if len(seen) == 3:
            cancel.set()

    result = ms.evaluate(index, QUERIES, report, cancel)
    assert (seen, result.complete) == ([1, 2, 3], False)
    assert result.ranks == ms.evaluate(index, QUERIES).ranks[:3]
    assert "3 of 60" in repr(result)


def test_an_answer_must_be_in_the_collection():
    with pytest.raises(ms.InputError, match="No tune has the id 'twinkel'"):
        ms.evaluate(ms.Index(SONGS), [ms.Query(SONGS[0], "twinkel")])
    with pytest.raises(ms.InputError, match="Query"):
        ms.evaluate(ms.Index(SONGS), [SONGS[0]])


def test_a_sweep_evaluates_every_setting():
    results = ms.sweep(SONGS, ms.grid("local", gap=[-0.1, -2], reach=[1, 3]), QUERIES)
    alone = ms.evaluate(ms.Index(SONGS, ms.method("local", gap=-2, reach=3)), QUERIES)
    assert results[3].ranks == alone.ranks
    assert results.best.mrr == max(row["MRR"] for row in results.table().records())
    assert results.table().rows[3][0] == "local insertion=-2 deletion=-2 reach=3"


def test_a_split_keeps_each_tune_on_one_side():
    queries = [*ms.Singer().queries(SONGS[:10], 40), ms.Query(SONGS[0], SONGS.ids[:3])]
    for seed in range(5):
        tuning, held_out = ms.split(queries, 0.25, seed)
        assert sorted(map(id, tuning + held_out)) == sorted(map(id, queries))
        ours, theirs = ({id for q in side for id in q.answers} for side in (tuning, held_out))
        assert not ours & theirs
        assert len(theirs) in (2, 4)
    with pytest.raises(ms.InputError, match="one side empty"):
        ms.split(queries[:1])


def test_a_paired_comparison():
    before, after = ms.sweep(SONGS, ["edit", "local"], QUERIES)
    change = ms.compare(before, after)
    assert change.difference == pytest.approx(after.mrr - before.mrr)
    assert change.rose == sum(after.reciprocal_ranks > before.reciprocal_ranks) > change.fell
    assert change.interval()[0] > 0
    assert ms.compare(after, after).interval() == (0, 0)
    with pytest.raises(ms.InputError, match="different queries"):
        ms.compare(before, ms.evaluate(ms.Index(SONGS), QUERIES[::-1]))


def test_the_lectures_tables_pair_each_figure_with_its_setting():
    features, costs = lecture_tables(SONGS, QUERIES)
    method = ms.method("substring", features="interval+log_ioi_ratio", insertion=-0.4, deletion=-2)
    assert costs.rows[9][:4] == ["0.4", "2.0", 0.2323, ms.sweep(SONGS, [method], QUERIES)[0].mrr]
    assert features.rows[5][3] == costs.rows[1][3]
