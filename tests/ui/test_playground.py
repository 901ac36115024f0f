import csv
import json

import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.io.audio import wav_bytes
from melsim_core.io.export import midi_bytes
from melsim_core.search.method import METHODS
from melsim_core.ui.playground import VIEWS

SONGS = ms.load_collection("songbook")
DUET = b"""X:1\nT:<b>Duet</b>\nM:4/4\nL:1/4\nK:C
V:1 name="Flute"\ne d c d|e e e2|d d d2|e g g2|
V:2 name="Cello"\nC, G, C, G,|C, E, C,2|G, B, G,2|C, E, C,2|\n"""
TUNES = {f"tunes/{id}.mid": midi_bytes(SONGS[id]) for id in ("twinkle", "sakura", "ode-to-joy")}
TUNES |= {"tunes/duet.abc": DUET, "tunes/<i>bad.mid": b"MThd"}
QUERIES = {
    "anna.wav": wav_bytes(ms.synthesise_hum(SONGS["sakura"], seconds=5)),
    "ben.txt": b"E E F G G F E D",
    "code.txt": b"*RURURDDRDRDRD",
}
ANSWERS = {"answers.csv": b"query;tune\nanna.wav;Sakura\nben;ode-to-joy.mid\ncode;twinkle"}


def upload(page, files):
    page.upload._begin()
    for name, data in files.items():
        page.upload._store(data[:9], name)
        page.upload._store(data[9:], name)
    page.upload._end()


def filled():
    play = ui.Playground()
    for k, (page, files) in enumerate(
        [(play.tunes, TUNES), (play.takes, QUERIES), (play.answers, ANSWERS)]
    ):
        play.pages.selected_index = k
        upload(page, files)
        assert not page.message.value
    play.pages.selected_index = 3
    return play


def table(download, label):
    return list(csv.DictReader(download.files[label]()[1].decode("utf-8-sig").splitlines()))


def test_uploads_become_a_collection_and_judged_queries():
    play = filled()
    assert play.collection.ids == (
        "tunes/duet",
        "tunes/ode-to-joy",
        "tunes/sakura",
        "tunes/twinkle",
    )
    assert "&lt;i&gt;bad.mid" in play.tunes.faults.value
    assert [query.answers for query in play.queries] == [
        (id,) for id in ("tunes/sakura", "tunes/ode-to-joy", "tunes/twinkle")
    ]
    assert play.view.evaluation.mrr == 1 and play.method.name == "hum"
    assert [row["query"] for row in table(play.download, "Results (CSV)")] == [
        "anna",
        "ben",
        "code",
    ]
    assert table(play.download, "Ranking (CSV)")[0]["id"] == "tunes/sakura"
    assert "RIFF" not in json.dumps(play.takes.upload.get_state(), default=str)
    play.tunes.kit.value = "songbook"
    assert len(play.collection) == 4 + len(SONGS)
    play.reset()
    assert play.collection is SONGS and not play.takes.takes and not play.answers.given


def test_choosing_a_part_and_uploading_a_file_again():
    play = ui.Playground()
    upload(play.tunes, TUNES)
    assert [label[:8] for label, _ in play.tunes.part.options] == ["1. Flute", "2. Cello"]
    assert play.collection[0].pitches[:2].tolist() == [76, 74]
    play.tunes.part.value = 2
    assert play.collection[0].pitches[:2].tolist() == [48, 55]
    upload(play.tunes, {"tunes/duet.txt": b"C D E", "tunes/sakura.mid": midi_bytes(SONGS[5])})
    assert len(play.collection) == 5 and play.collection["tunes/sakura"] == SONGS[5]
    play.tunes.browser.choose(0)
    assert play.tunes.part.value == 2 and play.collection[0].title == "<b>Duet</b>"
    play.tunes.remove()
    assert "tunes/duet" not in play.collection.ids and "tunes/duet.txt" in play.collection.ids


def test_an_upload_stays_in_its_own_folder():
    play = ui.Playground()
    upload(play.takes, {"/a/../b.txt": b"C D E"})
    assert list(play.takes.takes) == ["a/b"]


def test_playing_marking_and_humming():
    play = ui.Playground()
    for pitch in 64, 64, 65, 67, 67, 65, 64, 62:
        play.takes._strike(pitch)
    play.takes._add_typed()
    play.pages.selected_index = 2
    assert not play.queries and play.answers.browser.tune.id == "ode-to-joy"
    play.answers.toggle()
    assert table(play.answers.download, "Answers (CSV)")[0]["tune"] == "ode-to-joy"
    play.pages.selected_index, play.views.value = 3, "Recorder"
    play.keep()
    assert [query.answers for query in play.queries] == [("ode-to-joy",), ("twinkle",)]
    play.pages.selected_index = 2
    play.answers.toggle()
    assert len(play.queries) == 1


def test_the_query_the_tune_and_the_method_go_from_view_to_view():
    play = filled()
    play.view.field.picker.value = "ben"
    play.view.choose(3)
    play.view.use(method := ms.method("substring", gap=-2))
    play.views.value = "Stepper"
    assert (play.view.query.id, play.view.tune.id) == ("ben", "tunes/twinkle")
    assert play.view.method == method
    play.view.controls.controls["method"].value = "tfidf"
    play.views.value = "Contest"
    results = {name: mrr for name, mrr, *_ in play.view.results.rows}
    assert set(results) == set(METHODS) and play.method.name == "tfidf"
    assert results["edit"] == ms.evaluate(ms.Index(play.collection, "edit"), play.queries).mrr


@pytest.mark.parametrize("make", [ui.Playground, filled], ids=["empty", "filled"])
def test_every_view_opens_and_gives_its_files(make, monkeypatch):
    monkeypatch.setattr("melsim_core.ui.playground.SIMULATED", 4)
    monkeypatch.setattr("melsim_core.ui.base.Panel.patience", 0.1)
    play = make()
    play.pages.selected_index = 3
    play.view.use("local")
    for name in VIEWS:
        play.views.value = name
        assert play.view and not play.message.value, name
        assert play.download.files["SVG"]()[1].startswith(b"<?xml")


@pytest.mark.parametrize("name", METHODS)
def test_every_method_takes_every_kind_of_query(name):
    play = filled()
    play.view.use(name)
    for view in "Explorer", "Stepper":
        play.views.value = view
        field = play.view.field if view == "Explorer" else play.view.fields["Query"]
        for query in "ben", "code", "anna":
            field.picker.value = query
            assert not field.message.value
            assert ("contour only" in play.view.notice.value) == (query == "code")
            assert bool(play.view.detail.staves[0].data.get("svg")) == (query != "code")


def test_it_opens_on_paths(tmp_path):
    for name, data in (TUNES | {"ben.txt": QUERIES["ben.txt"]} | ANSWERS).items():
        (path := tmp_path / name.replace("<i>", "")).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    play = ui.Playground(tmp_path / "tunes", tmp_path / "ben.txt", tmp_path / "answers.csv")
    assert [query.answers for query in play.queries] == [("ode-to-joy",)]
    with pytest.raises(ms.InputError, match="no file or folder"):
        ui.Playground(tmp_path / "gone")
