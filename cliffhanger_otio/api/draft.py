"""Drafting a promo."""

from collections.abc import Sequence
from pathlib import Path

from .. import export
from ..analysis.analyse import CheckedInput
from ..analysis.episode import AnalysisOptions
from ..core.errors import InputError, OutputError
from ..core.files import PathLike, absolute, check_output
from ..edit.assembly.assemble import assemble
from ..edit.assembly.steering import parse_names
from ..edit.cut import Cut
from ..edit.links.linking import check_remap, complete_link, start_link
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..media.folders.companions import companions, holds_picks
from ..media.folders.names import is_subtitle
from ..media.source import Source
from .checking import check_cut, check_link, checked_ranking
from .rank import Paths, Ranker, as_paths, open_all


def draft(
    episodes: Paths,
    outputs: Paths = (),
    *,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    options: AnalysisOptions | None = None,
    stills: PathLike | None = None,
    force: bool = False,
) -> Cut:
    """Cut the best moments of some episodes together, and write each output by its extension.

    `stills` is a folder for a full-size picture of each clip.
    """
    cut, link, options = cut or CutOptions(), link or LinkOptions(), options or AnalysisOptions()
    targets, inputs = as_paths(outputs), open_all(episodes, options)
    if len({opened.path.resolve() for opened in inputs}) < len(inputs):
        raise InputError("An episode is named twice. Give each one once.")
    parse_names(cut.keep, len(inputs), "--keep")
    parse_names(cut.drop, len(inputs), "--drop")
    sources = linked_videos(inputs, link)
    ranking = checked_ranking(ranking or RankOptions(), inputs, sources)
    ranker = Ranker(ranking, options)
    check_targets(targets, inputs, sources, others=ranker.files, force=force)
    suffixes = [target.suffix.lower() for target in targets] + [".jpg"] * bool(stills)
    check_cut(cut, ranking, suffixes)
    check_link(link, suffixes)
    if stills:
        from ..export.render.stills import prepare_stills

        prepare_stills(absolute(stills), sources, force=force)

    rankings = list(ranker.rank_all(inputs))
    analysed = [r.episode.source for r in rankings if r.episode.source]
    sources = [complete_link(*pair, link) for pair in zip(sources, analysed, strict=True)]
    result = assemble(targets[0].stem if targets else inputs[0].path.stem, rankings, sources, cut)
    for target in targets:
        export.write(result, target)
    if stills:
        from ..export.render.stills import write_stills

        write_stills(result, absolute(stills))
    return result


def linked_videos(inputs: Sequence[CheckedInput], link: LinkOptions) -> list[Source]:
    if link.master and len(inputs) > 1 and not absolute(link.master).is_dir():
        raise InputError(f"{link.master}: one master for several episodes. Name their folder.")
    if link.reel and len(inputs) > 1:
        raise InputError("--reel would give several episodes one name. Draft them one at a time.")
    for opened in inputs:
        if opened.source is None:
            raise InputError(
                f"{opened.path}: a timeline needs the video. Name that, or use `rank` on subtitles."
            )
    linked = [start_link(opened.source, link) for opened in inputs if opened.source]
    check_remap(link, linked)
    return linked


def check_targets(
    targets: Sequence[Path],
    inputs: Sequence[CheckedInput],
    sources: Sequence[Source],
    *,
    others: Sequence[Path] = (),
    force: bool,
) -> None:
    """Refuse any output that could not be written, or that would take an input's place."""
    protected = [*others, *(source.path for source in sources)]
    for opened in inputs:
        beside = companions(opened.path)
        protected += [*opened.files, *(p for p in beside if is_subtitle(p) or holds_picks(p))]
    for target in targets:
        if targets.count(target) > 1:
            raise OutputError(f"{target}: named twice as an output. Give it once.")
        check_output(target, inputs=protected, force=force)
        export.check_format(target, sources)
