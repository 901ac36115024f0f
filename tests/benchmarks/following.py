"""Audio-to-score alignment: on fluidsynth's renderings, on real singing, and against librosa.

uv run python -m tests.benchmarks.following [tuning | speed]
"""

import sys
import time
import tracemalloc

import numpy as np

import melsim_core as ms
from melsim_core.search.timing import align_recording
from tests.benchmarks import common
from tests.benchmarks.rendering import noisy, rendered
from tests.benchmarks.tracking import held_out

TUNING = {  # the kit's constants were chosen on the first minute of these
    "bach/bwv66.6": "woodwind",
    "mozart/k545/movement1_exposition": "piano",
    "mozart/k80/movement2": "strings",
    "haydn/opus1no1/movement1": "strings",
    "schumann_clara/polonaise_op1n1": "piano",
    "corelli/opus3no1/1grave": "organ",
    "schumann_robert/opus48no2": "guitar",
    "verdi/laDonnaEMobile": "brass",
    "palestrina/Agnus_01": "choir",
    "liliuokalani/aloha_oe": "saxophones",
    "amazing-grace": "voice",
    "londonderry-air": "voice",
    "silent-night": "strings",
    "twinkle": "woodwind",
}
HELD_OUT = {
    "bach/bwv846": "harpsichord",
    "bach/bwv7.7": "organ",
    "chopin/mazurka06-2": "piano",
    "joplin/maple_leaf_rag": "piano",
    "mozart/k155/movement1": "strings",
    "haydn/opus74no1/movement3": "woodwind",
    "schumann_robert/dichterliebe_no2": "guitar",
    "handel/rinaldo/Lascia_chio_pianga": "brass",
    "monteverdi/madrigal.3.1": "choir",
    "beethoven/opus18no1/movement1": "strings",
}
RATE, SNR, SECONDS = 16_000, 10, 300


def attempt(sound, score):
    try:
        return align_recording(sound, score)
    except ms.InputError:
        return None


def within(timing, onsets):
    """The shares of the onsets within 100 and 50 ms. A note that was not found is wrong."""
    errors = abs(timing.onsets - onsets) if timing else np.array([np.inf])
    return [np.mean(errors <= 0.1), np.mean(errors <= 0.05)]


def applause(seconds, random):
    """Bursts of noise, 60 to the second."""
    claps = random.normal(0, 1, seconds * RATE) * (random.random(seconds * RATE) < 60 / RATE)
    return np.convolve(claps, random.normal(0, 1, 200) * np.exp(-np.arange(200) / 40), "same")


def report_renderings(pieces, seconds):
    random, rows, scores, sounds = np.random.default_rng(0), [], [], []
    for k, (name, band) in enumerate(pieces.items()):
        score, sound, onsets = rendered(name, band, seconds)
        sounds.append(noisy(sound.samples, SNR, random))
        scores.append(score)
        row = [name, band, len(onsets), *within(attempt(sounds[-1], score), onsets)]
        score, sound, onsets = rendered(name, band, 60, shift=[-3.4, 2.3, -1.2, 5.45][k % 4])
        claps = applause(15, random)
        claps *= sound.samples.std() / claps.std()
        concert = np.r_[np.zeros(5 * RATE), claps, sound.samples, claps]
        rows.append([*row, within(attempt(noisy(concert, SNR, random), score), onsets + 20)[0]])
    rows.append(["Mean", "", None, *np.mean([row[3:] for row in rows], axis=0).tolist()])
    counts = [row[2] for row in rows[:-1]]
    rows.append(
        ["All notes", "", sum(counts), *np.average([r[3:] for r in rows[:-1]], 0, counts)[:2], None]
    )
    print(ms.Table(["piece", "band", "notes", "100 ms", "50 ms", "in concert"], rows))
    wrong = [attempt(sounds[k], scores[k - d]) for k in range(len(sounds)) for d in (1, 2, 3)]
    print(f"Aligned to another piece's score: {sum(map(bool, wrong))} of {len(wrong)}")


def report_hums(tuning):
    corpus = common.data() / "mir-qbsh"
    paths = set(held_out(corpus, ".wav"))
    paths = sorted(set(corpus.glob("waveFile/*/*/*.wav")) - paths if tuning else paths)
    songs = {path.stem: ms.read_melody(path) for path in sorted(corpus.glob("midiFile/*.mid"))}
    random = np.random.default_rng(0)
    others = [random.choice([id for id in songs if id != path.stem]) for path in paths]
    for name, ids in ("its own song", [path.stem for path in paths]), ("another song", others):
        taken = [bool(attempt(path, songs[id])) for path, id in zip(paths, ids, strict=True)]
        print(f"An 8 s hum aligned to {name}: {np.mean(taken):.1%} of {len(taken)}")


def report_singing():
    folder = common.data() / "vocadito"
    for path in sorted(folder.glob("*_notes*.csv")):
        onsets, hertz, _ = np.loadtxt(path, delimiter=",").T
        score = ms.Melody(np.round(69 + 12 * np.log2(hertz / 440)))  # each note lasts one beat
        timing = attempt(folder / "vocadito_1.wav", score)
        print(
            "{}: {:.1%} within 100 ms, {:.1%} within 50.".format(
                path.stem, *within(timing, onsets)
            ),
            timing,
        )


def with_librosa(sound, score, hop):
    """Its chroma and DTW, given the key and the length. They are all that it is timed for."""
    import librosa

    heard = librosa.feature.chroma_stft(y=sound.samples, sr=RATE, hop_length=hop)
    notes, written = score.notes, np.full_like(heard, 0.01)
    spans = np.array([notes.onsets, notes.onsets + notes.durations])
    starts, ends = (spans * (heard.shape[1] - 1) / spans.max()).round().astype(int)
    for pitch, start, end in zip(notes.pitches.astype(int), starts, ends, strict=True):
        written[pitch % 12, start:end] += 1
    frames, places = librosa.sequence.dtw(heard, written, metric="cosine")[1][::-1].T
    return frames[places.searchsorted(starts)] * hop / RATE


def report_speed():
    score, sound, onsets = rendered("beethoven/opus18no1/movement1", "strings", SECONDS)
    sound, rows = noisy(sound.samples, SNR, np.random.default_rng(0)), []
    for name, align in {
        "align_recording, 20 ms frames": lambda: align_recording(sound, score).onsets,
        "librosa, 32 ms (its default)": lambda: with_librosa(sound, score, 512),
        "librosa, 64 ms": lambda: with_librosa(sound, score, 1024),
    }.items():
        times = []
        for _ in range(3):
            began, found = time.process_time(), align()
            times.append(time.process_time() - began)
        tracemalloc.start()
        align()
        megabytes = tracemalloc.get_traced_memory()[1] // 10**6
        tracemalloc.stop()
        rows.append([name, min(times), megabytes, np.mean(abs(found - onsets) <= 0.1)])
    print(ms.Table([f"{len(sound.samples) / RATE:.0f} s of sound", "s", "MB", "100 ms"], rows))


if __name__ == "__main__":
    if sys.argv[1:] == ["tuning"]:
        report_renderings(TUNING, 60)
        report_hums(tuning=True)
    elif sys.argv[1:] == ["speed"]:
        report_speed()
    else:
        report_renderings(HELD_OUT, SECONDS)
        report_singing()
        report_hums(tuning=False)
