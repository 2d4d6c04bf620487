"""Placing decoded pictures on the source's grid of frames, by their timestamps."""

from collections.abc import Iterator
from dataclasses import dataclass

import av

from ..core.errors import InputError
from ..core.timecode import Span
from .container import MAX_HOURS, MAX_PIXELS, as_fraction
from .length import has_picture_times, is_program_stream
from .source import Source
from .stamps import SureStamps, frame_position, frames_shown, nearest_frame, stamped_frame

LARGE_HEIGHT = 720
_WILD_JUMP_S = 10
_WILD_PICTURES_TOLERATED = 60
_ODD_STAMPS_TOLERATED = 4


@dataclass(frozen=True)
class HeldPicture:
    """A picture and the frames for which it stays up: one, unless the rate varies."""

    picture: av.VideoFrame
    span: Span
    damaged: bool


class PictureDecoder:
    """Turns a stream's packets into pictures that cover the grid without gap or overlap."""

    def __init__(
        self,
        stream: av.VideoStream,
        source: Source,
        *,
        rough: bool = False,
        from_the_top: bool = True,
    ) -> None:
        """`rough` leaves out deblocking, which does not show once a large picture is shrunk.

        A small picture keeps it where others are predicted from it, or the errors would add up.
        Unless `from_the_top`, a program stream gives no picture before its first sure stamp.
        """
        self._source = source
        self._context = stream.codec_context
        self._context.thread_type = "AUTO"
        self._context.options = {"max_pixels": str(MAX_PIXELS)}
        if rough:
            is_large = source.height >= LARGE_HEIGHT
            self._context.options["skip_loop_filter"] = "all" if is_large else "noref"
        self._time_base = stream.time_base
        self._tick_s = as_fraction(stream.time_base) or 1 / source.rate
        self._frames_per_tick = float(self._tick_s * source.rate)
        self._gaps_are_losses = stream.container.format.name in ("mpegts", "mpeg")
        self._is_timed = has_picture_times(stream)
        self._sure = SureStamps(from_the_top=from_the_top) if is_program_stream(stream) else None
        self._counted = 0.0 if from_the_top else None
        """In a program stream, the frame at which the next picture is due."""
        self._odd_stamps = 0
        self._last: HeldPicture | None = None
        self._damaged_through = -1
        self._in_damage = False
        self._wild = 0

    def feed(self, packet: "av.Packet[av.VideoStream]") -> Iterator[HeldPicture]:
        if self._sure is not None:
            self._sure.sift(packet)
        try:
            pictures = packet.decode()
        except av.FFmpegError:
            pictures = []
            self._note_damage(packet.pts)
        if packet.is_corrupt:
            self._note_damage(packet.pts)
        for picture in pictures:
            yield from self._place(picture)

    def finish(self) -> Iterator[HeldPicture]:
        if self._last is not None:
            yield self._last

    def frame_at(self, tick: int | None) -> int:
        is_believed = self._is_timed or (self._sure is not None and tick in self._sure)
        frame = stamped_frame(self._source, tick, self._time_base) if is_believed else None
        if frame is None:
            return self._last.span.start + 1 if self._last else 0
        return frame

    def _count(self, picture: av.VideoFrame, sure: SureStamps) -> int | None:
        """A picture follows the last, unless its stamp is sure or too far off to be another's."""
        position = self._counted
        if picture.pts is not None:
            stamped = frame_position(self._source, picture.pts * self._tick_s)
            off_by = 0 if position is None else abs(stamped - position)
            if picture.pts in sure or off_by > self._source.rate / 2:
                position, off_by = stamped, 0
            self._odd_stamps = self._odd_stamps + 1 if off_by > 0.75 else 0
        if position is None:
            return None
        if self._odd_stamps > _ODD_STAMPS_TOLERATED:
            raise InputError(
                f"{self._source.path}: pictures are missing or unevenly timed before "
                f"{self._source.clock.timecode(max(0, nearest_frame(position)))}, and this MPEG "
                "program stream has too few timestamps to say where. Export it again as MOV or MP4."
            )
        self._counted = position + frames_shown(picture, self._frames_per_tick)
        return nearest_frame(position)

    def _note_damage(self, tick: int | None) -> None:
        self._in_damage = True
        frame = self.frame_at(tick)
        if not self._is_wild(frame):
            self._damaged_through = max(self._damaged_through, frame)

    def _is_wild(self, frame: int) -> bool:
        if self._last is None:
            return False
        jump_s = (frame - self._last.span.start) / float(self._source.rate)
        return jump_s < -1 or (jump_s > _WILD_JUMP_S and frame > self._source.frames)

    def _place(self, picture: av.VideoFrame) -> Iterator[HeldPicture]:
        if self._sure is None:
            start = self.frame_at(picture.best_effort_timestamp)
        elif (counted := self._count(picture, self._sure)) is not None:
            start = counted
        else:
            return
        if self._is_wild(start):
            self._skip_wild_picture()
            return
        self._wild = 0
        if start > MAX_HOURS * 3600 * self._source.rate:
            raise InputError(
                f"{self._source.path}: over the limit of {MAX_HOURS} hours. Split the file."
            )
        last = self._last
        if last is not None:
            start = max(start, last.span.start)
            lost = self._gaps_are_losses and start - last.span.end > self._source.rate / 2
            self._in_damage |= lost
            if start > last.span.start:
                missing = self._in_damage and start > last.span.end
                yield HeldPicture(
                    last.picture, Span(last.span.start, start), last.damaged or missing
                )
        # Later pictures are predicted from a damaged one, up to the next key frame.
        if picture.key_frame and start > self._damaged_through:
            self._in_damage = False
        self._in_damage |= picture.is_corrupt
        length = max(1, round((picture.duration or 0) * self._frames_per_tick))
        length = min(length, max(1, self._source.frames - start))
        self._last = HeldPicture(picture, Span(start, start + length), self._in_damage)

    def _skip_wild_picture(self) -> None:
        self._in_damage = True
        self._wild += 1
        if self._wild > _WILD_PICTURES_TOLERATED and self._last is not None:
            raise InputError(
                f"{self._source.path}: its timestamps jump at "
                f"{self._source.clock.timecode(self._last.span.start)}, so an NLE may count its "
                "frames differently. Rewrap it as MOV or MP4, and use that file in both."
            )
