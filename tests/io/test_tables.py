"""Tables and pages of typed notes, as people and their programs save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.io.export import as_table
from melsim_core.io.texts import read_text, text_tunes
from tests.melodies import melodies

TUNE = ms.parse_melody("A4 C5:0.5 r:0.5 E4:2 A3:1.5")
PLAIN = "onset,pitch,duration\n0,69,1\n1,72,0.5\n2,64,2\n4,57,1.5\n"
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


def read(text, name="take.csv"):
    return read_text(text if isinstance(text, bytes) else text.encode(), name)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        EUROPEAN,
        "\ufeffsep=;\r\nMy tune, take 2;;\r\n;;\r\n" + EUROPEAN.replace("\n", "\r\n;;\r\n"),
        ("Frère\n" + EUROPEAN).encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ", ").replace("\n", "\r"),
        "Notes\n" + PLAIN.replace(",", "   "),
        "," + PLAIN.replace("\n", ",,\n,"),
        'Note,Length (beats)\nA4,1\nc5,"0,5"\nrest,1/2\nE4,2\nA3,"1,5"',
        "id,note,octave,start,end\n1,A,4,0,1\n2,C,5,1,1.5\n3,E,4,2,4\n4,A,3,4,5.5",
        ",offset,name,midi,quarterLength\n0,0,A,69,1\n1,1,C,72,.5\n2,2,E,64,2\n3,4,A,57,1.5",
        "Onset (ms),Duration (ms),MIDI note\n0,500,69\n500,250,72\n1000,1000,64\n2000,750,57",
        PLAIN.replace("0,69,1\n", "0,60,1\n0,69,1\n"),
        PLAIN.split("\n", 1)[1],
        "Beginn;Ton;Dauer\n" + EUROPEAN.split("\n", 1)[1],
        "A4,1\nC5,0.5\nr,0.5\nE4,2\nA3,1.5",
        "0,440,0.5,\n0.5,523.251,0.25,\n1,329.628,1,la\n2,220,0.75,",  # Tony
        "TIME,VALUE,DURATION,LEVEL,LABEL\n0,69,.5,.8,\n.5,72,.25,.8,\n1,64,1,.8,\n2,57,.75,.8,",
        "0\t0.5\t440\n0.5\t0.75\t523.251\n1\t2\t329.628\n2\t2.75\t220",  # MIREX
        '"0","440","0.5"\n"0.5","523.251","0.25"\n"1","329.628","1"\n"2","220","0.75"',
        "onset,pitch,duration\n(ms),-,(ms)\n0,69,500\n500,72,250\n1000,64,1000\n2000,57,750",
        f"```csv\n{PLAIN}```",
        "My tune\n\nA4 C5:0.5 r:0.5\nE4:2 A3:1.5\n",
        "title,notes\nMine,A4 C5:0.5 r:0.5 E4:2 A3:1.5",
    ],
)
def test_ways_to_save_the_same_notes(text):
    (tune,) = read(text)
    assert (tune, tune.id) == (TUNE, "take")


@pytest.mark.parametrize(
    "text", ["60\n62\n64\n", "pitch\n60\n62\n64", "60,62,64", "C\nD\nE", "[60, 62, 64]", "c d\ne"]
)
def test_pitches_alone(text):
    assert read(text) == [ms.Melody([60, 62, 64])]


@pytest.mark.parametrize(
    "text",
    [
        "tune,pitch\nup,60\n,62\n,64\ndown,67\n,65\n,64",
        "title;onset;pitch\nup;0;60\nup;1;62\nup;2;64\ndown;0;67\ndown;1;65\ndown;2;64",
        'Title,Melody\nup,C D E\ndown,"G, F, E"',
        "up: C D E\ndown: G F E",
        "# up\nC D E\n\ndown\nG F\nE",
    ],
)
def test_several_tunes_in_a_file(text):
    found = {tune.id: tune.pitches.tolist() for tune in read(text)}
    assert found == {"up": [60, 62, 64], "down": [67, 65, 64]}


def frames(line, header="", gaps=True, start=0):
    """A3, a breath and C4, at Tony's rate."""
    times = np.arange(345) * 256 / 44100
    pitches = np.select([times < 0.8, times > 1.2], [57, 60]) + 0.1 * np.sin(30 * times)
    rows = [
        (t + start, abs(p) * (p > 1), 440 * 2 ** ((p - 69) / 12) * (p > 1))
        for t, p in zip(times, pitches, strict=True)
    ]
    return header + "\n".join(line(*row) for row in rows if gaps or row[1])


