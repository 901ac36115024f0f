"""The kit's best method for a voice. Its costs were tuned on half of the MIR-QBSH singers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import number, whole
from melsim_core.frames import as_frames, frame_counts, relative_lengths
from melsim_core.match import following
from melsim_core.match.following import COST, EXTRA, GAIN, MISSED, NEVER, SEMITONE, WHOLE, Prices
from melsim_core.match.lanes import Lanes, pack
from melsim_core.match.paths import require_room
from melsim_core.match.warp import Warp
from melsim_core.match.warping import Rules
from melsim_core.melody import Melody, as_melody
from melsim_core.search.index import cutoff
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.methods.hmm import Hmm
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import PitchTrack, Sung, as_sung

RATE = 31.25 / 2  # frames of the hum a second
MOST_FRAMES = 500  # 32 seconds; with more, poor matches would all reach NEVER
TEMPI = (6.8, 8.8, 5.2, 11.4, 4.0, 14.8)  # frames to a tune's typical note, the likeliest first
TYPED_TEMPO, TYPED_TRUST = 8.8, 6  # typed notes are exact, so their pitches count for more
GAP_WEIGHT = 0.3  # of a silent frame
FREE = 0.3  # semitones that a voice may be off for nothing
MISSED_ONSET = 0.5  # the tune has a new note, but the voice shows no sign of one
INSIDE_A_NOTE = 5.5  # for starting there
CLOSE = 0.5  # a tune that costs less than this for each frame also has its notes compared
POOL = 3  # frames that count as one in the rough pass
BATCH = 500  # tunes whose frames are held at once


class Prepared(NamedTuple):
    notes: Notes
    rough: Lanes  # each tune at each tempo, in pooled frames
    written: Lanes  # for the hidden Markov model
    wanted: np.ndarray  # marks the tunes that may be scored


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Following(Warp):
    """One tune's matrix at its best tempo. Its costs are in semitones, each for one frame."""

    hum: np.ndarray
    keys: np.ndarray  # for each cell, from the tune up to the hum
    onsets: np.ndarray  # of the tune's frames
    prices: Prices
    tempo: float
    bonus: float  # from the hidden Markov model

    @property
    def score(self) -> float:
        return self.bonus - self.cost / max(len(self.hum), 1)

    @property
    def answer(self) -> str:
        each = f", or {self.bonus - self.score:.3f} for each of {len(self.hum)} frames"
        each += f", less {self.bonus:.3f} for the notes' odds" if self.bonus else ""
        if len(self.hum) and len(self.tune) and not self.ends:
            return "No score: every path costs more than can be counted"
        return super().answer + each * bool(self.ends)

    @property
    def shifts(self) -> np.ndarray:
        """The running key along the best path, in semitones from the tune up to the hum."""
        return np.array([self.keys[cell] for cell in self.path[1:]]) / SEMITONE

    def gains(self, i: int, j: int) -> list[tuple[int, int, int]]:
        if i == 1:
            return [(1, 1, self.H.item(i, j))]
        extra, missed = self.hum[i - 1, EXTRA:]
        costs = following.moves.py_func(
            extra, missed, self.prices.warp, *self.onsets[[j - 1, j - 2]]
        )
        ways = [(along, int(costs[along])) for along in (1, 0, 2) if along < j]
        distance = self.H.item(i, j) - min(self.H.item(i - 1, j - along) + c for along, c in ways)
        return [(1, along, cost + distance) for along, cost in ways]

    def apart(self, i: int, j: int) -> float:
        return abs(self.query.item(i - 1) - self.tune.item(j - 1) - self.keys.item(i, j)) / SEMITONE


