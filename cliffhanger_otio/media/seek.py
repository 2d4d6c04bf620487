"""Reading chosen frames, numbered exactly as the decoding pass numbers them."""

from collections.abc import Container, Generator, Iterable, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any, Literal

import av
import numpy as np
from av.container import InputContainer
from PIL import Image

from ..core.errors import InputError
from ..core.spans import Floats
from ..core.timecode import Span
from .container import is_indexed, open_media, packets, picture_stream
from .length import has_picture_times
from .picture_decoder import HeldPicture, PictureDecoder
from .scaling import Scaler, deinterlaced
from .sound_decoder import SoundDecoder, dialogue_decoders
from .source import Source
from .stamps import stamped_frame

PLAYBACK_SAMPLE_RATE = 48000

Care = Literal["rough", "usual", "fine"]
"""`rough` takes shortcuts where shrinking hides them. `fine` deinterlaces with the help of
neighbours, and is for frames in playing order."""

_Packets = Iterator["av.Packet[Any]"]

_HIDES_BLOCKS = 1.5
"""Times smaller."""
_RUN_UPS_S = (0, 2, 15)
_READ_ON_WITHIN_S = 2
_MARKED_CODECS = ("h264", "mpeg2video")
"""They mark the pictures that predict no other. HEVC's mark is for one temporal layer alone."""


def read_pictures(
    source: Source, frames: Iterable[int], size: tuple[int, int], care: Care = "usual"
) -> Iterator[av.VideoFrame]:
    """The given frames, upright and stretched to `size`, as BT.709 yuv420p. Do not draw on them."""
    roughly = care == "rough" and size[1] * _HIDES_BLOCKS <= source.display_size[1]
    pictures = _read(source, frames, roughly=roughly)
    if care == "fine" and source.field_order != "progressive":
        pictures = deinterlaced(pictures)
    return map(partial(Scaler(source, size).video, roughly=roughly), pictures)


def read_stills(
    source: Source,
    frames: Iterable[int],
    size: tuple[int, int] | None = None,
    *,
    among: Container[int] | None = None,
) -> Iterator[Image.Image]:
    """The given frames in the given order, upright, at `size` or else at full size.

    Told what they are `among`, it draws on `frames` only as each still is asked for.
    """
    scale = Scaler(source, size or source.display_size)
    return map(Image.fromarray, map(scale, _read(source, frames, among)))


def read_sound(source: Source, span: Span) -> Floats:
    """The dialogue under a span, as two channels of samples at 48 kHz."""
    decoders = dialogue_decoders(
        source, origin_s=_start_s(source, span), sample_rate=PLAYBACK_SAMPLE_RATE, channels=2
    )
    tracks = _play(source, decoders, span, PLAYBACK_SAMPLE_RATE)
    if not tracks:
        return np.zeros((2, round(span.frames / source.rate * PLAYBACK_SAMPLE_RATE)), np.float32)
    if len(tracks) == 2:  # A stereo pair, stored as two mono tracks.
        return np.stack([tracks[0][0], tracks[1][1]])
    return np.asarray(np.mean(tracks, axis=0))


def read_tracks(
    source: Source, positions: Iterable[int], span: Span, sample_rate: int, *, channels: int = 0
) -> list[Floats]:
    """Channels by samples under a span, for each of some positions in `source.audio`.

    Each track is mixed to that many `channels`, or else keeps all of its own.
    """
    decoders = {
        track.stream_index: SoundDecoder(
            origin_s=_start_s(source, span),
            sample_rate=sample_rate,
            channels=channels or track.channels,
            picked=() if channels else range(1, track.channels + 1),
        )
        for track in (source.audio[position] for position in positions)
    }
    return _play(source, decoders, span, sample_rate)


def _start_s(source: Source, span: Span) -> Fraction:
    return source.first_picture_s + span.start / source.rate


def _play(
    source: Source, tracks: dict[int, SoundDecoder], span: Span, sample_rate: int
) -> list[Floats]:
    count = round(span.frames / source.rate * sample_rate)
    end_s = source.first_picture_s + span.end / source.rate
    with open_media(source.path, headers_only=True) as container:
        _seek(container, source, _start_s(source, span) - 2)
        for packet in packets(container, list(tracks)):
            tracks[packet.stream_index].feed(packet)
            available = max(track.available for track in tracks.values())
            is_past = packet.pts is not None and packet.pts * packet.time_base > end_s + 2
            if available > count + 2 * sample_rate or (is_past and not available):
                break
    return [track.take(count) for track in tracks.values()]


