from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.course.labelled import Label, labelled
from melsim_core.search.themes import BACKING, WEIGHTS, Rating
from tests.arranger import arrange

TUNE = ms.parse_melody("C5 D5:.5 E5:.5 G5:1.5 F5:.5 E5 A5 G5:.5 F5:.5 D5:3")


@st.composite
def voices(draw):
    """Few kinds of note, so that much repeats. No rest is long enough to end a passage."""
    note = st.tuples(st.sampled_from([60, 62, 67]), st.sampled_from([1, 1, 1, 2]))
    pitches, beats = zip(*draw(st.lists(note, min_size=1, max_size=30)), strict=True)
    return ms.Melody(pitches, beats, np.cumsum(beats) - beats + draw(st.integers(0, 3)))


pieces = st.lists(voices(), min_size=1, max_size=3)
features = st.sampled_from(["pitch", "interval", "pitch+ioi", "diatonic+log_ioi_ratio"])


def placed(*entries):
    """One voice that has each melody at its beat."""
    pitches, durations, onsets = zip(
        *((tune.pitches, tune.durations, tune.onsets + beat) for tune, beat in entries), strict=True
    )
    return ms.Melody(*map(np.concatenate, (pitches, durations, onsets)))


def written(voice, first, notes, features):
    """These notes as the features write them in their place, or None if the voice ends first."""
    symbols = ms.represent(voice, features, 1, 1 if "log" in features else None)
    lag = len(voice) - len(symbols)
    return tuple(symbols[first : first + notes - lag]) if first + notes <= len(voice) else None


@given(pieces, features, st.integers(2, 5), st.data())
def test_statements_are_all_the_places_that_open_alike(piece, features, shortest, data):
    voice = data.draw(st.integers(0, len(piece) - 1))
    first = data.draw(st.integers(0, len(piece[voice]) - 1))
    theme = Rating(piece, shortest, 9, features).at(voice, first)
    expected = set()
    for number, other in enumerate(piece):
        for k in range(len(other)):
            for n in range(len(theme.melody), shortest - 1, -1):
                if written(other, k, n, features) == written(piece[voice], first, n, features):
                    expected.add((number, k, k + n, other.onsets[k]))
                    break
    assert set(theme.statements) == expected | {theme.source}
    assert theme.melody == piece[voice][first : theme.source.end]
    assert [s.beat for s in theme.statements] == sorted(s.beat for s in theme.statements)


@given(voices(), st.integers(2, 4))
def test_repetition_is_counted_as_the_manual_says(voice, shortest):
    lengths, rating = range(shortest, 8), Rating(voice, shortest, 7, "interval")
    for first in range(len(voice)):
        worth = 0
        for n in (n for n in lengths if first + n <= len(voice)):
            gram = written(voice, first, n, "interval")
            places = [k for k in range(len(voice)) if written(voice, k, n, "interval") == gram]
            worth += (1 - 1 / (1 + sum(np.diff(places) >= n))) / n
        expected = worth / sum(1 / n for n in lengths)
        assert rating.at(0, first).qualities["repeats"] == pytest.approx(expected)


@given(pieces, st.integers(2, 6))
def test_themes_are_distinct_in_order_and_scored_by_their_qualities(piece, shortest):
    themes = ms.find_themes(piece, 4, shortest=shortest)
    weights = [option.default for option in WEIGHTS.values()]
    assert themes and all(a.score >= b.score - 1e-8 for a, b in combinations(themes, 2))
    for theme in themes:
        assert list(theme.qualities) == list(WEIGHTS)
        assert all(0 <= quality <= 1 + 1e-9 for quality in theme.qualities.values())
        loss = np.average(list(theme.qualities.values()), weights=weights) - theme.score
        assert round(loss, 9) in (0, BACKING)
    for better, worse in combinations(themes, 2):
        assert not {s[:2] for s in better.statements} & {s[:2] for s in worse.statements}


@settings(max_examples=40)
@given(pieces, st.integers(-12, 12))
def test_the_key_of_a_piece_does_not_matter(piece, semitones):
    moved = ms.find_themes([voice.transposed(semitones) for voice in piece])
    assert [theme[1:] for theme in moved] == [theme[1:] for theme in ms.find_themes(piece)]


def test_a_late_low_theme_is_followed_through_voices_keys_modes_and_tempi():
    minor = TUNE.replace(pitches=TUNE.pitches - np.isin(TUNE.pitches, [76, 81]))
    piece = [
        ms.Melody([84, 88, 91, 88] * 40, [0.5] * 160),
        placed((minor.transposed(-5), 40)),
        placed((TUNE.transposed(-24), 16), (TUNE.transposed(-17).faster(2), 60)),
    ]
    theme = ms.find_themes(piece, longest=9)[0]
    assert theme.statements == [(2, 0, 7, 16), (1, 0, 7, 40), (2, 10, 17, 60)]
    assert len(ms.find_themes(piece, features="interval")[0].statements) == 2


