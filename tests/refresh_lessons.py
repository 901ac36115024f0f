"""Run the lessons and store their outputs, without widget state.

uv run python -m tests.refresh_lessons [lessons/02_edit_distance.ipynb ...]
"""

import sys
import time
from pathlib import Path

import nbformat

import melsim_core as ms
from melsim_core.bundled import LESSONS
from melsim_core.course.running import run_notebook

WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path):
    notebook = run_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, start=1):
        cell.execution_count = count
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
            if output.get("data", {}).pop(WIDGET, None):
                output.metadata["melsim_widget"] = True
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    ms.load_collection("all")
    for path in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        start = time.perf_counter()
        refresh(path)
        print(f"{path.name}: {time.perf_counter() - start:.0f} s, {path.stat().st_size // 1000} KB")
