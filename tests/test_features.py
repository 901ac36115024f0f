import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.features import FEATURES, Representation
from tests.melodies import melodies

LECTURE = ms.Melody([67, 69, 71, 67], [1, 0.5, 0.5, 1])


@pytest.mark.parametrize(
    ("feature", "values"),
    [
        ("pitch", [67, 69, 71, 67]),
        ("interval", [2, 2, -4]),
        ("ioi", [1, 0.5, 0.5, 1]),
        ("ioi_ratio", [0.5, 1, 2]),
        ("log_ioi_ratio", [-1, 0, 1]),
    ],
)
def test_the_lectures_feature_table(feature, values):
    assert ms.represent(LECTURE, feature) == values
    compared = Representation.of(feature)
    assert compared.values(compared.symbols(LECTURE)) == values


def test_coarser_intervals():
    leaps = ms.parse_melody("C4 C4 D4 F4 Bb4 Eb4 Eb5 D5 E6")
    assert ms.represent(leaps, "diatonic") == [0, 1, 2, 3, -4, 7, -1, 8]
    assert ms.represent(leaps, "approximate") == [0, 1, 2, 3, -3, 3, -1, 3]
    assert ms.represent(leaps, "contour") == [0, 1, 1, 1, -1, 1, -1, 1]


def test_a_rest_counts_in_the_ioi_but_not_the_duration():
    tune = ms.parse_melody("C4 r D4:2 E4:0.5 r")
    assert ms.represent(tune, "ioi") == [2, 2, 0.5]
    assert ms.represent(tune, "duration") == [1, 2, 0.5]
    assert ms.represent(tune, "duration_ratio") == [2, 0.25]
    assert ms.represent(tune, "log_duration_ratio") == [1, -2]


def test_quantisation_rounds_halves_away_from_zero():
    sung = ms.Melody([60, 61, 60, 60.3, 65], [1, 0.75, 0.3, 1.1, 1])
    assert ms.represent(sung, "interval", pitch_step=2) == [2, -2, 0, 4]
    assert ms.represent(sung, "contour", pitch_step=1) == [1, -1, 0, 1]
    assert ms.represent(sung, "ioi", rhythm_step=0.5) == [1, 1, 0.5, 1, 1]


@given(melodies(), st.integers(-20, 20), st.sampled_from([0.3, 0.7, 1.1, 3]))
def test_relative_features_survive_key_and_tempo(tune, shift, speed):
    sung = tune.transposed(shift).faster(speed)
    for name in set(FEATURES) - {"pitch", "ioi", "duration"}:
        written = Representation.of(name)
        assert written.symbols(sung).tolist() == written.symbols(tune).tolist()


@pytest.mark.parametrize("features", ["intervall", "pitch+interval", "", [], None, "ioi+ioi"])
def test_bad_features(features):
    with pytest.raises(ms.InputError, match="feature"):
        ms.represent(LECTURE, features)
