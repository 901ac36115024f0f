"""Dynamic time warping as a method: on frames in any key, or as in a textbook, on notes."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import InputError, number, unknown, whole
from melsim_core.features import interval
from melsim_core.frames import as_frames, frame_counts, relative_lengths
from melsim_core.match.lanes import Lanes, pack
from melsim_core.match.paths import require_room
from melsim_core.match.scoring import LARGEST_COST, UNIT, narrowest, units
from melsim_core.match.warp import Warp
from melsim_core.match.warping import Move, Rules, scan, warp
from melsim_core.melody import Melody, as_melody, note_name
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import Sung, as_notes, as_sung

STEPS = {  # each move is (down the query, along the tune)
    "plain": ((1, 1), (1, 0), (0, 1)),
    "slope": ((1, 1), (2, 1), (1, 2)),
}
FRAME_RATE = 31.25 / 4  # frames a second
PER_NOTE = 3.4  # frames to a typical note, since people hum about 2.3 notes a second
FOR_FRAMES = {"span": "subsequence", "steps": "slope", "keys": 5, "cap": 3}
FOR_NOTES = {"span": "whole", "steps": "plain", "keys": 0, "cap": 256}  # no distance reaches 256
NARROW = 24_000  # a total that leaves room in 16 bits for one more step


class Packed(NamedTuple):
    lanes: Lanes
    grain: int  # the lanes hold multiples of this many units
    low: int  # the least and greatest value, in units
    high: int


class Dtw(Method):
    """Dynamic time warping: every element is paired, and either side may wait for the other."""

    name = "dtw"
    slow = True
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {"gap": ("insertion", "deletion")}
    declared: ClassVar[Mapping[str, Option]] = {
        "features": Option(
            "frames",
            "Compare",
            "pitch at equal times, or of each note",
            None,
            ("frames", "pitch", "interval"),
            True,
        ),
        "span": Option(
            None,
            "Span",
            "the whole tune, or any stretch",
            None,
            (None, "whole", "subsequence"),
            True,
        ),
        "steps": Option(None, "Steps", "any slope, or from 1/2 to 2", None, (None, *STEPS), True),
        "insertion": Option(
            0, "Lingering", "insertion: cost of the query lingering", (0, 4, 0.1), basic=True
        ),
        "deletion": Option(
            0, "Hurrying", "deletion: cost of the query hurrying", (0, 4, 0.1), basic=True
        ),
        "band": Option(
            None,
            "Band",
            "how far from the diagonal a whole path may go",
            None,
            (None, 1, 2, 3, 5, 10, 20),
        ),
        "cap": Option(
            None, "Cap", "the most that one distance counts for", None, (None, 1, 2, 3, 6, 12)
        ),
        "keys": Option(None, "Keys", "semitones to try, up and down", None, (None, 0, 2, 5, 8)),
    }

    def __init__(self, **options: Any) -> None:
        if isinstance(moves := options.get("steps"), list | tuple):
            options["steps"] = tuple(tuple(m) if isinstance(m, list) else m for m in moves)
        super().__init__(**options)
        o, self.features = dict(self.options), self.options["features"]
        self.usual = usual = FOR_FRAMES if self.features == "frames" else FOR_NOTES
        o |= {name: value for name, value in usual.items() if o[name] is None}
        for name in "features", "span", "steps":
            choices = [choice for choice in self.declared[name].choices if choice]
            if o[name] not in choices and not (name == "steps" and isinstance(o[name], tuple)):
                raise unknown(f"dtw {name}", o[name], choices)
        self.anywhere, self.keys = o["span"] == "subsequence", whole("keys", o["keys"], 0, 127)
        self.band = 2**40 if o["band"] is None or self.anywhere else whole("band", o["band"], 0)
        self.cap = int(units(number("cap", o["cap"], 0.01, 256)))
        costs = {k: int(units(number(k, o[k], 0, LARGEST_COST))) for k in ("insertion", "deletion")}
        self.moves = [
            Move(
                down,
                along,
                costs["insertion"] * (down > along) + costs["deletion"] * (along > down),
            )
            for down, along in _checked(STEPS.get(o["steps"], o["steps"]))
        ]
        if o["band"] is not None and self.anywhere:
            raise InputError('A band needs a diagonal to follow. Give span="whole", or no band.')

    @property
    def least_notes(self) -> int:
        return 1 if self.features == "pitch" else 2

    @property
    def idle(self) -> set[str]:
        return {"band"} if self.anywhere else set()

    def automatic(self, name: str) -> str:
        return "none" if self.usual.get(name) in (None, 256) else f"usual: {self.usual[name]}"

    def prepare(self, collection: Collection) -> Packed:
        return collection.remember(_packed, self.features)

    def scores(self, query: Sung, prepared: Packed, threads: int) -> np.ndarray:
        """In 16 bits where they may do, and then in more for any tune that cost too much."""
        values, lanes = self._query(query)[0], prepared.lanes
        costs = np.full(lanes.size, np.inf)

        def work(share: Lanes) -> None:
            for in_key in shifted:
                scan(in_key, share, type(rules.cap)(prepared.grain // grain), rules, costs)

        for ceiling in NARROW, 0:
            shifted, rules, grain = self._whole_numbers(values, prepared, ceiling=ceiling)
            if len(values):
                scan_in_parts(work, lanes, shifted.size, threads)
            if rules.never != ceiling or not np.isinf(costs).any():
                break
            lanes = lanes.only(np.isinf(costs))
        return 0 - costs / (UNIT / grain)

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Warp:
        """The matrix of one query against one tune, in the best key, with its best paths."""
        (values, lift), notes = self._query(query), Notes.of(as_melody("tune", tune))
        packed = _packed(notes, self.features)
        require_room(len(values), packed.lanes.lengths.max())
        shifted, rules, grain = self._whole_numbers(values, packed, widest=True)
        along = packed.lanes.symbols[0, :, 0].astype(np.int64) * (packed.grain // grain)
        lift -= _centres(notes)[0] if self.features == "frames" else 0
        matrices = (warp(abs(q[:, None] - along).clip(max=rules.cap), rules) for q in shifted)
        tries = zip(shifted, matrices, self._shifts(), strict=True)
        warps = (Warp(q, along, D, rules, UNIT / grain, lift - s) for q, D, s in tries)
        return max(warps, key=lambda each: each.score)

    def elements(self, query: Sung, tune: Melody, alignment: Warp) -> list[Elements]:
        """For frames, the headings are in the tune's key, so that they show the distances."""
        lag, both = int(self.features == "interval"), [as_notes(query), tune]
        if self.features == "frames":
            frames = (as_frames(sung, FRAME_RATE, PER_NOTE) for sung in (query, tune))
            both = [f.melody(FRAME_RATE, m.title) for f, m in zip(frames, both, strict=True)]
        lift = _centres(Notes.of(tune))[0] if self.features == "frames" else 0
        values = (side / alignment.unit + lift for side in (alignment.query, alignment.tune))
        label = (
            note_name
            if self.features == "pitch" and not (both[0].pitches % 1).any()
            else "{:.4g}".format
        )
        framed = self.features == "frames"
        return [
            Elements(m, lag, list(map(label, v)), framed) for m, v in zip(both, values, strict=True)
        ]

    def _query(self, query: Sung) -> tuple[np.ndarray, float]:
        """The query's values in units, and the semitones that were taken off to centre them."""
        if self.features != "frames":
            pitches = as_notes(query).pitches
            return units(pitches if self.features == "pitch" else np.diff(pitches)), 0
        pitches = as_frames(as_sung(query), FRAME_RATE, PER_NOTE).pitches
        # A singer's keys lie between the piano's: find the tuning that most frames are near.
        tuning = np.angle(np.exp(2j * np.pi * pitches).sum()) / (2 * np.pi)
        lift = np.floor(pitches.sum() / max(len(pitches), 1) - tuning + 0.5001) + tuning
        return units((pitches - lift).round(1)), lift

    def _shifts(self) -> list[int]:
        return sorted(range(-self.keys, self.keys + 1), key=abs)

    def _whole_numbers(
        self, values: np.ndarray, tunes: Packed, widest: bool = False, ceiling: int = 0
    ) -> tuple[np.ndarray, Rules, int]:
        """The query in each key, and the rules, in the smallest integers that cannot overflow."""
        shifted = values + UNIT * np.array(self._shifts())[:, None]
        low, high = int(shifted.min(initial=tunes.low)), int(shifted.max(initial=tunes.high))
        costs, cap = [move.cost for move in self.moves], min(self.cap, high - low)
        grain = int(np.gcd.reduce([tunes.grain, cap, *costs, *shifted[:3].flat]))
        # No best path has more steps than this, so any dearer cell can be cut off at `never`.
        waits = any(move.down == 0 for move in self.moves)
        steps = len(values) + int(tunes.lanes.lengths.max()) * waits
        step = (cap + max(costs)) // grain
        never = steps * step + 1
        if 2 * len(values) * step < ceiling:  # then most tunes will cost less than the ceiling
            never = min(never, ceiling)
        number = narrowest(max(never + 2 * step, 2 * max(high, -low, tunes.grain) // grain))
        number = np.int64 if widest else np.result_type(number, tunes.lanes.symbols).type
        moves = tuple(move._replace(cost=number(move.cost // grain)) for move in self.moves)
        rules = Rules(moves, number(cap // grain), number(never), self.band, self.anywhere)
        return (shifted // grain).astype(number), rules, grain


def _checked(moves: Any) -> list[tuple[int, int]]:
    legal = [(down, along) for down in range(3) for along in range(3) if down or along]
    if not moves or any(move not in legal for move in moves):
        raise InputError(
            f"steps is {moves!r}. Give moves as (down, along), each from 0 to 2, "
            f"such as {STEPS['slope']}."
        )
    return [(int(down), int(along)) for down, along in dict.fromkeys(moves)]


def _centres(notes: Notes) -> np.ndarray:
    """Each tune's mean pitch, to the nearest semitone."""
    sums = np.diff(np.append(0, notes.pitches.cumsum())[notes.offsets])
    return np.floor(sums / np.maximum(np.diff(notes.offsets), 1) + 0.5001)


def _packed(notes: Notes, features: str) -> Packed:
    values, edges, lag = notes.pitches, notes.offsets, int(features == "interval")
    if features == "interval":
        values = interval(notes).copy()
        values[edges[edges < len(values)]] = 0  # the leap from the tune before
    elif features == "frames":
        values = values - np.repeat(_centres(notes), np.diff(edges))
    exact = units(values)
    grain = int(np.gcd.reduce(exact, initial=UNIT))
    low, high = int(exact.min(initial=0)), int(exact.max(initial=0))
    values = (exact // grain).astype(narrowest(max(high, -low) // grain))
    if features == "frames":
        counts = frame_counts(relative_lengths(notes), PER_NOTE)
        values, edges = np.repeat(values, counts), np.append(0, counts.cumsum())[edges]
    lanes = pack(values[:, None], edges[:-1] + lag, np.maximum(np.diff(edges) - lag, 0))
    return Packed(lanes, grain, low, high)