@pytest.mark.parametrize(
    "text",
    [
        frames(lambda t, p, hz: f"{t:.9f},{hz:g}"),  # Tony
        frames(lambda t, p, hz: f"{t:.9f}\t{hz:g}\tNew Point", gaps=False),  # Sonic Visualiser
        frames(lambda t, p, hz: f"{t:.3f},{hz or -220:g},", "TIME,VALUE,LABEL\n"),
        frames(lambda t, p, hz: f"{t:.4f};{p:.2f}".replace(".", ","), "Take 1\nZeit;Ton\n"),
        frames(lambda t, p, hz: f"{t * 1000:.0f},{p or ''}", "time (ms),MIDI\n"),
        frames(
            lambda t, p, hz: f"{t},{hz or 99},{0.9 if p else 0.1}", "time,frequency,confidence\n"
        ),
        frames(lambda t, p, hz: f"{t:.6f}   {hz or '--undefined--'}", "Time_s   F0_Hz\n"),  # Praat
        frames(lambda t, p, hz: f"{t:.4f} {p:.2f}", gaps=False, start=40),
    ],
    ids=range(8),
)
def test_ways_to_save_the_same_pitch_track(text, tmp_path):
    (path := tmp_path / "take.txt").write_text(text)
    notes = ms.read_pitch_track(path).notes
    assert notes.pitches == pytest.approx([57, 60], abs=0.1)
    assert notes.durations == pytest.approx([1.6, 1.6], abs=0.04)
    assert np.diff(notes.onsets) == pytest.approx([2.4], abs=0.04)
    assert text_tunes(text.encode(), "take.txt") == [notes]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (b"PK\3\4\0\0", "not text"),
        ("onset,pitch\n", "no rows"),
        ("Dear reader,\nthis is a folder of tunes.", "no notes"),
        (PLAIN.replace("72", "7two"), "Line 3 has '7two'"),
        (PLAIN.replace("72", "720"), "Line 3 has '720', which is not a MIDI pitch"),
        (PLAIN.replace("0.5", "01-Feb"), "Line 3 has '01-Feb'"),
        (PLAIN.replace("0.5", "0"), "Line 3 .* no length"),
        (PLAIN.replace("0.5", ""), "Line 3 .* duration should be"),
        (PLAIN.replace(".", ","), "Line 3 has more cells"),
        (PLAIN + "0,60,1\n", "Line 6 .* before the line above"),
        (EUROPEAN.replace("2;64", "2.000;64").replace("4;57", "4,5;57"), "points and commas"),
        ("pitch,Dauer\n60,1\n62,0.5", "'Dauer', which may be times"),
        ("0,60,100,1\n1,62,90,1\n2,64,95,1", "not clear which column"),
        ("0,98.2,1\n1,110.1,1\n2,104,1", "low voice in hertz or high MIDI"),
        ("FRAME,VALUE\n0,220\n256,221", "unknown length"),
        (frames(lambda t, p, hz: f"{t * 1000:.0f},{hz}"), r"time \(ms\)"),
        (frames(lambda t, p, hz: f"{p:.2f}"), "no times"),
        (frames(lambda t, p, hz: f"{p:.2f}", gaps=False), "no times"),
        (frames(lambda t, p, hz: f"{t},{hz}", start=1e6), "over 1,800 seconds"),
        ("C4 D4 Hello E4 F4\nG4 A4", "From line 1: Note 3, 'Hello'"),
        ("*UUDR", "Parsons code"),
    ],
    ids=range(22),
)
def test_what_is_unclear_is_refused_by_name(text, message):
    with pytest.raises(ms.InputError, match=f"^take.csv.*{message}"):
        text_tunes(text if isinstance(text, bytes) else text.encode(), "take.csv")


def test_real_annotations(real_data):
    for name in "vocadito_1_notesA1.csv", "vocadito_1_f0.csv":
        path = real_data / "vocadito" / name
        (found,), rows = read(path.read_bytes()), np.loadtxt(path, delimiter=",")
        hertz = 440 * 2 ** ((found.pitches - 69) / 12)
        assert np.nan_to_num(hertz) == pytest.approx(rows[:, 1], rel=1e-4)


@given(melodies(least=1))
def test_an_exported_table_reads_back(tune):
    assert read(as_table(tune).csv()) == [tune]


CELLS = st.sampled_from(
    ["", "0", "1", "0.01", "60", "61,5", "440", "-1", "C4", "r", "x", '"', "*U"]
)
HEADS = st.sampled_from(["time", "pitch", "duration", "end", "tune", "voiced", "notes", "octave"])


@given(
    st.lists(HEADS, max_size=4),
    st.lists(st.lists(CELLS, max_size=4), max_size=4),
    st.sampled_from(",;\t "),
)
def test_any_table_gives_tunes_or_an_input_error(header, rows, separator):
    try:
        tunes = text_tunes("\n".join(map(separator.join, [header, *rows])).encode(), "x.csv")
        assert tunes and all(tunes)
    except ms.InputError as fault:
        assert str(fault).startswith("x.csv") and str(fault).endswith(".")
