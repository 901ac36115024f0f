"""Controls for a method, built from the options that it declares, and plain sliders."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from melsim_core.errors import InputError, unknown
from melsim_core.features import PITCH_FEATURES, RHYTHM_FEATURES, feature_names
from melsim_core.melody import tidy
from melsim_core.search.method import METHODS, Method, Option, as_text
from melsim_core.ui.base import Message, Wiring, button, row

NONE = "(none)"


def slider(label: str, value: float, low: float, high: float, step: float, help: str = "") -> Any:
    control = widgets.FloatSlider(low, min=low, max=high, step=step, description=label)
    control.tooltip = help or label
    move(control, value)
    return control


def move(control: Any, value: float) -> None:
    """Set a slider, first making room for a value that is off its range or between its steps.

    The browser would otherwise snap the value, and send that back as if the user had moved it.
    """
    steps = [control.step, *(step for step in (0.05, 0.01, 0.001) if step < control.step)]
    step = next((s for s in steps if abs(value / s - round(value / s)) < 1e-6), 0.000001)
    digits = next((k for k in range(3) if round(step, k) == step), 3)
    control.step, control.readout_format = step, f".{digits}f"
    control.min, control.max = min(control.min, value), max(control.max, value)
    control.value = value


def dropdown(label: str, choices: Sequence[Any], help: str = "") -> Any:
    return widgets.Dropdown(options=choices, description=label, tooltip=help or label)


class MethodControls(Wiring):
    """The `basic` and `more` boxes of controls. `changed` is called with each new method.

    `only` names the options to offer; "method" stands for the choice of method.
    """

    def __init__(
        self, method: Method, changed: Callable[[Method], object], only: Sequence[str] | None = None
    ) -> None:
        super().__init__()
        if only is not None:
            only = [full for name in only for full in method.shorthands.get(name, [name])]
            for name in set(only) - {"method", *method.declared}:
                raise unknown("control", name, ["method", *method.declared])
        self._changed, self._only, self.message = changed, only, Message()
        self.basic, self.more = (widgets.Box(_dom_classes=["ms-controls"]) for _ in range(2))
        names = [name.replace("_", " ").replace("ioi", "IOI") for name in RHYTHM_FEATURES]
        rhythms = [(NONE, NONE), *zip(names, RHYTHM_FEATURES, strict=True)]
        self._menus = {
            "method": self.watch(dropdown("Method", list(METHODS)), self._switch),
            "pitch": self.watch(dropdown("Pitch", [*PITCH_FEATURES, NONE]), self._represent),
            "rhythm": self.watch(dropdown("Rhythm", rhythms), self._represent),
        }
        self.controls: dict[str, Any] = {}  # those that show; an option may have a menu's name
        self._made: dict[tuple[str, Any], Any] = {}
        self.show(method)

    def show(self, method: Method) -> None:
        """Set the controls to a method, without calling `changed`."""
        self.method = method
        self.controls |= self._menus
        offered = {k: v for k, v in method.declared.items() if self._offers(k)}
        basic = [self._menus["method"]] if self._offers("method") else []
        more: list[widgets.Widget] = []
        with self.quietly():
            self._menus["method"].value = method.name
            for name, option in offered.items():
                (basic if option.basic or self._only else more).extend(self._for(name, option))
        self.basic.children, self.more.children = basic, more
        self.message.say("")

    def _offers(self, name: str) -> bool:
        return self._only is None or name in self._only

    def _for(self, name: str, option: Option) -> list[widgets.Widget]:
        """The controls for an option. They are kept and reused, since new ones are slow to draw."""
        value = self.method.options[name]
        if name == "features" and not option.choices:
            for kind, known in ("pitch", PITCH_FEATURES), ("rhythm", RHYTHM_FEATURES):
                self._menus[kind].value = next(
                    (n for n in feature_names(value) if n in known), NONE
                )
            return [self._menus["pitch"], self._menus["rhythm"]]
        if not (option.slider or option.choices):
            return []
        if (name, option.slider) not in self._made:
            # A slider keeps its range for life: given a new range and value at once, the browser
            # may clip the value to the old range, and send that back as if the user had.
            new = slider("", value, *option.slider) if option.slider else dropdown("", [])
            self._made[name, option.slider] = self.watch(new, partial(self._set, name))
        control = self.controls[name if option.slider else f"{name} choice"] = self._made[
            name, option.slider
        ]
        with control.hold_sync():
            control.description, control.tooltip = option.label, option.help
            control.disabled = name in self.method.idle and value == option.default
            if not option.slider:
                choices = list(dict.fromkeys([*option.choices, value]))
                labels = (self.method.automatic(name) if c is None else as_text(c) for c in choices)
                control.options = list(zip(labels, choices, strict=True))
                control.index = choices.index(value)
        if option.slider:
            move(control, value)
        return [control]

    def _switch(self, name: str) -> None:
        """Another method, keeping the options that mean the same there."""
        kind, old = METHODS[name], self.method
        kept = {k: v for k, v in old.changed.items() if kind.declared.get(k) == old.declared[k]}
        self._try(lambda: kind(**kept), redraw=True)

    def _represent(self, _: str) -> None:
        chosen = [self._menus[kind].value for kind in ("pitch", "rhythm")]
        features = [name for name in chosen if name != NONE]
        self._try(lambda: self.method.replace(features=features), redraw=True)

    def _set(self, name: str, value: Any) -> None:
        setting = {name: _tidied(value)}
        self._try(lambda: self.method.replace(**setting), redraw=not isinstance(value, float))

    def _try(self, make: Callable[[], Method], redraw: bool) -> None:
        """Use a new method. If it is refused, the controls go back to the one in force."""
        with self.message.catching():
            try:
                method = make()
                self._changed(method)
                self.method = method
            except InputError:
                redraw = True
                raise
            finally:
                if redraw:
                    self.show(self.method)


class Sliders(Wiring):
    """A `box` of controls, each a widget or the arguments of `slider`, and any `buttons`.

    Whenever one moves, `changed` is called with all their values by name.
    """

    def __init__(
        self,
        changed: Callable[..., object],
        *buttons: widgets.Widget,
        resettable: bool = True,
        **controls: Any,
    ) -> None:
        super().__init__()
        self._changed = changed
        self.controls = {
            name: self.watch(slider(*c) if isinstance(c, tuple) else c, lambda _: self.send())
            for name, c in controls.items()
        }
        self._first = {name: control.value for name, control in self.controls.items()}
        last = [row(*buttons, button("Reset", self.reset))] if resettable else []
        self.box = widgets.Box(
            [*self.controls.values(), *last], _dom_classes=["ms-controls", "ms-sliders"]
        )

    def send(self) -> None:
        self._changed(**{name: _tidied(control.value) for name, control in self.controls.items()})

    def restore(self) -> None:
        """Put the controls back as they began, without calling `changed`."""
        with self.quietly():
            for name, value in self._first.items():
                self.controls[name].value = value

    def reset(self) -> None:
        self.restore()
        self.send()


def _tidied(value: Any) -> Any:
    """A slider's 0.30000000000000004 as 0.3, and its 2.0 as 2."""
    return tidy(round(value, 6)) if isinstance(value, float) else value
