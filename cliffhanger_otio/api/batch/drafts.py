"""Drafting each episode of a season, and knowing which of them an earlier run has done."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ... import export
from ...analysis.analyse import open_input
from ...core.cache import digest, file_identity
from ...core.cut_file import is_cut_file
from ...core.errors import CliffhangerError
from ...core.progress import log
from ...edit.assembly.assemble import assemble, assemble_versions
from ...edit.candidates.segment import Segment
from ...edit.cut import Clip, Cut
from ...edit.finishing import Finishing
from ...edit.links.linking import linked_source
from ...edit.options import CutOptions
from ...edit.ranking import Ranking
from ...edit.revision.recipe import Recipe
from ...inserts.neighbours import FARTHEST, outward
from ...media.folders.companions import subtitle_offers
from ...media.folders.names import is_video
from ...media.source import Source
from ...scoring.reader.saved import reply_beside
from ..outputs import write_outputs
from ..rank import Ranker
from .ledger import Ledger
from .scored import Scored, ScoredEpisodes
from .season import Outcome
from .settings import Settings

SUMMARY, BEST = "summary", "season-best"

_RENDERED = (".mp4", ".html", ".wav", ".aaf")


class Draft(NamedTuple):
    outcome: Outcome
    key: str = ""
    """Changes with the episode's content, the settings and the cut."""
    linked: Path | None = None
    """The episode's video, or its master."""

    def key_of(self, suffix: str) -> str:
        """Most timelines hold only facts about a master. Other outputs follow its content."""
        is_from_master = self.linked != self.outcome.source and suffix.endswith(_RENDERED)
        if self.linked and is_from_master:
            return digest(self.key, file_identity(self.linked))
        return self.key


@dataclass(frozen=True)
class EpisodePlan:
    episode: Path
    versions: tuple[tuple[Path, ...], ...]
    """The outputs of each duration."""
    unasked: tuple[Path, ...]
    """Where the formats would be that this run does not write."""
    state: str
    """Changes whenever the episode or its subtitles may have, and is quick to take."""

    @property
    def outputs(self) -> tuple[Path, ...]:
        return tuple(chain.from_iterable(self.versions))


def plan_episodes(
    episodes: Sequence[Path], output: Path, suffixes: Sequence[str], versions: Sequence[CutOptions]
) -> list[EpisodePlan]:
    tags = [_tag(version, versions) for version in versions]
    stems = [(video.stem + tag).casefold() for video in filter(is_video, episodes) for tag in tags]
    names, plans = Counter([SUMMARY, BEST, *stems]), []
    for episode in episodes:
        is_unique = all(names[(episode.stem + tag).casefold()] == 1 for tag in tags)
        name = episode.stem if is_unique else episode.name
        titles = [name + tag for tag in tags if is_video(episode)]
        outputs = tuple(tuple(output / (title + s) for s in suffixes) for title in titles)
        unasked = [output / (t + s) for t in titles for s in export.SUFFIXES if s not in suffixes]
        offered = (offer.place for offer in subtitle_offers(episode))
        files = [
            episode,
            *filter(None, [reply_beside(episode)]),
            *(place for place in offered if isinstance(place, Path)),
        ]
        plans.append(EpisodePlan(episode, outputs, tuple(unasked), digest(*map(_state, files))))
    return plans


def _tag(version: CutOptions, versions: Sequence[CutOptions]) -> str:
    """What follows an episode's name, where it has several versions."""
    return f"-{version.duration.label}" if version.duration and versions[1:] else ""


