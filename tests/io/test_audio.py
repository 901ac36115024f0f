import wave
from io import BytesIO

import av
import numpy as np
import pytest
import soundfile

from melsim_core import limits
from melsim_core.errors import InputError
from melsim_core.io.audio import read_pitch_track, read_sound, wav_bytes
from melsim_core.sound import RATE, Sound


def a440(rate):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.float32)


def encoded(container, codec, rate=48000, layout="stereo", **options):
    """A second of A4 in every channel."""
    file = BytesIO()
    with av.open(file, "w", container, options=options) as media:
        stream = media.add_stream(codec, rate, layout=layout)
        samples = a440(rate).repeat(len(av.AudioLayout(layout).channels))
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", layout)
        frame.rate, frame.pts = rate, 0
        media.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_u8", 8000, "mono"),
        ("wav", "pcm_s16le", 16000),
        ("wav", "pcm_s24le", 96000, "5.1"),
        ("wav", "pcm_s32le", 22050, "7.1"),
        ("wav", "pcm_f32le", 16000, "mono"),
        ("wav", "pcm_f64le", 192000),
        ("wav", "pcm_mulaw", 8000, "mono"),
        ("aiff", "pcm_s16be"),
        ("caf", "pcm_s16le"),
        ("flac", "flac", 44100),
        ("ogg", "libopus"),
        ("mp3", "libmp3lame", 44100),
        ("adts", "aac"),
        ("ipod", "aac", 44100),
        ("webm", "libopus"),
    ],
    ids=str,
)
def test_every_format_keeps_its_length_level_and_pitch(form):
    samples, rate = read_sound(encoded(*form))
    assert (rate, samples.dtype) == (RATE, np.float32)
    assert len(samples) == pytest.approx(RATE, rel=0.05)
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.05)
    assert abs(np.fft.rfft(samples, RATE)).argmax() == 440


@pytest.mark.parametrize(
    ("form", "coding", "channels"),
    [("WAV", "PCM_16", 3), ("WAVEX", "PCM_24", 12), ("RF64", "FLOAT", 2), ("OGG", "VORBIS", 2)],
)
def test_files_from_another_library(form, coding, channels):
    file = BytesIO()
    soundfile.write(file, a440(44100)[:, None].repeat(channels, 1), 44100, coding, format=form)
    samples = read_sound(file.getvalue()).samples
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.05)
    assert abs(np.fft.rfft(samples, RATE)).argmax() == 440


def test_a_wav_round_trip_keeps_the_samples_and_clips_the_loud():
    data = wav_bytes(Sound(np.array([0, 0.5, -0.25, 2, -2]), RATE))
    with wave.open(BytesIO(data)) as wav:
        assert wav.getparams()[:4] == (1, 2, RATE, 5)
    assert read_sound(data).samples == pytest.approx([0, 0.5, -0.25, 1, -1], abs=1e-4)


def test_a_recording_that_was_cut_off_is_kept():
    assert len(read_sound(wav_bytes(Sound(a440(RATE), RATE))[: 44 + RATE]).samples) == RATE // 2


def test_the_rate_may_change_part_way():
    data = encoded("adts", "aac", 48000) + encoded("adts", "aac", 22050, "mono")
    assert len(read_sound(data).samples) == pytest.approx(2 * RATE, rel=0.1)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".m4a", ".flac"])
@pytest.mark.parametrize(
    "data", [b"", b"RIFF", b"some words\n" * 99, wav_bytes(Sound(np.zeros(0), RATE))], ids=len
)
def test_a_file_with_no_sound_is_named(tmp_path, suffix, data):
    (path := tmp_path / f"hum{suffix}").write_bytes(data)
    with pytest.raises(InputError, match=f"^hum{suffix} has no sound.*Record it again"):
        read_sound(path)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_playlists_are_not_followed(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.mp3").write_bytes(encoded("mp3", "libmp3lame"))
    (path := tmp_path / "list.m3u8").write_text(playlist)
    with pytest.raises(InputError, match="has no sound"):
        read_sound(path)


def test_long_recordings_are_refused_whether_or_not_they_state_a_length(monkeypatch):
    with pytest.raises(InputError, match="^talk is longer than 30 minutes"):
        read_sound(wav_bytes(Sound(np.zeros(1_801_000), 1000)), "talk")
    monkeypatch.setattr(limits, "AUDIO_SECONDS", 0.6)
    with pytest.raises(InputError, match="longer than"):
        read_sound(encoded("webm", "libopus", live="1"))


@pytest.mark.parametrize("name", ["gone.wav", "gone.pv", ""])
def test_a_path_that_is_no_file_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="(cannot be read|no file).*Check"):
        read_pitch_track(tmp_path / name)


def test_a_recording_is_tracked(tmp_path):
    (path := tmp_path / "A4.WAV").write_bytes(wav_bytes(Sound(a440(8000), 8000)))
    track = read_pitch_track(str(path))
    assert track.id == "A4"
    assert track.notes.pitches == pytest.approx([69], abs=0.15)


@pytest.mark.parametrize(
    "text", ["0\n60.5\n62", "\ufeff0\r\n60.5\r\n62\r\n\r\n", "0\r60,5\r 62 \r", "NaN\n6.05e1\n62\n"]
)
def test_pitch_files_as_people_save_them(tmp_path, text):
    (path := tmp_path / "hum.PV").write_bytes(text.encode())
    track = read_pitch_track(path)
    assert (track.id, track.rate) == ("hum", 31.25)
    np.testing.assert_array_equal(track.pitches, [np.nan, 60.5, 62])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n", "hum.pv is empty"),
        (b"Pitch\n60\n", "Line 1 of hum.pv is 'Pitch'.*no title"),
        (b"60\n\n62\n", "Line 2 of hum.pv is ''"),
        (b"0\n220.5\n", "Line 2 of hum.pv is 220.5.*hertz"),
        (b"60\n-1\n", "Line 2 of hum.pv is -1.*0 for no pitch"),
        (b"1,60\n2,62\n", "Line 1 of hum.pv is 1,60.*one column"),
    ],
)
def test_a_bad_pitch_file_is_refused_by_line(tmp_path, data, message):
    (path := tmp_path / "hum.pv").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_pitch_track(path)


def test_a_title_that_is_not_utf8_does_no_harm():
    plain = wav_bytes(Sound(np.full(RATE, 0.25, np.float32), RATE))
    tag = b"LIST\x12\0\0\0INFOINAM\x06\0\0\0Fr\xe8re\0"
    tagged = (
        b"RIFF" + (len(plain) + len(tag) - 8).to_bytes(4, "little") + plain[8:36] + tag + plain[36:]
    )
    assert read_sound(tagged).samples.tolist() == [0.25] * RATE
