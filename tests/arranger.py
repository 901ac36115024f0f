"""Simulated MIDI arrangements of a tune, as people make them: the right theme is known."""

import mido
import numpy as np

TICKS = 480
FIGURES = {  # for each bar: onset, duration and which notes of the chord
    "alberti": [(k / 2, 0.5, [(0, 2, 1, 2)[k % 4]]) for k in range(8)],
    "arpeggio": [(k / 4, 0.25, [(0, 1, 2, 3, 4, 3, 2, 1)[k % 8]]) for k in range(16)],
    "oompah": [(0, 1, [0]), (1, 0.5, [1, 2, 3]), (2, 1, [2]), (3, 0.5, [1, 2, 3])],
    "riff": [(0, 1.5, [0]), (1.5, 0.5, [0]), (2, 0.75, [2]), (2.75, 0.75, [3]), (3.5, 0.5, [1])],
    "pad": [(0, 4, [0, 1, 2])],
}


def arrange(tune, path, seed=0):
    """Save an introduction and one to three verses, for a band or on one piano track.

    The tune may lie under the accompaniment, change key, and be played in loose time.
    """
    random = np.random.default_rng(seed)
    tune = tune.transposed(12 * round((70 - tune.pitches.mean()) / 12))
    onsets = tune.onsets - tune.onsets[0]
    bars = int(np.ceil((onsets[-1] + tune.durations[-1]) / 4))
    chords = [_triad(tune, onsets // 4 == bar) for bar in range(bars)]
    intro, verses, lift = random.choice([0, 2, 4, 8]), random.integers(1, 4), random.choice([0, 2])
    keys = [lift * (0 < verse == verses - 1) for verse in range(verses)]
    chords = [chords[bar % bars] for bar in range(-intro, 0)] + [
        chord + key for key in keys for chord in chords
    ]
    melody = [
        (4 * (intro + verse * bars) + onset, duration, pitch + key)
        for verse, key in enumerate(keys)
        for onset, duration, pitch in zip(onsets, tune.durations, tune.pitches, strict=True)
    ]
    piano = random.random() < 0.4
    lows = [36] if piano else [24, 48, random.choice([48, 72])]
    figures = random.choice(list(FIGURES), len(lows), replace=False)
    tracks = [
        [
            (4 * bar + onset, duration, low + chord[k])
            for bar, chord in enumerate(chords)
            for onset, duration, which in FIGURES[figure]
            for k in which
        ]
        for low, figure in zip(lows, figures, strict=True)
    ]
    tracks = [tracks[0] + melody] if piano else [*tracks, melody]
    looseness, midi = random.choice([0, 0.02]), mido.MidiFile(ticks_per_beat=TICKS)
    for channel in random.permutation(len(tracks)):
        midi.tracks.append(_track(tracks[channel], int(channel), looseness, random))
    midi.save(path)
    return path


def _triad(tune, heard):
    """The triad that best fits these notes, and failing that the whole tune, as five pitches."""
    time = np.bincount(tune.pitches % 12, tune.durations * (heard + 0.02), 12)
    triads = [
        root + np.array([0, third, 7, 12, 12 + third]) for root in range(12) for third in (4, 3)
    ]
    return max(triads, key=lambda triad: time[triad[:3] % 12].sum())


def _track(notes, channel, looseness, random):
    events = []
    for onset, duration, pitch in notes:
        start = 1 + onset + random.normal(0, looseness)
        events += [(start, 80, pitch), (start + duration * 0.9, 0, pitch)]
    track, now = mido.MidiTrack(), 0
    for time, velocity, pitch in sorted(events):
        wait, now = round(time * TICKS) - now, round(time * TICKS)
        track.append(
            mido.Message("note_on", channel=channel, note=int(pitch), velocity=velocity, time=wait)
        )
    return track
