"""How like real singers the simulated one is.

uv run python -m tests.benchmarks.singer         # do the two put methods in the same order?
uv run python -m tests.benchmarks.singer --fit   # fit its rates to the tuning singers
"""

import sys
from dataclasses import replace

import numpy as np

import melsim_core as ms
from melsim_core.search.lecture import lecture_settings
from melsim_core.search.singer import FAULTS
from melsim_core.track import as_notes
from tests.benchmarks.common import hums

READER = ms.method("substring", features="interval+log_ioi_ratio", reach=3)
SETTINGS = [
    *map(ms.method, ["edit", "global", "substring", "local"]),
    *ms.grid("local", features=["pitch", "diatonic", "contour", "log_ioi_ratio"]),
    *ms.grid("local", features=["interval+ioi", "interval+ioi_ratio", "interval+log_ioi_ratio"]),
    *ms.grid("local", gap=[-0.2, -3]),
    *ms.grid("substring", features=["interval", "interval+log_ioi_ratio"], reach=[3]),
]


def symptoms(songs, queries):
    """What aligning queries with their own songs shows. Real and simulated are read alike."""
    rows = []
    for query in queries:
        sung, song = as_notes(query.melody), songs[query.answers[0]]
        steps = READER.align(sung, song).steps
        pairs = [step.cell for step in steps if step.kind in ("match", "substitution")]
        if len(pairs) < 6:
            continue
        i, j = np.array(pairs).T - 1
        errors = np.array(ms.represent(sung, READER.options["features"], 1))[i]
        pitch, rhythm = (errors - np.array(ms.represent(song, READER.options["features"]))[j]).T
        marks = [0, len(pairs) // 2, -1]  # the pace of each half
        paces = np.diff(sung.onsets[i[marks] + 1]) / np.diff(song.onsets[j[marks] + 1])
        kinds = [step.kind for step in steps]
        rows.append({
            "notes": len(sung),
            "insertions": kinds.count("insertion") / len(steps),
            "deletions": kinds.count("deletion") / len(steps),
            "repeated notes": np.mean(abs(np.diff(sung.pitches)) < 0.5),
            "intervals wrong": np.mean(pitch != 0),
            "by 2 or more": np.mean(abs(pitch) > 1),
            "and put right next": np.mean((pitch[1:] == -pitch[:-1]) & (pitch[1:] != 0)),
            "median rhythm error": np.median(abs(rhythm)),
            "large rhythm errors": np.mean(abs(rhythm) > 0.6),
            "tempo change": min(abs(np.log2(paces[1] / paces[0])), 0.3),
        })  # fmt: skip
    means = {name: np.mean([row[name] for row in rows]) for name in rows[0]}
    return means | {"spread": np.std([row["intervals wrong"] for row in rows])}


def fit():
    """Match the symptoms, moving one parameter at a time while that helps."""
    songs, real = hums("tuning")
    target = symptoms(songs, real)

    def simulated(singer):
        sung = (singer.sing(songs[q.answers[0]], k, start=0) for k, q in enumerate(real))
        return symptoms(songs, sung)

    def misfit(singer):
        return sum((value / target[name] - 1) ** 2 for name, value in simulated(singer).items())

    singer = ms.Singer()
    least = misfit(singer)
    for step in 0.04, 0.02, 0.01, 0.01:
        for name in (*FAULTS, "spread", "notes"):
            for change in (1, -1) if name == "notes" else (step, -step):
                while (value := round(getattr(singer, name) + change, 2)) >= 0.01:
                    other = replace(singer, **{name: min(value, 40 if name == "notes" else 1)})
                    if (new := misfit(other)) >= least:
                        break
                    singer, least = other, new
    rows = [[name, target[name], value] for name, value in simulated(singer).items()]
    print(vars(singer), ms.Table(["symptom", "real", "simulated"], rows), sep="\n")


def spearman(a, b):
    return np.corrcoef([np.argsort(np.argsort(values)) for values in (a, b)])[0, 1]


def orders(settings):
    """Each setting's MRR on the held-out singers, and on the default simulated queries."""
    songs, real = hums("held-out")
    sets = real, ms.Singer().queries(songs, 1000)
    return [[result.mrr for result in ms.sweep(songs, settings, queries)] for queries in sets]


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fit()
    else:
        for settings in SETTINGS, lecture_settings():
            real, simulated = orders(settings)
            rows = zip((method.description for method in settings), real, simulated, strict=True)
            print(ms.Table(["method", "real", "simulated"], rows))
            print(f"Spearman {spearman(real, simulated):.3f} over {len(settings)} settings\n")
