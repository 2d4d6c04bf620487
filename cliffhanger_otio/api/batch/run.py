"""Drafting a whole folder of episodes."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from ... import export
from ...analysis.analyse import check_options_apply, open_input
from ...analysis.episode import AnalysisOptions
from ...core.cache import digest, file_identity
from ...core.errors import CliffhangerError, InputError
from ...core.files import PathLike, absolute, make_folder
from ...core.progress import log, task
from ...edit.links.linking import check_remap, start_link
from ...edit.options import CutOptions, LinkOptions, RankOptions
from ...media.folders.companions import companions, find_episodes, passed_over
from ...media.folders.names import is_video
from ..checking import check_cut, check_link, checked_ranking
from ..rank import Ranker
from .drafts import BEST, SeasonDrafts, plan_episodes
from .ledger import Ledger
from .reports import write_best, write_summaries
from .scored import ScoredEpisodes
from .season import PassedOver, Season
from .workers import Workers, cluster_workers, local_workers

_USUAL_FORMAT = "otio"


def batch(
    folder: PathLike,
    output: PathLike,
    *,
    formats: Sequence[str] = (_USUAL_FORMAT,),
    jobs: int | None = None,
    scheduler: str | None = None,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> Season:
    """Write a timeline for each episode in a folder, a summary, and the season's best moments.

    What fails is reported in the result. Running again does only what is missing or has changed.
    """
    cut, link, options = cut or CutOptions(), link or LinkOptions(), options or AnalysisOptions()
    ranking = _with_full_paths(ranking or RankOptions())
    folder, output = absolute(folder), absolute(output)
    workers = _workers(jobs, scheduler)
    suffixes = _suffixes(formats, folder, output)
    episodes = find_episodes(folder, language=options.language)
    _check_options(folder, episodes, suffixes, cut, ranking, link, options)
    unused = _passed_over(folder, episodes, options.language)
    ranking = _checked_against_files(episodes, ranking, link, options)
    ranker = Ranker(ranking, options)

    make_folder(output)
    ledger = Ledger(output, inputs=[*episodes, *ranker.files], force=force)
    ledger.tidy()
    drafts = SeasonDrafts(
        plans=plan_episodes(episodes, output, suffixes),
        ranker=ranker,
        cut=cut,
        link=link,
        settings_key=digest(_settings_key(cut, ranking, link, options), ranker.readings.server),
        ledger=ledger,
    )
    _draft_what_is_left(drafts, workers, ranking, options)

    done = [drafts.done[place] for place in range(len(episodes))]
    season = Season(tuple(draft.outcome for draft in done), unused)
    season = write_best(season, done, output, suffixes, link=link, options=options, ledger=ledger)
    return write_summaries(season, output, ledger)


def _with_full_paths(ranking: RankOptions) -> RankOptions:
    """Workers have a folder of their own to work in."""
    model, genres = (path and absolute(path) for path in (ranking.model, ranking.genres))
    return replace(ranking, model=model, genres=genres)


def _workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """Not yet started."""
    if scheduler is not None and jobs is not None:
        raise InputError("--jobs has no effect on a cluster, which has its workers. Leave it out.")
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}. Give a number of 1 or more.")
    if scheduler == "":
        raise InputError("--scheduler is empty. Give an address such as tcp://scheduler:8786.")
    return cluster_workers(scheduler) if scheduler else local_workers(jobs)


def _suffixes(formats: Sequence[str], folder: Path, output: Path) -> list[str]:
    suffixes = list(dict.fromkeys("." + name.lower().lstrip(".") for name in formats))
    if folder.resolve() == output.resolve() and ".mp4" in suffixes:
        raise InputError(f"{output}: previews would be taken for episodes. Choose another folder.")
    for suffix in suffixes:
        export.check_format(output / f"{BEST}{suffix}")
    return suffixes


def _check_options(
    folder: Path,
    episodes: Sequence[Path],
    suffixes: Sequence[str],
    cut: CutOptions,
    ranking: RankOptions,
    link: LinkOptions,
    options: AnalysisOptions,
) -> None:
    if not episodes:
        raise InputError(f"{folder}: holds no episodes. Name a folder with videos directly in it.")
    if options.subtitles or link.reel or (link.master and not absolute(link.master).is_dir()):
        raise InputError(f"{folder}: one subtitle file, reel or master cannot serve every episode.")
    if ranking.reading:
        raise InputError(f"{folder}: save each reading beside its episode, as NAME.reading.txt.")
    for_video = {
        "--format": not {f".{_USUAL_FORMAT}"}.issuperset(suffixes),
        "--duration": cut.duration_s,
        "--order": cut.order != CutOptions.order,
        "--layout": cut.layout != CutOptions.layout,
        "--handles": cut.handles_s is not None,
        "--runners-up": cut.runners_up is not None,
        "--master": link.master,
        "--remap": link.remap,
        "--mood": ranking.mood,
        "--genres": ranking.genres,
    }
    given = [name for name, is_given in for_video.items() if is_given]
    if given and not any(map(is_video, episodes)):
        raise InputError(
            f"{folder}: holds subtitles alone, and {' and '.join(given)} can have no effect "
            "without video. Add the videos, or rank the subtitles without that."
        )
    check_options_apply(episodes, options)
    check_cut(cut, ranking, suffixes)
    check_link(link, suffixes)


def _checked_against_files(
    episodes: Sequence[Path], ranking: RankOptions, link: LinkOptions, options: AnalysisOptions
) -> RankOptions:
    """Refuse ranges and paths that fit no episode. A bad file is left to fail in its turn."""
    if not (ranking.skip or ranking.include or link.remap):
        return ranking
    inputs, linked, errors = [], [], []
    for episode in episodes:
        try:
            opened = open_input(episode, options)
            linked += [start_link(opened.source, link)] if opened.source else []
            inputs.append(opened)
        except InputError as error:
            errors.append(error)
    if not inputs:
        raise errors[0]
    check_remap(link, linked)
    return checked_ranking(ranking, inputs, linked)


def _passed_over(
    folder: Path, episodes: list[Path], language: str | None
) -> tuple[PassedOver, ...]:
    owners = {path: episode for episode in reversed(episodes) for path in companions(episode)}
    return tuple(
        PassedOver(source=path, reason=reason, episode=owners.get(path))
        for path, reason in passed_over(folder, episodes, language).items()
    )


def _settings_key(
    cut: CutOptions, ranking: RankOptions, link: LinkOptions, options: AnalysisOptions
) -> str:
    """Models count by their content, and repeated options in any order."""
    settings = vars(cut) | vars(ranking) | vars(link) | vars(options)
    del settings["device"], settings["master_clocks"]
    settings["master"] = link.master and str(absolute(link.master))
    for name in ("model", "genres"):
        settings[name] = settings[name] and file_identity(settings[name])
    return digest(version("cliffhanger-otio"), {k: _plain(v) for k, v in settings.items()})


def _plain(value: object) -> object:
    """The same for settings that mean the same, such as 30 and 30.0."""
    if isinstance(value, list | tuple):
        return sorted(set(map(str, value)))
    return float(value) if isinstance(value, int) else value


def _draft_what_is_left(
    drafts: SeasonDrafts,
    workers: AbstractContextManager[Workers],
    ranking: RankOptions,
    options: AnalysisOptions,
) -> None:
    left = drafts.recall()
    if not left:
        return
    if drafts.done:
        log.info("%d of %d episodes are left to do.", len(left), len(drafts.plans))
    _warn_of_obstacles(drafts, left)
    with task("Episodes", len(left)) as advance, workers as started:
        scored = ScoredEpisodes(drafts.needed_for(left), started, ranking, options)
        for number, place in enumerate(left, 1):
            outcome = drafts.draft(place, scored)
            log.info("%s: %s (%d of %d).", outcome.source.name, outcome.status, number, len(left))
            advance(1)


def _warn_of_obstacles(drafts: SeasonDrafts, places: Sequence[int]) -> None:
    """At once, so that someone else's file can be moved before its turn comes."""
    for path in (path for place in places for path in drafts.plans[place].outputs):
        try:
            if not drafts.ledger.has_written(path):
                drafts.ledger.check(path)
        except CliffhangerError as error:
            log.warning("%s", error)
