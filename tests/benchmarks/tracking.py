"""How well sound becomes pitch and notes, on singers that nothing was tuned on.

uv run python -m tests.benchmarks.tracking
"""

import numpy as np

import melsim_core as ms
from melsim_core.io.audio import read_pitch_track
from melsim_core.sound import require_tune
from melsim_core.transcription import BEATS_A_SECOND
from tests.benchmarks import common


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


def report_refusals(name, tracks):
    print(f"Refused as no tune: {sum(map(refused, tracks))} of {len(tracks):,} {name}")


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
    recordings = held_out(corpus, ".wav")
    tracks = [read_pitch_track(path) for path in recordings]
    labels = [read_pitch_track(path.with_suffix(".pv")) for path in recordings]
    report_frames(tracks, labels)
    report_refusals("recordings", tracks)
    report_refusals("pitch files", [read_pitch_track(path) for path in held_out(corpus, ".pv")])

    notes = read_pitch_track(data / "vocadito/vocadito_1.wav").notes
    for path in sorted(data.glob("vocadito/*_notes*.csv")):
        strict, loose = (f_measure(notes, np.loadtxt(path, delimiter=","), s) for s in (0.05, 0.1))
        print(f"Note F-measure, {path.stem}: {strict:.2f} (onsets within 50 ms), {loose:.2f} (100)")


if __name__ == "__main__":
    main(common.data())
