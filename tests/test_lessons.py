"""The lessons' prose against their results. nbval checks the outputs; this checks the claims.

`claims/NN.toml` maps words of lesson NN to an expression that must hold once its cells have run.
The expressions see the lesson's variables, the helpers here, and whatever `_setup` defines.
"""

import contextlib
import io
import re
import tomllib
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pytest

import melsim_core as ms
from melsim_core import course
from melsim_core.bundled import LESSONS
from melsim_core.course.exercises import EXERCISES
from melsim_core.ui import Variations
from melsim_core.ui.tables import recursive_calls

PATHS = {path.name[:2]: path for path in sorted(LESSONS.glob("[0-9]*.ipynb"))}
CLAIMS = Path(__file__).with_name("claims")


def place(method, query, id):
    songs = ms.load_collection()
    return ms.rank_of(ms.Index(songs, method).scores(query), songs.position(id)).first


def change(before, after, queries):
    return ms.compare(*ms.sweep(ms.load_collection(), [before, after], queries)).interval()


def varied(tune, **settings):
    widget = Variations(tune)
    for name, value in ({"transpose": 0} | settings).items():
        widget.sliders.controls[name].value = value
    return {name: count for name, count in widget.changed.items() if count}


def width(evaluation, count):
    samples = np.random.default_rng(0).choice(evaluation.reciprocal_ranks, (50, count))
    return np.mean([np.ptp(ms.bootstrap(sample)) for sample in samples])


def best(table):
    return max(table.rows, key=lambda row: row[3])


def cells(number, kind):
    return [c.source for c in nbformat.read(PATHS[number], 4).cells if c.cell_type == kind]


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("number", PATHS)
def test_with_its_exercises_solved_a_lesson_runs_and_its_claims_hold(number):
    matplotlib.use("agg")
    namespace, printed = {"display": lambda *widgets: None}, io.StringIO()
    for code in cells(number, "code"):
        if "..." in code and (name := re.search(r'check\("(\w+)"', code)):
            namespace[name[1]] = EXERCISES[name[1]].solution
            code = code[code.rindex("\n\n\n") :]
        with contextlib.redirect_stdout(printed):
            exec(code, namespace)
    assert printed.getvalue().count("✓ Right") >= 2
    assert "Not started" not in printed.getvalue()
    helpers = {f.__name__: f for f in (place, change, varied, width, best, recursive_calls)}
    prose = "\n".join(cells(number, "markdown"))
    claims = tomllib.loads((CLAIMS / f"{number}.toml").read_text(encoding="utf-8"))
    namespace |= helpers | {"np": np, "stored": course.stored}
    exec(claims.pop("_setup", ""), namespace)
    for words, claim in claims.items():
        assert words in prose
        assert eval(claim, namespace), words


@pytest.mark.parametrize("number", PATHS)
def test_a_lesson_is_stored_small_with_outputs_and_no_widget_state(number):
    text = PATHS[number].read_text(encoding="utf-8")
    assert len(text) < 500_000
    assert "image/png" in text and "widget-state" not in text and "widget-view" not in text
    for link in re.findall(r"\]\((\S+\.ipynb)\)", text):
        assert (LESSONS / link).exists()
