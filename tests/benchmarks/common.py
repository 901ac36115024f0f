"""What the benchmarks share."""

import os
import sys
from pathlib import Path

import melsim_core as ms


def data():
    if not os.environ.get("MELSIM_TEST_DATA"):
        sys.exit("Skipped: MELSIM_TEST_DATA does not name the folder of real data.")
    return Path(os.environ["MELSIM_TEST_DATA"])


def hums(singers="held-out", **options):
    return ms.load_mir_qbsh(data() / "mir-qbsh", singers, **options)
