"""A learner's own dynamic programme, standing in for the kit's."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from melsim_core.errors import InputError
from melsim_core.match.alignment import Alignment, answer_region
from melsim_core.melody import tidy

COSTS = ("match", "mismatch", "insertion", "deletion", "gap_open")


@dataclass(frozen=True, eq=False, repr=False)
class OwnAlignment(Alignment):
    """The kit's alignment, with the learner's score and, if they return one, their matrix."""

    yours: np.ndarray | None
    your_score: float

    @property
    def score(self) -> float:
        return self.your_score

    @property
    def answer(self) -> str:
        yours = -self.score if self.costs else self.score
        verdict = "agrees" if abs(self.score - super().score) < 1e-6 else f"gives {yours + 0:g}"
        return f"{super().answer}. Your function {verdict}"

    def disagreement(self, i: int, j: int) -> float | None:
        """The learner's value, where it differs from the kit's."""
        if self.yours is None or abs(self.yours[i, j] - self.matrix[i, j]) < 1e-6:
            return None
        return tidy(self.yours[i, j])


class OwnFunction:
    """`function(query, tune)` takes two lists and returns the matrix, or just the result.

    It is also given those of the method's costs that it has parameters for.
    """

    def __init__(
        self, function: Callable[..., Any], options: Mapping[str, Any], mode: int, sign: int
    ) -> None:
        self.function, self.mode, self.sign = function, mode, sign
        self.costs = {k: options[k] for k in inspect.signature(function).parameters if k in COSTS}

    def run(self, query: list[Any], tune: list[Any]) -> tuple[np.ndarray | None, float]:
        """The function's matrix, if any, and the score, for which higher is better."""
        try:
            result = np.array(self.function(list(query), list(tune), **self.costs), dtype=float)
        except Exception as fault:
            raise InputError(
                f"Your function failed on {len(query)} against {len(tune)} elements, with "
                f"{type(fault).__name__}: {fault}. Try it on a small case, or with check()."
            ) from fault
        shape = len(query) + 1, len(tune) + 1
        if result.shape not in ((), shape) or not np.isfinite(result).all():
            raise InputError(
                f"Your function must return a number, or {shape[0]} rows of {shape[1]} numbers "
                f"for {len(query)} against {len(tune)} elements. Check what it returns."
            )
        if result.ndim == 0:
            return None, tidy(round(self.sign * float(result), 9))
        top, left = answer_region(self.mode, len(query), len(tune))
        return result, tidy(round((self.sign * result[top:, left:]).max(), 9))

    def beside(self, kit: Alignment, query: list[Any], tune: list[Any]) -> OwnAlignment:
        yours, score = self.run(query, tune)
        return OwnAlignment(**vars(kit), yours=yours, your_score=score)
