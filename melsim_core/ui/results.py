"""The explorer's two lists: the ranking for one query, and the score over many."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import traitlets

from melsim_core.collection import Collection
from melsim_core.melody import tidy
from melsim_core.search.evaluation import Evaluation
from melsim_core.search.experiments import compare
from melsim_core.search.index import leaders
from melsim_core.search.measures import rank_of
from melsim_core.table import Table
from melsim_core.ui.base import View, script
from melsim_core.ui.sound import timed

HEARD = 120  # notes of each tune in a list


def list_row(tunes: Collection, k: int) -> dict[str, Any]:
    """What a list needs, to name and play a tune."""
    notes = timed(tunes[k][:HEARD])
    return {"position": k, "title": tunes.titles[k], "origin": tunes.origins[k], "notes": notes}


class RankingView(View):
    """The best tunes, and the right answer wherever it came. Sends "choose" with a position."""

    _esm = script("sound", "ranking")
    busy = traitlets.Bool(False).tag(sync=True)

    @contextmanager
    def searching(self) -> Iterator[None]:
        """While the block runs, the list shows that it is out of date."""
        self.busy = True
        try:
            yield
        finally:
            self.busy = False

    def show(
        self,
        tunes: Collection,
        scores: np.ndarray,
        answers: Sequence[str],
        chosen: int,
        top: int = 8,
        extra: Callable[[int], dict[str, Any]] = lambda position: {},
        order: Callable[[np.ndarray, int], list[int]] = leaders,
    ) -> None:
        right = [tunes.position(id) for id in answers]
        listed = order(scores, top)
        if right and not set(right) & set(listed):
            listed.append(max(right, key=lambda k: scores[k]))
        self.data = {
            "heading": f"Best of {len(tunes):,} tune{'s' * (len(tunes) > 1)}",
            "chosen": chosen,
            "rows": [
                {
                    **list_row(tunes, k),
                    "rank": str(rank_of(scores, k)),
                    "score": tidy(round(scores[k], 3)) if np.isfinite(scores[k]) else None,
                    "right": k in right,
                    **extra(k),
                }
                for k in listed
            ],
        }

    def table(self) -> Table:
        rows = [
            [r["rank"], ("✓ " * r["right"] + r["title"])[:32], str(r["score"])]
            for r in self.data["rows"]
        ]
        return Table(["rank", "title", "score"], rows, self.data["heading"])


class ScoreView(View):
    """MRR with its interval, and a square for each query. Sends "query" with its number."""

    _esm = script("score")
    busy = traitlets.Bool(True).tag(sync=True)

    def show(self, result: Evaluation, pinned: Evaluation | None, tunes: Collection) -> None:
        titles = [
            tunes.titles[tunes.position(q.answers[0])] if q.answers else "" for q in result.queries
        ]
        data: dict[str, Any] = {
            "extent": result.extent,
            "mrr": result.mrr,
            "interval": result.interval(),
            "top": f"{result.top(10):.0%}",
            "planned": result.planned,
            "titles": titles,
            "ranks": list(map(str, result.ranks)),
            "shades": result.reciprocal_ranks.round(3).tolist(),
        }
        if pinned:
            data["pinned"] = {"mrr": pinned.mrr, "interval": pinned.interval()}
            data["pinnedSetting"] = pinned.method.description
        if pinned and result.complete:
            change = compare(pinned, result)
            data["change"] = {
                "difference": change.difference,
                "interval": change.interval(),
                "rose": change.rose,
                "fell": change.fell,
                "signs": np.sign(change.changes).tolist(),
                "ranks": list(map(str, pinned.ranks)),
            }
        with self.hold_sync():
            self.data, self.busy = data, not result.complete
