"""Text subtitle tracks inside a video."""

from fractions import Fraction

import av
from av.subtitles.subtitle import AssSubtitle

from ...core.errors import InputError, UnreadableError
from ..container import open_media, packets
from ..source import Source, SubtitleTrack
from .dialogue import to_dialogue
from .document import Caption, Subtitles
from .substation import substation_text

_FIELDS_BEFORE_TEXT = 8


def read_track(source: Source, track: SubtitleTrack) -> Subtitles:
    """The track's spoken cues, timed from the first picture."""
    try:
        return to_dialogue(*_captions(source, track))
    except UnreadableError as error:
        raise InputError(f"{source.path}: in its subtitle track, {error}") from error


def _captions(source: Source, track: SubtitleTrack) -> tuple[list[Caption], list[str]]:
    """Those that can be read, and a warning of any others."""
    captions, lost = [], 0
    with open_media(source.path) as container:
        stream = next(s for s in container.streams.subtitles if s.index == track.stream_index)
        for packet in packets(container, [track.stream_index]):
            try:
                shown = stream.cctx.decode2(packet)
            except av.FFmpegError:
                lost += 1
                continue
            if not shown:
                continue
            if track.codec == "cc_dec":  # A CEA-608 caption arrives when it leaves the screen.
                start, length_s = Fraction(shown.pts, av.time_base), shown.end_display_time / 1000
            elif packet.pts is not None:
                start = packet.pts * packet.time_base
                length_s = float((packet.duration or 0) * packet.time_base)
            else:
                lost += 1
                continue
            events = [r.ass.decode(errors="replace") for r in shown if isinstance(r, AssSubtitle)]
            rows = [substation_text(event.split(",", _FIELDS_BEFORE_TEXT)[-1]) for event in events]
            start_s = float(start - source.first_picture_s)
            captions.append(Caption(start_s, start_s + length_s, "\n".join(rows)))
    warning = f"left out {lost} of its subtitles, which are damaged. Give a file with --subtitles."
    return captions, [warning] if lost else []
