"""Scores from MIDI files."""

import re
from collections import Counter

import numpy as np

from melsim_core.errors import InputError
from melsim_core.io import smf
from melsim_core.io.bars import played_bars
from melsim_core.io.rows import as_text
from melsim_core.io.score import Part, Score
from melsim_core.io.voices import TOGETHER

DRUMS = 9  # channel 10, counting from 0
KIT_BANKS, PITCHED_BANK = (120, 126, 127), 121  # of General MIDI 2 and Yamaha's XG
GS_KIT = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)  # Roland's switch
GS_CHANNELS = (DRUMS, *range(DRUMS), *range(DRUMS + 1, 16))
FAMILIES = (  # of General MIDI's instruments, eight to each
    "piano", "mallets", "organ", "guitar", "bass", "strings", "ensemble", "brass",
    "reed", "pipe", "synth", "pad", "effects", "folk instrument", "percussion", "effects",
)  # fmt: skip


def read_midi(data: bytes, name: str) -> Score:
    """A part for each channel of each track that has pitched notes."""
    sequence = smf.read_sequence(data, name)
    places, pitches, starts, stops = smf.paired_notes(sequence)
    onsets = _beats(sequence, starts)
    ends = _beats(sequence, stops)
    if (lost := (stops < 0) | (stops <= starts).all()).any():
        ends[lost] = onsets[lost] + _until_the_next(places, onsets)[lost]
    kits = _kits(sequence)
    kept = (ends > onsets) & ((places % 16 != DRUMS) | (DRUMS not in kits))
    if not kept.any():
        cause = ", only drums" if (ends > onsets).any() else ""
        raise InputError(f"{name} has no pitched notes{cause}. Choose a file with a melody.")
    if pitches[kept].max() > 127:
        raise InputError(f"{name} is damaged: it has a pitch above 127. Export it again as MIDI.")
    notes = np.column_stack([onsets, ends, pitches, np.zeros(len(ends))])[kept]
    places, firsts = np.unique(places[kept], return_index=True)
    syllables = _syllables(sequence)
    parts = [
        Part(title, rows, _sung(rows[:, 0], syllables), place % 16 in kits)
        for place, title, rows in zip(
            places, _names(sequence, places.tolist()), np.split(notes, firsts[1:]), strict=True
        )
    ]
    return Score(parts, played_bars(signatures(sequence), notes))


def signatures(sequence: smf.Sequence) -> np.ndarray:
    """Each time signature's time and two numbers."""
    events = sequence.of(smf.META, smf.TIME_SIGNATURE)
    found = zip(_beats(sequence, events["tick"]).tolist(), sequence.payloads(events), strict=True)
    latest = {time: (time, data[0], 2.0 ** data[1]) for time, data in found if len(data) > 1}
    return np.array(sorted(latest.values())).reshape(-1, 3)


def _beats(sequence: smf.Sequence, ticks: np.ndarray) -> np.ndarray:
    """Ticks as beats. Only ticks of SMPTE frames need the tempo, which any track may change."""
    if sequence.division > 0:
        return ticks / sequence.division
    frames, in_a_frame = -(sequence.division >> 8), sequence.division & 255
    in_a_second = (30000 / 1001 if frames == 29 else frames) * in_a_frame
    events = sequence.of(smf.META, smf.TEMPO)
    written = zip(events["tick"].tolist(), sequence.payloads(events), strict=True)
    tempi = {0: 500_000} | {tick: int.from_bytes(data[:3]) or 500_000 for tick, data in written}
    changes, microseconds = np.array(sorted(tempi.items())).T
    in_a_beat = in_a_second * microseconds / 1e6
    before = np.append(0, np.diff(changes) / in_a_beat[:-1]).cumsum()
    k = changes.searchsorted(ticks, "right") - 1
    return before[k] + (ticks - changes[k]) / in_a_beat[k]


def _until_the_next(places: np.ndarray, onsets: np.ndarray) -> np.ndarray:
    """How long a note lasts if it is never released: until its part's next, or else a beat."""
    waits = np.empty(len(onsets))
    for own in np.split(np.arange(len(places)), np.flatnonzero(np.diff(places)) + 1):
        times, which = np.unique(onsets[own], return_inverse=True)
        waits[own] = np.diff(times, append=np.inf)[which]
    return np.where((waits > TOGETHER / 2) & (waits <= 4), waits, 1)


def _kits(sequence: smf.Sequence) -> set[int]:
    """The channels that play a drum kit."""
    kits = {DRUMS: True}
    for channel, bank in sequence.of(smf.CONTROL)[["channel", "value"]].tolist():
        kits[channel] = bank != PITCHED_BANK if channel == DRUMS else bank in KIT_BANKS
    for switch in filter(None, map(GS_KIT.match, sequence.payloads(sequence.of(smf.SYSEX)))):
        kits[GS_CHANNELS[switch[1][0] & 15]] = bool(switch[2][0])
    return {channel for channel, kit in kits.items() if kit}


def _names(sequence: smf.Sequence, places: list[int]) -> list[str]:
    """A track's name, if the part has it to itself; otherwise the channel and its instrument."""
    events = sequence.of(smf.META, smf.TRACK_NAME)[::-1]
    names = dict(zip(events["track"].tolist(), sequence.payloads(events), strict=True))
    programs = dict(sequence.of(smf.PROGRAM)[::-1][["channel", "key"]].tolist())
    sharing, titles = Counter(place // 16 for place in places), []
    for track, channel in (divmod(place, 16) for place in places):
        raw = names.get(track, b"").replace(b"\0", b"")
        name = " ".join((raw.decode() if raw.isascii() else as_text(raw)).split())
        family = f" ({FAMILIES[programs[channel] // 8 % 16]})" if channel in programs else ""
        titles.append(name if name and sharing[track] == 1 else f"Channel {channel + 1}{family}")
    return titles


def _syllables(sequence: smf.Sequence) -> np.ndarray:
    """When each syllable is sung. A .kar file has them as plain text."""
    events = sequence.of(smf.META, smf.LYRIC)
    if not len(events) and b"@K" in sequence.data:
        events = sequence.of(smf.META, smf.TEXT)
    return np.unique(_beats(sequence, events["tick"]))


def _sung(onsets: np.ndarray, syllables: np.ndarray) -> float:
    if not len(syllables):
        return 0
    onsets = np.unique(onsets)
    met = onsets.searchsorted(syllables + 0.1) > onsets.searchsorted(syllables - 0.1)
    return met.sum() / max(len(onsets), len(syllables))
