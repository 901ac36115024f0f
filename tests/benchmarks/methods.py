"""Every method, on the default collection, through the API, the command line and the explorer."""

from statistics import median

import melsim_core as ms
from melsim_core.search.method import METHODS
from tests.benchmarks.common import fastest, figure, openings
from tests.benchmarks.startup import seconds
from tests.benchmarks.widgets import controls, in_a_browser, waits


def row(lab, name):
    tunes, queries = ms.load_collection(), openings(20)
    ms.Index(tunes[:9], name).search(queries[0])  # loads the compiled code
    made, index = fastest(ms.Index, tunes[:], name, 1, runs=1)
    searched = median(fastest(index.search, query, runs=3)[0] for query in queries)
    command = "-m", "melsim_core", "search", ms.format_melody(queries[0]), "--method", name
    commanded = min(seconds(*command) for _ in range(2))
    with lab.running(f"Explorer(method={name!r})") as page:
        panel = page.locator(".melsim").first
        option = next(each for label, each in controls(panel) if label == "Wrong pitch")
        shown, done = waits(panel, option, patience=1500)
    return [f"`{name}`", *map(figure, (made, searched, commanded, shown)), done]


def tables():
    header = ["Method", "`Index`, ms", "A search, ms", "`melsim search`, s"]
    header += ["Explorer: first change, ms", "MRR of 100, ms"]
    with in_a_browser() as lab:
        yield "methods", ms.Table(header, [row(lab, name) for name in sorted(METHODS)])
