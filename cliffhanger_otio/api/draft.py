"""Drafting a promo."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import export
from ..analysis.analyse import CheckedInput
from ..analysis.episode import AnalysisOptions, Episode
from ..core.errors import InputError, OutputError
from ..core.files import PathLike, absolute, check_output
from ..edit.assembly.assemble import assemble, assemble_versions, slot_frames
from ..edit.assembly.steering import parse_names
from ..edit.cut import Cut, Format, has_picture, paper_source
from ..edit.finishing import Finishing, FinishOptions, check_finish
from ..edit.links.linking import check_remap, complete_link, start_link
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.revision.recipe import Recipe
from ..media.folders.companions import companions, holds_picks
from ..media.folders.names import is_subtitle
from ..media.source import Source
from .checking import check_captions, check_cut, check_link, checked_ranking
from .outputs import check_caption_name, write_outputs
from .rank import Paths, Ranker, as_paths, open_all
from .versions import version_paths, versions_of


def draft(
    episodes: Paths,
    outputs: Paths = (),
    *,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    finish: FinishOptions | None = None,
    options: AnalysisOptions | None = None,
    stills: PathLike | None = None,
    force: bool = False,
) -> Cut:
    """Cut the best moments of some episodes together, and write each output by its extension.

    Subtitles alone make a paper cut. `stills` is a folder for a full-size picture of each clip.
    """
    return draft_versions(
        episodes,
        (),
        outputs,
        cut=cut,
        ranking=ranking,
        link=link,
        finish=finish,
        options=options,
        stills=stills,
        force=force,
    )[0]


def draft_versions(
    episodes: Paths,
    durations: Iterable[float | str],
    outputs: Paths = (),
    *,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    finish: FinishOptions | None = None,
    options: AnalysisOptions | None = None,
    stills: PathLike | None = None,
    force: bool = False,
) -> list[Cut]:
    """A promo for each duration, in the order given, each shorter one a cut-down of the longer.

    `{duration}` in a name stands for its length. They take the place of `cut.duration_s`.
    """
    versions = versions_of(cut or CutOptions(), durations)
    link, finish = link or LinkOptions(), finish or FinishOptions()
    cut, options = versions[0], options or AnalysisOptions()
    lengths = [version.duration for version in versions]
    targets = version_paths(as_paths(outputs), lengths)
    folders = version_paths(as_paths(stills or ()), lengths)
    inputs = open_all(episodes, options)
    if len({opened.path.resolve() for opened in inputs}) < len(inputs):
        raise InputError("An episode is named twice. Give each one once.")
    parse_names(cut.keep, len(inputs), "--keep")
    parse_names(cut.drop, len(inputs), "--drop")
    sources = _linked(inputs, link, wants_stills=bool(stills))
    ranking = checked_ranking(ranking or RankOptions(), inputs, list(filter(has_picture, sources)))
    ranker, shape = Ranker(ranking, options), Format.of(sources[0])
    suffixes = [*map(export.suffix_of, targets[0])] + [".jpg"] * bool(stills)
    check_finish(finish, cut, suffixes)
    finishing = Finishing.prepare(finish, link)
    others = [*ranker.files, *finishing.files]
    check_targets(
        [t for some in targets for t in some], inputs, sources, others=others, force=force
    )
    check_cut(cut, ranking, suffixes)
    check_captions(finishing.delivery, inputs)
    check_link(link, suffixes)
    finishing.board_frames(shape)
    for duration in filter(None, lengths):
        finishing.room(slot_frames(duration, shape), shape)
    for folder in (folder for some in folders for folder in some):
        from ..export.render.stills import prepare_stills

        prepare_stills(folder, sources, force=force)

    rankings = list(ranker.rank_all(inputs))
    sources = [_completed(s, r.episode, link) for s, r in zip(sources, rankings, strict=True)]
    names = [export.name_of((some or [inputs[0].path])[0]) for some in targets]
    slots = {v.duration: name for v, name in zip(versions, names, strict=True) if v.duration}
    if slots:
        cuts = assemble_versions(slots, rankings, sources, cut, finishing)
    else:
        cuts = [assemble(names[0], rankings, sources, cut, finishing)]
    finishing.reframing.check(cuts)
    for made, version, files, some in zip(cuts, versions, targets, folders, strict=True):
        slot_s = version.duration.seconds_at(shape.rate) if version.duration else None
        recipe = Recipe.of(
            inputs,
            sources,
            rankings=rankings,
            slot_s=slot_s,
            cut=version,
            ranking=ranking,
            link=link,
        )
        write_outputs(made, files, recipe)
        for folder in some:
            from ..export.render.stills import write_stills

            write_stills(made, folder)
    return cuts


def _linked(
    inputs: Sequence[CheckedInput], link: LinkOptions, *, wants_stills: bool
) -> list[Source]:
    """The file that each input's clips point to. Subtitles alone stand for themselves."""
    papers = [opened for opened in inputs if opened.source is None]
    if not papers:
        return linked_videos(inputs, link)
    if len(papers) < len(inputs):
        raise InputError(
            f"{papers[0].path}: subtitles alone cannot be cut together with video. Name its video."
        )
    wanted = {"--stills": wants_stills, **{f"--{name}": v for name, v in vars(link).items()}}
    for option in filter(wanted.get, wanted):
        raise InputError(f"{papers[0].path}: {option} needs the video. Name that, or leave it out.")
    return [paper_source(each.path, each.clock, each.analyse().frames) for each in papers]


def _completed(linked: Source, episode: Episode, link: LinkOptions) -> Source:
    return complete_link(linked, episode.source, link) if episode.source else linked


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
        check_caption_name(target, [i.path for i in inputs] + [s.path for s in sources])
        export.check_format(target, sources)
