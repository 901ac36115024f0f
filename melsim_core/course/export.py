"""The course as a static site, which works from a disk with no kernel and no network."""

import re
from html import escape
from pathlib import Path
from urllib.parse import quote

from pygments.formatters import HtmlFormatter

from melsim_core.bundled import LESSONS
from melsim_core.course.markup import Markup
from melsim_core.course.outline import title_of
from melsim_core.course.pages import asset, page, write_files
from melsim_core.course.running import read_notebook, run_notebook
from melsim_core.errors import InputError
from melsim_core.io.progress import progress

FRONT = "course_map.ipynb"
STAMP = "Written by melsim export"
RECORD = "from melsim_core.ui.snapshot import record_snapshots as _; _()"
RUN_FIRST = (  # advice that is only for a notebook
    r"Choose <em>Run ▸ Run All Cells</em> first\."
    r"|<blockquote>\s*<p>.*Run ▸ Run All Cells.*</p>\s*</blockquote>"
)
NOTICE = (
    "This copy runs no Python. Sounds play, matrices step and quizzes answer, but settings are "
    "fixed. To move a slider, hum, or check an exercise, run <code>melsim lab</code>."
)


def export_site(folder: Path, lessons: Path = LESSONS) -> Path:
    """Run each notebook in `lessons`, and write a page for it. Returns the front page."""
    folder, lessons = Path(folder).expanduser(), Path(lessons).expanduser()
    paths = sorted(lessons.glob("[!.]*.ipynb"), key=lambda path: (path.name != FRONT, path.name))
    if not paths:
        raise InputError(f"There are no notebooks in {lessons}. Name a folder of lessons.")
    pages = {p.name: "index.html" if p.name == FRONT else f"{p.stem}.html" for p in paths}
    titles = {pages[p.name]: title_of(read_notebook(p)) or p.stem for p in paths}
    files = {"site.css": f"/* {STAMP} */\n{_style()}", "site.js": f"// {STAMP}\n{asset('site.js')}"}
    for name in [*files, *titles, "index.html"]:
        _require_ours(folder / name)
    write_files(folder, {})  # so that a bad folder is known before the wait
    with progress("Running", len(paths), "notebooks") as bar:
        for path in paths:
            notebook = run_notebook(path, RECORD)
            try:
                markup = Markup(notebook, lessons, pages)
            except InputError as fault:
                raise InputError(f"{path.name}: {fault}") from None
            files[pages[path.name]] = _page(pages[path.name], titles, markup)
            bar.update()
    files.setdefault("index.html", files[next(iter(titles))])
    write_files(folder, files)
    return folder / "index.html"


def _require_ours(path: Path) -> None:
    if path.is_file() and STAMP.encode() not in path.read_bytes():
        raise InputError(f"{path} is not from an earlier export. Move it, or name another folder.")


def _style() -> str:
    light, dark = (
        "\n".join(HtmlFormatter(style=name).get_token_style_defs(".highlight"))
        for name in ("xcode", "github-dark")
    )
    schemes = f"@media not (prefers-color-scheme: dark) {{ {light} }}\n"
    return f"{asset('site.css')}{schemes}@media (prefers-color-scheme: dark) {{ {dark} }}\n"


def _page(name: str, titles: dict[str, str], markup: Markup) -> str:
    def link(to: str, label: str = "{}") -> str:
        current = ' aria-current="page"' * (to == name)
        return f'<a href="{quote(to)}"{current}>{label.format(escape(titles[to]))}</a>'

    names = list(titles)
    k = names.index(name)
    before = link(names[k - 1], "← {}") if k else "<span></span>"
    after = link(names[k + 1], "{} →") if k + 1 < len(names) else ""
    head = (
        f'<meta name="generator" content="{STAMP}"><link rel="stylesheet" href="site.css">'
        f'<style>{"".join(markup.styles)}</style><script defer src="site.js"></script>'
    )
    content = re.sub(RUN_FIRST, "", markup.body)
    body = (
        f'<nav aria-label="Contents">{"".join(map(link, names))}</nav>'
        f"<main><aside>{NOTICE}</aside>{content}"
        f'<nav aria-label="Previous and next">{before}{after}</nav></main>'
    )
    return page(titles[name], head, body)
