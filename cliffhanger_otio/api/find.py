"""Searching episodes by description or dialogue."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import export
from ..analysis.episode import AnalysisOptions, Episode
from ..core.cues import Cue
from ..core.errors import InputError
from ..core.progress import log
from ..edit.assembly.assemble import end_to_end
from ..edit.candidates.flags import flags_of
from ..edit.candidates.search import find_candidates
from ..edit.candidates.segment import Segment
from ..edit.held_cues import quotable_cues
from ..edit.links.linking import complete_link
from ..edit.options import LinkOptions, RankOptions
from ..edit.options.ranking import check_query
from ..edit.ranking.relevance import relevance
from ..edit.revision.recipe import Origin, Recipe
from ..edit.usable.material import intact_frames
from .checking import check_link
from .draft import check_targets, linked_videos
from .outputs import write_outputs
from .rank import Paths, as_paths, open_all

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
    distinct = {path.resolve(): path for path in as_paths(episodes)}.values()
    targets, inputs = as_paths(outputs), open_all(distinct, options)
    if not targets and link != LinkOptions():
        raise InputError("--master and --remap are for a timeline. Name one with -o.")
    linked = linked_videos(inputs, link) if targets else []
    if targets:
        check_targets(targets, inputs, linked, force=force)
        check_link(link, [target.suffix.lower() for target in targets])
    hits: list[Hit] = []
    analysed = []
    for opened in inputs:
        episode = opened.analyse()
        analysed.append(episode.source)
        hits += _search(episode, query, ranking, options.device)
        hits = sorted(hits, key=lambda hit: -hit.score)[:top]
    hits = [
        replace(hit, rank=rank)
        for rank, hit in enumerate(hits, 1)
        if hit.score >= _WEAKEST_OF_BEST * hits[0].score
    ]
    if not hits:
        log.warning("Nothing matches %r.%s", query, " Nothing was written." if targets else "")
    elif targets:
        pairs = zip(linked, filter(None, analysed), strict=True)
        linked = [complete_link(source, own, link) for source, own in pairs]
        recipe = Recipe(origins=tuple(map(Origin.of, inputs, linked)), link=link, options=options)
        sources = {origin.path: origin.source for origin in recipe.origins}
        clips = [hit.clip(sources[hit.episode.path], _lines(hit)) for hit in hits]
        for target in targets:
            write_outputs(end_to_end(export.name_of(target), clips, linked), [target], recipe)
    return hits


def _lines(hit: Hit) -> tuple[Cue, ...]:
    return quotable_cues(hit.episode, hit.span, intact_frames(hit.episode))


def _search(episode: Episode, query: str, ranking: RankOptions, device: str) -> Iterator[Hit]:
    streams = relevance(episode, query, device=device)
    fused = streams.pop("fused")
    intact = intact_frames(episode)
    found = find_candidates(episode, fused, [intact], intact, ranking, least_flash_s=0)
    pictured: set[int] = set()
    for candidate in found.candidates:
        if candidate.score < _WEAKEST:
            break
        span, score = candidate.span, candidate.score
        matched = tuple(n for n, values in streams.items() if values[span.slice].max() >= score / 2)
        if episode.footage and matched == ("picture",):  # One hit for a shot, however long.
            shot = int(episode.footage.shot_of_frame[(span.start + span.end) // 2])
            if shot in pictured:
                continue
            pictured.add(shot)
        described = replace(candidate, reasons=matched, flags=flags_of(episode, span))
        yield Hit(**vars(described), episode=episode)
