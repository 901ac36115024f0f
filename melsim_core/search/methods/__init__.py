"""The methods. Each subclass of Method in this folder is known everywhere by its name."""

from melsim_core.bundled import modules_in

modules_in(__name__, __path__)
