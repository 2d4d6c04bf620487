"""Conforming the paper episodes of a cut to their videos."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ...analysis.analyse import analyse
from ...core.errors import InputError
from ...core.timecode import rate_name
from ...edit.cut import Clip, Cut, Format, has_picture
from ...edit.revision.conform import Conformer, conformed_note
from ...edit.revision.notes import Note, warnings_of
from ...edit.revision.recipe import Recipe
from ...edit.revision.rushes import Rushes
from ...edit.usable.ranges import Extent
from ...media.source import Source
from .episodes import new_origin, rank_origins


class Conformed:
    """A cut's episodes with videos in place of scripts. `videos` is by each script's path."""

    def __init__(self, recipe: Recipe, videos: Mapping[Path, Path]) -> None:
        origins, ranges = list(recipe.origins), {"skip": list[str](), "include": list[str]()}
        self._conformers: dict[Source, tuple[int, Conformer]] = {}
        for number, script in enumerate(recipe.origins):
            if video := videos.get(script.path):
                paper = analyse(script.path, recipe.options)
                origins[number], filmed = new_origin(
                    video, recipe, subtitles=script.path, reading=script.reading
                )
                conformer, extent = Conformer(paper, filmed), Extent.of(paper, recipe.ranking)
                self._conformers[script.source] = number, conformer
                for name, moved in ranges.items():
                    moved += conformer.ranges(getattr(recipe.ranking, name), extent, f"--{name}")
        if len(videos) < len(origins):  # The others still go by the ranges as they were typed.
            ranges = {name: [*getattr(recipe.ranking, name), *ranges[name]] for name in ranges}
        skip, include = (tuple(dict.fromkeys(ranges[name])) for name in ("skip", "include"))
        ranking = replace(recipe.ranking, skip=skip, include=include)
        recipe = replace(recipe, origins=tuple(origins), ranking=ranking)
        self.episodes: list[Rushes] = rank_origins(recipe)
        self.recipe = replace(recipe, dropped=self._those_in_the_picture(recipe.dropped))

    def cut(self, paper: Cut) -> tuple[Cut, list[Note]]:
        """With no music or board, as those depend on the rate."""
        clips = tuple(map(self._required, paper.clips))
        first = next(o.source for o in self.recipe.origins if has_picture(o.source))
        shape = paper.format if any(map(has_picture, paper.sources)) else Format.of(first)
        names = ", ".join(self.episodes[n].origin.path.name for n, _ in self._conformers.values())
        notes = [Note(f"Conformed to {names}, at {rate_name(shape.rate)} fps.")]
        for old, new in zip(paper.clips, clips, strict=True):
            if new is not old:
                notes += [conformed_note(old, new), *warnings_of(new, old, is_asked_for=False)]
                if not self._is_allowed(new):
                    message = f"The picture of {new.id} is damaged, or shows what was ruled out."
                    notes.append(Note(message, True))
        used = {clip.id for clip in clips}
        spare = {c.id: c for c in self._those_in_the_picture(paper.runners_up) if c.id not in used}
        cut = Cut(
            name=paper.name,
            format=shape,
            clips=clips,
            runners_up=tuple(spare.values()),
            delivery=paper.delivery,
        )
        return cut, notes

    def _clip(self, clip: Clip) -> Clip | None:
        if clip.source not in self._conformers:
            return clip
        number, conformer = self._conformers[clip.source]
        return conformer.clip(clip, self.episodes[number])

    def _required(self, clip: Clip) -> Clip:
        if conformed := self._clip(clip):
            return conformed
        video = self.recipe.origins[self._conformers[clip.source][0]].path
        raise InputError(
            f"{video}: the lines of {clip.id} lie outside it. "
            f"Check that it is the whole episode, or add --drop {clip.id}."
        )

    def _those_in_the_picture(self, clips: Iterable[Clip]) -> tuple[Clip, ...]:
        return tuple(filter(self._is_allowed, filter(None, map(self._clip, clips))))

    def _is_allowed(self, clip: Clip) -> bool:
        rushes = next(each for each in self.episodes if each.origin.source == clip.source)
        return bool(rushes.ranking.allowed[clip.span.slice].all())
