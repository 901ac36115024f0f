"""How often the melody is picked from shuffled, unnamed parts: python -m tests.benchmarks.parts

Each piece is written as MIDI with no names, instruments or lyrics, and read back. The weights in
io/parts.py were set on every other piece of each kind (--tuning), and are reported on the rest.
"""

import re
import sys
from io import BytesIO
from random import Random

import mido
import numpy as np

import melsim_core as ms
from melsim_core.io.corpora import corpus_folder
from melsim_core.io.formats import read_file
from melsim_core.io.load import tunes_in

SONGS = [
    "beach/prayer_of_a_tired_child.musicxml",
    "handel/rinaldo/Lascia_chio_pianga.mxl",
    "johnson_j_r/lift_every_voice.mxl",
    "liliuokalani/aloha_oe.mxl",
    "schubert/Lindenbaum.xml",
    "schumann_robert/dichterliebe_no2.xml",
    "schumann_robert/opus48no2.mxl",
    "verdi/laDonnaEMobile.mxl",
]


def as_midi(parts):
    midi = mido.MidiFile(ticks_per_beat=480)
    for notes in parts:
        track, now = midi.add_track(), 0
        events = [e for on, off, pitch, *_ in notes for e in [(on, 80, pitch), (off, 0, pitch)]]
        for tick, velocity, pitch in sorted((round(t * 480), v, round(p)) for t, v, p in events):
            track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=tick - now))
            now = tick
    midi.save(file=(file := BytesIO()))
    return file.getvalue()


def scores(files, melody):
    """The notes of each part, with the melody's first: the first part with a name like `melody`."""
    for file in files:
        parts = read_file(file.read_bytes(), file.name, repeats=False)[0].score.parts
        named = [k for k, part in enumerate(parts) if re.search(melody, part.name) or part.sung]
        named = [k for k in named if re.search(melody, parts[k].name)] or named
        if named and len(parts) > 1:
            parts.insert(0, parts.pop(named[0]))
            yield file.stem, [part.notes for part in parts]


def band(tune, random, piano=False):
    """A simulated arrangement: the tune, a bass, and some of chords, figures and a high line."""
    pitches = tune.pitches + random.randint(62, 76) - round(tune.pitches.mean())
    beat = 2 * np.median(tune.durations)
    onsets, ends = (tune.onsets / beat + 8), (tune.onsets + tune.durations) / beat + 8
    roots = [pitches[min(onsets.searchsorted(t), len(tune) - 1)] % 12 for t in range(int(ends[-1]))]

    def line(every, low, *figure):
        return [
            (t, t + every * 0.9, low + roots[int(t // 2 * 2)] + step)
            for k, t in enumerate(np.arange(0, len(roots), every))
            for step in np.atleast_1d(figure[k % len(figure)])
        ]

    others = [
        line(random.choice([1, 2, 4]), random.choice([48, 55, 60, 67]), (0, 4, 7)),
        line(random.choice([0.25, 0.5]), random.choice([48, 60, 67]), 0, 7, 12, 7, 4, 7),
        line(random.choice([2, 4]), random.choice([67, 72, 79]), 0),
        line(0.5, 79, 0, 2, 4, 5)[:8],
    ]
    melody = np.column_stack([onsets, ends, pitches])
    if piano:  # the right hand has thirds or chords under some notes, and the left hand figures
        below = [melody[:: random.randint(1, 3)] - [0, 0, k] for k in random.choice([[4], [3, 8]])]
        left = random.choice([line(0.5, 48, 0, 7, 4, 7), line(1, 41, 0, (7, 12)), line(2, 41, 0)])
        return tune.id, [np.concatenate([melody, *below]), left]
    return tune.id, [melody, line(1, 36, 0, 7), *random.sample(others, random.randint(1, 4))]


def kinds(half):
    folder, random = corpus_folder(), Random(half)
    quartets = ["haydn/*/*.mxl", "mozart/k[14]5[568]/*.mxl", "mozart/k80/*.mxl"]
    files = {
        "Bach's chorales": (sorted(folder.glob("bach/bwv*.mxl")), "^Soprano"),
        "songs": ([folder / song for song in SONGS], "^Soprano|^Voice"),
        "string quartets": (
            sorted(f for kind in quartets for f in folder.glob(kind)),
            "^Viol[io]n",
        ),
    }
    for kind, (found, melody) in files.items():
        yield kind, scores(found[half::2], melody)
    tunes = ms.load_collection("essen")[half * 20 :: 40]
    yield "simulated bands", (band(tune, random) for tune in tunes)
    yield "simulated piano", (band(tune, random, piano=True) for tune in tunes)


def main():
    random, rows = Random(0), []
    for kind, pieces in kinds(0 if "--tuning" in sys.argv else 1):
        right = []
        for _, parts in pieces:
            wanted = tunes_in(as_midi(parts[:1]), "melody.mid")[0]
            found = tunes_in(as_midi(random.sample(parts, len(parts))), "piece.mid")[0]
            right.append(np.array_equal(found.pitches, wanted.pitches))
        rows.append([kind, len(right), sum(right), float(np.mean(right))])
    print(ms.Table(["pieces", "count", "right", "share"], rows))


if __name__ == "__main__":
    main()
