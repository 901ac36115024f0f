"""Running a learner's function on one case, whatever it does."""

import io
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

MOST_LINES = 2_000_000  # run on one small case, before we call it endless


class Endless(BaseException):
    """Not an Exception, so that the learner's own `except` cannot swallow it."""


class Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None
    printed: str = ""


def attempt(function: Callable[..., Any], case: tuple[Any, ...]) -> Outcome:
    """What the function returns or raises, given its own copy of the arguments."""
    lines = 0

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise Endless
        return count

    arguments, printed, tracer = deepcopy(case), io.StringIO(), sys.gettrace()
    with redirect_stdout(printed):
        sys.settrace(count)
        try:
            return Outcome(plain(function(*arguments)), None, printed.getvalue())
        except (Exception, Endless) as error:
            return Outcome(None, error, printed.getvalue())
        finally:
            sys.settrace(tracer)


def plain(value: Any) -> Any:
    """Arrays, tuples and sets as lists, and numpy's numbers as Python's."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, set):
        return sorted(map(plain, value), key=lambda item: (len(str(item)), str(item)))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def same(a: Any, b: Any) -> bool:
    """Equal, apart from rounding errors. A list of letters is as good as a string."""
    if isinstance(a, list) and isinstance(b, list | str):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return a == b or abs(a - b) < 1e-6
    return type(a) is type(b) and a == b


def failing_line(error: BaseException) -> str:
    """The line of the learner's code that raised the error."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    return next((f.line or "" for f in reversed(frames) if f.filename == frames[0].filename), "")
