"""The cost landscape: MRR over two options at once."""

from collections.abc import Iterator, Sequence
from threading import Event
from typing import Any

from melsim_core.errors import InputError
from melsim_core.melody import tidy
from melsim_core.search.evaluation import Evaluation, Query
from melsim_core.search.experiments import Sweep, grid, sweep
from melsim_core.search.method import Method, as_text
from melsim_core.ui.base import Message, Panel, Wiring, button, row
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.controls import dropdown
from melsim_core.ui.explorer import Explorer
from melsim_core.ui.plots import Picture
from melsim_core.ui.worker import Worker


class Landscape(Panel):
    """MRR on an explorer's queries, over two of its method's options. A click loads a setting.

    Name the two options with their values, as in `Landscape(explorer, match=[1, 2], reach=[1, 3])`.
    With no explorer it brings its own. The finished grid is in `.results`.
    """

    patience = 0.3
    _chosen: int | None
    _queries: Sequence[Query]

    def __init__(self, explorer: Explorer | None = None, **axes: Sequence[Any]) -> None:
        self.explorer = explorer or Explorer()
        if len(axes) not in (0, 2):
            raise InputError("A landscape has two axes. Give two options, each with its values.")
        self._given = {k: list(v) if isinstance(v, Iterator) else v for k, v in axes.items()}
        if not grid(self.explorer.method, **self._given):  # which refuses a bad name or value
            raise InputError("An axis has no values. Give each a list, such as [-1, -2].")
        self.table, self.message, self._wiring = TableView(), Message(), Wiring()
        self.table.on("choose", self.choose)
        self._worker = Worker(self.message)
        self.down, self.along = (
            self._wiring.watch(dropdown(label, []), lambda _: self.compute())
            for label in ("Down", "Along")
        )
        again = button(
            "Recompute", self.compute, "With the explorer's method and singer as they are now"
        )
        controls = row(self.down, self.along, again, button("Reset", self.reset))
        super().__init__(controls, self.message, self.table, *[self.explorer] * (explorer is None))
        self.reset()

    @property
    def results(self) -> Sweep:
        self._worker.wait()
        return self._results

    def reset(self) -> None:
        self.compute(list(self._given) or ["insertion", "deletion"])

    def compute(self, names: Sequence[str] = ()) -> None:
        """Start again from the explorer's current setting."""
        with self.message.catching():
            method = self.explorer.method
            axes = self._axes(method, names or [self.down.value, self.along.value])
            methods, queries = grid(method, **axes), self.explorer.queries
            self._queries = queries
            self._worker.stop()
            self._worker.wait()
            self._methods, self._shown, self._results, self._chosen = methods, axes, Sweep(), None

            def report(result: Evaluation) -> None:
                if result.complete:
                    self._results.append(result)
                    self._draw()

            def job(cancel: Event) -> None:
                sweep(self.explorer.collection, methods, queries, report, cancel)

            self._draw()
            self._worker.start(job)

    def choose(self, key: int) -> None:
        """Load the setting of this square, counting row by row, into the explorer."""
        with self.message.catching():
            self.explorer.use(self._methods[key])
            if self.explorer.queries is not self._queries:  # its singer has changed since
                self.compute()
            self._chosen = key
            self._draw()

    def _axes(self, method: Method, names: Sequence[str]) -> dict[str, list[Any]]:
        """The values along each of the two options, which the lists are set to."""
        known = {name: _spread(*o.slider) for name, o in method.declared.items() if o.slider}
        known = {k: v for k, v in known.items() if k not in method.idle} | {
            k: list(v) for k, v in self._given.items()
        }
        if len(known) < 2:
            raise InputError(f"{method.name} has no two costs to vary. Choose another method.")
        chosen = list(dict.fromkeys(name for name in [*names, *known] if name in known))[:2]
        with self._wiring.quietly():
            for control, name in zip((self.down, self.along), chosen, strict=True):
                control.options, control.value = list(known), name
        return {name: known[name] for name in chosen}

    def _draw(self) -> None:
        (down, ys), (along, xs) = self._shown.items()
        results, total = list(self._results), len(self._methods)
        low, high = (pick((r.mrr for r in results), default=0) for pick in (min, max))
        cells = [Cell("…", key=k) for k in range(total)]
        for k, result in enumerate(results):
            star = "★" * (result.mrr == high and len(results) == total)
            shade = ((result.mrr - low) / (high - low or 1)) ** 2
            cells[k] = Cell(f"{star}{result.mrr:.3f}", "query", shade, k, k == self._chosen)
        rows: list[list[Cell | str]] = [[f"{down} ↓  {along} →", *map(as_text, xs)]]
        rows += [[as_text(y), *cells[k * len(xs) : (k + 1) * len(xs)]] for k, y in enumerate(ys)]
        if len(results) < total:
            caption = f"MRR: {len(results)} of {total} settings done"
        else:
            caption = f"MRR on {results[0].extent}. Click a square to load it into the explorer."
        if self._chosen is not None and self._chosen < len(results):
            caption = f"Loaded: {results[self._chosen]}"
        self.table.show(rows, caption)

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture = Picture(8.5, 3.2)
        self.table.draw(picture.subplots())
        return picture

    def __repr__(self) -> str:
        return f"<Landscape of {len(self._methods)} settings of {' and '.join(self._shown)}>"


def _spread(low: float, high: float, step: float) -> list[float]:
    """Up to eight values of a slider, closer together near zero, where costs matter most."""
    near, far = sorted((low, high), key=abs)
    shares = (
        [0.05, 0.1, 0.175, 0.25, 0.375, 0.5, 0.75, 1] if step < 1 else [k / 7 for k in range(8)]
    )
    values = (round((near + share * (far - near)) / step) * step for share in shares)
    return list(dict.fromkeys(tidy(round(value, 6)) for value in values))
