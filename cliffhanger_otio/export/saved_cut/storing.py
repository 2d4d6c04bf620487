"""From a cut to its stored form."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Literal

from ...core.cut_file import schema
from ...core.cut_file.identity import describe
from ...edit.cut import Card, Clip, Cut, Format, Music, has_picture
from ...edit.revision.recipe import Origin, Recipe
from .options import store_options
from .readings import store_reading


def store(cut: Cut, recipe: Recipe, folder: Path) -> schema.StoredCut:
    return _Storer(cut, recipe, folder).stored()


class _Storer:
    def __init__(self, cut: Cut, recipe: Recipe, folder: Path) -> None:
        self._cut, self._recipe, self._folder = cut, recipe, folder
        episodes = [origin.source for origin in recipe.origins]
        self._boards = [source for source in cut.sources if source not in episodes]
        self._numbers = {source: n for n, source in enumerate(episodes + self._boards, 1)}

    def stored(self) -> schema.StoredCut:
        cut, recipe = self._cut, self._recipe
        episodes = (
            self._media(origin, "episode" if has_picture(origin.source) else "script")
            for origin in recipe.origins
        )
        boards = (self._media(Origin(path=s.path, source=s), "board") for s in self._boards)
        return schema.StoredCut(
            cliffhanger_cut=1,
            name=cut.name,
            timeline=_timeline(cut.format),
            clips=self._clips(cut.clips),
            cards=tuple(map(self._card, cut.cards)),
            music=tuple(map(self._music, cut.music)),
            captions=cut.delivery.burns_in_captions,
            burnt_in_timecode=cut.delivery.burns_in_timecode,
            caption_font=self._file(font) if (font := cut.delivery.caption_font) else None,
            full_size=cut.delivery.is_full_size,
            loudness_lufs=cut.delivery.loudness_lufs,
            dropped=self._clips(recipe.dropped),
            runners_up=self._clips(cut.runners_up),
            marked=self._clips(cut.marked),
            marked_runners_up=self._clips(cut.marked_runners_up),
            media=(*episodes, *boards),
            options=store_options(recipe, self._file),
        )

    def _file(self, path: Path) -> schema.StoredFile:
        return describe(path, self._folder, self._recipe.identities.get(path))

    def _media(
        self, origin: Origin, kind: Literal["episode", "script", "board"]
    ) -> schema.StoredMedia:
        source = origin.source
        return schema.StoredMedia(
            kind=kind,
            file=self._file(origin.path),
            subtitles=self._file(origin.subtitles) if origin.subtitles else None,
            master=self._file(source.path) if source.path != origin.path else None,
            fps=_ratio(source.rate),
            frames=source.frames,
            dialogue_tracks=source.dialogue_tracks,
            dialogue_channels=source.dialogue_channels,
            reel=source.reel,
            link=source.remapped_path,
            stays_on_paper=origin.stays_on_paper,
            reading=store_reading(origin.reading) if origin.reading else None,
        )

    def _clips(self, clips: Iterable[Clip]) -> tuple[schema.StoredClip, ...]:
        return tuple(map(self._clip, clips))

    def _clip(self, clip: Clip) -> schema.StoredClip:
        framing = clip.framing
        keys = framing.keys if framing else ()
        return schema.StoredClip(
            id=clip.id,
            media=self._numbers[clip.source],
            frames=_pair(clip.span),
            text=clip.text,
            role=clip.role,
            locked=clip.locked,
            rank=clip.rank,
            score=None if clip.score is None else float(clip.score),
            reasons=clip.reasons,
            spoiler=clip.spoiler,
            flags=clip.flags,
            gain_db=float(clip.gain_db) or 0,
            handles=_pair(clip.handles) if any(clip.handles) else None,
            reach=_pair(clip.reach) if clip.reach else None,
            lines=tuple(
                schema.StoredLine(float(cue.start_s), float(cue.end_s), cue.text)
                for cue in clip.lines
            ),
            framing=tuple(
                schema.StoredCrop(
                    frame=int(frame), box=(float(x), float(y), float(w), float(h)), glides=glides
                )
                for frame, (x, y, w, h), glides in keys
            ),
            framed_for=_pair(framing.made_for) if framing and framing.made_for else None,
            framed_by_hand=framing.by_hand if framing else None,
            covers=tuple(
                schema.StoredCover(offset=int(offset), picture=self._clip(picture))
                for picture, offset in clip.covers
            ),
        )

    def _card(self, card: Card) -> schema.StoredCard:
        return schema.StoredCard(
            name=card.name,
            frames=card.frames,
            still=self._file(card.still) if card.still else None,
            link=card.remapped_path,
            clip=self._clip(card.clip) if card.clip else None,
        )

    def _music(self, music: Music) -> schema.StoredMusic:
        return schema.StoredMusic(
            file=self._file(music.path),
            link=music.remapped_path,
            channels=music.channels,
            sample_rate=music.sample_rate,
            samples=music.samples,
            start_frame=int(music.start_frame),
            record=_pair(music.record),
            levels=tuple((int(frame), float(gain_db)) for frame, gain_db in music.levels),
            beats_s=tuple(map(float, music.beats_s)),
        )


def _timeline(shape: Format) -> schema.StoredTimeline:
    return schema.StoredTimeline(
        fps=_ratio(shape.rate),
        drop_frame=shape.drop_frame,
        width=shape.width,
        height=shape.height,
        pixel_aspect=_ratio(shape.pixel_aspect),
        field_order=shape.field_order,  # type: ignore[arg-type]
        aspect=shape.aspect,  # type: ignore[arg-type]
    )


def _ratio(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def _pair(frames: tuple[int, int]) -> tuple[int, int]:
    return int(frames[0]), int(frames[1])
