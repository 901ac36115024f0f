import csv
from random import Random

import mido
import pytest

import melsim_core as ms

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
        (lambda data: data[:12] + b"\xe7\x28" + data[14:], "counts time in frames"),
        (lambda data: data[:10] + b"\x00\x00" + data[12:14], "no pitched notes"),
    ],
)
def test_bad_files_are_named(tmp_path, spoil, message):
    path = write(tmp_path / "bad.mid", TUNE)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ms.InputError, match=f"bad.mid .*{message}"):
        ms.read_melody(path)


def test_a_folder_lists_what_it_could_not_read(tmp_path, capsys):
    write(tmp_path / "a" / "song.mid", TUNE)
    write(tmp_path / "b" / "song.mid", TUNE[1:])
    (tmp_path / "broken.mid").write_text("not MIDI")
    (tmp_path / ".DS_Store").write_text("")
    songs = ms.load_collection(tmp_path)
    assert (songs.ids, [tune.id for tune in songs.skipped]) == (
        ("a/song", "b/song"),
        ["broken.mid"],
    )
    assert "broken.mid" in capsys.readouterr().err


def test_sixty_files_read_as_melodyshape_reads_them(real_data):
    with (real_data / "melodyshape/notes.tsv").open() as table:
        expected = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    songs = ms.load_collection(real_data / "melodyshape/collection")
    assert len(songs) == 60
    for tune in songs:
        assert ",".join(map(str, tune.pitches)) == expected[f"{tune.id}.mid"]["pitches"]
