"""Showing the kit's own code in a lesson, so that no lesson has to keep a copy in step."""

import inspect
from collections.abc import Callable
from typing import Any


class Source(str):
    """Python code, which a notebook shows in colour."""

    def __repr__(self) -> str:
        return self.rstrip()

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.rstrip()}\n```"


def source(*functions: Callable[..., Any]) -> Source:
    """The code of these functions."""
    return Source("\n\n".join(map(inspect.getsource, functions)))
