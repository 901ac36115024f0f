import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.search.styles import Styles, regions
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
UP, DOWN = ms.Melody(range(60, 70)), ms.Melody(range(70, 60, -1))


def runs(melody, order):
    steps = np.diff(melody.pitches).tolist()
    return [tuple(steps[k : k + order + 1]) for k in range(len(steps) - order)]


def smoothed(run, seen, usual, weight):
    followed, met = seen.count(run), sum(other[:-1] == run[:-1] for other in seen)
    return (followed + weight * usual) / (met + weight)


def log_odds(query, own, tunes, order, smoothing):
    """The formula of the docs, by counting in lists."""
    everyone, total = [run for tune in tunes for run in runs(tune, order)], 0
    mine = [run for tune in own for run in runs(tune, order)]
    for run in runs(query, order):
        usual = 1 / (len({other[-1] for other in everyone}) + 1)
        for size in range(1, order + 2):
            usual = smoothed(run[-size:], [other[-size:] for other in everyone], usual, 10)
        total += math.log(smoothed(run, mine, usual, smoothing) / usual)
    return total


@settings(max_examples=60, deadline=None)
@given(melodies(), st.lists(melodies(), min_size=1, max_size=4), st.integers(0, 3))
def test_scores_and_clues_equal_plain_counting(query, tunes, order):
    index = ms.Index(tunes, ms.method("markov", features="interval", order=order, smoothing=3))
    expected = [log_odds(query, [tune], tunes, order, 3) for tune in tunes]
    assert index.scores(query) == pytest.approx(expected, abs=1e-7)
    assert [index.align(query, tune).score for tune in tunes] == pytest.approx(expected, abs=1e-7)


def test_a_chain_forgets_the_order_of_its_moves():
    tunes = [ms.parse_melody(notes) for notes in ("C D C E C", "C E C D C")]
    first, second = ms.Index(tunes, ms.method("markov", features="pitch", order=1)).scores(tunes[0])
    assert first == second


def test_styles_follow_bayes_rule():
    groups, query = {"a": SONGS[:2], "b": SONGS[2:8]}, SONGS[9][:12]
    chances = Styles(groups, features="interval", order=1, smoothing=7).chances(query)
    a, b = (len(g) * math.exp(log_odds(query, g, SONGS[:8], 1, 7)) for g in groups.values())
    assert chances == pytest.approx({"a": a / (a + b), "b": b / (a + b)})


def test_a_confusion_matrix_counts_each_guess():
    styles = Styles({"up": [UP], "down": [DOWN]})
    confusion = styles.confusion({"down": [DOWN, DOWN, UP], "up": [UP]})
    assert confusion.counts.tolist() == [[1, 0], [1, 2]]
    assert (confusion.accuracy, confusion.majority) == (0.75, 0.75)


def test_regions_of_new_tunes_are_guessed_better_than_by_the_majority():
    learning, held_out = regions(ms.load_collection("essen"))
    titles = [
        {t.casefold() for g in side.values() for t in g.titles} for side in (learning, held_out)
    ]
    assert not titles[0] & titles[1]
    confusion = Styles(learning).confusion(held_out)
    assert confusion.accuracy > confusion.majority + 0.05


def test_samples_are_seeded_singable_and_in_their_style():
    leaps = ms.Melody([60, 67] * 40)
    steps = ms.Melody([60, 62, 64, 65, 67, 65, 64, 62] * 10)
    styles = Styles({"leaps": [leaps], "steps": [steps]}, smoothing=1)
    for name in styles.names:
        tune = styles.sample(name, 60, seed=3)
        assert len(tune) == 60 and styles.guess(tune) == name
        assert set(tune.pitches % 12) <= {0, 2, 4, 5, 7, 9, 11}
        assert tune.pitches.tolist() == styles.sample(name, 60, seed=3).pitches.tolist()
    assert Counter(abs(np.diff(styles.sample("leaps", 60).pitches))).most_common(1)[0][0] == 7


def test_bad_input_is_named():
    styles = Styles({"up": [UP], "down": [DOWN]})
    for attempt, message in [
        (lambda: Styles([UP]), "no groups"),
        (lambda: Styles({"up": [UP], "none": []}), "'none' has nothing"),
        (lambda: styles.sample("upp"), "Did you mean 'up'"),
        (lambda: styles.confusion({"other": [UP]}), "other"),
        (lambda: styles.guess(UP[:2]), "more notes"),
        (lambda: Styles({"up": [UP]}, features="pitch").sample("up"), "features="),
        (lambda: ms.method("markov", smoothing=0), "smoothing"),
    ]:
        with pytest.raises(ms.InputError, match=message):
            attempt()
