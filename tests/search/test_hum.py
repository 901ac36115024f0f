import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.course import stored
from melsim_core.frames import as_frames
from melsim_core.search.method import METHODS
from melsim_core.search.methods.hum import RATE
from melsim_core.sound import Sound
from tests.benchmarks.singer import SETTINGS, orders, spearman
from tests.melodies import melodies

SONGS = ms.load_collection("songbook")
runs = st.tuples(st.sampled_from([0, 0, 50, 52.3, 55, 57.5, 127]), st.integers(1, 9))
tracks = st.lists(runs, max_size=8).map(
    lambda runs: ms.PitchTrack([p for p, n in runs for _ in range(n)])
)
options = st.fixed_dictionaries(
    {
        "tempi": st.integers(1, 6),
        "drift": st.sampled_from([0, 0.12, 1]),
        "cap": st.sampled_from([0, 2, 3.5]),
    }
    | {name: st.sampled_from([0, 1, 30]) for name in ("warp", "onset", "late")}
)


def hummed(id, start=0, seed=0):
    return ms.track_pitch(ms.synthesise_hum(SONGS[id][start:], seed))


@settings(max_examples=150)
@given(options, tracks | melodies(6), st.lists(melodies(8), min_size=1, max_size=3))
def test_the_scan_equals_the_matrix_and_the_steps_add_up(options, query, tunes):
    method = ms.method("hum", **options)
    warps = [method.align(query, tune) for tune in tunes]
    assert ms.Index(tunes, method).scores(query).tolist() == [warp.score for warp in warps]
    for warp in warps:
        assert (sum(step.gain for step in warp.steps) if warp.ends else math.inf) == warp.cost
        assert all(step.gain >= 0 for step in warp.steps)  # an overflow would be negative


def plain_cost(track, tune, tempo):
    """The same rule in floating point, one cell at a time."""
    hum, written = as_frames(track, RATE, tempo), as_frames(tune, RATE, tempo)
    starts = [0, *np.where(written.onsets[1:], 3.5, 9)]
    row = list(zip(starts, hum.pitches[0] - written.pitches, strict=True))
    for i in range(1, len(hum.pitches)):
        sign = max(hum.onsets[i], min(abs(hum.pitches[i] - hum.pitches[i - 1]), 1))
        new = []
        for j, pitch in enumerate(written.pitches):
            ways = []
            for along in (along for along in (1, 0, 2) if along <= j):
                met = written.onsets[j - along + 1 : j + 1].any()
                price = 0.5 * (1 - sign) if met else 3.5 * hum.onsets[i]
                ways.append((row[j - along][0] + price + 0.75 * (along != 1), row[j - along][1]))
            cost, key = min(ways, key=lambda way: way[0])
            error = np.clip(hum.pitches[i] - pitch - key, -2.3, 2.3)
            cost += max(abs(error) - 0.3, 0) * (1 if hum.voiced[i] else 0.3)
            new.append((cost, key + error * max(0.12, 2 / (i + 2))))
        row = new
    return min(row)[0]


@pytest.mark.parametrize("id", ["twinkle", "sakura", "greensleeves"])
def test_the_integer_kernel_agrees_with_plain_floats(id):
    track, tune = hummed("sakura"), SONGS[id][:24]
    cost = ms.method("hum", tempi=1).align(track, tune).cost
    assert cost == pytest.approx(plain_cost(track, tune, 6.8), rel=0.06, abs=1.5)


def test_a_close_tune_gains_a_share_of_its_log_odds():
    track = hummed("oh-susanna")
    both, frames, odds = (
        ms.Index(SONGS, method).scores(track) for method in ("hum", ms.method("hum", odds=0), "hmm")
    )
    assert both - frames == pytest.approx(0.01 * odds.clip(min=0) * (frames > -0.5))
    assert (both > frames)[SONGS.position("oh-susanna")] and (both == frames).any()


@pytest.mark.parametrize("id", ["oh-susanna", "sakura", "ode-to-joy"])
def test_the_rough_pass_drops_only_poor_tunes_and_changes_no_score(id):
    track, tunes = hummed(id, start=4), ms.load_collection()[:1000]
    full = ms.Index(tunes, ms.method("hum", keep=None)).scores(track)
    scores = ms.Index(tunes, "hum").scores(track)
    kept = np.isfinite(scores)
    assert np.isfinite(full).all() and 400 <= kept.sum() < 420
    assert scores[kept].tolist() == full[kept].tolist()
    assert kept[np.argsort(-full)[:10]].all()
    assert ms.Index(tunes[::-1], "hum").scores(track)[::-1].tolist() == scores.tolist()


