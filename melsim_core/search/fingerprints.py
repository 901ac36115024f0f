"""Fingerprinting: which recording a clip was cut from, and where."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from melsim_core.collection import Skipped
from melsim_core.errors import InputError, number, unknown
from melsim_core.io.audio import AUDIO_SUFFIXES
from melsim_core.io.progress import progress
from melsim_core.io.recordings import Recording, as_sound
from melsim_core.match.inverted import invert
from melsim_core.match.landmarks import (
    DENSITY,
    FRAME,
    SLACK,
    Peaks,
    find_peaks,
    pair_keys,
    pair_up,
    tally,
)
from melsim_core.search.index import leaders

FAN = 8, 16  # pairs to a peak, in a recording and in a clip, where noise puts other peaks between
STRIDE = 2**18  # a posting is its recording * STRIDE + its frame: over twice the longest's frames
MOST_PEAKS = 30 * DENSITY  # of a clip: half a minute tells all that there is to tell
FINALISTS = 5  # recordings with the most votes, whose peaks are then counted
DOUBT = 30  # peaks added to the clip's, as if they had failed, so that a few prove nothing
AMPLE = 5 * DENSITY  # peaks of a clip that are overlap enough
PARTS = 8  # of a clip, which must all agree
ENOUGH = 0.17  # the strength from which a clip is named
LEAST_SECONDS = 2  # less is a note or two, which many recordings share


@dataclass(frozen=True, eq=False, repr=False)
class Sighting:
    """What a clip has in common with one recording. It is true if that is enough to name it."""

    nearest: str  # the recording's name
    offset: float  # seconds into the recording at which the clip starts
    strength: float  # about the share of the clip's peaks that are in pairs that agree
    enough: float
    peaks: Peaks  # the clip's
    pairs: np.ndarray  # [vote, 2]: the two peaks of each pair that the recording also has
    offsets: np.ndarray  # [vote]: the offset that it votes for, in seconds
    agree: np.ndarray  # [vote]: whether that is the winning offset

    @property
    def name(self) -> str | None:
        """The recording that the clip is from, or None."""
        return self.nearest if self else None

    def __bool__(self) -> bool:
        return self.strength >= self.enough

    def __str__(self) -> str:
        found = f"{self.nearest}, from {self.offset:.1f} s" if self else "No match"
        return f"{found} (strength {self.strength:.2f}, where {self.enough:g} is enough)"

    def __repr__(self) -> str:
        return f"<{self}>"


class Fingerprints:
    """An index of recordings: a folder of audio files, or names with their sounds or paths.

    A file of a folder that has no sound to index is listed in `.skipped`.
    """

    def __init__(
        self, recordings: Mapping[str, Recording] | str | PathLike[str], enough: float = ENOUGH
    ) -> None:
        self.enough, self.skipped = number("enough", enough, 0.01, 1), list[Skipped]()
        self.recordings = recordings if isinstance(recordings, Mapping) else _files(recordings)
        self.peaks: dict[str, Peaks] = {}
        delay = np.inf if isinstance(recordings, Mapping) else 2
        with progress("Fingerprinting", len(self.recordings), "recordings", delay) as bar:
            for name, recording in self.recordings.items():
                try:
                    self.peaks[name] = _peaks(recording, str(name))
                except InputError as fault:
                    if isinstance(recordings, Mapping):
                        raise
                    self.skipped.append(Skipped(name, str(fault)))
                bar.update()
        faults = "".join(f"\n  {reason}" for _, reason in self.skipped[:5])
        if not self.peaks:
            raise InputError(f"There is no recording to index. Give some audio files.{faults}")
        if faults:
            print(f"{len(self.skipped):,} could not be indexed:{faults}", file=sys.stderr)
        self.names, keys, postings = list(self.peaks), [], []
        for k, peaks in enumerate(self.peaks.values()):
            first, second = pair_up(peaks, FAN[0])
            keys.append(pair_keys(peaks, first, second))
            postings.append(k * STRIDE + peaks.frames[first])
        self.inverted = invert(np.concatenate(keys), np.concatenate(postings))

    def identify(self, clip: Recording, against: str | None = None) -> Sighting:
        """The recording that a clip is most like, or what it shares with the one named."""
        if against is not None and against not in self.peaks:
            raise unknown("recording", against, self.names[:20])
        found = find_peaks(as_sound(clip, "The clip", LEAST_SECONDS).samples)
        peaks = Peaks(found.frames[:MOST_PEAKS], found.bins[:MOST_PEAKS])
        first, second = pair_up(peaks, FAN[1])
        keys = pair_keys(peaks, first, second)[:, None] + np.arange(-SLACK, SLACK + 1)
        which, postings = self.inverted.matches(keys.ravel())
        pair = which // keys.shape[1]
        ballots = postings - peaks.frames[first[pair]]  # a recording and an offset, in one number
        candidates, votes = tally(ballots)
        owners = (candidates + STRIDE // 2) // STRIDE

        def sighting(k: int) -> Sighting:
            own, name = np.flatnonzero(abs(ballots - k * STRIDE) < STRIDE // 2), self.names[k]
            offsets = ballots[own] - k * STRIDE
            pairs = np.column_stack([first[pair[own]], second[pair[own]]])
            offset = candidates[(votes * (owners == k)).argmax()] - k * STRIDE if len(own) else 0
            agree = abs(offsets - offset) <= SLACK
            # The clip may run on before or after the recording, but a slight overlap proves little.
            span = self.peaks[name].frames[[0, -1]] - offset + [-SLACK, SLACK + 1]
            agreed = np.isin(np.arange(*peaks.frames.searchsorted(span)), pairs[agree])
            overlap = min(len(agreed) / np.clip(len(peaks.frames), 1, AMPLE), 1)
            found = float(offset * FRAME), float(_strength(agreed) * overlap), self.enough
            return Sighting(name, *found, peaks, pairs, offsets * FRAME, agree)

        if against is not None:
            return sighting(self.names.index(against))
        most = np.zeros(len(self), int)
        np.maximum.at(most, owners, votes)
        return max(map(sighting, leaders(most, FINALISTS)), key=lambda seen: seen.strength)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Fingerprints of {len(self):,} recordings>"


def _strength(agreed: np.ndarray) -> float:
    """The share of the peaks that agree, as a geometric mean over parts of the clip.

    Two tunes may have a few notes in common, but only the recording itself agrees throughout.
    """
    shares = [part.sum() / (len(part) + DOUBT / PARTS) for part in np.array_split(agreed, PARTS)]
    return float(np.exp(np.log(np.maximum(shares, 0.01)).mean())) * bool(agreed.any())


def _peaks(recording: Recording, name: str) -> Peaks:
    peaks = find_peaks(as_sound(recording, name, LEAST_SECONDS).samples)
    if len(peaks.frames) < DOUBT // 2:
        raise InputError(f"{name} has only noise, with no peaks to know it by. Leave it out.")
    return peaks


def _files(folder: str | PathLike[str]) -> dict[str, Recording]:
    if not isinstance(folder, str | PathLike) or not (root := Path(folder).expanduser()).is_dir():
        raise InputError(
            f"{folder!r:.60} is not a folder. Give a folder of audio files, or a dictionary of "
            "names and their sounds or paths."
        )
    names = sorted(
        p.relative_to(root) for p in root.rglob("*") if p.suffix.lower() in AUDIO_SUFFIXES
    )
    return {n.as_posix(): root / n for n in names if not any(p.startswith(".") for p in n.parts)}
