"""What the lessons need besides the kit: exercise checkers, and a way to show code."""

from melsim_core.course.checker import check, hint, solution
from melsim_core.course.source import source

__all__ = ["check", "hint", "solution", "source"]
