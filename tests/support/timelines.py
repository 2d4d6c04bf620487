"""An episode of which only the headers are known, and timelines of it written by hand."""

from fractions import Fraction
from pathlib import Path

from cliffhanger_otio.analysis.episode import Episode
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.media.source import AudioTrack, Source

NTSC, FILM = Fraction(30000, 1001), Fraction(24000, 1001)


def episode_of(name="ep01.mov", rate=25, start="00:00:00:00", frames=40000, reel=None):
    source = Source(
        path=Path("/media", name),
        clock=Clock.starting_at(start, Fraction(rate)),
        frames=frames,
        width=1920,
        height=1080,
        audio=(AudioTrack(stream_index=1, channels=2),),
        reel=reel,
    )
    return Episode(path=source.path, key=name, frames=frames, cues=(), source=source)


def xmeml(*items):
    return f"<xmeml>{sequence(*items)}</xmeml>"


def sequence(*items, name="top"):
    track = f"<media><video><track>{''.join(items)}</track></video></media>"
    return f'<sequence id="{name}"><rate><timebase>25</timebase></rate>{track}</sequence>'


def item(start, first, last, inside="<file><name>ep01.mov</name></file>", more=""):
    times = f"<start>{start}</start><in>{first}</in><out>{last}</out>"
    return f"<clipitem>{times}{inside}{more}</clipitem>"


def clip(start_s, length_s, more="", inside="", tag="asset-clip", ref="ep", offset_s=0):
    times = f'offset="{offset_s}s" start="{36000 + start_s}s" duration="{length_s}s"'
    return f'<{tag} ref="{ref}" {times} {more}>{inside}</{tag}>'


def fcpxml(spine, *, media="", frame="1/25s", start_s=36000, length_s=24):
    return f"""<fcpxml version="1.11"><resources>
    <format id="own" frameDuration="1/25s"/><format id="cut" frameDuration="{frame}"/>
    <asset id="ep" start="{start_s}s" duration="{length_s}s" hasVideo="1" hasAudio="1" format="own">
      <media-rep kind="proxy-media" src="file:///proxies/A1.mov"/>
      <media-rep kind="original-media" src="file:///My%20Show/ep01.mov"/></asset>
    <asset id="wide" src="file:///wide.mov" start="36000s" duration="24s" hasVideo="1"/>
    <media id="m">{media}</media></resources><library><event>{clip(0, 24)}<project>
    <sequence format="cut"><spine>{spine}</spine></sequence></project></event></library></fcpxml>"""
