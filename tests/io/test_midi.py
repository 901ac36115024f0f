import csv
import struct
from io import BytesIO
from random import Random

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melsim_core as ms
from melsim_core.io import smf
from melsim_core.io.corpora import corpus_folder
from melsim_core.io.load import list_parts, read_piece, tunes_in

TUNE = [(0, 1, 72), (1, 1.5, 74), (2, 4, 76)]


def write(path, *tracks, names=(), channels=(0, 1, 2)):
    """A MIDI file from tracks of (onset, end, pitch), released by note-ons of velocity 0."""
    midi = mido.MidiFile(ticks_per_beat=96)
    for k, notes in enumerate(tracks):
        events = sorted(e for on, off, pitch in notes for e in [(on, 80, pitch), (off, 0, pitch)])
        track, now = midi.add_track(names[k] if names else None), 0
        for beat, velocity, note in events:
            time, now = round(beat * 96) - now, round(beat * 96)
            track.append(
                mido.Message(
                    "note_on", note=int(note), velocity=velocity, time=time, channel=channels[k]
                )
            )
    path.parent.mkdir(exist_ok=True)
    midi.save(path)
    return path


def notes(melody):
    return list(zip(melody.onsets, melody.onsets + melody.durations, melody.pitches, strict=True))


def test_notes_rests_and_the_id(tmp_path):
    melody = ms.read_melody(write(tmp_path / "My Song.MID", TUNE))
    assert (notes(melody), melody.id, melody.title) == (TUNE, "My Song", "My Song")


def test_legato_chords_and_held_notes_give_the_top_line(tmp_path):
    played = [(0, 1.125, 72), (1, 2, 71), (1, 2, 60), (2, 4, 76), (3, 4, 55), (4, 5, 74)]
    expected = [(0, 1, 72), (1, 2, 71), (2, 4, 76), (4, 5, 74)]
    assert notes(ms.read_melody(write(tmp_path / "a.mid", played))) == expected


def test_the_tune_is_picked_from_an_arrangement(tmp_path):
    bass, drums = ([(k / 2, k / 2 + 0.5, pitch) for k in range(8)] for pitch in (40, 81))
    path = write(tmp_path / "a.mid", bass, TUNE, drums, channels=(0, 1, 9))
    assert notes(ms.read_melody(path)) == TUNE
    assert notes(ms.read_melody(path, part=1)) == bass
    assert notes(ms.read_melody(write(path, bass, TUNE, names=["Melody", "Flute"]))) == bass


SONGS = ms.load_collection("songbook")


@pytest.mark.parametrize(
    ("names", "pitches"),
    [
        (["Lead", "Strings"], [84]),
        (["", ""], [84]),
        (["Lead", "Backing Vocals"], [55, 57, 59]),
        (["Melody", "Countermelody"], [84, 86, 88]),
        (["Flute", "Bass voice"], [43, 45, 47]),
    ],
)
def test_the_tune_is_not_taken_for_its_backing(tmp_path, names, pitches):
    tune = notes(SONGS["amazing-grace"])
    other = [(k / 2, k / 2 + 0.5, pitches[k % len(pitches)]) for k in range(96)]
    path = write(tmp_path / "a.mid", other, tune, names=names[::-1])
    assert ms.read_melody(path).pitches.tolist() == SONGS["amazing-grace"].pitches.tolist()


@pytest.mark.parametrize("name", ["Voice", "Lead", "Vocals", "Melodie"])
def test_a_low_singer_is_picked_by_name_over_a_higher_tune(tmp_path, name):
    sung, flute = SONGS["amazing-grace"].transposed(-12), SONGS["twinkle"].transposed(12)
    path = write(tmp_path / "a.mid", notes(flute), notes(sung), names=["Flute", name])
    assert ms.read_melody(path).origin == f"part 2 of 2, {name}"


