import gzip
import hashlib
import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

import melsim_core as ms
from melsim_core.io import mtc

FEATURES = {
    "midipitch": [67, 69, 71],
    "duration_frac": ["1/2", "1/3", "2"],
    "onsettick": [0, 6, 8],  # six to a beat, with a rest after the first note
    "beatstrength": [1, 0.25, 0.5],
    "phrasepos": [0, 0.75, 1],
}
TUNES = [
    {"id": "a", "tunefamily": "Een_lied_1", "features": FEATURES},
    {"id": "b", "tunefamily": "", "features": FEATURES | {"beatstrength": [None] * 3}},
]
LINES = "".join(json.dumps(tune) + "\n" for tune in TUNES).encode()
PACKED = gzip.compress(LINES)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A file that a loopback server offers in place of the real set."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(mtc, "URL", f"http://127.0.0.1:{server.server_port}/set.gz")
        monkeypatch.setattr(mtc, "SHA256", hashlib.sha256(PACKED).hexdigest())
        monkeypatch.setenv("MELSIM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "set.gz"
        server.shutdown()


def test_it_is_downloaded_once_and_names_its_licence(served, capsys):
    served.write_bytes(PACKED)
    assert ms.load_collection("mtc-ann").ids == ("a", "b")
    assert "CC BY-NC-SA 3.0" in capsys.readouterr().err
    served.unlink()
    assert mtc.load_mtc().ids == ("a", "b")


@pytest.mark.parametrize(("content", "cause"), [(None, "404"), (PACKED[:-9], "SHA256")])
def test_a_failed_download_is_explained_and_not_kept(served, content, cause):
    if content:
        served.write_bytes(content)
    with pytest.raises(ms.InputError, match=f"(?s){cause}.*give load_collection its path"):
        mtc.load_mtc()
    assert not list(served.parent.glob("cache/*"))


@pytest.mark.parametrize(
    "content", [PACKED, LINES, b"\xef\xbb\xbf" + LINES + b"\r\n", LINES.decode().encode("utf-16")]
)
@pytest.mark.parametrize("name", ["set.jsonl.gz", "set.jsonl"])
def test_a_path_works_packed_or_not(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    metred, free = ms.load_collection(tmp_path / name)
    assert metred == ms.Melody([67, 69, 71], [1 / 2, 1 / 3, 2], [0, 1, 4 / 3])
    assert (metred.title, free.title) == ("Een lied 1", "b")
    assert (metred.beat_strengths.tolist(), free.beat_strengths) == ([1, 0.25, 0.5], None)
    assert free.phrase_positions.tolist() == [0, 0.75, 1]


def test_a_bad_line_is_skipped_and_a_cut_file_refused(tmp_path):
    path = tmp_path / "set.jsonl.gz"
    path.write_bytes(LINES + b'{"id": "c"}\n[1]\n{"features": []}\n' + b"[" * 9999)
    tunes = ms.load_collection(path)
    assert (len(tunes), [tune.id for tune in tunes.skipped]) == (
        2,
        [f"line {k}" for k in range(3, 7)],
    )
    path.write_bytes(PACKED[:-20])
    with pytest.raises(ms.InputError, match="damaged"):
        ms.load_collection(path)


def test_the_real_set_has_the_checksum_that_the_download_expects(real_data):
    path = real_data / "mtc-ann" / mtc.NAME
    assert hashlib.sha256(path.read_bytes()).hexdigest() == mtc.SHA256
    tunes = ms.load_collection(path)
    assert (len(tunes), len(set(tunes.titles)), tunes.skipped) == (360, 26, ())
