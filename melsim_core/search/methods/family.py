"""Finding the versions of a tune: notes agree in pitch, length, and place in bar and phrase."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import number, whole
from melsim_core.features import ioi
from melsim_core.match.alignment import Alignment
from melsim_core.match.lanes import Lanes, pack
from melsim_core.match.paths import require_room
from melsim_core.match.recurrence import GLOBAL, SUBSTRING, fill, graded_pairs, scan
from melsim_core.match.scoring import Scheme, units
from melsim_core.melody import OPTIONAL_COLUMNS, Melody, as_melody, note_name
from melsim_core.metre import beat_strengths, phrase_positions
from melsim_core.search.method import Elements, Method, Option
from melsim_core.search.methods.tfidf import TfIdf, Weighted
from melsim_core.search.threads import scan_in_parts
from melsim_core.track import PitchTrack, Sung, as_notes

# Each feature's weight, and the steps apart at which two notes are as unlike as can be.
REACH = {"pitch_weight": 3, "rhythm_weight": 6, "beat_weight": 6, "phrase_weight": 6}
SHIFTS = np.array(sorted(range(-7, 8), key=abs))  # semitones, once the mean pitches agree
SPAN = 24  # semitones either side of the mean pitch that a histogram holds
SHORTEST_TUNE, SHORTEST_PHRASED = 30, 20  # notes in a whole tune; and if its phrases are marked
MOTIFS = TfIdf()  # the cosine of interval 4-grams


class Described(NamedTuple):
    symbols: np.ndarray  # [note, feature], in the order of REACH
    histograms: np.ndarray  # [pitch, tune]: how much of the tune is there, in ten-thousandths
    marked: set[str]  # the optional columns that most of the tunes have


def describe(notes: Notes) -> Described:
    """Each note as four whole numbers, none of which changes with the key or the tempo."""
    lengths, times = np.diff(notes.offsets), ioi(notes)
    count, tune = len(lengths), np.repeat(np.arange(len(lengths)), lengths)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(tune, values)[tune] / lengths[tune]

    turns = 2 * np.pi * (notes.pitches % 1)  # a singer's notes may all lie between the keys
    tuning = np.arctan2(mean(np.sin(turns)), mean(np.cos(turns))) / (2 * np.pi)
    keys = _rounded(notes.pitches - tuning)
    features = [
        keys - _rounded(mean(keys)),
        3.5 * (np.log2(times) - mean(np.log2(times))),
        2 * np.log2(np.maximum(beat_strengths(notes), 1 / 16)),
        15 * phrase_positions(notes),
    ]
    symbols = np.column_stack([_rounded(values) for values in features])
    bins = (symbols[:, 0].clip(-SPAN, SPAN) + SPAN).astype(np.int64)
    shares = np.sqrt(times) / mean(np.sqrt(times)) / lengths[tune]
    histograms = np.bincount(bins * count + tune, 10_000 * shares, (2 * SPAN + 1) * count)
    known = {name for name in OPTIONAL_COLUMNS if _mostly(~np.isnan(notes.column(name)))}
    return Described(symbols, _rounded(histograms).reshape(-1, count), known)


def likely_shifts(query: np.ndarray, tunes: np.ndarray, count: int) -> np.ndarray:
    """[choice, tune]: the transpositions that make its pitch histogram overlap the query's most."""
    used = np.flatnonzero(query)
    overlaps = np.empty((len(SHIFTS), tunes.shape[1]), np.int32)
    for k, shift in enumerate(SHIFTS):
        shared = np.minimum(query[used], tunes.take(used - shift, axis=0, mode="clip"))
        overlaps[k] = shared.sum(axis=0, dtype=np.int16)
    best = np.empty((count, tunes.shape[1]), np.int64)
    for choice in best:
        choice[:] = overlaps.argmax(axis=0)
        np.put_along_axis(overlaps, choice[None], -1, axis=0)
    return SHIFTS[best].astype(np.int16)


