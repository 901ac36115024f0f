"""What the lessons need besides the kit: exercise checkers, and a way to show code."""

from melsim_core.course.checker import check, hint, solution
from melsim_core.course.source import source
from melsim_core.course.stored import stored

__all__ = ["check", "hint", "solution", "source", "stored"]
