"""The events of a Standard MIDI File, and the notes that they make.

mido takes a Python object for each event, which is too slow for a folder of arrangements, and it
refuses files that players accept. It is the reference in the tests.
"""

import struct
from typing import NamedTuple

import numpy as np
from numba import njit

from melsim_core.errors import InputError
from melsim_core.limits import NOTES, within

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, SYSEX, META = 0x80, 0x90, 0xB0, 0xC0, 0xF0, 0xFF
TEXT, TRACK_NAME, LYRIC, END_OF_TRACK, TEMPO, TIME_SIGNATURE = 0x01, 0x03, 0x05, 0x2F, 0x51, 0x58
BANK = 0  # the only controller that is kept
EVENTS = 4 * NOTES
FIELDS = "track", "tick", "kind", "channel", "key", "value", "size"
EVENT = np.dtype([(field, np.int64) for field in FIELDS])


class Sequence(NamedTuple):
    """A meta event's key is its type. Its bytes, or a SysEx's, are at data[value:][:size]."""

    data: bytes
    events: np.ndarray
    division: int  # ticks in a beat; if negative, SMPTE frames

    def of(self, kind: int, key: int | None = None) -> np.ndarray:
        """The events of one kind, track by track."""
        events = self.events.take((self.events["kind"] == kind).nonzero()[0])
        return events if key is None else events[events["key"] == key]

    def payloads(self, events: np.ndarray) -> list[bytes]:
        return [self.data[at : at + size] for *_, at, size in events.tolist()]


def read_sequence(data: bytes, name: str) -> Sequence:
    """The events of each track. Those of a type 2 file follow each other in time."""

    def unreadable(cause: str) -> InputError:
        return InputError(f"{name} is not a readable MIDI file: {cause}. Export it again as MIDI.")

    at = data.find(b"MThd", 0, 1024)  # after any RIFF or MacBinary wrapper
    if at < 0 or len(data) < at + 14:
        raise unreadable("it has no MIDI header" if at < 0 and data else "it ends too soon")
    form, promised, division = struct.unpack_from(">HHh", data, at + 8)
    if division == 0 or (division < 0 and not division & 0xFF):
        raise unreadable("its beats have no ticks")
    events = np.empty((min(len(data) // 2, EVENTS) + 1, len(FIELDS)), np.int64)
    count, tracks, fault = _scan(np.frombuffer(data, np.uint8), at, form == 2, events)
    sequence = Sequence(data, events[:count].view(EVENT)[:, 0], division)
    kinds = sequence.events["kind"]
    within(name, int((kinds == NOTE_ON).sum()), NOTES, "notes")
    within(name, count, EVENTS, "events")
    if fault or tracks < promised:
        raise unreadable(f"it is damaged at byte {fault:,}" if fault > 0 else "it ends too soon")
    return sequence


@njit(cache=True, nogil=True)
def _scan(data: np.ndarray, at: int, in_turn: bool, events: np.ndarray) -> tuple[int, int, int]:
    """Fill `events`. Gives how many, how many tracks, and where any fault is (-1: cut short)."""
    count = track = tick = 0
    while at + 8 <= len(data):
        tag = size = 0
        for k in range(4):
            tag, size = tag * 256 + data[at + k], size * 256 + data[at + 4 + k]
        at, end = at + 8, at + 8 + size
        if tag == 0x4D54726B:  # MTrk; other chunks are passed over
            cut, end, closed = end > len(data), min(end, len(data)), False
            running, tick = 0, tick if in_turn else 0
            while at < end and count < len(events):
                wait, at = _number(data, at, end)
                if at >= end:
                    break
                tick, status, key, value, size = tick + wait, running, 0, 0, 0
                if data[at] >= 0x80:
                    status, at = int(data[at]), at + 1
                if status in (META, SYSEX, 0xF7):
                    key = int(data[min(at, end - 1)])
                    size, value = _number(data, at + (status == META), end)
                    kind, at = status, value + size
                elif status > SYSEX:  # meant for a cable, not a file
                    kind, at = 0, at + (status <= 0xF3) + (status == 0xF2)
                else:
                    kind, running, key = status & 0xF0, status, int(data[min(at, end - 1)])
                    at += 1 if kind in (PROGRAM, 0xD0) else 2
                    value = int(data[min(at, end) - 1])
                if closed := kind == META and key == END_OF_TRACK:
                    break
                if not status or at > end:
                    return count, track, -1 if cut else min(at, end)
                if kind == NOTE_ON and not value:
                    kind = NOTE_OFF
                if kind in (NOTE_ON, NOTE_OFF, PROGRAM, SYSEX, META) or (
                    kind == CONTROL and key == BANK
                ):
                    for k, field in enumerate((track, tick, kind, status & 15, key, value, size)):
                        events[count, k] = field
                    count += 1
            if not closed and (cut or (end < len(data) and data[end] != 0x4D)):  # M, of an MTrk
                return count, track, -1 if cut else end  # its length is wrong, so notes are lost
            track += 1
        at = end
    return count, track, 0


@njit(cache=True, nogil=True)
def _number(data: np.ndarray, at: int, end: int) -> tuple[int, int]:
    """A number of up to four bytes, seven bits in each, and where it ends."""
    number = 0
    for k in range(at, min(at + 4, end)):
        number = number * 128 + (data[k] & 127)
        if data[k] < 128:
            return number, k + 1
    return 0, end + 1


def paired_notes(sequence: Sequence) -> tuple[np.ndarray, ...]:
    """Each note's track * 16 + channel, its pitch, and its first and last tick (-1 if never).

    Where a key is released as often as it is struck, the first struck is the first released.
    Elsewhere some are stray or lost, so a note takes the first release before the next strike.
    """
    # A press or release is one number, whose high bits say which key and whose low bits say when.
    ons, offs = (
        _distinct((((e["track"] * 16 + e["channel"]) * 256 + e["key"]) << 36) + e["tick"])
        for e in (sequence.of(NOTE_ON), sequence.of(NOTE_OFF))
    )
    offs = np.append(offs, 2**63 - 1)
    keys, off_keys = ons >> 36, offs >> 36
    first, first_off = keys.searchsorted(keys), off_keys.searchsorted(keys)
    in_turn = offs[np.minimum(first_off + np.arange(len(ons)) - first, len(offs) - 1)]
    counts = keys.searchsorted(keys, "right") - first
    even = (counts == off_keys.searchsorted(keys, "right") - first_off) & (in_turn >= ons)
    even = np.bincount(first, even)[first] == counts
    ends = np.where(even, in_turn, offs[offs.searchsorted(ons, "right")])
    released = (ends >> 36 == keys) & (even | (ends <= np.append(ons[1:], offs[-1])))
    return keys >> 8, keys & 255, ons % 2**36, np.where(released, ends % 2**36, -1)


def _distinct(numbers: np.ndarray) -> np.ndarray:
    numbers.sort()
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] > numbers[:-1]]])
