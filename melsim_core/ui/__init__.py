"""Widgets and figures for notebooks."""

from melsim_core.ui.browser import Browser
from melsim_core.ui.composer import Composer
from melsim_core.ui.constellation import Constellation
from melsim_core.ui.contest import Contest
from melsim_core.ui.curves import Curves
from melsim_core.ui.explorer import Explorer
from melsim_core.ui.families import FamilyTree
from melsim_core.ui.follower import Follower
from melsim_core.ui.histogram import Histogram
from melsim_core.ui.jury import Jury
from melsim_core.ui.landscape import Landscape
from melsim_core.ui.measuring import Ranks, Samples
from melsim_core.ui.ngrams import NGrams, Shortlist
from melsim_core.ui.performance import Performance
from melsim_core.ui.player import Player
from melsim_core.ui.playground import Playground
from melsim_core.ui.questions import Quiz
from melsim_core.ui.recorder import Recorder
from melsim_core.ui.stepper import Stepper
from melsim_core.ui.tables import Borders, Recursion
from melsim_core.ui.themes import Repeats, Themes
from melsim_core.ui.writing import Keyboard, Variations

__all__ = [
    "Borders",
    "Browser",
    "Composer",
    "Constellation",
    "Contest",
    "Curves",
    "Explorer",
    "FamilyTree",
    "Follower",
    "Histogram",
    "Jury",
    "Keyboard",
    "Landscape",
    "NGrams",
    "Performance",
    "Player",
    "Playground",
    "Quiz",
    "Ranks",
    "Recorder",
    "Recursion",
    "Repeats",
    "Samples",
    "Shortlist",
    "Stepper",
    "Themes",
    "Variations",
]
