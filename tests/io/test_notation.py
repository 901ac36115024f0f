from random import Random
from zipfile import ZipFile

import music21
import numpy as np
import pytest

import melsim_core as ms
from melsim_core.io.bars import beat_strengths
from melsim_core.io.corpora import corpus_folder, corpus_texts
from melsim_core.io.load import list_parts, load_piece, read_piece, tunes_in

# One tune in three notations: an upbeat, a tie, a triplet, a grace note, chords and two endings.
ABC = """X:1
T:Air
M:3/4
L:1/4
K:Eb
B, |: "Cm"_G {A}=E G- | G (3A/B/c/ !trill!d |1 [Ge]2 z :|2 e2 |]
"""
KERN = """!!!OTL: Air
**kern\t**dynam
*>[I,A,B,A,C]\t*>[I,A,B,A,C]
*M3/4\t*
*>I\t*>I
4B-\tp
=1!|:\t=1!|:
*>A\t*>A
4g-\t.
8a-q\t.
4e\t.
[4g-\t.
=2\t=2
4g-]\t.
12a-L\t.
12b-\t.
12ccJ\t.
4ddT\t.
=3\t=3
*>B\t*>B
2g 2ee-\t.
4r\t.
=4:|!\t=4:|!
*>C\t*>C
2ee-;\t.
==\t==
*-\t*-
"""


def note(name, length, before="", after=""):
    alter = {"b": -1, "#": 1}.get(name[1], 0)
    pitch = f"<step>{name[0]}</step><alter>{alter}</alter><octave>{name[-1]}</octave>"
    duration = f"<duration>{length}</duration>" * bool(length)
    return f"<note>{before}<pitch>{pitch}</pitch>{duration}{after}</note>"


def musicxml(*bars, attributes=""):
    time = "<time><beats>3</beats><beat-type>4</beat-type></time>"
    bars = [
        f"<attributes><divisions>3</divisions>{time}{attributes}</attributes>{bars[0]}",
        *bars[1:],
    ]
    measures = "".join(f'<measure number="{k}">{bar}</measure>' for k, bar in enumerate(bars))
    return (
        "<score-partwise><work><work-title>Air</work-title></work><part-list><score-part id='P'>"
        f"<part-name/></score-part></part-list><part id='P'>{measures}</part></score-partwise>"
    )


def ending(number, notes, sign=""):
    return (
        f'<barline location="left"><ending number="{number}" type="start"/></barline>{notes}'
        f'<barline location="right"><ending number="{number}" type="stop"/>{sign}</barline>'
    )


REST, BACK = "<note><rest/><duration>3</duration></note>", '<repeat direction="backward"/>'
XML = musicxml(
    note("Bb3", 3),
    '<barline location="left"><repeat direction="forward"/></barline>'
    "<harmony><root><root-step>C</root-step></root><kind>minor</kind></harmony>"
    + note("Gb4", 3)
    + note("Ab4", 0, "<grace/>")
    + note("E4", 3)
    + note("Gb4", 3, after='<tie type="start"/>'),
    note("Gb4", 3, after='<tie type="stop"/>')
    + "".join(note(name, 1) for name in ("Ab4", "Bb4", "C5"))
    + note("D5", 3, after="<notations><ornaments><trill-mark/></ornaments></notations>"),
    ending(1, note("G4", 6) + note("Eb5", 6, "<chord/>") + REST, BACK),
    ending(2, note("Eb5", 6)),
)
STRAIN = "F#4 E4 F#4:2 Ab4:1/3 Bb4:1/3 C5:1/3 D5 Eb5:2"
AIR = f"Bb3 {STRAIN} r {STRAIN}"


def read(text, name="a.abc", part=None):
    tunes = tunes_in(text.encode(), name, part)
    return tunes.skipped[0].reason if tunes.skipped else ms.format_melody(tunes[0])


