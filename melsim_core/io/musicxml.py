"""Scores from MusicXML, plain or compressed, through music21."""

import warnings
from io import BytesIO
from typing import Any
from xml.etree import ElementTree as xml
from zipfile import ZipFile

from melsim_core.errors import InputError
from melsim_core.io.score import Score
from melsim_core.io.staves import Bar, Staff, Written, played, repeated
from melsim_core.limits import FILE_BYTES, NOTES, within

# These make no notes. Without them music21 is quicker, and has less to stumble over.
UNHEARD = {"harmony", "figured-bass", "direction", "print", "notations", "beam", "key", "clef"}
UNNAMED = {"MusicXML Part", "Untitled score", "Music21 Fragment"}  # what editors fill in


def read_musicxml(data: bytes, name: str, repeats: bool = True) -> Score:
    """A part for each staff, at sounding pitch, without grace notes, cues or chord symbols."""
    try:
        data = _unpacked(data, name) if data.startswith(b"PK") else data
        within(name, data.count(b"</pitch>"), NOTES, "notes")
        root = xml.fromstring(data.lstrip())
        staves = _parsed(root, name)
    except InputError:
        raise
    except Exception as fault:  # zipfile, expat and music21 raise a dozen kinds between them
        cause = str(fault).rstrip(".") or "it is damaged"
        raise InputError(f"{name} is not readable MusicXML: {cause}. Export it again.") from None
    measures = [list(staff.getElementsByClass("Measure")) for staff in staves]
    bars = _bars(max(measures, key=len, default=[]), _edges(measures))
    staves = [
        _staff(staff.partName, own, bars) for staff, own in zip(staves, measures, strict=True)
    ]
    titles = (root.findtext(path) for path in ("work/work-title", "movement-title"))
    title = ": ".join(dict.fromkeys(text for text in titles if text and text not in UNNAMED))
    return played(staves, [*repeated(bars)] if repeats else bars, name, title)


def _unpacked(data: bytes, name: str) -> bytes:
    with ZipFile(BytesIO(data)) as archive:
        for member in archive.infolist():
            within(f"{name}, unpacked,", member.file_size, FILE_BYTES, "bytes")

        def read(member: str) -> bytes:
            return archive.open(member).read(FILE_BYTES)  # whatever size it claims

        container = xml.fromstring(read("META-INF/container.xml"))
        return read(container.findall(".//{*}rootfile")[0].attrib["full-path"])


def _parsed(root: xml.Element, name: str) -> list[Any]:
    from music21.musicxml.xmlToM21 import MusicXMLImporter

    if root.tag != "score-partwise":
        raise InputError(f"{name} holds <{root.tag}>, not a partwise score. Export it as MusicXML.")
    for gap in root.iter("forward"):  # music21 would lose the time of one that ends its bar
        gap.tag = "note"
        gap.insert(0, xml.Element("rest"))
    for note in root.iter("note"):
        if float(note.findtext("duration") or -1) < 0 and note.find("grace") is None:
            raise ValueError("a note has no <duration>")
        if note.find("cue") is not None:
            note[:] = [xml.Element("rest") if tag.tag == "pitch" else tag for tag in note]
        if note.find("tie") is None:  # some programs only draw their ties
            note.extend([xml.Element("tie", tag.attrib) for tag in note.iterfind("notations/tied")])
    for parent in list(root.iter()):
        parent[:] = [tag for tag in parent if tag.tag not in UNHEARD]
    with warnings.catch_warnings(action="ignore"):
        importer = MusicXMLImporter()
        importer.xmlRootToScore(root, importer.stream)
        importer.stream.toSoundingPitch(inPlace=True)
    return list(importer.stream.parts)


def _edges(staves: list[list[Any]]) -> list[float]:
    """When each bar starts, and the last ends. A bar is as long as the longest staff makes it.

    music21 times each staff by itself, so one short bar would put it out of step from there on.
    """
    edges = [0.0]
    for k in range(max(map(len, staves), default=0)):
        bars = [staff[k] for staff in staves if k < len(staff)]
        sounding = [bar for bar in bars if bar.recurse().notes] or bars
        edges.append(edges[-1] + max(float(bar.highestTime) for bar in sounding))
    return edges


def _staff(name: str | None, measures: list[Any], bars: list[Bar]) -> Staff:
    staff = Staff(name if name and name not in UNNAMED else "")
    for measure, bar in zip(measures, bars, strict=False):
        for number, voice in enumerate([*measure.voices, measure]):
            for chord in voice.notes:
                onset = bar.start + chord.offset
                staff.syllables += bool(chord.lyrics)
                for note in getattr(chord, "notes", [chord]):
                    if note.isNote and chord.quarterLength:
                        tied = bool(note.tie) and note.tie.type in ("start", "continue")
                        end = onset + chord.quarterLength
                        staff.notes.append(Written(onset, end, note.pitch.ps, number, tied))
    return staff


def _bars(measures: list[Any], edges: list[float]) -> list[Bar]:
    bars, metre = [], (0, 0)
    for k, measure in enumerate(measures):
        if signature := measure.timeSignature:
            metre = signature.numerator, signature.denominator
        bars.append(bar := Bar(edges[k], edges[k + 1], metre))
        bar.opens = getattr(measure.leftBarline, "direction", "") == "start"
        if getattr(measure.rightBarline, "direction", "") == "end":
            bar.times = max(measure.rightBarline.times or 2, 2)
        for bracket in measure.getSpannerSites("RepeatBracket"):
            bar.endings = tuple(filter(None, bracket.numberRange))
    return bars
