"""Text subtitle tracks inside a video."""

from fractions import Fraction

import av
from av.subtitles.subtitle import AssSubtitle

from ...errors import InputError
from ..container import open_media
from ..decode import packets
from ..source import Source, SubtitleTrack
from .dialogue import spoken_cues
from .document import Caption, Subtitles, UnreadableError
from .timed_text import substation_text

_FIELDS_BEFORE_TEXT = 8


def read_track(source: Source, track: SubtitleTrack) -> Subtitles:
    """The track's spoken cues, timed from the first picture."""
    try:
        return Subtitles(cues=spoken_cues(_captions(source, track)))
    except UnreadableError as error:
        raise InputError(f"{source.path}: in its subtitle track, {error}") from error


def _captions(source: Source, track: SubtitleTrack) -> list[Caption]:
    captions = []
    with open_media(source.path) as container:
        stream = next(s for s in container.streams.subtitles if s.index == track.stream_index)
        for packet in packets(container, [track.stream_index]):
            if not (shown := stream.decode2(packet)):
                continue
            if track.codec == "cc_dec":  # A CEA-608 caption arrives when it leaves the screen.
                start, length_s = Fraction(shown.pts, av.time_base), shown.end_display_time / 1000
            elif packet.pts is not None:
                start = packet.pts * packet.time_base
                length_s = float((packet.duration or 0) * packet.time_base)
            else:
                continue
            events = [r.ass.decode(errors="replace") for r in shown if isinstance(r, AssSubtitle)]
            rows = [substation_text(event.split(",", _FIELDS_BEFORE_TEXT)[-1]) for event in events]
            start_s = float(start - source.first_picture_s)
            captions.append(Caption(start_s, start_s + length_s, "\n".join(rows)))
    return captions
