"""Melodies, tables and figures on their way out."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest
import symusic
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core import ui
from melsim_core.io.export import midi_bytes
from tests.melodies import melodies

TITLES = ["=1+1", "<b>x</b>", "$\\frac$ 5$", "+1;-2", "@a,\n=b", "Frère 桜"]
TUNES = ms.Collection(ms.Melody([60, 62 + k, 64], title=title) for k, title in enumerate(TITLES))


@given(melodies(least=1))
def test_another_library_reads_our_midi(tune):
    notes = symusic.Score.from_midi(midi_bytes(tune), ttype="quarter").tracks[0].notes
    assert [note.pitch for note in notes] == np.round(tune.pitches).tolist()
    assert [note.time for note in notes] == pytest.approx(tune.onsets, abs=0.002)
    assert [note.duration for note in notes] == pytest.approx(tune.durations, abs=0.002)


@pytest.mark.parametrize("tune", [TUNES[0], TUNES[1], TUNES[5]], ids=range(3))
def test_midi_keeps_its_title(tune, tmp_path):
    ms.write_midi(tune, tmp_path / "a.mid")
    assert ms.read_melody(tmp_path / "a.mid") == tune
    assert ms.list_parts(tmp_path / "a.mid").rows[0][1] == tune.title


@given(st.text('=+-@;, "\t\na1', max_size=8), st.sampled_from(",;"))
def test_no_cell_is_a_formula_however_a_spreadsheet_splits_it(title, separator):
    text = ms.Table(["title"], [[title]]).csv()
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip()[:1] in tuple("=+-@")]


def test_results_as_csv_pandas_and_html(tmp_path):
    hits = ms.Index(TUNES, "edit").search(TUNES[0])
    table = ms.as_table(hits)
    table.to_csv(tmp_path / "hits.csv")
    rows = list(csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["score"]) for row in rows] == [hit.score for hit in hits]
    assert [row["title"] for row in rows[:2]] == ["'=1+1", "<b>x</b>"]
    assert table.to_pandas()["title"].tolist() == TITLES
    assert "<b>" not in table._repr_html_()
    result = ms.evaluate(ms.Index(TUNES, "edit"), [ms.Query(TUNES[0], TUNES.ids[1])])
    assert ms.as_table(result).rows[0][2:] == [2, 6, pytest.approx(result.mrr)]


def test_titles_are_text_in_figures(tmp_path):
    for widget in ui.Player(*TUNES), ui.Browser(TUNES), ui.Explorer(TUNES, queries=2):
        widget.picture().save(tmp_path / "a.SVG")
        tags = {
            node.tag.rpartition("}")[2] for node in ElementTree.parse(tmp_path / "a.SVG").iter()
        }
        assert "svg" in tags and "b" not in tags
    widget.picture().save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ms.InputError, match="svg, png"):
        widget.picture().save(tmp_path / "a.gif")
    with pytest.raises(ms.InputError, match="cannot be written"):
        widget.picture().save(tmp_path / "no" / "a.png")
