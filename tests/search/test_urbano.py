import csv
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.interpolate import BSpline

import melsim_core as ms
from melsim_core.match.curves import areas, parabola_slopes, spline_slopes

SYSTEMS = ["domain", "pitchderiv", "paramderiv", "shape", "time", "shapetime"]
REFERENCES = {
    "2010-domain": ms.method("domain"),
    "2010-pitchderiv": ms.method("pitchderiv"),
    "2010-shape": ms.method("shape"),
    "2015-shapeh": ms.method("shape"),
    "2012-shapel": ms.method("shape", alignment="local"),
    "2012-shapeg": ms.method("shape", alignment="global"),
    "2015-time": ms.method("time"),
    "2015-shapetime": ms.method("shapetime"),
    "2015-shapetime-k10": ms.method("shapetime", cutoff=10),
}


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("name", REFERENCES)
def test_scores_and_ranks_are_melodyshapes(name, real_data):
    folder, rankings = real_data / "melodyshape", defaultdict(list)
    index = ms.Index(ms.load_collection(folder / "collection"), REFERENCES[name])
    for row in table(folder / "scores" / f"{name}.tsv"):
        rankings[row["query"]].append((row["document"][:-4], float(row["score"])))
    assert len(rankings) == 8
    for file, expected in rankings.items():
        query = ms.read_melody(folder / "queries" / file)
        scores = index.scores(query)
        found = [index.collection.ids[k] for k in index.order(query, scores, len(expected))]
        for place, (id, score) in enumerate(expected):
            assert scores[index.collection.position(id)] == pytest.approx(score, abs=1e-8)
            assert index.align(query, index.collection[id]).score == pytest.approx(score, abs=1e-8)
            # The program leaves its lowest group unsorted, and its rounding splits some ties.
            near = {other for _, other in expected if other == score or abs(other - score) < 1e-9}
            if len(near) == 1 and score > min(scores):
                assert found[place] == id, (file, place)


def test_single_pairs_are_melodyshapes(real_data):
    for row in table(real_data / "melodyshape" / "ngram-scores.tsv"):
        x, y = (
            ms.Melody(*(row[f"{side}_{k}"].split(",") for k in ("pitches", "durations")))
            for side in ("query", "doc")
        )
        expected = {"time": row["time_pair"]}
        if len(x) == 3 and ms.represent(x) != ms.represent(y):
            pitch, time = float(row["pitch_area"]), float(row["time_area"])
            expected = {"domain": row["domain_sub"], "shape": row["shape_sub"]}
            expected |= {"pitchderiv": -pitch, "paramderiv": -pitch - 0.5 * 2.1838 / 0.4772 * time}
        for name, score in expected.items():
            if score != "":
                diagonal = ms.method(name).align(x, y).candidates(1, 1)[0]
                assert diagonal.gain == pytest.approx(float(score), abs=1e-8), (name, row)


steps = st.integers(-12, 12)


@given(st.integers(2, 3).flatmap(lambda k: st.tuples(*[st.tuples(*[steps] * k)] * 2)))
def test_areas_are_those_between_scipys_splines(pair):
    degree = len(pair[0])
    knots = np.arange(2 * degree + 2) - degree
    x, y = (BSpline(knots, np.append(0, np.cumsum(each)), degree).derivative() for each in pair)
    u = (np.arange(20_000) + 0.5) / 20_000
    slopes = (spline_slopes(np.array([each], float)) for each in pair)
    assert areas(*slopes).item() == pytest.approx(abs(x(u) - y(u)).mean(), abs=1e-5)


def through(pitches, onsets):
    u = (onsets - onsets[0]) / (onsets[-1] - onsets[0])
    return np.polyder(np.polyfit(u, pitches, 2))


def paper_area(x, y):
    gap = np.poly1d(through(x.pitches, x.onsets) - through(y.pitches, y.onsets))
    return quad(lambda u: abs(gap(u)), 0, 1, points=gap.roots.clip(0, 1))[0] / 2


@given(steps, steps, st.floats(0.1, 0.9))
def test_the_papers_curve_passes_through_the_notes(first, second, middle):
    slope = np.polynomial.Polynomial(parabola_slopes(np.array([[first, second]]), middle)[0])
    curve = 2 * slope.integ()
    assert curve(np.array([middle, 1])) == pytest.approx([first, first + second], abs=1e-9)


