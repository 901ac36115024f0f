import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.cli import main
from melsim_core.course import stored
from melsim_core.search.methods.probabilistic import GUESSED
from melsim_core.search.mistakes import SETTINGS, Mistakes
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
LEARNED = ms.method("probabilistic")
NOTHING = Mistakes(*map(np.zeros, Mistakes.shapes.values()))

methods = st.builds(
    LEARNED.replace,
    smoothing=st.sampled_from([0, 1, 300]),
    rhythm_weight=st.sampled_from([0, 1, 100]),
    insertion=st.sampled_from([None, 0, -3]),
    deletion=st.sampled_from([None, 0, -1000]),
    model=st.sampled_from([None, NOTHING]),
)


def nonzero(counts, step=1):
    return {(k - len(counts) // 2) * step: counts[k] for k in np.flatnonzero(counts)}


@given(methods, melodies(), st.lists(melodies(20), min_size=1, max_size=5))
def test_the_scan_equals_the_single_matrix(method, query, tunes):
    alignments = [method.align(query, tune) for tune in tunes]
    assert ms.Index(tunes, method).scores(query).tolist() == [a.score for a in alignments]
    for alignment in alignments:
        assert sum(step.gain for step in alignment.steps) == pytest.approx(alignment.score)


def stories(query, tune):
    """The odds of every way to sing the query from the tune's start, straight from the counts."""
    m = LEARNED.model
    inserted, deleted, paired = m.inserted_intervals, m.deleted_intervals, m.paired_intervals
    extra, usual = ((c.sum() + 1) / (c.sum() + paired.sum() + 2) for c in (inserted, deleted))

    def p(intervals, rhythms, interval, rhythm):
        bins = (intervals, round(interval) + 12), (rhythms, round(2 * rhythm) + 6)
        return math.prod((c[min(max(k, 0), len(c) - 1)] + 1) / sum(c + 1) for c, k in bins)

    if not query:
        return [1]
    chance = p(m.sung_intervals, m.sung_rhythms, *query[0])
    odds = extra * p(inserted, m.inserted_rhythms, *query[0]) / chance
    found = [odds * rest for rest in stories(query[1:], tune)]
    if tune:
        k = tune[0][0] + 12
        skip = (deleted[k] + 2 * usual) / (deleted[k] + paired[k] + 2)
        error = p(m.pitch_errors, getattr(m, tune[0][2]), *np.subtract(query[0], tune[0][:2]))
        odds = (1 - extra) * (1 - skip) * error / chance
        found += [skip * rest for rest in stories(query, tune[1:])]
        found += [odds * rest for rest in stories(query[1:], tune[1:])]
    return found


@pytest.mark.parametrize("seed", range(20))
def test_the_score_is_the_log_odds_of_the_likeliest_story(seed):
    random = np.random.default_rng(seed)
    pair = [
        ms.Melody(random.choice([60, 60, 62, 67], n), random.choice([0.5, 1, 2], n)) for n in (4, 6)
    ]
    query, tune = (ms.represent(melody, "interval+log_ioi_ratio") for melody in pair)
    repeats = [False, *(interval == 0 for interval, _ in tune), False]
    tune = [(*t, SETTINGS[repeats[k] + 2 * repeats[k + 2]]) for k, t in enumerate(tune)]
    best = max(odds for start in range(len(tune) + 1) for odds in stories(query, tune[start:]))
    alignment = LEARNED.align(*pair)
    assert alignment.score == pytest.approx(math.log2(best), abs=0.05 * (len(alignment.steps) + 1))


def test_an_interval_between_two_bins_scores_between_them():
    tune = ms.Melody([60, 62])
    right, between, wrong = (LEARNED.align(ms.Melody([60, p]), tune).score for p in (62, 61.5, 61))
    assert right != wrong and between == pytest.approx((right + wrong) / 2, abs=0.1)


def test_key_and_tempo_do_not_matter():
    index, query = ms.Index(SONGS, LEARNED), SONGS["greensleeves"][3:15]
    assert index.scores(query).tolist() == index.scores(query.transposed(5).faster(1.5)).tolist()


def test_a_long_query_on_several_threads_does_not_overflow():
    tunes, query = ms.load_collection("essen")[::8], ms.Melody([40, 90] * 1000)
    scores = ms.Index(tunes, LEARNED.replace(insertion=-20), threads=3).scores(query)
    assert scores.max() < -(2**15) / 10
    assert scores[5] == LEARNED.replace(insertion=-20).align(query, tunes[5]).score


def test_each_mistake_is_counted_in_its_bin():
    tune = ms.Melody([60, 62, 67, 67, 64, 71, 65, 66, 60])
    sharp = ms.Melody([60, 62, 67, 67, 65, 71, 65, 66, 60])
    merged = ms.Melody([60, 62, 67, 64, 71, 65, 66, 60])
    split = ms.Melody([60, 62, 67, 67, 64, 71, 71, 65, 66, 60])
    octave = ms.Melody([60, 62, 67, 67, 64, 71, 79, 80, 74], [1] * 8 + [2])
    counts = Mistakes.counted([(q, tune) for q in (sharp, merged, split, octave)], GUESSED)
    assert nonzero(counts.pitch_errors) == {-1: 1, 0: 28, 1: 1, 12: 1}
    assert nonzero(counts.rhythm_errors, 0.5) == {0: 22, 1: 1}
    assert nonzero(counts.rhythm_after_repeat) == nonzero(counts.rhythm_before_repeat) == {0: 4}
    assert nonzero(counts.deleted_intervals) == nonzero(counts.inserted_intervals) == {0: 1}
    assert (counts.paired_intervals.sum(), counts.sung_intervals.sum()) == (31, 32)


def test_learning_recovers_a_simulated_singers_habits():
    singer = replace(ms.Singer().scaled(0), modulation=0.2, merging=0.4, spread=0)
    model = LEARNED.fitted(SONGS, singer.queries(SONGS, 200, kinds="good"), 3, afresh=True).model
    errors = model.pitch_errors / model.pitch_errors.sum()
    assert errors[11:14] == pytest.approx([0.1, 0.8, 0.1], abs=0.03)
    deleted = model.deleted_intervals / (model.deleted_intervals + model.paired_intervals + 1)
    assert deleted[12] == pytest.approx(0.4, abs=0.1) and np.delete(deleted, 12).max() < 0.05


def test_refitting_helps_a_singer_who_is_unlike_the_others():
    tunes, singer = ms.load_collection("essen")[::8], ms.Singer(jitter=1, notes=12)
    own, others = (singer.queries(tunes, n, seed, "good") for n, seed in ((15, 0), (150, 1)))
    results = ms.sweep(tunes, [LEARNED, LEARNED.fitted(tunes, own)], others)
    assert ms.compare(*results).interval()[0] > 0


def test_a_model_from_recordings_is_saved_and_used_on_the_command_line(tmp_path, capsys):
    ids = "twinkle", "amazing-grace"
    hums = [ms.Query(ms.track_pitch(ms.synthesise_hum(SONGS[id])), id) for id in ids]
    mine, path = LEARNED.fitted(SONGS, hums), tmp_path / "mine.json"
    mine.model.save(path)
    assert ms.method("probabilistic", model=path).model == mine.model != LEARNED.model
    assert pickle.loads(pickle.dumps(mine)) == mine
    assert ms.Index(SONGS, mine).search(hums[1].melody)[0].melody.id == "amazing-grace"
    notes = ms.format_melody(SONGS["ode-to-joy"][:12])
    assert not main(["search", notes, "-c", "songbook", "-m", f"probabilistic model={path}"])
    assert "Ode to Joy" in capsys.readouterr().out.splitlines()[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"smoothing": -1}, "smoothing is -1"),
        ({"gap": 2}, "insertion is 2"),
        ({"rhythm_weight": math.nan}, "finite"),
        ({"model": 3}, "model is 3"),
        ({"model": "nowhere.json"}, "no file"),
        ({"model": __file__}, "not a model"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ms.InputError, match=message):
        LEARNED.replace(**options)


def test_bad_examples_are_named():
    tune = SONGS["twinkle"]
    for queries, message in (
        ([tune], "Query"),
        ([ms.Query(tune, ())], "nothing to learn"),
        ([ms.Query(tune, "twinkel")], "No tune has the id"),
    ):
        with pytest.raises(ms.InputError, match=message):
            LEARNED.fitted(SONGS, queries)


def test_the_shipped_counts_come_from_the_tuning_singers_and_serve_the_others(real_data):
    folder = real_data / "mir-qbsh"
    assert LEARNED.fitted(*ms.load_mir_qbsh(folder, "tuning"), afresh=True).model == LEARNED.model
    songs, queries = ms.load_mir_qbsh(folder, "held-out")
    mrr = ms.evaluate(ms.Index(songs, LEARNED), queries).mrr
    assert mrr >= 0.8
    assert mrr == pytest.approx(stored("costs_on_hums")["results"].rows[-1][1], abs=0.005)