@pytest.mark.parametrize("style", ["broken", "block"])
def test_a_pianists_left_hand_stays_out_of_the_tune(tmp_path, style):
    random = Random(0)
    for song in SONGS[:20]:
        beats = int(song.onsets[-1]) + 1
        right = [(1 + on, 1 + on + 0.8 * (off - on), pitch) for on, off, pitch in notes(song)]
        left = [(1 + k / 2, 1.5 + k / 2, [36, 43, 40, 43][k % 4]) for k in range(2 * beats)]
        if style == "block":
            left = [(1 + k, 1.9 + k, pitch) for k in range(beats) for pitch in (36, 40, 43)]
            left = [(on + random.uniform(-0.03, 0.03), off, pitch) for on, off, pitch in left]
        read = ms.read_melody(write(tmp_path / "a.mid", right + left))
        assert read.pitches.tolist() == song.pitches.tolist(), song.id


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "ends too soon"),
        (lambda data: data[:-9], "ends too soon"),
        (lambda data: b"Twinkle, twinkle, little star", "not a readable MIDI file"),
        (lambda data: data[:10] + b"\x00\x00" + data[12:14], "no pitched notes"),
    ],
)
def test_bad_files_are_named(tmp_path, spoil, message):
    path = write(tmp_path / "bad.mid", TUNE)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ms.InputError, match=f"bad.mid .*{message}"):
        ms.read_melody(path)


def test_sixty_files_read_as_melodyshape_reads_them(real_data):
    with (real_data / "melodyshape/notes.tsv").open() as table:
        expected = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    songs = ms.load_collection(real_data / "melodyshape/collection")
    assert len(songs) == 60
    for tune in songs:
        assert ",".join(map(str, tune.pitches)) == expected[f"{tune.id}.mid"]["pitches"]


def chunk(tag, body):
    return tag + struct.pack(">I", len(body)) + body


def raw(*tracks, form=1, division="0060"):
    """A MIDI file from tracks in hex. A beat is 0x60 ticks."""
    head = chunk(b"MThd", struct.pack(">HH", form, len(tracks)) + bytes.fromhex(division))
    return head + b"".join(chunk(b"MTrk", bytes.fromhex(f"{t} 00 ff2f00")) for t in tracks)


def heard(data, name="a.mid", part=None):
    return ms.format_melody(tunes_in(data, name, part)[0])


C_D = "00 903c40 60 803c00  00 903e40 60 803e00"


@pytest.mark.parametrize(
    "track",
    [
        "00 903c40 60 3c00 00 3e40 60 3e00",  # running status
        "00 903c40 60 3c00 00 f0027ef7 00 ff010141 00 3e40 60 3e00",  # across SysEx and text
        f"00 803c00 00 804000 {C_D} 60 803e00",  # stray releases
        "00 903c40 60 803c00 00 803c00 00 903e40 60 803e00 00 803e00",  # doubled releases
        "00 903c40 00 903c40 60 803c00 00 903e40 60 803e00",  # a doubled strike
        "00 903c40 60 903e40 60 803e00",  # a lost release
        "00 903c40 60 903e40 0c 803c00 54 803e00",  # legato
        f"00 ff59020c07 00 ff58040000ffff {C_D}",  # a bad key and time signature
        "00 b007ff 00 c0c8 00 903cc8 60 803c90 00 903e40 60 803e00",  # data bytes over 127
        "00 903c40 30 ff510303d090 30 803c00 00 903e40 60 803e00",  # a change of tempo
        f"00 f8 00 f20102 00 f101 {C_D}",  # messages meant for a cable
        f"00 995140 00 895100 00 905440 00 805400 {C_D}",  # a drum, and a note of no length
    ],
)
def test_untidy_tracks(track):
    assert heard(raw(track)) == "C4 D4"


def test_a_repeated_note_keeps_its_length():
    assert heard(raw("00 903c40 60 903c40 08 803c00 58 903c40 08 803c00 58 803c00")) == "C4 C4 C4"
    assert heard(raw("00 903c40 60 803c00 00 903c40 00 803c00 60 803c00 01 803c00")) == "C4 C4"


def test_wrappers_unknown_chunks_and_padding():
    data = raw(C_D)
    riff = b"RIFF" + struct.pack("<I", len(data) + 12) + b"RMIDdata" + struct.pack("<I", len(data))
    assert heard(riff + data + b"LIST\x04\0\0\0INFO", "A.RMI") == "C4 D4"
    assert heard(data[:14] + chunk(b"XFIH", b"MTrk") + data[14:] + b"\x1a" * 99) == "C4 D4"


