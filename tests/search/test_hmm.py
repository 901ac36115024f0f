import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.match.decoding import is_off
from melsim_core.search.account import Account, naming, planted
from melsim_core.search.habits import MOST_NOTES, Habits
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
HMM = ms.method("hmm")
TUNE = ms.parse_melody("C4 D4 E4:2 G4 A4 G4:2 C5 B4:0.5 A4:0.5 F4 F4 D4:2 E4 G4 B3 C4:2")
KEYS, TEMPI = np.divmod(np.arange(96), 8)


def every_path(query, tune, method):
    """The log odds of each path there is, from the model as the docs state it: no trellis."""
    tables = method.tables[False]
    moves, pitch, rhythm, changes = (table / 10 for table in tables[:4])
    split = method.model.heard(query)[:, 4, 2] / 10
    sung, written = query.pitches.astype(int), tune.pitches.astype(int)
    long, beats = (melody.durations / melody.durations[0] for melody in (query, tune))

    def fit(note, length, first, stop, key, tempo, last):
        error = round(9 * math.log2(length)) - round(9 * math.log2(beats[first:stop].sum()))
        timing = 0 if last else rhythm[(error - 3 * tempo) % 24]
        return pitch[4 * (sung[note] - written[first] - key) % 48] + timing

    def onwards(i, j, key, tempo, score):
        if i == len(sung):
            yield score
            return
        at = min(j, len(written) - 1)
        for move, (down, along) in enumerate([(1, 1), (1, 2), (1, 3), (1, 2), (2, 1), (1, 0)]):
            if i + down > len(sung) or j + along > len(written) or not (i or along):
                continue
            here = at if along else j - 1
            run = max(
                k
                for k in range(3)
                if list(written[here : here + k + 1]) == [written[here]] * (k + 1)
            )
            note = i + (down == 2 and long[i + 1] > long[i])
            steps = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
            for change, (up, slower) in enumerate(steps if i else steps[:1]):
                state = key + up, tempo + slower
                gain = (
                    moves[run, move]
                    + changes[change] * (i > 0)
                    + (split[i + 1] if down == 2 else 0)
                )
                if along:
                    heard = long[i : i + down].sum(), j + (move == 3), j + along
                    gain = gain + fit(note, *heard, *state, i + down == len(sung))
                yield from onwards(i + down, j + along, *state, score + gain)

    for j in range(len(tune)):
        start = (tables.opening * (j == 0) + (1 - tables.opening) / len(tune)) / 96
        yield from onwards(0, j, KEYS, TEMPI, np.full(96, math.log(start)))


rates = st.sampled_from([0, 1, 10])
models = st.builds(
    HMM.replace, insertion=rates, modulation=rates, opening=st.sampled_from([0, 0.5])
)


@settings(max_examples=40, deadline=None)
@given(models, melodies(3, 1), melodies(5, 1))
def test_viterbi_and_forward_equal_enumeration(method, query, tune):
    paths = np.concatenate(list(every_path(query, tune, method)))
    # Only the start is rounded here: to a tenth. Forward's sums are approximate besides.
    assert method.align(query, tune).score == pytest.approx(paths.max(), abs=0.0501)
    total = method.replace(algorithm="forward").align(query, tune).score
    assert total == pytest.approx(np.logaddexp.reduce(paths), abs=0.05)


@settings(max_examples=40, deadline=None)
@given(models, melodies(), st.lists(melodies(20), min_size=1, max_size=4))
def test_the_scan_equals_the_trellis_and_its_path_adds_up(method, query, tunes):
    trellises = [method.align(query, tune) for tune in tunes]
    assert ms.Index(tunes, method).scores(query).tolist() == [each.score for each in trellises]
    if (first := trellises[0]).ends:
        assert sum(step.gain for step in first.steps) == pytest.approx(first.score)
        for i, j in first.path[1:]:
            assert max(way.total for way in first.candidates(i, j)) == first.matrix[i, j]


def test_blocks_and_threads_do_not_change_a_score():
    query, tunes = SONGS["jingle-bells"][:60], SONGS + ms.load_collection("essen")[:70]
    scores = ms.Index(tunes, HMM, threads=3).scores(query)
    assert scores[::21].tolist() == [HMM.align(query, tune).score for tune in tunes[::21]]


@pytest.mark.parametrize("shift", [-7, 0.4, 12])
def test_key_tuning_and_speed_do_not_matter(shift):
    query, index = ms.Singer().sing(SONGS["twinkle"]).melody, ms.Index(SONGS[:9], HMM)
    moved = query.replace(pitches=query.pitches + shift).faster(1.7)
    assert index.scores(moved).tolist() == index.scores(query).tolist()


