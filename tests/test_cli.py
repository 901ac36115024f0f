import json
import subprocess
import sys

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
        (["evaluate", "--queries", "0"], "count is 0"),
        (["evaluate", "--lecture", "-m", "edit"], "its own settings"),
    ],
)
def test_errors_are_one_clear_line(melsim, arguments, message):
    said = melsim(*arguments)
    assert said.startswith("melsim: ") and message in said and said.count("\n") == 1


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
