"""The stave, read back by music21 and compared with the melody."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core import ui
from melsim_core.ui.notation import engraving
from melsim_core.ui.notation.keys import Key, find_key, in_tune
from melsim_core.ui.notation.rhythm import QUARTER, find_rhythm
from melsim_core.ui.stave import StaveView

SONGS = ms.load_collection("songbook")


def read_back(melody):
    """The notes that a musician would play from the notation: here, music21's MEI reader."""
    from music21 import converter

    pitches, key, rhythm = engraving._analysed(melody, None)
    played = []
    for bar in range(-(-rhythm.ends[-1] // rhythm.metre.bar)):
        layer = engraving._layer(engraving._signs(rhythm, bar), pitches, key, rhythm)
        mei = engraving._mei([layer], key, rhythm.metre, False, False)
        score = converter.parseData(mei.replace("keysig", "key.sig"), format="mei")  # its MEI 4
        signature, altered = score["KeySignature"][0], {}
        for note in score.flatten().notesAndRests:
            if note.isRest or (note.tie and note.tie.type != "start"):
                played[-1][1] += note.quarterLength
                continue
            place, usual = (note.step, note.octave), signature.accidentalByStep(note.step)
            if note.pitch.accidental:
                altered[place] = note.pitch.alter
            natural = note.pitch.ps - note.pitch.alter
            played.append([natural + altered.get(place, usual.alter if usual else 0), 0])
            played[-1][1] += note.quarterLength
    return played


@pytest.mark.parametrize(
    "tune",
    [
        *(SONGS[id][:30] for id in ("greensleeves", "fur-elise", "star-spangled-banner")),
        SONGS["mountain-king"][:26].transposed(6),
        ms.parse_melody("C:1/3 D:1/3 E:1/3 F#:2/3 F:2/3 F#:2/3 r:0.5 Bb:1.5 B:5 r:6 C:0.125 D"),
    ],
)
def test_the_notation_says_what_the_melody_does(tune):
    pitches, spans = zip(*read_back(tune), strict=True)
    assert list(pitches) == tune.pitches.tolist()
    assert list(map(float, spans[:-1])) == pytest.approx(np.diff(tune.onsets))


@pytest.mark.parametrize(
    ("id", "key", "metre", "pickup"),
    [
        ("twinkle", "C major", (4, 4), 0),
        ("amazing-grace", "G major", (3, 4), 2),
        ("greensleeves", "E minor", (6, 8), 2.5),
        ("star-spangled-banner", "B♭ major", (3, 4), 2),
    ],
)
def test_keys_and_bars_are_found_from_the_notes_alone(id, key, metre, pickup):
    tune = ms.parse_melody(ms.format_melody(SONGS[id]))
    rhythm = find_rhythm(tune)
    assert (str(find_key(tune.pitches)), rhythm.metre[:2]) == (key, metre)
    assert rhythm.onsets[0] == pickup * QUARTER


def test_known_bar_lines_are_kept():
    tune = ms.Melody([60] * 21, beat_strengths=[0.25, *[1, 0.25, 0.25, 0.25, 0.25] * 4])
    rhythm = find_rhythm(tune)
    assert (rhythm.metre[:2], rhythm.onsets[1], rhythm.guessed) == ((5, 4), 5 * QUARTER, False)


def test_a_loose_and_flat_performance_is_written_as_the_tune():
    tune, random = SONGS["twinkle"], np.random.default_rng(0)
    spans = tune.durations * 1.13 * random.lognormal(0, 0.06, len(tune))
    pitches = tune.pitches - 0.42 + random.normal(0, 0.12, len(tune))
    sung = ms.Melody(pitches, spans * 0.85, spans.cumsum() - spans)
    assert in_tune(sung.pitches).tolist() == tune.pitches.tolist()
    rhythm = find_rhythm(sung)
    assert rhythm.rounded and (rhythm.onsets / QUARTER).tolist() == tune.onsets.tolist()
    assert (rhythm.ends[:-1] == rhythm.onsets[1:]).all()


@given(st.integers(-6, 6), st.booleans(), st.integers(12, 127))
def test_a_spelling_is_its_pitch(sharps, minor, pitch):
    letter, sign, octave = Key(sharps, minor).spell(pitch)
    assert ms.parse_melody(f"{letter}4").pitches[0] + sign + 12 * (octave - 4) == pitch


LENGTHS = st.sampled_from([1 / 8, 1 / 6, 1 / 4, 1 / 3, 0.5, 0.75, 1, 1, 3]) | st.floats(1e-3, 1e6)


@given(st.lists(st.tuples(st.floats(0, 127), LENGTHS, LENGTHS), min_size=1, max_size=20))
def test_turning_shows_every_note_of_any_melody(notes):
    pitches, durations, spans = np.array(notes).T
    view, seen = StaveView(), set()
    view.show(ms.Melody(pitches, durations, spans.cumsum()))
    for _ in notes:
        seen |= set(map(int, re.findall(r'"note n(\d+)', view.data["svg"])))
        if view.data["more"][1]:
            view.turn(1)
    assert seen == set(range(len(notes)))


def test_a_long_piece_sends_one_line_and_turning_back_skips_nothing():
    random = np.random.default_rng(0)
    piece = ms.Melody(random.integers(55, 75, 5000), random.choice([0.25, 1, 4], 5000))
    view = StaveView()
    view.show(piece, {3000: "match", 4999: "deletion"})
    assert view.marks == [[3000, "match"]] and len(view.data["svg"]) < 60_000
    for _ in range(20):
        after = view._stave._line.notes
        view.turn(-1)
        assert view._stave._line.notes.start < after.start <= view._stave._line.notes.stop


def test_no_title_reaches_the_drawing_and_any_thread_can_draw():
    tune = ms.parse_melody("C Eb G F# G:3", title="<b>x</b>")
    player = ThreadPoolExecutor(1).submit(ui.Player, tune).result()
    stave = player.view.data["rolls"][0]["stave"]
    assert "<b>" not in stave["svg"] and stave["svg"].count('class="note n') >= 5


def test_the_staves_mark_the_path_once_it_is_found():
    stepper = ui.Stepper("A4 G4 F4 C4 G4", "C4 D4 A4 G4 E4 C4 D4 G4")
    query, tune = stepper.detail.staves
    assert query.marks == tune.marks == []
    stepper.view.go(None)
    kinds = [step.kind for step in stepper.alignment.steps]
    assert [kind for _, kind in query.marks] == [k for k in kinds if k != "deletion"]
    assert tune.marks[:3] == [[2, "match"], [3, "match"], [4, "substitution"]]


@pytest.mark.parametrize("name", ["local", "tfidf", "dtw", "hum"])
def test_the_tunes_stave_opens_where_the_query_matched(name):
    tune = ms.Melody(np.random.default_rng(0).integers(55, 75, 300))
    stave = ui.Stepper(tune[200:212].transposed(2), tune, name, None).detail.staves[1]
    marked = {note for note, _ in stave.marks}
    assert set(range(202, 210)) <= marked <= set(range(199, 213))


@pytest.mark.parametrize("notes", [7, 10, 14, 18])
def test_a_fragments_last_note_is_not_taken_for_its_key(notes):
    assert str(find_key(ms.load_collection("songbook")["twinkle"].pitches[:notes])) == "C major"
