"""The lectures, the teaching guide, the course map and the glossary, against each other."""

import re
from itertools import accumulate

import nbformat
import pytest

import melsim_core as ms
from melsim_core.bundled import HOME, LESSONS
from melsim_core.course.outline import outline
from melsim_core.course.worksheets import USUAL

GUIDE = (HOME / "docs/teaching.md").read_text(encoding="utf-8")
LECTURES = sorted(LESSONS.glob("lecture*.ipynb"))


def prose(path, kind=None):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    return [c.source for c in cells if not kind or c.metadata.slideshow.slide_type == kind]


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_takes_80_minutes_as_the_guide_divides_them(path):
    titles = [slide.splitlines()[0].lstrip("# ") for slide in prose(path, "slide")]
    minutes = [int(re.match(r"\*\*(\d+) min\.", notes)[1]) for notes in prose(path, "notes")]
    assert len(minutes) == len(titles) and sum(minutes) == 80
    assert sum(title.startswith("Vote") for title in titles) >= 4
    starts = dict(zip(titles, accumulate(minutes, initial=0), strict=False))
    plan = GUIDE.split(f"### {titles[0]}")[1].split("\n#")[0]
    parts = re.findall(r"\| (\d+)–\d+ \| (.+?) \|", plan)
    assert len(parts) >= 4 and all(starts[title] == int(start) for start, title in parts)
    assert set(re.findall(r"Skip \*(.+?)\*", plan)) <= set(titles)


def test_figures_that_the_speakers_notes_give():
    def path(query, tune, name, **costs):
        method = ms.method(name, features="pitch", **costs)
        return method.align(ms.parse_melody(query), ms.parse_melody(tune))

    twinkle = "C4 G4 G4 A4 Bb4 G4", "C4 C4 G4 G4 A4 A4 G4"
    assert path(*twinkle, "edit").matrix[[2, -1], [2, -1]].tolist() == [1, 2]
    assert "substitution" not in [step.kind for step in path(*twinkle, "edit", mismatch=2.1).steps]
    stray = "B4 B4 A4 G4 E4 F4", "C4 D4 A4 G4 E4 C4 D4 G4"
    scores = [path(*stray, name, match=1).score for name in ("global", "substring", "local")]
    assert scores == [-2, 0, 3]
    frames = path("60.1 60.2 65 64.9", "60 60 65 65", "dtw").matrix
    assert [frames[2, 2], frames[-1, -1]] == pytest.approx([0.3, 0.4])
    lopsided = "60 60 60 60 60 60 64 67", "60 60 64 64 64 67 67 67"
    limits = {}, {"gap": 0.5}, {"steps": "slope"}
    assert [path(*lopsided, "dtw", **limit).cost for limit in limits] == [0, 4, 15]
    assert USUAL[0] == "edit" and USUAL[3] == "dtw"


def test_the_map_lists_each_lesson_as_it_describes_itself():
    rows = re.findall(r"\| \[(.+?)\]\(\S+\) \| (\d+) \|", prose(LESSONS / "course_map.ipynb")[0])
    lessons = outline()
    assert rows == [(lesson.title, str(lesson.minutes)) for lesson in lessons.values()]
    assert [number for number, lesson in lessons.items() if not lesson.builds_on] == ["00"]


def test_each_lesson_has_its_quiz_and_leads_to_the_next():
    paths = sorted(LESSONS.glob("[0-9]*.ipynb"))
    for path, after in zip(paths, [*paths[1:], LESSONS / "playground.ipynb"], strict=True):
        assert f"]({after.name})" in "".join(prose(path)[-2:]), path.name
        code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        assert f'Quiz("{path.name[:2]}")' in code, path.name


@pytest.mark.parametrize("name", ["course_map.ipynb", "glossary.ipynb"])
def test_its_links_lead_somewhere(name):
    text = "\n".join(prose(LESSONS / name))
    headings = {f"#{words.replace(' ', '-')}" for words in re.findall(r"(?m)^## (.+)", text)}
    for link in re.findall(r"\]\((\S+?)\)", text):
        assert link in headings or (LESSONS / link).is_file(), link
