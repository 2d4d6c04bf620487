"""One page for a producer, which holds everything that it shows and names no folder."""

import base64
import hashlib
import re
from importlib.resources import files
from pathlib import Path

import jinja2

from ...core.timecode import rate_name
from ...edit.cut import Cut
from ..text import one_line
from .charts import charts
from .playlists import Playlist, playlists

_SCRIPTS = ("page.js", "labels.js", "notes.js")
_ALPHABETS = {"ja": re.compile("[ぁ-ヿ]"), "ko": re.compile("[가-힣]")}


def write(cut: Cut, path: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(line=one_line, minutes=_minutes, base64=_base64, language=_language)
    script = "".join(files(__name__).joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    listed = playlists(cut)
    boards = {placed.clip.source for placed in cut.card_clips} - {c.source for c in cut.clips}
    episodes = {*cut.sources, *(curves.source for curves in cut.curves)} - boards
    page = templates.get_template("page.html").render(
        cut=cut,
        fps=rate_name(cut.format.rate),
        playlists=listed,
        charts=charts(cut.curves, listed),
        several_sources=len(episodes) > 1,
        version=_version(listed),
        script=script,
        script_hash=hashlib.sha256(script.encode()).digest(),
    )
    path.write_bytes(page.encode())


def _version(listed: list[Playlist]) -> str:
    """Names the edit, so that notes on one version never turn up on the next."""
    edit = [
        (shown.item.name, shown.clip.span, shown.item.record)
        for playlist in listed
        for entry in playlist.entries
        for shown in (entry, *entry.covers)
    ]
    return hashlib.sha256(ascii(edit).encode()).hexdigest()[:16]


def _language(text: str) -> str:
    """A browser picks the shapes of Chinese characters, and where lines break, by language."""
    return next((code for code, letters in _ALPHABETS.items() if letters.search(text)), "")


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
