import numpy as np
import pytest

import melsim_core as ms
from melsim_core import ui
from melsim_core.search.methods.hmm import ERRORS

SONGS = ms.load_collection("songbook")
GROUPS = {"first": SONGS[:20], "second": SONGS[20:40]}
HELD_OUT = {"first": SONGS[40:45], "second": SONGS[45:55]}


def test_every_control_of_the_performance():
    widget = ui.Performance()
    opening = repr(widget)
    assert [remark.kind for remark in widget.account.remarks] == ["pitch", "modulation", "deletion"]
    for name in ERRORS:
        widget.controls.controls[name].value = 9
        expected = ms.Account(widget.account.query, SONGS["twinkle"], ms.method("hmm", **{name: 9}))
        assert widget.account.trellis.matrix.tolist() == expected.trellis.matrix.tolist()
        widget.controls.controls[name].value = 1
    widget.fields["tune"].picker.value = "happy-birthday"
    assert widget.account.tune.id == "happy-birthday" and "Planted" in widget.view.data["truth"]
    widget.fields["query"].text.value = "C4 D4 E4"
    assert len(widget.view.data["sung"]) == 3 and not widget.view.data["truth"]
    widget.fields["query"].text.value = "C4 H9"
    assert widget.fields["query"].message.value and len(widget.account.query) == 3
    widget.reset()
    assert repr(widget) == opening and widget._repr_mimebundle_()[0]["image/png"]


def test_the_tune_is_laid_under_a_faultless_singer():
    tune = SONGS["amazing-grace"]
    data = ui.Performance(tune[3:15].transposed(-14.3), tune).view.data
    for name in "laid", "written":
        assert np.array(data[name]) == pytest.approx(np.array(data["sung"]), abs=0.002)


def test_a_performance_may_be_a_hum_but_not_nothing():
    tune = SONGS["twinkle"]
    assert ui.Performance(ms.track_pitch(ms.synthesise_hum(tune)), tune).account.trellis.score > 10
    with pytest.raises(ms.InputError, match="nothing to compare"):
        ui.Performance(ms.Melody([]), tune)


def test_every_control_of_the_composer():
    widget = ui.Composer(GROUPS, HELD_OUT)
    tunes = [ms.format_melody(widget.tune)]
    for name, value in ("style", "second"), ("order", 3), ("white_keys", False):
        widget.sliders.controls[name].value = value
        assert widget.picture()
        tunes.append(ms.format_melody(widget.tune))
    assert len(set(tunes)) == 4
    expected = ms.Styles(GROUPS, order=3).confusion(HELD_OUT)
    assert widget.confusion.counts.tolist() == expected.counts.tolist()
    widget.reset()
    assert ms.format_melody(widget.tune) == tunes[0]
    with pytest.raises(ms.InputError, match="held_out"):
        ui.Composer(GROUPS)
