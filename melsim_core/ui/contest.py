"""Every method on one set of queries."""

from collections.abc import Iterable
from threading import Event

from melsim_core.collection import as_collection
from melsim_core.errors import InputError
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query, as_queries, evaluate
from melsim_core.search.graded import list_measures
from melsim_core.search.index import Index
from melsim_core.search.method import METHODS, Method
from melsim_core.search.method import method as named
from melsim_core.table import Table, printable
from melsim_core.ui.base import Message, Panel
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.plots import Picture
from melsim_core.ui.worker import Worker


class Contest(Panel):
    """The `methods` (by default all), best first. The table fills in as they finish."""

    patience = 0.3

    def __init__(
        self,
        collection: Iterable[Melody],
        queries: Iterable[Query],
        methods: Iterable[Method | str] = METHODS,
    ) -> None:
        self.collection, self.queries = as_collection(collection), as_queries(queries)
        self._methods = list(dict.fromkeys(map(named, methods)))
        self._several = any(len(query.answers) > 1 for query in self.queries)
        header = ["method", "MRR", "95% from", "to", "top-10", *["MAP", "nDCG@10"] * self._several]
        self._results, self.view, self.message = Table(header, []), TableView(), Message()
        super().__init__(self.message, self.view)
        self._draw(f"Trying {len(self._methods)} methods")
        self._worker = Worker(self.message)
        self._worker.start(self._run)

    @property
    def results(self) -> Table:
        self._worker.wait()
        return self._results

    def _run(self, cancel: Event) -> None:
        faults, table = [], self._results
        for done, method in enumerate(self._methods, start=1):
            try:
                index = Index(self.collection, method)
                result = evaluate(index, self.queries, cancel=cancel)
                if cancel.is_set():
                    return
                lists = list_measures(index, self.queries).values() if self._several else []
                line = [method.description, result.mrr, *result.interval(), result.top(10), *lists]
                table.rows = sorted([*table.rows, line], key=lambda line: -line[1])
                table.title = f"On {result.extent}"
            except InputError as fault:
                faults.append(f"{method.name}: {fault}")
                self.message.say(" ".join(faults))
            left = len(self._methods) - done
            self._draw(table.title + f": {left} more to try" * bool(left))

    def _draw(self, caption: str) -> None:
        rows = [
            [name, Cell(printable(mrr), "query", mrr**2), *map(printable, rest)]
            for name, mrr, *rest in self._results.rows
        ]
        self.view.show([self._results.header, *rows], caption)

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture = Picture(7, 0.5 + 0.22 * len(self.view.rows))
        self.view.draw(picture.subplots())
        return picture

    def __repr__(self) -> str:
        return f"<Contest of {len(self._methods)} methods>"
