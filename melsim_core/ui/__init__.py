"""Widgets and figures for notebooks."""

from melsim_core.ui.explorer import Explorer
from melsim_core.ui.player import Player
from melsim_core.ui.stepper import Stepper

__all__ = ["Explorer", "Player", "Stepper"]
