"""Tracing a promo to the episode that it was cut from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from .. import export
from ..edit.cut import Clip, Cut
from ..errors import InputError
from ..export.contact_sheet import check_sheet_format, write_contact_sheet
from ..files import PathLike, absolute, check_output
from ..labels import picks
from ..labels.match import Match, Reel
from ..labels.paper import THRESHOLD_BITS, trace_by_hash
from ..labels.trace import trace
from ..media.companions import is_subtitle
from ..media.probe import probe
from ..media.source import Source
from ..media.spans import to_mask
from ..media.timecode import to_seconds
from ..progress import log


@dataclass(frozen=True, kw_only=True)
class Tracing:
    """Where each part of a promo came from."""

    episode: Source
    promo: Source
    matches: tuple[Match, ...]
    """In the promo's order. Empty if it has nothing from the episode."""

    @property
    def traced_share(self) -> float:
        """The share of the promo's frames that have a source."""
        spans = (match.promo_span for match in self.matches)
        return float(to_mask(spans, self.promo.frames).mean())

    def cut(self) -> Cut:
        """The promo rebuilt from the episode, without its cards and gaps."""
        if not self.matches:
            raise InputError(f"{self.promo.path}: has no matches to cut. Check `matches` first.")
        clips = tuple(
            Clip(
                source=self.episode,
                span=match.span,
                score=match.similarity,
                reasons=(f"in the promo at {self.promo.clock.timecode(match.promo_span.start)}",),
            )
            for match in self.matches
        )
        return Cut(name=self.promo.path.stem, clips=clips)


def label(
    episode: PathLike,
    promo: PathLike,
    *,
    outputs: Sequence[PathLike] = (),
    sheet: PathLike | None = None,
    method: Literal["align", "paper"] = "align",
    threshold_bits: int = THRESHOLD_BITS,
    allow_truncated: bool = False,
    force: bool = False,
) -> Tracing:
    """Trace a promo video to its episode, and write any timelines and contact sheet asked for.

    `threshold_bits` is the Hamming distance under which the paper's rule calls two frames alike.
    With no matches, nothing is written.
    """
    if method not in ("align", "paper"):
        raise InputError(f"{method!r} is not a method of tracing. Use 'align' or 'paper'.")
    inputs = [absolute(episode), absolute(promo)]
    timelines = list(map(absolute, outputs))
    sheets = [] if sheet is None else [absolute(sheet)]
    for path in timelines + sheets:
        check_output(path, inputs=inputs, force=force)
    for path in sheets:
        check_sheet_format(path)
    whole, short = (_probe_video(path, allow_truncated=allow_truncated) for path in inputs)
    for path in timelines:
        export.check_format(path, [whole])
    if to_seconds(short.frames, short.rate) > 2 * to_seconds(whole.frames, whole.rate) + 60:
        raise InputError(f"{short.path}: far longer than the episode. Name the episode first.")

    reels = Reel.of(whole), Reel.of(short)
    matches = (
        trace(*reels) if method == "align" else trace_by_hash(*reels, threshold=threshold_bits)
    )
    tracing = Tracing(
        episode=replace(whole, frames=reels[0].frames),
        promo=replace(short, frames=reels[1].frames),
        matches=tuple(matches),
    )
    if not matches:
        unwritten = " Nothing was written." if timelines + sheets else ""
        log.warning(
            "No matches: nothing in %s comes from %s.%s",
            short.path.name,
            whole.path.name,
            unwritten,
        )
        return tracing
    for path in timelines:
        export.write(tracing.cut(), path)
    for path in sheets:
        write_contact_sheet(matches, tracing.episode, tracing.promo, path)
    return tracing


def _probe_video(path: Path, *, allow_truncated: bool) -> Source:
    if is_subtitle(path) or path.suffix.lower() in picks.SUFFIXES:
        raise InputError(
            f"{path}: `label` compares two videos. Subtitles, timelines and tables of picks are "
            "read by `learn`, from beside their episode."
        )
    return probe(path, allow_truncated=allow_truncated)