def test_the_longest_worst_and_best_queries_stay_in_range():
    random = np.random.default_rng(0)
    wild = ms.Melody(random.integers(30, 90, 300), random.uniform(0.1, 4, 300))
    never = HMM.replace(**dict.fromkeys(["pitch", "rhythm", "insertion", "deletion"], 0))
    assert -1300 < never.align(wild, TUNE[:1]).score < -1000
    assert 200 < never.align(wild, wild[:MOST_NOTES]).score < 7 * MOST_NOTES


@pytest.mark.parametrize(
    ("sung", "words"),
    [
        ("C4 D4 E4:2 G4 A4 G4:2 C5 B4:0.5 A4:0.5 F4 F4 D4:2", "No errors."),
        ("C4 D4 E4:2 G4 Ab4 G4:2 C5 B4:0.5 A4:0.5 F4 F4", "Note 5 is a semitone flat."),
        ("C4 D4 E4:2 G4 A4 G4:2 D5 B4:0.5 A4:0.5 F4 F4", "Note 7 is 2 semitones sharp."),
        ("C4 D4 E4:2 G4 A4 G4:2 C#5 C5:0.5 Bb4:0.5 F#4 F#4 Eb4", "Drifts up from note 7."),
        ("C4 D4 E4:2 G4:2 A4 G4:2 C5 B4:0.5 A4:0.5 F4 F4", "Note 4 is too long."),
        ("C4 D4 E4:2 G4 A4 G4:2 B4:0.5 A4:0.5 F4 F4 D4:2", "Skips a note after note 6."),
        ("G4 A4 G4:2 C5 B4:0.5 A4:0.5 F4:2 D4:2 E4 G4", "Note 7 is held through the next."),
        ("C4 D4 E4 E4 G4 A4 G4:2 C5 B4:0.5 A4:0.5", "Note 4 is split off from the one before."),
        ("C4 D4 E4:2 G4 C#4:3 A4 G4:2 C5 B4:0.5 A4:0.5", "Note 5 is extra."),
    ],
)
def test_each_error_is_named(sung, words):
    assert repr(Account(ms.parse_melody(sung).transposed(-5), TUNE)) == words


def test_a_change_of_tempo_is_named_and_kept():
    account = Account(ms.Melody(TUNE.pitches, TUNE.durations * np.repeat([1, 1.26], 8)), TUNE)
    assert repr(account) == "Slows down from note 9."
    assert account.changes.tolist() == [[0, 0]] * 8 + [[0, 1]] * 8


def test_most_planted_errors_are_named_at_their_note():
    queries = planted(SONGS, 200, seed=5)
    *_, total = naming(SONGS, queries).rows
    assert total[1] == sum(len(query.errors) for query in queries)
    assert total[2] > 0.78 and total[4] < 0.15 * total[1]


def test_fitting_recovers_a_singers_rates_and_can_be_saved(tmp_path):
    tunes = ms.Collection([song[:20] for song in SONGS])
    singer = ms.Singer(pitch=0.2, modulation=0, insertion=0, merging=0, jitter=0, spread=0)
    fitted = HMM.fitted(tunes, singer.queries(tunes, 40, kinds="good"), rounds=3)
    model = fitted.model
    assert model.pitch[is_off(np.arange(48))].sum() / model.pitch.sum() == pytest.approx(
        0.2, abs=0.05
    )
    assert model.changes[1:3].sum() < 0.02 * model.changes.sum()
    model.save(tmp_path / "mine.json")
    assert ms.method("hmm", model=tmp_path / "mine.json").model == model != HMM.model
    assert pickle.loads(pickle.dumps(fitted)) == fitted


def test_bad_input_is_named(tmp_path):
    (tmp_path / "other.json").write_text('{"pitch": [1]}')
    for attempt, message in [
        (lambda: HMM.replace(algorithm="backward"), "viterbi"),
        (lambda: HMM.replace(tempo=-1), "tempo"),
        (lambda: HMM.replace(opening=1), "opening"),
        (lambda: HMM.replace(model=tmp_path / "other.json"), "not a model"),
        (lambda: HMM.replace(model=tmp_path / "none.json"), "no file"),
        (lambda: HMM.fitted(SONGS, [ms.Query(TUNE, ())]), "nothing to learn"),
        (lambda: Habits(*[[1]] * 5), "counts are wrong"),
        (lambda: Account(TUNE, TUNE, "local"), "no hidden states"),
        (lambda: naming(SONGS, [ms.Query(TUNE, "twinkle")]), "planted"),
    ]:
        with pytest.raises(ms.InputError, match=message):
            attempt()