@pytest.mark.parametrize(("name", "text"), [("a.abc", ABC), ("a.KRN", KERN), ("a.musicxml", XML)])
def test_one_tune_is_the_same_in_every_notation(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    tune = ms.read_melody(path)
    assert (ms.format_melody(tune), tune.id, tune.title) == (AIR, "a", "Air")
    assert tune == tunes_in(ABC.encode(), "a.abc")[0]
    assert tune.beat_strengths.tolist() == [0.5, *[1, 0.5, 0.5, 0.5, 1 / 16, 1 / 16, 0.5, 1] * 2]
    top, under = read_piece(path, repeats=False)
    assert (ms.format_melody(top), under.onsets.tolist()) == (f"Bb3 {STRAIN} r Eb5:2", [7])
    for ends, encoding in [("\r\n", "utf-8-sig"), ("\n", "utf-16"), ("\r", "utf-8")]:
        saved = tunes_in(text.replace("\n", ends).encode(encoding), name)[0]
        assert (saved, saved.title) == (tune, "Air")


def test_a_tune_that_music21_writes_is_the_same_in_every_format(tmp_path):
    for id, text in corpus_texts("essen")[5::1500]:
        (tmp_path / "a.abc").write_text(text, encoding="utf-8")
        score = music21.converter.parse(f"%abc-2.1\n{text}", format="abc")
        for form, name in [("mxl", "a.mxl"), ("musicxml", "a.musicxml")]:
            score.write(form, tmp_path / name)
        score.flatten().notesAndRests.stream().write("midi", tmp_path / "a.mid")
        found = [ms.format_melody(tune) for tune in ms.load_collection(tmp_path)]
        assert found == [ms.format_melody(ms.load_collection("essen")[id])] * 4, id


def test_a_short_bar_does_not_put_the_staves_out_of_step(tmp_path):
    upper = musicxml(note("C5", 6), note("D5", 9))
    lower = (
        musicxml(note("C3", 9), note("D3", 9)).partition("</part-list>")[2].replace("'P'", "'Q'")
    )
    text = upper.replace("</part-list>", "<score-part id='Q'><part-name/></score-part></part-list>")
    (tmp_path / "a.xml").write_text(text.replace("</score-partwise>", lower))
    assert [voice.onsets.tolist() for voice in read_piece(tmp_path / "a.xml")] == [[0, 3], [0, 3]]


def test_a_right_hand_keeps_its_low_notes():
    rag = load_piece("joplin/maple_leaf_rag")[0]
    assert rag.pitches[:10].tolist() == [68, 75, 68, 72, 75, 67, 75, 67, 70, 75]


@pytest.mark.parametrize(("name", "text"), [("a.abc", ABC), ("a.krn", KERN), ("a.xml", XML)])
def test_a_damaged_score_is_read_or_refused(name, text):
    random = Random(0)
    for _ in range(40):
        letters = list(text)
        for _ in range(random.randint(1, 4)):
            letters[random.randrange(len(letters))] = random.choice([*text, "0", ""])
        try:
            tunes = tunes_in("".join(letters).encode(), name)
            assert len(tunes) or tunes.skipped
        except ms.InputError as fault:
            assert name in str(fault)


def test_compressed_musicxml(tmp_path):
    with ZipFile(tmp_path / "a.mxl", "w") as archive:
        listing = "<container><rootfiles><rootfile full-path='s/x.xml'/></rootfiles></container>"
        archive.writestr("META-INF/container.xml", listing)
        archive.writestr("s/x.xml", XML)
    assert ms.format_melody(ms.read_melody(tmp_path / "a.mxl")) == AIR


def test_time_that_is_passed_over_is_a_rest():
    gap, c, d = "<forward><duration>3</duration></forward>", note("C4", 3), note("D4", 3)
    bars = c + d + gap, gap + c + gap, c + gap + d
    assert read(musicxml(*bars), "a.xml") == "C4 D4 r:2 C4 r C4 r D4"
    under = "<backup><duration>9</duration></backup>" + gap + note("C3", 3) + gap
    assert read(musicxml(c + d + c + under, d), "a.xml") == "C4 D4 C4 D4"


def test_musicxml_sounds_as_it_is_played():
    clarinet = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    drawn = note("D4", 3, after='<notations><tied type="start"/></notations>') + note("D4", 3)
    assert read(musicxml(drawn + note("G5", 3, "<cue/>"), attributes=clarinet), "a.xml") == "C4:2"
    one, two = (note(name, 9) + f"<barline>{BACK}</barline>" for name in ("C4", "D4"))
    assert read(musicxml(one, two), "a.xml") == "C4:3 C4:3 D4:3 D4:3"


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("K:Eb\n_G =E D G", "F#4 E4 D4 F#4"),
        ("K:C\n^F2-|F F|", "F#4:3 F4"),
        (
            "R:hornpipe\nK:C\n~C/.D/ TE>F +fermata+G +f+A [r:a bad bar]",
            "C4:0.5 D4:0.5 E4:1.5 F4:0.5 G4 A4",
        ),
        ("K:C\nC D|\nw:a bee\n+:faded\nE % a face\nW:a cafe", "C4 D4 E4"),
        ("\n  K:C\n\n  C D|\n\nE F|\n\nA fine old dance.\n", "C4 D4 E4 F4"),
        ("K:C\n“Am”c’ C,|", "C6 C3"),
        ("%%propagate-accidentals octave\nK:C\n^C c C", "C#4 C5 C#4"),
        ("V:T clef=treble-8\nK:C\n[V:T] c d", "C4 D4"),
        ("P:BAB\nK:C\nP:A\nC|\nP:B\nD|", "D4 C4 D4"),
        ("P:A\nK:C\nC|\nP:B\nD|", "C4 D4"),
        ("K:B♭\nB [K:F♯m] F", "Bb4 F#4"),
        ("K:D Mixolydian clef=bass % a comment\nF C [K:D exp _b] F B", "F#4 C4 F4 Bb4"),
        ('K:C\nC "^100%" D % E', "C4 D4"),
        ("K:C\n%%begintext\nA bad face\n%%endtext\nC", "C4"),
        ("K:C\nV:1\nC D|\nV:2 clef=perc\ng a|\nV:3\n%%MIDI channel 10\ng a|", "C4 D4"),
        ("K:C\nC D & E, F,|G2|", "C4 D4 G4:2"),
    ],
)
def test_abc_as_people_write_it(music, expected):
    assert read(f"X:1\nL:1/4\n{music}") == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.abc", "X:1\nK:H\nCDE", "K:H is no key"),
        ("a.abc", "X:1\nK:Es\nCDE", "K:Es is no key"),
        ("a.abc", "X:1\nK:C\nC [K:B flat] B", "K:B flat is no key"),
        ("a.abc", "X:1\nL:1/3\nK:C\nCDE", "L:1/3 is no note length"),
        ("a.abc", "X:1\nK:C\nCDE|\nD.C.", "has words"),
        ("a.xml", musicxml(note("B9", 3)), "pitch outside"),
        ("a.xml", musicxml(note("C4", 0) + note("D4", 3)), "no <duration>"),
        ("a.abc", "X:1\nT:No key\nCDE|FGA|", "no key"),
        ("a.abc", "X:1\nK:C\nCDE|\nPlay it again", "'Play it again' has words"),
        ("a.abc", 'X:1\nK:C\n"Am CDE|', "leaves a quote"),
        ("a.abc", "X:1\nK:C\n[CE|DF|", "bracket open"),
        ("a.abc", "X:1\nK:C\nC#D", "Unrecognized character: #"),
        ("a.abc", "X:1\nK:C\nz4|", "no notes"),
        ("a.abc", "", "no ABC tune"),
        ("a.krn", "**kern\n4c\n4h\n*-", "line 3: '4h'"),
        ("a.krn", "**kern\n4cd\n*-", "line 2: '4cd'"),
        ("a.krn", "**kern **kern\n4c 4e\n*- *-", "line 1.*tabs"),
        ("a.krn", "**kern\t**kern\n4c\n*-", "line 2.*1 columns"),
        ("a.krn", "**kern\n4r\n*-", "no pitched notes"),
        ("a.xml", XML[:-40], "not readable MusicXML"),
        ("a.xml", "<html/>", "<html>"),
        ("a.mxl", "PK and no more", "not readable MusicXML"),
        ("a.mscz", "", "Export it"),
        ("a.wav", "", "read_pitch_track"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ms.InputError, match=f"{name}.*{message}"):
        ms.read_melody(tmp_path / name)