class Prepared(NamedTuple):
    lanes: Lanes
    lengths: np.ndarray
    histograms: np.ndarray
    marked: set[str]
    motifs: Weighted


def _packed(notes: Notes, _: None) -> list[Any]:
    (symbols, *rest), lengths = describe(notes), np.diff(notes.offsets)
    return [pack(symbols, notes.offsets[:-1], lengths), lengths, *rest]


@dataclass(frozen=True, eq=False, repr=False)
class Kinship(Alignment):
    """An alignment whose score is per note, so that long and short tunes can be compared."""

    bonus: float  # for the motifs that the two share

    @property
    def score(self) -> float:
        return float(_total(super().score, _length(self.mode, *self.pairs.shape), self.bonus))

    @property
    def answer(self) -> str:
        where = "the last cell" if self.mode == GLOBAL else "the best of the last row"
        length = _length(self.mode, *self.pairs.shape)
        per_note = f"{where}, {super().score:.4g}, over {length:g} notes"
        return f"Score {self.score:.3g}: {per_note}, plus {self.bonus:.2g} for motifs"


class Family(Method):
    """Global alignment of pitch, length, beat strength and phrase position, in the likeliest keys.

    Rare motifs that the two share add to it. For its results, see docs/families.md.
    """

    name, statistical = "family", True
    declared = {
        "pitch_weight": Option(1, "Pitch", "the weight of pitch", (0, 4, 0.1), basic=True),
        "rhythm_weight": Option(0.4, "Length", "the weight of length", (0, 4, 0.1), basic=True),
        "beat_weight": Option(0.8, "Beat", "the weight of beat strength", (0, 4, 0.1), basic=True),
        "phrase_weight": Option(
            1.6, "Phrase", "the weight of position in the phrase", (0, 4, 0.1), basic=True
        ),
        "motif_weight": Option(0.5, "Motifs", "the weight of shared 4-grams", (0, 4, 0.1)),
        "trust": Option(0.4, "Trust", "an estimated beat or phrase's share of that", (0, 1, 0.1)),
        "match": Option(0.2, "Match", "score of two notes one step apart in all", (-2, 2, 0.1)),
        "insertion": Option(-0.3, "Insertion", "score of an extra query note", (-4, 0, 0.1)),
        "deletion": Option(-0.3, "Deletion", "score of a skipped tune note", (-4, 0, 0.1)),
        "gap_open": Option(-0.8, "Gap opening", "extra score for each run of gaps", (-4, 0, 0.1)),
        "keys": Option(2, "Keys", "how many transpositions are tried", (1, len(SHIFTS), 1)),
        "extent": Option(
            None, "Query is", "a whole tune, or a part of one", choices=(None, "whole", "part")
        ),
    }
    shorthands = {"gap": ("insertion", "deletion")}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        limits = dict.fromkeys([*REACH, "motif_weight"], (0, 100))
        limits |= {"trust": (0, 1), "match": (-100, 100)}
        for name in *limits, "insertion", "deletion", "gap_open":
            number(name, self.options[name], *limits.get(name, (-100, 0)))
        self.keys = whole("keys", self.options["keys"], 1, len(SHIFTS))
        self.extent = self.chosen("extent")

    def automatic(self, name: str) -> str:
        return "a part if it is short"

    def scheme(self, query: Sung, marked: set[str]) -> Scheme:
        """The scores, given which columns are marked rather than estimated on both sides."""
        o, weights = self.options, [self.options[name] for name in REACH]
        for k, column in enumerate(OPTIONAL_COLUMNS, start=2):
            if column not in marked:
                weights[k] = round(weights[k] * o["trust"], 1)  # tenths keep the integers narrow
        steps = units(np.divide(weights, list(REACH.values())))
        matches = steps + units([o["match"], 0, 0, 0])
        grades = zip(matches.tolist(), steps.tolist(), REACH.values(), strict=True)
        gaps = units([o["insertion"], o["deletion"], o["gap_open"]])
        part = self.extent == "part" if self.extent else _seems_a_part(query)
        return Scheme(SUBSTRING if part else GLOBAL, tuple(gaps.tolist()), tuple(grades))

    def prepare(self, collection: Collection) -> Prepared:
        return Prepared._make([*collection.remember(_packed, None), MOTIFS.prepare(collection)])

    def scores(self, query: Sung, prepared: Prepared, threads: int) -> np.ndarray:
        down, histogram, marked = describe(Notes.of(as_notes(query)))
        scheme, lanes = self.scheme(query, marked & prepared.marked), prepared.lanes
        gaps, grades, table, _ = scoring = scheme.narrowed(len(down), int(prepared.lengths.max()))
        rows, moved = np.arange(len(down)), lanes._replace(symbols=lanes.symbols.copy())
        scores, best = np.zeros(lanes.size), np.full(lanes.size, -np.inf)

        def work(some: Lanes) -> None:
            scan(rows, down, some, grades, table, gaps, scheme.mode, scores)

        for shifts in likely_shifts(histogram, prepared.histograms, self.keys):
            by_column = shifts[lanes.tunes].repeat(lanes.lengths[:, 0], axis=0)
            moved.symbols[0] = lanes.symbols[0] + by_column
            scan_in_parts(work, moved, len(rows), threads)
            best = np.maximum(best, scores)
        bonus = self.options["motif_weight"] * MOTIFS.scores(query, prepared.motifs, threads)
        length = _length(scheme.mode, len(down), prepared.lengths)
        return _total(scoring.decimal(best), length, bonus)

    def align(self, query: Sung, tune: Melody, prepared: Any = None) -> Kinship:
        """The matrix of the query against the tune, in the best of the keys that are tried."""
        ours, theirs = (describe(Notes.of(m)) for m in (as_notes(query), as_melody("tune", tune)))
        down, scheme = ours.symbols, self.scheme(query, ours.marked & (prepared or theirs).marked)
        require_room(len(down), len(tune))
        scoring = scheme.narrowed(len(down), len(tune))
        motifs = MOTIFS.align(query, tune, prepared and prepared.motifs)
        bonus = self.options["motif_weight"] * motifs.score

        def in_key(shift: int) -> Kinship:
            along = theirs.symbols + np.array([shift, 0, 0, 0], np.int16)
            pairs = graded_pairs(down, along, scoring.grades)
            H = fill(pairs, scoring.gaps, scheme.mode)
            return Kinship(down[:, 0], along[:, 0], pairs, H, scoring, scheme.mode, False, bonus)

        shifts = likely_shifts(ours.histograms, theirs.histograms, self.keys)[:, 0]
        return max(map(in_key, shifts), key=lambda alignment: alignment.score)

    def elements(self, query: Sung, tune: Melody, alignment: Any) -> list[Elements]:
        """Both melodies' notes, named as they would be in the query's key."""
        notes = as_notes(query)
        centre = round(np.mean(notes.pitches - alignment.query)) if len(notes) else 60
        return [
            Elements(melody, 0, [note_name(centre + pitch) for pitch in pitches.tolist()])
            for melody, pitches in ((notes, alignment.query), (tune, alignment.tune))
        ]


def _seems_a_part(query: Sung) -> bool:
    if isinstance(query, PitchTrack):
        return True
    return len(query) < (SHORTEST_TUNE if query.phrase_positions is None else SHORTEST_PHRASED)


def _length(mode: int, m: int, n: Any) -> Any:
    """What a score is divided by: the mean of the two lengths, or for a part, its own."""
    return np.maximum((m + n) / 2 if mode == GLOBAL else m, 1)


def _total(aligned: Any, length: Any, bonus: Any) -> Any:
    return np.round(aligned / length + bonus, 9)  # so that rounding breaks no tie


def _rounded(values: np.ndarray) -> np.ndarray:
    """Halves round up, despite rounding errors, so that a transposed tune rounds alike."""
    return np.floor(values + 0.5001).astype(np.int16)


def _mostly(flags: np.ndarray) -> bool:
    return 2 * flags.sum() > len(flags)
