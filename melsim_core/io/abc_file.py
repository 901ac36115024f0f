"""An ABC file as people type it: its tunes, and the slips that abc2midi would play wrongly."""

import re
from collections.abc import Iterator

from melsim_core.limits import NOTES, matches, within

FIELD = re.compile(r"[A-Za-z+]:(?![|:])")
QUOTED = re.compile(r'%.*|"[^"\n]*"|![^!|\s]+!|\+[^+|\s]+\+|\[[A-Za-z]:[^]\n]*\]')
GRACE = re.compile(r"\{[^{}|]*\}")
OPEN = re.compile(r'["{]|\[(?![|\d])[^][|]*([|[]|$)')
# These letters are no notes. One alone among notes may be an ornament.
WORDS = re.compile(r"[h-tw][a-g]*[h-tw]|^(?=.*[h-tw])[A-Za-z\d\s.,:]*$")
TYPOGRAPHY = str.maketrans("‘’′“”–\N{NO-BREAK SPACE}", "'''\"\"- ", "\N{ZERO WIDTH NO-BREAK SPACE}")


def field(tune: str, letter: str) -> str:
    """The text of a tune's first header line of this kind."""
    found = re.search(rf"(?m)^{letter}:(.*)", tune)
    return " ".join(found[1].split()) if found else ""


def split_tunes(text: str) -> Iterator[str]:
    """Each tune, whatever its indents and stray empty lines, and even if it has no X: line."""
    shared: list[str] = []  # what the file's header sets for all its tunes
    tune: list[str] = []
    begun = gap = over = False  # its notes have begun; an empty line has passed; it has ended
    for line in map(str.strip, text.translate(TYPOGRAPHY).splitlines()):
        if line[:2] == "X:" or (line[:2] == "T:" and (not tune or (begun and gap))):
            yield from ["\n".join(tune)] * (begun or any(row[:2] == "X:" for row in tune))
            tune, begun, gap, over = [line, *shared], False, False, False
        elif not tune and line[:2] != "K:":
            shared += [line] * line.startswith(("L:", "M:", "%%prop", "I:prop"))
        elif not line:
            gap = begun
        elif FIELD.match(line) or line[0] == "%":
            tune = tune or shared.copy()
            tune += [line] * (not over)
            begun |= line[:2] == "K:"
        else:  # after an empty line the tune is over, unless more bars follow
            bars = "|" in line and not WORDS.search(QUOTED.sub(" ", line))
            over |= gap and not bars
            tune += [line] * (not over and (begun or bars))
            gap = over
    yield from ["\n".join(tune)] * bool(tune)


def typing_fault(tune: str, name: str) -> str:
    """What is wrong with a tune, if anything."""
    head, key, body = f"\n{tune}".partition("\nK:")
    if not key or any(
        line and line[0] != "%" and not FIELD.match(line) for line in head.split("\n")
    ):
        return "it has no key before its notes. Put a line such as K:G just above them"
    lines = [line for line in body.splitlines()[1:] if not FIELD.match(line)]
    music = QUOTED.sub(" ", "\n".join(lines))
    order = field(head, "P")  # such as (AB)3
    times = max(map(int, re.findall(r"[A-Z)](\d{1,9})", order)), default=1)
    within(name, matches("[A-Ga-g]", music) * times ** (order.count(")") + 1), NOTES, "notes")
    for line, bare in zip(lines, music.split("\n"), strict=False):
        if WORDS.search(bare):
            return f"the line {line[:40]!r} has words. Quote them, or start the line with W:"
        if OPEN.search(GRACE.sub("", bare)):
            return f"the line {line[:40]!r} leaves a quote or a bracket open. Close it"
    return ""
