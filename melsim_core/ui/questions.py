"""A lesson's short quiz, in which every choice says why it is right or wrong."""

import tomllib
from random import Random
from textwrap import fill
from typing import Any

from melsim_core.bundled import DATA
from melsim_core.errors import unknown
from melsim_core.io.typed import parse_melody
from melsim_core.ui.base import Panel, View, script, stylesheet
from melsim_core.ui.plots import Picture, draw_text
from melsim_core.ui.sound import BEAT, timed


def quizzes() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads((DATA / "quizzes.toml").read_text(encoding="utf-8"))


class QuizView(View):
    _esm, _css = script("sound", "questions"), stylesheet("questions")


class Quiz(Panel):
    """The questions on one lesson, such as "03". With none named, one question from each."""

    def __init__(self, lesson: str | int | None = None) -> None:
        known = quizzes()
        if lesson is None:
            asked = [(number, questions[0]) for number, questions in known.items()]
        elif (number := str(lesson).zfill(2)) in known:
            asked = [(number, question) for question in known[number]]
        else:
            raise unknown("quiz", lesson, known)
        self.questions = [_shown(*each) for each in asked]
        self.view = QuizView(data={"questions": self.questions, "mixed": lesson is None})
        super().__init__(self.view)

    def picture(self) -> Picture:
        first = self.questions[0]
        lines = [f"Question 1 of {len(self.questions)}. {first['ask']}", ""]
        lines += [f"  ○ {choice['text']}" for choice in first["choices"]]
        text = "\n".join(fill(line, 100) for line in lines)
        picture = Picture(9, 0.35 + 0.16 * text.count("\n"))
        draw_text(picture.subplots(), text)
        return picture

    def __repr__(self) -> str:
        return f"<Quiz of {len(self.questions)} questions>"


def _shown(lesson: str, question: dict[str, Any]) -> dict[str, Any]:
    choices = [
        {"text": text, "why": why, "right": k == 0}
        for k, (text, why) in enumerate(question["choices"])
    ]
    Random(question["ask"]).shuffle(choices)
    sounds = [
        {"name": name, "notes": timed(parse_melody(notes), BEAT)}
        for name, notes in question.get("listen", {}).items()
    ]
    return {"lesson": lesson, "ask": question["ask"], "choices": choices, "sounds": sounds}
