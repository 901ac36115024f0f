"""What comes with the kit. Lessons and data are in an installed package, or beside a checkout."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

PACKAGE = Path(__file__).parent
HOME = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent
DATA = HOME / "data"
LESSONS = HOME / "lessons"


def modules_in(package: str, folders: Iterable[str]) -> list[ModuleType]:
    """Import every module of a package, so that a new method or exercise needs only its file."""
    return [import_module(f"{package}.{module.name}") for module in iter_modules(folders)]
