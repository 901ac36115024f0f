"""The recorder: hum, and follow the sound all the way to a ranking."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from melsim_core.errors import InputError, number
from melsim_core.io.audio import wav_bytes
from melsim_core.melody import Melody
from melsim_core.search.evidence import Evidence
from melsim_core.search.index import Index
from melsim_core.search.method import Method
from melsim_core.sound import Sound, synthesise_hum, track_pitch
from melsim_core.track import PitchTrack
from melsim_core.transcription import BEATS_A_SECOND
from melsim_core.ui.base import Message, Panel, Wiring, button, row, script, stylesheet
from melsim_core.ui.controls import dropdown
from melsim_core.ui.detail import Detail, shared
from melsim_core.ui.fields import or_default, songs_to_offer
from melsim_core.ui.plots import Picture, draw_hum, draw_text
from melsim_core.ui.recordings import MicrophoneView, SoundView
from melsim_core.ui.results import HEARD, RankingView
from melsim_core.ui.sound import from_the_match, timed

MOST_SECONDS = 30  # of an upload that are listened to


class StagesView(SoundView):
    _esm, _css = script("sound", "samples", "roll", "stages"), stylesheet()

    def follow(self, sound: Sound, track: PitchTrack) -> None:
        size, notes = abs(sound.samples), track.notes
        peaks = np.maximum.reduceat(size, np.arange(0, len(size), len(size) // 400 + 1))
        frames = [
            track.times - 0.5 / track.rate,
            np.full(len(track), 1 / track.rate),
            track.pitches,
        ]
        found = [notes.onsets / BEATS_A_SECOND, notes.durations / BEATS_A_SECOND, notes.pitches]
        data = {
            "name": track.id,
            "seconds": len(size) / sound.rate,
            "envelope": (peaks.astype(float) / max(peaks.max(), 0.02)).round(2).tolist(),
            "frames": np.column_stack(frames)[track.voiced].round(3).tolist(),
            "notes": np.column_stack(found).round(3).tolist(),
        }
        self.show(sound, **data)


class Recorder(Panel):
    """Search by the microphone, an uploaded file or a synthetic hum.

    The latest query is in `.sound` and `.track`. It stays in memory, and goes to a file only
    by `save`. It opens on a synthetic hum of the tune with the id `song`.
    """

    def __init__(
        self,
        collection: Iterable[Melody] | None = None,
        method: Method | str = "hum",
        song: str = "",
        seconds: float = 8,
    ) -> None:
        tunes = or_default(collection)
        self.index, self.seconds = Index(tunes, method), number("seconds", seconds, 1, MOST_SECONDS)
        self._first, self._wiring, self.message = song or tunes.ids[0], Wiring(), Message()
        self.microphone, self.stages = (
            MicrophoneView(seconds, self.listen, self.message),
            StagesView(),
        )
        self.ranking, self.detail = RankingView(), Detail(compact=True)
        self.explanation, self.view = self.detail.explanation, self.detail.explanation.matrix
        self.ranking.on("choose", self.choose)
        titles = songs_to_offer(tunes) | {self._first: tunes[self._first].title}
        songs = [("(choose a song)", ""), *sorted((title, id) for id, title in titles.items())]
        self.songs = self._wiring.watch(dropdown("Synthetic hum", songs), self._synthesise)
        self.note = widgets.HTML(_dom_classes=["ms-text"])
        save = button("Save", self._save, "Write this query to a WAV file beside the notebook")
        controls = row(self.microphone, self.songs, save, button("Reset", self.reset))
        middle = row(self.stages, self.ranking, style="ms-recorder")
        super().__init__(controls, self.message, middle, self.note, self.detail)
        self.reset()

    def reset(self) -> None:
        self._synthesise(self._first)

    def listen(self, sound: Sound, name: str = "your sound", song: str = "") -> None:
        """Search for a sound. If it is known to be a `song`, that is marked."""
        if not isinstance(sound, Sound):
            raise InputError("That is not a Sound. Give ms.read_sound(path).")
        if not len(sound.samples):
            raise InputError("No tune heard: nothing was recorded. Try again.")
        self.sound = Sound(sound.samples[: MOST_SECONDS * sound.rate], sound.rate)
        self.track, self.answers = track_pitch(self.sound, name), (song,) if song else ()
        self.stages.follow(self.sound, self.track)
        with self._wiring.quietly():
            self.songs.value = song
        cut = f"Only the first {MOST_SECONDS} seconds are used. " * (
            len(self.sound.samples) < len(sound.samples)
        )
        try:
            self.index.method.check(self.track)
        except InputError:  # the last ranking must not pass for this sound's
            self.ranking.data = {"heading": "No tune heard", "rows": [], "chosen": None}
            self.detail.layout.display, self.note.value = "none", ""
            raise
        with self.ranking.searching():
            self._scores = self.index.scores(self.track)
        self.choose(self.index.order(self.track, self._scores, 1)[0])
        self.note.value = f"{cut}Each ▶ in the list plays from the matched place" + (
            "." if self.explanation.children[0] is not self.view else ", in the singer's key."
        )
        if self.view.data.get("frames"):
            self.note.value += " The matrix shows the hum in the tune's key."

    def choose(self, position: int) -> None:
        """Show how the hum fits the tune at this place in the collection."""
        tunes, method = self.index.collection, self.index.method

        def heard(k: int) -> dict[str, Any]:
            alignment = self.index.align(self.track, tunes[k])
            if k == position:
                self.detail.show(method, self.track, tunes[k], alignment)
            down, along = method.elements(self.track, tunes[k], alignment)
            if isinstance(alignment, Evidence):
                first = min(shared(alignment)[1], default=0)
                return {"notes": timed(tunes[k][first : first + HEARD])}
            return {"notes": from_the_match(alignment, down, along), "frames": along.frames}

        order = partial(self.index.order, self.track)
        self.ranking.show(tunes, self._scores, self.answers, position, 7, heard, order)
        self.detail.layout.display = None

    def save(self) -> Path:
        """Write the query to hum-1.wav, or to the first such name that is free."""
        for path in (Path(f"hum-{k}.wav") for k in count(1)):
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(wav_bytes(self.sound))
                break
        return path

    def _save(self) -> None:
        try:
            self.note.value = f"Saved as {escape(str(self.save().resolve()))}"
        except OSError as fault:
            self.message.say(f"The query could not be saved: {fault}. Work in a writable folder.")

    def _synthesise(self, id: str) -> None:
        if id:
            with self.message.catching(), self.ranking.searching():
                tune = self.index.collection[id]
                self.listen(synthesise_hum(tune, seconds=self.seconds), "a synthetic hum", id)

    def picture(self) -> Picture:
        picture = Picture(9, 3)
        axes = picture.subplot_mosaic("ac;bc", height_ratios=[1, 2])
        draw_hum(axes["a"], axes["b"], self.sound, self.track)
        draw_text(axes["c"], self.ranking.table())
        return picture

    def __repr__(self) -> str:
        best = [line["title"] for line in self.ranking.data["rows"][:1]] or ["no tune"]
        return f"<Recorder: {self.track.id} sounds most like {best[0]}>"