def test_a_track_of_the_wrong_length_loses_no_note_silently():
    data = raw(C_D)
    assert heard(data[:21] + b"\x50" + data[22:]) == heard(data[:-1]) == "C4 D4"
    assert heard(data[:14] + chunk(b"MTrk", bytes.fromhex(C_D))) == "C4 D4"
    with pytest.raises(ms.InputError, match="damaged at byte 30"):
        heard(data[:21] + b"\x08" + data[22:])


@pytest.mark.parametrize("release", ["", "00 80{}00"])
def test_notes_of_no_known_length_last_until_the_next(release):
    track = " ".join(f"0c 90{key}40 {release.format(key)}" for key in ("43", "41", "40"))
    assert heard(raw(track)) == "G4:0.125 F4:0.125 E4"


def test_a_track_name_in_windows_letters():
    data = raw(f"00 ff0305 {'Flûte'.encode('cp1252').hex()} {C_D}", "00 912840 8140 812800")
    assert tunes_in(data, "a.mid")[0].origin == "part 1 of 2, Flûte"


def test_smpte_frames_follow_the_tempo_of_any_track():
    notes = "00 903c40 8374 803c00 00 903e40 8374 803e00"  # half a second each, at 25 x 40 a second
    assert heard(raw(notes, division="e728")) == "C4 D4"
    assert heard(raw(notes, "8374 ff510303d090", division="e728")) == "C4 D4:2"


def test_the_tracks_of_type_2_follow_each_other():
    data = raw(C_D, "00 904040 60 804000", form=2)
    assert heard(data) == "C4 D4 E4"
    assert heard(data, part=2).endswith("E4") and heard(data, part=1) == "C4 D4"


@pytest.mark.parametrize("switch", ["00 b1007f", "00 f00a4110421240121501 18f7"])
def test_a_second_drum_channel_is_not_the_tune(switch, tmp_path):
    other = "00 914840 60 814800 00 914a40 60 814a00"
    assert heard(raw(C_D, other)) == "C5 D5"
    assert heard(raw(C_D, f"{switch} {other}")) == "C4 D4"
    (tmp_path / "a.mid").write_bytes(raw(C_D, f"{switch} {other}"))
    assert len(read_piece(tmp_path / "a.mid")) == 1


def test_the_words_of_a_karaoke_file_point_to_the_tune():
    sung = "00 903c40 30 803c00 00 903e40 8110 803e00 00 904040 30 804000 00 904140 8110 804100"
    flute = "60 914040 8110 814000 00 914140 30 814100 00 914340 30 814300 00 914540 30 814500"
    words = "00 ff0102404b 00 ff010161 30 ff010161 8110 ff010161 30 ff010161"
    assert "E4:1.5" in heard(raw(sung, flute))
    assert heard(raw(words, sung, flute), "a.kar") == "C4:0.5 D4:1.5 E4:0.5 F4:1.5"


def test_the_user_is_told_the_part_and_can_choose_another(tmp_path, capsys):
    bass = [(0, 2, 40), (2, 4, 43)]
    path = write(tmp_path / "a.mid", bass, TUNE, names=["Cello", "Flute"])
    assert ms.read_melody(path).origin == "part 2 of 2, Flute"
    assert "a.mid: took part 2 of 2, Flute" in capsys.readouterr().err
    assert list_parts(path).rows == [
        [1, "Cello", 2, "E2 to G2", ""],
        [2, "Flute", 3, "C5 to E5", "yes"],
    ]
    assert all(notes(ms.read_melody(path, part)) == bass for part in (1, "1", "CELLO", "cel"))
    assert not capsys.readouterr().err
    for part, message in [(3, "from 1 to 2"), ("oboe", "1, Cello; 2, Flute"), ("l", "more than")]:
        with pytest.raises(ms.InputError, match=f"a.mid.*{message}"):
            ms.read_melody(path, part)


