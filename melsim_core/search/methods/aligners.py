"""The five methods that are one alignment recurrence with other borders and costs."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from melsim_core.collection import Collection
from melsim_core.errors import InputError, number, whole
from melsim_core.match.alignment import Alignment
from melsim_core.match.lanes import Lanes
from melsim_core.match.paths import require_room
from melsim_core.match.recurrence import GLOBAL, LOCAL, SUBSTRING, fill, graded_pairs, scan
from melsim_core.match.scoring import LARGEST_COST, Scheme, units
from melsim_core.melody import Melody, as_melody, tidy
from melsim_core.search.method import Elements, Option
from melsim_core.search.own import COSTS, OwnFunction
from melsim_core.search.packing import Packing, distinct, listed, packed
from melsim_core.search.threads import scan_in_parts
from melsim_core.search.written import FEATURES, STEPS, Written
from melsim_core.track import Sung


def alignment_options(match: float, mismatch: float, gap: float, costs: bool) -> dict[str, Option]:
    word, penalty = ("cost", (0, 4, 0.1)) if costs else ("score", (-4, 0, 0.1))
    reward = None if costs else (0, 4, 0.1)
    return {
        **FEATURES,
        "match": Option(match, "Match", f"{word} of two equal elements", reward, basic=True),
        "mismatch": Option(
            mismatch, "Mismatch", f"{word} of two unequal ones", penalty, basic=True
        ),
        "insertion": Option(
            gap, "Insertion", f"{word} of an extra query note", penalty, basic=True
        ),
        "deletion": Option(gap, "Deletion", f"{word} of a skipped tune note", penalty, basic=True),
        "gap_open": Option(0, "Gap opening", f"extra {word}, once for each run of gaps", penalty),
        "reach": Option(1, "Reach", "steps apart at which a near miss is a mismatch", (1, 8, 1)),
        "rhythm_weight": Option(0.5, "Rhythm weight", "rhythm's weight beside pitch", (0, 2, 0.1)),
        **STEPS,
        "substitution": Option(None, "Substitution", f"your function(a, b) for a pair's {word}"),
        "function": Option(None, "Function", "your function(query, tune) that fills the matrix"),
    }


class Prepared(NamedTuple):
    lanes: Lanes
    longest: int
    alphabet: list[Any]  # with a substitution function: the values that the lanes' codes stand for
    table: dict[Any, np.ndarray]  # and its scores against them, for each query value met so far


class Aligner(Written):
    """A method that fills an alignment matrix."""

    mode: ClassVar[int]
    costs: ClassVar[bool] = False
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {"gap": ("insertion", "deletion")}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        o = dict(self.options)
        for name in "match", "mismatch", "insertion", "deletion", "gap_open":
            o[name] = tidy(number(name, o[name], -LARGEST_COST, LARGEST_COST))
        self.options = o
        self.sign = -1 if self.costs else 1
        self.substitution = o["substitution"]
        self._check_options()
        self.own = o["function"] and OwnFunction(o["function"], o, self.mode, self.sign)
        reach = whole("reach", o["reach"], 1, 100)
        weights = [1, number("rhythm_weight", o["rhythm_weight"], 0, 100)]
        match, step = self.sign * o["match"], self.sign * (o["match"] - o["mismatch"]) / reach
        grades = [(int(units(w * match)), int(units(w * step)), reach) for w in weights]
        gaps = units([self.sign * o[name] for name in ("insertion", "deletion", "gap_open")])
        used = 0 if self.substitution else len(self.representation.names)
        self.scheme = Scheme(self.mode, tuple(gaps.tolist()), tuple(grades[:used]))

    def _check_options(self) -> None:
        o = self.options
        terms = (
            "costs, so penalties are positive" if self.costs else "scores: penalties are negative"
        )
        for name in "insertion", "deletion", "gap_open":
            if self.sign * o[name] > 0:
                raise InputError(
                    f"{name}={o[name]} would reward a gap. The options of {self.name} are {terms}. "
                    f"Try {name}={-o[name]}."
                )
        if self.sign * o["mismatch"] > self.sign * o["match"]:
            raise InputError(
                f"mismatch={o['mismatch']} is better than match={o['match']}. "
                f"The options of {self.name} are {terms}."
            )
        for name in "substitution", "function":
            if not (o[name] is None or callable(o[name])):
                raise InputError(
                    f"{name} is {o[name]!r}. Give a function, or for a number use mismatch=."
                )

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        written = self.representation
        return [
            Elements(m, written.lag, written.labels(written.symbols(m)))
            for m in (self.notes(query), tune)
        ]

    @property
    def idle(self) -> set[str]:
        idle = {"match", "mismatch", "reach", "rhythm_weight"} if self.substitution else set()
        if self.own:
            idle = {*COSTS, "reach", "rhythm_weight"} - set(self.own.costs)
        single = len(self.representation.names) == 1
        return super().idle | idle | ({"rhythm_weight"} if single else set())

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Alignment:
        """The matrix of one query against one tune, with its best paths."""
        down = self.representation.symbols(self.notes(query))
        along = self.representation.symbols(as_melody("tune", tune))
        require_room(len(down), len(along))
        if self.substitution:
            (kinds, rows), (alphabet, columns) = distinct(down), distinct(along)
            table = self._table(kinds, self.representation.values(alphabet), {})
            scoring = self.scheme.narrowed(len(down), len(along), table)
            pairs = np.ascontiguousarray(scoring.table[rows][:, columns])
        else:
            scoring = self.scheme.narrowed(len(down), len(along))
            pairs = graded_pairs(down, along, scoring.grades)
        H = fill(pairs, scoring.gaps, self.mode)
        alignment = Alignment(down, along, pairs, H, scoring, self.mode, self.costs)
        values = self.representation.values
        return self.own.beside(alignment, values(down), values(along)) if self.own else alignment

    def prepare(self, collection: Collection) -> Prepared | list[list[Any]]:
        if self.own:
            return collection.remember(listed, self.representation)
        packing = Packing(self.representation, coded=bool(self.substitution))
        lanes, alphabet = collection.remember(packed, packing)
        return Prepared(lanes, int(lanes.lengths.max()), alphabet, {})

    def scores(self, query: Sung, prepared: Any, threads: int) -> np.ndarray:
        symbols = self.representation.symbols(self.notes(query))
        if self.own:
            values = self.representation.values(symbols)
            return np.array([self.own.run(values, tune)[1] for tune in prepared], dtype=float)
        kinds, rows = distinct(symbols)
        table = self._table(kinds, prepared.alphabet, prepared.table) if self.substitution else None
        gaps, grades, table, _ = scoring = self.scheme.narrowed(len(rows), prepared.longest, table)
        scores = np.zeros(prepared.lanes.size)

        def work(lanes: Lanes) -> None:
            scan(rows, kinds, lanes, grades, table, gaps, self.mode, scores)

        scan_in_parts(work, prepared.lanes, len(rows), threads)
        return scoring.decimal(scores)

    def _table(self, kinds: np.ndarray, alphabet: list[Any], known: dict[Any, Any]) -> np.ndarray:
        """The learner's function, tabulated so that the compiled loops can look it up."""
        values = self.representation.values(kinds)
        for a in values:
            if a not in known:
                known[a] = self.sign * units([self._pair(a, b) for b in alphabet])
        return np.array([known[a] for a in values], np.int64).reshape(len(values), len(alphabet))

    def _pair(self, a: Any, b: Any) -> float:
        score = self.substitution(a, b)
        score = int(score) if isinstance(score, bool | np.bool_) else score
        return number(f"substitution({a}, {b})", score, -LARGEST_COST, LARGEST_COST)


class Edit(Aligner):
    """Edit distance: the cheapest way to turn the whole tune into the whole query."""

    name, mode, costs = "edit", GLOBAL, True
    declared = alignment_options(match=0, mismatch=1, gap=1, costs=True)


class Lcs(Aligner):
    """The longest common subsequence: matches count, and nothing costs anything."""

    name, mode = "lcs", GLOBAL
    declared = alignment_options(match=1, mismatch=0, gap=0, costs=False)


class Global(Aligner):
    """Global alignment: the whole query against the whole tune."""

    name, mode = "global", GLOBAL
    declared = alignment_options(match=1, mismatch=-1, gap=-1, costs=False)


class Substring(Aligner):
    """Substring alignment: the whole query against the best stretch of the tune."""

    name, mode = "substring", SUBSTRING
    declared = alignment_options(match=1, mismatch=-1, gap=-1, costs=False)


class Local(Aligner):
    """Local alignment: the best stretch of the query against the best stretch of the tune."""

    name, mode = "local", LOCAL
    declared = alignment_options(match=2, mismatch=-1, gap=-1, costs=False)
