"""Both kinds of AAF, read back by a reader that shares nothing with the writer."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from support.aaf_reader import PAN, PICTURE, SOUND, Document, timecode_slot
from support.cuts import (
    COUNTINGS,
    FILM,
    HOSTILE,
    HOSTILE_AS_TEXT,
    NTSC,
    clip,
    cut_of,
    music,
    source,
    upright,
    written,
)
from support.playback import PCM
from support.synthetic import ffmpeg, numbered_video, write_srt

from cliffhanger_otio.core.errors import OutputError
from cliffhanger_otio.core.timecode import Clock, Span
from cliffhanger_otio.edit.cut import Card, Cover, CropKey, Format, Framing, Level
from cliffhanger_otio.media.probe import probe


def stand_in(folder, name="ep01.mov", link=None, **fields):
    """A linking AAF reads a file only to know it again."""
    (folder / name).write_text(name)
    return source(link or f"/media/{name}", path=folder / name, **fields)


def finished(folder, episode):
    (folder / "bed.wav").write_text("music")
    Image.new("RGB", (64, 36)).save(folder / "board.png")
    levels = Level(0, -6), Level(20, -18.5), Level(90, -60)
    return cut_of(
        clip(episode, 100, 150, gain_db=-3.25, covers=(Cover(clip(episode, 900, 920), 10),)),
        clip(episode, episode.frames - 30, episode.frames, text=HOSTILE, spoiler=True),
        cards=(Card(name="Board", frames=9, still=folder / "board.png"), Card(name="TX", frames=6)),
        music=(music(5, 95, folder / "bed.wav", start_frame=7, levels=levels),),
    )


def beeps_s(samples):
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return loud[np.diff(loud, prepend=-48000) > 4800] / 48000


@pytest.mark.parametrize(("rate", "drop_frame"), COUNTINGS)
def test_every_part_is_at_its_frames_and_timecode(tmp_path, rate, drop_frame):
    clock = Clock.starting_at(f"09:59:30{';' if drop_frame else ':'}04", rate)
    cut = finished(tmp_path, stand_in(tmp_path, clock=clock, channels=(2, 1)))
    read = Document(written(cut, tmp_path / "promo.aaf"))
    assert not read.faults
    record = timecode_slot(read.sequence).segment
    hour = {30: 107892, 60: 215784}[round(rate)] if drop_frame else 3600 * round(rate)
    assert (record.first_frame, record.fps, record.drop) == (hour, round(rate), drop_frame)
    assert {slot.rate for slot in read.sequence.slots if slot.kind == "Slot"} == {rate}

    def edits(track):
        return [(played.record, played.start_s * rate) for played in track]

    (pictures, covers), (*sync, left, right) = read.tracks(PICTURE), read.tracks(SOUND)
    clips = [((0, 50), 100), ((50, 80), 29970)]
    assert edits(pictures) == [*clips, ((80, 89), 0), ((89, 95), 0)]
    assert edits(covers) == [((10, 30), 900)]
    assert list(map(edits, sync)) == [clips] * 3
    assert edits(left) == edits(right) == [((5, 95), 7)]
    assert pictures[0].timecode_s * rate == clock.start_frame + 100
    assert timecode_slot(pictures[0].chain[-1][0]).segment.drop == drop_frame
    assert len({track[0].chain[0][0].id for track in (pictures, covers, *sync)}) == 1
    assert [[slot.track for _, slot, _ in t[0].chain] for t in sync] == [[1] * 3, [2] * 3, [3] * 3]
    assert [played.levels for played in sync[2]] == [[(0, -3.25)], []]
    assert right[0].levels == [(0, -6), (20, -18.5), (90, -60)]
    assert [marker.position for marker in read.markers] == [0, 50]


def test_names_links_pans_and_what_is_left_out(tmp_path, caplog):
    caplog.set_level("INFO")
    episode = stand_in(tmp_path, link=r"S:\My Show\é #1.mov", reel="A001", channels=(2, 6))
    cut = finished(tmp_path, episode)
    framed = replace(cut.clips[0], framing=Framing((CropKey(0, upright(0)),)))
    cut = replace(cut, clips=(framed, cut.clips[1]), runners_up=(clip(episode, 0, 9),))
    read = Document(written(cut, tmp_path / "promo.aaf"))
    master, file, tape = (mob for mob, *_ in read.tracks(PICTURE)[0][0].chain)
    assert (master.name, tape.name, tape.descriptor.kind) == ("é #1.mov", "A001", "Tape")
    assert file.descriptor.locators[0].url == "file:///S%3A/My%20Show/%C3%A9%20%231.mov"
    names = ["TX (placeholder)", "bed.wav", "board.png", "é #1.mov"]
    assert sorted(mob.name for mob in read.all("Master")) == names
    pans = [
        slot.segment.parameters[0].constant if slot.segment.operation == PAN else None
        for slot in read.slots(SOUND)
    ]
    assert pans == [0, 1, *[None] * 6, 0, 1]
    assert read.markers[1].comment == f"#2 [spoiler] {HOSTILE_AS_TEXT}"
    assert "no framing" in caplog.text and "no runners-up" in caplog.text


def test_an_episode_keeps_its_identity_when_it_moves_and_shares_it_with_no_namesake(tmp_path):
    def identities(episode):
        read = Document(written(cut_of(clip(episode)), tmp_path / "promo.aaf"))
        return set(read.mobs)

    episode = stand_in(tmp_path)
    first = identities(episode)
    moved = replace(episode, path=episode.path.rename(tmp_path / "b.mov"), remapped_path=None)
    assert len(first) == 4 and len(first & identities(moved)) == 3, "All but the sequence."
    episode.path.write_text("ep02.mov")
    assert not first & identities(episode)


def test_a_clip_of_another_rate_starts_on_the_nearest_frame_of_the_sequence(tmp_path):
    film = stand_in(tmp_path, rate=FILM)
    cut = cut_of(clip(film, 1001, 1049), format=Format(rate=NTSC))
    [[played]] = Document(written(cut, tmp_path / "promo.aaf")).tracks(PICTURE)
    assert (played.record, played.start_s * NTSC, played.chain[0][1].rate) == ((0, 60), 1251, FILM)


@pytest.mark.parametrize(
    ("rate", "timecode", "timeline_rate"),
    [(FILM, "10:00:00:00", FILM), (NTSC, "09:59:58;00", NTSC), (25, None, Fraction(60000, 1001))],
)
def test_embedded_beeps_are_on_time_and_handles_keep_within_reach(
    tmp_path, rate, timecode, timeline_rate
):
    options = {"rate": rate, "timecode": timecode, "channels": (2, 1), "extra": PCM}
    episode = probe(numbered_video(tmp_path / "ep.mov", 240, size=(64, 36), **options))
    clips = clip(episode, 103, 131, reach=Span(0, 140)), clip(episode, 13, 40)
    cut = cut_of(*clips, format=replace(Format.of(episode), rate=timeline_rate))
    read = Document(written(cut, tmp_path / "promo.protools.aaf"))
    tracks, frame_s = read.tracks(SOUND), float(1 / timeline_rate)
    assert len(tracks) == 3 and len(read.tracks(PICTURE)[0]) == 2
    sounds = [m.descriptor for m in read.all("Source") if m.descriptor.kind in ("PCM", "Multiple")]
    assert {(d.channels, d.sample_rate, d.bits) for d in sounds} == {(1, 48000, 24)}
    for handled, bare in tracks:
        samples, start_s = read.samples(handled), float(103 / episode.rate - handled.start_s)
        assert len(samples) == handled.chain[1][0].descriptor.samples
        assert handled.start_s == pytest.approx(2, abs=frame_s)
        assert -2 * frame_s < start_s + len(samples) / 48000 - 140 / episode.rate < 1 / 48000
        whole_seconds = np.arange(np.ceil(start_s), float(140 / episode.rate))
        assert beeps_s(samples) + start_s == pytest.approx(whole_seconds, abs=1e-4)
        assert np.abs(samples).max() == pytest.approx(0.5, abs=1e-3)
        on_tape_s = (episode.clock.start_frame + 103) / episode.rate
        assert handled.timecode_s == pytest.approx(on_tape_s, abs=frame_s / 2)
        assert bare.start_s == 0
        assert len(read.samples(bare)) / 48000 == pytest.approx(27 / episode.rate, abs=frame_s)


def test_each_channel_of_the_music_is_embedded_at_its_own_level(tmp_path):
    beep = r"sin(2*PI*1000*t)*lt(mod(t\,1)\,0.1)"
    sound = f"aevalsrc=0.2*{beep}|0.4*{beep}|0.6*{beep}:s=44100:d=6"
    ffmpeg("-f", "lavfi", "-i", sound, tmp_path / "bed.wav")
    facts = {"channels": 3, "sample_rate": 44100, "samples": 6 * 44100, "levels": (Level(0, -9),)}
    cut = cut_of(
        clip(stand_in(tmp_path, channels=())),
        music=(music(0, 50, tmp_path / "bed.wav", start_frame=60, **facts),),
    )
    read = Document(written(cut, tmp_path / "promo.protools.aaf"))
    for [played], peak in zip(read.tracks(SOUND), (0.2, 0.4, 0.6), strict=True):
        samples = read.samples(played)
        assert (played.start_s, len(samples), played.levels) == (2, 5.6 * 48000, [(0, -9)])
        assert beeps_s(samples) + 0.4 == pytest.approx([1, 2, 3, 4, 5], abs=2e-4)
        assert np.abs(samples).max() == pytest.approx(peak, abs=0.01)


def test_too_much_sound_is_refused_before_any_is_read(tmp_path):
    episode = source(frames=90000, channels=(8,))
    with pytest.raises(OutputError, match=r"4\.1 GB, and an AAF for Pro Tools holds 2 GB"):
        written(cut_of(clip(episode, 0, 90000)), tmp_path / "ep.protools.aaf")
    assert not list(tmp_path.iterdir())


def test_the_reader_and_our_structure_agree_with_real_exports(tmp_path, shared):
    paths = sorted((shared / "nle-samples").rglob("*.aaf"))
    real = {path.name: Document(path) for path in paths}
    premiere, pro_tools = real["2997fps-DFTC.aaf"], real["PT_PCM_Internal.aaf"]
    record = timecode_slot(premiere.sequence).segment
    assert Clock(NTSC, record.first_frame, record.drop).timecode(0) == "05:00:00;00"
    assert [mob.kind for mob, *_ in pro_tools.tracks(SOUND)[0][0].chain] == [
        *("Master", "Source", "Source")
    ]

    def vocabulary(*documents):
        """Properties past 0x8000 are numbered by each file for itself."""
        parts = (p for d in documents for mob in d.mobs.values() for p in mob.descendants())
        return {(part.kind, number) for part in parts for number in part.stored if number < 0x8000}

    episode = probe(numbered_video(tmp_path / "ep.mov", 25, size=(64, 36)))
    ours = [
        written(finished(tmp_path, stand_in(tmp_path)), tmp_path / "a.aaf"),
        written(cut_of(clip(episode, 0, 20)), tmp_path / "a.protools.aaf"),
    ]
    assert vocabulary(*map(Document, ours)) - vocabulary(*real.values()) == set()


def test_draft_revise_and_batch_write_both_with_handles_that_obey_skip(tmp_path, cli, monkeypatch):
    (tmp_path / "season").mkdir()
    monkeypatch.chdir(tmp_path)
    video = numbered_video(tmp_path / "season/ep01.mov", 300, shot_frames=100, extra=PCM)
    lines = (4.5, 6, "Who let you in here?"), (6.2, 7.5, "You lied to me about the money!")
    write_srt(video.with_suffix(".srt"), lines)
    rules = "--skip", "0-4", "--skip", "9-12", "--spoiler-guard", 0
    links = "--reel", "A001", "--remap", f"{tmp_path}=/Volumes/Show"
    for arguments in (
        ("draft", video, *rules, *links, "-o", "a.protools.aaf", "-o", "a.aaf", "-o", "a.cut"),
        ("revise", "a.cut", "--add", "8.4-8.8", "-o", "b.protools.aaf"),
        ("batch", "season", *rules, "-o", "out", "--format", "aaf", "--format", "protools.aaf"),
    ):
        result = cli(*arguments)
        assert result.code == 0, result.err
    for name in ("a", "b", "out/ep01"):
        read = Document(tmp_path / f"{name}.protools.aaf")
        assert read.sequence.name == name.removeprefix("out/")
        for played in read.tracks(SOUND)[0]:
            start_s = played.timecode_s - played.start_s
            end_s = start_s + Fraction(len(read.samples(played)), 48000)
            out_s = played.timecode_s + Fraction(Span(*played.record).frames, 25)
            assert (start_s, end_s) == (max(4, played.timecode_s - 2), min(9, out_s + 2))
    drafted = json.loads((tmp_path / "a.cut").read_bytes())["clips"]
    for name in ("a.aaf", "a.protools.aaf"):
        matches = json.loads(cli("label", video, name, "--json").out)["matches"]
        assert [[m["start_frame"], m["end_frame"]] for m in matches] == [
            each["frames"] for each in drafted
        ]
    shutil.move("season", "moved")
    assert cli("revise", "a.cut", "--media", "moved", "-o", "c.aaf").code == 0
    chains = [
        Document(tmp_path / name).tracks(PICTURE)[0][0].chain
        for name in ("a.aaf", "c.aaf", "out/ep01.aaf")
    ]
    assert len({tuple(mob.id for mob, *_ in chain) for chain in chains}) == 1
    assert [chain[2][0].name for chain in chains] == ["A001", "A001", "ep01"]
    assert chains[0][1][0].descriptor.locators[0].url == "file:///Volumes/Show/season/ep01.mov"
    refused = cli("draft", "moved/ep01.mov", *rules, "--layout", "markers", "-o", "d.protools.aaf")
    assert refused.code and "whole episode's sound" in refused.err