def test_doubling_is_not_repetition_and_a_lower_tune_is_not_on_top():
    once = Rating([TUNE, TUNE.transposed(-12), TUNE.transposed(-19)])
    assert [once.at(k, 0).qualities["repeats"] for k in range(3)] == [0, 0, 0]
    top, octave, under = (once.at(k, 0).qualities["top"] for k in range(3))
    assert top == octave > under
    assert Rating(placed((TUNE, 0), (TUNE, 20))).at(0, 0).qualities["repeats"] > 0


def test_no_theme_crosses_a_long_rest():
    themes = ms.find_themes(placed((TUNE, 0), (TUNE[:8].transposed(1), 15)), features="pitch")
    assert [theme.source[1:3] for theme in themes] == [(0, 10), (10, 18)]


@pytest.mark.parametrize(
    "notes", ["C4", "C4 D4", "60.5 61.25 C4:0.001 r:900 C4", "C1 C8 C1 C8 C1 C8"]
)
def test_a_tiny_or_odd_piece_still_has_a_theme(notes):
    tune = ms.parse_melody(notes)
    theme = ms.find_themes([ms.Melody([]), tune, ms.Melody([])])[0]
    assert theme.source[:2] == (1, 0) and np.isfinite(theme.score)


def test_the_tune_is_found_in_midi_arrangements(tmp_path):
    outcomes = [
        Label(tune.pitches[:12]).judge(ms.read_piece(arrange(tune, tmp_path / "a.mid", seed)))
        for seed, tune in enumerate(ms.load_collection("songbook")[1::4])
    ]
    assert np.mean([each.top_three for each in outcomes]) >= 0.8
    assert np.mean([each.opening for each in outcomes]) < 0.6


def test_the_rule_for_a_find():
    label = Label(np.array([60, 62, 65, 64, 69, 67, 72, 71, 59, 60, 66, 61]))
    theme = label.pitches.tolist()
    assert label.starts(ms.Melody(theme).transposed(3)) and label.starts(ms.Melody(theme[2:]))
    assert label.found_in(ms.Melody(theme[5:])) and not label.starts(ms.Melody(theme[3:]))
    assert not label.found_in(ms.Melody(theme[6:]))
    assert label.found_in(ms.Melody([40] * 17 + theme))
    assert not label.found_in(ms.Melody([40] * 18 + theme))
    assert not labelled().keys() & labelled("tuning").keys()


@pytest.mark.parametrize("themes", [None, 1, 3])
def test_a_piece_scores_as_its_best_melody(themes):
    songs, method = ms.load_collection("songbook"), ms.method("local")
    named = {f"piece {k}": songs[3 * k : 3 * k + 1 + k % 3] for k in range(6)}
    catalogue, query = ms.Catalogue(named, method, themes, longest=12), songs[13][:9]
    expected = []
    for piece in named.values():
        found = ms.find_themes(piece, themes or 1, longest=12)
        melodies = [theme.melody for theme in found] if themes else piece
        expected.append(max(method.align(query, melody).score for melody in melodies))
    assert catalogue.scores(query).tolist() == expected
    hits = catalogue.search(query, top=99)
    assert [hit.score for hit in hits] == sorted(expected, reverse=True)
    assert sorted(hit.melody.title.partition(":")[0] for hit in hits) == list(named)
    assert all(method.align(query, hit.melody).score == hit.score for hit in hits)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ms.find_themes("song.mid"), "read_piece"),
        (lambda: ms.find_themes(None), "not its voices"),
        (lambda: ms.find_themes([60, 62]), "60"),
        (lambda: ms.find_themes([]), "no notes"),
        (lambda: ms.find_themes(TUNE, 0), "count is 0"),
        (lambda: ms.find_themes(TUNE, shortest=30), "from 2 to 24"),
        (lambda: ms.find_themes(TUNE, longest=101), "from 2 to 100"),
        (lambda: ms.find_themes(TUNE, erly=1), "Did you mean 'early'"),
        (lambda: ms.find_themes(TUNE, early=-1), "early is -1"),
        (lambda: ms.find_themes(TUNE, features="colour"), "no feature"),
        (lambda: ms.find_themes(TUNE, **dict.fromkeys(WEIGHTS, 0)), "Every weight is 0"),
        (lambda: ms.find_themes(ms.Melody(np.full(500_001, 60))), "over 500,000 notes"),
        (lambda: Rating(TUNE).at(0, 10), "from 0 to 9"),
        (lambda: ms.Catalogue([TUNE]), "named pieces"),
        (lambda: ms.Catalogue({"Hush": []}), "Hush: The piece has no notes"),
        (lambda: ms.Catalogue({"Tune": TUNE}, themes=101), "themes is 101"),
        (lambda: labelled("test"), "held-out, tuning"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ms.InputError, match=words):
        call()
