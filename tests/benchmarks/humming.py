"""The humming benchmark, on singers that nothing was tuned on.

uv run python -m tests.benchmarks.humming [tuning]
"""

import sys
import time
from statistics import median

import melsim_core as ms
from tests.benchmarks.common import data, hums

SONGBOOK = {  # the corpus's songs that the songbook has too
    "00001": "alouette", "00002": "working-on-the-railroad", "00003": "hickory-dickory-dock",
    "00007": "skip-to-my-lou", "00008": "farmer-in-the-dell", "00010": "yankee-doodle",
    "00011": "ten-little-fingers", "00014": "twinkle", "00017": "old-macdonald",
    "00020": "happy-birthday", "00022": "frere-jacques", "00029": "jasmine-flower",
    "00030": "london-bridge", "00034": "home-sweet-home", "00036": "oh-susanna",
    "00039": "lieber-augustin", "00041": "this-old-man", "00047": "polly-wolly-doodle",
}  # fmt: skip


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return round((time.perf_counter() - start) * 1000)


def row(name, songs, queries, method="hum"):
    index = ms.Index(songs, method)
    result = ms.evaluate(index, queries)
    return [name, len(queries), result.mrr, *result.interval(), result.top(3), result.top(10)]


def main(singers):
    songs, recordings = hums(singers, recordings=True)
    paths = sorted((data() / "mir-qbsh").glob("waveFile/*/*/*.wav"))
    paths = [p for p in paths if (int(p.parent.name[-2:]) % 4 == 1) == (singers == "tuning")]
    index = ms.Index(ms.load_collection(), "hum")
    waits = [timed(lambda p: index.search(ms.read_pitch_track(p)), path) for path in paths[:20]]
    print(f"From a recording to its ranking in the default collection: {median(waits):.0f} ms")
    index = ms.Index(songs, "hum")
    waits = [timed(index.search, query.melody) for query in hums(singers)[1][::10]]
    print(f"From a pitch file to its ranking in the benchmark: {median(waits):.0f} ms")
    labels = [ms.Query(ms.read_pitch_track(path.with_suffix(".pv")), path.stem) for path in paths]
    familiar = [
        ms.Query(q.melody, SONGBOOK[q.answers[0]]) for q in recordings if q.answers[0] in SONGBOOK
    ]
    rows = [
        row("mid-tune", *hums(singers, mid_tune=True)),
        row("recordings", songs, recordings),
        row("their pitch files", songs, labels),
        row("songbook recordings, default collection", ms.load_collection(), familiar),
    ]
    print(ms.Table(["hum on", "queries", "MRR", "from", "to", "top-3", "top-10"], rows))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "held-out")
