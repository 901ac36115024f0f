"""A learner moves any control in any order. Each move works, or gets a message."""

from random import Random

import ipywidgets as widgets
import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.ui.base import View
from melsim_core.ui.worker import Worker
from tests.ui.test_playground import filled

SONGS = ms.load_collection("songbook")
TYPED = ["", "C4", "C C", "C D E F G A", "*UUDRD", "60 62.5:1/3 r 65", "C4 X", "C0 G9 C0 G9", "<b>"]
MAKERS = {
    "Borders": lambda: ui.Borders("B4 A4 G4", SONGS[0]),
    "Browser": lambda: ui.Browser(SONGS),
    "Explorer": lambda: ui.Explorer(SONGS[:20], queries=3),
    "Histogram": lambda: ui.Histogram(SONGS[:20], queries=3),
    "Landscape": lambda: ui.Landscape(ui.Explorer(SONGS[:9], queries=2)),
    "NGrams": lambda: ui.NGrams(SONGS),
    "Playground": filled,
    "Recorder": lambda: ui.Recorder(SONGS, seconds=3),
    "Samples": lambda: ui.Samples(ms.evaluate(ms.Index(SONGS), ms.Singer().queries(SONGS, 50))),
    "Shortlist": lambda: ui.Shortlist(SONGS),
    "Stepper": lambda: ui.Stepper(collection=SONGS),
    "Variations": lambda: ui.Variations(SONGS[0][:9]),
} | {
    name: getattr(ui, name)
    for name in [
        "Composer",
        "Constellation",
        "Curves",
        "FamilyTree",
        "Follower",
        "Jury",
        "Keyboard",
        "Performance",
        "Ranks",
        "Recursion",
        "Repeats",
        "Themes",
    ]
}


def showing(widget):
    if not getattr(widget, "disabled", False) and widget.layout.display != "none":
        yield widget
        children = getattr(widget, "children", ())
        for child in [children[widget.selected_index]] if type(widget) is widgets.Tab else children:
            yield from showing(child)


def move(control, random):
    """Use a control as the browser would, and say what was done."""
    if isinstance(control, widgets.Button):
        for handler in control._click_handlers.callbacks:  # `click` would hide an error
            handler(control)
        return "pressed"
    if isinstance(control, widgets.Tab):
        control.selected_index = random.randrange(len(control.children))
    elif hasattr(control, "options") and control.options:
        control.index = random.randrange(len(control.options))
    elif isinstance(control, widgets.FloatSlider):
        steps = min(round((control.max - control.min) / control.step), 10**6)
        control.value = control.min + control.step * random.choice(
            [0, steps, random.randint(0, steps)]
        )
    elif isinstance(control, widgets.Checkbox):
        control.value = not control.value
    elif isinstance(control, widgets.Text):
        control.value = random.choice(TYPED)
    elif isinstance(control, View) and "chosen" in control.data and control.data.get("rows"):
        if "position" in (row := random.choice(control.data["rows"])):
            message = {"event": "choose", "details": {"position": row["position"]}}
            for handler in control._msg_callbacks.callbacks:
                handler(control, message, [])
            return "chose"
    else:
        return None
    return repr(getattr(control, "value", ""))


def wander(name, moves, seed, monkeypatch):
    """The errors other than InputError, each with the last moves before it."""
    random, done, faults, workers, start = Random(seed), [], [], set(), Worker.start

    def watched(worker, job):
        def noted(cancel):
            try:
                job(cancel)
            except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as fault:
                faults.extend([(fault, done[-6:])] * (not isinstance(fault, ms.InputError)))
                raise

        workers.add(worker)
        start(worker, noted)

    monkeypatch.setattr(Worker, "start", watched)
    panel = MAKERS[name]()
    while len(done) < moves:
        control = random.choice(list(showing(panel)))
        label = getattr(control, "description", "")
        try:
            if did := move(control, random):
                done.append((label, did))
        except Exception as fault:
            done.append((label, repr(getattr(control, "value", ""))))
            faults.append((fault, done[-6:]))
    for worker in list(workers):
        worker.stop()
        worker.wait()
    panel.picture()
    return faults


@pytest.mark.parametrize("name", MAKERS)
def test_no_order_of_moves_breaks_a_widget(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    many = name in ("Explorer", "Playground", "Stepper")
    assert wander(name, 200 if many else 15, 0, monkeypatch) == []