def test_after_a_filter_the_rough_pass_chooses_among_what_is_left():
    track, tunes = hummed("sakura"), ms.load_collection()[:300]
    index, left = ms.Index(tunes, ms.method("hum", keep=20)), np.arange(300) % 2 == 1
    scores = index.method.scores(track, index.method.only(index.prepared, left), 1)
    assert scores[1::2].tolist() == ms.Index(tunes[1::2], index.method).scores(track).tolist()


def test_only_a_tunes_own_intervals_and_rhythm_matter():
    track = hummed("oh-susanna")
    changed = [ms.Melody(t.pitches + 7, t.durations / 9, t.onsets * 4) for t in SONGS[::-1]]
    assert (
        ms.Index(changed, "hum").scores(track)[::-1].tolist()
        == ms.Index(SONGS, "hum").scores(track).tolist()
    )


@pytest.mark.parametrize(("speed", "drift"), list(product([0.65, 1, 1.5], [-2, 0, 2])))
def test_a_hum_is_found_from_mid_tune_at_any_speed_and_drifting(speed, drift):
    track = hummed("jasmine-flower", start=22)
    sung = ms.PitchTrack(
        track.pitches + 4.4 + np.linspace(0, drift, len(track)), track.rate * speed
    )
    index = ms.Index(ms.load_collection()[:1000], "hum")
    assert index.search(sung)[0].melody.id == "jasmine-flower"
    shifts = index.align(sung, SONGS["jasmine-flower"]).shifts
    assert np.median(shifts[-20:]) - np.median(shifts[5:25]) == pytest.approx(0.8 * drift, abs=0.6)


@pytest.mark.parametrize("hertz", [50, 60, 100, 120])
def test_a_buzzing_room_does_not_lose_the_tune(hertz):
    voice = np.append(np.zeros(16_000), ms.synthesise_hum(SONGS["silent-night"], seconds=7).samples)
    buzz = 0.25 * voice.std() * np.sin(2 * np.pi * hertz * np.arange(len(voice)) / 16_000)
    track = ms.track_pitch(Sound(voice + buzz, 16_000))
    assert not track.voiced[:28].any()
    assert ms.Index(SONGS, "hum").search(track)[0].melody.id == "silent-night"


@pytest.mark.parametrize("name", METHODS)
def test_every_method_takes_a_pitch_track_and_refuses_silence(name):
    index, silence = ms.Index(SONGS, name), ms.PitchTrack(np.zeros(250))
    track = ms.track_pitch(ms.synthesise_hum(SONGS["happy-birthday"], seconds=12))
    if name == "incipit":  # it forgives nothing, and the hum's first two notes run together
        track = ms.PitchTrack(np.outer(SONGS["happy-birthday"].pitches, [1] * 12 + [0] * 3).ravel())
    assert index.search(track)[0].melody.id == "happy-birthday"
    assert ms.evaluate(index, [ms.Query(silence, "twinkle")]).mrr < 0.1
    with pytest.raises(ms.InputError, match="No tune heard"):
        index.search(silence)


def test_a_long_typed_query_still_ranks_every_tune():
    query, index = ms.Melody(np.random.default_rng(0).integers(50, 80, 80)), ms.Index(SONGS, "hum")
    scores = index.scores(query)
    assert len(set(scores)) > 70
    assert index.align(query, SONGS[0]).score == scores[0]


def test_a_tune_must_be_in_the_part_that_is_used():
    late = ms.PitchTrack(np.append(np.full(1100, 57), hummed("twinkle").pitches))
    with pytest.raises(ms.InputError, match="No tune heard in the first 32 seconds"):
        ms.Index(SONGS, "hum").search(late)


def test_real_hums_are_found_as_the_lessons_say(real_data):
    songs, hums = ms.load_mir_qbsh(real_data / "mir-qbsh", "held-out")
    assert (len(songs), len(hums)) == (48 + 2114, 1118)
    said = {row[0]: row[1] for row in stored("warping_on_hums")["results"].rows}
    warped, hummed = ms.sweep(songs, ["dtw", "hum"], hums)
    assert [warped.mrr, hummed.mrr] == pytest.approx([said["dtw"], said["hum"]], abs=0.001)
    assert hummed.mrr >= 0.95 and hummed.top(10) >= 0.975


def test_and_from_mid_tune(real_data):
    songs, hums = ms.load_mir_qbsh(real_data / "mir-qbsh", "held-out", mid_tune=True)
    assert ms.evaluate(ms.Index(songs, "hum"), hums[::4]).mrr >= 0.92


def test_the_simulated_singer_orders_methods_as_real_ones_do(real_data):
    assert spearman(*orders(SETTINGS)) >= 0.9
