"""`cliffhanger fetch`."""

from pathlib import Path

import click

from ..encoders.hub import FOLDER_VARIABLE
from .common import PATH, plain, results


@click.command()
@click.argument("folder", type=PATH, required=False)
def command(*, folder: Path | None) -> None:
    """Download the encoders now, and mend any that are damaged.

    With FOLDER, put them there, for an edit suite with no internet.
    """
    from ..api.fetch import fetch

    fetch(folder)
    done = f"Copy {folder} to the other machine, and set {FOLDER_VARIABLE} to it there."
    here = "The encoders are on this machine, and intact."
    results().print(plain(done if folder else here), soft_wrap=True)
