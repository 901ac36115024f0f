"""The labs, set and marked by nbgrader itself, with the commands of docs/teaching.md."""

import csv
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest

import melsim_core as ms
from melsim_core.search.warm import warm_up

LABS = Path(__file__).parents[2] / "docs/labs"
ENDLESS = "def rbp(right, p):\n    while True:\n        pass"
# Each submission is the model answer with these cells replaced, or edited by (old, new).
SUBMISSIONS = {
    ("lab1", "right"): {},
    ("lab1", "half"): {
        "matrix": ("max(above) + jump", "max(above[:2]) + jump"),
        "fair_measure": ("sum(tie) / len(tie)", "max(tie)"),
        "matrix_with_jumps": "pass  # a test that the student has emptied",
    },
    ("lab1", "crashing"): {"matrix": "def jumping(query, tune, jump):\n    return 1 / 0"},
    ("lab1", "dying"): {"by_hand": "import os\nos._exit(1)"},
    ("lab1", "endless"): {"measure": ENDLESS, "matrix": "", "fair_measure": ""},
    ("lab2", "right"): {},
    ("lab2", "half"): {
        "method": "chosen = start.replace(features='interval+log_ioi_ratio')",
        "forecast": "forecast = 0.9",
    },
}


def nbgrader(course, *words):
    command = [sys.executable, "-m", "nbgrader", *words]
    return subprocess.run(command, cwd=course, capture_output=True, text=True, timeout=900)


def notebook_of(folder):
    return nbformat.read(next(folder.glob("*.ipynb")), 4)


def by_id(notebook):
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = shutil.copytree(LABS, tmp_path_factory.mktemp("marking") / "course")
    for lab in "lab1", "lab2":
        nbgrader(course, "generate_assignment", lab).check_returncode()
    return course


@pytest.mark.parametrize("lab", ["lab1", "lab2"])
def test_students_get_20_points_of_work_and_no_answers(course, lab):
    released = notebook_of(course / "release" / lab)
    assert sum(c.metadata.nbgrader.get("points", 0) for c in by_id(released).values()) == 20
    text = "\n".join(cell.source for cell in released.cells)
    for secret in "SOLUTION", "HIDDEN", "Marking:", "SEED", "leap", "-3, 2", "reach":
        assert secret not in text


def test_no_answer_is_in_what_students_install():
    settings = tomllib.loads((LABS.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    for folder in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        for path in filter(Path.is_file, (LABS.parents[1] / folder).rglob("*")):
            assert not re.search(rb"BEGIN SOLUTION|def (jumping|rbp)\b", path.read_bytes()), path


def test_the_exported_marks(course):
    ms.load_collection()
    warm_up()
    for (lab, student), changes in SUBMISSIONS.items():
        notebook, model = (notebook_of(course / step / lab) for step in ("release", "source"))
        cells = by_id(notebook)
        for id, cell in by_id(model).items():
            if cell.metadata.nbgrader.solution:
                cells[id].source = cell.source
        for id, new in changes.items():
            cells[id].source = new if isinstance(new, str) else cells[id].source.replace(*new)
        folder = course / "submitted" / student / lab
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / next((course / "release" / lab).glob("*.ipynb")).name)
    nbgrader(course, "autograde", "lab1", "--student=endless", "--Execute.timeout=10")
    marking = nbgrader(course, "autograde", "lab1")
    assert marking.returncode and "student 'dying'" in marking.stderr
    nbgrader(course, "autograde", "lab2").check_returncode()
    nbgrader(course, "generate_feedback", "lab1", "--student=half").check_returncode()
    assert "6.0 / 20.0" in (course / "feedback/half/lab1/jumping.html").read_text(encoding="utf-8")
    nbgrader(course, "export").check_returncode()
    with (course / "grades.csv").open() as file:
        marks = {
            (r["assignment"], r["student_id"]): float(r["score"]) for r in csv.DictReader(file)
        }
    assert 4 <= marks.pop(("lab2", "half")) <= 6.5
    assert {key: mark for key, mark in marks.items() if key in SUBMISSIONS} == {
        ("lab1", "right"): 15,  # the other 5, and 9 in lab 2, are for the lecturer to give
        ("lab1", "half"): 6,
        ("lab1", "crashing"): 8,
        ("lab1", "dying"): 0,
        ("lab1", "endless"): 2,
        ("lab2", "right"): 11,
    }
    # The question under the experiment, and its model answer, describe this table.
    table = by_id(notebook_of(course / "autograded/right/lab1"))["experiment"].outputs[0]
    good, reordered = (
        [*map(float, line.split()[1:])] for line in table.data["text/plain"].splitlines()[2:]
    )
    assert reordered[1] > reordered[2] + 0.03 and good[1] < good[2] + 0.02
    assert good[0] < good[1] - 0.1 and reordered[0] < reordered[1] - 0.1
