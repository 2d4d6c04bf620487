"""Finding the frames of an episode that a promo, or a list of picks, uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from .. import export
from ..analysis.analyse import analyse, check_options_apply, probe_with
from ..analysis.episode import SUBTITLE_CLOCK, AnalysisOptions, Episode
from ..analysis.picture.fingerprints import load_fingerprints
from ..core.errors import InputError, OutputError
from ..core.files import PathLike, absolute, check_output
from ..core.progress import log
from ..core.spans import to_mask
from ..core.timecode import Clock
from ..edit.cut import Clip, Cut
from ..export.render.contact_sheet import check_sheet_format, write_contact_sheet
from ..matching.by_hash import THRESHOLD_BITS, trace_by_hash
from ..matching.match import PickedSpan
from ..media.folders.companions import companions
from ..media.folders.names import is_subtitle
from ..media.probe import probe
from ..media.source import Source
from ..picks.promos import Form, find_picks, form_of, trace_promo
from ..picks.readers import SUFFIXES, file_to_read
from ..picks.season import body_in_season

_UNREAD_SUFFIXES = frozenset(
    {".omf", ".avb", ".avp", ".ale", ".prproj", ".drp", ".drt", ".fcpbundle", ".fcp"}
    | {".otioz", ".otiod", ".kdenlive", ".mlt", ".xlsx", ".xls", ".ods", ".numbers", ".txt"}
)
"""Projects and tables that are not read. Any other unknown extension is tried as a video."""
_HASH_BITS = range(1, 65)


@dataclass(frozen=True, kw_only=True)
class Tracing:
    """Where each part of a promo came from."""

    episode: Episode
    path: Path
    """Of the promo, or of its timeline, table or subtitles."""
    promo: Source | None
    """None unless it is a video."""
    matches: tuple[PickedSpan, ...]
    """In the promo's order. Empty if it has nothing from the episode."""

    @property
    def promo_clock(self) -> Clock:
        return self.promo.clock if self.promo else SUBTITLE_CLOCK

    @property
    def traced_share(self) -> float | None:
        """The share of a video's frames that have a source."""
        spans = (match.promo_span for match in self.matches if match.promo_span)
        return float(to_mask(spans, self.promo.frames).mean()) if self.promo else None

    def cut(self) -> Cut:
        """The promo rebuilt from the episode, without its cards and gaps."""
        if not self.matches:
            raise InputError(f"{self.path}: has no matches to cut. Check `matches` first.")
        if self.episode.source is None:
            raise InputError(f"{self.episode.path}: has no picture to cut. Give the video.")
        clips = tuple(
            Clip(
                source=self.episode.source,
                span=match.span,
                score=match.similarity,
                reasons=(self._reason(match),),
            )
            for match in self.matches
        )
        return Cut(name=self.path.stem, clips=clips)

    def _reason(self, match: PickedSpan) -> str:
        if match.promo_span is None:
            return f"listed in {self.path.name}"
        return f"in the promo at {self.promo_clock.timecode(match.promo_span.start)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "source": str(self.episode.path),
            "promo": str(self.path),
            "fps": str(self.episode.rate),
            "matches": [
                {
                    "start_frame": match.span.start,
                    "end_frame": match.span.end,
                    "promo_start_frame": match.promo_span and match.promo_span.start,
                    "promo_end_frame": match.promo_span and match.promo_span.end,
                    "similarity": match.similarity and round(match.similarity, 3),
                }
                for match in self.matches
            ],
        }


