"""A cut that is open: its changes in memory, and its files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ... import export
from ...analysis.episode import AnalysisOptions
from ...core.cut_file import is_cut_file
from ...core.cut_file.text import MAX_BYTES
from ...core.cut_file.turns import turn_to_save
from ...core.errors import InputError, OutputError
from ...core.files import PathLike, absolute, check_input, check_output, checksum
from ...core.progress import log
from ...edit.cut import Curves, Cut, has_picture
from ...edit.finishing import FinishOptions
from ...edit.options import LinkOptions
from ...edit.revision.changes import Change, apply, parsed
from ...edit.revision.notes import Note
from ...edit.revision.recipe import Recipe
from ...edit.revision.refinishing import refinishing
from ...edit.revision.reviser import Reviser
from ...export.saved_cut.restoring import restore
from ...media.folders.companions import companions
from ...media.folders.filmed import videos_of
from ...media.folders.names import is_subtitle, is_video
from ...scoring.reader.saved import reply_beside
from ..outputs import check_caption_name, write_outputs
from ..rank import Paths, as_paths
from .episodes import new_origin, rank_origins
from .paper import Conformed
from .relinking import relinked
from .searching import check_places, episode_called, episode_with, named_video, only_video

Snapshot = tuple[Cut, Recipe]


class Session(Reviser):
    """All that `revise` does, one step at a time. Nothing is written until `save` or `export`."""

    def __init__(
        self, path: PathLike, *, media: Paths = (), device: str = "auto", with_music: bool = True
    ) -> None:
        """`media` are files and folders that hold what has moved, or further episodes."""
        self.path, self._media = absolute(path), as_paths(media)
        if is_video(self.path) or is_subtitle(self.path):
            raise InputError(f"{self.path}: this is an episode. First `draft` it to a .cut.")
        check_places(self._media)
        check_input(self.path, max_bytes=MAX_BYTES)
        self._on_disk, self._named_files = checksum(self.path), tuple[Path, ...]()
        cut, recipe = restore(self.path, self._media, with_music=with_music)
        options: AnalysisOptions = replace(recipe.options, device=device)
        super().__init__(cut, replace(recipe, options=options), rank_origins)

    def change(self, change: Change) -> list[Note]:
        """As it is typed after `revise`."""
        return [note for each in parsed(change) for note in apply(each, self, self._look_for)]

    def finish(self, options: FinishOptions) -> None:
        """Add or replace the music or the board. Follow it with `fit`."""
        self.refinish(refinishing(self.cut, options, self.recipe.link))
        self._named_files = self.finishing.files

    def relink(self, link: LinkOptions) -> None:
        """Point the timeline at another master, path or reel name."""
        self.cut, self.recipe = relinked(self.cut, self.recipe, link)
        for stale in ("episodes", "finishing"):
            vars(self).pop(stale, None)

    def add_episode(self, path: PathLike) -> int:
        """Let it take clips from another episode too. Returns its position in `episodes`."""
        path, episodes = absolute(path), self.episodes
        for number, origin in enumerate(self.recipe.origins):
            if origin.path.resolve() == path.resolve():
                return number
        origin, _ = new_origin(path, self.recipe)
        self.episodes = [*episodes, *rank_origins(self.recipe, [origin])]
        self.recipe = replace(self.recipe, origins=(*self.recipe.origins, origin))
        return len(episodes)

    def videos_to_conform_to(self, *, needs_picture: bool = False) -> dict[Path, Path]:
        """For each script, the video that was named, or that has appeared beside it."""
        found = {}
        for origin in self.recipe.origins:
            if not has_picture(origin.source):
                video = named_video(origin.path, self.recipe, self._media)
                if not video and (needs_picture or not origin.stays_on_paper):
                    video = only_video(origin.path, videos_of(origin.path))
                if video:
                    found[origin.path] = video
        return found

    def conform(self, videos: Mapping[Path, Path]) -> list[Note]:
        """Carry a paper cut over to its scripts' videos. Earlier snapshots then no longer hold."""
        conformed = Conformed(self.recipe, videos)
        cut, notes = conformed.cut(self.cut)
        slot_s, finishing = self.recipe.slot_s, self.finishing
        self.recipe, self.episodes = conformed.recipe, conformed.episodes
        slot = cut.clock.frames_in(slot_s) if slot_s else None
        self.cut = finishing.apply(cut, slot, self.shots_of)
        return notes

    def snapshot(self) -> Snapshot:
        """A cheap, frozen state, for undo and redo."""
        return self.cut, self.recipe

    def go_back_to(self, snapshot: Snapshot) -> None:
        """Episodes that have since been added stay open."""
        self.cut = snapshot[0]
        vars(self).pop("finishing", None)
        self.recipe = replace(snapshot[1], origins=self.recipe.origins)

    def save(self) -> None:
        """To the file that was opened, unless something else has changed that meanwhile."""
        self.export([self.path])

    def export(self, outputs: Paths, *, force: bool = False) -> None:
        """Write each output by its extension."""
        targets, cut = as_paths(outputs), self.cut
        self.check_outputs(targets, force=force)
        if own := list(filter(self._is_own, targets)):
            with turn_to_save():
                self.check_outputs(own, force=force)
                write_outputs(cut, own, self.recipe)
                self._on_disk = checksum(self.path)
        if any(target.suffix.lower() == ".html" for target in targets):
            cut = replace(cut, curves=self._curves())
        write_outputs(cut, [target for target in targets if target not in own], self.recipe)

    def check_outputs(
        self, targets: Sequence[Path], *, force: bool, as_conformed: bool = False
    ) -> None:
        """With `as_conformed`, the cut need not yet have its pictures."""
        sources = [s for s in self.cut.sources if has_picture(s) or not as_conformed]
        protected = [*self.recipe.identities, *self._media, *(s.path for s in self.cut.sources)]
        protected += [*self._named_files, *(music.path for music in self.cut.music)]
        protected += [card.still for card in self.cut.cards if card.still]
        protected += filter(None, [self.cut.delivery.caption_font])
        for origin in self.recipe.origins:
            beside = [*companions(origin.path), *videos_of(origin.path)]
            protected += [origin.path, *(p for p in beside if is_subtitle(p) or is_video(p))]
            protected += filter(None, [origin.subtitles, reply_beside(origin.path)])
        for target in targets:
            if targets.count(target) > 1:
                raise OutputError(f"{target}: named twice as an output. Give it once.")
            is_own = self._is_own(target)
            if is_own and not force and checksum(self.path) != self._on_disk:
                raise OutputError(
                    f"{target}: something else has changed it since it was opened. "
                    "Open it again, or save under another name."
                )
            check_output(target, inputs=protected, force=force or is_own)
            check_caption_name(
                target, [p for o in self.recipe.origins for p in (o.path, o.source.path)]
            )
            export.check_format(target, sources, None if as_conformed else self.cut.format.rate)

    def _is_own(self, target: Path) -> bool:
        exist = target.exists() and self.path.exists()
        return is_cut_file(target) and exist and target.samefile(self.path)

    def _curves(self) -> tuple[Curves, ...]:
        return tuple(
            Curves(each.origin.source, {"fused": each.ranking.curve, **each.ranking.scores.streams})
            for each in self.episodes
        )

    def _look_for(self, wanted: str) -> None:
        """Open the episode of an id, or of an `EPISODE@`, if the cut does not have it."""
        label, origins = wanted.removesuffix("@"), self.recipe.origins
        own = self.videos_to_conform_to().values()
        media = [path for path in self._media if path not in own]
        if label == wanted:
            is_missing = ":" not in wanted and not self.knows(wanted)
            path = episode_with(wanted, self.recipe, media) if is_missing else None
        else:
            is_missing = all(label not in (o.path.name, o.path.stem) for o in origins)
            path = episode_called(label, self.recipe, media) if is_missing else None
        if path:
            log.info("%s: taking clips from it too.", path.name)
            self.add_episode(path)
