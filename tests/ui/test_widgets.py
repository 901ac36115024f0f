"""Each control, moved from Python. The browser tests check what is drawn."""

from dataclasses import replace
from itertools import permutations
from threading import Event

import numpy as np
import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.course.exercises import aligning
from melsim_core.search.method import METHODS
from melsim_core.ui.controls import MethodControls
from melsim_core.ui.explorer import FIRST_TAKE
from melsim_core.ui.quiz import judge
from melsim_core.ui.sound import laid_over
from melsim_core.ui.tables import recursive_calls

SONGS = ms.load_collection("songbook")


def aligned(name, query, tune):
    return ms.Index(SONGS, name).align(query, tune)


@pytest.mark.parametrize("name", METHODS)
def test_every_option_of_every_method_moves_the_explorer(name):
    explorer = ui.Explorer(SONGS[:9], queries=6)
    controls = explorer.controls.controls
    controls["method"].value = name
    expected = ms.method(name)
    for option, declared in expected.declared.items():
        if option in expected.idle:
            continue
        if declared.slider:
            value = controls[option].value = round(controls[option].max - declared.slider[2], 6)
        elif declared.choices:
            value = controls[f"{option} choice"].value = declared.choices[-1]
        else:
            continue
        expected = expected.replace(**{option: value})
        assert (explorer.method, explorer.controls.message.value) == (expected, "")
    namespace = {"ms": ms, "songs": SONGS[:9]}
    *setup, last = explorer.code.splitlines()
    exec("\n".join(setup), namespace)
    assert explorer.evaluation.ranks == eval(last, namespace).ranks
    assert explorer.scores.data["mrr"] == explorer.evaluation.mrr
    assert explorer._repr_mimebundle_()[0]["image/png"]


def test_every_singer_control_moves_the_query_and_the_query_set():
    explorer, singer = ui.Explorer(SONGS, queries=10), ms.Singer()
    for name, control in explorer.singing.controls.items():
        control.value = control.max
        singer = replace(singer, **{name: control.max})
        assert explorer.query == singer.sing(SONGS[0], FIRST_TAKE, start=0)
        assert list(explorer.evaluation.queries) == singer.queries(SONGS, 10)
    explorer.reset()
    assert explorer.singer == ms.Singer()


def test_the_ranking_is_busy_during_a_search_and_a_click_starts_none():
    explorer, states = ui.Explorer(ms.load_collection("songbook"), queries=2), []
    explorer.ranking.observe(lambda change: states.append(change["new"]), "busy")
    explorer.choose(5)
    assert not states and explorer.tune.id == explorer.collection.ids[5]
    explorer.singing.controls["pitch"].value = 0.5
    assert states == [True, False]


def test_the_controls_go_from_any_method_to_any_other():
    used = []
    controls = MethodControls(ms.method("local"), used.append)
    menu = controls.controls["method"]
    for first, second in permutations(METHODS, 2):
        menu.value = first
        menu.value = second
        assert (used[-1], controls.message.value) == (ms.method(second), "")
    menu.value = "local"
    controls.controls["pitch"].value = "contour"
    assert used[-1] == ms.method("local", features="contour")


def test_a_slow_search_gives_way_to_the_next_input(monkeypatch):
    songs = ms.load_collection()[:300]
    explorer, shown = ui.Explorer(songs, "hmm", queries=2), []
    first, begun, scores = explorer.evaluation.method, Event(), METHODS["hmm"].scores

    def endless(method, *arguments, **options):
        while method.options["pitch"] == 5:
            begun.set()
            scores(method, *arguments, **options)
        return scores(method, *arguments, **options)

    monkeypatch.setattr(METHODS["hmm"], "scores", endless)
    explorer.ranking.observe(lambda change: shown.append(change["new"]), "data")
    explorer.controls.controls["pitch"].value = 5
    assert begun.wait(60) and explorer.ranking.busy and not shown
    explorer.controls.controls["pitch"].value = 2
    assert explorer.evaluation.method == first.replace(pitch=2)
    assert len(shown) == 1 and not explorer.ranking.busy
    expected = ui.Explorer(songs, first.replace(pitch=2), queries=2)
    assert shown == [expected.ranking.data] and explorer.view.data == expected.view.data