@pytest.mark.parametrize(("upbeat", "trusted"), [(3, True), (0, False)])
def test_beat_strengths_come_only_from_a_bar_line_that_fits(tmp_path, upbeat, trusted):
    tune = SONGS["amazing-grace"]  # in 3/4, with an upbeat
    played = [(on + upbeat * 2 / 3, off + upbeat * 2 / 3, pitch) for on, off, pitch in notes(tune)]
    midi = mido.MidiFile(write(tmp_path / "a.mid", played))
    assert ms.read_melody(tmp_path / "a.mid").beat_strengths is None
    midi.tracks[0].insert(0, mido.MetaMessage("time_signature", numerator=3))
    midi.save(tmp_path / "a.mid")
    strengths = ms.read_melody(tmp_path / "a.mid").beat_strengths
    assert np.array_equal(strengths, tune.beat_strengths) if trusted else strengths is None


@given(st.lists(st.tuples(st.integers(0, 64), st.integers(1, 16), st.integers(40, 80)), min_size=1))
def test_a_piece_loses_no_note(tmp_path_factory, played):
    played = [(on / 8, (on + length) / 8, pitch) for on, length, pitch in played]
    voices = read_piece(write(tmp_path_factory.getbasetemp() / "piece.mid", played))
    found = sorted((on, pitch) for voice in voices for on, _, pitch in notes(voice))
    assert found == sorted({(on, pitch) for on, _, pitch in played})


@given(st.lists(st.tuples(st.integers(0, 55), st.integers(0, 255)), max_size=4), st.integers(0, 9))
def test_a_damaged_file_is_read_or_refused(changes, cut):
    data = bytearray(
        raw(f"00 ff580404021808 00 ff510307a120 {C_D}", division="e728" if cut else "0060")
    )
    for at, byte in changes:
        data[at] = byte
    try:
        assert len(tunes_in(bytes(data[: len(data) - cut // 8]), "a.mid")[0])
    except ms.InputError as fault:
        assert "a.mid" in str(fault)


def test_events_are_those_that_mido_reads():
    files = sorted((corpus_folder().parent / "midi/testPrimitive").glob("*.mid"))
    assert files
    for file in files:
        expected = [
            (k, tick, message.channel, message.note, message.velocity)
            for k, track in enumerate(mido.MidiFile(file=BytesIO(file.read_bytes())).tracks)
            for tick, message in zip(np.cumsum([m.time for m in track]), track, strict=True)
            if message.type == "note_on" and message.velocity
        ]
        found = smf.read_sequence(file.read_bytes(), file.name).of(smf.NOTE_ON)
        assert found[["track", "tick", "channel", "key", "value"]].tolist() == expected


def test_every_conformance_file_gives_its_notes_or_is_refused(real_data):
    scale, sharp = [60, 62, 64, 65, 67, 69, 71, 72], [61, 63, 65, 66, 68, 70, 72, 73]
    known = {
        "non-midi-track": scale,
        "running-status-sysex": scale,
        "2-tracks-type-2": scale + sharp,
    }
    known |= {"2-tracks-type-0": sharp, "2-tracks-type-1": sharp, "empty-file": []}
    known |= {f"multichannel-chords-{k}": [67, 69, 71, 72, 74, 76, 77, 79] for k in range(4)}
    known |= {"not-a-midi-file": [], "all-gm-percussion": []}
    known |= {"control-00-20-bank-select": [60, 64, 67, 72]}
    known |= {"sysex-gs-40-1x-15-drum-part-change": [48, 52, 55, 60]}
    files = sorted((real_data / "midi-test-files").glob("*.mid"))
    assert len(files) == 56
    for file in files:
        expected = known.get(file.stem.removeprefix("test-"))
        if expected is None:
            played = (message for track in mido.MidiFile(file).tracks for message in track)
            expected = [m.note for m in played if m.type == "note_on" and m.velocity]
        if file.stem == "test-karaoke-kar":  # it ends on a chord
            expected = [*expected[:-3], 72]
        if expected:
            assert ms.read_melody(file).pitches.tolist() == expected, file.name
        else:
            with pytest.raises(ms.InputError, match=f"{file.name} (has no pitched|is not a read)"):
                ms.read_melody(file)
