"""Refusing options that can have no effect on a job, before its long work starts."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..analysis.analyse import CheckedInput
from ..core.cut_file import SUFFIX
from ..core.errors import InputError
from ..core.progress import log
from ..edit.cut import Delivery
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.usable.ranges import Extent
from ..export import PRO_TOOLS, SOUND_AND_CAPTIONS
from ..media.source import Source

_TIMELINES = (".otio", ".xml", ".fcpxml")
_AVID = (".edl", ".aaf", PRO_TOOLS)
_LISTS = (".csv", ".html")


def checked_ranking(
    ranking: RankOptions, inputs: Sequence[CheckedInput], linked: Sequence[Source] = ()
) -> RankOptions:
    """The options, ready for these inputs. `linked` holds the file that each video stands for."""
    videos = [opened for opened in inputs if opened.source]
    for option, value in (("--mood", ranking.mood), ("--genres", ranking.genres)):
        if value and inputs and not videos:
            raise InputError(
                f"{inputs[0].path}: {option} goes by the picture, and subtitles have none. "
                f"Name the video, or leave out {option}."
            )
    if linked:
        clocks = {video.path: source.clock for video, source in zip(videos, linked, strict=True)}
        ranking = replace(ranking, master_clocks=clocks)
    if inputs and (ranking.skip or ranking.include):
        extents = [_extent(opened, ranking) for opened in inputs]
        for option, ranges in (("--skip", ranking.skip), ("--include", ranking.include)):
            for text in ranges:
                _check_range(text, option, extents)
    return ranking


def check_cut(cut: CutOptions, ranking: RankOptions, suffixes: Collection[str]) -> None:
    """`suffixes` are those of the outputs in lower case, with `.jpg` for stills."""
    is_marked = cut.layout == "markers"
    if not cut.duration_s and (cut.order == "promo" or not cut.covers):
        option = "--order promo" if cut.covers else "--no-covers"
        raise InputError(f"{option} is for a promo. Add --duration, or leave it out.")
    if is_marked and not set(SOUND_AND_CAPTIONS).isdisjoint(suffixes):
        raise InputError("--layout markers makes no cut to mix or to caption. Leave it out.")
    if is_marked and (ranking.skip or ranking.avoid) and ".mp4" in suffixes:
        option = "--skip" if ranking.skip else "--avoid"
        raise InputError(
            f"With --layout markers an .mp4 plays the whole episode, and so what {option} rules "
            "out. Write .html to watch the marked moments."
        )
    if is_marked and (ranking.skip or ranking.avoid) and PRO_TOOLS in suffixes:
        raise InputError(
            f"With --layout markers a {PRO_TOOLS} holds the whole episode's sound, and so "
            "what --skip or --avoid rules out. Write a plain .aaf, which only links."
        )
    if cut.runners_up:
        _needs("--runners-up", suffixes, (*_TIMELINES, *(_AVID if is_marked else [".html"])))
    if cut.order not in (None, "story") and is_marked:
        _needs("--order with --layout markers", suffixes, _LISTS)
    elif cut.order not in (None, "story"):
        _needs("--order", suffixes, (*_TIMELINES, *_AVID, ".mp4", *SOUND_AND_CAPTIONS, *_LISTS))


def check_captions(delivery: Delivery, inputs: Iterable[CheckedInput]) -> None:
    """That there are fonts for them. Speech that is yet to be recognised is checked later."""
    if delivery.burns_in_captions:
        from ..export.render.burnt_captions import check_fonts

        for opened in inputs:
            cues = opened.transcript.subtitles.cues if opened.transcript else ()
            check_fonts(" ".join(cue.text for cue in cues), delivery.caption_font)


def check_link(link: LinkOptions, suffixes: Collection[str]) -> None:
    if link.remap:
        _needs("--remap", suffixes, (*_TIMELINES, *_AVID, ".csv"))
    if link.reel:
        _needs("--reel", suffixes, (*_TIMELINES, *_AVID, ".csv"))


def _needs(option: str, suffixes: Collection[str], carriers: Sequence[str]) -> None:
    """A `.cut` carries everything. So does the cut that a caller with no output takes."""
    if suffixes and set(suffixes).isdisjoint((*carriers, SUFFIX)):
        raise InputError(
            f"{option} has no effect on these outputs. "
            f"Leave it out, or also write {', '.join(carriers[:-1])} or {carriers[-1]}."
        )


def _extent(opened: CheckedInput, ranking: RankOptions) -> Extent:
    source = opened.source
    frames = source.frames if source and source.states_length else opened.analyse().frames
    return Extent(opened.path, frames, opened.clock, ranking.master_clocks.get(opened.path))


def _check_range(text: str, option: str, extents: Sequence[Extent]) -> None:
    spans = {extent: extent.find(text, option) for extent in extents}
    missed = [extent for extent in extents if spans[extent] is None]
    if len(missed) == len(extents):
        others = " It misses the other episodes too." if len(extents) > 1 else ""
        raise InputError(
            f"{missed[0].path}: {option} {text} lies outside this file, which "
            f"{missed[0].describe()}.{others} Give a range within it."
        )
    for extent in missed:
        message = "%s: %s %s lies outside this file, which %s."
        log.warning(message, extent.path.name, option, text, extent.describe())
    for extent, span in spans.items():
        if option == "--skip" and len(spans) > 1 and span == (0, extent.frames):
            log.warning("%s: --skip %s leaves out all of it.", extent.path.name, text)
