"""An ABC file as people type it: its tunes, and the slips that abc2midi would play wrongly."""

import html
import re
import unicodedata
from collections.abc import Iterator

from melsim_core.limits import ABC_NOTES, NOTES, matches, within

FIELD = re.compile(r"[A-Za-z+]:(?![|:])")
QUOTED = re.compile(r'%.*|"[^"\n]*"|![^!|\s]+!|\+[^+|\s]+\+|\[[A-Za-z]:[^]\n]*\]')
GRACE = re.compile(r"\{[^{}|]*\}")
OPEN = re.compile(r'["{]|\[(?![|\d])[^][|]*([|[]|$)')
# These letters are no notes. One alone among notes may be an ornament.
WORDS = re.compile(r"[h-tw][a-g]*[h-tw]|^(?=.*[h-tw])[A-Za-z\d\s.,:]*$|D\.[CS]\.(?!\S)")
KEY = re.compile(  # a tonic and mode, then any accidentals, clefs and settings
    r"(none|H[Pp]|[A-G][#b]? *(?i:(maj|min|ion|aeo|mix|dor|phr|lyd|loc)[a-z]*|m)?|)"
    r"((^| +)(exp|([_^=]+[A-Ga-g])+|\w+ *= *\S+|(treble|alto|tenor|bass|perc|none)\S*))*"
)
SETTING = re.compile(r"(?m)^([KL]):([^%\n]*)|\[([KL]):([^]\n]*)\]")
PROSE = re.compile(r"(?ms)^%%begintext.*?(^%%endtext|(?=^X:)|\Z)")
ACCENTS = dict(zip("`'^~\",c", "\u0300\u0301\u0302\u0303\u0308\u0327\u0327", strict=True))
LETTERS = {"ss": "ß", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "/o": "ø", "/O": "Ø"}
TYPOGRAPHY = str.maketrans("‘’′“”–\N{NO-BREAK SPACE}", "'''\"\"- ", "\N{ZERO WIDTH NO-BREAK SPACE}")


def field(tune: str, letter: str) -> str:
    """The text of a tune's first header line of this kind."""
    found = re.search(rf"(?m)^{letter}:(.*)", tune)
    return " ".join(found[1].split()) if found else ""


def plain(text: str) -> str:
    r"""A field's text without its comment, and with its accents on their letters.

    >>> plain(r"Fr\`ere Jacques &amp; S\u00f8n % a round")
    'Frère Jacques & Søn'
    """

    def letter(code: re.Match[str]) -> str:
        if code[1][0] in ACCENTS:
            return unicodedata.normalize("NFC", code[1][1] + ACCENTS[code[1][0]])
        return f"&#x{code[1][1:]};" if len(code[1]) == 5 else LETTERS.get(code[1], code[1])

    codes = rf"\\(u[\da-fA-F]{{4}}|[{''.join(ACCENTS)}][A-Za-z]|{'|'.join(LETTERS)}|[%&\\])"
    return html.unescape(re.sub(codes, letter, re.sub(r"(?<![\\\d])%.*", "", text))).strip()


def split_tunes(text: str, name: str) -> Iterator[str]:
    """Each tune, whatever its indents and stray empty lines, and even if it has no X: line."""
    for stretch in re.split(r"\n *[XT]:", text.replace("\r", "\n")):
        if len(stretch) > NOTES:
            within(name, matches("[A-Ga-g]", stretch), NOTES, "notes")
    text = PROSE.sub("%", "\n".join(map(str.strip, text.translate(TYPOGRAPHY).splitlines())))
    text = SETTING.sub(_respelt, text)
    shared: list[str] = []  # what the file's header sets for all its tunes
    tune: list[str] = []
    begun = gap = over = False  # its notes have begun; an empty line has passed; it has ended
    for line in map(str.strip, text.split("\n")):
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


def _respelt(setting: re.Match[str]) -> str:
    """A key as abc2midi needs it. After "exp" it would keep the sharps of the key before."""
    return re.sub(r"K:.*\bexp\b", "K:C", setting[0].replace("♯", "#").replace("♭", "b"))


def typing_fault(tune: str) -> str:
    """What is wrong with a tune, if anything."""
    head, key, body = f"\n{tune}".partition("\nK:")
    if not key or any(
        line and line[0] != "%" and not FIELD.match(line) for line in head.split("\n")
    ):
        return "it has no key before its notes. Put a line such as K:G just above them"
    for found in SETTING.finditer(tune):
        kind, value = found[1] or found[3], (found[2] or found[4] or "").strip()
        if kind == "K" and not KEY.fullmatch(value):
            return f"K:{value[:40]} is no key. Write it as K:G, K:Bb, K:F#m or K:Ddor"
        if kind == "L" and not re.fullmatch(r"1( */ *(1|2|4|8|16|32|64|128))?", value):
            return f"L:{value[:40]} is no note length. Write it as L:1/4 or L:1/8"
    lines = [line for line in body.splitlines()[1:] if not FIELD.match(line)]
    music = QUOTED.sub(" ", "\n".join(lines))
    order = field(head, "P")  # such as (AB)3
    times = max(map(int, re.findall(r"[A-Z)](\d{1,9})", order)), default=1)
    if matches("[A-Ga-g]", music) * times ** (order.count(")") + 1) > ABC_NOTES:
        return f"it has over {ABC_NOTES:,} notes, which is the limit for one tune. Split it up"
    for line, bare in zip(lines, music.split("\n"), strict=False):
        if WORDS.search(bare):
            return f"the line {line[:40]!r} has words. Put them in quotes, or W: before them"
        if OPEN.search(GRACE.sub("", bare)):
            return f"the line {line[:40]!r} leaves a quote or a bracket open. Close it"
    return ""
