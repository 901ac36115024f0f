"""The files in a folder or a zip."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NoReturn
from zipfile import ZipFile, ZipInfo

from melsim_core.errors import InputError
from melsim_core.limits import FILE_BYTES, UNPACKED_BYTES, read_bytes, within

File = tuple[str, Callable[[], bytes]]  # its name within the folder, and how to read it
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}


@contextmanager
def walk(path: Path) -> Iterator[list[File]]:
    """The files of a folder or a zip in order of name, hidden ones aside; or a lone file.

    A zip in a folder counts as a subfolder. Reading a file may raise InputError.
    """
    archives = _Archives()
    try:
        if path.is_dir():
            files = list(_in_folder(path, archives))
        elif path.suffix.lower() == ".zip":
            files = archives.members(path, "")
        else:
            files = [(path.name, partial(read_bytes, path))]
        yield sorted(files, key=lambda file: file[0].split("/"))
    finally:
        archives.close()


def _in_folder(top: Path, archives: "_Archives") -> Iterator[File]:
    faults: list[OSError] = []
    seen = set()
    for folder, folders, files in os.walk(top, onerror=faults.append, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # a link has led back here
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_shown, folders))
        for path in (Path(folder, file) for file in files if _shown(file)):
            name = path.relative_to(top).as_posix()
            if path.suffix.lower() != ".zip" or not path.is_file():
                yield name, partial(read_bytes, path)
                continue
            try:
                yield from archives.members(path, f"{name}/")
            except InputError as fault:
                yield name, partial(_refuse, str(fault))
    for denied in faults:
        name = Path(denied.filename).relative_to(top).as_posix()
        yield name, partial(_refuse, f"{name} can't be opened: {denied.strerror}. Try a copy.")


def _shown(name: str) -> bool:
    return name in (".", "..") or not (name.startswith(".") or name.lower() in CLUTTER)


def _name(member: ZipInfo) -> str:
    """A Mac writes its names in UTF-8 without saying so, and zipfile takes them for DOS's."""
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    return member.filename


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)


class _Archives:
    """Reads zips in memory. Only one is open at a time, since a folder may hold thousands."""

    def __init__(self) -> None:
        self._open: dict[Path, ZipFile] = {}

    def members(self, path: Path, prefix: str) -> list[File]:
        members = self._archive(path).infolist()
        total = sum(member.file_size for member in members)
        within(f"{path.name}, unpacked,", total, UNPACKED_BYTES, "bytes")
        named = ((_name(member).replace("\\", "/"), member) for member in members)
        return [
            (prefix + name, partial(self._read, path, member))
            for name, member in named
            if not name.endswith("/") and all(map(_shown, PurePosixPath(name).parts))
        ]

    def _archive(self, path: Path) -> ZipFile:
        if path not in self._open:
            self.close()
            try:
                self._open[path] = ZipFile(path)
            except Exception as fault:  # zipfile raises half a dozen kinds
                _refuse(f"{path.name} is not a readable zip: {fault}. Zip the files again.")
        return self._open[path]

    def _read(self, path: Path, member: ZipInfo) -> bytes:
        within(member.filename, member.file_size, FILE_BYTES, "bytes")
        if member.flag_bits & 1:
            _refuse(f"{member.filename} needs a password. Unpack the zip, and load its folder.")
        try:
            return self._archive(path).open(member).read(member.file_size + 1)
        except Exception as fault:
            _refuse(f"{member.filename} can't be unpacked: {fault}. Zip the files again.")

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
