"""Searching with Parsons code, which can be compared on contour only."""

from melsim_core.contour import Contour
from melsim_core.search.method import Method, method
from melsim_core.search.written import Written

EXACT = {"features": "contour", "pitch_step": None, "reach": 1}  # up is no near miss for down


def suited(chosen: Method, query: object) -> Method:
    """The chosen method, or for Parsons code, the nearest one that compares only contour.

    >>> suited(method("hum"), Contour.of("UUD"))
    ms.method("substring", features="contour")
    """
    if not isinstance(query, Contour) or chosen.options.get("features") == "contour":
        return chosen
    base = chosen if isinstance(chosen, Written) else method("substring")
    return base.replace(**{name: value for name, value in EXACT.items() if name in base.declared})


def contour_notice(chosen: Method, query: object) -> str:
    """What a search says when its query is Parsons code."""
    if not isinstance(query, Contour):
        return ""
    used = suited(chosen, query).description
    return f"Matched on contour only, by {used}: Parsons code has no intervals or rhythm."
