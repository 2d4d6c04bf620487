"""`cliffhanger learn-genres`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .common import (
    PATH,
    analysis_options,
    force_option,
    model_output_option,
    plain,
    results,
    seed_option,
)

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions


@click.command()
@click.argument("folder", type=PATH)
@model_output_option
@seed_option
@force_option
@analysis_options(without=("subtitles", "language", "subtitle_offset_s", "transcribe"))
def command(
    *, folder: Path, output: Path, seed: int, force: bool, options: "AnalysisOptions"
) -> None:
    """Learn genres from trailers.

    FOLDER holds the subfolders action, drama, horror, romance and sci-fi.
    """
    from ..api.learn_genres import learn_genres

    model = learn_genres(folder, output, seed=seed, options=options, force=force)
    senses = "picture and sound" if model.hears else "picture"
    results().print(plain(f"Wrote {output}, for {senses}. Use it with --genres."), soft_wrap=True)
