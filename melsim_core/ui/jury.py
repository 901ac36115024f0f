"""Grade variants of a tune by ear, and see which method agrees."""

from collections.abc import Iterable

import numpy as np

from melsim_core.collection import Collection, Notes
from melsim_core.errors import InputError, whole
from melsim_core.features import ioi
from melsim_core.io.load import load_collection
from melsim_core.melody import Melody
from melsim_core.search.grading import SHORTEST, agreement, variant
from melsim_core.search.index import Index
from melsim_core.search.lists import BROAD_GRADES
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.table import Table
from melsim_core.ui.base import Panel, View, button, row, script, stylesheet
from melsim_core.ui.controls import Sliders, dropdown
from melsim_core.ui.fields import as_tune
from melsim_core.ui.plots import Picture, draw_roll, draw_text
from melsim_core.ui.sound import pace, timed

HEARD = slice(12, 20)  # an excerpt ends on the longest of these notes
SYSTEMS = (named("edit", features="pitch"), "edit", "tfidf", "shape", "time", "dtw", "family")


def excerpt(tune: Melody) -> Melody:
    times = ioi(Notes.of(tune))[HEARD]
    return tune[: HEARD.start + int(times.argmax()) + 1] if len(times) else tune


def versions(tune: Melody, other: Melody) -> dict[str, Melody]:
    """Changes that methods disagree about, by what was done."""
    pitches, times = tune.pitches, ioi(Notes.of(tune))
    late, stranger = np.arange(len(tune)) >= len(tune) // 2, np.resize(other.pitches, len(tune))
    stranger = stranger + round(pitches.mean() - stranger.mean())

    def repitched(values: np.ndarray) -> Melody:
        return Melody(values.clip(0, 127), times)

    return {
        "higher and faster": repitched(pitches + 5).faster(1.3),
        "a few wrong notes": variant(tune, 0.15, 1, "pitch"),
        "many wrong notes": variant(tune, 0.6, 2, "pitch"),
        "notes added": variant(tune, 0.4, 3, "insertion"),
        "notes left out": variant(tune, 0.3, 4, "deletion"),
        "another rhythm": variant(tune, 0.8, 5, "rhythm"),
        "the key slips half way": repitched(pitches + late),
        "every interval doubled": repitched(2 * pitches - round(pitches.mean())),
        "the same rhythm, other pitches": repitched(stranger),
        "another tune": other.faster(pace(tune) / pace(other)),
    }


class JuryView(View):
    """One pair, the grades so far, and the agreement. Sends "choose" and "grade"."""

    _esm = script("sound", "roll", "jury")
    _css = stylesheet("jury")
    needs_kernel = True


class Jury(Panel):
    """Listen to ten pairs and grade them. The methods are ranked by how far they agree with you.

    `tunes` are those to offer, by default the songbook. `.grades` maps each change to its grade.
    """

    def __init__(
        self, tunes: Iterable[Melody | str] | None = None, methods: Iterable[Method | str] = SYSTEMS
    ) -> None:
        self._songbook = load_collection("songbook")
        given = self._songbook if tunes is None else map(as_tune, tunes)
        self.tunes = Collection(excerpt(tune) for tune in given if len(tune) >= SHORTEST)
        self.methods = {m.description: m for m in map(named, methods)}
        if not self.tunes or not self.methods:
            raise InputError(
                f"There is nothing to judge. Give a tune of {SHORTEST} notes, and a method."
            )
        self.view = JuryView()
        self.view.on("choose", self.choose)
        self.view.on("grade", self.grade)
        songs = dropdown("Song", list(zip(self.tunes.titles, self.tunes.ids, strict=True)))
        self.sliders = Sliders(self._deal, resettable=False, song=songs)
        super().__init__(row(songs, button("Reset", self.reset), style="ms-field"), self.view)
        self.reset()

    def reset(self) -> None:
        self.sliders.reset()

    def choose(self, pair: int) -> None:
        """Show this pair, counting from 0."""
        self.pair, beat = pair, pace(self.tune)
        name = list(self.versions)[pair]
        self.view.data = {
            "title": self.tune.title,
            "tune": timed(self.tune, beat),
            "version": timed(self.versions[name], beat),
            "pair": pair,
            "scale": BROAD_GRADES,
            "graded": [[n, self.grades[n]] if n in self.grades else None for n in self.versions],
            "agreement": [[name, *counts] for name, counts in self.agreement.items()],
        }

    def grade(self, grade: int, pair: int | None = None) -> None:
        """Give a pair, by default the one shown, 0, 1 or 2. Then go to the next without a grade."""
        names, pair = list(self.versions), self.pair if pair is None else pair
        self.grades[names[pair]] = whole("grade", grade, 0, len(BROAD_GRADES) - 1)
        onward = np.roll(range(len(names)), -pair).tolist()
        self.choose(next((k for k in onward if names[k] not in self.grades), pair))

    @property
    def agreement(self) -> dict[str, tuple[float, int]]:
        """For each method, best first: on how many comparisons it agrees, and of how many."""
        graded, grades = list(self.grades), list(self.grades.values())
        counts = {
            method: agreement([scores[name] for name in graded], grades)
            for method, scores in self.scores.items()
        }
        return dict(sorted(counts.items(), key=lambda item: -item[1][0]))

    def _deal(self, song: str) -> None:
        self.tune, place = self.tunes[song], self.tunes.position(song)
        others = (excerpt(self._songbook[(place + k) % len(self._songbook)]) for k in (8, 9))
        made = list(versions(self.tune, next(o for o in others if o != self.tune)).items())
        self.versions = dict(made[k] for k in np.random.default_rng(place).permutation(len(made)))
        self.grades: dict[str, int] = {}
        self.scores: dict[str, dict[str, float]] = {}
        pool = Collection(self.versions.values()) + self._songbook  # to say what is rare
        for name, method in self.methods.items():
            scores = Index(pool, method).scores(self.tune).tolist()
            self.scores[name] = dict(zip(self.versions, scores, strict=False))
        self.choose(0)

    def picture(self) -> Picture:
        picture = Picture(9, 2.8)
        axes = picture.subplot_mosaic("ac;bc", width_ratios=[3, 2])
        draw_roll(axes["a"], self.tune, "query")
        version = list(self.versions.values())[self.pair]
        draw_roll(axes["b"], version.replace(title=f"Version {self.pair + 1}"))
        draw_text(axes["c"], repr(self))
        return picture

    def __repr__(self) -> str:
        rows = [[name, f"{agreed:g} of {of}"] for name, (agreed, of) in self.agreement.items()]
        title = f"{len(self.grades)} of {len(self.versions)} pairs graded"
        return repr(Table(["method", "agrees on"], rows, title))
