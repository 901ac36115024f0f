"""How fast folders of MIDI load and large inputs are refused: python -m tests.benchmarks.loading

Each time is the best of three (for 10,000 files, of one), on the clock and as CPU time.
"""

import shutil
import time
import wave
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

import melsim_core as ms
from melsim_core import limits
from tests.benchmarks.parts import as_midi, band
from tests.io.test_midi import raw


def timed(task, tries=3):
    runs = []
    for _ in range(tries):
        clock, cpu = time.perf_counter(), time.process_time()
        task()
        runs.append((time.perf_counter() - clock, time.process_time() - cpu))
    return [min(times) for times in zip(*runs, strict=True)]


def arrangement(tune, random):
    """The tune with two bands' accompaniments, played ten times through."""
    parts = [np.array(part) for part in band(tune, random)[1] + band(tune, random)[1][1:]]
    verse = np.array([1, 1, 0]) * (max(part[:, 1].max() for part in parts) // 4 * 4 + 4)
    return [np.concatenate([part + k * verse for k in range(10)]) for part in parts]


def folders(top):
    """Folders and zips that cycle through 50 Essen tunes, alone or arranged."""
    random, tunes = Random(0), ms.load_collection("essen")[::170]
    kinds = {
        "tunes": [band(tune, random)[1][:1] for tune in tunes],
        "arrangements": [arrangement(tune, random) for tune in tunes],
    }
    for kind, pieces in kinds.items():
        files = [as_midi(parts) for parts in pieces]
        notes = sum(len(part) for parts in pieces for part in parts) // len(pieces)
        for count in 1000, 10_000:
            (folder := top / f"{kind}{count}").mkdir()
            for k in range(count):
                (folder / f"{k}.mid").write_bytes(files[k % len(files)])
            yield f"{count:,} {kind} of {notes:,} notes", folder, count
            if count == 1000:
                yield "the same, zipped", shutil.make_archive(folder, "zip", folder), count


def oversized(top):
    """Files with too many notes are nearly as large as a file may be, which is the worst case."""
    size = limits.FILE_BYTES - 100
    files = {
        "bytes.mid": lambda: bytes(limits.FILE_BYTES + 1),
        "notes.mid": lambda: raw("00 903c40" + "013c00003c40" * (size // 6)),
        "notes.abc": lambda: b"X:1\nK:C\n" + b"CDEF|\n" * (size // 6),
        "notes.krn": lambda: b"**kern\n" + b"4c\n" * (size // 3),
        "notes.xml": lambda: b"<note><pitch></pitch></note>" * (size // 28),
        "notes.txt": lambda: b"C4 " * (size // 3),
        "notes.csv": lambda: b"pitch,duration\n" + b"60,1\n" * (size // 5),
    }
    for name, make in files.items():
        (top / name).write_bytes(make())
        yield name, partial(ms.read_melody, top / name)
        (top / name).unlink()
    for name in "unpacked.zip", "unpacked.mxl":
        with ZipFile(top / name, "w", ZIP_DEFLATED) as archive:
            archive.writestr("a.xml", b"")
            archive.filelist[0].file_size = limits.UNPACKED_BYTES + 1
        yield name, partial(ms.load_collection, top / name)
    with wave.open(str(top / "long.wav"), "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 16000 * (limits.AUDIO_SECONDS + 1)))
    yield "long.wav", partial(ms.read_pitch_track, top / "long.wav")
    long = ms.Melody([60] * (int(limits.MATRIX_CELLS**0.5) + 9))
    yield "a matrix", partial(ms.method("local").align, long, long)


def refuse(task):
    try:
        task()
    except ms.InputError:
        return
    raise AssertionError("It was not refused.")


def load(source, count):
    assert len(ms.load_collection(source, report=lambda *_: None)) == count


def main():
    with TemporaryDirectory() as top:
        rows = [[name, *timed(partial(refuse, task))] for name, task in oversized(Path(top))]
        print(ms.Table(["refused", "seconds", "CPU seconds"], rows), flush=True)
        rows = [
            [name, *timed(partial(load, source, count), 3 if count == 1000 else 1)]
            for name, source, count in folders(Path(top))
        ]
        print(ms.Table(["loaded", "seconds", "CPU seconds"], rows))


if __name__ == "__main__":
    main()