def label(
    episode: PathLike,
    promo: PathLike,
    *,
    outputs: Sequence[PathLike] = (),
    sheet: PathLike | None = None,
    method: Literal["align", "paper"] | None = None,
    threshold_bits: int | None = None,
    allow_truncated: bool = False,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> Tracing:
    """Find the frames that `learn` takes from a promo, and write any timelines and sheet asked for.

    `promo` is a video, a timeline, a table or subtitles. `method` is for a video, and
    `threshold_bits` is the Hamming distance under which the paper's rule calls two frames alike.
    With no matches, nothing is written.
    """
    whole, path = absolute(episode), absolute(promo)
    options = options or AnalysisOptions()
    options = replace(options, allow_truncated=allow_truncated or options.allow_truncated)
    form = _form(whole, path)
    _check_method(path, form, method, threshold_bits)
    _check_options(whole, path, form, options)
    timelines = list(map(absolute, outputs))
    sheets = [] if sheet is None else [absolute(sheet)]
    for output in timelines + sheets:
        if is_subtitle(whole):
            raise OutputError(f"{output}: needs the episode's video, and not its subtitles alone.")
        inputs = [whole, file_to_read(path), *filter(is_subtitle, companions(whole))]
        inputs += [absolute(options.subtitles)] if options.subtitles else []
        check_output(output, inputs=inputs, force=force)
    for output in sheets:
        check_sheet_format(output)
    source = None if is_subtitle(whole) else probe_with(whole, options)
    for output in timelines:
        export.check_format(output, [source] if source else [])

    if source and form == "pictures":
        bits = (threshold_bits or THRESHOLD_BITS) if method == "paper" else None
        tracing = _trace_video(source, path, bits, allow_truncated=options.allow_truncated)
    else:
        read = _unanalysed(source) if source and form == "list" else analyse(whole, options)
        body = body_in_season(read, options) if form == "words" else None
        matches = tuple(find_picks(path, read, body=body))
        tracing = Tracing(episode=read, path=path, promo=None, matches=matches)

    if not tracing.matches:
        unwritten = " Nothing was written." if timelines + sheets else ""
        log.warning("No matches: nothing in %s comes from %s.%s", path.name, whole.name, unwritten)
        return tracing
    for output in timelines:
        export.write(tracing.cut(), output)
    if sheets and tracing.episode.source:
        write_contact_sheet(tracing.matches, tracing.episode.source, tracing.promo, sheets[0])
    return tracing


def _form(episode: Path, path: Path) -> Form:
    if form_of(episode) == "list":
        raise InputError(f"{episode}: this is a list of picks. Name the episode first.")
    if path.suffix.lower() in _UNREAD_SUFFIXES:
        raise InputError(f"{path}: this kind is not read. Export one of {', '.join(SUFFIXES)}.")
    return form_of(path) or "pictures"


def _check_method(path: Path, form: Form, method: str | None, threshold_bits: int | None) -> None:
    if method not in (None, "align", "paper"):
        raise InputError(f"{method!r} is not a method of tracing. Use 'align' or 'paper'.")
    if form != "pictures" and (method or threshold_bits is not None):
        raise InputError(f"{path}: --method and --threshold are for a video. Leave them out.")
    if threshold_bits is not None and (method != "paper" or threshold_bits not in _HASH_BITS):
        raise InputError("--threshold belongs to --method paper, and is from 1 to 64 bits.")


def _check_options(episode: Path, path: Path, form: Form, options: AnalysisOptions) -> None:
    if form != "words" and replace(options, allow_truncated=False) != AnalysisOptions():
        raise InputError(
            f"{path}: is not traced by its words, so the options for subtitles, sound and the "
            "device have no effect. Leave them out."
        )
    check_options_apply([episode], options)


def _unanalysed(source: Source) -> Episode:
    return Episode(path=source.path, key="", frames=source.frames, cues=(), source=source)


def _trace_video(source: Source, path: Path, bits: int | None, *, allow_truncated: bool) -> Tracing:
    """By the paper's rule if it is given a number of `bits`."""
    promo = probe(path, allow_truncated=allow_truncated)
    if promo.length_s > 2 * source.length_s + 60:
        raise InputError(f"{path}: far longer than the episode. Name the episode first.")
    whole, short = load_fingerprints(source), load_fingerprints(promo)
    source, promo = replace(source, frames=whole.frames), replace(promo, frames=short.frames)
    if bits is None:
        matches = trace_promo(source, promo)
    else:
        matches = trace_by_hash(whole, short, threshold=bits)
    return Tracing(episode=_unanalysed(source), path=path, promo=promo, matches=tuple(matches))
