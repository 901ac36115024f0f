import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.search.method import METHODS
from tests.melodies import melodies


@pytest.mark.parametrize(
    "text",
    [
        "C4 F#4 Bb4 B4",
        "c f# bb b",
        "C4,F♯4, B♭4;B4",
        " 60\t66\n70 71 ",
        "60,66,70,71",
        "[60, 66, 70, 71]",
        "B#3 Gb|A# Cb5",
    ],
)
def test_ways_to_type_the_same_notes(text):
    assert ms.parse_melody(text) == ms.Melody([60, 66, 70, 71])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C4 H4", "Note 2, 'H4', is not a note"),
        ("C4D4", "spaces between"),
        ("C4 440", "off the keyboard"),
        ("C4:0", "no length above 0"),
        ("C4:1/0", "no length above 0"),
        ("C4:-1", "no length above 0"),
        ("C4:1,5 D4", "decimal comma"),
        ("r ~:1", "there is none"),
        ("nan", "not a note"),
        ("1 1 5 5", "too low to hear"),
        ("60,5 62,5", "decimal comma"),
        ("60,25 62,50", "decimal comma"),
        ("D R D", "notes and rests, or Parsons"),
        ("*UDX", "not Parsons code"),
        ("U" * 70, "over 63 steps"),
        (" | ", "no notes"),
        (None, "Give text"),
    ],
)
def test_typos_are_named(text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.parse_melody(text)


def test_a_bare_name_is_the_nearest_note():
    assert ms.parse_melody("G A B C D C G") == ms.parse_melody("G4 A4 B4 C5 D5 C5 G4")
    assert ms.parse_melody("C3 B A r E5 F") == ms.parse_melody("C3 B2 A2 r E5 F5")


@given(melodies(least=1))
def test_formatting_reads_back(tune):
    again = ms.parse_melody(ms.format_melody(tune))
    assert again.pitches.tolist() == tune.pitches.tolist()
    assert again.onsets == pytest.approx(tune.onsets)


@given(st.text("CGb#r~:/.,019 |-²", max_size=12))
def test_any_text_gives_notes_or_an_input_error(text):
    try:
        assert len(ms.parse_melody(text)) > 0
    except ms.InputError as fault:
        assert str(fault).endswith(".")


@pytest.mark.parametrize("text", ["*RUDD", "* r u d d", "RUDD", "s, u, d, d", "*RU DD\n"])
def test_ways_to_type_parsons_code(text):
    contour = ms.parse_melody(text)
    assert (ms.represent(contour, "contour"), ms.format_melody(contour)) == (
        [0, 1, -1, -1],
        "*RUDD",
    )


@pytest.mark.parametrize("name", METHODS)
def test_parsons_code_is_matched_on_contour_only_and_says_so(name, capsys):
    songs = ms.load_collection("songbook")
    code, notes = ms.parse_melody("*RURURDDRDRDRD"), songs["twinkle"][:14]
    index = ms.Index(songs, name)
    used = index.suiting(code).method
    assert used.options["features"] == "contour"
    assert index.search(code) == ms.Index(songs, used).search(notes)
    assert capsys.readouterr().err.count(f"Matched on contour only, by {used.description}") == 1
    assert index.align(code, songs[3]).score == ms.Index(songs, used).align(notes, songs[3]).score
    assert "1 on contour only" in str(ms.evaluate(index, [ms.Query(code, "twinkle")]))
    for use in index.scores, lambda q: ms.Collection([q]), lambda q: ms.represent(q, "interval"):
        with pytest.raises(ms.InputError, match="Parsons code"):
            use(code)
