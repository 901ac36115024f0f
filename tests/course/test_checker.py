import numpy as np
import pytest
from rapidfuzz.distance import LCSseq, Levenshtein

import melsim_core as ms
from melsim_core.course import check, hint, solution
from melsim_core.course.checker import cases, slipped
from melsim_core.course.exercises import EXERCISES


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_as_shown_runs_by_itself_and_passes(name):
    namespace = {}
    exec(solution(name), namespace)
    assert check(name, namespace[name])


@pytest.mark.parametrize(
    ("name", "slip"), [(name, slip) for name in EXERCISES for slip in EXERCISES[name].slips]
)
def test_each_typical_slip_fails_and_is_named(name, slip):
    verdict = check(name, slipped(name, slip))
    assert not verdict
    assert slip.advice in verdict.text


def test_the_solutions_agree_with_others():
    assert check("edit_distance", Levenshtein.distance)
    assert check("lcs", LCSseq.similarity)
    assert check("intervals", np.diff)
    assert check("mrr", ms.mrr)
    assert check(
        "fair_reciprocal_rank", lambda right, wrong: ms.mrr([ms.rank_of([right, *wrong], 0)])
    )
    for name in "substring", "local":
        for query, tune, *costs in cases(name):
            options = dict(zip(["match", "mismatch", "insertion", "deletion"], costs, strict=True))
            kit = ms.method(name, features="pitch", **options).align(
                ms.Melody(query), ms.Melody(tune)
            )
            assert EXERCISES[name].solution(query, tune, *costs) == kit.matrix.tolist()


def table(query, tune, first_row=True, pick=min, rows=None):
    H = np.zeros((len(query) + 1, len(tune) + 1), int)
    H[:, 0] = range(len(query) + 1)
    H[0] = np.arange(len(tune) + 1) * first_row
    for i, a in enumerate(query[:rows]):
        for j, b in enumerate(tune):
            H[i + 1, j + 1] = pick(H[i, j] + (a != b), H[i, j + 1] + 1, H[i + 1, j] + 1)
    return H


def endless(query, tune):
    while True:
        query.reverse()


def forgets_to_return(query, tune):
    table(query, tune)


@pytest.mark.parametrize(
    ("function", "phrases"),
    [
        (lambda q, t: table(q, t, first_row=False), ["query=[], tune=[60]", "[0][1]", "top row"]),
        (lambda q, t: table(q, t, pick=max), ["query=[60], tune=[60]", "[1][1]", "use min"]),
        (
            lambda q, t: table(q, t, pick=max)[-1, -1],
            ["should give 0, but yours gives 2", "use min"],
        ),
        (lambda q, t: table(q, t, rows=-1), ["[1][1]", "stops one short"]),
        (lambda q, t: table(q, t).T, ["len(query) + 1 rows"]),
        (lambda q, t: -table(q, t), ["sign is turned"]),
        (lambda q, t: q[len(q)], ["IndexError", "q[len(q)]", "off by one"]),
        (lambda q: 0, ["TypeError"]),
        (lambda q, t: "far", ["'far'"]),
        (lambda q, t: print("here") or 5, ["It printed: here"]),
        (endless, ["does not finish"]),
        (forgets_to_return, ["return missing"]),
    ],
)
def test_wrong_answers_get_the_smallest_case_and_the_reason(function, phrases):
    verdict = check("edit_distance", function)
    assert not verdict
    assert all(phrase in verdict.text for phrase in phrases), verdict.text


def test_a_function_may_spoil_its_arguments():
    def greedy(pitches):
        steps = np.diff(pitches)
        pitches.clear()
        return steps

    assert check("intervals", greedy) and check("intervals", greedy)


def test_an_untouched_exercise_gets_one_friendly_line(capsys):
    def blank(query, tune): ...

    def scaffold(query, tune):
        return [[...] * (len(tune) + 1)]

    for function in blank, scaffold:
        assert not check("edit_distance", function)
        assert capsys.readouterr().out.startswith("Not started yet")


def test_hints_come_one_at_a_time(capsys):
    for text in EXERCISES["lcs"].hints:
        hint("lcs")
        assert text in (printed := capsys.readouterr().out)
    assert 'solution("lcs")' in printed
    with pytest.raises(ms.InputError, match="Did you mean 'edit_distance'"):
        hint("edit distance")
