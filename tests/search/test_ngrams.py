from collections import Counter
from os.path import commonprefix

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import melsim_core as ms
from melsim_core.features import FEATURES, Representation
from melsim_core.match.inverted import invert, ngram_keys
from melsim_core.search.method import METHODS

SONGS = ms.load_collection("songbook")
note = st.tuples(st.sampled_from([60, 62, 63, 72]), st.sampled_from([0.5, 1, 2]))
melodies = st.lists(note, max_size=9).map(
    lambda notes: ms.Melody([p for p, _ in notes], [d for _, d in notes])
)
collections = st.lists(melodies, min_size=1, max_size=6)
features = st.sampled_from([*FEATURES, "interval+log_ioi_ratio", "pitch+ioi"])


def elements(melody, features):
    return list(map(tuple, Representation.of(features).symbols(melody).tolist()))


def ngrams(melody, features="interval", n=3):
    values = elements(melody, features)
    return [tuple(values[k : k + n]) for k in range(len(values) - n + 1)]


@pytest.mark.parametrize("tf", ["count", "share"])
@pytest.mark.parametrize(
    ("features", "n"), [("interval", 3), ("contour", 9), ("pitch", 1), ("interval+ioi_ratio", 2)]
)
def test_cosines_are_scikit_learns(features, n, tf):
    tunes = ms.load_collection("essen")[::20]
    peer = TfidfVectorizer(analyzer=lambda m: ngrams(m, features, n), smooth_idf=False).fit(tunes)
    peer.idf_ = peer.idf_ - 1  # the lecture's idf has no added 1
    queries = [query.melody for query in ms.Singer().queries(tunes, 20)]
    expected = (peer.transform(queries) @ peer.transform(tunes).T).toarray()
    index = ms.Index(tunes, ms.method("tfidf", features=features, n=n, tf=tf))
    assert np.array([index.scores(query) for query in queries]) == pytest.approx(expected, abs=1e-9)


@given(melodies, collections, features, st.integers(1, 4))
def test_sums_and_matches_are_as_the_lecture_defines_them(query, tunes, features, n):
    bags = [Counter(ngrams(tune, features, n)) for tune in tunes]
    shared = [[gram for gram in ngrams(query, features, n) if gram in bag] for bag in bags]

    def scores(**options):
        return ms.Index(tunes, ms.method("tfidf", features=features, n=n, **options)).scores(query)

    sums = [
        sum(bag[gram] * np.log(len(bags) / sum(gram in b for b in bags)) for gram in grams)
        for bag, grams in zip(bags, shared, strict=True)
    ]
    assert scores(score="matches").tolist() == list(map(len, shared))
    assert scores(score="sum") == pytest.approx(sums, abs=1e-9)
    sizes = [bag.total() or 1 for bag in bags]
    assert scores(score="sum", tf="share") == pytest.approx(np.divide(sums, sizes), abs=1e-9)


@given(melodies, collections, features, st.integers(1, 5))
def test_an_incipit_scores_the_opening_that_it_shares(query, tunes, features, n):
    opening = elements(query, features)[:n]
    expected = [len(commonprefix([opening, elements(tune, features)])) for tune in tunes]
    index = ms.Index(tunes, ms.method("incipit", features=features, n=n))
    assert index.scores(query).tolist() == expected
    assert [index.align(query, tune).score for tune in tunes] == expected


@given(melodies, collections, features, st.sampled_from(["cosine", "sum", "matches"]))
def test_the_clues_add_up_to_the_score_and_point_at_equal_notes(query, tunes, features, score):
    index = ms.Index(tunes, ms.method("tfidf", features=features, n=2, score=score, tf="share"))
    for tune, expected in zip(tunes, index.scores(query), strict=True):
        evidence = index.align(query, tune)
        assert evidence.score == pytest.approx(expected, abs=1e-9)
        for clue in evidence.clues:
            runs = [query[a:b] for a, b in clue.query] + [tune[a:b] for a, b in clue.tune]
            assert len({tuple(elements(run, features)) for run in runs}) == 1


def test_with_no_index_tfidf_is_a_plain_cosine():
    query, tune = ms.parse_melody("G4 G4 A4 G4"), ms.parse_melody("G4 G4 A4 G4 C5 B4 G4 G4")
    score = ms.method("tfidf", features="pitch", n=3).align(query, tune).score
    assert score == pytest.approx(2 / np.sqrt(2 * 6))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9))), st.lists(st.integers(0, 7)))
def test_an_inverted_index_finds_every_posting(pairs, wanted):
    index = invert(*np.array(pairs, int).reshape(-1, 2).T)
    found = np.column_stack(index.matches(np.array(wanted, int))).tolist()
    assert found == [
        [k, d] for k, w in enumerate(wanted) for key, d in sorted(set(pairs)) if key == w
    ]


def test_distinct_ngrams_have_distinct_keys():
    symbols = Representation.of("interval").encode(ms.load_collection("essen").notes)
    for n in 2, 5, 16:
        runs = np.lib.stride_tricks.sliding_window_view(symbols[:, 0], n)
        assert len(np.unique(ngram_keys(symbols, n))) == len({run.tobytes() for run in runs})


@pytest.mark.parametrize("then", METHODS)
@pytest.mark.parametrize("keep", [1, 10, 70, 1000])
def test_a_filter_keeps_the_careful_scores_of_its_shortlist(then, keep):
    query = ms.Singer().sing(SONGS["ode-to-joy"]).melody
    quick, careful = (ms.Index(SONGS, name).scores(query) for name in ("tfidf", then))
    scores = ms.Index(SONGS, ms.method("filtered", keep=keep, then=then)).scores(query)
    kept = [keep >= len(SONGS) or (s > 0 and (quick > s).sum() < keep) for s in quick]
    assert scores.tolist() == np.where(kept, careful, -np.inf).tolist()


def test_a_filter_that_finds_nothing_keeps_nothing():
    index = ms.Index(SONGS, ms.method("filtered", keep=5))
    assert (index.scores(ms.Melody([20, 90, 21, 99, 20])) == -np.inf).all()