def _read(
    source: Source,
    frames: Iterable[int],
    among: Container[int] | None = None,
    *,
    roughly: bool = False,
) -> Iterator[av.VideoFrame]:
    if among is None:
        frames = list(frames)
        among = set(frames)
    with closing(_PictureReader(source, among, roughly=roughly)) as reader:
        yield from map(reader.picture, frames)


class _PictureReader:
    """Passes over the pictures that are not wanted, and from which no other is predicted."""

    def __init__(self, source: Source, wanted: Container[int], *, roughly: bool) -> None:
        """`roughly` leaves out deblocking where no other picture would inherit the error."""
        self._source, self._wanted, self._roughly = source, wanted, roughly
        self._read_on_frames = ceil(_READ_ON_WITHIN_S * source.rate)
        # Interlaced video may store each field apart, and a pair must not be split.
        self._may_pass_over = source.can_seek and source.field_order == "progressive"
        self._has_passed_over = False
        self._pictures: Iterator[HeldPicture] = iter(())
        self._held: HeldPicture | None = None

    def picture(self, frame: int) -> av.VideoFrame:
        source, held = self._source, self._held
        if held is None or not 0 <= frame - held.span.start < self._read_on_frames:
            self._pictures, held = self._pictures_from(frame), None
        if held is None or held.span.end <= frame:
            held = next((later for later in self._pictures if later.span.end > frame), None)
        stamped = held and (
            held.span.start,
            stamped_frame(source, held.picture.pts, held.picture.time_base),
        )
        if self._has_passed_over and stamped != (frame, frame):
            # The rate varies or a picture is lost, so the one that stays up may have been missed.
            self._may_pass_over = self._has_passed_over = False
            self._held = None
            return self.picture(frame)
        if held is None:
            raise InputError(
                f"{source.path}: ends before {source.clock.timecode(frame)}. "
                "If it has been replaced, run the command again."
            )
        self._held = held
        return held.picture

    def close(self) -> None:
        """The pictures refer back to their reader, which would leave the file to the collector."""
        self._pictures = iter(())

    def _pictures_from(self, frame: int) -> Iterator[HeldPicture]:
        """From a key frame at or before `frame`. A seek can land late, so check each one."""
        first_s = self._source.first_picture_s
        target_s = first_s + frame / self._source.rate
        for start_s in (*(target_s - run_up for run_up in _RUN_UPS_S), first_s):
            from_the_top = start_s <= first_s
            with closing(self._pictures_after(start_s, frame)) as pictures:
                for held in pictures:
                    if held.span.start > frame and not from_the_top:
                        break
                    if held.picture.key_frame or from_the_top:
                        yield held
                        yield from pictures
                        return

    def _pictures_after(self, start_s: Fraction, sought: int) -> Generator[HeldPicture, None, None]:
        with open_media(self._source.path, headers_only=is_indexed(self._source.path)) as container:
            stream = picture_stream(container, self._source)
            has_moved = _seek(container, self._source, start_s)
            decoder = PictureDecoder(stream, self._source, from_the_top=not has_moved)
            codec = stream.codec_context
            if self._roughly and codec.name in _MARKED_CODECS:
                codec.options["skip_loop_filter"] = "noref"
            stored = packets(container, [stream.index])
            if self._may_pass_over and has_picture_times(stream):
                stored = self._needed(stored, stream, sought)
            for packet in stored:
                yield from decoder.feed(packet)
            yield from decoder.finish()

    def _needed(self, stored: _Packets, stream: av.VideoStream, sought: int) -> _Packets:
        """They end where the next wanted frame calls for a seek, or the decoder would run on."""
        codec = stream.codec_context
        for packet in stored:
            due = stamped_frame(self._source, packet.dts, packet.time_base)
            if due is not None and due > sought and not self._wants_any_soon_after(due):
                self._has_passed_over = True
                last: av.Packet[Any] = av.Packet()
                last.stream, last.time_base = stream, packet.time_base
                yield last
                return
            if codec.name in _MARKED_CODECS:
                frame = stamped_frame(self._source, packet.pts, packet.time_base)
                is_spare = frame is not None and frame not in self._wanted
                codec.skip_frame = "NONREF" if is_spare else "DEFAULT"
                self._has_passed_over |= is_spare
            yield packet

    def _wants_any_soon_after(self, frame: int) -> bool:
        return any(later in self._wanted for later in range(frame, frame + self._read_on_frames))


def _seek(container: InputContainer, source: Source, seconds: Fraction) -> bool:
    """Whether it has left the top of the file."""
    stream = picture_stream(container, source)
    if seconds > source.first_picture_s and stream.time_base and source.can_seek:
        with suppress(av.FFmpegError):
            container.seek(int(seconds / stream.time_base), stream=stream)
            return True
    return False
