"""`cliffhanger transcribe`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .common import PATH, analysis_options, force_option, plain, results

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions


@click.command()
@click.argument("episode", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="An .srt or .vtt to write."
)
@force_option
@analysis_options(without=("subtitles", "subtitle_offset_s", "transcribe"))
def command(episode: Path, output: Path, force: bool, options: "AnalysisOptions") -> None:
    """Recognise an episode's speech and save it as subtitles."""
    from ..api.transcribe import transcribe

    cues = transcribe(episode, output, options=options, force=force)
    results().print(plain(f"Wrote {len(cues)} lines to {output}"), soft_wrap=True)
