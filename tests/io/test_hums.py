import json

import numpy as np
import pytest

import melsim_core as ms
from melsim_core import cli, ui
from melsim_core.bundled import DATA
from melsim_core.io.audio import wav_bytes
from tests.io.test_midi import write

SONG = ms.load_collection("songbook")["greensleeves"]


@pytest.fixture
def corpus(tmp_path):
    """A corpus of one song and two singers, as unpacking leaves it."""
    root = tmp_path / "MIR-QBSH-corpus"
    root.mkdir()
    notes = zip(SONG.onsets, SONG.onsets + SONG.durations, SONG.pitches.tolist(), strict=True)
    write(root / "midiFile" / "00001.mid", list(notes))
    (root / "songList.txt").write_bytes("00001\t-\t小星星\t2\r\n".encode("big5"))
    for number in 1, 3:
        folder = root / "waveFile" / "year2009" / f"person0000{number}"
        folder.mkdir(parents=True)
        sound = ms.synthesise_hum(SONG, number)
        (folder / "00001.wav").write_bytes(wav_bytes(sound))
        np.savetxt(folder / "00001.pv", np.nan_to_num(ms.track_pitch(sound).pitches))
    (folder / "00002.pv").write_text("60\n")
    return tmp_path


def test_the_loader(corpus, capsys):
    songs, hums = ms.load_mir_qbsh(corpus)
    assert (songs[0], songs[0].title, len(hums)) == (SONG, "小星星", 2)
    assert "no song 00002" in capsys.readouterr().err
    assert len(ms.load_mir_qbsh(corpus, "tuning", recordings=True).queries) == 1
    longer = ms.load_mir_qbsh(corpus, mid_tune=True).collection[0]
    assert ms.represent(longer[:24]) == ms.represent(ms.load_collection("essen")[1][:24])
    assert ms.represent(longer[24:], "pitch+ioi") == ms.represent(SONG, "pitch+ioi")
    with pytest.raises(ms.InputError, match="no midiFile folder"):
        ms.load_mir_qbsh(corpus / "MIR-QBSH-corpus" / "waveFile")


def test_the_explorer_and_the_command_take_real_hums(corpus, capsys):
    songs, hums = ms.load_mir_qbsh(corpus)
    explorer = ui.Explorer(songs, "hum", queries=hums)
    assert (explorer.evaluation.mrr, explorer.evaluation.extent) == (1, "2 sung queries")
    explorer.use("local")
    assert explorer.view.down.notes == hums[0].melody.notes
    assert cli.main(["evaluate", "--hums", str(corpus), "-m", "hum", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"]["rows"][0]["MRR"] == 1
    assert cli.main(["search", str(next(corpus.rglob("*.wav"))), "-c", "songbook"]) == 0
    assert "Greensleeves" in capsys.readouterr().out.splitlines()[1]


def test_the_stored_lecture_tables_are_what_their_command_gives(real_data, capsys):
    hums = ["--hums", str(real_data / "mir-qbsh"), "--singers", "held-out"]
    assert cli.main(["evaluate", *hums, "--lecture", "--json"]) == 0
    stored = json.loads((DATA / "lecture_on_hums.json").read_text(encoding="utf-8"))
    for name, table in json.loads(capsys.readouterr().out).items():
        assert table["rows"] == [pytest.approx(row) for row in stored[name]["rows"]]
