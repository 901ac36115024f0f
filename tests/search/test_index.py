import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.course.exercises import aligning
from melsim_core.search.method import METHODS
from tests.melodies import ALIGNERS, aligners, melodies

SONGS = ms.load_collection("songbook")


def one_by_one(method, query, tunes):
    return [method.align(query, tune).score for tune in tunes]


@settings(max_examples=300)
@given(aligners(), melodies(), st.lists(melodies(20), min_size=1, max_size=5))
def test_the_scan_equals_the_single_matrix(method, query, tunes):
    assert ms.Index(tunes, method).scores(query).tolist() == one_by_one(method, query, tunes)


def lopsided(a, b):
    return math.sin(float(np.sum(a)) + 2 * float(np.sum(b)))


@given(aligners(substitution=lopsided), melodies(), st.lists(melodies(20), min_size=1, max_size=5))
def test_and_with_a_learners_costs(method, query, tunes):
    assert ms.Index(tunes, method).scores(query).tolist() == one_by_one(method, query, tunes)


@pytest.mark.parametrize("name", ALIGNERS)
def test_many_blocks_on_several_threads(name):
    tunes, query = ms.load_collection("essen"), SONGS["jingle-bells"][:90]
    method = ms.method(name, features="interval+ioi_ratio", reach=2)
    scores = ms.Index(tunes, method, threads=3).scores(query)
    assert scores.tolist() == ms.Index(tunes, method, threads=1).scores(query).tolist()
    assert scores[::97].tolist() == one_by_one(method, query, tunes[::97])


@pytest.mark.parametrize("notes", [30, 31, 32, 33, 34, 4000])
@pytest.mark.parametrize("cost", [999, 65_000.00001])
def test_no_overflow_at_the_edge_of_an_integer(notes, cost):
    same, other = ms.Melody([60] * notes), ms.Melody([61])
    best = ms.Index([same], ms.method("local", features="pitch", match=cost)).scores(same)
    worst = ms.Index([same], ms.method("edit", features="pitch", deletion=cost)).scores(other)
    assert [*best, *worst] == pytest.approx([notes * cost, -(notes - 1) * cost - 1], rel=1e-12)


def test_a_learners_function_gets_values_and_keeps_its_direction():
    seen = set()

    def cost(a, b):
        seen.add((a, b))
        return 0 if a == b else 0.5 if a[0] > b[0] else 7

    method = ms.method("edit", features="interval+ioi", substitution=cost, gap=9)
    query, tune = ms.parse_melody("C E:0.5"), ms.parse_melody("C D:2")
    assert ms.Index([tune, query], method).scores(query).tolist() == [-0.5, 0]
    assert seen == {((4, 0.5), (2, 2)), ((4, 0.5), (4, 0.5))}


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("edit", aligning.edit_distance),
        ("substring", aligning.substring),
        ("local", aligning.local),
    ],
)
def test_a_learners_own_matrix_searches_as_the_kit_does(name, function):
    kit = ms.method(name, **{} if name == "edit" else {"insertion": -0.3, "deletion": -2})
    query, own = SONGS[3][2:9], kit.replace(function=function)
    assert ms.Index(SONGS[:9], own).scores(query).tolist() == one_by_one(kit, query, SONGS[:9])
    assert own.align(query, SONGS[3]).answer.endswith("Your function agrees")


def test_a_learners_wrong_function_is_used_and_shown_as_it_is():
    own = ms.method("edit", features="pitch", function=lambda query, tune: len(tune))
    assert ms.Index(SONGS[:2], own).scores(SONGS[0]).tolist() == [-42, -25]
    assert own.align(SONGS[0], SONGS[0]).answer == "Cost 0: the last cell. Your function gives 42"
    for broken, message in (lambda q, t: q[99], "IndexError"), (lambda q, t: None, "must return"):
        with pytest.raises(ms.InputError, match=message):
            own.replace(function=broken).align(SONGS[0], SONGS[1])


def test_search_lists_the_best_first_and_ties_in_order():
    index, query = ms.Index(SONGS), SONGS["ode-to-joy"][:6].transposed(3)
    scores, hits = index.scores(query), index.search(query, top=1000)
    assert [hit.melody.id for hit in hits] == [
        SONGS.ids[k] for k in np.argsort(-scores, stable=True)
    ]
    assert [hit.rank for hit in hits] == list(range(1, len(SONGS) + 1))
    assert index.search(query, top=7) == hits[:7]


def test_empty_short_and_long_melodies():
    empty, one, five = ms.Melody([]), ms.Melody([60]), ms.Melody([60, 62, 64, 65, 67])
    edit = ms.Index([empty, one, five], ms.method("edit", features="pitch"))
    assert edit.scores(empty).tolist() == [0, -1, -5]
    assert edit.scores(five).tolist() == [-5, -4, 0]
    assert ms.method("substring").align(five, five[:3]).score == 0  # two match, two are extra
    for query, message in (empty, "no notes"), (one, "one note"), ("C4 D4", "parse_melody"):
        with pytest.raises(ms.InputError, match=message):
            ms.Index([five]).search(query)
    with pytest.raises(ms.InputError, match="collection is empty"):
        ms.Index([])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("locall", {}, "Did you mean 'local'"),
        ("local", {"gaps": -1}, "Did you mean 'gap'"),
        ("local", {"match": math.nan}, "match is nan"),
        ("local", {"gap": -math.inf}, "finite"),
        ("local", {"mismatch": "-1"}, "finite number"),
        ("local", {"gap": 1}, "penalties are negative"),
        ("edit", {"deletion": -1}, "penalties are positive"),
        ("edit", {"mismatch": -1}, "better than match"),
        ("edit", {"reach": 1.5}, "whole number"),
        ("edit", {"pitch_step": 0}, "0.01 or more"),
        ("edit", {"substitution": 2}, "mismatch="),
        ("edit", {"function": 2}, "Give a function"),
        ("edit", {"substitution": lambda a, b: math.nan}, r"substitution\(.*\) is nan"),
    ],
)
def test_bad_options_are_named(name, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.method(name, **options).align(SONGS[0], SONGS[1])


@given(aligners())
def test_a_method_prints_as_the_code_that_makes_it(method):
    assert eval(repr(method)) == method == pickle.loads(pickle.dumps(method))


def test_a_float32_cost_is_the_decimal_that_it_prints_as():
    assert ms.method("edit", gap=np.float32(0.6)) == ms.method("edit", gap=0.6)


def test_gap_sets_both_unless_one_is_given():
    method = ms.method("local", insertion=-3, gap=-2)
    assert (method.options["insertion"], method.options["deletion"]) == (-3, -2)
    assert method.replace(gap=-5).changed == {"insertion": -5, "deletion": -5}


@pytest.mark.parametrize("name", METHODS)
def test_every_method_finds_a_tune_with_no_options(name):
    hits = ms.Index(SONGS, name).search(SONGS["happy-birthday"].transposed(-4), top=1)
    assert hits[0].melody.id == "happy-birthday"
