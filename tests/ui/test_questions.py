import math
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import melsim_core as ms
from melsim_core.bundled import LESSONS
from melsim_core.ui.questions import Quiz, quizzes


def distance(name, query, tune):
    return -ms.method(name, features="pitch").align(*map(ms.parse_melody, (query, tune))).score


def spoiled(n, feature="interval"):
    tune = ms.Melody(range(60, 80))
    sung = tune.replace(pitches=tune.pitches + (tune.pitches == 70))
    a, b = (ms.represent(melody, feature) for melody in (tune, sung))
    return sum(a[k : k + n] != b[k : k + n] for k in range(len(a) - n + 1))


# Words of each question whose answer is a number, and another way to that number.
NUMBERS = {
    "How many intervals change": lambda: spoiled(1),
    "C D E F and D E F G": lambda: distance("edit", "C D E F", "D E F G"),
    "3 on its diagonal": lambda: min(3 + 1, 2 + 1, 4 + 1),
    "1st, 2nd and 4th": lambda: ms.mrr([1, 2, 4]),
    "ties with one other": lambda: ms.mrr([ms.rank_of([5, 5, 1], 0)]),
    "What is its idf": lambda: math.log(8 / 8),
    "4-grams of intervals": lambda: spoiled(4),
    "for 60% of queries": lambda: ms.mrr([1, 1, 1, None, None]),
    "area between them": lambda: np.abs(np.linspace(2, -2, 100_001)).mean(),
    "60 60 60 64": lambda: distance("dtw", "60 60 60 64", "60 64 64 64"),
    "at 220 hertz": lambda: 69 + 12 * math.log2(220 / 440),
    "1st and 4th": lambda: average_precision_score([1, 0, 0, 1], [4, 3, 2, 1]),
    "20% of notes": lambda: math.log2(0.2) - math.log2(0.05),
    "What does Viterbi keep": lambda: max(0.2, 0.1),
}
QUESTIONS = [question for quiz in quizzes().values() for question in quiz]


def test_every_answer_that_is_a_number_is_right():
    numeric = [q for q in QUESTIONS if q["choices"][0][0].replace(".", "").isdigit()]
    assert len(numeric) == len(NUMBERS)
    for question in numeric:
        (work_out,) = (f for words, f in NUMBERS.items() if words in question["ask"])
        assert float(question["choices"][0][0]) == pytest.approx(work_out(), abs=0.001)


def test_every_lesson_has_a_quiz_whose_answers_cannot_be_guessed_from_their_place():
    assert {path.name[:2] for path in LESSONS.glob("[0-9]*.ipynb")} <= set(quizzes())
    shown = [question for number in quizzes() for question in Quiz(number).questions]
    places = Counter(k for q in shown for k, choice in enumerate(q["choices"]) if choice["right"])
    assert places.total() == len(QUESTIONS) and max(places.values()) < len(QUESTIONS) / 2


def test_which_questions_are_asked():
    assert Quiz(3).questions == Quiz("03").questions
    assert [question["lesson"] for question in Quiz().questions] == sorted(quizzes())
    with pytest.raises(ms.InputError, match="no quiz '99'"):
        Quiz("99")
