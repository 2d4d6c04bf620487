"""Telling the editor what a ranking left out, and which of its rules gave way."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...analysis.episode import Episode
from ...core.omissions import briefly
from ...core.progress import log
from ...core.spans import Mask, runs, to_mask
from ...core.timecode import Span, to_frames, to_seconds
from ..candidates.edges import Rules
from ..candidates.scenes import scenes_of
from ..candidates.search import Found
from ..held_cues import cues_starting_in
from ..options import RankOptions
from ..usable.programme import BARS, BLACK, CARDS, LINE_UP, TEXTLESS, Programme
from .avoided import is_named_in

_TIMES_NAMED, _QUOTED_CHARACTERS = 3, 54


def tell_of_packaging(episode: Episode, programme: Programme) -> None:
    for kind in (LINE_UP, TEXTLESS):
        for span in runs(programme.left_out[kind]) if kind in programme.left_out else ():
            tell_of_leaving_out(episode, span, kind)


def tell_of_leaving_out(episode: Episode, span: Span, kind: str) -> None:
    start, end = map(episode.clock.timecode, span)
    # The semicolon of a drop-frame timecode would end a shell's command.
    typed = f'"{start}-{end}"' if episode.clock.drop_frame else f"{start}-{end}"
    message = "%s: leaving out the %s from %s to %s. To keep it, give --include %s"
    log.info(message, episode.path.name, kind, start, end, typed)


def tell_of_avoiding(episode: Episode, subject: str, frames: Mask) -> None:
    name, spans = episode.path.name, runs(frames)
    if not spans:
        message = '%s: --avoid "%s" matches nothing. Try other words, or --skip its range.'
        log.warning(message, name, subject)
    for span in spans:
        lines = [episode.cues[cue].text for cue in cues_starting_in(episode, span)]
        telling = sorted(lines, key=lambda line: not is_named_in(line, subject))
        quoted = f": {briefly(map(_quoted, telling))}" if lines else ", with no dialogue."
        start, end = map(episode.clock.timecode, span)
        log.info('%s: --avoid "%s" removes %s to %s%s', name, subject, start, end, quoted)


def tell_of_broken_rules(
    episode: Episode, found: Found, programme: Programme, options: RankOptions
) -> None:
    """Judged on the clips themselves, so that only what did give way is named."""
    spans = [candidate.span for candidate in found.candidates]
    shortest_s, longest_s = options.lengths_s
    lengths_s = [to_seconds(span.frames, episode.rate) for span in spans]
    broken = [f"hold {kind}" for kind in programme.left_out if _hold(spans, programme, kind)]
    if _cut_into(spans, found.lines, episode.frames):
        broken.append("start or end in mid-line")
    if _flash(spans, episode):
        broken.append("show a flash of another shot")
    if any(length_s < shortest_s - 1e-6 for length_s in lengths_s):
        broken.append(f"are shorter than {shortest_s:g} s")
    if any(np.ptp(scenes_of(episode)[span.slice]) for span in spans):
        broken.append("run across two scenes")
    name = episode.path.name
    if broken:
        message = "%s: too little of it meets the rules, so there are clips that %s. Check them."
        log.warning(message, name, ", and that ".join(broken))
    if long := [s for s, length in zip(spans, lengths_s, strict=True) if length > longest_s + 1e-6]:
        message = "%s: clips run over %g s to keep a subtitle whole, at %s."
        log.info(message, name, longest_s, _times(long, episode))
    if not episode.cues and any(a.end == b.start for a, b in pairwise(found.lines)):
        message = "%s: unbroken talk is cut at a breath, which may be in mid-sentence."
        log.info(message, name)


def tell_of_lines_passed_over(
    episode: Episode, found: Found, programme: Programme, allowed: Mask, least_score: float
) -> None:
    """Those that would have been listed, had it not been for a rule that the user did not set."""
    used = to_mask((candidate.span for candidate in found.candidates), episode.frames)
    passed, scenes = defaultdict(list), scenes_of(episode)
    for line, score in zip(found.lines, found.line_scores, strict=True):
        if score < least_score or used[line.slice].any() or not allowed[line.slice].all():
            continue
        if episode.cues and not cues_starting_in(episode, line):
            continue
        kinds = programme.kinds_in(line)
        if set(kinds) - {CARDS, BARS, BLACK}:  # Inserts and packaging are named as a whole.
            continue
        if kinds:
            passed[f"over {kinds[0]}"].append(line)
        elif scenes[line.start] != scenes[line.end - 1]:
            passed["spoken across a change of scene"].append(line)
        elif line.frames > found.longest_line:
            passed["too long for a clip"].append(line)
        else:
            passed["with no clean place to cut at these lengths"].append(line)
    if count := sum(map(len, passed.values())):
        why = "; ".join(f"{len(s)} {cause}, at {_times(s, episode)}" for cause, s in passed.items())
        log.info(
            "%s: passed over %d good line%s: %s.", episode.path.name, count, "s" * (count > 1), why
        )


def _quoted(line: str) -> str:
    rest = "..." if len(line) > _QUOTED_CHARACTERS else ""
    return f'"{line[:_QUOTED_CHARACTERS]}{rest}"'


def _hold(spans: Sequence[Span], programme: Programme, kind: str) -> bool:
    return any(programme.left_out[kind][span.slice].any() for span in spans)


def _cut_into(spans: Sequence[Span], lines: Sequence[Span], frames: int) -> bool:
    inside = to_mask((Span(line.start + 1, line.end) for line in lines), frames + 1)
    return any(inside[edge] for span in spans for edge in span)


def _flash(spans: Sequence[Span], episode: Episode) -> bool:
    if episode.footage is None:
        return False
    cuts, flash = episode.footage.shots[1:], to_frames(Rules.least_flash_s, episode.rate)
    for span in spans:
        inner = cuts[np.searchsorted(cuts, span.start, "right") : np.searchsorted(cuts, span.end)]
        if len(inner) and min(inner[0] - span.start, span.end - inner[-1]) < flash:
            return True
    return False


def _times(spans: Sequence[Span], episode: Episode) -> str:
    named = ", ".join(episode.clock.timecode(span.start) for span in spans[:_TIMES_NAMED])
    return named + (f" and {len(spans) - _TIMES_NAMED} more" if len(spans) > _TIMES_NAMED else "")
