import numpy as np
import pytest

from melsim_core.errors import InputError
from melsim_core.io.audio import read_pitch_track
from melsim_core.melody import Melody
from melsim_core.sound import RATE, Sound, require_tune, synthesise_hum, track_pitch
from melsim_core.track import PitchTrack

STEPS = np.array([0, 2, 4, 7, 5])
TUNE = Melody([72, 72, 79, 79, 81, 81, 79, 77, 76, 74, 72], [1, 1, 1, 1, 1, 1, 2, 1, 0.5, 0.5, 2])


def tone(pitches, rate=RATE, harmonics=5):
    """A tone with one pitch for each sample."""
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((pitches - 69) / 12)) / rate
    return sum(np.sin(k * phase) / k for k in range(1, harmonics + 1)) / 3


def noise(slope):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=4 * RATE))
    samples = np.fft.irfft(spectrum / np.arange(1, len(spectrum) + 1) ** slope)
    return samples / samples.std() / 10


@pytest.mark.parametrize(("lowest", "harmonics"), [(36, 8), (48, 1), (55, 5), (66, 3), (88, 1)])
def test_pitch_is_tracked_from_a_bass_to_a_whistle(lowest, harmonics):
    pitches = np.repeat(lowest + STEPS, 8192)
    track = track_pitch(Sound(tone(pitches, harmonics=harmonics), RATE), "scale")
    assert track.id == "scale"
    assert np.mean(abs(track.pitches - pitches[256::512]) < 0.5) > 0.9


@pytest.mark.parametrize(
    ("rate", "gain", "offset"), [(8000, 1, 0), (44100, 1, 0), (RATE, 1e-4, 0), (48000, 0.01, 0.5)]
)
def test_rate_level_and_offset_do_not_matter(rate, gain, offset):
    samples = tone(np.repeat(50 + STEPS, rate // 2), rate) * gain + offset
    notes = track_pitch(Sound(samples.astype(np.float32), rate)).notes
    assert notes.pitches == pytest.approx(50 + STEPS, abs=0.15)
    assert notes.onsets == pytest.approx(range(5), abs=0.1)


def test_a_high_bright_machine_tone_is_mostly_tracked():
    """The tracker's weak spot: it takes some frames of such a tone for an overtone."""
    pitches = np.repeat(66 + STEPS, 8192)
    track = track_pitch(Sound(tone(pitches, harmonics=8), RATE))
    assert np.mean(abs(track.pitches - pitches[256::512]) < 0.5) > 0.8


def test_frames_are_on_time():
    track = track_pitch(Sound(tone(np.linspace(48, 72, RATE)), RATE))  # 0.38 semitones in 16 ms
    assert np.nanmedian(track.pitches - (48 + 24 * track.times)) == pytest.approx(0, abs=0.15)


NO_TUNES = {
    "nothing": (np.zeros(0), "silence"),
    "one sample": (np.ones(1), "silence"),
    "silence": (np.zeros(RATE), "silence"),
    "an offset": (np.full(RATE, 0.1), "silence"),
    "white noise": (noise(0), "noise"),
    "pink noise": (noise(0.5), "noise"),
    "brown noise": (noise(1), "noise"),
    "clicks": (np.arange(4 * RATE) % 5000 == 0, "noise"),
    "mains hum": (tone(np.full(4 * RATE, 31.35)) + noise(0.5) / 5, "noise"),
    "mains buzz": (tone(np.full(4 * RATE, 43.35)) + noise(0.5) / 5, "steady"),
    "a beep": (tone(np.full(4 * RATE, 83.2), harmonics=1), "steady"),
    "a moment": (np.pad(tone(np.repeat([55, 59], RATE // 4)), RATE), "under a second"),
}


@pytest.mark.parametrize("name", NO_TUNES)
def test_what_is_no_tune_is_refused(name):
    samples, cause = NO_TUNES[name]
    with pytest.raises(InputError, match=f"^No tune heard.*{cause}"):
        require_tune(track_pitch(Sound(samples, RATE)))


def test_two_notes_a_semitone_apart_are_a_tune():
    require_tune(PitchTrack([60] * 20 + [61] * 20))


@pytest.mark.parametrize(
    "sound", [Sound(np.ones((9, 2)), RATE), Sound(np.full(9, np.nan), RATE), Sound(np.ones(9), 0)]
)
def test_malformed_sounds_are_refused(sound):
    with pytest.raises(InputError):
        track_pitch(sound)


@pytest.mark.parametrize("seed", range(4))
def test_a_synthetic_hum_is_heard_as_its_melody(seed):
    notes = track_pitch(synthesise_hum(TUNE, seed)).notes
    assert notes.pitches == pytest.approx(TUNE.pitches - 24, abs=1)
    assert np.diff(notes.pitches) == pytest.approx(np.diff(TUNE.pitches), abs=0.7)
    assert notes.onsets / 2 == pytest.approx(TUNE.onsets * 11 / 12 / 2.3, abs=0.06)


def test_a_hum_depends_on_the_seed_but_not_on_octave_or_note_values():
    hum = synthesise_hum(TUNE, seconds=2)
    assert (hum.rate, hum.samples.dtype, len(hum.samples)) == (RATE, np.float32, 2 * RATE)
    assert abs(hum.samples).max() < 1
    same = synthesise_hum(TUNE.faster(4).transposed(-36), seconds=2)
    assert np.allclose(hum.samples, same.samples, atol=1e-4)
    assert not np.allclose(hum.samples, synthesise_hum(TUNE, seed=1, seconds=2).samples)


def test_an_empty_melody_cannot_be_hummed():
    with pytest.raises(InputError, match="no notes"):
        synthesise_hum(Melody([]))


def test_real_hums_are_tracked_as_they_were_labelled(real_data):
    misses = []
    for path in sorted(real_data.glob("mir-qbsh/waveFile/year2009/*/*.wav"))[::20]:
        track, labels = read_pitch_track(path), read_pitch_track(path.with_suffix(".pv"))
        require_tune(track)
        misses.extend(abs(track.pitches - labels.pitches)[labels.voiced])
    assert np.mean(np.less_equal(misses, 0.5)) >= 0.95
