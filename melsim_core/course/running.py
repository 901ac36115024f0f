"""Running a lesson from top to bottom, to keep its outputs."""

from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from melsim_core.errors import InputError

SECONDS_A_CELL = 600
FINISH_PICTURES = """
from melsim_core.ui.base import Panel
for _ in Panel, *Panel.__subclasses__():
    _.patience = 60
"""


def read_notebook(path: Path) -> Any:
    try:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        return notebook
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as fault:
        raise InputError(f"{path} is not a notebook ({fault}). Mend it or move it.") from None


def run_notebook(path: Path, first: str = "") -> Any:
    """The notebook with fresh outputs. The code `first` runs before it, unseen."""
    notebook = read_notebook(path)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(f"{FINISH_PICTURES}{first}"))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        extra_arguments=["--log-level=ERROR"],
        timeout=SECONDS_A_CELL,
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as fault:
        raise InputError(f"{path.name} does not run. Mend it or move it.\n{fault}") from None
    del notebook.cells[0]
    return notebook
