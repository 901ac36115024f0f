import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.io.cache import cached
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


PLAIN = ms.Melody([60, 62, 64])
METRED = PLAIN.replace(beat_strengths=[1, 0.25, 0.5])
PHRASED = METRED.replace(phrase_positions=[0, 1 / 3, 1])


def optional(*tunes):
    return [{name: list(values) for name, values in t.optional_columns.items()} for t in tunes]


def test_optional_columns_follow_the_notes_or_lapse():
    assert (PLAIN.beat_strengths, METRED.phrase_positions) == (None, None)
    assert optional(METRED[1:]) == [{"beat_strengths": [0.25, 0.5]}]
    assert optional(PHRASED.transposed(2).faster(2)) == optional(PHRASED)
    assert optional(pickle.loads(pickle.dumps(PHRASED))) == optional(PHRASED)
    shorter = PHRASED.replace(pitches=[60], durations=None, onsets=None)
    assert optional(shorter, PHRASED[::-1], METRED.replace(beat_strengths=None)) == [{}] * 3
    with pytest.raises(ms.InputError, match="3 pitches but 1 beat_strengths"):
        PLAIN.replace(beat_strengths=[1])
    with pytest.raises(ms.InputError, match="Note 3 is outside 0 to 1 in phrase_positions"):
        PLAIN.replace(phrase_positions=[0, 1, 2])


@given(st.lists(st.sampled_from([PLAIN, METRED, PHRASED, PLAIN[:0]]), max_size=6), st.slices(6))
def test_a_collection_keeps_each_tunes_optional_columns(tunes, part):
    songs = ms.Collection(tunes[:2]) + tunes[2:]
    assert optional(*songs) == optional(*pickle.loads(pickle.dumps(songs))) == optional(*tunes)
    assert optional(*songs[part]) == optional(*tunes[part])
    assert (songs.notes.beat_strengths is None) == (not any(optional(*tunes)))
    assert not any(tune.pitches.flags.writeable or tune.onsets.flags.writeable for tune in songs)


@pytest.mark.parametrize("tunes", [[PLAIN], [PLAIN, PHRASED], [METRED]])
def test_the_cache_keeps_optional_columns(tunes, tmp_path, monkeypatch):
    monkeypatch.setenv("MELSIM_CACHE", str(tmp_path))
    cached("tunes", lambda: ms.Collection(tunes))
    assert optional(*cached("tunes", ms.Collection)) == optional(*tunes)


def test_take_counts_from_either_end():
    songs = ms.Collection([PLAIN, PLAIN[:1], PLAIN[1:]])
    assert list(songs.take([-1, 0])) == [PLAIN[1:], PLAIN]
