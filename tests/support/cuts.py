"""Cuts for the exporters' tests, made by hand or drawn by Hypothesis."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from cliffhanger_otio.core.timecode import Clock, Span
from cliffhanger_otio.edit.cut import Clip, Crop, Cut, Format, Music
from cliffhanger_otio.export import write
from cliffhanger_otio.media.source import AudioTrack, Source

FILM, NTSC, NTSC_DOUBLE = (Fraction(base * 1000, 1001) for base in (24, 30, 60))
COUNTINGS = [
    *((Fraction(rate), False) for rate in (FILM, 24, 25, NTSC, 30, 48, 50, NTSC_DOUBLE, 60, 15)),
    *((Fraction(rate), True) for rate in (NTSC, 30, NTSC_DOUBLE)),
]
LAYOUTS = [(), (1,), (2,), (6,), (8,), (1,) * 8, (2, 6), (2, 2)]
HOSTILE = (
    '=HYPERLINK("x")</name></script><img src=x onerror=alert(1)>]]>&amp; {{ 7*7 }} "é",\r\n'
    "002  AX V C 01:00:00:00\x00\x1b[31m\x85\u2028\udcff\uffff 終"
)
HOSTILE_AS_TEXT = (
    '=HYPERLINK("x")</name></script><img src=x onerror=alert(1)>]]>&amp; {{ 7*7 }} "é", '
    "002  AX V C 01:00:00:00 [31m  終"
)


def source(link="/media/ep01.mov", *, rate=25, start="01:00:00:00", channels=(2,), **fields):
    return Source(
        **{
            "path": Path("/proxies/proxy.mp4"),
            "remapped_path": link,
            "clock": Clock.starting_at(start, Fraction(rate)),
            "frames": 30000,
            "width": 1920,
            "height": 1080,
            "audio": tuple(AudioTrack(stream_index=i, channels=n) for i, n in enumerate(channels)),
            **fields,
        }
    )


def clip(source, start=100, end=150, **fields):
    return Clip(source=source, span=Span(start, end), **fields)


def cut_of(*clips, like=None, **fields):
    """A cut whose clips all have ranks, and so markers."""
    ranked = tuple(replace(clip, rank=clip.rank or n) for n, clip in enumerate(clips, 1))
    shape = {"format": Format.of(like)} if like else {}
    return Cut(**{"name": "Promo", "clips": ranked, **shape, **fields})


def whole_episode(source, spans):
    moments = tuple(clip(source, *s, rank=n, text=f"Line {n}") for n, s in enumerate(spans, 1))
    return Cut(name="Ep", clips=(clip(source, 0, source.frames),), marked=moments)


def written(cut, path):
    write(cut, path)
    return path


@st.composite
def cuts(draw, *, countings=COUNTINGS, mixed_rates=False, cross_midnight=True):
    """Clips of up to three sources, often at a file's ends and often close to midnight."""
    counting = st.sampled_from(countings)
    if not mixed_rates:
        first_rate = draw(counting)[0]
        counting = st.sampled_from([pair for pair in countings if pair[0] == first_rate])
    sources = []
    for number in range(draw(st.integers(1, 3))):
        rate, drop_frame = draw(counting)
        frames = draw(st.integers(8, 200_000))
        day = Clock(rate, 0, drop_frame).frame("24:00:00:00")
        latest = day - 1 if cross_midnight else day - 1 - frames
        start = draw(st.integers(0, latest) | st.integers(latest - frames, latest))
        fields = {"clock": Clock(rate, start, drop_frame), "frames": frames}
        layout = draw(st.sampled_from(LAYOUTS))
        sources.append(source(f"/media/ep {number}.mov", channels=layout, **fields))

    @st.composite
    def clips(draw):
        chosen = draw(st.sampled_from(sources))
        length = draw(st.integers(5, min(chosen.frames, 5000)))
        last = chosen.frames - length
        start = draw(st.integers(0, last) | st.just(last))
        return clip(chosen, start, start + length)

    runners_up = tuple(draw(st.lists(clips(), max_size=3)))
    chosen = draw(st.lists(clips(), min_size=1, max_size=5))
    return cut_of(*chosen, runners_up=runners_up, like=draw(st.sampled_from([None, *sources])))


def music(start, end, path=Path("/media/bed.wav"), **fields):
    facts = {"channels": 2, "sample_rate": 48000, "samples": 48000 * 3600}
    return Music(path=path, record=Span(start, end), **{**facts, **fields})


def upright(left):
    """A 9:16 crop of a 16:9 picture."""
    return Crop(left, 0, 81 / 256, 1)
