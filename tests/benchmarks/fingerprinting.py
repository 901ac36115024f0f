"""Naming 5 s clips in noise, among fluidsynth's renderings and among real voices.

uv run python -m tests.benchmarks.fingerprinting [tuning]
"""

import sys
import time
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path

import numpy as np

import melsim_core as ms
from melsim_core.search.fingerprints import Fingerprints
from tests.benchmarks import common
from tests.benchmarks.rendering import BANDS, noisy, rendered
from tests.benchmarks.tracking import held_out

SECONDS = 30
TUNING = 150  # the first pieces and tunes, on which the kit's constants were chosen


def renderings(tuning):
    """Pieces and folk tunes in turn, in a fixed, shuffled order, each by a band chosen by lot."""
    random, tunes = np.random.default_rng(0), ms.load_collection("all")
    corpus = Path(distribution("music21").locate_file("music21/corpus"))
    files = sorted(p for p in corpus.rglob("*") if p.suffix in (".mxl", ".xml", ".krn"))
    files = [p.relative_to(corpus).with_suffix("") for p in files if p.stat().st_size < 60_000]
    names = sorted({p.as_posix() for p in files if p.parts[0] not in ("demos", "theoryExercises")})
    names = [name for k, name in enumerate(names) if "palestrina" not in name or k % 8 == 0]
    long = [id for id, length in zip(tunes.ids, tunes.lengths, strict=True) if length > 110]
    pairs = list(zip(random.permutation(names), random.permutation(long), strict=False))
    for pair in pairs[:TUNING] if tuning else pairs[TUNING:]:
        for name, band in zip(pair, random.choice(list(BANDS), 2), strict=True):
            try:
                sound = rendered(str(name), str(band), SECONDS).sound
            except ms.InputError:
                continue
            if len(sound.samples) == SECONDS * sound.rate:
                yield str(name), sound


def sightings(index, sounds, count, seconds, snr):
    """Clips from each sound in turn, cut at any sample: the truth, the answer, and its time."""
    random, size = np.random.default_rng(1), int(seconds * 16_000)
    for name in np.resize(list(sounds), count):
        start = random.integers(len(sounds[name].samples) - size + 1)
        clip = noisy(sounds[name].samples[start : start + size], snr, random)
        began = time.process_time()
        try:
            seen = index.identify(clip)
        except ms.InputError:  # a silent stretch
            seen = None
        yield name, start / 16_000, seen, time.process_time() - began


def report(title, inside, outside, conditions):
    began = time.process_time()
    index, rows = Fingerprints(inside), []
    title += f": {len(inside)} indexed in {time.process_time() - began:.0f} s, {len(outside)} not"
    for seconds, snr, count in conditions:
        own = list(sightings(index, inside, count, seconds, snr))
        right = [bool(s) and s.name == name and abs(s.offset - at) <= 0.1 for name, at, s, _ in own]
        wrong = np.mean([bool(s) for _, _, s, _ in own]) - np.mean(right)
        foreign = [s for _, _, s, _ in sightings(index, outside, count, seconds, snr)]
        most = max(getattr(s, "strength", 0) for s in foreign)
        shares = (f"{x:.1%}" for x in (np.mean(right), wrong, np.mean([*map(bool, foreign)])))
        times = np.percentile([1000 * each[3] for each in own], [50, 95]).round().astype(int)
        rows.append([seconds, snr, count, *shares, most, *times.tolist()])
    header = [
        "seconds",
        "dB",
        "clips",
        "right",
        "wrong",
        "outsiders named",
        "their best",
        "ms",
        "95%",
    ]
    print(ms.Table(header, rows, title), flush=True)


def main(tuning):
    named = list(islice(renderings(tuning), 200 if tuning else 700))
    cut = 150 if tuning else 500
    others = [(5, 40), (5, -10), (2, 40), (2, 0)]
    conditions = [(5, 0, 2 * cut), *((*each, 200) for each in others)]
    report("Renderings", dict(named[:cut]), dict(named[cut:]), conditions)

    corpus = common.data() / "mir-qbsh"
    paths = set(held_out(corpus, ".wav"))
    paths = sorted(set(corpus.glob("waveFile/*/*/*.wav")) - paths if tuning else paths)
    voices = [(f"{path.parent.name}/{path.stem}", ms.read_sound(path)) for path in paths]
    outside = dict(voices[::4])  # the same singers and songs as those inside, but other takes
    inside = {name: sound for name, sound in voices if name not in outside}
    report("MIR-QBSH", inside, outside, [(5, 0, 500), (5, 40, 200)])


if __name__ == "__main__":
    main(sys.argv[1:] == ["tuning"])
