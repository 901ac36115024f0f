import subprocess
import sys
import tomllib
from fractions import Fraction
from itertools import combinations

import music21
import numpy as np
import pytest

import melsim_core as ms
from melsim_core.bundled import DATA
from melsim_core.io import cache, corpora
from melsim_core.io.abc_file import typing_fault

BOOK = tomllib.loads((DATA / "songbook.toml").read_text(encoding="utf-8"))["tune"]


@pytest.mark.parametrize(
    ("name", "written"), [("essen", 8462), ("oneills", 2009), ("ryans", 1059), ("airds", 1180)]
)
def test_every_tune_is_read_or_counted(name, written):
    tunes = ms.load_collection(name)
    assert len(tunes) + len(tunes.skipped) == written
    assert len(tunes.skipped) < 10
    assert all(tunes.titles) and all(tunes.origins)


def test_no_corpus_has_a_mistyped_key():
    for name in "oneills", "ryans", "airds":
        assert not [id for id, text in corpora.corpus_texts(name) if "K:" in typing_fault(text)[:2]]
    galway_tom = ms.load_collection("oneills")["oneills/0732-0758_mh/745"]
    assert ms.format_melody(galway_tom[:3]) == "D5:0.5 E5:0.5 F#5:0.5"


def test_the_default_and_all():
    songs = ms.load_collection()
    assert songs.ids == ms.load_collection("songbook").ids + ms.load_collection("Essen").ids
    assert len(ms.load_collection("all")) > 12_000
    assert songs["essen/han1/1"].origin == "China, Shaanxi, Zizhou"
    assert songs.find("Funü ziyou ge")
    with pytest.raises(ms.InputError, match="Did you mean 'essen'"):
        ms.load_collection("esen")


def test_essen_agrees_with_music21s_own_parser():
    essen = ms.load_collection("essen")
    for id, text in corpora.corpus_texts("essen")[::211]:
        score = music21.converter.parse(f"%abc-2.1\n{text}", format="abc").stripTies()
        expected = [(note.pitch.midi, note.quarterLength) for note in score.flatten().notes]
        assert list(zip(essen[id].pitches, essen[id].durations, strict=True)) == expected, id


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MELSIM_CACHE", str(tmp_path))
    return tmp_path


def test_the_cache_is_used_and_a_damaged_one_is_rebuilt(folder):
    songs = ms.load_collection("ryans")[:50]
    cache.cached("key", lambda: songs)
    again = cache.cached("key", pytest.fail)
    assert (list(again), again.labels) == (list(songs), songs.labels)
    whole = (folder / "key.npz").read_bytes()
    for damaged in b"", whole[: len(whole) // 2], whole[:999] + b"\xff" * 8 + whole[1007:]:
        (folder / "key.npz").write_bytes(damaged)
        assert list(cache.cached("key", lambda: songs)) == list(songs)
        assert list(cache.cached("key", pytest.fail)) == list(songs)


def test_an_interrupted_build_leaves_nothing_behind(folder, monkeypatch):
    def interrupted(path, **arrays):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cache.cached("key", lambda: ms.load_collection("songbook"))
    assert not list(folder.iterdir())


def test_a_cache_that_cannot_be_written_is_done_without(folder, monkeypatch, capsys):
    (folder / "file").touch()
    monkeypatch.setenv("MELSIM_CACHE", str(folder / "file" / "inside"))
    assert cache.cached("key", lambda: ms.load_collection("songbook"))
    assert "MELSIM_CACHE" in capsys.readouterr().err


def test_two_processes_build_one_cache_at_once(folder):
    command = [sys.executable, "-c", "import melsim_core as ms; print(ms.load_collection('ryans'))"]
    builders = [subprocess.Popen(command, stdout=-1, stderr=-1, encoding="utf-8") for _ in range(2)]
    results = [builder.communicate() for builder in builders]
    later = subprocess.run(command, capture_output=True, text=True)
    assert results[0][0] == results[1][0] == later.stdout
    assert "1,054 tunes" in later.stdout and "5 more could not be read" in later.stdout
    assert any("Reading ryans" in progress for _, progress in results) and not later.stderr
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("entry", BOOK, ids=lambda entry: entry["id"])
def test_songbook_bars_add_up(entry):
    full = 4 * Fraction(entry["metre"])
    bars = [bar.split() for bar in entry["notes"].split("|") if bar.strip()]
    first, *middle, last = (sum(Fraction(n.partition(":")[2] or 1) for n in bar) for bar in bars)
    assert set(middle) == {full}
    assert first <= full and last in (full, full - first)
    assert entry["origin"] and entry["source"]


def test_the_songbook_is_wide_and_has_no_twins():
    songs = ms.load_collection("songbook")
    assert len(songs) == len(BOOK) >= 60
    assert len({origin.split(",")[0] for origin in songs.origins}) >= 5
    assert {
        "Twinkle Twinkle Little Star", "Happy Birthday", "Frère Jacques", "London Bridge",
        "Old MacDonald", "This Old Man", "Oh Susanna", "Jasmine Flower",
    } <= set(songs.titles)  # fmt: skip
    assert all(a != b for a, b in combinations((ms.represent(tune[:16]) for tune in songs), 2))


def test_your_own_songbook(tmp_path, capsys):
    text = '[[Tune]]\r\nTitle = "Mine"\r\nnotes = "C D E"\r\n\r\n[[tunes]]\r\nnotes = "C H"\r\n'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig", newline="")
    songs = ms.load_collection(tmp_path / "mine.toml")
    assert (songs["Mine"], songs.skipped[0].id) == (ms.Melody([60, 62, 64]), "mine-2")
    assert "'H'" in capsys.readouterr().err
