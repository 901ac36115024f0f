"""A melody's times as note values that can be written, and its likely bars."""

from typing import NamedTuple

import numpy as np

from melsim_core.melody import Melody

QUARTER = 24  # ticks, so that both a 32nd note (3) and a triplet 16th (4) are whole
SIXTEENTH = QUARTER // 4
SIMPLE = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8])  # lengths, in typical notes
AWKWARD = np.array([0.1, 0, 0.15, 0, 0.05, 0, 0, 0, 0, 0])  # added to their distances, in octaves
LONGEST = 12 * QUARTER  # a longer wait loses whole bars, so that a page stays short
HEARD = 2048  # sixteenths, from which the metre is judged


class Metre(NamedTuple):
    upper: int
    lower: int
    accents: str  # of each sixteenth in a bar
    liking: float = 0

    @property
    def bar(self) -> int:
        return len(self.accents) * SIXTEENTH

    @property
    def beat(self) -> int:
        return QUARTER * 3 // 2 if self.lower == 8 else QUARTER


METRES = (
    Metre(4, 4, "6010301050103010", 0.02),
    Metre(3, 4, "601030103010"),
    Metre(2, 4, "50203020"),
    Metre(6, 8, "601020501020"),
    Metre(9, 8, "601020401020401020", -0.15),
)
RARER = (  # chosen only where the melody says where its bars start
    Metre(3, 8, "601020"),
    Metre(5, 4, "6010" + "3010" * 4),
    Metre(6, 4, "601030103010501030103010"),
    Metre(12, 8, "601020401020501020401020"),
    Metre(4, 2, "60102010401020105010201040102010"),
)


class Rhythm(NamedTuple):
    """Onsets and ends in ticks, counted from the start of the first bar."""

    onsets: np.ndarray
    ends: np.ndarray
    metre: Metre
    guessed: bool  # whether the melody does not say where its bars start
    rounded: bool  # whether the melody was off the grid, as a performance is


def find_rhythm(melody: Melody) -> Rhythm:
    """
    >>> find_rhythm(Melody([60, 62, 64, 65], durations=[0.98, 0.53, 0.48, 2.1])).ends
    array([24, 36, 48, 96])
    """
    times = np.append(melody.onsets, melody.onsets[-1] + melody.durations[-1]) - melody.onsets[0]
    spans = np.maximum(np.diff(times), 1e-9)
    typical = np.median(spans[: max(1, len(spans) - 1)])
    scale = 2 ** np.round(np.log2(np.clip(typical, 0.25, 1.4) / typical) - 0.01)
    fits = (_on_the_grid(times * scale * wider) for wider in (1, 2))
    exact = next((ticks for ticks in fits if ticks is not None), None)
    lengths = _rounded(spans, typical) if exact is None else np.diff(exact)
    lengths = np.where(lengths > 2 * LONGEST, LONGEST + lengths % LONGEST, lengths)
    onsets = lengths.cumsum() - lengths
    strengths = melody.beat_strengths if exact is not None else None
    downbeats = onsets[:0] if strengths is None else onsets[strengths == 1]
    metre, pickup = _bars(onsets, lengths, melody.pitches.round(), downbeats)
    # A player lets go early, so only a clear gap is a rest. Where there is one, it starts simply.
    sounding = np.minimum(melody.durations / spans, 1) * lengths
    step = np.where(lengths > QUARTER, 2 * SIXTEENTH, SIXTEENTH)
    ends = np.ceil((onsets + sounding - 1) / step).astype(int) * step
    rests = (ends > onsets) & (onsets + lengths - ends >= 2 * SIXTEENTH)
    rests &= (sounding < 0.78 * lengths) & (onsets % 3 == 0) & (lengths % 3 == 0)
    ends = np.where(rests, ends, onsets + lengths)
    return Rhythm(onsets + pickup, ends + pickup, metre, len(downbeats) < 2, exact is None)


def _on_the_grid(beats: np.ndarray) -> np.ndarray | None:
    """The times in ticks, if they fit beats that are each split in eight or else in six."""
    ticks = np.minimum(beats, 1e9) * QUARTER
    ticks[-1] = max(ticks[-2] + 3, np.ceil(ticks[-1] / SIXTEENTH - 0.2) * SIXTEENTH)
    _, beat = np.unique((ticks + 1) // QUARTER, return_inverse=True)
    plain, triplet = (np.round(ticks / step) * step for step in (3, 4))
    misses = [np.bincount(beat, abs(ticks - grid)) for grid in (plain, triplet)]
    snapped = np.where((misses[1] < misses[0] - 0.1)[beat], triplet, plain).astype(int)
    fits = np.mean(abs(snapped - ticks) < 0.15) >= 0.9 and (np.diff(snapped) > 0).all()
    return snapped if fits else None


def _rounded(spans: np.ndarray, typical: float) -> np.ndarray:
    """Each span as a simple length, at the tempo that suits them best. Errors do not add up."""
    tempi = typical * 2 ** np.linspace(-0.3, 0.3, 13)
    off = abs(np.log2(spans[:, None] / SIMPLE / tempi[:, None, None])) + AWKWARD
    lengths = SIMPLE[off[off.min(axis=2).sum(axis=1).argmin()].argmin(axis=1)]
    quick = typical < 0.7 and not (lengths % 0.5).any()
    return (lengths * QUARTER / (1 + quick)).astype(int)


def _bars(
    onsets: np.ndarray, lengths: np.ndarray, pitches: np.ndarray, downbeats: np.ndarray
) -> tuple[Metre, int]:
    """The metre, and the first note's tick, that put bar lines at any known `downbeats`.

    Beyond that, long notes should fall on accents, and the bars should echo each other.
    """
    slots = np.arange(min(HEARD, (onsets[-1] + lengths[-1]) // SIXTEENTH + 1)) * SIXTEENTH
    note = onsets.searchsorted(slots, side="right") - 1
    stress = (onsets[note] == slots) * np.sqrt(np.minimum(lengths[note], 3 * QUARTER))
    stress = (stress - stress.mean()) / (stress.std() or 1)
    struck = np.where(onsets[note] == slots, pitches[note], np.nan)
    triplets = (lengths % 3).any()  # which must not straddle a beat

    def echo(lag: int) -> float:
        return np.sum(struck[lag:] == struck[:-lag]) / max(np.isfinite(struck[lag:]).sum(), 16)

    choices = []
    for metre in METRES + RARER * (len(downbeats) > 1):
        if triplets and metre.lower == 8:
            continue
        accents = np.array(list(metre.accents), float)
        accents, size = (accents - accents.mean()) / accents.std(), len(accents)
        liking = metre.liking + 0.5 * max(echo(size * bars) for bars in (1, 2, 4, 8))
        for pickup in range(0, size, 4 if triplets else 1):
            fit = np.mean(stress * np.resize(np.roll(accents, -pickup), len(slots)))
            plain = (0.04 + 3 / len(slots)) * (not pickup)  # few notes are little evidence
            if len(downbeats):
                lines = ((onsets + pickup * SIXTEENTH) % metre.bar == 0).nonzero()
                shared = len(np.intersect1d(onsets[lines], downbeats, assume_unique=True))
                fit += 10 * shared / (len(lines[0]) + len(downbeats) - shared)
            choices.append((fit + liking + plain, metre, pickup * SIXTEENTH))
    return max(choices)[1:]