def test_a_file_of_many_tunes(tmp_path, capsys):
    text = "L:1/2\n\nX:1\nT:Up\nK:C\nCD\nX:2\nK:H\nC\n\nX:1\nT:Down\nK:C\nDC|\n\nT:Last\nK:D\nF"
    (path := tmp_path / "book.abc").write_text(text)
    tunes = ms.load_collection(path)
    assert (tunes.ids, tunes.skipped[0].id) == (("book/1", "book/1~3", "book/4"), "book/2")
    assert [ms.format_melody(tune) for tune in tunes] == ["C4:2 D4:2", "D4:2 C4:2", "F#4:2"]
    assert ms.read_melody(path).origin == "tune 1 of 4"
    assert "took tune 1 of 4" in capsys.readouterr().err
    assert ms.read_melody(path, tune="down") == ms.read_melody(path, tune=3) == tunes[1]


def test_the_voices_of_abc_may_come_in_any_order(tmp_path):
    text = 'X:1\nL:1/4\nK:C\nV:3 name="Viol"\nC,D,|\nV:1\ncd|\nV:3\nE,2|\n[V:1] e2|'
    (path := tmp_path / "a.abc").write_text(text)
    assert [row[1] for row in list_parts(path).rows] == ["Viol", "Part 2"]
    assert (read(text), read(text, part="viol")) == ("C5 D5 E5:2", "C3 D3 E3:2")


