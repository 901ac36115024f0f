"""A simulated singer, who makes the five kinds of error in Dannenberg's lecture."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from melsim_core.collection import as_collection
from melsim_core.errors import InputError, number, unknown, whole
from melsim_core.melody import Melody, as_melody
from melsim_core.search.evaluation import Query

KINDS = ("good", "partial", "reordered", "unknown")
USUAL_MIX = {"good": 0.7, "partial": 0.15, "reordered": 0.15}
ERRORS = ("pitch", "modulation", "rhythm", "tempo", "insertion", "deletion")
FAULTS = (*ERRORS, "merging", "jitter")


@dataclass(frozen=True)
class Singer:
    """Sings about `notes` notes in a key and tempo of their own, with errors at these rates.

    Each rate is the chance of that error at any one note, on an average day. With the same seed,
    raising a rate adds errors and leaves the rest of the performance as it was. The defaults
    are fitted to real hums, as our transcription hears them (see docs/measuring.md).

    >>> scale = Melody([60, 62, 64, 65, 67, 69, 71, 72], id="scale")
    >>> Singer().scaled(0).sing(scale).melody
    <Melody, 8 notes: F3 G3 A3 Bb3 C4 D4 E4 F4>
    """

    pitch: float = 0.16  # one note is off
    modulation: float = 0.11  # the key slips, and stays slipped
    rhythm: float = 0.03  # one note is too long or too short
    tempo: float = 0.01  # the speed changes, and stays changed
    insertion: float = 0.05  # an extra note
    deletion: float = 0.01  # a note left out
    merging: float = 0.5  # a repeated note is run into the one before: a deletion of its own
    jitter: float = 0.24  # not a rate: how far every note's length strays, in doublings
    spread: float = 0.4  # not a rate: how far good and bad days differ, as a natural logarithm
    notes: int = 18

    def __post_init__(self) -> None:
        for name in (*FAULTS, "spread"):
            number(f"The singer's {name}", getattr(self, name), 0, 1)
        object.__setattr__(self, "notes", whole("The singer's number of notes", self.notes, 2))

    def scaled(self, times: float) -> "Singer":
        """A singer who makes every error so many times as often."""
        times = number("times", times, low=0)
        rates = {error: round(min(1, times * getattr(self, error)), 9) for error in FAULTS}
        return replace(self, **rates)

    def sing(
        self, tune: Melody, seed: int = 0, kind: str = "good", start: int | None = None
    ) -> Query:
        """One query, from note `start` of the tune (counting from 0) or from anywhere in it.

        A `good` query follows the tune. A `partial` one wanders off half way, a `reordered` one
        swaps or repeats its halves, and an `unknown` one is no tune at all, so has no answer.
        """
        if kind not in KINDS:
            raise unknown("class of query", kind, KINDS)
        if not len(as_melody("tune", tune)):
            raise InputError("The tune has no notes to sing. Give it some.")
        random = np.random.default_rng(whole("seed", seed, 0))
        anywhere = int(random.random() * (max(len(tune) - self.notes, 0) + 1))
        start = anywhere if start is None else whole("start", start, 0, len(tune) - 1)
        span = slice(start, start + self.notes)
        beats = np.append(np.diff(tune.onsets), tune.durations[-1])[span]
        meant = _remembered(tune.pitches[span], beats, kind, random)
        melody, errors = self._performed(*meant, random)
        return Query(melody, () if kind == "unknown" else (tune.id,), kind, errors)

    def queries(
        self,
        collection: Iterable[Melody],
        count: int = 100,
        seed: int = 0,
        kinds: Mapping[str, float] | str = USUAL_MIX,
    ) -> list[Query]:
        """Queries for tunes picked at random, of one class or in given shares of several."""
        tunes, count = as_collection(collection), whole("count", count)
        mix = {kinds: 1} if isinstance(kinds, str) else kinds
        shares = np.array([number(f"The share of {kind}", mix[kind], low=0) for kind in mix])
        singable = np.flatnonzero(tunes.lengths >= 2)
        if not len(singable) or not shares.sum():
            raise InputError(
                "There is nothing to sing. Give a tune of 2 notes or more, and a kind."
            )
        random = np.random.default_rng(whole("seed", seed, 0))
        picks = np.resize(random.permutation(singable), count)
        classes = random.choice(list(mix), count, p=shares / shares.sum()).tolist()
        seeds = random.integers(2**32, size=count).tolist()
        return [
            self.sing(tunes[k], s, kind) for k, s, kind in zip(picks, seeds, classes, strict=True)
        ]

    def _performed(
        self, pitches: np.ndarray, beats: np.ndarray, random: np.random.Generator
    ) -> tuple[Melody, tuple[tuple[str, int], ...]]:
        key, pace = int(random.integers(-12, 3)), 2 ** random.uniform(-0.5, 0.5)
        day = np.exp(self.spread * random.normal() - self.spread**2 / 2)  # 1 on average
        rates = np.tile([getattr(self, error) * day for error in ERRORS], (len(pitches), 1))
        rates[1:, ERRORS.index("deletion")] += self.merging * day * (np.diff(pitches) == 0)
        # Every die is cast whether or not it is needed, so that one error never moves another.
        slips = (random.random(rates.shape) < rates).tolist()
        signs = random.choice([-1, 1], rates.shape).tolist()
        sizes = random.random((len(pitches), 3)).tolist()
        beats = beats * 2 ** (self.jitter * random.normal(size=len(beats)))
        sung: list[float] = []
        lengths: list[float] = []
        errors: list[tuple[str, int]] = []
        for k, (pitch, length) in enumerate(zip(pitches.tolist(), beats.tolist(), strict=True)):
            made = {
                e: sign for e, slip, sign in zip(ERRORS, slips[k], signs[k], strict=True) if slip
            }
            if not sung:  # a first note sets the key and tempo, and is always sung
                made = {e: made[e] for e in made if e in ("pitch", "rhythm", "insertion")}
            elif "deletion" in made:  # the note before is held in its place
                errors.append(("deletion", len(sung) - 1))
                lengths[-1] += length * pace
                continue
            errors += [(error, len(sung) + (error == "insertion")) for error in made]
            key += made.get("modulation", 0)
            pace *= 1.25 ** made.get("tempo", 0)
            pitch += key + made.get("pitch", 0) * (
                1 if sizes[k][0] < 0.7 else 2 if sizes[k][0] < 0.9 else 4
            )
            length *= pace * (1.4 + 0.6 * sizes[k][1]) ** made.get("rhythm", 0)
            extra = pitch + made.get("insertion", 0) * (sizes[k][2] < 0.6)  # or else a repeat
            parts = [pitch, extra] if "insertion" in made else [pitch]
            sung += parts
            lengths += [length / len(parts)] * len(parts)
        return Melody(np.clip(sung, 0, 127), lengths), tuple(errors)

    def __repr__(self) -> str:
        changed = [f for f in fields(self) if getattr(self, f.name) != f.default]
        return f"ms.Singer({', '.join(f'{f.name}={getattr(self, f.name):g}' for f in changed)})"


def _remembered(
    pitches: np.ndarray, beats: np.ndarray, kind: str, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """What the singer means to sing."""
    count = len(pitches)
    half, swap = (count + 1) // 2, random.random() < 0.5
    steps = random.choice([-4, -3, -2, -2, -1, 0, 1, 2, 2, 3, 4], count)
    shuffled = random.permutation(beats)
    if kind == "reordered":
        order = np.roll(np.arange(count), half) if swap else np.arange(count) % half
        return pitches[order], beats[order]
    kept = {"good": count, "partial": half, "unknown": 1}[kind]
    invented = pitches[kept - 1] + steps[kept:].cumsum()
    return np.append(pitches[:kept], invented), np.append(beats[:kept], shuffled[kept:])
