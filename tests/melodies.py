"""Random melodies and methods for the property-based tests."""

from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.features import FEATURES

ALIGNERS = ["edit", "lcs", "global", "substring", "local"]


def melodies(most=12, least=0):
    notes = st.tuples(st.sampled_from([60, 61, 62, 64, 67]), st.sampled_from([0.5, 1, 1, 2, 1 / 3]))
    return st.lists(notes, min_size=least, max_size=most).map(
        lambda notes: ms.Melody([pitch for pitch, _ in notes], [beats for _, beats in notes])
    )


@st.composite
def aligners(draw, **fixed):
    name = draw(st.sampled_from(ALIGNERS))
    sign = -1 if name == "edit" else 1
    sizes = st.sampled_from([0, 0.1, 0.2, 0.3, 0.6, 1, 1, 2, 1 / 3, 0.0001, 900, 2**0.5])
    options = {key: -sign * draw(sizes) for key in ("mismatch", "insertion", "deletion")}
    options["match"] = sign * draw(sizes)
    options["gap_open"] = -sign * draw(st.just(0) | sizes)
    options["reach"] = draw(st.sampled_from([1, 1, 3]))
    options["rhythm_weight"] = draw(st.sampled_from([0.5, 0.3, 1]))
    pairs = ["pitch+ioi", "interval+log_ioi_ratio", "pitch+ioi_ratio"]
    options["features"] = draw(st.sampled_from(["pitch", "interval", *pairs, *FEATURES]))
    return ms.method(name, **options | fixed)


def letters(values):
    """Whole numbers as a string, for the peers."""
    return "".join(chr(int(value) + 64) for value in values)
