"""A widget as plain data, from which a page with no kernel can draw its views.

`course/static/site.js` is the other half. Views keep their own scripts, so they step and play as
they do in a notebook. Controls that only Python could answer become text.
"""

import base64
import json
import math
from typing import Any
from unittest.mock import patch

import anywidget
import ipywidgets as widgets
import numpy as np
from IPython.core.getipython import get_ipython

from melsim_core.ui.base import Panel
from melsim_core.ui.matrix import MatrixView
from melsim_core.ui.quiz import PHRASES, judge

MIME = "application/vnd.melsim.snapshot"
MOST_CELLS = 40_000  # about 7 MB
MARGIN = 10  # columns: room for a close-up
ANY_NUMBER = "987654"  # stands for every guess that is none of a cell's sums

Node = dict[str, Any]


class TooLarge(Exception):
    """The widget keeps its still picture."""


def record_snapshots() -> None:
    """From now on in this kernel, each widget's output carries its snapshot."""

    def bundle(panel: Panel, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = panel._repr_mimebundle_()  # this waits for work in the background
        return data | {MIME: snapshot(panel)}, metadata

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Panel, bundle)


def snapshot(panel: Panel) -> str:
    """The panel's boxes, texts and views as JSON, or null if it has no view that can be drawn."""
    try:
        tree = _node(panel)
    except TooLarge:
        tree = None
    return json.dumps(tree if tree and views_in(tree) else None, default=_plain)


def views_in(node: Node) -> list[Node]:
    inner = [view for child in node.get("children", []) for view in views_in(child)]
    return [node] if "script" in node else inner


def _node(widget: Any) -> Node | None:
    if getattr(widget, "needs_kernel", False) or widget.layout.display == "none":
        return None
    node: Node = {"classes": list(widget._dom_classes)}
    if isinstance(widget, anywidget.AnyWidget):
        state = {k: v for k, v in widget.get_state().items() if k[0] != "_" and k != "layout"}
        if isinstance(widget, MatrixView) and widget.data:
            state |= _every_cell(widget)
        state["recording"] = _recording(widget)
        return node | {"script": widget._esm, "style": getattr(widget, "_css", ""), "state": state}
    if isinstance(widget, widgets.Box):
        shown = widget.children
        if hasattr(widget, "selected_index"):  # tabs, or an accordion
            shown = [child for k, child in enumerate(shown) if k == widget.selected_index]
        children = list(filter(None, map(_node, shown)))
        node["classes"].append("column" if isinstance(widget, widgets.VBox) else "line")
        return node | {"children": children} if children else None
    if isinstance(widget, widgets.HTML):
        return node | {"markup": widget.value} if widget.value else None
    value = getattr(widget, "label", getattr(widget, "value", ""))
    if isinstance(value, int | float):
        value = ("no", "yes")[value] if isinstance(value, bool) else f"{value:g}".replace("-", "−")
    if not value or not isinstance(value, str) or getattr(widget, "disabled", False):
        return None
    return node | {"label": widget.description, "value": value}


def _recording(view: anywidget.AnyWidget) -> Any:
    """The message and bytes with which Python would answer the view's "hear", if any."""
    with patch.object(view, "send") as send:
        view._handle_custom_msg({"event": "hear", "details": {}}, [])
    return send.call_args.args if send.called else None


def _every_cell(view: MatrixView) -> Node:
    """What the browser would have asked Python for: each cell's sums, and each guess's verdict."""
    rows, columns = view.data["shape"]
    along = range(columns)
    if rows * columns > MOST_CELLS:  # keep only the columns around the best path
        crossed = [j for _, j in view.alignment.path] + [view.cell[1]]
        along = along[max(0, min(crossed) - MARGIN) : max(crossed) + MARGIN]
    if rows * len(along) > MOST_CELLS:
        raise TooLarge
    cells = [[view._cell(i, j) for j in along] for i in range(rows)]
    state: Node = {"patch": {"top": 0, "left": along.start, "cells": cells}}
    if not view.data["heat"]:
        state["verdicts"] = [[_verdicts(view, i, j) for j in range(columns)] for i in range(rows)]
    return state


def _verdicts(view: MatrixView, i: int, j: int) -> Node:
    sums = {str(way.total) for way in view.alignment.ways(i, j) if math.isfinite(way.total)}
    return {
        direction: {
            guess: judge(view.alignment, (i, j), guess, direction)
            for guess in [*sorted(sums), ANY_NUMBER, ""]
        }
        for direction in PHRASES
    }


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, bytes | bytearray | memoryview):
        return {"base64": base64.b64encode(value).decode()}
    return list(value)
