"""Performances by fluidsynth, which shares no code with the kit. Each is rendered once and kept.

They go to the folder that MELSIM_RENDERINGS names, or else to the kit's cache.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np
from platformdirs import user_cache_path

import melsim_core as ms
from melsim_core.io.load import load_piece

FONT = Path(os.environ.get("MELSIM_SOUNDFONT", "/usr/share/sounds/sf2/FluidR3_GM.sf2"))
BANDS = {  # General MIDI programs, from the highest voice to the lowest
    "piano": [0],
    "harpsichord": [6],
    "organ": [19],
    "guitar": [24],
    "harp": [46],
    "vibraphone": [11],
    "accordion": [21],
    "strings": [40, 40, 41, 42],
    "woodwind": [73, 68, 71, 70],
    "brass": [56, 56, 60, 57],
    "saxophones": [64, 65, 66, 67],
    "choir": [52],
    "voice": [53],
}


class Rendering(NamedTuple):
    score: ms.Collection
    sound: ms.Sound
    onsets: np.ndarray  # when each of score.notes was struck


def rendered(name, band, seconds=None, shift=0.0):
    """A piece of music21's corpus, or a tune of the kit's, `shift` semitones from its key."""
    folder = Path(os.environ.get("MELSIM_RENDERINGS") or user_cache_path("melsim_core") / "audio")
    key = f"{name} {band} {seconds} {shift}".replace("/", " ")
    path = folder / f"{key}.pickle"
    if not path.exists():
        tunes = ms.load_collection("all")
        score = ms.Collection([tunes[name]]) if name in tunes.ids else load_piece(name)
        score, onsets, events = _played(score, band, seconds, zlib.crc32(key.encode()))
        samples = _fluidsynth(events, shift)[: seconds and seconds * 16_000]
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps((score, samples.astype(np.float16), onsets)))
    score, samples, onsets = pickle.loads(path.read_bytes())
    return Rendering(score, ms.Sound(samples.astype(np.float32), 16_000), onsets)


def _played(score, band, seconds, seed):
    """The part of the score that fits in the time, its onsets, and each voice's notes as played.

    The tempo wanders by 15% (one deviation) over bars and 7% from beat to beat, one beat in 40
    is held twice as long, and the end slows. Each note has its own touch, and is 10 ms out.
    """
    random, notes = np.random.default_rng(seed), score.notes
    beats = np.arange(np.ceil((notes.onsets + notes.durations).max()) + 1)
    gaps = np.diff(np.unique(notes.onsets.round(2)))
    beat = np.clip(0.33 / gaps.mean(), 0.25, 1) * random.uniform(0.85, 1.2)
    slow = np.interp(beats, beats[::6], random.normal(0, 0.15, len(beats[::6])))
    lengths = beat * np.exp(slow + random.normal(0, 0.07, len(beats)))
    lengths *= (1 + (random.random(len(beats)) < 1 / 40)) * np.interp(
        -beats[::-1], [-6, 0], [1, 1.5]
    )
    times = 0.2 + lengths.cumsum() - lengths
    times -= np.interp(notes.onsets.min(), beats, times) - 0.2
    voices = [v[: np.sum(np.interp(v.onsets, beats, times) < (seconds or np.inf))] for v in score]
    voices, programs, events = [voice for voice in voices if len(voice)], BANDS[band], []
    heights = np.argsort(np.argsort([-voice.pitches.mean() for voice in voices]))
    for voice, height in zip(voices, heights, strict=True):
        ends = voice.onsets + voice.durations * random.uniform(0.8, 1, len(voice))
        on, off = np.interp([voice.onsets, ends], beats, times) + random.normal(0, 0.01, len(voice))
        touch = random.integers(55, 105, len(voice))
        events.append(
            (programs[height * len(programs) // len(voices)], on, off, voice.pitches, touch)
        )
    return ms.Collection(voices), np.concatenate([on for _, on, *_ in events]), events


def _fluidsynth(voices, shift):
    if not shutil.which("fluidsynth") or not FONT.exists():
        sys.exit("Skipped: install fluidsynth and fluid-soundfont-gm, or set MELSIM_SOUNDFONT.")
    song, channels = mido.MidiFile(ticks_per_beat=500), [c for c in range(16) if c != 9]
    for k, (program, *notes) in enumerate(voices):
        bend = round((shift - round(shift)) * 4096)
        timed = [(0, "program_change", {"program": program}), (0, "pitchwheel", {"pitch": bend})]
        for on, off, pitch, touch in zip(*notes, strict=True):
            note = {"note": int(pitch) + round(shift), "velocity": int(touch)}
            timed += [(round(on * 1000), "note_on", note), (round(off * 1000), "note_off", note)]
        timed.sort(key=lambda event: event[0])
        waits = np.diff([event[0] for event in timed], prepend=0).tolist()
        song.add_track().extend(
            mido.Message(kind, channel=channels[k % 15], time=wait, **details)
            for wait, (_, kind, details) in zip(waits, timed, strict=True)
        )
    with tempfile.TemporaryDirectory() as folder:
        song.save(midi := f"{folder}/piece.mid")
        options = ["-niq", "-r", "22050", "-O", "float", "-o", "synth.dynamic-sample-loading=1"]
        options += ["-o", "synth.default-soundfont=", "-F", wav := f"{folder}/piece.wav"]
        subprocess.run(["fluidsynth", *options, FONT, midi], check=True, capture_output=True)
        return ms.read_sound(wav).samples


def noisy(samples, snr, random):
    """With white noise whose power is `snr` decibels below the samples'."""
    noise = random.normal(0, samples.std() * 10 ** (-snr / 20), len(samples))
    return ms.Sound((samples + noise).astype(np.float32), 16_000)
