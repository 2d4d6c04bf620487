"""One page for a producer, which holds everything that it shows and names no folder."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

import jinja2

from ...core.timecode import rate_name
from ...edit.cut import Cut
from ..text import one_line
from .charts import charts
from .playlists import playlists


def write(cut: Cut, path: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(line=one_line, minutes=_minutes, base64=_base64)
    script = files(__name__).joinpath("page.js").read_text("utf-8")
    listed = playlists(cut)
    page = templates.get_template("page.html").render(
        cut=cut,
        fps=rate_name(cut.format.rate),
        playlists=listed,
        charts=charts(cut.curves, listed),
        several_sources=len({*cut.sources, *(curves.source for curves in cut.curves)}) > 1,
        script=script,
        script_hash=hashlib.sha256(script.encode()).digest(),
    )
    path.write_bytes(page.encode())


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
