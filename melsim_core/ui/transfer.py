"""Files on their way from the user's computer to the kernel, and back."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from melsim_core.errors import InputError
from melsim_core.ui.base import Message, View, script, stylesheet

MOST_BYTES = 500_000_000  # in one upload


class Upload(View):
    """Buttons and a place to drop files. `received` gets a folder of them, which is then deleted.

    The contents travel in messages, so that none of it is saved with the notebook.
    """

    _esm, _css = script("upload"), stylesheet("playground")
    needs_kernel = True

    def __init__(
        self, label: str, received: Callable[[Path], object], message: Message, many: bool = True
    ) -> None:
        super().__init__(data={"label": label, "many": many, "mostBytes": MOST_BYTES})
        self._received, self._message = received, message
        self._folder: TemporaryDirectory[str] | None = None
        self._faults: list[str] = []
        self.on("begin", self._begin)
        self.on("piece", self._store)
        self.on("end", self._end)
        self.on("trouble", message.say)

    def _begin(self) -> None:
        self._folder, self._faults = TemporaryDirectory(prefix="melsim-"), []

    def _store(self, piece: bytes, name: str) -> None:
        parts = [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("./")]
        if self._folder:
            path = Path(self._folder.name, *(part.replace(":", "_") for part in parts))
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(piece)
            except OSError as fault:
                self._faults.append(f"{name} could not be stored: {fault.strerror}.")

    def _end(self, unread: Sequence[str] = ()) -> None:
        folder, self._folder = self._folder, None
        faults = self._faults + [f"The browser could not read {name}." for name in unread]
        if folder:
            with folder, self._message.catching():
                self._received(Path(folder.name))
                if faults:
                    raise InputError(f"{' '.join(dict.fromkeys(faults[:5]))} Try a copy.")


class Download(View):
    """Buttons, each of which makes a file's name and contents for the browser to save."""

    _esm = script("download")
    needs_kernel = True

    def __init__(self, message: Message, **files: Callable[[], tuple[str, bytes]]) -> None:
        super().__init__()
        self._message = message
        self.on("want", self._deliver)
        self.offer(**files)

    def offer(self, **files: Callable[[], tuple[str, bytes]]) -> None:
        self.files, self.data = files, {"labels": list(files)}

    def _deliver(self, label: str, ticket: float) -> None:
        with self._message.catching():
            name, content = self.files[label]()
            self.send({"name": name, "ticket": ticket}, [content])
