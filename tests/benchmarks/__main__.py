"""Time the whole kit, and write the tables in docs/speed.md. Name some parts to run only those.

uv run --group benchmark python -m tests.benchmarks [peers methods widgets startup scale]
"""

import re
import sys
from importlib import import_module
from pathlib import Path

PARTS = "peers", "methods", "widgets", "startup", "scale"
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"


def markdown(table):
    rows = [table.header, ["---"] * len(table.header), *table.rows]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


for part in sys.argv[1:] or PARTS:
    for name, table in import_module(f"tests.benchmarks.{part}").tables():
        print(name, table, sep="\n", end="\n\n", flush=True)
        mark, page = f"<!-- {name} -->\n", PAGE.read_text(encoding="utf-8")
        before, after = page.split(mark)
        after = re.sub(r"\A(\|.*\n)*", "", after)
        PAGE.write_text(before + mark + markdown(table) + after, encoding="utf-8")
