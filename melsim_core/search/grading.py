"""Graded judgments with no judges: variants of known severity. And how far a method agrees."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melsim_core.collection import Collection, Notes, as_collection
from melsim_core.errors import InputError, number, unknown, whole
from melsim_core.features import ioi
from melsim_core.melody import Melody, as_melody
from melsim_core.search.index import Index
from melsim_core.search.lists import FINEST, mirex, ndcg
from melsim_core.search.method import Method
from melsim_core.table import Table

CHANGES = ("pitch", "rhythm", "insertion", "deletion")
SEVERITIES = np.repeat([0.1, 0.2, 0.4, 0.6, 0.8], 2)  # of each query's ten variants
SLIGHT = 0.2  # up to this severity a variant is graded very similar, and past it somewhat
SHORTEST = 10  # notes that a tune needs, for those severities to differ


def variant(
    tune: Melody, severity: float, seed: int = 0, changes: Sequence[str] | str = CHANGES
) -> Melody:
    """The tune with this share of its notes changed, each in one of the given ways.

    A note is moved to a nearby pitch of the tune, made shorter or longer, split in two with a new
    pitch, or left out. With the same seed, a higher severity keeps the changes of a lower one.

    >>> variant(Melody([60, 62, 64, 65, 67]), 0.4, changes="deletion")
    <Melody, 3 notes: C4 D4 E4>
    """
    kinds = [changes] if isinstance(changes, str) else list(changes)
    for kind in (kind for kind in kinds or [""] if kind not in CHANGES):
        raise unknown("change", kind, CHANGES)
    count = round(number("severity", severity, 0, 1) * len(as_melody("tune", tune)))
    random = np.random.default_rng(whole("seed", seed, 0))
    changed, scale = random.permutation(len(tune)) < count, np.unique(tune.pitches)
    pitches: list[float] = []
    lengths: list[float] = []
    for pitch, length, change in zip(tune.pitches, ioi(Notes.of(tune)), changed, strict=True):
        others = scale[scale != pitch] if len(scale) > 1 else np.array([abs(pitch - 2)])
        near = random.choice(others[abs(others - pitch).argsort(kind="stable")[:3]])
        kind, times = random.choice(kinds), random.choice([0.5, 2])
        match kind if change else None:
            case "insertion":
                pitches += [pitch, near]
                lengths += [length / 2] * 2
            case "deletion":
                lengths[-1:] = [before + length for before in lengths[-1:]]  # it is held instead
            case other:
                pitches.append(near if other == "pitch" else pitch)
                lengths.append(length * times if other == "rhythm" else length)
    return Melody(pitches, lengths, title=tune.title, origin=f"{severity:.0%} of its notes changed")


class Judgments(NamedTuple):
    """Queries, and a collection in which query q's variants are the tunes at `places[q]`."""

    collection: Collection
    queries: list[Melody]
    places: np.ndarray

    def grades(self, q: int) -> tuple[np.ndarray, np.ndarray]:
        """Every tune's broad and fine grade for one query. All but its variants get 0."""
        broad, fine = np.zeros((2, len(self.collection)))
        broad[self.places[q]] = np.where(SEVERITIES <= SLIGHT, 2, 1)
        fine[self.places[q]] = FINEST - FINEST * SEVERITIES
        return broad, fine

    def measures(self, method: Method | str) -> dict[str, float]:
        """MIREX's ten measures, and nDCG of the fine grades: each a mean over the queries."""
        index, results = Index(self.collection, method), []
        for q, query in enumerate(self.queries):
            scores, (broad, fine) = index.scores(query), self.grades(q)
            results.append(mirex(scores, broad, fine) | {"nDCG": ndcg(scores, fine)})
        return {name: float(np.mean([r[name] for r in results])) for name in results[0]}

    def table(self, *methods: Method | str) -> Table:
        """A row of measures for each method, under those of a perfect list."""
        broad, fine = self.grades(0)
        best = mirex(fine, broad, fine) | {"nDCG": 1.0}
        rows = [[getattr(m, "description", m), *self.measures(m).values()] for m in methods]
        title = f"{len(self.queries):,} queries, each with {len(SEVERITIES)} simulated variants"
        return Table(["method", *best], [["(perfect)", *best.values()], *rows], title)

    def __repr__(self) -> str:
        return f"<Judgments of {len(self.collection):,} tunes for {len(self.queries):,} queries>"


def graded_variants(collection: Iterable[Melody], count: int = 30, seed: int = 0) -> Judgments:
    """Take `count` tunes out as queries, and put in ten variants of each, in random keys."""
    tunes, random = as_collection(collection), np.random.default_rng(whole("seed", seed, 0))
    long = np.flatnonzero(tunes.lengths >= SHORTEST)
    if len(long) < whole("count", count):
        raise InputError(
            f"count is {count}, but {len(long)} tunes have {SHORTEST} notes or more. "
            "Give a lower count, or more tunes."
        )
    picks = random.choice(long, int(count), replace=False)
    queries, variants = [tunes[k] for k in picks], []
    for query in queries:
        for severity in SEVERITIES.tolist():
            made = variant(query, severity, int(random.integers(2**32)))
            room = max(-5, -int(query.pitches.min())), min(6, int(127 - query.pitches.max()))
            moved = made.pitches + random.integers(*room, endpoint=True)
            variants.append(made.replace(pitches=moved.clip(0, 127), id=f"{query.id}-variant"))
    # The variants have no bar lines or phrase marks, so no tune keeps any to be told apart by.
    rest = tunes.take(np.setdiff1d(range(len(tunes)), picks))
    unmarked = rest.notes._replace(beat_strengths=None, phrase_positions=None)
    hidden = Collection.from_notes(unmarked, rest.labels) + variants
    return Judgments(hidden, queries, np.arange(len(rest), len(hidden)).reshape(len(queries), -1))


def agreement(scores: ArrayLike, grades: ArrayLike) -> tuple[float, int]:
    """Take every two tunes whose grades differ: how many the scores order alike, and of how many.

    Equal scores count a half.

    >>> agreement([9, 5, 5], [2, 1, 0])
    (2.5, 3)
    """
    ours, theirs = np.asarray(scores, dtype=float), np.asarray(grades, dtype=float)
    if ours.shape != theirs.shape:
        raise InputError(f"There are {ours.size} scores but {theirs.size} grades. Give one each.")
    better, worse = (ours[k] for k in np.nonzero(theirs[:, None] > theirs))
    return float((better > worse).sum() + (better == worse).sum() / 2), len(better)
