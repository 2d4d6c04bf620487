"""Picks from AAFs: real exports, our own, and ones built here as Media Composer lays them out."""

import logging
import random
from contextlib import contextmanager

import aaf2
import pytest
from support.cuts import clip, cut_of, source, written
from support.timelines import FILM, NTSC, episode_of

from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.edit.cut import Card, Cover
from cliffhanger_otio.picks.readers import aaf, read_picks

TEN_HOURS = 900_000
EPISODE = episode_of(start="10:00:00:00")


class Bin:
    """EP01, consolidated from a minute into its tape, so that only timecode places it."""

    def __init__(self, file):
        self.file, self.create = file, file.create
        self.master = self.master_of("EP01", 1500)

    def master_of(self, name, first):
        tape, media = self.create.SourceMob(), self.create.SourceMob()
        tape.create_tape_slots(name, 25, 25)[1].segment.start = TEN_HOURS
        media.descriptor = self.create.ImportDescriptor()
        self.file.content.mobs.append(tape)
        self.add(media, self.cut(first, 5000, tape))
        return self.add(self.create.MasterMob(f"{name}.new.01"), self.cut(0, 5000, media))

    def add(self, mob, *segments):
        self.file.content.mobs.append(mob)
        for segment in segments:
            mob.create_timeline_slot(25).segment = segment
        return mob

    def cut(self, start, length, mob=None):
        return (self.master if mob is None else mob).create_source_clip(1, start, length)

    def row(self, *parts):
        row = self.create.Sequence()
        row.components.value = parts
        row.length = sum(position + part.length for _, position, part in [*row.positions()][-1:])
        return row

    def effect(self, length, *inputs, retimes=False):
        name = "Motion Control" if retimes else "Blend"
        definition = self.create.OperationDef(f"{int(retimes) + 1:032}", name)
        self.file.dictionary.register_def(definition)
        definition.media_kind = "picture"
        definition["NumberInputs"].value, definition["IsTimeWarp"].value = 1, retimes
        effect = self.create.OperationGroup(definition, length)
        effect.segments.extend(inputs)
        return effect

    def dissolve(self, length, cut_point):
        dissolve = self.create.Transition(length=length)
        dissolve["OperationGroup"].value, dissolve.cutpoint = self.effect(length), cut_point
        return dissolve

    def selector(self, chosen, other):
        selector = self.create.Selector(length=chosen.length)
        selector["Selected"].value, selector["Alternates"].value = chosen, [other]
        return selector

    def sequence(self, *tracks):
        return self.add(self.create.CompositionMob("Promo"), *tracks)


@contextmanager
def bin_at(path):
    with aaf2.open(str(path), "w") as file:
        yield Bin(file)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ep01.promo.aaf"


def test_dissolves_effects_speeds_subclips_groups_and_mutes(path, caplog):
    with bin_at(path) as b:
        subclip = b.sequence(b.cut(1000, 500))
        retimed = b.sequence(b.effect(100, b.row(b.cut(2000, 200)), retimes=True))
        nest = b.create.NestedScope(length=10)
        nest.slots.extend([b.row(b.cut(700, 10)), b.effect(10, b.effect(10, b.cut(800, 10)))])
        b.sequence(
            b.row(
                *(b.cut(0, 56), b.dissolve(10, 4), b.cut(96, 54), nest),
                *(b.cut(20, 30, subclip), b.cut(25, 50, retimed)),
                b.effect(40, b.cut(300, 1), retimes=True),
                b.selector(b.cut(400, 10), b.cut(450, 10)),
                b.selector(b.create.Filler(length=10), b.cut(500, 10)),
                b.cut(600, 10, b.master_of("EP02", 1500)),
            )
        )
    in_master = [(0, 50), (100, 150), (700, 710), (800, 810), (1020, 1050), (2050, 2150)]
    in_master += [(300, 301), (400, 410)]
    assert read_picks(path, EPISODE) == [(1500 + start, 1500 + end) for start, end in in_master]
    assert "EP02.new.01; disabled EP01.new.01" in caplog.text


@pytest.mark.parametrize(
    ("rate", "start"), [(FILM, "00:00:00:00"), (25, "23:59:58:00"), (NTSC, "09:59:30;00")]
)
def test_our_own_gives_its_clips_and_covers_even_on_a_proxy_with_no_timecode(path, rate, start):
    (media := path.with_name("ep01.mov")).write_text("pictures")
    episode = source(path=media, rate=rate, start=start, reel="A001", frames=40000)
    covered = clip(episode, 101, 157, gain_db=-3, covers=(Cover(clip(episode, 903, 920), 5),))
    cut = cut_of(covered, clip(episode, 39990, 40000), cards=(Card(name="TX", frames=9),))
    written(cut, path)
    for own_start in (start, "00:00:00:00"):
        picks = read_picks(path, episode_of(rate=rate, start=own_start))
        assert picks == [(101, 157), (39990, 40000), (903, 920)]


@pytest.mark.parametrize(
    ("name", "episode", "first_picks"),
    [
        ("one_clip", episode_of("ppjoshm_1.SIM1.02.mov", 24, "01:00:00:00"), [(101, 111)]),
        (
            "2997fps-DFTC",
            episode_of("58982c7f-78b3-4cf9-8432-729fc4eafd55.mov", FILM),
            [(0, 2391)],
        ),
        ("MC_Fades", episode_of("1000hz-18dbs16b44.1k.wav.mov", NTSC), [(30, 60), (30, 47)]),
        ("MC_Audio_Levels", episode_of("1000hz-18dbs16b44.1k.wav.mov", NTSC), [(30, 60), (40, 70)]),
        ("PT_PCM_Internal", episode_of("1000hz-18dbs16b44.1k-01.mov", 30), [(0, 60)]),
    ],
)
def test_real_exports(shared, name, episode, first_picks):
    [path] = (shared / "nle-samples").rglob(f"{name}.aaf")
    assert read_picks(path, episode)[:2] == first_picks


def test_clips_alone_a_sequence_within_itself_and_a_huge_file_are_refused(path, monkeypatch):
    with bin_at(path):
        pass
    with pytest.raises(InputError, match=r"promo\.aaf: holds no sequence"):
        read_picks(path, EPISODE)
    with bin_at(path) as b:
        loop = b.sequence(b.cut(0, 10))
        loop.usage, loop.slots[0].segment = "Usage_TopLevel", b.cut(0, 10, loop)
    with pytest.raises(InputError, match="nests more than 100 deep"):
        read_picks(path, EPISODE)
    monkeypatch.setattr(aaf, "MAX_AAF_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read_picks(path, EPISODE)


def test_a_damaged_file_gets_one_error_and_leaves_logging_alone(path, monkeypatch):
    with bin_at(path) as b:
        b.sequence(b.cut(0, 10))
    whole, noise = path.read_bytes(), random.Random(0).randbytes(40_000)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    for content in (b"TITLE: an EDL", whole[: len(whole) // 2], whole[:4096] + noise):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"promo\.aaf: is damaged, or is not an AAF"):
            read_picks(path, EPISODE)
    assert not logging.getLogger().handlers
