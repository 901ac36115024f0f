import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import melsim_core as ms
from melsim_core import cli
from tests.io.test_midi import write

SONGS = ms.load_collection("songbook")


@pytest.fixture
def melsim(capsys):
    def run(*arguments):
        code = cli.main([*map(str, arguments), "-c", "songbook"])
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in arguments else out) if code == 0 else err

    return run


def test_search_by_typed_notes_and_by_file(melsim, tmp_path):
    notes = "E4 E4 F4 G4 G4 F4 E4 D4"
    assert "Ode to Joy" in melsim("search", notes).splitlines()[1]
    assert melsim("search", *notes.split()) == melsim("search", notes)
    pitches = ms.parse_melody(notes).pitches.tolist()
    path = write(tmp_path / "my query.mid", [(k, k + 1, pitch) for k, pitch in enumerate(pitches)])
    hits = ms.Index(SONGS, ms.method("substring", gap=-0.5)).search(ms.parse_melody(notes), top=3)
    found = melsim("search", path, "-m", "substring gap=-.5", "--top", 3, "--json")
    assert [(r["rank"], r["score"], r["id"]) for r in found] == [
        (h.rank, h.score, h.melody.id) for h in hits
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "C4 Z4"], "'Z4', is not a note"),
        (["search", "C4"], "one note"),
        (["search", "missing.mid"], "no file 'missing.mid'"),
        (["search", "C D", "-m", "local gap=nan"], "nan"),
        (["search", "C D", "-m", "local gap"], "has no value"),
        (["search", "C D", "--top", "0"], "top is 0"),
        (["search", "C D", "--part", "2"], "choose from a file"),
        (["search", "~x " + "C " * 300], "is not a note"),
        (["search", "no/folder"], "no file 'no/folder'"),
        (["evaluate", "--queries", "missing"], "no file or folder 'missing'"),
        (["evaluate", "--judgments", "a.csv"], "Give --queries"),
        (["evaluate", "--queries", "0"], "count is 0"),
        (["evaluate", "--lecture", "-m", "edit"], "its own settings"),
    ],
)
def test_errors_are_one_clear_line(melsim, arguments, message):
    said = melsim(*arguments)
    assert said.startswith("melsim: ") and message in said and said.count("\n") == 1


def test_parsons_code_is_searched_on_contour_and_says_so(capsys):
    assert cli.main(["search", "*RURURDDRDRDRD", "-c", "songbook", "--json"]) == 0
    out, err = capsys.readouterr()
    hits = ms.Index(SONGS, ms.method("local", features="contour")).search(SONGS["twinkle"][:14])
    assert [row["id"] for row in json.loads(out)] == [hit.melody.id for hit in hits]
    assert err.count("Matched on contour only") == 1


@pytest.fixture
def own(tmp_path):
    """A folder of queries: notes, a pitch track and a damaged file."""
    (folder := tmp_path / "my queries").mkdir()
    ms.write_midi(SONGS["ode-to-joy"][:12].transposed(3), folder / "first.mid")
    track = ms.track_pitch(ms.synthesise_hum(SONGS["sakura"]))
    ms.as_table(track).to_csv(folder / "second.csv")
    (folder / "third.mid").write_bytes(b"MThd")
    return folder


def test_search_takes_a_folder_or_several_files(melsim, own):
    found = melsim("search", own, "--top", 1, "--json")
    assert [(row["query"], row["id"]) for row in found] == [
        ("first", "ode-to-joy"),
        ("second", "sakura"),
    ]
    assert melsim("search", own / "first.mid", own / "second.csv", "--top", 1, "--json") == found
    assert melsim("search", own / "first.mid", "--csv").startswith("rank,score,title,origin,id\n1,")


def test_evaluate_takes_queries_and_judgments(melsim, own):
    table = own / "answers.csv"
    table.write_text("query;tune;grade\nfirst.mid;Ode to Joy;1\n;twinkle;2\nsecond;sakura;1")
    out = melsim("evaluate", "--queries", own, "--judgments", table, "--each", "--json")
    assert [(row["method"], row["MRR"]) for row in out["results"]["rows"]] == [("hum", 1)]
    assert [row["query"] for row in out["each"]["rows"]] == ["first", "second"]
    scores = ms.Index(SONGS, "hum").scores(ms.read_query(own / "first.mid"))
    place = ms.rank_of(scores, SONGS.position("twinkle")).first
    assert out["lists"]["rows"][0]["MAP"] == pytest.approx((1 + (1 + 2 / place) / 2) / 2)
    assert "right answers are not known" in melsim("evaluate", "--queries", own / "first.mid")


def test_worksheets_and_export(tmp_path, capsys):
    assert cli.main(["worksheets", str(tmp_path), "--count", "2", "--kinds", "edit,dtw"]) == 0
    sheets, keys = map(Path, capsys.readouterr().out.splitlines())
    assert sheets.read_text("utf-8").count("Time warping") == 2 and keys.parent == tmp_path
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("6 * 7007")])
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert cli.main(["export", str(tmp_path / "site"), "--lessons", str(tmp_path)]) == 0
    assert "42042" in Path(capsys.readouterr().out.strip()).read_text("utf-8")


def test_evaluate_sweeps_holds_out_and_compares(melsim):
    out = melsim("evaluate", "-m", "edit", "-m", "local reach=1,3", "--held-out", 0.5, "--json")
    tuning, held_out = ms.split(ms.Singer().queries(SONGS, 200))
    results = ms.sweep(SONGS, ["edit", *ms.grid("local", reach=[1, 3])], tuning)
    final = ms.sweep(SONGS, ["edit", results.best.method], held_out)
    assert [row["MRR"] for row in out["results"]["rows"]] == [result.mrr for result in results]
    assert [row["MRR"] for row in out["held_out"]["rows"]] == [result.mrr for result in final]
    assert out["paired"]["rows"][0]["rose"] == ms.compare(*final).rose
    assert "simulated" in out["results"]["title"]


def test_evaluate_redoes_the_lecture(melsim):
    assert melsim("evaluate", "--lecture", "--queries", 10).count("0.232") >= 3


def test_lab_leaves_jupyters_defaults_alone(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.append)
    monkeypatch.setattr("melsim_core.commands.DEFAULT_FOLDER", str(tmp_path))
    assert cli.main(["lab", "--port", "9000"]) == 0
    first = "--LabApp.default_url=/lab/tree/00_start_here.ipynb"
    assert started == [[f"--ServerApp.root_dir={tmp_path.resolve()}", first, "--port", "9000"]]
    assert (tmp_path / "00_start_here.ipynb").exists()
    assert cli.main(["lab", "--port", "9000", "--no-browser", str(tmp_path / "mine")]) == 0
    assert started[1][2:] == ["--port", "9000", "--no-browser"]
    assert (tmp_path / "mine" / "00_start_here.ipynb").exists()


def test_the_core_and_the_command_import_no_heavy_library():
    heavy = {"matplotlib", "ipywidgets", "anywidget", "music21", "symusic", "av", "onnxruntime"}
    code = f"import sys, melsim_core.cli; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
