"""`cliffhanger brief`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..media.folders.names import episode_name
from .common import PATH, analysis_options, force_option, plain, results
from .options.ranking import skip_option

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions


@click.command()
@click.argument("episode", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="A text to write.")
@skip_option
@force_option
@analysis_options()
def command(
    *, episode: Path, output: Path, skip: tuple[str, ...], force: bool, options: "AnalysisOptions"
) -> None:
    """Write the dialogue and a task, for any chat assistant to read."""
    from ..api.brief import brief

    brief(episode, output, skip=skip, options=options, force=force)
    reply = episode.with_name(f"{episode_name(episode)}.reading.txt")
    line = f"Wrote {output}. Paste it into a chat assistant, and save the reply as {reply}"
    results().print(plain(line), soft_wrap=True)
