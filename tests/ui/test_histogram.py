import numpy as np
import pytest

import melsim_core as ms
from melsim_core.ui import Histogram
from melsim_core.ui.histogram import CHARTS

SONGS = ms.load_collection("songbook")
LEARNED = ms.method("probabilistic")


def test_a_bar_moves_the_scores_the_matrix_and_the_mrr():
    widget = Histogram(SONGS, queries=30)
    before, score = widget.evaluation, widget.view.alignment.score
    widget.reshape([0] * 24 + [975])
    assert widget.bars.data["scores"] == [-10.0] * 24 + [0]  # 1 and 976 in 1,000
    assert widget.view.alignment.score < score - 20
    assert widget.evaluation == ms.evaluate(ms.Index(SONGS, widget.method), widget.queries)
    assert widget.evaluation.mrr < before.mrr - 0.3 and widget.pinned == before
    widget.reset()
    assert widget.method == LEARNED and widget.evaluation == before


@pytest.mark.parametrize("name", CHARTS)
def test_each_chart_reshapes_its_own_counts(name):
    widget = Histogram(SONGS, queries=2)
    widget.chart.value = name
    scores = widget.bars.data["scores"]
    for press, heights in (widget.flatten, 1), (widget.sharpen, 2):
        press()
        assert len(set(widget.bars.data["counts"])) == heights
        assert widget.bars.data["scores"] != scores
    old, new = vars(LEARNED.model), vars(widget.method.model)
    assert [k for k in old if not np.array_equal(old[k], new[k])] == [CHARTS[name].field]
    assert widget.picture().image("png")


def test_recounting_learns_from_the_examples_and_not_from_the_queries():
    widget = Histogram(SONGS, queries=5, examples=[ms.Query(SONGS[0][:9], SONGS.ids[0])])
    widget.recount()
    assert widget.counts.tolist() == [0] * 12 + [8] + [0] * 12


def test_bad_input_is_named_and_changes_nothing():
    widget = Histogram(SONGS, query="C4 D4 E4 C4", queries=2)
    widget.reshape([-1] * 25)
    assert "0 or more" in widget.controls.message.value and widget.method == LEARNED
    with pytest.raises(ms.InputError, match="no histograms"):
        Histogram(SONGS, "local")
