import math

import pytest
from bs4 import BeautifulSoup

import melsim_core as ms
from melsim_core.course.worksheets import KINDS, problem, write_worksheets

# What each printed rule says: the top row, the first column, and a cell.
RULES = {
    "Edit": (1, 1, lambda q, t, d, a, b: min(d + (q != t), a + 1, b + 1)),
    "Global": (-1, -1, lambda q, t, d, a, b: max(d + (1 if q == t else -1), a - 1, b - 1)),
    "Substring": (0, -1, lambda q, t, d, a, b: max(d + (1 if q == t else -1), a - 1, b - 1)),
    "Local": (0, 0, lambda q, t, d, a, b: max(d + (2 if q == t else -1), a - 1, b - 1, 0)),
    "Time": (math.inf, math.inf, lambda q, t, d, a, b: abs(int(q) - int(t)) + min(d, a, b)),
}


def value(node):
    return float(node.text.lstrip("↖↑←").replace("−", "-").replace("∞", "inf"))


def sections(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select("section")


def test_following_a_sheet_gives_its_key(tmp_path):
    sheets, keys = map(sections, write_worksheets(tmp_path, 8, kinds=list(KINDS)))
    assert len(sheets) == 8 * len(KINDS)
    for sheet, key in zip(sheets, keys, strict=True):
        along, down, rule = RULES[kind := sheet.h2.text.split()[1]]
        heads = [head.text for head in sheet.select("th")]
        tune, query = heads[1:7], heads[8:]
        H = [[0] + [along * j for j in range(1, 7)]]
        for i, q in enumerate(query, start=1):
            H.append([down * i])
            for j, t in enumerate(tune, start=1):
                H[i].append(rule(q, t, H[i - 1][j - 1], H[i - 1][j], H[i][j - 1]))
        assert [[*map(value, row.select("td"))] for row in key.select("tr")[1:]] == H
        best = {"Substring": max(H[-1]), "Local": max(map(max, H))}.get(kind, H[-1][-1])
        assert value(key.output) == value(key.select(".path")[-1]) == best
        assert sum(bool(cell.text) for cell in sheet.select("td")) == 4
        assert not sheet.output.text and not sheet.select(".path")


def test_a_seed_has_its_own_problems_however_they_are_asked_for(tmp_path):
    many = sections(write_worksheets(tmp_path, 40, kinds="edit")[1])
    assert len(set(map(str, many))) == 40
    assert sections(write_worksheets(tmp_path, seed=7)[1])[0] == many[6]
    assert all(len(list(problem(kind, 3).alignment.tracebacks())) == 1 for kind in KINDS)


@pytest.mark.parametrize(
    "bad", [{"count": 0}, {"count": 10**6}, {"seed": 1.5}, {"kinds": ["edt"]}, {"kinds": []}]
)
def test_bad_input_writes_nothing(tmp_path, bad):
    with pytest.raises(ms.InputError):
        write_worksheets(tmp_path, **bad)
    assert not list(tmp_path.iterdir())


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ms.InputError, match="another folder"):
        write_worksheets(tmp_path / "file")
