"""A clip's fingerprint against a recording's, with sliders that spoil the clip."""

from collections.abc import Iterable
from functools import lru_cache
from threading import Event
from typing import Any

import numpy as np

from melsim_core.errors import InputError
from melsim_core.io.load import load_collection
from melsim_core.io.recordings import Recording, as_sound
from melsim_core.match.landmarks import BIN, FRAME, HOP, WINDOW, tally
from melsim_core.melody import Melody
from melsim_core.search.fingerprints import LEAST_SECONDS, Fingerprints
from melsim_core.sound import RATE, Sound, synthesise_hum
from melsim_core.spectrum import HIGHEST, spectrogram
from melsim_core.synthesis import distort, perform
from melsim_core.ui.base import script
from melsim_core.ui.controls import dropdown
from melsim_core.ui.plots import Picture, heading
from melsim_core.ui.recordings import SIGNAL, SoundPanel, SoundView, draw_image, image, points
from melsim_core.ui.theme import COLOURS

CUT, AGAIN, HUM, OWN = "the recording", "another performance", "a hum", "your sound"
SECONDS = 20  # of each sound that the kit makes
SHADES = "gray", -60, 30  # decibels from black to white


class SightingView(SoundView):
    _esm = script("sound", "samples", "axes", "constellation")


class Constellation(SoundPanel):
    """Cut a clip, spoil it, and see whether the `library` still names it. The result is `.seen`.

    If each recording has the title of one of `tunes`, they can also be played again, or hummed.
    """

    def __init__(self, library: Fingerprints | None = None, tunes: Iterable[Melody] = ()) -> None:
        if library is None:
            tunes = list(tunes) or load_collection("songbook")[:20]
            played = {t.title: perform(t, k, seconds=SECONDS).sound for k, t in enumerate(tunes)}
            library = Fingerprints(played)
        if not isinstance(library, Fingerprints):
            raise InputError("That is not an index of recordings. Give ms.Fingerprints(folder).")
        self.library, self._tunes = library, {tune.title: tune for tune in tunes}
        self._sources = [CUT, AGAIN, HUM] if set(library.names) <= set(self._tunes) else [CUT]
        self._whole = lru_cache(8)(self._make)
        first = int(library.peaks[library.names[0]].frames[0] * FRAME) + 3
        last = max(int(peaks.frames[-1] * FRAME) for peaks in library.peaks.values())
        super().__init__(
            SightingView(),
            10,
            name=dropdown("Recording", library.names),
            source=dropdown("Clip from", self._sources),
            start=("Start (s)", first, 0, max(last - 5, first), 0.5, "where the clip is cut"),
            seconds=("Length (s)", 5, LEAST_SECONDS, 10, 0.5, "the length of the clip"),
            snr=SIGNAL,
            semitones=("Pitch shift", 0, -2, 2, 0.05, "semitones, at the same tempo"),
            tempo=("Tempo", 1, 0.8, 1.25, 0.01, "times as fast, at the same pitch"),
        )
        self.reset()

    def reset(self) -> None:
        self._set(self._sources)

    def listen(self, recording: Recording, name: str = "The clip") -> None:
        """Take the clip from a sound of your own."""
        self._own = as_sound(recording, name, LEAST_SECONDS)
        self._set([*self._sources, OWN], source=OWN, start=0, seconds=10, snr=40)

    def _set(self, sources: list[str], **values: Any) -> None:
        """Put the controls back as they began, apart from these."""
        controls = self.sliders.controls
        with self.sliders.quietly():
            controls["source"].options = sources
            self.sliders.restore()
            for name, value in values.items():
                controls[name].value = value
        self._update(Event(), self._settle())

    def _make(self, name: str, source: str) -> Sound:
        if source == HUM:
            return synthesise_hum(self._tunes[name], seconds=SECONDS)
        if source == AGAIN:
            return perform(self._tunes[name], len(self.library), seconds=SECONDS).sound
        return as_sound(self.library.recordings[name], name, LEAST_SECONDS)

    def _update(self, cancel: Event, values: dict[str, Any]) -> None:
        name, source, start, seconds = map(values.pop, ["name", "source", "start", "seconds"])
        whole = (self._own if source == OWN else self._whole(name, source)).samples
        length = int(np.ceil(seconds * values["tempo"] * RATE))
        first = min(round(start * RATE), max(len(whole) - length, 0))
        clip = distort(Sound(whole[first : first + length], RATE), **values)
        seen = self.library.identify(clip)
        shown = seen if seen or source == OWN else self.library.identify(clip, against=name)
        if cancel.is_set():
            return
        self.seen, self._level = seen, spectrogram(clip.samples, WINDOW, 2 * HOP).T[::-2]
        theirs, (frames, bins) = self.library.peaks[shown.nearest], seen.peaks
        offset = first / RATE if source == CUT and not seen else shown.offset
        times, seconds = theirs.frames * FRAME - offset, len(clip.samples) / RATE
        near, at = (times >= 0) & (times <= seconds), frames[shown.pairs[:, 0]] * FRAME
        offsets, votes = tally((shown.offsets / FRAME).round())
        self.message.say("")
        self.view.show(
            clip,
            verdict=str(seen),
            named=bool(seen),
            name=shown.nearest,
            seconds=seconds,
            length=float(theirs.frames[-1] * FRAME),
            highest=HIGHEST,
            image=image(self._level, *SHADES),
            peaks=points(frames * FRAME, bins * BIN),
            theirs=points(times[near], theirs.bins[near] * BIN),
            pairs=shown.pairs[shown.agree].tolist(),
            matches=points(at + shown.offsets, at, shown.agree),
            votes=points(offsets * FRAME, votes),
        )

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture, data = Picture(9, 3.6), self.view.data
        axes = picture.subplot_mosaic("ab;ac")
        peaks, votes = (np.reshape(data[key], (-1, 2)) for key in ("peaks", "votes"))
        there, here, agree = np.reshape(data["matches"], (-1, 3)).T
        draw_image(axes["a"], self._level, *SHADES, (0, data["seconds"], 0, HIGHEST))
        lines = peaks[np.reshape(data["pairs"], (-1, 2)).astype(int)].T
        axes["a"].plot(*lines, color=COLOURS["match"], lw=0.3, alpha=0.3, antialiased=False)
        axes["a"].plot(*peaks.T, "w.", ms=3)
        axes["a"].set(xlabel="seconds of the clip", ylabel="hertz")
        heading(axes["a"], str(self.seen))
        axes["b"].scatter(there, here, 4, np.where(agree, COLOURS["match"], COLOURS["tune"]))
        axes["b"].set(xlabel="seconds of the recording", ylabel="of the clip")
        axes["c"].vlines(votes[:, 0], 0, votes[:, 1], COLOURS["query"])
        axes["c"].set(xlabel="offset, in seconds", ylabel="votes")
        return picture

    def __repr__(self) -> str:
        return f"<Constellation: {self.seen}>"
