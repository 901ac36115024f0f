"""What every widget is made of: views drawn in the browser, inside a panel with a still picture."""

import base64
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from melsim_core.errors import InputError
from melsim_core.ui.plots import Picture
from melsim_core.ui.theme import COLOURS, SIGNS

STATIC = Path(__file__).with_name("static")


def script(*names: str) -> str:
    """One JavaScript module made of these files, after the helpers that all views use."""
    files = [(STATIC / f"{name}.js").read_text(encoding="utf-8") for name in ("draw", *names)]
    return "\n".join([f"const SIGNS = {json.dumps(SIGNS)};", *files])


def stylesheet(*names: str) -> str:
    """The styles that all views share, and then those in these files."""
    files = [(STATIC / f"{name}.css").read_text(encoding="utf-8") for name in ("style", *names)]
    colours = " ".join(f"--ms-{name}: {colour};" for name, colour in COLOURS.items())
    kinds = " ".join(f".melsim .{name} {{ --ms-ink: var(--ms-{name}); }}" for name in COLOURS)
    return "\n".join([f".melsim {{ {colours} }} {kinds}", *files])


class View(anywidget.AnyWidget):
    """Draws `data`, which Python computes. What the user does comes back through `on`."""

    _css = stylesheet()
    data = traitlets.Dict().tag(sync=True)

    def on(self, event: str, handler: Callable[..., object]) -> None:
        """Call `handler` with the bytes and details of each such event that the browser sends."""

        def receive(_: object, message: dict[str, Any], buffers: list[bytes]) -> None:
            if message["event"] == event:
                handler(*buffers, **message["details"])

        self.on_msg(receive)


class Panel(widgets.VBox):
    """A whole widget. Where no kernel runs, a notebook shows its `picture` instead."""

    patience = 5.0  # seconds for which the picture waits for work in the background

    def __init__(self, *children: widgets.Widget) -> None:
        super().__init__(children)
        self.add_class("melsim")

    def picture(self) -> Picture:
        """What the widget shows now, as a matplotlib figure."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png, size = self.picture()._repr_png_()
        still = {"image/png": base64.b64encode(png).decode(), "text/plain": repr(self)}
        return super()._repr_mimebundle_(**options) | still, {"image/png": size}


class Message(widgets.HTML):
    """A line of text that takes no room while it is empty."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("ms-message")

    def say(self, text: str) -> None:
        self.value = f'<div role="alert">⚠ {escape(text)}</div>' if text else ""

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Show the error, if the block raises one. The rest of the widget stays as it was."""
        try:
            yield
            self.say("")
        except InputError as fault:
            self.say(str(fault))


def button(label: str, action: Callable[[], object], help: str = "") -> widgets.Button:
    control = widgets.Button(description=label, tooltip=help or label)
    control.on_click(lambda _: action())
    return control


def row(*children: widgets.Widget, style: str = "ms-row") -> widgets.HBox:
    return widgets.HBox(children, _dom_classes=[style])


class Wiring:
    """Connects controls to handlers, which do not fire for changes that the code itself makes."""

    def __init__(self) -> None:
        self._quiet = False

    def watch(self, control: widgets.Widget, handler: Callable[[Any], object]) -> Any:
        control.observe(lambda change: self._quiet or handler(change["new"]), "value")
        return control

    @contextmanager
    def quietly(self) -> Iterator[None]:
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before
