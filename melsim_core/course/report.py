"""Putting a failed case into words."""

import inspect
from collections.abc import Callable
from typing import Any

from melsim_core.course.trial import Endless, Outcome, failing_line, same

ADVICE: dict[type[BaseException], str] = {
    StopIteration: "next() found nothing. Can its condition be false for every item?",
    IndexError: "An index is off by one. A list of n items runs from 0 to n - 1, and may be empty.",
    RecursionError: "The recursion never reaches its base case.",
    ZeroDivisionError: "Something that you divide by is 0 in this case. Should it be?",
    NameError: "A name is misspelt, or the cell that defines it has not been run.",
    Endless: "A loop never ends. Check that each turn brings it nearer to stopping.",
}


def describe(
    reference: Callable[..., Any], case: tuple[Any, ...], outcome: Outcome, expected: Any
) -> list[str]:
    """The call that failed, and how its result differs from the right one."""
    named = zip(inspect.signature(reference).parameters, case, strict=True)
    call = f"{reference.__name__}({', '.join(f'{name}={value!r}' for name, value in named)})"
    lines = ["✗ Not yet. The smallest case that fails:", f"    {call}"]
    if isinstance(outcome.error, Endless):
        lines.append("Yours does not finish.")
    elif outcome.error:
        lines.append(f"Yours raises {type(outcome.error).__name__}: {outcome.error}")
        lines += [f"    {line}" for line in [failing_line(outcome.error)] if line]
    elif cell := first_wrong_cell(outcome.value, expected):
        i, j = cell
        should, does = _short(expected[i][j]), _short(outcome.value[i][j])
        lines.append(
            f"The first wrong cell is [{i}][{j}]. It should be {should}, but yours is {does}."
        )
        lines += _side_by_side(expected, outcome.value, cell)
    else:
        lines.append(f"It should give {_short(expected)}, but yours gives {_short(outcome.value)}.")
    return lines + [f"It printed: {line[:200]}" for line in outcome.printed.splitlines()[:5]]


def general_advice(outcome: Outcome, expected: Any) -> str:
    """What the failure itself suggests, where it matches no known slip."""
    value = outcome.value
    if outcome.error:
        return ADVICE.get(type(outcome.error), "")
    if value is None:
        return "The function returns nothing. Is a return missing?"
    if cell := first_wrong_cell(value, expected):
        if same(value[cell[0]][cell[1]], -expected[cell[0]][cell[1]]):
            return "The sign is turned."
        if 0 in cell:
            border = "top row" if cell[0] == 0 else "first column"
            return f"A border is wrong. What should the {border} charge for skipping a start?"
        if cell[0] == len(expected) - 1 and value[cell[0]][cell[1]] == 0:
            return (
                "If this cell was never filled, a loop stops one short: range needs len(...) + 1."
            )
        return "The cells before it are right, so check the three ways into this one."
    if _shape(expected):
        return "The matrix needs len(query) + 1 rows, each of len(tune) + 1 numbers."
    if isinstance(value, list | str) and isinstance(expected, list | str):
        return "The length is off. Check where the loop starts and stops." * (
            len(value) != len(expected)
        )
    if isinstance(value, int | float) and isinstance(expected, int | float):
        return "The sign is turned." * same(value, -expected)
    same_type = type(value) is type(expected)
    return "" if same_type else f"The result should be of type {type(expected).__name__}."


def first_wrong_cell(theirs: Any, expected: Any) -> tuple[int, int] | None:
    """Row by row, if both are matrices of one shape."""
    shape = _shape(expected)
    if not shape or _shape(theirs) != shape:
        return None
    cells = ((i, j) for i in range(shape[0]) for j in range(shape[1]))
    return next(((i, j) for i, j in cells if not same(theirs[i][j], expected[i][j])), None)


def _shape(value: Any) -> tuple[int, int] | None:
    rows = isinstance(value, list) and all(isinstance(row, list) for row in value)
    return (len(value), len(value[0])) if rows and len(set(map(len, value))) == 1 else None


def _side_by_side(expected: Any, theirs: Any, wrong: tuple[int, int]) -> list[str]:
    def line(matrix: Any, i: int) -> str:
        texts = [_short(value) for value in matrix[i]]
        return "".join(
            f"[{t}]".rjust(6) if (i, j) == wrong else f"{t} ".rjust(6) for j, t in enumerate(texts)
        )

    width = max(6 * len(expected[0]), 12)
    rows = [
        ("  right", "  yours"),
        *((line(expected, i), line(theirs, i)) for i in range(len(expected))),
    ]
    return [f"  {left:{width}}   |{right}".rstrip() for left, right in rows]


def _short(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_short, value[:30]))}{', ...' * (len(value) > 30)}]"
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:200]
