"""Themes: how often the main one is found, what searching them gains and loses, and the speed.

python -m tests.benchmarks.themes [finding] [searching] [speed]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import melsim_core as ms
from melsim_core.course.labelled import Label, Outcome, labelled
from melsim_core.search.measures import reciprocal_rank
from melsim_core.search.themes import WEIGHTS
from tests.arranger import arrange


def seconds(job, runs=3):
    """The least CPU time of several runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def arrangements(tunes):
    with tempfile.TemporaryDirectory() as folder:
        for seed, tune in enumerate([*tunes, *tunes], start=1000):
            piece = ms.read_piece(arrange(tune, Path(folder) / "song.mid", seed))
            yield piece, Label(tune.pitches[:12])


def counts(name, cases, **settings):
    outcomes = [label.judge(piece, **settings) for piece, label in cases]
    return [name, len(outcomes), *np.sum(outcomes, axis=0).tolist()]


def finding():
    def corpus(group, repeats=True):
        return [(ms.load_piece(name, repeats), label) for name, label in labelled(group).items()]

    held_out, songs = corpus("held-out"), ms.load_collection("songbook")
    hidden = [(piece, label) for piece, label in held_out if not label.found_in(piece[0])]
    rows = [
        counts("held out", held_out),
        counts("of those, not the opening", hidden),
        counts("held out, repeat signs ignored", corpus("held-out", repeats=False)),
        counts("simulated arrangements, held out", arrangements(songs[1::2])),
        counts("tuning", corpus("tuning")),
        *(counts(f"held out, {name}=0", held_out, **{name: 0}) for name in WEIGHTS),
    ]
    print(ms.Table(["", "pieces", *Outcome._fields], rows))
    for name, (piece, label) in zip(labelled(), held_out, strict=True):
        if not label.judge(piece).top_three:
            print("Missed:", name)


def searching(each=20):
    labels = labelled() | labelled("tuning")
    pieces = {name: ms.load_piece(name, repeats=False) for name in labels}
    method, singer = ms.method("local", features="interval+log_ioi_ratio"), ms.Singer()
    sung = [(k, name, k * each + n) for k, name in enumerate(labelled()) for n in range(each)]
    main = {name: label.passage(pieces[name]) for name, label in labelled().items()}
    sets = [
        [(k, singer.sing(main[name], seed, start=0).melody) for k, name, seed in sung],
        [(k, singer.sing(pieces[name][0], seed).melody) for k, name, seed in sung],
    ]
    catalogues = {
        "whole pieces": ms.Catalogue(pieces, method, themes=None),
        **{f"{count} themes": ms.Catalogue(pieces, method, count) for count in (10, 5, 3, 1)},
        "openings": ms.Catalogue({k: p[0][:24] for k, p in pieces.items()}, method, None),
    }
    rows = []
    for name, catalogue in catalogues.items():
        catalogue.index.threads = 1
        row = [name, int(catalogue.collection.lengths.sum())]
        for queries in sets:
            shares = [reciprocal_rank(ms.rank_of(catalogue.scores(q), k)) for k, q in queries]
            by_piece = np.reshape(shares, (-1, each)).mean(axis=1)
            row.append("{:.3f} ({:.2f} to {:.2f})".format(by_piece.mean(), *ms.bootstrap(by_piece)))
        took = seconds(lambda catalogue=catalogue: [catalogue.scores(q) for _, q in sets[0]])
        rows.append([*row, 1000 * took / len(sung)])
    title = f"MRR of {len(sung)} simulated queries among {len(pieces)} pieces, {method.description}"
    print(ms.Table(["searching", "notes", "main theme", "anywhere", "ms a query"], rows, title))


def speed():
    random = np.random.default_rng(0)
    pieces = {"Beethoven, op. 18 no. 1, i": list(ms.load_piece("beethoven/opus18no1/movement1"))}
    for size in 10_000, 500_000:
        pieces[f"random, {size:,}"] = [ms.Melody(random.integers(55, 80, size))]
        pieces[f"one pitch, {size:,}"] = [ms.Melody(np.full(size, 60))]
        pieces[f"a loop of 50, {size:,}"] = [
            ms.Melody(np.resize(random.integers(55, 80, 50), size))
        ]
    rows = []
    for name, voices in pieces.items():
        piece = ms.Collection(voices)
        afresh = seconds(lambda voices=voices: ms.find_themes(voices), runs=2)
        again = seconds(lambda piece=piece: ms.find_themes(piece, early=1), runs=2)
        rows.append([name, int(piece.lengths.sum()), round(1000 * afresh), round(1000 * again)])
    print(ms.Table(["piece", "notes", "ms", "ms with new weights"], rows))


if __name__ == "__main__":
    for job in finding, searching, speed:
        if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
            job()
