"""Searching episodes by description or dialogue."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import export
from ..analysis.episode import AnalysisOptions, Episode
from ..edit.assemble import reel
from ..edit.linking import linked_source
from ..edit.material import allowed_frames
from ..edit.options import LinkOptions, RankOptions
from ..edit.ranking import Segment
from ..edit.relevance import check_query, relevance
from ..edit.segments import find_candidates
from ..progress import log
from .drafting import check_targets, linked_videos
from .ranking import Paths, as_paths, open_all

_WEAKEST, _WEAKEST_OF_BEST = 0.2, 0.5


@dataclass(frozen=True, kw_only=True)
class Hit(Segment):
    """Its `reasons` say what matched: `picture`, `dialogue` or both."""

    episode: Episode


def find(
    query: str,
    episodes: Paths,
    outputs: Paths = (),
    *,
    top: int = 10,
    link: LinkOptions | None = None,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> list[Hit]:
    """The moments that best answer a query. Each output is a timeline of them, best first."""
    link, options, ranking = (
        link or LinkOptions(),
        options or AnalysisOptions(),
        RankOptions(top=top),
    )
    check_query(query)
    targets, inputs = as_paths(outputs), open_all(dict.fromkeys(as_paths(episodes)), options)
    if targets:
        check_targets(targets, inputs, linked_videos(inputs, link), force=force)
    hits: list[Hit] = []
    for opened in inputs:
        hits += _search(opened.analyse(), query, ranking, options.device)
        hits = sorted(hits, key=lambda hit: -hit.score)[:top]
    hits = [
        replace(hit, rank=rank)
        for rank, hit in enumerate(hits, 1)
        if hit.score >= _WEAKEST_OF_BEST * hits[0].score
    ]
    if not hits:
        log.warning("Nothing matches %r.%s", query, " Nothing was written." if targets else "")
    elif targets:
        clips = [h.clip(linked_source(h.episode.source, link)) for h in hits if h.episode.source]
        for target in targets:
            export.write(reel(target.stem, clips, like=clips[0].source), target)
    return hits


def _search(episode: Episode, query: str, ranking: RankOptions, device: str) -> Iterator[Hit]:
    streams = relevance(episode, query, device=device)
    fused = streams.pop("fused")
    candidates, _ = find_candidates(
        episode, fused, [allowed_frames(episode)], ranking, least_flash_s=0
    )
    pictured: set[int] = set()
    for candidate in candidates:
        if candidate.score < _WEAKEST:
            break
        span, score = candidate.span, candidate.score
        matched = tuple(n for n, values in streams.items() if values[span.slice].max() >= score / 2)
        if episode.footage and matched == ("picture",):  # One hit for a shot, however long.
            shot = int(episode.footage.shot_of_frame[(span.start + span.end) // 2])
            if shot in pictured:
                continue
            pictured.add(shot)
        yield Hit(
            episode=episode, rank=0, span=span, score=score, text=candidate.text, reasons=matched
        )
