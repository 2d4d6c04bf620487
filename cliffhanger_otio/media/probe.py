"""Describing a video from its headers, its first picture and its last packets."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from ..core.errors import InputError
from ..core.files import absolute
from ..core.progress import log
from .container import MAX_HOURS, MAX_PIXELS, as_fraction, first_tag, is_indexed, open_media
from .frame_rate import MAX_RATE, edit_rate
from .length import (
    can_seek,
    declared_end_s,
    is_program_stream,
    is_stamped_as_stored,
    measure_extent,
)
from .scaling import filtered
from .source import Source
from .stamps import counted_start_s
from .start_timecode import read_clock
from .tracks import describe_audio, describe_subtitle, dialogue_candidates, named_track

_PACKETS_TO_FIRST_PICTURE = 3000
# These have no timestamps, so the average rate that FFmpeg gives for them is made up.
_BARE_STREAMS = ("dv", "h264", "hevc", "mpegvideo")


def probe(
    path: Path,
    *,
    audio_track: int | None = None,
    language: str | None = None,
    allow_truncated: bool = False,
) -> Source:
    path = absolute(path)
    with open_media(path) as container:
        stream = _picture_stream(container, path)
        rate = _rate(stream, path)
        first = _first_picture(container, stream, path)
        first_s = _first_picture_s(first, stream, rate, path)
        declared_s, present_s = measure_extent(container, stream, first_s, path)
        _check_limits(path, rate, declared_s)
        if present_s < declared_s:
            _report_truncation(path, present_s, declared_s, allowed=allow_truncated)
        sound = container.streams.audio
        audio = [track for track in sound if track.codec_context]
        candidates = (
            dialogue_candidates(audio, language)
            if audio_track is None
            else (audio.index(named_track(sound, audio_track, path)),)
        )
        return Source(
            path=path,
            clock=read_clock(container, stream, first, rate, path),
            frames=max(1, round(present_s * rate)),
            width=first.width,
            height=first.height,
            pixel_aspect=_pixel_aspect(stream),
            rotation=round(first.rotation / 90) % 4 * 90,
            field_order=_field_order(first),
            stream_index=stream.index,
            first_picture_s=first_s,
            can_seek=can_seek(container, stream, path),
            audio=tuple(map(describe_audio, audio)),
            undecodable_tracks=tuple(n for n, s in enumerate(sound, 1) if not s.codec_context),
            dialogue_tracks=candidates[:1],
            dialogue_candidates=candidates,
            subtitles=tuple(map(describe_subtitle, container.streams.subtitles)),
            reel=_reel(container),
        )


def _picture_stream(container: InputContainer, path: Path) -> av.VideoStream:
    """The largest moving picture. Cover art and thumbnails are video streams too."""
    still = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & still]
    if not streams:
        raise InputError(f"{path}: holds no picture. Give the episode's video file.")
    decodable = [stream for stream in streams if stream.codec_context]
    if not decodable:
        raise InputError(f"{path}: its codec is not supported. Export ProRes, DNxHD or H.264.")

    def preference(stream: av.VideoStream) -> tuple[bool, int]:
        is_brief = stream.frames == 1 or (declared_end_s(stream) or 1) < 1
        return not is_brief, _pixels(stream)

    return max(decodable, key=preference)


def _pixels(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def _rate(stream: av.VideoStream, path: Path) -> Fraction:
    if stream.container.format.name not in _BARE_STREAMS:
        return edit_rate(as_fraction(stream.average_rate), as_fraction(stream.guessed_rate))
    stated = as_fraction(stream.codec_rate)
    rate = edit_rate(stated, stated)
    if not stated:
        message = "%s: states no frame rate, so %s fps is assumed. Wrap it as MOV to set one."
        log.warning(message, path.name, rate)
    return rate


def _first_picture(container: InputContainer, stream: av.VideoStream, path: Path) -> av.VideoFrame:
    """For what it says of itself, and not for its pixels."""
    codec = stream.codec_context
    codec.options = {"max_pixels": str(MAX_PIXELS), "skip_loop_filter": "all"}
    if _pixels(stream) <= MAX_PIXELS:
        for packet in islice(container.demux(stream), _PACKETS_TO_FIRST_PICTURE):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    return frame
                # A decoder holds a picture back until it has read others that might come first.
                if is_indexed(path) and packet.is_keyframe and packet.pts == stream.start_time:
                    for frame in codec.decode(None):
                        return frame
                    codec.flush_buffers()
    raise InputError(
        f"{path}: no picture can be decoded. It is damaged, or over the limit of 8192x4352 pixels. "
        "Export it again, at 8K or less."
    )


def _first_picture_s(
    first: av.VideoFrame, stream: av.VideoStream, rate: Fraction, path: Path
) -> Fraction:
    if is_program_stream(stream):
        with open_media(path) as container:
            counted_s = counted_start_s(container, _picture_stream(container, path), rate)
        if counted_s is not None:
            return counted_s
    tick = 0 if is_stamped_as_stored(stream) else first.best_effort_timestamp
    return (tick or 0) * (as_fraction(stream.time_base) or Fraction(0))


def _check_limits(path: Path, rate: Fraction, seconds: Fraction) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(
            f"{path}: {seconds // 3600} hours is over the limit of {MAX_HOURS}. Split the file."
        )
    if rate > MAX_RATE:
        raise InputError(f"{path}: {rate} fps is over the limit of {MAX_RATE}. Conform it first.")


def _report_truncation(
    path: Path, present_s: Fraction, declared_s: Fraction, *, allowed: bool
) -> None:
    fault = f"{path}: truncated, with {float(present_s):.1f} s of its {float(declared_s):.1f} s."
    if not allowed:
        raise InputError(f"{fault} Copy it again, or use --allow-truncated for what is there.")
    log.warning("%s Using what is there.", fault)


def _pixel_aspect(stream: av.VideoStream) -> Fraction:
    """A ratio within half a percent of square is a scaler's rounding."""
    aspect = as_fraction(stream.sample_aspect_ratio)
    return aspect if aspect and abs(aspect - 1) > 0.005 else Fraction(1)


def _field_order(first: av.VideoFrame) -> str:
    """As the picture says, since headers disagree on what theirs means. Only a filter can ask."""
    if not first.interlaced_frame:
        return "progressive"
    return "upper" if filtered(first, "select", "eq(interlace_type,TOPFIRST)") else "lower"


def _reel(container: InputContainer) -> str | None:
    tags = [container.metadata, *(stream.metadata for stream in container.streams)]
    return first_tag(tags, "reel_name", "REEL_NAME")
