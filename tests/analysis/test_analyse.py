from support.synthetic import ffmpeg

from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.episode import AnalysisOptions

UNSPOKEN = AnalysisOptions(transcribe=False)


def test_the_dialogue_is_found_among_untagged_mono_tracks(shared, tmp_path):
    path = tmp_path / "mono.mov"
    inputs = ("-t", 22, "-i", shared / "media/sintel-trailer.mp4")
    inputs += ("-f", "lavfi", "-i", "sine=d=22", "-f", "lavfi", "-i", "anullsrc=cl=mono:d=22")
    tracks = [part for stream in ("2", "1", "0:a", "0:a", "2") for part in ("-map", stream)]
    ffmpeg(*inputs, "-map", "0:v", *tracks, "-c:v", "copy", "-ac", 1, "-c:a", "pcm_s16le", path)
    assert analyse(path, UNSPOKEN).source.dialogue_tracks == (2, 3)
    named = analyse(path, AnalysisOptions(transcribe=False, audio_track=2))
    assert named.source.dialogue_tracks == (1,)
    assert named.footage.sound.speech.max() < 0.5