def _state(path: Path) -> tuple[object, ...]:
    try:
        status = path.stat()
    except OSError:
        return (str(path),)
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True, kw_only=True)
class SeasonDrafts:
    """An episode is looked at again when a file behind it was touched, and written if it differs.

    Episodes go by their place in `plans`.
    """

    plans: Sequence[EpisodePlan]
    ranker: Ranker
    settings: Settings
    finishing: Finishing
    settings_key: str
    ledger: Ledger
    done: dict[int, Draft] = field(default_factory=dict)

    def recall(self) -> list[int]:
        """Take over what earlier runs have done, and return the episodes that are left."""
        for place in range(len(self.plans)):
            with suppress(KeyError, TypeError, ValueError, OSError):  # No record, or a broken one.
                if draft := self._recalled(place):
                    self._settle(place, draft)
        return [place for place in range(len(self.plans)) if place not in self.done]

    def needed_for(self, places: Sequence[int]) -> list[Path]:
        """The episodes themselves, and the neighbours that show their recaps and titles."""
        near = {place + step for place in places for step in (-1, 0, 1)}
        return [plan.episode for place, plan in enumerate(self.plans) if place in near]

    def draft(self, place: int, scored: ScoredEpisodes) -> Outcome:
        plan = self.plans[place]
        result = scored[plan.episode]
        try:
            if isinstance(result, str):
                raise CliffhangerError(result)
            draft = self._draft(place, result, scored)
        except (CliffhangerError, OSError) as error:
            log.warning("%s", error)
            draft = Draft(Outcome(source=plan.episode, status="failed", error=str(error)))
            for path in plan.outputs:
                self.ledger.set_aside(path)
        near = self.plans[max(0, place - FARTHEST) : place + FARTHEST + 1]
        scored.keep_only(other.episode for other in near)
        self._settle(place, draft)
        return draft.outcome

    def _recalled(self, place: int) -> Draft | None:
        plan = self.plans[place]
        notes = self.ledger.recall(plan.episode)
        linked = Path(notes["linked"]) if notes["linked"] else None
        if notes["state"] != self._state(place, notes["reach"], linked and _state(linked)):
            return None
        outcome = replace(Outcome.from_json(notes["outcome"]), outputs=plan.outputs)
        draft = Draft(outcome, notes["key"], linked)
        is_whole = all(self.ledger.holds(path, draft.key_of(path.suffix)) for path in plan.outputs)
        return draft if is_whole else None

    def _state(self, place: int, reach: Sequence[int], linked_state: object) -> str:
        """Of all that an episode's draft was made from, out to `reach` places on each side."""
        before, after = reach
        near = self.plans[max(0, place - before) : place + after + 1]
        # The names just beyond decide how far it reaches.
        names = [p.episode.name for p in self.plans[max(0, place - before - 1) : place + after + 2]]
        return digest(self.settings_key, [plan.state for plan in near], names, linked_state)

    def _draft(self, place: int, own: Scored, scored: ScoredEpisodes) -> Draft:
        plan, episode = self.plans[place], own.episode
        sides = [
            list(outward(episode, (other.episode for other in side), scored.episode))
            for side in (self.plans[:place][::-1], self.plans[place + 1 :])
        ]
        consulted = [other for side in sides for other in side]
        neighbours = list(filter(None, consulted))
        ranking = self.ranker.rank(episode, own.streams, neighbours)
        if episode.source is None:
            draft, linked_state = Draft(_outcome(ranking, ranking.segments)), None
        else:
            source = linked_source(episode.source, self.settings.link)
            linked_state = _state(source.path)
            cuts = self._cuts(ranking, source)
            key = digest(self.settings_key, episode.key, cuts)
            longest = max(cuts, key=lambda cut: cut.frames)
            draft = Draft(_outcome(ranking, longest.moments), key, source.path)
            draft = self._write(plan, draft, cuts, partial(self._recipe, ranking, source))
        if not draft.outcome.error and len(neighbours) == len(consulted):
            reach = list(map(len, sides))
            self.ledger.remember(
                plan.episode,
                state=self._state(place, reach, linked_state),
                reach=reach,
                key=draft.key,
                linked=draft.linked and str(draft.linked),
                outcome=draft.outcome.to_json(),
            )
        return draft

    def _cuts(self, ranking: Ranking, source: Source) -> list[Cut]:
        name, versions, cut = ranking.episode.path.stem, self.settings.versions, self.settings.cut
        if names := {v.duration: name + _tag(v, versions) for v in versions if v.duration}:
            return assemble_versions(names, [ranking], [source], cut, self.finishing)
        return [assemble(name, [ranking], [source], cut, self.finishing)]

    def _recipe(self, ranking: Ranking, source: Source, version: CutOptions) -> Recipe:
        return Recipe.of(
            [open_input(ranking.episode.path, self.settings.options)],
            [source],
            rankings=[ranking],
            slot_s=version.duration.seconds_at(source.rate) if version.duration else None,
            cut=version,
            ranking=self.settings.ranking,
            link=self.settings.link,
        )

    def _write(
        self,
        plan: EpisodePlan,
        draft: Draft,
        cuts: Sequence[Cut],
        recipe_of: Callable[[CutOptions], Recipe],
    ) -> Draft:
        """Each format that can be written is."""

        def write(cut: Cut, version: CutOptions, path: Path) -> None:
            if is_cut_file(path):
                write_outputs(cut, [path], recipe_of(version))
            else:
                export.write(cut, path)

        versions = zip(cuts, self.settings.versions, plan.versions, strict=True)
        writers = {path: partial(write, cut, v) for cut, v, paths in versions for path in paths}
        errors = {}
        for path, writer in writers.items():
            try:
                self.ledger.write(path, draft.key_of(path.suffix), writer)
            except CliffhangerError as error:
                log.warning("%s", error)
                errors[path] = str(error)
                self.ledger.set_aside(path)
        outcome = replace(draft.outcome, outputs=tuple(p for p in plan.outputs if p not in errors))
        if errors:
            outcome = replace(outcome, status="failed", error=" ".join(errors.values()))
        return draft._replace(outcome=outcome)

    def _settle(self, place: int, draft: Draft) -> None:
        self.done[place] = draft
        for path in filter(self.ledger.has_written, self.plans[place].unasked):
            if not self.ledger.holds(path, draft.key_of(path.suffix)):
                warn_of_earlier_format(path)


def warn_of_earlier_format(path: Path) -> None:
    message = "%s: this is from an earlier run, and is out of date. Add --format %s to renew it."
    log.warning(message, path, export.suffix_of(path)[1:])


def _outcome(ranking: Ranking, picks: Sequence[Segment | Clip]) -> Outcome:
    episode = ranking.episode
    spans = {pick.id: pick.span for pick in picks}
    chosen = (segment for segment in ranking.candidates if segment.id in spans)
    moments = tuple(replace(s, span=spans[s.id], score=round(s.score, 6)) for s in chosen)
    return Outcome(
        source=episode.path,
        status="drafted" if episode.source else "no video",
        frames=episode.frames,
        moments=moments,
        timecodes=tuple(episode.clock.timecode(moment.span.start) for moment in moments),
    )
