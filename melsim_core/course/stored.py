"""Results that take data which the kit cannot ship. `data/README.md` has the commands."""

import json

from melsim_core.bundled import DATA
from melsim_core.table import Table


def stored(name: str) -> dict[str, Table]:
    """The tables that `melsim evaluate --json` wrote to data/<name>.json."""
    tables = json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
    return {
        key: Table(list(table["rows"][0]), map(dict.values, table["rows"]), table["title"])
        for key, table in tables.items()
    }
