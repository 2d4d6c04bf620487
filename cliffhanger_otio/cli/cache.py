"""`cliffhanger cache`."""

from typing import Literal

import click

from .common import json_option, plain, print_json, results


@click.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@json_option
def command(*, action: Literal["show", "clear"], as_json: bool) -> None:
    """Show or clear the analysis cache.

    It holds small pictures and the dialogue of every episode analysed.
    """
    from ..core import cache

    if action == "clear":
        cache.clear()
    folder, limit = cache.folder(), cache.limit_bytes()
    sizes = [status.st_size for status in cache.entries().values()]
    if as_json:
        print_json(
            {"folder": str(folder), "files": len(sizes), "bytes": sum(sizes), "limit": limit}
        )
    else:
        line = f"{folder}: {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB of {limit / 1e9:g} GB."
        results().print(plain(line), soft_wrap=True)