class Hum(Method):
    """Subsequence time warping at several tempi, with a running key and the evidence of onsets."""

    name = "hum"
    slow = True
    declared: ClassVar[Mapping[str, Option]] = {
        "tempi": Option(6, "Tempi", "how many tempi to try", (1, 6, 1), basic=True),
        "drift": Option(
            0.12, "Drift", "how much of each error goes into the key", (0, 0.6, 0.02), basic=True
        ),
        "cap": Option(
            2, "Cap", "the most semitones that a frame can be off", (0.5, 3.5, 0.5), basic=True
        ),
        "warp": Option(0.75, "Warp", "cost of lingering or hurrying", (0, 3, 0.25), basic=True),
        "onset": Option(
            3.5, "Onset", "cost of a new sound with no new note", (0, 8, 0.5), basic=True
        ),
        "late": Option(
            3.5, "Late start", "cost of not starting at the opening", (0, 8, 0.5), basic=True
        ),
        "odds": Option(0.01, "Odds", "weight of hmm's log odds, for close tunes", (0, 0.02, 0.005)),
        "keep": Option(
            400, "Keep", "tunes that get past the rough pass", None, (100, 400, 2000, None)
        ),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tempi = TEMPI[: whole("tempi", self.options["tempi"], 1, len(TEMPI))]
        self.drift = number("drift", self.options["drift"], 0, 1)
        cap = number("cap", self.options["cap"], 0, 3.5)  # these limits keep every sum in 16 bits
        warp, self.onset, late = (
            number(k, self.options[k], 0, 30) for k in ("warp", "onset", "late")
        )
        self.odds = number("odds", self.options["odds"], 0, 1)
        self.keep = np.inf if self.options["keep"] is None else whole("keep", self.options["keep"])
        self.hmm = Hmm()
        pitches = np.round(np.array([FREE, FREE + cap]) * SEMITONE).astype(np.int16)
        costs = np.round(np.array([warp, late + INSIDE_A_NOTE, late, 0]) * COST).astype(np.int16)
        self.prices = Prices(pitches[0], pitches[1], costs[0], (costs[1], costs[2], costs[3]))

    def automatic(self, name: str) -> str:
        return "all"

    def check(self, query: Sung) -> None:
        super().check(query)
        frames = as_frames(query, RATE, TYPED_TEMPO)
        if isinstance(query, PitchTrack) and len(frames.pitches) > MOST_FRAMES:
            used = (frames.pitches * frames.voiced)[:MOST_FRAMES]
            super().check(PitchTrack(used, RATE, f"the first {MOST_FRAMES / RATE:.0f} seconds"))

    def prepare(self, collection: Collection) -> Prepared:
        rough = collection.remember(_at_each_tempo, tuple(tempo / POOL for tempo in self.tempi))
        everything = np.ones(len(collection), bool)
        return Prepared(collection.notes, rough, self.hmm.prepare(collection), everything)

    def only(self, prepared: Prepared, kept: np.ndarray) -> Prepared:
        rough = prepared.rough.only(np.tile(kept, len(self.tempi)))
        return prepared._replace(rough=rough, wanted=kept)

    def scores(self, query: Sung, prepared: Prepared, threads: int) -> np.ndarray:
        """Minus the cost for each frame of the hum, so that long and short hums compare."""
        hum, costs = self._frames(query), np.full(len(prepared.wanted), np.inf)
        kept = self._shortlist(hum, prepared, threads)
        for some in (kept[k : k + BATCH] for k in range(0, len(kept), BATCH)):
            versions = _at_each_tempo(prepared.notes.take(some), self.tempi)
            costs[some] = self._costs(hum, versions, self.prices, threads).min(axis=0)
        return self._bonus(query, prepared.written, costs, threads) - costs

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Following:
        hum, notes = self._frames(query), Notes.of(as_melody("tune", tune))
        costs = self._costs(hum, _at_each_tempo(notes, self.tempi), self.prices, 1)
        best = int(costs.argmin())
        version = _at_each_tempo(notes, (self.tempi[best],))
        codes = version.symbols[0, :, 0]
        require_room(len(hum), len(codes))
        H, keys = following.follow(hum, version, self.prices)
        return Following(
            hum[:, following.PITCH],
            codes & ~3,
            H,
            Rules((), 0, NEVER, band=NEVER, anywhere=True),
            COST,
            hum=hum,
            keys=keys,
            onsets=np.minimum(codes & 3, 1),
            prices=self.prices,
            tempo=self.tempi[best],
            bonus=self._bonus(query, self.hmm.prepare(Collection([tune])), costs[best], 1).item(),
        )

    def elements(self, query: Sung, tune: Melody, alignment: Following) -> list[Elements]:
        """The hum's headings are moved by the running key, so that they show the distances."""
        down = as_frames(query, RATE, TYPED_TEMPO).melody(RATE)[:MOST_FRAMES]
        along = as_frames(tune, RATE, alignment.tempo).melody(RATE, tune.title)
        moved = down.pitches - (alignment.shifts if alignment.ends else 0)
        return [
            Elements(down, 0, [f"{pitch:.1f}" for pitch in moved], frames=True),
            Elements(along, 0, [f"{pitch:.4g}" for pitch in along.pitches], frames=True),
        ]

    def _bonus(self, query: Sung, notes: Lanes, costs: np.ndarray, threads: int) -> np.ndarray:
        """What a close tune gains if the hidden Markov model finds it likelier than chance."""
        close = costs < CLOSE
        if not (self.odds and close.any()):
            return np.zeros(len(costs))
        return self.odds * self.hmm.scores(query, notes.only(close), threads).clip(min=0)

    def _shortlist(self, hum: np.ndarray, prepared: Prepared, threads: int) -> np.ndarray:
        """Where the cheapest tunes are, by the same rule on pooled frames: a ninth of the cells."""
        if prepared.wanted.sum() <= self.keep or not len(hum):
            return np.flatnonzero(prepared.wanted)
        firsts = np.arange(0, len(hum), POOL)
        pooled = hum[np.minimum(firsts + POOL // 2, len(hum) - 1)]
        pooled[:, GAIN] = _gains(len(pooled), 1 - (1 - self.drift) ** POOL).round()
        pooled[:, EXTRA] = np.maximum.reduceat(hum[:, EXTRA], firsts) // POOL
        pooled[:, MISSED] = np.minimum.reduceat(hum[:, MISSED], firsts) // POOL
        inside, note, opening = (np.int16(cost // POOL) for cost in self.prices.starts)
        prices = self.prices._replace(starts=(inside, note, opening))
        rough = -self._costs(pooled, prepared.rough, prices, threads).min(axis=0)
        return np.flatnonzero(prepared.wanted & (rough >= cutoff(rough, int(self.keep))))

    def _costs(self, hum: np.ndarray, versions: Lanes, prices: Prices, threads: int) -> np.ndarray:
        """The cost for each frame of the hum, at each tempo (down) of each tune (along)."""
        costs = np.full(versions.size, np.inf)
        if len(hum):
            work = partial(following.scan, hum, prices=prices, costs=costs)
            scan_in_parts(work, versions, len(hum), threads)
        return costs.reshape(len(self.tempi), -1) / COST / max(len(hum), 1)

    def _frames(self, query: Sung) -> np.ndarray:
        """A row for each frame, with the columns that `following` names."""
        pitches, onsets, voiced = (
            c[:MOST_FRAMES] for c in as_frames(as_sung(query), RATE, TYPED_TEMPO)
        )
        most = 1 if isinstance(query, PitchTrack) else TYPED_TRUST
        trust = min(most, MOST_FRAMES / max(len(pitches), 1))  # or the costs would pass NEVER
        change = np.minimum(abs(np.diff(pitches, prepend=pitches[:1])), 1)
        columns = (
            pitches * SEMITONE,
            np.where(voiced, 1, GAP_WEIGHT) * trust * COST,
            _gains(len(pitches), self.drift),
            self.onset * onsets * COST,
            MISSED_ONSET * trust * (1 - np.maximum(onsets, change)) * COST,
        )
        return np.column_stack(columns).round().astype(np.int16)


def _gains(frames: int, drift: float) -> np.ndarray:
    """How much of each frame's error goes into the key, which is found quickly at first."""
    return np.maximum(drift, 2 / np.arange(2, frames + 2)) * WHOLE


def _at_each_tempo(notes: Notes, tempi: tuple[float, ...]) -> Lanes:
    """The frames of all the tunes at the first tempo, then of all at the second, and so on."""
    pitches = np.round(notes.pitches * SEMITONE).astype(np.int16) & ~3
    kinds = np.full(len(pitches), following.NOTE, np.int16)
    kinds[notes.offsets[notes.offsets < len(kinds)]] = following.OPENING
    lengths, versions, sizes = relative_lengths(notes), [], []
    for tempo in tempi:
        counts = frame_counts(lengths, tempo)
        codes, edges = np.repeat(pitches, counts), np.append(0, counts.cumsum())
        codes[edges[:-1]] += kinds
        versions.append(codes)
        sizes.append(np.diff(edges[notes.offsets]))
    frames = np.concatenate(sizes)
    return pack(np.concatenate(versions)[:, None], frames.cumsum() - frames, frames)