def test_the_explorer_keeps_its_picture_after_a_bad_input():
    explorer = ui.Explorer(SONGS, queries=5)
    before, mrr = explorer.ranking.data, explorer.evaluation.mrr
    for typed, message in ("C4 X", "not a note"), ("C4", "one note"), ("", "no notes"):
        explorer.field.text.value = typed
        assert message in explorer.field.message.value
    explorer.controls.controls["pitch"].value = "(none)"
    assert "Give one feature" in explorer.controls.message.value
    assert explorer.controls.controls["pitch"].value == "interval"
    assert (explorer.ranking.data, explorer.evaluation.mrr) == (before, mrr)


def test_the_explorer_opens_on_a_query_that_can_be_searched():
    silent, good = ms.Query(ms.PitchTrack([0] * 99), "twinkle"), ms.Query(SONGS[0][:9], "twinkle")
    assert ui.Explorer(SONGS, queries=[silent, good]).query is good
    with pytest.raises(ms.InputError, match="No tune heard"):
        ui.Explorer(SONGS, queries=[silent])


def test_the_right_answer_is_listed_however_low_it_comes():
    query = ms.Query(SONGS["ode-to-joy"][:12], "sakura")
    explorer = ui.Explorer(SONGS, queries=[query])
    last = explorer.ranking.data["rows"][-1]
    assert (last["title"], last["right"]) == ("Sakura", True)
    assert last["rank"] == str(explorer.evaluation.ranks[0])


def test_a_pin_holds_even_if_a_control_moves_at_once():
    explorer = ui.Explorer(SONGS, queries=50)
    explorer.pin()
    explorer.use("edit")
    assert explorer.evaluation.method.name == "edit"
    assert explorer.pinned.method.name == "local"
    assert explorer.scores.data["change"]["fell"] > 20


def test_a_learners_function_in_the_stepper_and_the_explorer():
    def no_border(query, tune):
        return [[0] * (len(tune) + 1), *aligning.edit_distance(query, tune)[1:]]

    stepper = ui.Stepper("C D", "C E", ms.method("edit", features="pitch", function=no_border))
    yours = [[cell["yours"] for cell in row] for row in stepper.view.patch["cells"]]
    assert yours == [[None, 0, 0], [None] * 3, [None] * 3]
    own = ui.Explorer(SONGS[:9], ms.method("substring", function=aligning.substring), queries=4)
    own.controls.controls["deletion"].value = -3
    kit = ms.Index(SONGS[:9], ms.method("substring", deletion=-3))
    assert own.evaluation.ranks == ms.evaluate(kit, own.queries).ranks
    assert "function=substring" in own.code


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(("query", "tune"), [("C", "C"), ("C D E F G", "C"), ("C", "C D E F G")])
def test_the_stepper_takes_the_smallest_melodies(name, query, tune):
    stepper = ui.Stepper(query, tune, name, collection=SONGS)
    assert stepper.alignment.score == aligned(name, stepper.query, stepper.tune).score
    assert stepper._repr_mimebundle_()[0]["image/png"]


@pytest.mark.parametrize("name", METHODS)
def test_the_stepper_takes_an_empty_melody(name):
    for pair in (ms.Melody([]), SONGS[0][:4]), (SONGS[0][:4], ms.Melody([])):
        stepper = ui.Stepper(*pair, name, collection=SONGS)
        assert stepper.alignment.score == aligned(name, *pair).score


def test_cells_that_no_path_reaches_do_not_flatten_the_heat_map():
    tune = ms.load_collection("songbook")["twinkle"]
    heat = ui.Stepper(tune[:18], tune, "hmm", at=None).view.data["heat"]
    assert len(set(np.frombuffer(heat["pixels"], np.uint32))) > 50


def test_a_long_piece_sends_the_browser_only_a_little():
    piece = ms.Melody(np.random.default_rng(0).integers(55, 75, 3000))
    view = ui.Stepper(piece, piece[::-1], "edit", at=None).view
    assert len(view.data["heat"]["pixels"]) <= 4 * 160 * 400
    view.cell = [1000, 2000]
    cells, top, left = (view.patch[key] for key in ("cells", "top", "left"))
    assert len(cells) * len(cells[0]) < 400
    assert cells[1000 - top][2000 - left]["value"] == view.alignment.matrix[1000, 2000]


