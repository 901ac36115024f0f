"""The exercises, by name. Each module here has solutions, and a list called EXERCISES."""

from melsim_core.bundled import modules_in
from melsim_core.course.exercise import Exercise

EXERCISES: dict[str, Exercise] = {
    exercise.solution.__name__: exercise
    for module in modules_in(__name__, __path__)
    for exercise in module.EXERCISES
}
