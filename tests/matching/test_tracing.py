"""Tracing by picture, on a generated soap that keeps returning to the same angles."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise

import imagehash
import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image
from support.seasons import Shot
from support.synthetic import H264, ffmpeg, write_video

from cliffhanger_otio.analysis.picture.fingerprints import load_fingerprints
from cliffhanger_otio.api.label import label
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.media.probe import probe

CLIPS = [Span(505, 550), Span(190, 235), Span(612, 650), Span(370, 415)]
"""The last two are from one angle, so only their movement shows the cut between them."""
GRAPHICS = "drawbox=0:ih*0.8:iw:ih*0.15:navy:fill,drawbox=iw*0.85:ih*0.05:iw*0.1:ih*0.15:white:fill"
PUNCH_IN = "scale=640:360,crop=512:288:90:20,scale=320:180"
GRADE = "eq=gamma=1.5:contrast=1.3:saturation=1.5"
LETTERBOX = "scale=320:180,pad=320:240:0:30"
FADES = "fade=in:0:8,reverse,fade=in:0:8,reverse"
TREATMENTS = {
    "straight": ("null", "null"),
    "repeated frames": ("null", "fps=30000/1001"),
    "doubled frames": ("null", "fps=50"),
    "sped up": ("null", "settb=1/24000,setpts=N*1000"),
    "half speed": ("setpts=2*PTS,fps=25", "null"),
    "letterbox": ("null", LETTERBOX),
    "vertical": ("null", "crop=64:90,scale=128:180"),
    "punch-in": ("null", PUNCH_IN),
    "grade": ("null", GRADE),
    "logo and caption": ("null", GRAPHICS),
    "fades": (FADES, "null"),
    "combined": (FADES, f"{PUNCH_IN},{GRADE},{LETTERBOX},{GRAPHICS},fps=30"),
}


def soap(path, first_take):
    shots = [Shot(number % 2, False, first_take + number, 60) for number in range(12)]
    pictures = [picture for shot in shots for picture in shot.pictures()]
    return write_video(path, pictures + [np.zeros_like(pictures[0])] * 30, channels=())


def cut(episode, path, each="null", whole="null", join=None, rate=()):
    parts = [
        f"[0:v]trim=start_frame={start}:end_frame={end},setpts=PTS-STARTPTS,fps=25,{each}[c{n}];"
        for n, (start, end) in enumerate(CLIPS)
    ]
    join = join or "[c0][c1][c2][c3]concat=n=4"
    ffmpeg("-i", episode, "-filter_complex", f"{''.join(parts)}{join},{whole}", *rate, *H264, path)
    return path


def f1(spans, truth, frames=20000, ignored=()):
    found, wanted = (to_mask(s, frames)[~to_mask(ignored, frames)] for s in (spans, truth))
    return 2 * (found & wanted).sum() / (found.sum() + wanted.sum())


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    return soap(tmp_path_factory.mktemp("tracing") / "ep01.mp4", 0)


@pytest.fixture(scope="module")
def promo(episode):
    return cut(episode, episode.with_name("ep01.promo.mp4"))


@pytest.mark.parametrize("name", TREATMENTS)
def test_each_treatment_is_traced_to_the_right_take(episode, tmp_path, name):
    rate = ("-r", "24" if name == "sped up" else "25") if "fps" not in TREATMENTS[name][1] else ()
    matches = label(episode, cut(episode, tmp_path / "p.mp4", *TREATMENTS[name], rate=rate)).matches
    assert f1([match.span for match in matches], CLIPS) >= 0.95
    assert len(matches) == len(CLIPS)
    assert all(a.promo_span.end <= b.promo_span.start for a, b in pairwise(matches))


def test_a_dissolve_is_divided_at_its_middle(episode, tmp_path):
    join = "[c2][c3]concat,nullsink;[c0][c1]xfade=duration=0.4:offset=1.4"
    first, second = label(episode, cut(episode, tmp_path / "p.mp4", join=join)).matches
    assert first.promo_span.end == second.promo_span.start == pytest.approx(40, abs=2)
    assert (first.span.start, second.span.end) == (CLIPS[0].start, CLIPS[1].end)


def test_black_matches_nothing_though_the_episode_has_it_too(episode, tmp_path):
    padded = cut(episode, tmp_path / "p.mp4", whole="fps=25,tpad=start=20:stop=20")
    matches = label(episode, padded).matches
    assert [match.span for match in matches] == CLIPS
    assert matches[0].promo_span.start == 20


def test_a_promo_for_another_episode_on_the_same_sets_says_so(cli, promo, tmp_path):
    other, timeline = soap(tmp_path / "ep02.mp4", 100), tmp_path / "out.otio"
    result = cli("label", other, promo, "--json", "-o", timeline)
    assert (result.code, json.loads(result.out)["matches"]) == (0, [])
    assert "No matches" in result.err
    assert not timeline.exists()


def test_command_writes_json_a_timeline_and_a_contact_sheet(cli, episode, promo, tmp_path):
    timeline, sheet = tmp_path / "out.otio", tmp_path / "sheet.png"
    result = cli("label", episode, promo, "--json", "-o", timeline, "--sheet", sheet)
    matches = json.loads(result.out)["matches"]
    assert [(match["start_frame"], match["end_frame"]) for match in matches] == CLIPS
    assert [match["promo_start_frame"] for match in matches] == [0, 45, 90, 128]
    clips = otio.adapters.read_from_file(str(timeline)).video_tracks()[0].find_clips()
    assert [clip.source_range.start_time.value for clip in clips] == [c.start for c in CLIPS]
    pixels = np.asarray(Image.open(sheet)).astype(int)
    left, right, next_row = (
        pixels[56:182, 16:240],
        pixels[56:182, 244:468],
        pixels[214:340, 244:468],
    )
    assert np.abs(left - right).mean() < 4 < np.abs(left - next_row).mean()


def test_table_gives_both_timecodes(cli, episode, promo):
    rows = cli("label", episode, promo).out.splitlines()
    assert rows[1].split()[1:5] == ["00:00:00:00", "00:00:01:20", "00:00:20:05", "00:00:22:00"]
    assert rows[-1] == "100% of ep01.promo.mp4 comes from ep01.mp4."


def test_paper_method_is_the_hash_threshold_and_marks_other_takes_too(episode, promo):
    hashes = [
        np.array([imagehash.phash(Image.fromarray(t)).hash.ravel() for t in video.thumbs])
        for video in (load_fingerprints(probe(episode)), load_fingerprints(probe(promo)))
    ]
    near = (hashes[0][:, None] != hashes[1]).sum(axis=2).min(axis=1) < 12
    spans = [m.span for m in label(episode, promo, method="paper", threshold_bits=12).matches]
    assert to_mask(spans, len(near)).tolist() == near.tolist()
    assert f1(spans, CLIPS) < 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sheet", "sheet.pdf"], ".png or .jpg"),
        (["-o", "out.omf"], "names no format"),
        (["-o", "PROMO", "--force"], "one of the inputs"),
        (["--threshold", "4"], "--method paper"),
    ],
)
def test_bad_options_are_refused(cli, episode, promo, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = cli("label", episode, promo, *(promo if o == "PROMO" else o for o in options))
    assert result.code != 0
    assert message in result.err


@pytest.mark.parametrize("frames", [1, 2, 5])
def test_a_few_frames_are_no_trouble(episode, tmp_path, frames):
    pictures = Shot(7, True, 0, frames).pictures()
    tiny = write_video(tmp_path / "tiny.mp4", pictures, rate=Fraction(25), channels=())
    assert label(episode, tiny).matches == ()
    assert label(tiny, episode).matches == ()


def test_label_loads_no_neural_library(episode, promo):
    script = (
        "import sys; from cliffhanger_otio.api.label import label; "
        "assert label(*sys.argv[1:]).matches; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, episode, promo], check=True)


def test_the_real_trailer(shared):
    media = shared / "media"
    known = json.loads((media / "bunny.matches.json").read_text())
    truth = [Span(match["start_frame"], match["end_frame"]) for match in known["matches"]]
    spans = [match.span for match in label(media / "bunny.mp4", media / "bunny.promo.webm").matches]
    assert f1(spans, truth, ignored=[Span(*pair) for pair in known["ignore"]]) >= 0.9
    assert label(media / "bunny.mp4", media / "sintel-trailer.mp4").matches == ()
