"""A Markov chain for each group of tunes: it guesses a tune's group, and makes up new tunes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from melsim_core.collection import Collection, Notes, as_collection
from melsim_core.errors import InputError, unknown, whole
from melsim_core.melody import Melody, as_melody
from melsim_core.search.chains import Chains, Runs, smoothed
from melsim_core.search.methods.markov import Markov
from melsim_core.table import Table

Groups = Mapping[str, Iterable[Melody]]

REGIONS = {  # and a word of the origins that Essen gives; the first that fits counts
    "China": "China",
    "Ireland": "Irland",
    "Lorraine": "Lothringen",
    "Luxembourg": "Luxemburg",
    "Germany": "Deutschland",
}
LOWEST, HIGHEST, SHORTEST, LONGEST = 55, 79, 0.2, 2.1  # of a note that is made up
WHITE_KEYS = (0, 2, 4, 5, 7, 9, 11)


def regions(essen: Collection) -> tuple[dict[str, Collection], dict[str, Collection]]:
    """Essen's tunes by region: three quarters to learn from, and the rest to hold out.

    Tunes with one title stay on one side, since they are often versions of one song.
    """
    sides: list[dict[str, list[int]]] = [{name: [] for name in REGIONS} for _ in range(2)]
    for k, (_, title, origin) in enumerate(essen.labels):
        if name := next((name for name, word in REGIONS.items() if word in origin), None):
            sides[crc32(title.casefold().encode()) % 4 == 0][name].append(k)
    learning, held_out = ({name: essen.take(ks) for name, ks in side.items()} for side in sides)
    return learning, held_out


def as_groups(groups: Groups) -> dict[str, Collection]:
    """`groups`, if they are named groups with some tunes."""
    named = groups.items() if isinstance(groups, Mapping) else ()
    tunes = {name: as_collection(group) for name, group in named}
    if not any(tunes.values()):
        raise InputError('There are no groups of tunes. Give them as {"name": tunes, ...}.')
    return tunes


class Confusion(NamedTuple):
    """counts[a, b] tunes of group a were taken for group b."""

    names: list[str]
    counts: np.ndarray

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def majority(self) -> float:
        """The accuracy of always guessing the largest group."""
        return float(self.counts.sum(axis=1).max() / self.counts.sum())

    @property
    def recalls(self) -> np.ndarray:
        """The share of each group that was guessed rightly."""
        return self.counts.diagonal() / np.maximum(self.counts.sum(axis=1), 1)

    def table(self) -> Table:
        lines = zip(self.names, self.counts.tolist(), self.recalls, strict=True)
        rows = [[str(name), *counts, f"{recall:.0%}"] for name, counts, recall in lines]
        title = (
            f"{self.accuracy:.1%} right of {self.counts.sum():,} tunes; "
            f"always guessing the largest group gets {self.majority:.1%}"
        )
        return Table(["is ↓ guess →", *map(str, self.names), "right"], rows, title)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


class Styles:
    """A chain for each of the named `groups` of tunes. The options are those of `markov`.

    >>> up, down = Melody(range(60, 70)), Melody(range(70, 60, -1))
    >>> Styles({"rising": [up], "falling": [down]}).guess(Melody([52, 51, 50, 49]))
    'falling'
    """

    def __init__(self, groups: Groups, **options: Any) -> None:
        groups = as_groups(groups)
        self.method, self.names = Markov(**{"smoothing": 100} | options), list(groups)
        runs, owners = self._runs(groups)
        for k in set(range(len(groups))) - set(owners[runs.tunes].tolist()):
            raise InputError(
                f"The group {self.names[k]!r} has nothing to learn from. "
                f"Give it a tune of {self.method.least_notes} notes or more."
            )
        self.chains = Chains.of(runs, owners[runs.tunes], len(groups))
        self.priors = np.log(np.bincount(owners) / len(owners))

    def chances(self, melody: Melody) -> dict[str, float]:
        """The probability of each group, by Bayes's rule: large groups start ahead."""
        self.method.check(as_melody("melody", melody))
        odds = self._odds(self.method.runs(Notes.of(melody)), 1)[0]
        return dict(zip(self.names, np.exp(odds - np.logaddexp.reduce(odds)).tolist(), strict=True))

    def guess(self, melody: Melody) -> str:
        """The likeliest group."""
        chances = self.chances(melody)
        return max(chances, key=chances.__getitem__)

    def confusion(self, groups: Groups) -> Confusion:
        """How the tunes of these groups are guessed. They should be new to the chains."""
        runs, owners = self._runs(groups)
        counts = np.zeros((len(self.names),) * 2, int)
        np.add.at(counts, (owners, self._odds(runs, len(owners)).argmax(axis=1)), 1)
        return Confusion(self.names, counts)

    def sample(self, name: str, notes: int = 32, seed: int = 0, white_keys: bool = True) -> Melody:
        """A tune made up by a group's chain, within a voice's range and sensible lengths.

        A chain of intervals knows no key, so it wanders unless it is kept to the `white_keys`.
        """
        owner, random = self._place(name), np.random.default_rng(whole("seed", seed, 0))
        written, alphabet, order = (
            self.method.representation,
            self.chains.alphabet,
            self.method.order,
        )
        if written.names != ("interval", "log_ioi_ratio"):
            raise InputError('To make up tunes, use features="interval+log_ioi_ratio".')
        steps, doublings = np.array(written.values(alphabet)).T
        pitches, lengths = [67.0], [0.5]
        each = np.zeros((len(alphabet), order + 1, 2), np.int16)  # the context, with each sequel
        each[:, -1], firsts = alphabet, np.arange(len(alphabet)) * (order + 1)
        for _ in range(whole("notes", notes, 1, 1000) - 1):
            runs = Runs(each.reshape(-1, 2), firsts, 0 * firsts, order)
            followed, met = self.chains.seen(runs, owner)
            chances = smoothed(followed, met, self.chains.usual(runs), self.method.smoothing)
            pitch, length = pitches[-1] + steps, lengths[-1] * 2.0**doublings
            fits = (pitch >= LOWEST) & (pitch <= HIGHEST) & (length > SHORTEST) & (length < LONGEST)
            chances *= fits & (np.isin(pitch % 12, WHITE_KEYS) | (not white_keys))
            if not chances.any():
                break
            k = random.choice(len(alphabet), p=chances / chances.sum())
            pitches, lengths = [*pitches, pitch[k]], [*lengths, length[k]]
            each[:, :-1] = each[k, 1:]
        return Melody(pitches, lengths, title=f"Made up: {name}")

    def _place(self, name: str) -> int:
        if name not in self.names:
            raise unknown("group", name, map(str, self.names))
        return self.names.index(name)

    def _runs(self, groups: Groups) -> tuple[Runs, np.ndarray]:
        """The runs of all the tunes, and each tune's group."""
        tunes = as_groups(groups).values()
        owners = np.repeat([*map(self._place, groups)], [*map(len, tunes)])
        return self.method.runs(Notes.joined([group.notes for group in tunes])), owners

    def _odds(self, runs: Runs, melodies: int) -> np.ndarray:
        return self.priors + self.chains.log_odds(runs, melodies, self.method.smoothing)

    def __repr__(self) -> str:
        return f"<Styles of {', '.join(map(str, self.names))}>"
