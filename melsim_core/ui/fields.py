"""A field in which to type a melody, or to pick one."""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile

import ipywidgets as widgets

from melsim_core.collection import Collection, as_collection
from melsim_core.io.load import load_collection
from melsim_core.io.typed import format_melody, parse_melody
from melsim_core.melody import Melody
from melsim_core.track import PitchTrack, Sung, as_notes, as_sung
from melsim_core.ui.base import Message, Wiring, row
from melsim_core.ui.controls import dropdown


def or_default(collection: Iterable[Melody] | None) -> Collection:
    """The collection that a widget was given, or else the default one."""
    return load_collection() if collection is None else as_collection(collection)


def songs_to_offer(tunes: Collection) -> dict[str, str]:
    """The ids and titles for a list: the first tunes, up to the songbook's, and all of those."""
    known = set(load_collection("songbook").ids)
    labels = list(zip(tunes.ids, tunes.titles, strict=True))
    first = takewhile(lambda label: label[0] not in known, labels[:100])
    return dict(first) | {id: title for id, title in labels if id in known}


def as_query(query: Sung | str) -> Sung:
    """Widgets take typed notes wherever they take a melody."""
    return parse_melody(query) if isinstance(query, str) else as_sung(query)


def as_tune(melody: Sung | str) -> Melody:
    return as_notes(as_query(melody))


class MelodyField(Wiring):
    """A `box` with a list of tunes, a line of notes, and a place for a typo's message.

    `titles` maps ids to titles; `picked` is called with an id, and `typed` with a melody.
    """

    def __init__(
        self,
        label: str,
        titles: Mapping[str, str],
        picked: Callable[[str], object],
        typed: Callable[[Melody], object],
        *buttons: widgets.Widget,
    ) -> None:
        super().__init__()
        self._picked, self._typed, self._titles, self.message = picked, typed, titles, Message()
        by_title = sorted((title, id) for id, title in titles.items())
        self.picker = self.watch(dropdown(label, [("(these notes)", ""), *by_title]), self._pick)
        text = widgets.Text(
            description="Notes", placeholder="C4 D4:0.5 E4", tooltip=f"{label} notes"
        )
        self.text = self.watch(text, self._type)
        line = row(self.picker, self.text, *buttons, style="ms-field")
        self.box = widgets.VBox([line, self.message])

    def show(self, melody: Sung, id: str = "") -> None:
        with self.quietly():
            self.text.value = format_melody(
                melody.notes if isinstance(melody, PitchTrack) else melody
            )
            self.picker.value = id if id in self._titles else ""
        self.message.say("")

    def _pick(self, id: str) -> None:
        if id:
            with self.message.catching():
                self._picked(id)

    def _type(self, text: str) -> None:
        with self.message.catching():
            self._typed(parse_melody(text))
            with self.quietly():
                self.picker.value = ""
