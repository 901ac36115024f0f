"""Compiling ahead of time, so that no slider has to wait for the compiler."""

from melsim_core.io.progress import progress
from melsim_core.melody import Melody
from melsim_core.search.index import Index
from melsim_core.search.method import METHODS, method


def warm_up() -> None:
    """Run every method once, and the alignment at each width of integer. Numba caches the code."""
    tune = Melody([60, 62, 64, 65, 67, 65, 64, 62] * 2)
    methods = [*map(method, METHODS), *(method("local", gap=gap) for gap in (-0.0001, -(2**0.5)))]
    with progress("Compiling, once", len(methods), "methods", delay=1) as bar:
        for each in methods:
            index = Index([tune], each)
            index.scores(tune)
            index.align(tune, tune)
            bar.update()
