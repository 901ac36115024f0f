"""Controls for a method and for the singer, built from what they declare."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from melsim_core.features import PITCH_FEATURES, RHYTHM_FEATURES, feature_names
from melsim_core.melody import tidy
from melsim_core.search.method import METHODS, Method, Option, as_text
from melsim_core.search.singer import Singer
from melsim_core.ui.base import Message, Wiring

NONE = "(none)"


def slider(label: str, value: float, low: float, high: float, step: float, help: str = "") -> Any:
    return widgets.FloatSlider(
        value,
        min=min(low, value),
        max=max(high, value),
        step=step,
        description=label,
        tooltip=help or label,
        readout_format=_digits(step),
    )


def _digits(step: float) -> str:
    return f".{len(f'{step:g}'.partition('.')[2])}f"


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
        self._changed, self._only, self.message = changed, only, Message()
        self.basic, self.more = (widgets.Box(_dom_classes=["ms-controls"]) for _ in range(2))
        names = [name.replace("_", " ").replace("ioi", "IOI") for name in RHYTHM_FEATURES]
        rhythms = [(NONE, NONE), *zip(names, RHYTHM_FEATURES, strict=True)]
        self.controls: dict[str, Any] = {
            "method": self.watch(dropdown("Method", list(METHODS)), self._switch),
            "pitch": self.watch(dropdown("Pitch", [*PITCH_FEATURES, NONE]), self._represent),
            "rhythm": self.watch(dropdown("Rhythm", rhythms), self._represent),
        }
        self.show(method)

    def show(self, method: Method) -> None:
        """Set the controls to a method, without calling `changed`."""
        self.method = method
        offered = {k: v for k, v in method.declared.items() if self._offers(k)}
        basic = [self.controls["method"]] if self._offers("method") else []
        more = []
        with self.quietly():
            self.controls["method"].value = method.name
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
                self.controls[kind].value = next(
                    (n for n in feature_names(value) if n in known), NONE
                )
            return [self.controls["pitch"], self.controls["rhythm"]]
        if not (option.slider or option.choices):
            return []
        key = name if option.slider else f"{name} choice"
        if key not in self.controls:
            control = slider("", 0, 0, 1, 1) if option.slider else dropdown("", [])
            self.controls[key] = self.watch(control, partial(self._set, name))
        control = self.controls[key]
        with control.hold_sync():
            control.description, control.tooltip = option.label, option.help
            if option.slider:
                low, high, control.step = option.slider
                control.readout_format = _digits(control.step)
                with control.hold_trait_notifications():
                    control.min, control.max, control.value = (
                        min(low, value),
                        max(high, value),
                        value,
                    )
            else:
                choices = list(dict.fromkeys([*option.choices, value]))
                control.options = [("default" if c is None else as_text(c), c) for c in choices]
                control.index = choices.index(value)
            control.disabled = name in self.method.idle
        return [control]

    def _switch(self, name: str) -> None:
        """Another method, keeping the options that mean the same there."""
        kind, old = METHODS[name], self.method
        kept = {k: v for k, v in old.changed.items() if kind.declared.get(k) == old.declared[k]}
        self._try(lambda: kind(**kept), redraw=True)

    def _represent(self, _: str) -> None:
        chosen = [self.controls[kind].value for kind in ("pitch", "rhythm")]
        if chosen == [NONE, NONE]:
            self.message.say("Nothing is left to compare. Choose a pitch or a rhythm feature.")
        else:
            features = [name for name in chosen if name != NONE]
            self._try(lambda: self.method.replace(features=features), redraw=True)

    def _set(self, name: str, value: Any) -> None:
        sliding = isinstance(value, float)
        value = tidy(round(value, 6)) if sliding else value
        self._try(lambda: self.method.replace(**{name: value}), redraw=not sliding)

    def _try(self, make: Callable[[], Method], redraw: bool) -> None:
        with self.message.catching():
            method = make()
            self._changed(method)
            self.method = method
            if redraw:
                self.show(method)


class SingerControls(Wiring):
    """A `box` with a slider for each of the singer's errors."""

    SLIDERS = {
        "pitch": ("Wrong pitch", 0, 0.6, 0.01, "the chance that a note is off"),
        "modulation": ("Key slip", 0, 0.6, 0.01, "the chance that the key slips at a note"),
        "rhythm": ("Wrong length", 0, 0.6, 0.01, "the chance that a note is too long or short"),
        "tempo": ("Tempo change", 0, 0.6, 0.01, "the chance that the speed changes at a note"),
        "insertion": ("Extra note", 0, 0.6, 0.01, "the chance of an extra note"),
        "deletion": ("Missed note", 0, 0.6, 0.01, "the chance that a note is left out"),
        "notes": ("Notes", 4, 40, 1, "how many notes of the tune are sung"),
    }

    def __init__(self, singer: Singer, changed: Callable[[Singer], object]) -> None:
        super().__init__()
        self.singer, self._changed = singer, changed
        self.controls = {
            name: self.watch(slider(label, getattr(singer, name), *rest), partial(self._set, name))
            for name, (label, *rest) in self.SLIDERS.items()
        }
        self.box = widgets.Box(list(self.controls.values()), _dom_classes=["ms-controls"])

    def show(self, singer: Singer) -> None:
        self.singer = singer
        with self.quietly():
            for name, control in self.controls.items():
                control.value = getattr(singer, name)

    def _set(self, name: str, value: float) -> None:
        self.singer = replace(
            self.singer, **{name: round(value) if name == "notes" else round(value, 6)}
        )
        self._changed(self.singer)
