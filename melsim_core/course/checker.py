"""Checking an exercise: the smallest failing case, the first wrong cell, and the likely slip."""

import inspect
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from melsim_core.course.exercise import Case, Exercise, Slip
from melsim_core.course.exercises import EXERCISES
from melsim_core.course.report import describe, general_advice
from melsim_core.course.source import Source
from melsim_core.course.trial import Outcome, attempt, same
from melsim_core.errors import InputError, unknown

TYPES = r"Values|Matrix|float|int|str|bool|(list|dict|tuple|set)\[[^:=()\n]*\]"
ANNOTATION = rf"(: | -> )({TYPES})(?=[,):\s])"

hints_given = Counter[str]()


@dataclass(frozen=True)
class Verdict:
    """True if the exercise is right. A notebook has printed its `text` already."""

    passed: bool
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def _ipython_display_(self) -> None:
        pass


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """Try your function on many cases, and say what is wrong with it, if anything.

    >>> verdict = check("intervals", lambda pitches: [a - b for a, b in zip(pitches, pitches[1:])])
    ✗ Not yet. The smallest case that fails:
        intervals(pitches=[60, 62])
    It should give [2], but yours gives [-2].
    Likely slip: The sign is turned: take the earlier pitch from the later.
    For a nudge, run hint("intervals").
    """
    exercise, reference = _find(name)
    if not callable(function):
        raise InputError(
            f'Give check the function itself, with no brackets: check("{name}", {name}).'
        )
    verdict = Verdict(True, f"✓ Right on all {len(cases(name))} cases.")
    for case in cases(name):
        outcome, expected = attempt(function, case), reference(*case)
        if _agrees(exercise, outcome, Outcome(expected)):
            continue
        if _untouched(function, outcome):
            text = f'Not started yet. Fill in each ..., or run hint("{name}") for a nudge.'
        else:
            if exercise.result and isinstance(outcome.value, int | float):
                expected = exercise.result(expected)
            slip = _likely_slip(name, function) or general_advice(outcome, expected)
            lines = describe(reference, case, outcome, expected) + [f"Likely slip: {slip}"] * bool(
                slip
            )
            text = "\n".join([*lines, f'For a nudge, run hint("{name}").'])
        verdict = Verdict(False, text)
        break
    print(verdict.text)
    return verdict


def hint(name: str) -> None:
    """Print the exercise's next hint."""
    hints = _find(name)[0].hints
    given = hints_given[name] % len(hints)
    hints_given[name] += 1
    after = (
        "Run this again for another."
        if given + 1 < len(hints)
        else f'Still stuck? Run solution("{name}").'
    )
    print(f"Hint {given + 1} of {len(hints)}: {hints[given]}\n{after}")


def solution(name: str) -> Source:
    """One way to solve the exercise, with the earlier solutions that it builds on."""
    reference = _find(name)[1]
    used = [name for name in reference.__code__.co_names if name in reference.__globals__]
    helpers = [EXERCISES[name].solution for name in used if name in EXERCISES]
    code = "\n\n".join(map(inspect.getsource, [*helpers, reference]))
    imports = "".join(f"import {m}\n\n" for m in ("math", "statistics") if f"{m}." in code)
    return Source(imports + re.sub(ANNOTATION, "", code))


@cache
def cases(name: str) -> list[Case]:
    """Seeded cases, the smallest first. Small ones are tried so often that none is left out."""
    random = Random(name)
    sizes = [0] * 20 + [1] * 150 + [2] * 150 + [3] * 50 + [4, 5, 6] * 10
    made = {repr(case): case for case in (EXERCISES[name].case(random, size) for size in sizes)}
    return sorted(made.values(), key=lambda case: (repr(case).count(","), _weight(case)))


def slipped(name: str, slip: Slip) -> Callable[..., Any]:
    """The solution with this slip made in it."""
    right = EXERCISES[name].solution
    namespace = dict(right.__globals__)
    exec(inspect.getsource(right).replace(slip.right, slip.wrong), namespace)
    return namespace[name]


def _weight(case: Case) -> tuple[int, str]:
    return len(repr(case)), repr(case)


def _find(name: str) -> tuple[Exercise, Callable[..., Any]]:
    if not isinstance(name, str) or name not in EXERCISES:
        raise unknown("exercise", getattr(name, "__name__", name), EXERCISES)
    return EXERCISES[name], EXERCISES[name].solution


def _agrees(exercise: Exercise, theirs: Outcome, ours: Outcome) -> bool:
    if theirs.error or ours.error:
        return type(theirs.error) is type(ours.error)
    if exercise.result and isinstance(theirs.value, int | float):
        return same(theirs.value, exercise.result(ours.value))
    return same(theirs.value, ours.value)


def _likely_slip(name: str, function: Callable[..., Any]) -> str:
    """The advice for a slip that gives the same answers as the learner's function."""
    exercise, reference = _find(name)
    for slip in exercise.slips:
        wrong, shared = slipped(name, slip), 0
        for case in cases(name):
            theirs, slips = attempt(function, case), attempt(wrong, case)
            if _agrees(exercise, theirs, slips):
                shared += not _agrees(exercise, theirs, Outcome(reference(*case)))
            elif not slips.error:  # where the slip only crashes, the learner may have guarded it
                break
        else:
            if shared:
                return slip.advice
    return ""


def _untouched(function: Callable[..., Any], outcome: Outcome) -> bool:
    """Whether the function still has a ... to fill in, or no body at all."""
    code = getattr(function, "__code__", None)
    blank = code and not code.co_names and code.co_nlocals == code.co_argcount
    return bool(
        isinstance(outcome.error, NotImplementedError)
        or (code and any(constant is ... for constant in code.co_consts))
        or (blank and outcome[:2] == (None, None))
    )