@pytest.mark.parametrize(
    ("cell", "value", "direction", "right", "reason"),
    [
        ((2, 4), "2", "diagonal", True, "match: 1 + 1 = 2"),
        ((2, 1), "−2,0", "above", True, "It is a tie"),
        ((0, 3), "0", "start", True, "starting afresh"),
        ((2, 4), "2", "left", False, "The value is right, but"),
        ((2, 4), "-1", "above", False, "the highest wins"),
        ((2, 4), "0", "diagonal", False, "Check the sum"),
        ((2, 0), "-2", "left", False, "cannot be reached from the left"),
        ((2, 4), "two", "left", False, "as a number"),
    ],
)
def test_predictions(cell, value, direction, right, reason):
    verdict = judge(ui.Stepper().alignment, cell, value, direction)
    assert verdict[0] == right and reason in verdict[1]


def test_playing_together_moves_the_query_into_the_tunes_key_and_time():
    query, tune = (
        [[0, 1, 65], [1, 1, 68], [2, 1, 69]],
        [[9, 1, 50], [10, 2, 60], [12, 2, 62], [14, 1, 64]],
    )
    assert laid_over(query, tune, [(0, 1), (1, 2), (2, 3)]) == [
        [10, 2, 60],
        [12, 2, 63],
        [14, 1, 64],
    ]


def test_the_landscape_follows_its_axes_and_the_explorer():
    explorer = ui.Explorer(SONGS, queries=20)
    landscape = ui.Landscape(explorer)
    assert len(landscape.results) == 64
    explorer.use("edit")
    landscape.along.value = "reach"
    assert {(r.method.name, r.method.options["reach"]) for r in landscape.results} == {
        ("edit", reach) for reach in range(1, 9)
    }
    explorer.singing.controls["pitch"].value = 0.5
    landscape.choose(10)
    assert explorer.evaluation.ranks == landscape.results[10].ranks
    with pytest.raises(ms.InputError, match="two axes"):
        ui.Landscape(explorer, reach=[1])


def test_the_keyboard():
    keyboard = ui.Keyboard("C4")
    keyboard.beats.value = 0.5
    keyboard.strike(69)
    assert keyboard.melody == ms.parse_melody("C4 A4:0.5")
    assert [row[-1].text for row in keyboard.table.rows] == ["A4", "69", "440", "+9", "0.5"]
    keyboard.children[1].children[1].click()
    assert keyboard.melody == ms.parse_melody("C4")


@pytest.mark.parametrize(
    ("settings", "changed"),
    [
        ({"transpose": -5}, {"pitch": 7}),
        ({"speed": 2}, {"ioi": 7}),
        ({"note": 5, "off": 1}, {"pitch": 1, "interval": 2, "diatonic": 2, "contour": 1}),
        ({"stretch": 2}, {"ioi": 1, "ioi_ratio": 2, "log_ioi_ratio": 2}),
    ],
)
def test_variations(settings, changed):
    widget = ui.Variations(SONGS["twinkle"][:7])
    for name, value in ({"transpose": 0} | settings).items():
        widget.sliders.controls[name].value = value
    assert {name: count for name, count in widget.changed.items() if count} == changed


def test_the_call_counts_are_those_of_the_real_recursion():
    calls = np.zeros((5, 7), int)

    def distance(i, j):
        calls[i, j] += 1
        if i and j:
            distance(i - 1, j - 1), distance(i - 1, j), distance(i, j - 1)

    distance(4, 6)
    assert recursive_calls(4, 6).tolist() == calls.tolist()
    widget = ui.Recursion()
    widget.sliders.controls["m"].value = 4
    assert f"{calls.sum():,} times" in repr(widget)


def test_borders():
    widget, scores = ui.Borders("B4 B4 A4 G4 E4", "C4 D4 A4 G4 E4 C4"), {}
    for name in "local", "substring", "global":
        widget.choice.value = name
        scores[name] = widget.alignment.score
    assert scores == {"global": 0, "substring": 1, "local": 3}


def test_samples_narrow_with_more_queries():
    result = ms.evaluate(ms.Index(SONGS), ms.Singer().scaled(3).queries(SONGS, 200))
    widget, widths = ui.Samples(result), []
    for count in 40, 160:
        widget.sliders.controls["count"].value = count
        widths.append(np.mean([each.high - each.low for each in widget.chart.ranges]))
    assert widths[0] / widths[1] == pytest.approx(2, rel=0.1)


def test_the_browser_finds_and_turns_pages():
    browser = ui.Browser(SONGS, "europe")
    browser._turns[1].click()
    assert [row["title"] for row in browser.list.data["rows"]] == list(
        SONGS.find("europe").titles[8:16]
    )
    browser.text.value = "nothing like it"
    assert "No title" in repr(browser)
    browser.text.value = "SAKURA"
    assert browser.tune == SONGS["sakura"]
