"""`cliffhanger edit`."""

from pathlib import Path
from typing import Any

import click

from ..core.progress import log
from .common import PATH, analysis_options
from .options.cut import cut_options
from .options.finishing import finish_options
from .options.link import link_options
from .options.ranking import rank_options


@click.command()
@click.argument("named", type=PATH, nargs=-1, required=True, metavar="EPISODE...|CUT")
@click.option(
    "-o",
    "--output",
    "saved",
    type=PATH,
    metavar="CUT",
    help="Keep the episode's cut here.  [default: NAME.cut beside it]",
)
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print where.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="In place of a free one."
)
@click.option(
    "--media", type=PATH, multiple=True, metavar="PATH", help="Where the cut's media has moved."
)
@cut_options()
@finish_options()
@rank_options()
@link_options()
@analysis_options()
def command(*, named: tuple[Path, ...], **settings: Any) -> None:
    """Revise a cut in a browser.

    An episode starts from a first draft, which the options shape, or from where you left it.
    """
    from ..editor import open_editor

    with open_editor(named, **settings) as editor:
        click.echo(editor.address)
        log.info("Every change is saved in %s. Press Ctrl-C here to finish.", editor.path)
        editor.wait()
