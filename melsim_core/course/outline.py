"""The shape of the course, as the lessons themselves state it."""

import re
from typing import Any


def title_of(notebook: Any) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return next(iter(re.findall(r"(?m)^# (.+)", prose)), "")
