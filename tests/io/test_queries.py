"""A user's own queries, and their right answers."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.io.audio import wav_bytes
from melsim_core.io.judgments import judgments_table, read_judgments
from melsim_core.io.queries import by_name
from melsim_core.search.graded import list_measures

SONGS = ms.load_collection("songbook")
QUERIES = ["class/anna", "007", "ben"]
TUNES = [("a/ode", "Ode to Joy"), ("b/ode", "Ode, Slowly"), ("00012", "Frère Jacques")]
PLAIN = "query,tune\nclass/anna,a/ode\nclass/anna,b/ode\n007,00012\n"


def right(text):
    data = text if isinstance(text, bytes) else text.encode()
    grades, _ = read_judgments(data, "j.csv", QUERIES, TUNES)
    return {(q, tune): g for q, each in grades.items() for tune, g in each.items() if g}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.split("\n", 1)[1],
        "\ufeffMy answers;;\r\n;;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n;\r\n"),
        "Song\tHum\nOde to Joy\tanna.wav\nODE, SLOWLY\tAnna\nFrère Jacques\t7".encode("utf-16"),
        "Anfrage;Lied\nanna;a\\ode.mid\n;b\\ode.mid\n7;Frère Jacques".encode("cp1252"),
        "query,right answers\nanna,a/ode; b/ode\n7,12\nben,",
        "query,answer 1,answer 2,remarks\nanna,a/ode,b/ode,flat\n7,12,,fine",
        "anna,a/ode,b/ode\nC:/hums/007.wav,C:/tunes/00012.MID",
        "query,tune,relevant\nanna,a/ode,yes\nanna,b/ode,TRUE\nanna,gone,no\n7,12,x\nben,12,",
        "anna 0 a/ode 1\nanna 0 b/ode 1\nanna 0 12 0\n007 0 00012 1",
        ",a/ode,b/ode,00012\nanna,1,1,0\n007,,,x\nben,0,0,0",
        PLAIN + "carl,a/ode\n",
    ],
    ids=range(12),
)
def test_ways_to_save_the_same_judgments(text):
    pairs = [("class/anna", "a/ode"), ("class/anna", "b/ode"), ("007", "00012")]
    assert right(text) == dict.fromkeys(pairs, 1)


def test_grades_and_absent_queries():
    assert right("ben;a/ode;0,5\nben;12;2") == {("ben", "a/ode"): 0.5, ("ben", "00012"): 2}
    assert right("query,tune,broad\nben,12,VS\nben,a/ode,NS") == {("ben", "00012"): 2}
    _, remark = read_judgments(b"carl,12\ndora,12\nben,12", "j.csv", QUERIES, TUNES)
    assert "'carl', 'dora'" in remark


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (b"PK\3\4\0\0", "not text"),
        ("query,tune\n", "none of the queries"),
        ("a/ode,ben", "Put a header"),
        ("query,tune\nben,ode", "Line 2: 'ode' may be any of 'a/ode', 'b/ode'"),
        ("query,tune\nben,Ode to Jay", "Line 2: .* Did you mean 'a/ode'"),
        ("query,tune,grade\nben,12,good", "Line 2 has 'good'"),
        ("query,tune,grade\nben,12,1\nben,12,0", "Line 3: .*another grade"),
        ("ben,a/ode,12", "grades or tunes"),
    ],
)
def test_unclear_judgments_are_refused_by_name(text, message):
    with pytest.raises(ms.InputError, match=f"^j.csv.*{message}"):
        right(text)


CELLS = st.sampled_from(["", "0", "1", "12", "ben", "ode", "a/ode", "query", "tune", "x", '"', "."])


@given(st.lists(st.lists(CELLS, max_size=4), max_size=5), st.sampled_from(",;\t "))
def test_any_table_gives_judgments_or_an_input_error(rows, separator):
    try:
        assert right("\n".join(map(separator.join, rows)))
    except ms.InputError as fault:
        assert str(fault).startswith("j.csv")


def test_judgments_read_back_whatever_the_names():
    grades = {"=1+1": {"<b>x</b>": 2.0, "-a, b; c": 0.5}, "@q": {"<b>x</b>": 1.0}}
    data = judgments_table(grades).csv().encode()
    assert read_judgments(data, "j.csv", list(grades), [["<b>x</b>"], ["-a, b; c"]]) == (grades, "")


def test_a_query_is_what_its_file_holds(tmp_path):
    tune = SONGS["sakura"][:9]
    ms.write_midi(tune, tmp_path / "a.mid")
    (tmp_path / "b.txt").write_text("*UUDR")
    (tmp_path / "c.wav").write_bytes(wav_bytes(ms.synthesise_hum(tune)))
    (tmp_path / "d.txt").write_text("Rising: C D E\nFalling: E D C")
    assert ms.read_query(tmp_path / "a.mid") == tune
    assert ms.format_melody(ms.read_query(tmp_path / "b.txt")) == "*UUDR"
    assert isinstance(ms.read_query(tmp_path / "c.wav"), ms.PitchTrack)
    assert ms.read_query(tmp_path / "d.txt", tune="falling").pitches.tolist() == [64, 62, 60]
    with pytest.raises(ms.InputError, match="part of c.wav is 2"):
        ms.read_query(tmp_path / "c.wav", part=2)


def test_a_zip_of_queries_named_after_their_tunes(tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in "anna/twinkle.txt", "ben/twinkle.txt", "Ode to Joy/take 1.txt", "other.txt":
            archive.writestr(name, "C C G G A A G")
        archive.writestr("anna/twinkle.csv", "pitch\n60\n62\n64")
        archive.writestr("silence.pv", "0\n" * 250)
        archive.writestr("notes.docx", "")
    queries = ms.load_queries(tmp_path / "class.zip", SONGS)
    assert {query.melody.id: query.answers for query in queries} == {
        "Ode to Joy/take 1": ("ode-to-joy",),
        "anna/twinkle": ("twinkle",),
        "anna/twinkle.txt": ("twinkle",),
        "ben/twinkle": ("twinkle",),
    }
    said = capsys.readouterr().err
    assert "No tune heard in silence" in said and "notes.docx" in said and "answer: other" in said


def test_a_takes_number_is_not_a_tunes_number():
    tunes = ms.Collection([ms.Melody([60], id="book/7", title="Jig"), ms.Melody([60], id="008")])
    assert by_name(["anna/7", "anna/8", "book/7"], tunes) == {
        "anna/8": {"008": 1},
        "book/7": {"book/7": 1},
    }


def test_grades_reach_the_list_measures(tmp_path):
    tunes = [ms.Melody([60, 62, 64, 65, 67][: 5 - k], id=id) for k, id in enumerate("abc")]
    (tmp_path / "q.txt").write_text("C D E F G")
    (tmp_path / "j.csv").write_text("query,tune,grade\nq,a,1\nq,c,3")
    queries = ms.load_queries(tmp_path, tunes, tmp_path / "j.csv")
    assert list_measures(ms.Index(tunes, "local"), queries) == pytest.approx(
        {"MAP": (1 + 2 / 3) / 2, "nDCG@10": (1 + 3 / 2) / (3 + 1 / 1.5849625)}
    )


def test_the_corpus_of_hums_loads_as_a_plain_folder(real_data):
    songs = ms.load_collection(real_data / "mir-qbsh/midiFile")
    folder = min((real_data / "mir-qbsh/waveFile/year2003").iterdir())
    queries = ms.load_queries(folder, songs)
    assert [query.answers for query in queries] == [(p.stem,) for p in sorted(folder.glob("*.pv"))]
