"""The page's pictures: a thumbnail for each clip, and one small movie for each list of clips."""

import io
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.progress import task
from ...core.timecode import Span, to_frames, to_seconds
from ...edit.cut import Clip, Cut, Format
from ...media.seek import read_stills
from ..render.picture import frame_size
from ..render.preview import encode
from ..transform import Size

_MOVIE_SIDE = 768
_THUMBNAIL_SIDE = 384
_CLIP_LIMIT_S = 60
_SHORTEST_EXCERPT_S = 3
_SOUND_BIT_RATE = 64_000
_PICTURE_BIT_RATE_LIMIT = 2_000_000


@dataclass(frozen=True)
class _Allowance:
    """What a movie may take. Together they keep the page small enough to send by e-mail."""

    seconds: int
    megabytes: int


_CUT_ALLOWANCE = _Allowance(seconds=240, megabytes=8)
_RUNNER_UP_ALLOWANCE = _Allowance(seconds=120, megabytes=3)


@dataclass(frozen=True, kw_only=True)
class Entry:
    clip: Clip
    label: str
    """Its rank, or failing that its place in the list."""
    jpeg: bytes
    plays_s: tuple[float, float] | None
    """Where it lies in the playlist's movie, if there was room."""
    shortened: bool

    @property
    def seconds(self) -> float:
        return to_seconds(self.clip.span.frames, self.clip.source.rate)


@dataclass(frozen=True, kw_only=True)
class Playlist:
    key: str
    heading: str
    entries: list[Entry]
    mp4: bytes
    frame_s: float


def playlists(cut: Cut) -> list[Playlist]:
    """The cut, or a whole episode's marked moments, and then any runners-up."""
    heading = "Marked moments" if cut.marked else "The cut"
    made = [_playlist("cut", heading, cut.marked or cut.clips, cut.format, _CUT_ALLOWANCE)]
    if cut.runners_up:
        made.append(
            _playlist("spare", "Runners-up", cut.runners_up, cut.format, _RUNNER_UP_ALLOWANCE)
        )
    return made


def _playlist(
    key: str, heading: str, clips: Sequence[Clip], shape: Format, allowance: _Allowance
) -> Playlist:
    movie = Cut(name=heading, format=shape, clips=_excerpts(clips, allowance.seconds))
    rate, track = movie.format.rate, movie.track
    entries = []
    with task("Making thumbnails", len(clips)) as advance:
        for index, clip in enumerate(clips):
            played = track[index].record if index < len(track) else None
            entry = Entry(
                clip=clip,
                label=str(clip.rank or index + 1),
                jpeg=_thumbnail(clip),
                plays_s=played and (to_seconds(played.start, rate), to_seconds(played.end, rate)),
                shortened=played is not None and track[index].clip.span != clip.span,
            )
            entries.append(entry)
            advance(1)
    mp4 = _encoded(movie, frame_size(movie.format.display_size, _MOVIE_SIDE), allowance)
    return Playlist(key=key, heading=heading, entries=entries, mp4=mp4, frame_s=to_seconds(1, rate))


def _excerpts(clips: Sequence[Clip], total_s: int) -> tuple[Clip, ...]:
    """The clips, with the longest cut short until all fit, and the last left out if none can."""
    clips = clips[: total_s // _SHORTEST_EXCERPT_S]
    lengths_s = [to_seconds(clip.span.frames, clip.source.rate) for clip in clips]
    limit_s = next(
        limit_s
        for limit_s in range(_CLIP_LIMIT_S, 0, -1)
        if sum(min(length_s, limit_s) for length_s in lengths_s) <= total_s
    )
    ends = (min(c.span.end, c.span.start + to_frames(limit_s, c.source.rate)) for c in clips)
    return tuple(c.part(Span(c.span.start, end)) for c, end in zip(clips, ends, strict=True))


def _thumbnail(clip: Clip) -> bytes:
    size = frame_size(clip.source.display_size, _THUMBNAIL_SIDE)
    (still,) = read_stills(clip.source, [sum(clip.span) // 2], size)
    jpeg = io.BytesIO()
    still.save(jpeg, "JPEG", quality=78, optimize=True)
    return jpeg.getvalue()


def _encoded(movie: Cut, size: Size, allowance: _Allowance) -> bytes:
    fitting = allowance.megabytes * 8e6 / to_seconds(movie.frames, movie.format.rate)
    bit_rate = str(min(int(fitting) - _SOUND_BIT_RATE, _PICTURE_BIT_RATE_LIMIT))
    x264 = {"preset": "veryfast", "crf": "25", "maxrate": bit_rate, "bufsize": bit_rate}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "playlist.mp4")
        encode(movie, path, size=size, x264=x264, sound_bit_rate=_SOUND_BIT_RATE)
        return path.read_bytes()
