import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from tests.melodies import melodies


def test_a_melody_cannot_be_changed():
    source = np.array([60.5, 62])
    tune = ms.Melody(source)
    source[0] = 0
    assert tune.pitches[0] == 60.5
    with pytest.raises(ValueError, match="read-only"):
        tune.pitches[0] = 1
    with pytest.raises(AttributeError):
        tune.title = "other"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([60, float("nan")],), "finite numbers"),
        ((["C4"],), "parse_melody"),
        (([[60, 62]],), "list of finite numbers"),
        (([60, 440],), "Note 2 has a pitch outside"),
        (([60, 62], [1]), "2 pitches but 1 durations"),
        (([60, 62], [1, 1], [0]), "2 pitches but 1 onsets"),
        (([60, 62], [1, 0]), "Note 2 has no length"),
        (([60, 62], [1, 1], [1, 1]), "Note 1 does not start before"),
    ],
)
def test_bad_notes_are_named(arguments, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Melody(*arguments)


@given(st.lists(melodies(), max_size=6), st.slices(6))
def test_a_collection_behaves_as_the_list_it_was_made_from(tunes, part):
    songs = ms.Collection(tunes)
    assert list(songs) == tunes
    assert list(songs[part]) == tunes[part]
    assert list(songs + tunes[:2]) == tunes + tunes[:2]
    assert list(pickle.loads(pickle.dumps(songs))) == tunes
    with pytest.raises(IndexError):
        songs[len(tunes)]


@given(st.lists(st.sampled_from(["", "a", "a~2", "tune-0", "b"]), max_size=8))
def test_ids_are_unique_and_the_first_of_each_keeps_its_own(ids):
    songs = ms.Collection(ms.Melody([60], id=id) for id in ids)
    assert len(set(songs.ids)) == len(ids)
    assert all(songs.position(id) == ids.index(id) for id in ids if id)


def test_find_ignores_case_accents_and_order():
    songs = ms.load_collection("songbook")
    assert songs.find("JACQUES frere").ids == ("frere-jacques",)
    assert "sakura" in songs.find("japan").ids
    assert not songs.find("no such words")
