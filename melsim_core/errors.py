"""The one error that bad input raises, and the checks that several modules share."""

import math
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np


class InputError(ValueError):
    """Bad input. The message names the input, the cause and the fix."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones.

    >>> print(unknown("method", "locl", ["edit", "local"]))
    There is no method 'locl'. Did you mean 'local'? Choose from: edit, local.
    """
    known = list(known)
    close = get_close_matches(str(name).lower(), known, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"There is no {what} {name!r}.{guess} Choose from: {', '.join(known)}.")


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value`, if it is a finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} is {value!r}. Give a finite number.")
    if not low <= float(value) <= high:
        allowed = f"from {low:,.10g} to {high:,.10g}" if high < math.inf else f"of {low:g} or more"
        raise InputError(f"{name} is {value}. Give a number {allowed}.")
    return float(str(value) if isinstance(value, np.floating) else value)  # float32's 0.6 is 0.6


def whole(name: str, value: Any, low: float = 1, high: float = math.inf) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if not number(name, value, low, high).is_integer():
        raise InputError(f"{name} is {value}. Give a whole number.")
    return int(value)
