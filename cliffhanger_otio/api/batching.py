"""Drafting a whole folder of episodes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from .. import export
from ..analysis.cache import digest, file_identity
from ..analysis.episode import AnalysisOptions, Episode
from ..edit.assemble import assemble, reel
from ..edit.cut import Clip
from ..edit.linking import linked_source
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.ranking import Segment
from ..errors import CliffhangerError, InputError
from ..files import PathLike, absolute, make_folder, write_atomically
from ..media.companions import companions, find_episodes, is_subtitle, is_video
from ..progress import log, task
from .ledger import Ledger
from .ranking import Ranker
from .season import Moment, Outcome, Season, best_clips
from .workers import Scored, cluster_workers, local_workers, score_each

SUMMARY, BEST = "summary", "season-best"


def batch(
    folder: PathLike,
    output: PathLike,
    *,
    formats: Sequence[str] = ("otio",),
    jobs: int | None = None,
    scheduler: str | None = None,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> Season:
    """Write a timeline for each episode in a folder, a summary, and the season's best moments.

    An episode that fails is reported in the result. Running again does only what is missing.
    """
    ranking, link, options = (
        ranking or RankOptions(),
        link or LinkOptions(),
        options or AnalysisOptions(),
    )
    folder, output = absolute(folder), absolute(output)
    suffixes = ["." + name.lower().lstrip(".") for name in dict.fromkeys(formats)]
    if folder.resolve() == output.resolve() and ".mp4" in suffixes:
        raise InputError(f"{output}: previews would be taken for episodes. Choose another folder.")
    episodes = find_episodes(folder, language=options.language)
    if not episodes:
        raise InputError(f"{folder}: holds no episodes. Name a folder with videos directly in it.")
    if options.subtitles or link.reel or (link.master and not absolute(link.master).is_dir()):
        raise InputError(f"{folder}: one subtitle file, reel or master cannot serve every episode.")
    for suffix in suffixes:
        export.check_format(output / f"{BEST}{suffix}")
    # Workers have a folder of their own to work in.
    model, genres = (path and absolute(path) for path in (ranking.model, ranking.genres))
    ranking = replace(ranking, model=model, genres=genres)
    ranker = Ranker(ranking, options)
    make_folder(output)
    ledger = Ledger(output, inputs=[*episodes, *ranker.files], force=force)
    reports = [output / f"{SUMMARY}{suffix}" for suffix in (".csv", ".json")]
    reports += [output / f"{BEST}{suffix}" for suffix in suffixes]
    edited = list(filter(ledger.is_edited, reports))
    for path in edited:
        log.warning("%s: changed since it was written, so it is not brought up to date.", path)
    reports = [path for path in reports if path not in edited]
    for path in reports:
        ledger.check(path)

    settings = (version("cliffhanger-otio"), cut, ranking, link, replace(options, device="auto"))
    settings_key = digest(settings, [file_identity(path) for path in ranker.files])
    job = _Job(ranker, cut or CutOptions(), link, ledger)
    plans = list(_plans(episodes, output, suffixes, settings_key))
    outcomes = {plan.episode: done for plan in plans if (done := job.settled(plan))}
    if outcomes and len(outcomes) < len(plans):
        log.info("%d of %d episodes are left to do.", len(plans) - len(outcomes), len(plans))
    # An episode's neighbours are needed too, to tell its recap, preview and titles.
    needed = [
        plan
        for index, plan in enumerate(plans)
        if any(near.episode not in outcomes for near in plans[max(0, index - 1) : index + 2])
    ]
    if needed:
        with cluster_workers(scheduler) if scheduler else local_workers(jobs) as workers:
            results = score_each([plan.episode for plan in needed], workers, ranking, options)
            for plan, result, neighbours in _with_neighbours(needed, results):
                if plan.episode not in outcomes:
                    outcomes[plan.episode] = job.finish(plan, result, neighbours)

    season = Season(tuple(outcomes[episode] for episode in episodes))
    clips = best_clips(season, link, options)
    for path in reports:
        if path.stem == SUMMARY:
            content = season.csv_bytes() if path.suffix == ".csv" else season.json_bytes()
            ledger.write(path, digest(content), partial(write_atomically, content=content), True)
        elif clips:
            best = reel(BEST, clips, like=clips[0].source)
            ledger.write(path, digest(clips), partial(export.write, best), True)
    return season


@dataclass(frozen=True)
class _Plan:
    episode: Path
    outputs: tuple[Path, ...]
    key: str
    """Changes with the episode, its subtitles or any setting."""


def _plans(
    episodes: Sequence[Path], output: Path, suffixes: Sequence[str], settings_key: str
) -> Iterator[_Plan]:
    names = Counter([SUMMARY, BEST, *(episode.stem.casefold() for episode in episodes)])
    for episode in episodes:
        name = episode.stem if names[episode.stem.casefold()] == 1 else episode.name
        outputs = tuple(output / f"{name}{suffix}" for suffix in suffixes if is_video(episode))
        try:
            files = [episode, *filter(is_subtitle, companions(episode))]
            identities = [(path, file_identity(path)) for path in files]
        except OSError:  # Its worker will say what is wrong with it.
            identities = []
        yield _Plan(episode, outputs, digest(settings_key, identities))


def _with_neighbours(
    plans: Sequence[_Plan], results: Iterator[Scored | str]
) -> Iterator[tuple[_Plan, Scored | str, list[Episode]]]:
    """Each result, once the next has come in. No more than three are held."""
    with task("Episodes", len(plans)) as advance:
        previous: Scored | str = ""
        current = next(results)
        for plan, following in zip(plans, chain(results, [""]), strict=True):
            yield plan, current, [r.episode for r in (previous, following) if isinstance(r, Scored)]
            previous, current = current, following
            advance(1)


@dataclass(frozen=True)
class _Job:
    ranker: Ranker
    cut: CutOptions
    link: LinkOptions
    ledger: Ledger

    def settled(self, plan: _Plan) -> Outcome | None:
        """The outcome, if it is known without analysis: done before, or not to be written."""
        notes = {path: self.ledger.finished(path, plan.key) for path in plan.outputs}
        if notes and all(notes.values()):
            return replace(Outcome.from_json(notes[plan.outputs[0]]), outputs=plan.outputs)
        try:
            for path in plan.outputs:
                if not notes[path]:
                    self.ledger.check(path)
        except CliffhangerError as error:
            return _failure(plan, str(error))
        return None

    def finish(self, plan: _Plan, result: Scored | str, neighbours: Sequence[Episode]) -> Outcome:
        if isinstance(result, str):
            return _failure(plan, result)
        episode = result.episode
        try:
            ranking = self.ranker.rank(episode, result.scores, neighbours)
            if episode.source is None:
                return _outcome(plan, episode, ranking.segments)
            source = linked_source(episode.source, self.link)
            cut = assemble(episode.path.stem, [ranking], [source], self.cut)
            outcome = _outcome(plan, episode, cut.moments)
            for path in plan.outputs:
                self.ledger.write(path, plan.key, partial(export.write, cut), outcome.to_json())
        except CliffhangerError as error:
            return _failure(plan, str(error))
        return outcome


def _failure(plan: _Plan, error: str) -> Outcome:
    log.warning("%s", error)
    return Outcome(source=plan.episode, status="failed", error=error)


def _outcome(plan: _Plan, episode: Episode, picks: Sequence[Segment | Clip]) -> Outcome:
    found = [
        Moment(
            rank=pick.rank or 0,
            span=pick.span,
            timecode=episode.clock.timecode(pick.span.start),
            score=round(pick.score or 0, 6),
            text=pick.text,
            reasons=pick.reasons,
        )
        for pick in picks
    ]
    return Outcome(
        source=plan.episode,
        status="drafted" if episode.source else "no video",
        frames=episode.frames,
        moments=tuple(sorted(found, key=lambda moment: moment.rank)),
        outputs=plan.outputs,
    )
