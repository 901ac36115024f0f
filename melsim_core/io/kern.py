"""Scores from Humdrum's kern. music21 reads each note.

The spines are followed here, because music21 loses notes and time where a spine splits twice.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from melsim_core.errors import InputError
from melsim_core.io.score import Score
from melsim_core.io.staves import Bar, Staff, Written, played, repeated
from melsim_core.limits import NOTES, matches, within

LYRICS = ("**text", "**silbe")
SIGNS = re.compile(r"[^A-Ga-gr#\-n\d%.]")  # all but pitch and length
NOTE = re.compile(r"(?=\D*\d+(%\d+)?\.*\D*$)[^A-Ga-gr]*(([A-Ga-g])\3*[^A-Ga-g]*|.*r.*)")


@dataclass
class Spine:
    kind: str
    staff: Staff
    end: float = 0  # of its last note or rest


def read_kern(text: str, name: str, repeats: bool = True) -> Score:
    """A part for each **kern spine, from the top staff down, without grace notes."""
    within(name, matches(r"\d\.*[A-Ga-g]", text), NOTES, "notes")
    reader = _Reader()
    for number, line in enumerate(text.splitlines(), start=1):
        if line.strip() and not line.startswith("!"):
            try:
                reader.read(re.split(r" *\t\s*", line.strip()))
            except ValueError as fault:
                raise InputError(f"{name}, line {number}: {fault}. Mend it there.") from None
    if not reader.staves:
        raise InputError(f"{name} has no **kern spine. Start the music with the line **kern.")
    title = re.search(r"!!!OTL[^:]*:([^\r\n]*)", text)
    bars = reader.playing_order() if repeats else reader.bars
    return played(reader.staves[::-1], bars, name, title[1] if title else "")


class _Reader:
    def __init__(self) -> None:
        self.spines: list[Spine] = []
        self.staves: list[Staff] = []
        self.bars = [Bar(0, 0)]  # the last one ends now
        self.sections: dict[str, int] = {}  # each label's first bar
        self.order: list[str] = []  # from *>[A,A,B]

    def read(self, tokens: list[str]) -> None:
        if not self.spines:
            if self.staves:
                raise ValueError("a second piece starts, but a file may hold only one")
            if not all(re.fullmatch(r"\*\*\S+", token) for token in tokens):
                raise ValueError("it should name the spines, as **kern, with tabs between them")
            self.spines = [Spine("", Staff()) for _ in tokens]
        if len(tokens) != len(self.spines):
            raise ValueError(f"it has {len(tokens)} columns for {len(self.spines)} spines")
        if tokens[0].startswith("*"):
            self._interpret(tokens)
        elif tokens[0].startswith("="):
            self._new_bar()
            if len(self.bars) > 1 and re.search(r":[|!]", tokens[0]):
                self.bars[-2].times = 2
            self.bars[-1].opens |= bool(re.search(r"[|!]:", tokens[0]))
        else:
            self._play(tokens)

    def _new_bar(self) -> None:
        if (last := self.bars[-1]).end > last.start:
            self.bars.append(Bar(last.end, last.end, last.metre))

    def _interpret(self, tokens: list[str]) -> None:
        spines: list[Spine] = []
        for k, (token, spine) in enumerate(zip(tokens, self.spines, strict=True)):
            if token.startswith("**"):
                spine.kind = token
                if token == "**kern":
                    self.staves.append(spine.staff)
                elif token in LYRICS and self.staves:
                    spine.staff = self.staves[-1]
            elif metre := re.fullmatch(r"\*M(\d+)/([1-9]\d*)", token):
                self.bars[-1].metre = int(metre[1]), int(metre[2])
            elif token.startswith("*>[") and not self.order:
                self.order = [label.strip() for label in token[3:-1].split(",")]
            elif token.startswith("*>") and "[" not in token:
                self._new_bar()
                self.sections[token[2:]] = len(self.bars) - 1
            elif token.startswith('*I"') or (re.match(r"\*I[a-z]", token) and not spine.staff.name):
                spine.staff.name = token[2:].lstrip('"')
            if token == "*v" and tokens[k - 1 : k] == ["*v"]:
                spines[-1].end = max(spines[-1].end, spine.end)
            elif token == "*x" and tokens[:k].count("*x") % 2:
                spines.insert(-1, spine)
            elif token != "*-":
                more = {"*^": [replace(spine)], "*+": [Spine("", Staff())]}
                spines += [spine, *more.get(token, [])]
        self.spines = spines

    def _play(self, tokens: list[str]) -> None:
        now, timed = self.bars[-1].end, False
        for k, (token, spine) in enumerate(zip(tokens, self.spines, strict=True)):
            if token == "." or spine.kind != "**kern":
                spine.staff.syllables += token != "." and spine.kind in LYRICS
            elif "q" not in token.lower():
                voice = sum(other.staff is spine.staff for other in self.spines[:k])
                notes = _chord(token)
                spine.end, timed = now + notes[0][0], True
                for length, pitch, tied in notes:
                    if pitch is not None:
                        spine.staff.notes.append(Written(now, now + length, pitch, voice, tied))
        if timed:
            self.bars[-1].end = min(spine.end for spine in self.spines if spine.end > now + 1e-6)

    def playing_order(self) -> list[Bar]:
        """By the list of sections, if there is one; otherwise by the repeat signs."""
        if not self.order or not set(self.order) <= set(self.sections):
            return list(repeated(self.bars))
        firsts = [*sorted(self.sections.values()), len(self.bars)]
        after = dict(zip(firsts, firsts[1:], strict=False))
        chosen = (self.sections[label] for label in self.order)
        return self.bars[: firsts[0]] + [bar for k in chosen for bar in self.bars[k : after[k]]]


@lru_cache(maxsize=4096)
def _chord(token: str) -> list[tuple[float, float | None, bool]]:
    """Each note's length, its pitch (a rest has none), and whether it is tied to the next."""
    from music21.humdrum.spineParser import hdStringToNote

    notes, written = [], ""
    for word in token.split():
        length = re.search(r"[\d%]+\.*", word)
        plain = SIGNS.sub("", word if length else written + word)  # a chord may give it only once
        written = length[0] if length else written
        if not NOTE.fullmatch(plain):
            raise ValueError(f"{word[:20]!r} is no note or rest with a length, such as 4c#")
        note = hdStringToNote(written + "r" if "r" in plain else plain)
        pitch = note.pitch.ps if note.isNote else None
        notes.append((float(note.quarterLength), pitch, "[" in word or "_" in word))
    return notes
