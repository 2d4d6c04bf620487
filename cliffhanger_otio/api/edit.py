"""The cut that `edit` works on: one that is named, one that was left, or a first draft."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis.episode import AnalysisOptions
from ..core.cut_file import SUFFIX, is_cut_file
from ..core.errors import InputError
from ..core.files import PathLike, absolute, check_output
from ..core.progress import log
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.options.finishing import FinishOptions
from ..media.folders.companions import holds_picks
from .draft import draft
from .rank import Paths, as_paths
from .revise import Session


def open_cut(
    named: Paths,
    saved: PathLike | None = None,
    *,
    cut: CutOptions,
    ranking: RankOptions,
    link: LinkOptions,
    finish: FinishOptions,
    options: AnalysisOptions,
    media: Paths = (),
) -> Session:
    """`named` is a `.cut`, or episodes whose cut is kept in `saved`."""
    paths = as_paths(named)
    episodes = [path for path in paths if not is_cut_file(path)]
    path = _cut_path(paths, saved)
    if cut.layout == "markers":
        raise InputError("--layout markers makes nothing to edit. Leave it out, or use `draft`.")
    settings = cut, ranking, link, finish, options
    usual = CutOptions(), RankOptions(), LinkOptions(), FinishOptions()
    has_settings = settings != (*usual, AnalysisOptions(device=options.device))
    if has_settings and not episodes:
        raise InputError(f"{path}: those options shape a first draft. Change a cut with `revise`.")
    is_new = bool(episodes) and not path.exists()
    if is_new:
        draft(episodes, path, cut=cut, ranking=ranking, link=link, finish=finish, options=options)
    session = Session(path, media=[*as_paths(media), *episodes], device=options.device)
    check_output(path, inputs=(), force=True)
    if session.cut.marked:
        raise InputError(f"{path}: this only marks an episode. Draft it without --layout markers.")
    videos = session.videos_to_conform_to()
    _check_holds(session, episodes, list(videos.values()))
    if videos:
        for note in (*session.conform(videos), *session.fit()):
            log.warning("%s", note.text)
        session.save()
    if episodes and not is_new:
        log.info("Going on with %s. To start again, name a new cut with -o.", path.name)
        if has_settings:
            log.warning("Options shape only a first draft, so %s is as you left it.", path.name)
    return session


def _cut_path(paths: Sequence[Path], saved: PathLike | None) -> Path:
    if not paths:
        raise InputError("Nothing was given to edit. Name an episode or a saved cut.")
    if any(map(is_cut_file, paths)):
        if paths[1:] or saved:
            raise InputError("A saved cut is edited alone, and in place. Name nothing else.")
        return paths[0]
    if saved and not is_cut_file(absolute(saved)):
        raise InputError(f"{saved}: end the name in {SUFFIX}. The page exports the other formats.")
    beside = paths[0].with_suffix(SUFFIX)
    if holds_picks(beside):  # `learn` would take it for an approved promo.
        beside = beside.with_stem(beside.stem.replace(".", "-") + "-edit")
    return absolute(saved) if saved else beside


def _check_holds(session: Session, episodes: Sequence[Path], videos: Sequence[Path]) -> None:
    own = [p for o in session.recipe.origins for p in (o.path, o.source.path, o.subtitles) if p]
    for episode in episodes:
        if episode.resolve() not in {path.resolve() for path in (*own, *videos)}:
            raise InputError(
                f"{session.path}: is there already, and was not cut from {episode.name}. "
                "Name a new cut with -o."
            )
