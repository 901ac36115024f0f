import pytest

import melsim_core as ms
from melsim_core.course.folder import RECORD, copy_lessons


@pytest.fixture
def folders(tmp_path):
    (tmp_path / "kit").mkdir()
    for name in "abc":
        (tmp_path / "kit" / f"{name}.ipynb").write_text("first")
    copy_lessons(tmp_path / "mine", tmp_path / "kit")
    return tmp_path / "mine", tmp_path / "kit"


def contents(folder):
    return {path.stem: path.read_text() for path in folder.glob("*.ipynb")}


def test_an_upgrade_adds_and_renews_lessons_and_leaves_edited_ones(folders):
    mine, kit = folders
    (mine / "a.ipynb").write_text("my work")
    assert copy_lessons(mine, kit) == []
    for name in "abd":
        (kit / f"{name}.ipynb").write_text("second")
    news = copy_lessons(mine, kit)
    assert [line.split()[0] for line in news] == ["Kept", "Updated", "Added"]
    copy_lessons(mine, kit)
    assert contents(mine) == {"a": "my work", "b": "second", "c": "first", "d": "second"}


@pytest.mark.parametrize("record", ["", "[1]", "{", "3"])
def test_without_its_record_it_replaces_nothing(folders, record):
    mine, kit = folders
    (mine / RECORD).write_text(record)
    (kit / "a.ipynb").write_text("second")
    (mine / "b.ipynb").unlink()
    copy_lessons(mine, kit)
    assert contents(mine) == dict.fromkeys("abc", "first")


def test_a_bad_folder(folders):
    mine, kit = folders
    for folder in kit, mine / "a.ipynb":
        with pytest.raises(ms.InputError, match="folder"):
            copy_lessons(folder, kit)
