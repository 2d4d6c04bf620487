"""Giving a cut another shape, with each picture framed on its subject."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import isclose

import numpy as np

from ...analysis.episode import Episode
from ...core.errors import InputError
from ...core.spans import Ints
from ...media.source import Source
from ..cut import Clip, Cover, CropKey, Cut, Format, Framing, has_picture
from ..options.framing import AS_SHOT, NOTHING_TO_CORRECT, SIZES
from .plan import WHOLE, plan, stand_in

__all__ = ["Reframing", "ShotsOf", "one_shot", "shots_in"]

ShotsOf = Callable[[Source], Ints]
"""The first frame of each shot of the episode that a source stands for."""

_SAME_SHAPE = 0.005


def one_shot(_: Source) -> Ints:
    return np.zeros(1, np.int64)


def shots_in(episode: Episode) -> Ints:
    assert episode.footage
    return episode.footage.shots


@dataclass(frozen=True)
class Reframing:
    aspect: str | None = None
    """With none, a cut keeps the one that it has."""
    by_hand: Mapping[str, float | None] = field(default_factory=dict)
    """By clips' ids, as `Framing.by_hand`."""

    def check(self, cuts: Sequence[Cut]) -> None:
        """Refuse a correction that had nothing to correct in any of these finished cuts."""
        pictures = [picture for cut in cuts for picture in _pictures(cut.clips)]
        for name in self.by_hand:
            named = [picture for picture in pictures if _is_called(picture, name)]
            if not any(cut.format.aspect for cut in cuts):
                raise InputError(NOTHING_TO_CORRECT)
            if not named:
                ids = ", ".join(dict.fromkeys(p.id for p in pictures if p.id))
                raise InputError(f"--frame: {name} is not in the cut, whose pictures are {ids}.")
            if len({picture.source for picture in named}) > 1:
                raise InputError(f"--frame: {name} fits several episodes. Write {named[0].id}.")
            if not any(picture.framing for picture in named):
                raise InputError(f"--frame: {name} has no picture to crop. Leave it out.")

    def apply(self, cut: Cut, shots_of: ShotsOf) -> Cut:
        """A picture whose frames are those that it was framed for is not looked at again."""
        if self.aspect and self.aspect != (cut.format.aspect or AS_SHOT):
            cut = _each(replace(cut, format=_format(cut, self.aspect)), _reshaped(self.aspect))
        if cut.format.aspect is None:
            return cut
        shape, cut = cut.format, _each(cut, self._corrected)
        stale: dict[Source, list[Clip]] = {}
        for picture in _pictures(cut.clips):
            is_framed = picture.framing and picture.framing.made_for == picture.span
            if not is_framed and _needs_crop(picture.source, shape):
                stale.setdefault(picture.source, []).append(picture)

        planned: dict[Clip, Framing] = {}
        for source, pictures in stale.items():
            planned |= zip(pictures, plan(pictures, shots_of(source), shape), strict=True)

        def framed(picture: Clip) -> Framing | None:
            if not _needs_crop(picture.source, shape):
                return None
            return planned.get(picture) or picture.framing or stand_in(picture, shape)

        return _each(cut, framed)

    def _corrected(self, picture: Clip) -> Framing | None:
        framing = picture.framing
        for name, place in self.by_hand.items():
            if _is_called(picture, name) and place != (framing.by_hand if framing else None):
                framing = _unplanned(place)
        return framing


def _is_called(picture: Clip, name: str) -> bool:
    own = (picture.id or "").casefold()
    return name.casefold() in (own, own.rpartition(":")[2])


def _unplanned(by_hand: float | None) -> Framing | None:
    """It carries a choice until the picture has been looked at."""
    return None if by_hand is None else Framing((CropKey(0, WHOLE),), by_hand=by_hand)


def _reshaped(aspect: str) -> Callable[[Clip], Framing | None]:
    def framing(picture: Clip) -> Framing | None:
        return _unplanned(picture.framing.by_hand) if picture.framing and aspect in SIZES else None

    return framing


def _format(cut: Cut, aspect: str) -> Format:
    rate, drop_frame = cut.format.rate, cut.format.drop_frame
    if aspect == AS_SHOT:
        return replace(Format.of(cut.clips[0].source), rate=rate, drop_frame=drop_frame)
    width, height = SIZES[aspect]
    return Format(width=width, height=height, aspect=aspect, rate=rate, drop_frame=drop_frame)


def _needs_crop(source: Source, shape: Format) -> bool:
    wanted = Fraction(shape.width, shape.height)
    return has_picture(source) and not isclose(
        Fraction(*source.display_size), wanted, rel_tol=_SAME_SHAPE
    )


def _pictures(clips: Iterable[Clip]) -> Iterator[Clip]:
    for clip in clips:
        yield clip
        yield from (cover.picture for cover in clip.covers)


def _each(cut: Cut, framing_of: Callable[[Clip], Framing | None]) -> Cut:
    """With that framing on every picture but the board's, which is never cropped."""

    def framed(clip: Clip) -> Clip:
        covers = tuple(Cover(framed(picture), offset) for picture, offset in clip.covers)
        return replace(clip, framing=framing_of(clip), covers=covers)

    clips, spare = (tuple(map(framed, some)) for some in (cut.clips, cut.runners_up))
    return replace(cut, clips=clips, runners_up=spare)
