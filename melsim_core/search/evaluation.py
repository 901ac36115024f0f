"""Running a set of queries whose right answers are known."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from threading import Event

import numpy as np

from melsim_core.contour import Contour
from melsim_core.errors import InputError
from melsim_core.search.index import Index
from melsim_core.search.measures import Rank, bootstrap, mrr, rank_of, reciprocal_rank, top_k
from melsim_core.search.method import Method
from melsim_core.search.threads import share, until
from melsim_core.track import PitchTrack, Sung, as_sung

REPORT_EVERY = 0.1  # seconds


@dataclass(frozen=True)
class Query:
    """A melody or pitch track to search for, and the ids of the tunes that count as right."""

    melody: Sung
    answers: tuple[str, ...]
    kind: str = ""  # of a simulated query: good, partial, reordered or unknown
    errors: tuple[tuple[str, int], ...] = ()  # and its planted errors, each with its note

    def __post_init__(self) -> None:
        as_sung(self.melody)
        answers = [self.answers] if isinstance(self.answers, str) else self.answers
        object.__setattr__(self, "answers", tuple(answers))


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The rank of the right answer for each query that was run."""

    method: Method
    queries: tuple[Query, ...]
    ranks: tuple[Rank, ...]
    planned: int  # how many queries were asked for

    @property
    def complete(self) -> bool:
        return len(self.ranks) == self.planned

    @cached_property
    def reciprocal_ranks(self) -> np.ndarray:
        return np.array([reciprocal_rank(rank) for rank in self.ranks])

    @cached_property
    def mrr(self) -> float:
        return mrr(self.ranks)

    def top(self, k: int = 10) -> float:
        """The share of queries with a right answer among the first k."""
        return top_k(self.ranks, k)

    def interval(self, top: int | None = None, level: float = 0.95) -> tuple[float, float]:
        """A bootstrap confidence interval for the MRR, or for the share in the `top`."""
        values = self.reciprocal_ranks if top is None else [top_k([r], top) for r in self.ranks]
        return bootstrap(values, level)

    @property
    def extent(self) -> str:
        """What it was measured on, in words."""
        of = "" if self.complete else f" of {self.planned:,}"
        sung = {type(query.melody) for query in self.queries} == {PitchTrack}
        kind = " simulated" if any(query.kind for query in self.queries) else " sung" * sung
        coded = sum(isinstance(query.melody, Contour) for query in self.queries)
        remark = f" ({coded:,} on contour only)" * bool(coded)
        noun = "query" if self.planned == 1 else "queries"
        return f"{len(self.ranks):,}{of}{kind} {noun}{remark}"

    def __repr__(self) -> str:
        if not self.ranks:
            return f"No result: {self.extent}"
        low, high = self.interval()
        return (
            f"MRR {self.mrr:.3f} (95% interval {low:.3f} to {high:.3f}), "
            f"top-10 {self.top(10):.0%}, on {self.extent}"
        )


def evaluate(
    index: Index,
    queries: Iterable[Query],
    report: Callable[[Evaluation], object] | None = None,
    cancel: Event | None = None,
) -> Evaluation:
    """Search for each query, on all cores, and note where its right answer comes.

    `report` is called with the results so far, about ten times a second and at the end. Once
    `cancel` is set, the queries finished so far are returned.
    """
    if not isinstance(index, Index):
        raise InputError("The first argument is not an Index. Give Index(collection, method).")
    queries, cancel = as_queries(queries), cancel or Event()
    answers = [[index.collection.position(id) for id in query.answers] for query in queries]
    waiting, ranks = iter(range(len(queries))), dict[int, Rank]()

    def work(thread: int) -> None:
        while not cancel.is_set() and (k := next(waiting, None)) is not None:
            used = index.suiting(queries[k].melody)
            with until(cancel):
                scores = used.method.scores(queries[k].melody, used.prepared, threads=1)
                ranks[k] = rank_of(scores, answers[k])
            if time.monotonic() > deadline:
                return

    def so_far() -> Evaluation:
        done = tuple(ranks[k] for k in takewhile(ranks.__contains__, count()))
        return Evaluation(index.method, queries[: len(done)], done, len(queries))

    while len(ranks) < len(queries) and not cancel.is_set():
        deadline = time.monotonic() + REPORT_EVERY
        share(work, min(index.threads, len(queries)))
        if report and not cancel.is_set():
            report(so_far())
    return so_far()


def as_queries(queries: Iterable[Query]) -> tuple[Query, ...]:
    """`queries` as a tuple, if there are some and they are queries."""
    queries = tuple(queries) if isinstance(queries, Iterable) else ()
    if not queries or not all(isinstance(query, Query) for query in queries):
        raise InputError(
            "The queries must be one or more of Query(melody, answers). "
            "For simulated ones, use Singer().queries(collection)."
        )
    return queries
