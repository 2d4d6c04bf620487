"""Drafting a whole folder of episodes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from ... import export
from ...analysis.analyse import CheckedInput, check_options_apply, open_input, probe_with
from ...analysis.episode import AnalysisOptions
from ...core.errors import CliffhangerError, InputError
from ...core.files import PathLike, absolute, make_folder
from ...core.progress import log, task
from ...edit.assembly.assemble import slot_frames
from ...edit.cut import Format
from ...edit.finishing import Finishing, FinishOptions, check_finish
from ...edit.links.linking import check_remap, start_link
from ...edit.options import CutOptions, LinkOptions, RankOptions
from ...media.folders.companions import companions, find_episodes, passed_over
from ...media.folders.names import SUBTITLE_SUFFIXES, is_video
from ..checking import check_captions, check_cut, check_link, checked_ranking
from ..rank import Ranker
from ..versions import versions_of
from .drafts import BEST, SeasonDrafts, plan_episodes
from .ledger import Ledger
from .reports import write_best, write_summaries
from .scored import ScoredEpisodes
from .season import PassedOver, Season
from .settings import Settings
from .workers import Workers, cluster_workers, local_workers

_USUAL_FORMAT = "otio"


def batch(
    folder: PathLike,
    output: PathLike,
    *,
    formats: Sequence[str] = (_USUAL_FORMAT,),
    jobs: int | None = None,
    scheduler: str | None = None,
    durations: Iterable[float | str] = (),
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    finish: FinishOptions | None = None,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> Season:
    """Write a timeline for each episode in a folder, a summary, and the season's best moments.

    What fails is reported in the result. Running again does only what is missing or has changed.
    Several `durations` give each episode a version of each length.
    """
    link, options = link or LinkOptions(), options or AnalysisOptions()
    settings = Settings(
        versions=tuple(versions_of(cut or CutOptions(), durations)),
        ranking=_with_full_paths(ranking or RankOptions()),
        link=link,
        finish=finish or FinishOptions(),
        options=options,
    )
    folder, output = absolute(folder), absolute(output)
    workers = _workers(jobs, scheduler)
    suffixes = _suffixes(formats, folder, output)
    found = find_episodes(folder, language=options.language)
    episodes = _other_than(found, settings.finish.linked_files)
    _check_options(folder, episodes, suffixes, settings)
    unused = _passed_over(folder, found, options.language)
    ranking = _checked_against_files(episodes, settings)
    settings, ranker = replace(settings, ranking=ranking), Ranker(ranking, options)
    finishing = Finishing.prepare(settings.finish, link)
    _check_board(finishing, episodes, settings)
    check_captions(finishing.delivery, _readable(episodes, options))

    make_folder(output)
    files = [*ranker.files, *finishing.files]
    ledger = Ledger(output, inputs=[*episodes, *files], force=force)
    ledger.tidy()
    drafts = SeasonDrafts(
        plans=plan_episodes(episodes, output, suffixes, settings.versions),
        ranker=ranker,
        settings=settings,
        finishing=finishing,
        settings_key=settings.key(files, ranker.readings.server),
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
    if folder.resolve() == output.resolve() and not SUBTITLE_SUFFIXES.isdisjoint(suffixes):
        raise InputError(f"{output}: captions would be taken for subtitles. Choose another folder.")
    for suffix in suffixes:
        export.check_format(output / f"{BEST}{suffix}")
    return suffixes


def _other_than(episodes: Sequence[Path], linked: Sequence[Path]) -> list[Path]:
    """An end board or music that lies among the episodes is none of them."""
    others = {path.resolve() for path in linked}
    return [episode for episode in episodes if episode.resolve() not in others]


def _check_options(
    folder: Path, episodes: Sequence[Path], suffixes: Sequence[str], settings: Settings
) -> None:
    cut, ranking, link, options = settings.cut, settings.ranking, settings.link, settings.options
    if not episodes:
        raise InputError(f"{folder}: holds no episodes. Name a folder with videos directly in it.")
    if options.subtitles or link.reel or (link.master and not absolute(link.master).is_dir()):
        raise InputError(f"{folder}: one subtitle file, reel or master cannot serve every episode.")
    if ranking.reading:
        raise InputError(f"{folder}: save each reading beside its episode, as NAME.reading.txt.")
    for_video = {
        "--format": not {f".{_USUAL_FORMAT}"}.issuperset(suffixes),
        "--duration": cut.duration_s,
        "--order": cut.order not in (None, "story"),
        "--layout": cut.layout != CutOptions.layout,
        "--handles": cut.handles_s is not None,
        "--runners-up": cut.runners_up is not None,
        "--master": link.master,
        "--remap": link.remap,
        "--mood": ranking.mood,
        "--genres": ranking.genres,
        **dict.fromkeys(settings.finish.given, True),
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
    check_finish(settings.finish, cut, suffixes)


def _readable(episodes: Sequence[Path], options: AnalysisOptions) -> Iterator[CheckedInput]:
    """The others are reported in their turn."""
    for episode in filter(is_video, episodes):
        with suppress(InputError):
            yield open_input(episode, options)


def _check_board(finishing: Finishing, episodes: Sequence[Path], settings: Settings) -> None:
    """At the rate of the first video that opens. Any at another rate is checked in its turn."""
    for episode in filter(is_video, episodes if finishing.board else ()):
        try:
            shape = Format.of(probe_with(episode, settings.options))
        except InputError:
            continue
        finishing.board_frames(shape)
        for duration in filter(None, (version.duration for version in settings.versions)):
            finishing.room(slot_frames(duration, shape), shape)
        return


def _checked_against_files(episodes: Sequence[Path], settings: Settings) -> RankOptions:
    """Refuse ranges and paths that fit no episode. A bad file is left to fail in its turn."""
    ranking, link, options = settings.ranking, settings.link, settings.options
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
    check_remap(link, linked, settings.finish.linked_files)
    return checked_ranking(ranking, inputs, linked)


def _passed_over(
    folder: Path, episodes: list[Path], language: str | None
) -> tuple[PassedOver, ...]:
    owners = {path: episode for episode in reversed(episodes) for path in companions(episode)}
    return tuple(
        PassedOver(source=path, reason=reason, episode=owners.get(path))
        for path, reason in passed_over(folder, episodes, language).items()
    )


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
