import numpy as np
import pytest
from scipy.cluster.hierarchy import dendrogram, linkage

import melsim_core as ms
from melsim_core.search.grading import variant
from melsim_core.search.method import METHODS
from melsim_core.ui import FamilyTree, Jury
from melsim_core.ui.families import laid_out

SONGS = ms.load_collection("songbook")
VERSIONS = [variant(song, 0.2, seed) for seed in range(3) for song in SONGS[:4]]


def test_the_layout_is_scipys_dendrogram():
    joins = linkage(np.random.default_rng(0).random((9, 2)), "average")
    (order, branches), theirs = laid_out(joins), dendrogram(joins, no_plot=True)
    assert order == theirs["leaves"]
    children = (np.array(theirs["icoord"])[:, [0, 3]].ravel() - 5) / 10
    assert sorted(b[0] for b in branches) == pytest.approx(sorted(children), abs=0.001)
    assert all(0 < parent < child <= 1 for _, child, _, parent in branches)


def test_relatives_stand_together_and_the_controls_move_the_tree():
    tree = FamilyTree(VERSIONS)
    letters = [letter for _, letter in tree.tree.data["letters"]]
    assert [len(set(letters[k : k + 3])) for k in range(0, 12, 3)] == [1] * 4
    tree.choose(5)
    rows = tree.ranking.data["rows"]
    assert {row["position"] for row in rows[:2]} == {1, 9}
    assert [row["right"] for row in rows] == [True] * 2 + [False] * 8
    tree.controls.controls["method"].value = "incipit"
    tree.picture()
    expected = ms.evaluate_families(ms.Index(VERSIONS, "incipit")).map
    assert expected < 1 and f"MAP {expected:.3f}" in repr(tree) and not tree.tree.busy
    tree.reset()
    tree.picture()
    assert "family: MAP 1.000" in repr(tree) and tree.tree.chosen == 0


@pytest.mark.parametrize("name", METHODS)
def test_every_method_grows_a_tree_even_of_strangers_and_scraps(name):
    tree = FamilyTree([SONGS[0], SONGS[1], SONGS[2][:1]], name)
    assert sorted(tree.tree.data["order"]) == [0, 1, 2] and "no two of one family" in repr(tree)


def test_an_ear_that_follows_a_method_finds_that_method():
    jury = Jury()
    assert set(jury.agreement.values()) == {(0, 0)}
    scores = jury.scores["time"]
    cuts = sorted(scores.values())[3::4]
    for pair, name in enumerate(jury.versions):
        assert jury.pair == pair
        jury.grade(int(np.searchsorted(cuts, scores[name])))
    assert jury.agreement["time"] == next(iter(jury.agreement.values())) == (32, 32)
    assert jury.agreement["edit features=pitch"][0] < 24
    jury.reset()
    assert not jury.grades


def test_every_song_has_ten_different_versions():
    jury = Jury(methods=["edit"])
    for id in jury.tunes.ids:
        jury.sliders.controls["song"].value = id
        assert len({jury.tune, *jury.versions.values()}) == 11


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FamilyTree(SONGS[:1]), "2 to 600 tunes, not 1"),
        (lambda: FamilyTree(SONGS, families="ab"), "but 2 families"),
        (lambda: Jury(["C4 D4"]), "nothing to judge"),
        (lambda: Jury().grade(3), "grade is 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ms.InputError, match=message):
        call()
