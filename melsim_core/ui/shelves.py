"""The playground's first two pages: the user's tunes, and the user's queries."""

import time
from html import escape
from itertools import count
from pathlib import Path

import ipywidgets as widgets

from melsim_core.collection import Collection, Skipped
from melsim_core.contour import Contour
from melsim_core.errors import InputError
from melsim_core.io.export import midi_bytes
from melsim_core.io.load import load_collection
from melsim_core.io.parts import choices, melody_of, pick
from melsim_core.io.queries import Reader, Take, heard_in, read_takes, scores_in
from melsim_core.io.typed import parse_melody
from melsim_core.melody import Melody, note_name
from melsim_core.track import PitchTrack, Sung
from melsim_core.ui.base import Message, Wiring, button, row
from melsim_core.ui.browser import Browser
from melsim_core.ui.controls import dropdown
from melsim_core.ui.player import RollsView
from melsim_core.ui.transfer import Download, Upload
from melsim_core.ui.writing import KeysView

MOST_FAULTS = 200
KITS = {"nothing else": "", "the songbook": "songbook", "the songbook and Essen": "default"}
KITS["all the kit's tunes"] = "all"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


class Shelf(Wiring):
    """What the user's files hold, by id, with controls to add, choose a part and remove."""

    chosen: str  # the id of the one that shows

    def __init__(self, what: str, reader: Reader) -> None:
        super().__init__()
        self.takes: dict[str, Take] = {}
        self.skipped: list[Skipped] = []
        self._reader, self._parts = reader, dict[str, int]()
        self.message = Message()
        self.status, self.faults = (widgets.HTML(_dom_classes=["ms-text"]) for _ in range(2))
        self.upload = Upload(f"Upload {what}", self.load, self.message)
        self.part = self.watch(dropdown("Part", [], "which part is the melody"), self._use_part)
        self._remove = button("Remove", self.remove, "Take this one out of the playground")
        self.download = Download(self.message, MIDI=self._midi)
        self.tools = row(self.part, self._remove, self.download)

    @property
    def sung(self) -> Sung:
        """The one that shows."""
        return self.takes[self.chosen].sung

    def load(self, path: Path) -> None:
        """Add what a file, folder or zip holds. A file that is here already is replaced."""
        if not path.exists():
            raise InputError(f"There is no file or folder {str(path)!r}. Check its name.")
        due = time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal due
            if time.monotonic() > due:
                bar = f'<progress aria-label="Reading" value="{done}" max="{total}"></progress>'
                self.status.value, due = f"{bar} {done:,} of {total:,}", time.monotonic() + 0.1

        owners = {id: take.file for id, take in self.takes.items()}
        takes, self.skipped = read_takes(path, self._reader, owners, report)
        files = {take.file for take in takes}
        self.takes = {id: take for id, take in self.takes.items() if take.file not in files}
        self._parts = {id: part for id, part in self._parts.items() if id in self.takes}
        self.takes |= {take.sung.id: take for take in takes}
        self.show(takes[0].sung.id if takes else self.chosen)
        if not takes and not self.skipped:
            raise InputError("There are no files in that. Choose another.")

    def remove(self) -> None:
        self.takes.pop(self.chosen, None)
        self._parts.pop(self.chosen, None)
        self.show("")

    def clear(self) -> None:
        self.takes, self.skipped, self._parts = {}, [], {}
        self.message.say("")
        self.show("")

    def show(self, id: str) -> None:
        """Draw the shelf as it is now, open at this id or else at the first."""
        lines = (f"<li>{escape(_reason(each))}</li>" for each in self.skipped[:MOST_FAULTS])
        self.faults.value = bool(self.skipped) * (
            f"<b>{len(self.skipped):,} could not be read</b>"
            f'<ul class="ms-faults" tabindex="0">{"".join(lines)}</ul>'
        )

    def _choose(self, id: str) -> None:
        self.chosen, take = id, self.takes.get(id)
        parts = choices(take.score) if take and take.score else []
        picked = pick(parts) if parts else 0
        labels = [
            f"{k + 1}. {part.name}: {counted(len(part.notes), 'note')}, "
            f"{note_name(part.notes[:, 2].min())} to {note_name(part.notes[:, 2].max())}"
            + " (picked)"
            * (k == picked)
            for k, part in enumerate(parts)
        ]
        with self.quietly(), self.part.hold_sync():
            self.part.options = [(label, k) for k, label in enumerate(labels, start=1)]
            self.part.value = self._parts.get(id, picked + 1) if parts else None
        self.part.layout.display = None if len(parts) > 1 else "none"
        self._remove.disabled = take is None

    def _use_part(self, part: int | None) -> None:
        take = self.takes.get(self.chosen)
        with self.message.catching():
            if part and take and take.score:
                melody = melody_of(take.score, self.chosen, take.file, part)
                melody = melody.replace(title=getattr(take.sung, "title", ""))
                self.takes[self.chosen], self._parts[self.chosen] = take._replace(sung=melody), part
                self.show(self.chosen)

    def _midi(self) -> tuple[str, bytes]:
        return f"{self.chosen.rpartition('/')[2]}.mid", midi_bytes(self.sung)


