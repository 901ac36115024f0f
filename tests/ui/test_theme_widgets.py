import pytest

import melsim_core as ms
from melsim_core.search.themes import WEIGHTS
from melsim_core.ui import Repeats, Themes
from tests.arranger import arrange


def texts(widget):
    return [[cell.text for cell in row] for row in widget.table.rows[1:]]


def test_repeats_stay_inside_their_voices_and_run_out():
    widget = Repeats([ms.parse_melody(notes) for notes in ("C4 D4 E4 C4", "D4 E4 F#4", "C4 D4")])
    assert texts(widget) == [] and widget.roll.marks["spans"] == []
    widget.sliders.controls["n"].value = 2
    assert texts(widget) == [["+2 +2", "5252", "2"]]
    assert widget.roll.marks["spans"] == [[0, 0, 3], [1, 0, 3]]
    widget.sliders.controls["n"].value = 1
    assert texts(widget) == [["+2", "52", "5"]]


def test_each_control_gives_what_find_themes_does():
    piece = ms.load_piece("bach/bwv140.7")
    widget, settings = Themes({"Other": "C4 D4", "Bach": piece}), {}
    widget.sliders.controls["name"].value = "Bach"
    for name in "shortest", *WEIGHTS:
        before = widget.themes
        widget.sliders.controls[name].value = settings[name] = 4
        assert before != widget.themes == ms.find_themes(piece, **settings)
    widget.choose(2)
    assert widget.theme == widget.themes[2] and widget.stave.melody == widget.theme.melody
    assert widget.roll.marks["spans"] == [list(each[:3]) for each in widget.theme.statements]
    for note in 5, len(piece[3]) - 1:
        widget.rate(3, note)
        assert widget.theme.source[:2] == (3, note) and len(texts(widget)) == 6
    widget.sliders.reset()
    assert widget.theme.melody.pitches.tolist() == [60, 62]


def test_weights_that_are_all_0_get_a_message_and_keep_the_picture():
    widget = Themes("C4 D4 E4 C4 C4 D4 E4 C4")
    for name in WEIGHTS:
        before = texts(widget)
        widget.sliders.controls[name].value = 0
    assert "Every weight is 0" in widget.message.value and texts(widget) == before
    widget.sliders.reset()
    assert not widget.message.value


def test_a_piece_may_be_a_file(tmp_path):
    path = arrange(ms.load_collection("songbook")["greensleeves"], tmp_path / "Song.MID")
    for given in path, str(path):
        widget = Themes(given)
        assert widget.themes == ms.find_themes(ms.read_piece(path))
    assert widget.picture().image("png").startswith(b"\x89PNG")
    for bad, words in ({}, "no pieces"), ("absent.mid", "no file"), ([], "no notes"):
        with pytest.raises(ms.InputError, match=words):
            Themes(bad)