def test_kern_spines_split_twice_and_join():
    lines = ["**kern **kern", "4C 4c", "* *^", "4D 4g 8d", ". . 8e", "* *^ *", "2E 2cc 2g 4e"]
    lines += [". . . 4f", "* *v *v *v", "2F 2a", "*- *-"]
    text = "\n".join(lines).replace(" ", "\t")
    assert read(text, "a.krn") == "C4 G4 C5:2 A4:2"
    assert read(text, "a.krn", part=2) == "C3 D3 E3:2 F3:2"


@pytest.mark.parametrize("name", ["bach/bwv66.6.mxl", "bach/bwv281.krn", "palestrina/Agnus_01.krn"])
def test_a_piece_agrees_with_music21(name):
    score = music21.converter.parse(corpus_folder() / name, forceSource=True).stripTies()
    for voice, part in zip(load_piece(name, repeats=False), score.parts, strict=True):
        notes = [(n.offset, n.pitch.midi, n.quarterLength) for n in part.flatten().notes]
        assert list(zip(voice.onsets, voice.pitches, voice.durations, strict=True)) == notes


def test_a_piece_that_is_not_there():
    with pytest.raises(ms.InputError, match="such as: bach/bwv66.6"):
        load_piece("bach/bwv66,6")


@pytest.mark.parametrize(
    "metre", ["2/4", "3/4", "4/4", "2/2", "3/2", "4/2", "6/4", "3/8", "6/8", "9/8", "12/8", "5/4"]
)
def test_beat_strengths_are_music21s(metre):
    signature = music21.meter.TimeSignature(metre)
    onsets = np.arange(0, signature.barDuration.quarterLength, 0.125)
    expected = [signature.getAccentWeight(onset, forcePositionMatch=True) for onset in onsets]
    bars = np.array([[0, 0, signature.numerator, signature.denominator]])
    assert beat_strengths(onsets, bars).tolist() == expected


@pytest.mark.parametrize(
    ("music", "downbeats"),
    [
        ("M:3/4\nK:C\n|:C|DEF|G2:|A|B3|", [0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1]),
        ("M:2/4\nK:C\nzC|D2-|DE|[M:3/4]FGA|B2z|c3|", [0, 1, 0, 1, 0, 0, 1, 1]),
        ("M:2/4\nK:C\nCDE|FGA|Bcd|", None),
        ("M:none\nK:C\nCDEF|GABc|", None),
        ("K:C\nCDEF|GABc|", None),
    ],
)
def test_upbeats_and_bar_lines_that_do_not_add_up(music, downbeats):
    strengths = tunes_in(f"X:1\nL:1/4\n{music}".encode(), "a.abc")[0].beat_strengths
    assert (strengths if strengths is None else (strengths == 1).tolist()) == downbeats


def test_essens_phrases_are_its_lines():
    essen = ms.load_collection("essen")
    for id, text in corpus_texts("essen")[::97]:
        lines = text.partition("\nK:")[2].splitlines()[1:]
        if "-" not in "".join(lines):
            counts = [sum(letter in "abcdefg" for letter in line.lower()) for line in lines]
            starts = np.flatnonzero(essen[id].phrase_positions == 0)
            assert np.diff(starts, append=len(essen[id])).tolist() == [n for n in counts if n], id
