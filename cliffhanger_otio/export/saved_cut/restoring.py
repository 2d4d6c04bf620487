"""From a `.cut` file to the cut, with its media found and checked. Nothing is analysed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import msgspec

from ...core.cues import Cue
from ...core.cut_file import schema
from ...core.cut_file.identity import Finder
from ...core.cut_file.text import damaged, read_cut_file
from ...core.errors import InputError
from ...core.timecode import Clock, Span
from ...edit.cut import (
    Card,
    Clip,
    Cover,
    Crop,
    CropKey,
    Cut,
    Delivery,
    Format,
    Framing,
    Level,
    Music,
    paper_source,
)
from ...edit.cut.checks import require
from ...edit.revision.recipe import Origin, Recipe
from ...media.probe import probe
from .options import restore_options
from .readings import restore_reading

_SLOWEST_FPS, _FASTEST_FPS = 1, 1000
_LONGEST_S = 24 * 3600


def restore(
    path: Path, places: Sequence[Path] = (), *, with_music: bool = True
) -> tuple[Cut, Recipe]:
    """`places` are further files and folders among which its media may be."""
    stored = read_cut_file(path)
    if not with_music:
        stored = msgspec.structs.replace(stored, music=())
    try:
        return _Restorer(stored, Finder(path, places)).restored()
    except ValueError as error:
        raise damaged(path, error) from error


class _Restorer:
    def __init__(self, stored: schema.StoredCut, finder: Finder) -> None:
        self._stored, self._finder = stored, finder
        self._identities: dict[Path, schema.StoredFile] = {}
        self._origins = list(map(self._origin, stored.media))

    def restored(self) -> tuple[Cut, Recipe]:
        stored = self._stored
        cut = Cut(
            name=stored.name,
            format=_format(stored.timeline),
            clips=self._clips(stored.clips),
            cards=tuple(map(self._card, stored.cards)),
            music=tuple(map(self._music, stored.music)),
            runners_up=self._clips(stored.runners_up),
            marked=self._clips(stored.marked),
            marked_runners_up=self._clips(stored.marked_runners_up),
            delivery=Delivery(
                burns_in_captions=stored.captions,
                burns_in_timecode=stored.burnt_in_timecode,
                caption_font=self._aid(stored.caption_font) if stored.caption_font else None,
                is_full_size=stored.full_size,
                loudness_lufs=stored.loudness_lufs,
            ),
        )
        require(cut.frames <= _LONGEST_S * cut.format.rate, "It is over a day long.")
        kinds = zip(self._origins, stored.media, strict=True)
        origins = tuple(origin for origin, media in kinds if media.kind != "board")
        dropped, sources = self._clips(stored.dropped), {origin.source for origin in origins}
        require(len(sources) == len(origins), "It lists an episode twice.")
        clips = cut.clips + cut.runners_up + dropped
        require(all(clip.source in sources for clip in clips), "A clip is from no episode.")
        try:
            options = restore_options(stored.options, self._aid)
        except InputError as error:
            raise ValueError(error) from error
        return cut, Recipe(origins=origins, dropped=dropped, identities=self._identities, **options)

    def _required(self, stored: schema.StoredFile) -> Path:
        path = self._finder.required(stored)
        self._identities[path] = stored
        return path

    def _aid(self, stored: schema.StoredFile) -> Path:
        """A file that an export can do without. It may have changed, and may not be there."""
        finder = self._finder
        path = finder.same(stored) or finder.namesake(stored) or finder.last_place(stored)
        self._identities[path] = stored
        return path

    def _origin(self, media: schema.StoredMedia) -> Origin:
        path, rate = self._required(media.file), _rate(media.fps)
        reading = restore_reading(media.reading) if media.reading else None
        if media.kind == "script":
            paper, stays = paper_source(path, Clock(rate), media.frames), media.stays_on_paper
            return Origin(path=path, source=paper, reading=reading, stays_on_paper=stays)
        linked = self._required(media.master) if media.master else path
        source = probe(linked, allow_truncated=self._stored.options.allow_truncated)
        tracks = media.dialogue_tracks
        require(source.rate == rate, f"{linked.name} has another frame rate.")
        require(all(t < len(source.audio) for t in tracks), f"{linked.name} has no such track.")
        channels = sum(source.audio[track].channels for track in tracks)
        is_heard = all(1 <= abs(channel) <= channels for channel in media.dialogue_channels)
        require(is_heard, f"{linked.name} has no such channel.")
        source = replace(
            source,
            frames=media.frames,
            dialogue_tracks=tracks,
            dialogue_channels=media.dialogue_channels,
            reel=media.reel,
            remapped_path=media.link,
        )
        subtitles = self._aid(media.subtitles) if media.subtitles else None
        return Origin(path=path, source=source, subtitles=subtitles, reading=reading)

    def _clips(self, stored: Iterable[schema.StoredClip]) -> tuple[Clip, ...]:
        return tuple(map(self._clip, stored))

    def _clip(self, clip: schema.StoredClip) -> Clip:
        require(clip.media <= len(self._origins), f"It lists no media {clip.media}.")
        keys = tuple(CropKey(key.frame, Crop(*key.box), key.glides) for key in clip.framing)
        made_for = Span(*clip.framed_for) if clip.framed_for else None
        require(not any(c.picture.covers for c in clip.covers), "A cover has a cover.")
        return Clip(
            source=self._origins[clip.media - 1].source,
            span=Span(*clip.frames),
            id=clip.id,
            rank=clip.rank,
            score=clip.score,
            text=clip.text,
            lines=tuple(Cue(line.start_s, line.end_s, line.text) for line in clip.lines),
            reasons=clip.reasons,
            spoiler=clip.spoiler,
            flags=clip.flags,
            role=clip.role,
            locked=clip.locked,
            gain_db=clip.gain_db,
            handles=clip.handles or (0, 0),
            reach=Span(*clip.reach) if clip.reach else None,
            framing=Framing(keys, made_for, clip.framed_by_hand) if keys else None,
            covers=tuple(Cover(self._clip(cover.picture), cover.offset) for cover in clip.covers),
        )

    def _card(self, card: schema.StoredCard) -> Card:
        return Card(
            name=card.name,
            frames=card.frames,
            still=self._required(card.still) if card.still else None,
            remapped_path=card.link,
            clip=self._clip(card.clip) if card.clip else None,
        )

    def _music(self, music: schema.StoredMusic) -> Music:
        return Music(
            path=self._required(music.file),
            remapped_path=music.link,
            channels=music.channels,
            sample_rate=music.sample_rate,
            samples=music.samples,
            start_frame=music.start_frame,
            record=Span(*music.record),
            levels=tuple(Level(*level) for level in music.levels),
            beats_s=music.beats_s,
        )


def _format(timeline: schema.StoredTimeline) -> Format:
    return Format(
        rate=_rate(timeline.fps),
        drop_frame=timeline.drop_frame,
        width=timeline.width,
        height=timeline.height,
        pixel_aspect=Fraction(timeline.pixel_aspect),
        field_order=timeline.field_order,
        aspect=timeline.aspect,
    )


def _rate(ratio: str) -> Fraction:
    require(_SLOWEST_FPS <= Fraction(ratio) <= _FASTEST_FPS, f"{ratio} is no frame rate.")
    return Fraction(ratio)
