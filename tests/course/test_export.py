"""What an export refuses. tests/browser/test_export.py opens one."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import melsim_core as ms
from melsim_core.course.export import export_site


def lesson(folder, code):
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), folder / "a.ipynb")


def test_it_renews_its_own_pages_but_not_from_a_lesson_that_fails(tmp_path):
    for code in "print(6 * 7)", "print('<' * 3)":
        lesson(tmp_path, code)
        front = export_site(tmp_path / "site", tmp_path)
    lesson(tmp_path, "1 / 0")
    with pytest.raises(ms.InputError, match="(?s)a.ipynb does not run.*ZeroDivisionError"):
        export_site(tmp_path / "site", tmp_path)
    assert "<pre>&lt;&lt;&lt;" in front.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["index.html", "a.html", "site.css"])
def test_it_replaces_no_file_of_the_users(tmp_path, name):
    lesson(tmp_path, "")
    (tmp_path / name).write_text("mine")
    with pytest.raises(ms.InputError, match=f"{name} is not from an earlier export"):
        export_site(tmp_path, tmp_path)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("text", [None, "", "[]", "{}", '{"nbformat": 4}'])
def test_a_folder_with_no_notebook_or_a_damaged_one(tmp_path, text):
    if text is not None:
        (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(ms.InputError, match="notebook"):
        export_site(tmp_path / "site", tmp_path)


def test_a_broken_formula_is_named(tmp_path):
    nbformat.write(new_notebook(cells=[new_markdown_cell(r"$\frac{$")]), tmp_path / "a.ipynb")
    with pytest.raises(ms.InputError, match=r"a.ipynb: The formula \$\\frac\{\$"):
        export_site(tmp_path / "site", tmp_path)
