"""Queries whose right answers have grades, and the measures that use every right answer."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from melsim_core.search.evaluation import Query, as_queries
from melsim_core.search.index import Index
from melsim_core.search.lists import average_precision, ndcg


@dataclass(frozen=True)
class GradedQuery(Query):
    """A query with a grade above 0 for each of its answers: the higher, the better."""

    grades: tuple[float, ...] = ()


def list_measures(index: Index, queries: Iterable[Query]) -> dict[str, float]:
    """MAP, and the mean nDCG of the first ten. An answer with no grade has grade 1."""
    tunes, results = index.collection, []
    for query in as_queries(queries):
        grades = np.zeros(len(tunes))
        grades[[tunes.position(id) for id in query.answers]] = getattr(query, "grades", ()) or 1
        scores = index.suiting(query.melody).scores(query.melody)
        results.append([average_precision(scores, grades), ndcg(scores, grades)])
    return dict(zip(["MAP", "nDCG@10"], np.mean(results, axis=0).tolist(), strict=True))
