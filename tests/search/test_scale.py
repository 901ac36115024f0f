"""Large collections, other processes, and stopping."""

import _thread
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from threading import Event

import numpy as np
import pytest
from distributed import Client, LocalCluster

import melsim_core as ms
from melsim_core.collection import Notes
from melsim_core.search import threads

SONGS = ms.load_collection("songbook")
QUERIES = ms.Singer().scaled(2).queries(SONGS, 30)
METHODS = [*ms.grid("local", gap=[-0.5, -2]), "tfidf", "pitchderiv"]


@pytest.fixture(scope="module")
def dask():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client.get_executor()


def test_a_sweep_on_dask_equals_one_in_this_process(dask):
    methods = [*METHODS, ms.method("local", substitution=lambda a, b: 2 - abs(a - b))]
    reported = []
    results = ms.sweep(SONGS, methods, QUERIES, reported.append, executor=dask)
    assert results == reported == ms.sweep(SONGS, methods, QUERIES)


def test_all_pairs_on_dask_equal_those_in_this_process(dask):
    assert ms.all_pairs(SONGS, "family", dask).tolist() == ms.all_pairs(SONGS, "family").tolist()


def test_a_workers_error_reaches_the_caller(dask):
    with pytest.raises(ms.InputError, match="No tune has the id 'nowhere'"):
        ms.sweep(SONGS, ["local"], [ms.Query(SONGS[0], "nowhere")], executor=dask)


def test_a_sweep_on_a_process_pool_equals_one_in_this_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert ms.sweep(SONGS, METHODS, QUERIES, executor=pool) == ms.sweep(SONGS, METHODS, QUERIES)


@pytest.mark.parametrize("stop", ["cancel", "interrupt"])
def test_stopping_drops_the_jobs_that_have_not_begun(stop):
    cancel, release, begun = Event(), Event(), []

    def job(number):
        begun.append(number)
        cancel.set() if stop == "cancel" else _thread.interrupt_main()
        release.wait(60)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(Event().wait, 0.2)  # holds the worker while the jobs are handed in
        try:
            results = list(threads.farmed_out(pool, job, range(50), cancel))
        except KeyboardInterrupt:
            results = "interrupted"
        release.set()
    assert (results, begun) == ([] if stop == "cancel" else "interrupted", [0])


def test_an_interrupt_does_not_wait_for_other_threads():
    release, finished = Event(), Event()

    def work(part):
        if part == 0:
            raise KeyboardInterrupt
        release.wait(60)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        threads.share(work, 2)
    assert not finished.is_set()
    release.set()


@pytest.mark.parametrize("cores", [1, 3])
def test_a_scan_in_many_parts_equals_one_in_a_single_part(monkeypatch, cores):
    index = ms.Index(ms.load_collection("essen")[::10], threads=cores)
    expected = index.scores(QUERIES[0].melody)
    monkeypatch.setattr(threads, "CELLS_PER_THREAD", 1)
    monkeypatch.setattr(threads, "CELLS_AT_ONCE", 10_000)
    assert index.scores(QUERIES[0].melody).tolist() == expected.tolist()


def test_a_cancelled_scan_stops_part_way(monkeypatch):
    monkeypatch.setattr(threads, "CELLS_AT_ONCE", 10_000)
    lanes, cancel, parts = ms.Index(ms.load_collection("essen"), "hmm").prepared, Event(), []
    with threads.until(cancel):
        threads.scan_in_parts(lambda part: (parts.append(part), cancel.set()), lanes, 9, 1)
        pytest.fail("the block went on")
    assert len(parts) == 1
    threads.scan_in_parts(parts.append, lanes, 9, 1)  # outside the block, nothing is cancelled
    assert sum(len(part.starts) for part in parts[1:]) == len(lanes.starts)


def test_notes_survive_joining_and_batching():
    tunes = [
        ms.Melody([60, 62]),
        ms.Melody([]),
        ms.Melody([60.25, 61], [1 / 3, 2], beat_strengths=[1, 0.5]),
        ms.Melody([127]),
    ]
    whole = ms.Collection(iter(tunes))
    again = ms.Collection.from_notes(Notes.joined(whole.notes.batches(3)), whole.labels)
    assert list(whole) == list(again) == tunes
    assert [tune.beat_strengths is None for tune in again] == [True, True, False, True]


def test_a_collection_from_a_generator_is_never_held_as_melodies():
    tune, count = ms.Melody(np.arange(50) + 30), 3000
    tracemalloc.start()
    tunes = ms.Collection(tune.transposed(k % 12) for k in range(count))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(tunes) == count and peak < 1500 * count


def test_evaluation_keeps_no_scores():
    index = ms.Index(ms.load_collection("essen"), threads=1)
    queries = ms.Singer().queries(index.collection, 200)
    ms.evaluate(index, queries[:1])
    tracemalloc.start()
    ms.evaluate(index, queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(queries) * len(index.collection)  # less than a byte for each pair
