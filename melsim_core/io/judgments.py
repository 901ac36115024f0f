"""Relevance judgments: which tunes are right for which queries."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from melsim_core.errors import InputError
from melsim_core.io.rows import Row, as_text, find_header, numbers, read_rows
from melsim_core.io.typed import naming
from melsim_core.table import Table

Judgments = dict[str, dict[str, float]]  # for each query's id, the grade of each tune's id
Labels = Sequence[Sequence[str]]  # each one's id, and then any title

HEADINGS = {
    "query": "query query_id query_file query_name queries qid hum recording take file filename",
    "tune": "tune tune_id answer right_answer right_answers answers song song_id target document "
    "doc_id docid candidate melody melody_id right_tune correct_tune correct_song tune_title "
    "song_title title correct match answer_1 answer1 tune_1 song_1 id",
    "grade": "grade relevance rel judgment judgement relevant broad fine similarity score rating "
    "right correct",
}
GRADES = {
    **dict.fromkeys(["no", "n", "false", "wrong", "ns", "not similar"], "0"),
    **dict.fromkeys(["yes", "y", "true", "right", "x", "✓", "ss", "somewhat similar"], "1"),
    **dict.fromkeys(["vs", "very similar"], "2"),
}
ADD_HEADER = "Put a header above it: query, tune, and if there are grades, grade"


class Names:
    """Finds an id by itself, by the end of its path, by its file's name, or by its title."""

    def __init__(self, what: str, labels: Labels) -> None:
        self._what, self._ids = what, {label[0] for label in labels}
        self._paths, self._titles = defaultdict(list), defaultdict(list)
        for id, *others in labels:
            for path in {*_endings(_key(id)), *_endings(_key(_stem(id)))}:
                self._paths[path].append(id)
            for title in others[:1]:
                self._titles[_key(title)].append(id)

    def all(self, name: str) -> list[str]:
        """The ids that fit best."""
        if exact := [id for id in (name, _stem(name)) if id in self._ids]:
            return exact[:1]
        key = _key(name)
        tries = [self._paths.get(key), self._paths.get(_key(_stem(name)))]
        tries.append(self._titles.get(key))
        if _stem(name) != name:  # a file, whose path may start further up than the ids do
            tries += [self._paths.get(end) for end in _endings(_key(_stem(name)))[1:]]
        return next(filter(None, tries), [])

    def one(self, name: str) -> str:
        found = self.all(name)
        if len(found) > 1:
            ids = ", ".join(map(repr, found[:4])) + ", …" * (len(found) > 4)
            raise InputError(f"{name!r} may be any of {ids}. Write one of those.")
        if not found:
            known = self._titles | self._paths
            close = get_close_matches(_key(name), list(known)[:20_000], n=1)
            fix = f"Did you mean {known[close[0]][0]!r}?" if close else "Give its file or title."
            raise InputError(f"There is no {self._what} called {name[:60]!r}. {fix}")
        return found[0]


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.[a-z][a-z0-9]{1,7}$", "", name)


