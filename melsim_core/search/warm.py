"""Compiling ahead of time, so that no slider has to wait for the compiler."""

from melsim_core.io.progress import progress
from melsim_core.melody import Melody
from melsim_core.search.index import Index
from melsim_core.search.method import METHODS, method
from melsim_core.sound import synthesise_hum, track_pitch


def warm_up() -> None:
    """Run every method once, at each width of integer that a control can call for."""
    tune = Melody([60, 62, 64, 65, 67, 65, 64, 62] * 2)
    wider = method("local", gap=-0.0001), method("dtw", gap=0.0001)
    methods = [*map(method, METHODS), *wider, method("hmm", algorithm="forward")]
    track_pitch(synthesise_hum(tune, seconds=1)).notes  # noqa: B018
    with progress("Compiling, once", len(methods), "methods", delay=1) as bar:
        for each in methods:
            index = Index([tune], each)
            index.scores(tune)
            index.align(tune, tune)
            bar.update()
