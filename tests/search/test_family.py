from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from Bio import Align
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster

import melsim_core as ms
from melsim_core.cli import main
from melsim_core.collection import Notes
from melsim_core.search.families import evaluate_families, family_tree, namesakes
from melsim_core.search.methods.family import describe
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
tenths = st.integers(0, 30).map(lambda count: count / 10)
methods = st.fixed_dictionaries(
    {
        "phrase_weight": tenths,
        "beat_weight": st.sampled_from([0, 0.7, 0.123]),
        "insertion": tenths.map(np.negative),
        "gap_open": tenths.map(np.negative),
        "keys": st.integers(1, 15),
        "extent": st.sampled_from([None, "whole", "part"]),
    }
).map(lambda options: ms.method("family", **options))


def marked(tune):
    return tune.replace(beat_strengths=0.5 ** (tune.onsets % 2), phrase_positions=tune.onsets % 1)


tunes = melodies(24) | melodies(24).map(marked)


@given(methods, tunes, st.lists(tunes, min_size=1, max_size=4))
def test_the_scan_equals_the_single_matrix(method, query, songs):
    index = ms.Index(songs, method)
    singly = [index.align(query, song).score for song in songs]
    assert index.scores(query) == pytest.approx(singly, abs=1e-8)


def test_and_over_many_blocks_and_threads():
    essen = ms.load_collection("essen")
    index, query = ms.Index(essen, "family", threads=3), essen[int(np.argmax(essen.lengths > 150))]
    singly = [index.align(query, tune).score for tune in essen[::97]]
    assert index.scores(query)[::97] == pytest.approx(singly, abs=1e-8)


def test_the_score_is_biopythons_alignment_of_the_documented_pair_scores():
    query, tune = marked(SONGS["twinkle"]), marked(SONGS["twinkle"][5:].transposed(2))
    ours, theirs = (describe(Notes.of(melody)).symbols for melody in (query, tune))
    weights = {"pitch_weight": 1.2, "rhythm_weight": 0.5, "beat_weight": 0.9, "phrase_weight": 2}
    reach, m, n, scores = np.array([3, 6, 6, 6]), len(query), len(tune), []
    letters = "".join(map(chr, range(256, 256 + m + n)))
    for shift in range(-7, 8):
        apart = np.minimum(abs(ours[:, None] - theirs - [shift, 0, 0, 0]), reach)
        table = Align.substitution_matrices.Array(letters, dims=2)
        np.asarray(table)[:m, m:] = 0.3 + (1 - apart) / reach @ list(weights.values())
        peer = Align.PairwiseAligner(
            substitution_matrix=table, open_gap_score=-1.4, extend_gap_score=-0.4
        )
        scores.append(peer.score(letters[:m], letters[m:]) / ((m + n) / 2))
    method = ms.method("family", **weights, match=0.3, gap=-0.4, gap_open=-1, keys=15)
    assert method.replace(motif_weight=0).align(query, tune).score == pytest.approx(max(scores))
    with_motifs = (
        ms.Index([tune, *map(marked, SONGS[:20])], method),
        ms.Index([tune, *SONGS[:20]], "tfidf"),
    )
    total, cosine = (index.scores(query)[0] for index in with_motifs)
    assert cosine > 0 and total == pytest.approx(max(scores) + 0.5 * cosine)


@given(st.sampled_from(SONGS.ids), st.sampled_from([-12, -5, 0.3, 0.5, 7]), st.floats(0.3, 3))
def test_key_and_tempo_change_nothing(id, semitones, times):
    index, moved = ms.Index(SONGS, "family"), SONGS[id].transposed(semitones).faster(times)
    assert index.scores(moved).tolist() == index.scores(SONGS[id]).tolist()
    assert index.search(moved)[0].melody.id == id


def test_a_short_query_is_a_part_and_is_found_mid_tune():
    index = ms.Index(SONGS, ms.method("family", motif_weight=0))
    queries = [ms.Query(song[9:25].transposed(3), song.id) for song in SONGS if len(song) > 25]
    whole = ms.Index(SONGS, index.method.replace(extent="whole"))
    assert ms.evaluate(index, queries).mrr > 0.95 > ms.evaluate(whole, queries).mrr