def _key(name: str) -> str:
    """Without what file systems and spreadsheets change: case, slashes and leading zeros."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\\", "/").split())
    return re.sub(r"(?<![^/])0+(?=\d+(/|$))", "", plain)


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[k:]) for k in range(len(parts))]


def read_judgments(
    data: bytes, name: str, queries: Sequence[str], tunes: Labels
) -> tuple[Judgments, str]:
    """The grades in a table with a row for each query or pair, in a grid, or in TREC's qrels.

    With them comes a remark on any rows that were passed over, as their queries are not here.

    >>> read_judgments(b"query;tune\\nhum.wav;Ode to Joy", "a.csv", ["hum"], [("9", "Ode to Joy")])
    ({'hum': {'9': 1.0}}, '')
    """
    asked, answers = Names("query", [[id] for id in queries]), Names("tune", tunes)
    found: Judgments = {}
    absent: dict[str, None] = {}
    with naming(name):
        text = as_text(data)
        if "\0" in text:
            raise InputError("It is not text. Save it as CSV UTF-8.")
        for line, query, cell, grade in _judged(read_rows(text), asked, answers):
            if not asked.all(query):
                absent[repr(query[:40])] = None
                continue
            with naming(f"Line {line:,}"):
                grades = found.setdefault(asked.one(query), {})
                for tune in [cell] if answers.all(cell) else re.split(r"\s*[;|,]\s*", cell):
                    if not (grade or answers.all(tune)):
                        continue  # a wrong tune need not be in the collection
                    if tune and grades.setdefault(answers.one(tune), grade) != grade:
                        raise InputError(f"{tune!r} has another grade above. Keep one of them.")
        if not any(grade > 0 for grades in found.values() for grade in grades.values()):
            raise InputError(
                "It gives none of the queries a right answer. Write rows of a query's name and a "
                f"tune's, such as: {queries[0]}, {tunes[0][0]}"
            )
    names = ", ".join(list(absent)[:5]) + ", …" * (len(absent) > 5)
    return found, f"{name} also names queries that are not here: {names}." * bool(absent)


def _judged(rows: list[Row], asked: Names, answers: Names) -> Iterator[tuple[int, str, str, float]]:
    """Each judgment's line, query, tunes and grade."""
    place, columns = find_header(rows, HEADINGS)
    headed = {"query", "tune"} <= set(columns)
    if headed:
        header = rows[place].cells
        body = [row for row in rows[place + 1 :] if row.cells != header]
    else:
        first = next((k for k, row in enumerate(rows) if row.at(1) and asked.all(row.at(0))), None)
        if first is None:
            raise InputError(f"No row starts with the name of a query and goes on. {ADD_HEADER}.")
        header, body = rows[first - 1].cells if first else [], rows[first:]
        if len(header) > 2 and all(map(answers.all, header[1:])) and _are_grades(body, 1):
            for k, tune in enumerate(header[1:], start=1):
                for row, grade in zip(body, _grades(body, k), strict=True):
                    yield row.line, row.at(0), tune, grade
            return
        body = [row for row in rows[:first] if any(map(answers.all, row.cells[1:]))] + body
        columns, header = _unnamed(body, answers), []
    grades = _grades(body, columns["grade"]) if "grade" in columns else [1.0] * len(body)
    further = [k for k, cell in enumerate(header) if _is_answer(cell) and k not in columns.values()]
    query = ""
    for row, grade in zip(body, grades, strict=True):
        query = row.at(columns["query"]) or query  # an empty cell is as the one above it
        beyond = range(max(len(header), max(columns.values()) + 1), len(row.cells))
        for k in [columns["tune"], *further, *(() if "grade" in columns else beyond)]:
            yield row.line, query, row.at(k), grade


def _is_answer(heading: str) -> bool:
    return bool(re.fullmatch(r"(?i)(right.)?(answer|tune|song).?\d+", heading))


def _unnamed(rows: list[Row], answers: Names) -> dict[str, int]:
    if all(len(row.cells) == 4 and row.at(1) in ("0", "Q0") for row in rows):
        return {"query": 0, "tune": 2, "grade": 3}
    if not any(row.at(2) for row in rows) or not _are_grades(rows, 2):
        return {"query": 0, "tune": 1}
    if all(answers.all(row.at(2)) for row in rows if row.at(2)):
        raise InputError(f"Its third column may hold grades or tunes. {ADD_HEADER}.")
    return {"query": 0, "tune": 1, "grade": 2}


def _are_grades(rows: list[Row], first: int) -> bool:
    cells = (cell.lower() for row in rows for cell in row.cells[first:])
    return all(cell in GRADES or re.fullmatch(r"[-\d.,]*", cell) for cell in cells)


def _grades(rows: list[Row], column: int) -> list[float]:
    """An empty cell is not right, and nor is a negative grade."""
    plain = [Row(row.line, [GRADES.get(row.at(column).lower(), row.at(column))]) for row in rows]
    return [0.0 if math.isnan(grade) else max(grade, 0.0) for grade in numbers(plain, 0)]


def judgments_table(judgments: Mapping[str, Mapping[str, float]]) -> Table:
    """A table that `read_judgments` reads back."""
    rows = ([query, *pair] for query, grades in judgments.items() for pair in grades.items())
    return Table(["query", "tune", "grade"], rows)
