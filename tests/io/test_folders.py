import shutil
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import melsim_core as ms
from melsim_core import limits
from melsim_core.io import folders
from melsim_core.io.load import tunes_in
from tests.io.test_midi import C_D, raw

FILES = {
    "a/song.mid": raw(C_D),
    "a/song.txt": b"These are its words, not its notes.",
    "b/song.MID": raw(C_D),
    "b/song.krn": b"**kern\n4e\n*-",
    "book.abc": b"X:1\nK:C\nCD\n\nX:2\nK:H\nC\n\nX:3\nK:C\nE",
    "broken.mid": b"not MIDI",
    "cover.jpg": b"",
    "typed.txt": b"C4 D4 E4",
    ".DS_Store": b"",
    "__MACOSX/a/._song.mid": b"",
}
IDS = ("a/song", "b/song.MID", "b/song.krn", "book/1", "book/3", "typed")


@pytest.fixture
def folder(tmp_path):
    for name, data in FILES.items():
        (path := tmp_path / "tunes" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "tunes"


@pytest.mark.parametrize("zipped", [False, True])
def test_mixed_files_load_and_the_bad_are_listed(folder, zipped, capsys):
    source, calls = shutil.make_archive(folder, "zip", folder) if zipped else folder, []
    songs = ms.load_collection(source, report=lambda *call: calls.append(call))
    assert songs.ids == IDS
    assert [tune.id for tune in songs.skipped] == [
        "a/song.txt",
        "book/2",
        "broken.mid",
        "cover.jpg",
    ]
    assert "not a readable MIDI file" in songs.skipped[2].reason
    assert "broken.mid" in capsys.readouterr().err
    assert calls == [(k + 1, 8) for k in range(8)]


def test_zips_and_links_in_a_folder(folder):
    with ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("..\\up.mid", raw(C_D))
        archive.writestr("torn.mid", b"MThd torn")
    (folder / "more.zip").write_bytes(
        (folder / "more.zip").read_bytes().replace(b"d torn", b"d worn")
    )
    (folder / "empty.zip").touch()
    (folder / "a" / "loop").symlink_to(folder)
    (folder / "gone.mid").symlink_to(folder / "nowhere")
    songs = ms.load_collection(folder)
    reasons = dict(songs.skipped)
    assert set(songs.ids) == {*IDS, "more.zip/../up"}
    assert "can't be unpacked" in reasons["more.zip/torn.mid"]
    assert "not a readable zip" in reasons["empty.zip"] and "no file" in reasons["gone.mid"]


def test_the_names_in_a_zip_from_a_mac(tmp_path):
    with ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("Fr??re.mid", raw(C_D))
    path.write_bytes(path.read_bytes().replace(b"??", "è".encode()))
    assert ms.load_collection(path).ids == ("Frère",)


def test_a_folder_with_no_tunes(tmp_path):
    with pytest.raises(ms.InputError, match="has no tune"):
        ms.load_collection(tmp_path)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "huge.mid").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(ms.InputError, match="huge.mid has over 100,000,000 bytes"):
        ms.read_melody(tmp_path / "huge.mid")


@pytest.mark.parametrize("name", ["big.zip", "big.mxl"])
def test_an_archive_past_the_limit_is_not_unpacked(tmp_path, name, monkeypatch):
    with ZipFile(tmp_path / name, "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", b"")
        archive.filelist[0].file_size = limits.UNPACKED_BYTES + 1
    monkeypatch.setattr(folders.ZipFile, "open", pytest.fail)
    with pytest.raises(ms.InputError, match=f"{name}, unpacked, has over"):
        ms.load_collection(tmp_path / name)


MANY = limits.NOTES + 1


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.mid", lambda: raw("00 903c40" + "01 3c00 00 3c40" * MANY)),
        ("a.abc", lambda: b"X:1\nK:C\n" + b"CDEF|\n" * (MANY // 4 + 1)),
        ("a.krn", lambda: b"**kern\n" + b"4c\n" * MANY),
        ("a.xml", lambda: b"<note><pitch></pitch></note>" * MANY),
    ],
)
def test_too_many_notes(name, make):
    with pytest.raises(ms.InputError, match=f"{name} has over 500,000 notes"):
        tunes_in(make(), name)


@pytest.mark.parametrize(
    ("music", "message"),
    [
        ("K:C\n" + "CDEF|\n" * 10_001, "over 40,000 notes"),
        ("P:((A99)99)99\nK:C\nP:A\nCDEF|", "over 40,000 notes"),
        ("K:C\n|:" + "CDEF|\n" * 9000 + "C:|", "repeats take a tune past the limit"),
    ],
    ids=["written", "parts", "repeats"],
)
def test_an_abc_tune_that_is_too_long_does_not_stop_the_rest(music, message):
    tunes = tunes_in(f"X:1\n{music}\n\nX:2\nK:C\nCD|".encode(), "a.abc")
    assert tunes.ids == ("a/2",) and message in tunes.skipped[0].reason
