"""How well sound becomes pitch and notes, on singers that nothing was tuned on.

Run it as `python -m tests.benchmarks.tracking`, with MELSIM_TEST_DATA naming the folder that
holds mir-qbsh and vocadito.
"""

import os
import sys
from pathlib import Path

import numpy as np

import melsim_core as ms
from melsim_core.io.audio import read_pitch_track
from melsim_core.sound import require_tune
from melsim_core.transcription import BEATS_A_SECOND

# The best found on the tuning singers.
COSTS = {"match": 0.6, "mismatch": -1.5, "insertion": -1, "deletion": -0.6, "reach": 5}
RHYTHM = {"features": "interval+log_ioi_ratio", "rhythm_weight": 0.3, "rhythm_step": 0.25}


def held_out(corpus, suffix):
    paths = sorted(corpus.glob(f"waveFile/*/*/*{suffix}"))
    return [path for path in paths if int(path.parent.name.removeprefix("person")) % 4 != 1]


def report_frames(tracks, labels):
    pairs = [
        (a.pitches[: len(b)], b.pitches[: len(a)]) for a, b in zip(tracks, labels, strict=True)
    ]
    heard, sung = np.hstack(pairs)
    voiced = ~np.isnan(sung)
    print(f"Voiced frames within 50 cents: {np.mean(abs(heard - sung)[voiced] <= 0.5):.1%}")
    print(f"Unvoiced frames given a pitch: {np.mean(~np.isnan(heard[~voiced])):.1%}")


def refused(track):
    try:
        require_tune(track)
    except ms.InputError:
        return True
    return False


def report_queries(name, tracks, index):
    """A refused query counts as not found."""
    queries = [ms.Query(track.notes, track.id) for track in tracks if not refused(track)]
    kept = len(queries) / len(tracks)
    mrr = ms.evaluate(index, queries).mrr * kept
    print(f"{len(tracks):,} {name}: {1 - kept:.2%} refused, MRR by notes {mrr:.3f}")


def f_measure(notes, annotation, within):
    """A note is right if it starts `within` seconds of an unclaimed one, and is 50 cents off it."""
    unclaimed = [(onset, 69 + 12 * np.log2(hertz / 440)) for onset, hertz, _ in annotation]
    for onset, pitch in zip(notes.onsets / BEATS_A_SECOND, notes.pitches, strict=True):
        near = [n for n in unclaimed if abs(n[0] - onset) <= within and abs(n[1] - pitch) <= 0.5]
        if near:
            unclaimed.remove(near[0])
    return 2 * (len(annotation) - len(unclaimed)) / (len(annotation) + len(notes))


def main(data):
    corpus = data / "mir-qbsh"
    songs = map(ms.read_melody, sorted(corpus.glob("midiFile/*.mid")))
    collection = ms.Collection([*songs, *ms.load_collection("essen")[::4]])
    index = ms.Index(collection, ms.method("substring", **COSTS, **RHYTHM))
    recordings = held_out(corpus, ".wav")
    tracks = [read_pitch_track(path) for path in recordings]
    labels = [read_pitch_track(path.with_suffix(".pv")) for path in recordings]
    report_frames(tracks, labels)
    report_queries("recordings", tracks, index)
    report_queries("pitch files of those recordings", labels, index)
    report_queries("pitch files", [read_pitch_track(p) for p in held_out(corpus, ".pv")], index)

    notes = read_pitch_track(data / "vocadito/vocadito_1.wav").notes
    for path in sorted(data.glob("vocadito/*_notes*.csv")):
        strict, loose = (f_measure(notes, np.loadtxt(path, delimiter=","), s) for s in (0.05, 0.1))
        print(f"Note F-measure, {path.stem}: {strict:.2f} (onsets within 50 ms), {loose:.2f} (100)")


if __name__ == "__main__":
    if not os.environ.get("MELSIM_TEST_DATA"):
        sys.exit("Skipped: MELSIM_TEST_DATA does not name the folder of real data.")
    main(Path(os.environ["MELSIM_TEST_DATA"]))
