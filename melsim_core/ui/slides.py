"""What makes a notebook a lecture in jupyterlab-deck: large type, no code, and a clicker's keys."""

from melsim_core.ui.base import View, script, stylesheet


class Slides(View):
    """A button that starts the deck. Its styles and keys hold for the notebook that shows it."""

    _esm, _css = script("slides"), stylesheet("slides")
    needs_kernel = True

    def __repr__(self) -> str:
        return "Choose Run ▸ Run All Cells, and a button to start the slides appears here."
