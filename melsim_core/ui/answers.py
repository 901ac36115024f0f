"""The playground's page for saying which tunes are right for each query."""

from html import escape
from pathlib import Path

import ipywidgets as widgets

from melsim_core.errors import InputError
from melsim_core.io.judgments import Judgments, judgments_table, read_judgments
from melsim_core.io.queries import by_name, judged
from melsim_core.limits import read_bytes
from melsim_core.search.evaluation import Query
from melsim_core.search.index import Index
from melsim_core.search.method import method
from melsim_core.ui.base import Message, Wiring, button, row
from melsim_core.ui.browser import Browser
from melsim_core.ui.controls import dropdown
from melsim_core.ui.player import RollsView
from melsim_core.ui.shelves import Queries, Tunes, counted, shown
from melsim_core.ui.transfer import Download, Upload


class Answers(Wiring):
    """A query's answers are those that the user gave, or else the tune of its own name."""

    def __init__(self, tunes: Tunes, queries: Queries) -> None:
        super().__init__()
        self._tunes, self._queries, self.given = tunes, queries, Judgments()
        self.message = Message()
        self.status, self.right = (widgets.HTML(_dom_classes=["ms-text"]) for _ in range(2))
        self.upload = Upload("Upload a table of answers", self._receive, self.message, many=False)
        self.picker = self.watch(dropdown("Query", []), self._choose)
        self.mark = button(
            "Mark as right", self.toggle, "Whether the chosen tune is a right answer"
        )
        self.rolls, self.browser = RollsView(), Browser(tunes.collection)
        self.browser.on_choose = lambda tune: self._label()
        self.download = Download(self.message, **{"Answers (CSV)": self._csv})
        line = row(self.picker, self.mark, self.right, self.download)
        self._marking = widgets.VBox([line, self.rolls, self.browser])
        self.box = widgets.VBox([self.upload, self.message, self.status, self._marking])
        self.show()

    @property
    def grades(self) -> Judgments:
        """For every query, the grades of the tunes that are still in the collection."""
        tunes, ids = self._tunes.collection, self._queries.takes
        known = by_name([id for id in ids if id not in self.given], tunes) | self.given
        here = set(tunes.ids)
        return {q: {id: g for id, g in known.get(q, {}).items() if id in here} for q in ids}

    @property
    def queries(self) -> list[Query]:
        return [judged(self._queries.takes[id].sung, g) for id, g in self.grades.items()]

    def load(self, path: Path) -> None:
        """Take the answers in a table, for the queries that it names."""
        ids, labels = list(self._queries.takes), self._tunes.collection.labels
        if not ids:
            raise InputError("There are no queries to answer. Add them first.")
        grades, passed_over = read_judgments(read_bytes(path), path.name, ids, labels)
        self.given |= grades
        self.show(passed_over)

    def toggle(self) -> None:
        """Make the chosen tune a right answer to the chosen query, or no longer one."""
        query, tune = self.picker.value, self.browser.tune.id
        self.given[query] = self._grades[query] | {tune: float(not self._grades[query].get(tune))}
        self._grades[query] = self.given[query]
        self._count()
        self.browser.mark(self._answers)

    def show(self, remark: str = "") -> None:
        ids, self._grades = list(self._queries.takes), self.grades
        with self.quietly(), self.picker.hold_sync():
            self.picker.options, self.picker.value = ids, self._queries.chosen or None
        self._marking.layout.display = None if ids else "none"
        self._count(remark)
        if ids:
            self._choose(self._queries.chosen)

    @property
    def _answers(self) -> list[str]:
        return [id for id, grade in self._grades.get(self.picker.value, {}).items() if grade]

    def _count(self, remark: str = "") -> None:
        left = [id for id, grades in self._grades.items() if not any(grades.values())]
        total = len(self._grades)
        some = f" Still without: {', '.join(left[:5])}{', …' * (len(left) > 5)}." * bool(left)
        self.status.value = (
            f"Right answers are known for <b>{total - len(left):,} of "
            f"{counted(total, 'query', 'queries')}</b>.{escape(f'{some} {remark}')}"
            if total
            else "Add some queries first."
        )

    def _choose(self, id: str) -> None:
        """List the tunes that sound most like this query first."""
        sung, tunes = self._queries.takes[id].sung, self._tunes.collection
        self._queries.list.value = id
        self.rolls.show([shown(sung)], ["query"])
        index = Index(tunes, method("local", reach=3)).suiting(sung)
        order = (-index.scores(sung)).argsort(kind="stable")
        first = [tunes.position(id) for id in self._answers]
        self.browser.right = set(self._answers)
        self.browser.show(tunes, order=list(dict.fromkeys(first + order.tolist())))

    def _label(self) -> None:
        tunes, right = self._tunes.collection, self._answers
        titles = ", ".join(tunes.titles[tunes.position(id)] for id in right[:4])
        more = f" and {len(right) - 4} more" * (len(right) > 4)
        self.right.value = f"✓ {escape(titles)}{more}" if right else "Choose its tune in the list."
        self.mark.description = "Unmark" if self.browser.tune.id in right else "Mark as right"

    def _receive(self, folder: Path) -> None:
        for path in sorted(folder.iterdir()):
            self.load(path)

    def _csv(self) -> tuple[str, bytes]:
        return "answers.csv", judgments_table(self.grades).csv().encode("utf-8-sig")
