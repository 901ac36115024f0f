"""The two experiments in Roger Dannenberg's lecture "Query-by-Humming and Music Fingerprinting".

His figures (Carnegie Mellon University, 2019) are for recordings that we do not have, and the
slides leave the other costs open, so only the trends can be compared.
"""

from collections.abc import Callable, Iterable, Mapping

from melsim_core.melody import Melody
from melsim_core.search.evaluation import Evaluation, Query
from melsim_core.search.experiments import sweep
from melsim_core.search.method import Method, method
from melsim_core.table import Table

FEATURES_MRR = {
    ("pitch", "ioi"): 0.0194,
    ("pitch", "ioi_ratio"): 0.0452,
    ("pitch", "log_ioi_ratio"): 0.0516,
    ("interval", "ioi"): 0.1032,
    ("interval", "ioi_ratio"): 0.1355,
    ("interval", "log_ioi_ratio"): 0.2323,
}
COSTS_MRR = {  # insertion, deletion
    (0.5, 0.5): 0.1290,
    (1.0, 1.0): 0.1484,
    (2.0, 2.0): 0.1613,
    (1.0, 0.5): 0.1161,
    (1.5, 1.0): 0.1355,
    (2.0, 1.0): 0.1290,
    (0.5, 1.0): 0.1742,
    (1.0, 1.5): 0.2000,
    (0.2, 2.0): 0.2194,
    (0.4, 2.0): 0.2323,
    (0.6, 2.0): 0.2323,
    (0.8, 2.0): 0.2258,
    (1.0, 2.0): 0.2129,
}


def lecture_settings() -> list[Method]:
    """A method for each row of the two tables: the lecture's own, with one thing changed."""
    best = method("substring", features="interval+log_ioi_ratio")
    by_features = [best.replace(features=pair) for pair in FEATURES_MRR]
    return by_features + [best.replace(insertion=-a, deletion=-b) for a, b in COSTS_MRR]


def lecture_tables(
    collection: Iterable[Melody],
    queries: Iterable[Query],
    report: Callable[[Evaluation], object] | None = None,
) -> tuple[Table, Table]:
    """His MRR beside ours: by representation, and by the costs of insertion and deletion."""
    results = sweep(collection, lecture_settings(), queries, report)
    title = f"MRR in the lecture, and ours on {results[0].extent}"

    def table(header: list[str], his: Mapping[tuple, float], ours: list[Evaluation]) -> Table:
        pairs = zip(his.items(), ours, strict=True)
        rows = [[*map(str, key), mrr, our.mrr, *our.interval()] for (key, mrr), our in pairs]
        return Table([*header, "lecture", "ours", "95% from", "to"], rows, title)

    return (
        table(["pitch", "rhythm"], FEATURES_MRR, results[: len(FEATURES_MRR)]),
        table(["insertion", "deletion"], COSTS_MRR, results[len(FEATURES_MRR) :]),
    )
