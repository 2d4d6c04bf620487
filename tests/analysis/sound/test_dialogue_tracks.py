"""The speech is heard wherever it lies in a file's sound, and sound that is not heard is named."""

import json

import av
import numpy as np
import pytest
from support.subtitle_files import spoken
from support.synthetic import ffmpeg, numbered_video

from cliffhanger_otio import Span
from cliffhanger_otio.analysis.sound.dialogue_tracks import with_dialogue
from cliffhanger_otio.analysis.sound.meter import measure_sound
from cliffhanger_otio.analysis.sound.utterances import utterances
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_sound

RATE, LENGTH_S = 16000, 7
LINES = ((0, "Why did you never tell me the truth?"), (3, "I want you to leave my house."))


@pytest.fixture(scope="module")
def sounds():
    time = np.arange(LENGTH_S * RATE) / RATE
    first, second = np.zeros((2, len(time)))
    for voice, (start_s, text) in zip((first, second), LINES, strict=True):
        samples = spoken(text)
        voice[start_s * RATE :][: len(samples)] = 0.3 * samples
    random = np.random.default_rng(0)
    flips = np.stack([np.ones(LENGTH_S * 2000), random.integers(0, 2, LENGTH_S * 2000)], 1)
    music = 0.02 * np.sin(2 * np.pi * 220 * time) * (1.1 + np.sin(2 * time))
    return {
        "talk": first + second,
        "-talk": -first - second,
        "faint": (first + second) / 100,
        "first": first,
        "second": second,
        "music": music,
        "talk+music": first + second + music / 2,
        "talk-music": first + second - music / 2,
        "tone": 0.5 * np.sin(2 * np.pi * 1000 * time),
        "timecode": np.repeat(np.cumsum(flips) % 2 - 0.5, 4),
        "data": random.uniform(-0.9, 0.9, len(time)) * (time * 25 % 1 < 0.95),
        "0": 0 * time,
    }


def write_tracks(path, sounds, layout):
    """Tracks are separated by `|`, and their channels by spaces."""
    tracks = [track.split() for track in layout.split("|")]
    arguments = ["-f", "lavfi", "-i", f"testsrc=s=64x36:r=25:d={LENGTH_S}"]
    for number, names in enumerate(tracks):
        raw = path.with_suffix(f".{number}.raw")
        np.stack([sounds[name] for name in names], 1).astype(np.float32).tofile(raw)
        arguments += ["-f", "f32le", "-ar", RATE, "-ac", len(names), "-i", raw]
    maps = [part for index in range(len(tracks) + 1) for part in ("-map", index)]
    ffmpeg(*arguments, *maps, "-c:a", "pcm_s16le", "-ar", 48000, path)
    return path


@pytest.mark.parametrize(
    ("layout", "tracks", "channels"),
    [
        ("talk talk", (0,), ()),
        ("first second", (0,), ()),
        ("talk+music talk-music", (0,), ()),
        ("talk -talk", (0,), (1, -2)),
        ("talk timecode", (0,), (1,)),
        ("tone talk", (0,), (2,)),
        ("data talk", (0,), (2,)),
        ("0 talk", (0,), (2,)),
        ("talk music", (0,), (1,)),
        ("faint faint talk talk", (0,), (3, 4)),
        ("data data talk talk", (0,), (3, 4)),
        ("music music talk 0 0 0", (0,), ()),
        ("music music talk 0 0 0 0 timecode", (0,), (3,)),
        ("music music 0 talk 0 0", (0,), (4,)),
        ("music music talk talk 0 0 0 0", (0,), (3, 4)),
        ("music music 0 0 0 0 0 0 talk -talk 0 0 0 0 0 timecode", (0,), (9, -10)),
        ("talk | -talk", (0, 1), (1, -2)),
        ("talk | timecode", (0,), ()),
        ("data | data | talk | talk", (2, 3), ()),
        ("music music | talk -talk", (1,), (1, -2)),
    ],
)
def test_the_speech_is_heard_and_played(tmp_path, sounds, layout, tracks, channels):
    source = with_dialogue(probe(write_tracks(tmp_path / "ep.mov", sounds, layout)))
    assert (source.dialogue_tracks, source.dialogue_channels) == (tracks, channels)
    found = utterances(measure_sound(source).speech, source.rate)
    assert found[:, 0] == pytest.approx([0, 3], abs=0.2)
    played = read_sound(source, Span(0, LENGTH_S * 25)).mean(axis=0)[::3]
    assert np.corrcoef(played, sounds["talk"])[0, 1] > (0.99 if channels else 0.4)


def test_speech_that_is_out_of_phase_is_recognised(cli, tmp_path, sounds):
    result = cli("rank", write_tracks(tmp_path / "ep.mov", sounds, "talk -talk"), "--json")
    cues = json.loads(result.out)["cues"]
    assert [(round(cue["start_s"]), cue["text"]) for cue in cues] == list(LINES)
    assert "channels 1 and 2 of sound track 1, which are out of phase" in result.err


def said_twice(cli, path, *options):
    """What a first run and a cached run both say."""
    first, second = (cli("rank", path, "--no-transcribe", *options) for _ in range(2))
    assert first.code == second.code == 0
    lines = set(first.err.splitlines())
    return " ".join(" ".join(line for line in second.err.splitlines() if line in lines).split())


def test_a_picture_whose_sound_is_elsewhere_says_so(cli, tmp_path):
    atom = ("-c:v", "mpeg2video", "-f", "mxf_opatom")
    path = numbered_video(tmp_path / "ep01_V01.mxf", 75, channels=(), codec=atom)
    assert "ep01_V01.mxf: it has no sound. If it is OP-Atom" in said_twice(cli, path)


def test_a_silent_track_says_so(cli, tmp_path, sounds):
    path = write_tracks(tmp_path / "ep.mov", sounds, "0 0")
    assert "sound track 1 is silent throughout" in said_twice(cli, path)


@pytest.mark.parametrize(
    ("start_s", "end_s", "named"),
    [(0, 7, "00:00:00:00 to 00:00:07:00"), (3, 4, "00:00:03:00 to 00:00:04:00")],
)
def test_sound_that_cannot_be_decoded_is_named(cli, tmp_path, start_s, end_s, named):
    path = numbered_video(tmp_path / "ep.mov", 175, extra=("-c:a", "alac", "-frame_size", 4096))
    content = bytearray(path.read_bytes())
    with av.open(path) as container:
        for packet in container.demux(audio=0):
            if packet.size and start_s - 0.02 <= packet.pts * packet.time_base < end_s - 0.02:
                content[packet.pos : packet.pos + packet.size] = b"\x40" * packet.size
    path.write_bytes(content)
    assert f"cannot be decoded from {named}" in said_twice(cli, path)


def test_a_track_with_no_decoder_is_named_and_keeps_its_number(cli, tmp_path):
    path = numbered_video(tmp_path / "ep.mkv", 75, channels=(2, 2), extra=("-c:a:0", "ac3"))
    path.write_bytes(path.read_bytes().replace(b"A_AC3", b"A_XYZ"))
    said = said_twice(cli, path, "--audio-track", 2)
    assert "sound track 1 cannot be decoded" in said
    refused = cli("rank", path, "--audio-track", 1)
    assert refused.code == 1 and "codec of sound track 1" in refused.err