def paper_score(query, tune, tunes, distance):
    """Smith and Waterman's recurrence, as the paper words it."""

    def grams(melody):
        return [melody[k : k + 3] for k in range(len(melody) - 2)]

    def identity(gram):
        return tuple(np.diff(gram.pitches))

    counts = Counter(identity(gram) for each in tunes for gram in grams(each))
    x, y = grams(query), grams(tune)

    def weight(gram):
        return 1 - counts[identity(gram)] / counts.total()

    @cache
    def best(i, j):
        if not (i and j):
            return 0
        a, b = x[i - 1], y[j - 1]
        pair = weight(a) * (identity(a) == identity(b)) - distance(a, b)
        skips = best(i - 1, j) - weight(a), best(i, j - 1) - weight(b)
        return max(0, best(i - 1, j - 1) + pair, *skips)

    cells = [best(i, j) for i in range(len(x) + 1) for j in range(len(y) + 1)]
    return max(cells) / min(len(x), len(y))


def melodies(least):
    note = st.tuples(st.sampled_from([60, 62, 63, 67]), st.sampled_from([0.5, 1, 1, 1.5]))
    notes = st.lists(note, min_size=least, max_size=8)
    return notes.map(lambda each: ms.Melody([p for p, _ in each], [d for _, d in each]))


@given(melodies(3), st.lists(melodies(3), min_size=1, max_size=3))
def test_the_papers_versions_agree_with_a_plain_recursion(query, tunes):
    def mean_difference(a, b):
        return abs(np.diff(a.pitches) - np.diff(b.pitches)).mean()

    for name, distance in ("domain", mean_difference), ("pitchderiv", paper_area):
        scores = ms.Index(tunes, ms.method(name, version="paper")).scores(query)
        expected = [paper_score(query, tune, tunes, distance) for tune in tunes]
        assert scores == pytest.approx(expected, abs=1e-7)


@given(
    st.sampled_from(SYSTEMS),
    st.sampled_from(["hybrid", "local", "global"]),
    melodies(0),
    st.lists(melodies(0), min_size=1, max_size=4),
)
def test_the_matrix_and_its_path_give_the_scans_score(name, alignment, query, tunes):
    index = ms.Index(tunes, ms.method(name, alignment=alignment))
    for tune, score in zip(tunes, index.scores(query), strict=True):
        matrix = index.align(query, tune)
        assert matrix.score == pytest.approx(score, abs=1e-8)
        if np.isfinite(score):
            assert sum(s.gain for s in matrix.steps) == pytest.approx(
                score * matrix.divisor, abs=1e-7
            )


def test_only_the_papers_curve_hears_rhythm():
    tune = ms.load_collection("songbook")["happy-birthday"]
    even = ms.Melody(tune.pitches)
    for version, hears in ("program", False), ("paper", True):
        index = ms.Index([tune, even], ms.method("pitchderiv", version=version))
        same, other = index.scores(tune)
        assert (same > other) == hears


def test_versions_are_settings_of_the_options():
    paper = ms.method("pitchderiv", version="paper")
    assert paper.changed == {"alignment": "local", "unseen": "full", "curve": "onsets"}
    assert paper.replace(version="program") == ms.method("pitchderiv")
    assert ms.method("domain", version="paper", unseen="free").changed == {"alignment": "local"}
    for options in {"version": "papre"}, {"alignment": "semi"}, {"unseen": 1}, {"version": []}:
        with pytest.raises(ms.InputError, match="Choose from"):
            ms.method("domain", **options)


@pytest.mark.parametrize("name", ["domain", "pitchderiv", "paramderiv", "shape", "time"])
def test_a_match_far_into_a_tune_scores_as_in_the_whole_matrix(name):
    query = ms.parse_melody("C4 G4 E4 A4 D4 B4 F4 C5")
    filler = np.random.default_rng(0).integers(55, 80, 40).tolist()
    tunes = [ms.Melody([*filler[:k], *query.pitches, *filler[k:]]) for k in range(0, 40, 2)]
    index = ms.Index(tunes, name)
    assert index.scores(query) == pytest.approx([index.align(query, t).score for t in tunes])