def _reason(skipped: Skipped) -> str:
    return skipped.reason if skipped.id in skipped.reason else f"{skipped.id}: {skipped.reason}"


class Tunes(Shelf):
    """The `collection`: the user's tunes, and then any of the kit's."""

    def __init__(self) -> None:
        super().__init__("tunes", scores_in)
        self.kit = self.watch(dropdown("Also search", list(KITS.items())), self._use_kit)
        self.browser = Browser(load_collection("songbook"))
        self.browser.on_choose = lambda tune: self._choose(tune.id)
        top = row(self.status, self.kit)
        pieces = [self.upload, top, self.message, self.faults, self.browser, self.tools]
        self.box = widgets.VBox(pieces)
        self.clear()

    @property
    def sung(self) -> Sung:
        return self.collection[self.chosen]

    def clear(self) -> None:
        self._asked = False  # whether the user has said which of the kit's tunes to search
        super().clear()

    def show(self, id: str) -> None:
        if not self._asked or not (self.takes or self.kit.value):
            with self.quietly():
                self.kit.value = "" if self.takes else "songbook"
        own = Collection(take.sung for take in self.takes.values())  # type: ignore[misc]
        kit = load_collection(self.kit.value) if self.kit.value else Collection()
        self.collection = own + kit if own else kit
        share = "all" if own and not kit else f"{len(own):,}" if own else "none yet"
        self.status.value = (
            f"The collection has <b>{counted(len(self.collection), 'tune')}</b>, "
            f"{share} from your files."
        )
        ids = self.collection.ids
        self.browser.show(self.collection, ids.index(id) if id in ids else 0)
        super().show(id)

    def _use_kit(self, name: str) -> None:
        with self.message.catching():
            self._asked, self.status.value = bool(name or self.takes), "Loading…"
            self.show(self.chosen)
            if not (name or self.takes):
                raise InputError("That would leave no tunes to search. Upload some first.")


class Queries(Shelf):
    """Queries from files, typed, or played on the keys."""

    def __init__(self) -> None:
        super().__init__("queries", heard_in)
        self._numbers = count(1)  # never reused, or a query would inherit another's answers
        self.text = widgets.Text(
            description="Or type", placeholder="C4 D4:0.5 E4, or *UUDR, or play the keys below"
        )
        self.keys = KeysView(data={"low": 55, "high": 79})
        self.keys.on("strike", self._strike)
        self.list = self.watch(widgets.Select(rows=5, description="Queries"), self._choose)
        self.rolls = RollsView()
        self._listing = widgets.VBox([self.list, self.rolls, self.tools])
        typing = row(self.text, button("Add", self._add_typed, "Add these notes as a query"))
        above = [self.upload, typing, self.keys, self.message, self.status, self.faults]
        self.box = widgets.VBox([*above, self._listing])
        self.clear()

    def add(self, sung: Sung, name: str) -> str:
        """Add a query under this name and a free number. Returns its id."""
        id = next(id for k in self._numbers if (id := f"{name} {k}") not in self.takes)
        self.takes[id] = Take(sung, "").called(id)
        self.show(id)
        return id

    def clear(self) -> None:
        self.text.value = ""
        super().clear()

    def show(self, id: str) -> None:
        id = id if id in self.takes else next(iter(self.takes), "")
        with self.quietly(), self.list.hold_sync():
            self.list.options = [(f"{k} ({_kind(t.sung)})", k) for k, t in self.takes.items()]
            self.list.value = id or None
        self.status.value = (
            f"You have <b>{counted(len(self.takes), 'query', 'queries')}</b>."
            if self.takes
            else "You have no queries yet. Until you do, a simulated singer sings your tunes."
        )
        self._listing.layout.display = None if self.takes else "none"
        self._choose(id)
        super().show(id)

    def _choose(self, id: str) -> None:
        super()._choose(id or "")
        if id:
            self.rolls.show([shown(self.sung)], ["query"])

    def _strike(self, pitch: int) -> None:
        self.text.value = f"{self.text.value} {note_name(pitch)}".strip()

    def _add_typed(self) -> None:
        with self.message.catching():
            if len(melody := parse_melody(self.text.value)) < 2:
                raise InputError("One note is too few to search for. Type or play some more.")
            self.add(melody, "typed")
            self.text.value = ""


def shown(sung: Sung) -> Melody:
    """A query as notes to draw, under its id."""
    return (sung.notes if isinstance(sung, PitchTrack) else sung).replace(title=sung.id)


def _kind(sung: Sung) -> str:
    if isinstance(sung, PitchTrack):
        return f"sung, {len(sung) / sung.rate:.0f} s"
    return "Parsons code" if isinstance(sung, Contour) else counted(len(sung), "note")