def test_a_query_with_marked_phrases_is_sooner_taken_for_a_whole_tune():
    plain = ms.Melody(SONGS["twinkle"].pitches[:24])
    queries = plain, marked(plain), ms.Melody(SONGS["twinkle"].pitches[:30])
    answers = [ms.method("family").align(query, SONGS["twinkle"]).answer for query in queries]
    assert ["the last cell" in answer for answer in answers] == [False, True, True]


def test_marks_count_in_full_and_estimates_by_their_trust():
    def score(query, tune, trust):
        return ms.method("family", trust=trust).align(query, tune).score

    plain = ms.Melody(SONGS[0].pitches, SONGS[0].durations)
    assert score(marked(plain), marked(plain), 0) == score(plain, plain, 1) > score(plain, plain, 0)
    assert (
        score(marked(plain), plain, 0) == score(plain, marked(plain), 0) == score(plain, plain, 0)
    )


def test_the_matrix_names_the_tune_in_the_querys_key():
    query, method = SONGS["twinkle"][:7], ms.method("family")
    down, along = method.elements(query, tune := query.transposed(5), method.align(query, tune))
    assert down.labels == along.labels == ["C4", "C4", "G4", "G4", "A4", "A4", "G4"]


@pytest.mark.parametrize(
    "options",
    [{"gap": 1}, {"keys": 16}, {"beat_weight": -1}, {"trust": "all"}, {"extent": "half"}],
)
def test_bad_options(options):
    with pytest.raises(ms.InputError):
        ms.method("family", **options)


def test_it_finds_more_of_essens_namesakes_than_intervals_do():
    related = namesakes(ms.load_collection("essen"), 6, 8)
    family, plain = (evaluate_families(ms.Index(related, name)) for name in ("family", "global"))
    assert family.map > plain.map + 0.03


def test_a_tune_is_not_its_own_relative_and_a_lone_one_is_no_query():
    up, near, down, lone = (ms.parse_melody(t) for t in ("C D E F", "C D E G", "F E D C", "C C C"))
    index = ms.Index([up, near, down, lone], "edit")
    assert evaluate_families(index, "aabc").precisions.tolist() == [1, 1]
    # `down` ties with `lone` behind `near`; and from `down`, all three tie.
    result = evaluate_families(index, "abac")
    assert result.precisions == pytest.approx([(1 / 2 + 1 / 3) / 2, (1 + 1 / 2 + 1 / 3) / 3])
    assert result.nearest == pytest.approx(1 / 6)
    for families, message in (None, "No two tunes share"), ("ab", "4 tunes but 2 families"):
        with pytest.raises(ms.InputError, match=message):
            evaluate_families(index, families)


def test_all_pairs_are_the_same_in_other_processes_and_threads():
    songs = SONGS[:40]
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as processes,
        ThreadPoolExecutor(3) as threads,
    ):
        for method in "family", ms.method("local", gap=-2):
            rows = [ms.Index(songs, method).scores(song).tolist() for song in songs]
            for executor in None, processes, threads:
                assert ms.all_pairs(songs, method, executor).tolist() == rows
        assert ms.all_pairs(songs[:1], executor=threads).shape == (1, 1)
    with pytest.raises(ms.InputError, match="get_executor"):
        ms.all_pairs(songs, executor=4)
    with pytest.raises(ms.InputError, match="over 20,000 tunes"):
        ms.all_pairs(SONGS.take([0] * 20_001))


def test_the_tree_gathers_planted_groups_whatever_the_scale_of_each_row():
    random = np.random.default_rng(0)
    groups = random.permutation(np.arange(24) % 4)
    scores = (groups[:, None] == groups) + random.random((24, 24)) / 2
    tree = family_tree(scores)
    assert len(set(zip(groups, fcluster(tree, 4, "maxclust"), strict=True))) == 4
    assert (family_tree(scores * random.uniform(1, 99, (24, 1)) - 7) == tree).all()
    assert np.isfinite(family_tree(np.full((3, 3), -np.inf))).all()
    with pytest.raises(ms.InputError, match="square"):
        family_tree(scores[:3])


def test_the_defaults_find_the_real_families(real_data):
    tunes = ms.load_collection(next((real_data / "mtc-ann").glob("*.gz")))
    result = evaluate_families(ms.Index(tunes, "family"))
    assert result.map > 0.93 and result.nearest > 0.99


def test_from_the_command_line(capsys):
    notes = ms.format_melody(SONGS["greensleeves"][4:22].transposed(2))
    main(["search", notes, "--collection", "songbook", "--method", "family", "--top", "1"])
    assert "Greensleeves" in capsys.readouterr().out
