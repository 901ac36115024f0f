"""Lesson 13's account of a performance: what the hidden Markov model says that the singer did."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from melsim_core.errors import InputError
from melsim_core.io.load import load_collection
from melsim_core.match.trellis import DOUBLING, LENGTHS, MOVES, TEMPI
from melsim_core.melody import Melody
from melsim_core.search.account import Account, planted
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.search.methods.hmm import ERRORS
from melsim_core.track import Sung
from melsim_core.ui.base import Panel, View, button, script, stylesheet
from melsim_core.ui.controls import MethodControls
from melsim_core.ui.fields import MelodyField, as_query, as_tune, songs_to_offer
from melsim_core.ui.plots import Picture, draw_roll, heading
from melsim_core.ui.sound import Timed, pace, timed
from melsim_core.ui.theme import COLOURS

MARKS = {  # each kind of error's colour, and its sign
    "pitch": ("substitution", "≠"),
    "modulation": ("substitution", "↕"),
    "rhythm": ("substitution", "↔"),
    "tempo": ("substitution", "»"),
    "insertion": ("insertion", "+"),
    "deletion": ("deletion", "−"),
}
TEMPO_STEP = 2 ** (LENGTHS / TEMPI / DOUBLING)
FIRST_QUERY = "G3 G3 D4 D4 Eb4 E4 D4:2 C4 C4 C4 C4 Bb3 Bb3 Ab3:2 Eb4 Eb4 C#4:2 C4 C4 Bb3:2"


class AccountView(View):
    """The sung notes over the tune's, the hidden key and tempo, and a button for each remark."""

    _esm, _css = script("sound", "roll", "account"), stylesheet("account")

    def show(self, account: Account, truth: str = "") -> None:
        self.account, sung = account, timed(account.query)
        keys, tempi = account.changes.T.tolist()
        self.data = {
            "sung": sung,
            "laid": _laid_under(account, sung),
            "written": _as_written(account),
            "lanes": {
                "key": [f"{key:+d}".replace("-", "−") if key else "as at first" for key in keys],
                "speed": [f"× {TEMPO_STEP**-k:.2f}" if k else "as at first" for k in tempi],
            },
            "remarks": [[*MARKS[kind], note, words] for kind, note, words in account.remarks],
            "answer": f"Log odds {account.trellis.likeliest:g}",
            "truth": truth,
        }

    def draw(self, axes: Axes) -> None:
        query, beat = self.account.query, pace(self.account.query)
        onsets, lengths, pitches = np.array(self.data["laid"]).T
        ends = (onsets + 0.9 * lengths) / beat
        axes.hlines(pitches, onsets / beat, ends, COLOURS["tune"], lw=12, alpha=0.4)
        draw_roll(axes, query, "query")
        for role, sign, note, _ in self.data["remarks"]:
            place = query.onsets[note] - query.onsets[0], query.pitches[note] + 1.8
            axes.text(*place, sign, bbox={"boxstyle": "circle", "fc": COLOURS[role], "lw": 0})
        words = repr(self.account)
        heading(axes, words if len(words) < 115 else words[:112] + "…")


def _laid_under(account: Account, sung: Timed) -> Timed:
    """Each move's notes of the tune, in the singer's key, sharing the time of its sung notes."""
    laid, tune = [], account.tune
    for move, shift in zip(account.moves, account.shifts, strict=True):
        down, along, _ = MOVES[move.move]
        start, end = sung[move.i - down][0], sum(sung[move.i - 1][:2])
        for k, pitch in enumerate(tune.pitches[move.j - along : move.j].tolist()):
            laid.append([start + k * (end - start) / along, (end - start) / along, pitch + shift])
    return np.round(laid, 3).tolist()


def _as_written(account: Account) -> Timed:
    """The stretch of the tune that was sung, in the singer's first key and at their mean speed."""
    first, last = account.moves[0], account.moves[-1]
    notes = np.array(timed(account.tune[first.j - MOVES[first.move][1] : last.j]))
    notes[:, :2] *= sum(timed(account.query)[-1][:2]) / notes[-1, :2].sum()
    notes[:, 2] += account.shifts[0]
    return notes.round(3).tolist()


class Performance(Panel):
    """What the singer of `query` did to `tune`, by the likeliest path of the hidden Markov model.

    The query is a melody, typed notes or a pitch track, and the tune is by default Twinkle.
    Given a tune alone, a simulated singer sings it. What is shown is in `.account`.
    """

    def __init__(
        self,
        query: Sung | str | None = None,
        tune: Melody | str | None = None,
        method: Method | str = "hmm",
    ) -> None:
        self._songs = load_collection("songbook")
        if tune is None:
            query, tune = FIRST_QUERY if query is None else query, self._songs["twinkle"]
        self._first = None if query is None else as_query(query), as_tune(tune), named(method)
        Account(Melody([]), Melody([]), method)  # so that another method is refused by its name
        self.view, titles = AccountView(), songs_to_offer(self._songs)
        self.controls = MethodControls(named(method), partial(self._change, "method"), [*ERRORS])
        again = button("Sing again", self._sing_again, "A simulated singer makes one or two errors")
        self.fields = {
            "tune": MelodyField(
                "Tune",
                titles,
                self._pick,
                partial(self._change, "tune"),
                button("Reset", self.reset),
            ),
            "query": MelodyField("Query", {}, self._pick, partial(self._change, "query"), again),
        }
        self.fields["query"].picker.layout.display = "none"
        self.fields["query"].text.description = "Sung"
        self.controls.basic.add_class("ms-sliders")
        boxes = (field.box for field in self.fields.values())
        super().__init__(*boxes, self.controls.basic, self.controls.message, self.view)
        self.reset()

    def reset(self) -> None:
        query, tune, method = self._first
        self._now: dict[str, Any] = {"query": query, "tune": tune, "method": method}
        self._take, self._truth = 0, ""
        self.controls.show(method)
        self.fields["tune"].show(tune, tune.id)
        if query is None:
            self._sing(tune)
        else:
            self._show("", query=query)
            self.fields["query"].show(query)

    def _change(self, role: str, value: Any) -> None:
        self._show(self._truth if role == "method" else "", **{role: value})

    def _pick(self, id: str) -> None:
        self._sing(self._songs[id])
        self.fields["tune"].show(self._songs[id], id)

    def _sing_again(self) -> None:
        with self.fields["query"].message.catching():
            self._sing(self._now["tune"])

    def _sing(self, tune: Melody) -> None:
        self._take += 1
        [query] = planted([tune], 1, self._take)
        errors = (f"{ERRORS[kind][0].lower()} at note {note + 1}" for kind, note in query.errors)
        self._show(
            f"Planted by the simulation: {'; '.join(errors)}.", query=query.melody, tune=tune
        )
        self.fields["query"].show(query.melody)

    def _show(self, truth: str, **changed: Any) -> None:
        account = Account(**self._now | changed)
        if not account.moves:
            raise InputError("There is nothing to compare. Give notes for the tune and the query.")
        self.account, self._now, self._truth = account, self._now | changed, truth
        self.view.show(account, truth)

    def picture(self) -> Picture:
        picture = Picture(9, 2.6)
        self.view.draw(picture.subplots())
        return picture

    def __repr__(self) -> str:
        return repr(self.account)
