from playwright.sync_api import expect

from tests.browser.lab import press, serious_violations, use_theme
from tests.browser.test_stepper import playing


def test_a_wrong_answer_is_explained_and_only_first_tries_count(lab):
    with lab.running("from melsim_core.ui.questions import Quiz\nQuiz('02')") as page:
        quiz = page.locator(".melsim")
        assert playing(quiz, "Play First") == [60, 62, 64, 65]
        press(quiz, "○ 4")
        expect(quiz.get_by_role("status")).to_contain_text("Not quite. That compares them place")
        press(quiz, "○ 2")
        expect(quiz.get_by_role("status")).to_contain_text("Right. Drop the C")
        for theme in "Dark", "Light":
            use_theme(page, theme)
            assert not serious_violations(page, ".melsim")
        for answer in "○ 3", "○ It solves each smaller problem once":
            quiz.get_by_role("button", name="Next question").press("Enter")
            quiz.get_by_role("button", name=answer).press("Space")
        expect(quiz.get_by_role("status")).to_contain_text("2 of 3 at the first try")
        press(quiz, "Reset")
        expect(quiz.get_by_role("img")).to_have_accessible_name("0 of 3 answered")
        expect(quiz.get_by_role("status")).to_be_empty()
