"""Honest experiments: try a grid of settings, hold queries out, and compare in pairs."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from threading import Event
from typing import Any

import numpy as np

from melsim_core.collection import Collection, as_collection
from melsim_core.errors import InputError, number, whole
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Evaluation, Query, as_queries, evaluate
from melsim_core.search.index import Index
from melsim_core.search.measures import Rank, bootstrap
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.threads import farmed_out
from melsim_core.table import Table


def grid(method: Method | str, **axes: Iterable[Any]) -> list[Method]:
    """The method with every combination of these options' values.

    >>> grid("edit", mismatch=[2], insertion=[2, 3])
    [ms.method("edit", mismatch=2, insertion=2), ms.method("edit", mismatch=2, insertion=3)]
    """
    for name, values in axes.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"{name} is {values!r}. Give a list of values to try: [{values!r}].")
    settings = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return [named(method).replace(**setting) for setting in settings]


class Sweep(list[Evaluation]):
    """The evaluations of several settings on the same queries. It prints as a table."""

    @property
    def best(self) -> Evaluation:
        """The one with the highest MRR, which flatters it: check it on other queries."""
        return max(self, key=lambda result: result.mrr)

    def table(self) -> Table:
        rows = ([r.method.description, r.mrr, *r.interval(), r.top(10)] for r in self)
        title = f"On {self[0].extent}" if self else ""
        return Table(["method", "MRR", "95% from", "to", "top-10"], rows, title)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def sweep(
    collection: Iterable[Melody],
    methods: Iterable[Method | str],
    queries: Iterable[Query],
    report: Callable[[Evaluation], object] | None = None,
    cancel: Event | None = None,
    executor: Executor | None = None,
) -> Sweep:
    """Evaluate each method in turn. `report` and `cancel` are as for `evaluate`.

    With an `executor`, each method is a job for one of its workers, and is reported when done.
    """
    tunes, queries, results = as_collection(collection), as_queries(queries), Sweep()
    if executor is not None:
        settings = [named(method) for method in methods]
        done = farmed_out(executor, partial(_ranks, tunes, queries), settings, cancel)
        for ranks, setting in zip(done, settings, strict=False):
            results.append(Evaluation(setting, queries, ranks, len(queries)))
            if report:
                report(results[-1])
        return results
    for method in methods:
        result = evaluate(Index(tunes, method), queries, report, cancel)
        if not result.complete:
            break
        results.append(result)
    return results


def _ranks(tunes: Collection, queries: tuple[Query, ...], method: Method) -> tuple[Rank, ...]:
    return evaluate(Index(tunes, method, threads=1), queries).ranks


def split(
    queries: Iterable[Query], held_out: float = 0.5, seed: int = 0
) -> tuple[list[Query], list[Query]]:
    """Queries to tune on and queries to hold out. Those for the same tune stay on one side."""
    queries, group = as_queries(queries), dict[str, set[str]]()
    for query in queries:  # tunes that answer one query belong together
        joined = set(query.answers).union(*(group.get(id, ()) for id in query.answers))
        group.update(dict.fromkeys(joined, joined))
    keys = [min(group[q.answers[0]]) if q.answers else k for k, q in enumerate(queries)]
    groups = list(dict.fromkeys(keys))
    count = round(number("held_out", held_out, 0, 1) * len(groups))
    if not 0 < count < len(groups):
        raise InputError("That split leaves one side empty. Give queries for more tunes.")
    order = np.random.default_rng(whole("seed", seed, 0)).permutation(len(groups))
    held = {groups[k] for k in order[:count]}
    tuning, testing = list[Query](), list[Query]()
    for key, query in zip(keys, queries, strict=True):
        (testing if key in held else tuning).append(query)
    return tuning, testing


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """How each query's reciprocal rank changed from one evaluation to another."""

    changes: np.ndarray

    @property
    def difference(self) -> float:
        """The change in MRR."""
        return float(self.changes.mean())

    @property
    def rose(self) -> int:
        return int((self.changes > 0).sum())

    @property
    def fell(self) -> int:
        return int((self.changes < 0).sum())

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """A bootstrap interval for the change. One that holds 0 shows no clear difference."""
        return bootstrap(self.changes, level)

    def __repr__(self) -> str:
        low, high = self.interval()
        return (
            f"MRR {self.difference:+.3f} (95% interval {low:+.3f} to {high:+.3f}): "
            f"{self.rose} rose, {self.fell} fell, {(self.changes == 0).sum()} stayed"
        )


def compare(before: Evaluation, after: Evaluation) -> Comparison:
    """A paired comparison: each query against itself, so that its difficulty cancels out."""
    if not before.ranks or [q.answers for q in before.queries] != [
        q.answers for q in after.queries
    ]:
        raise InputError("These results are for different queries. Evaluate both on the same set.")
    return Comparison(after.reciprocal_ranks - before.reciprocal_ranks)
