"""`cliffhanger demo`."""

from pathlib import Path

import click

from ..edit.options import CutOptions
from . import draft as draft_command
from . import rank as rank_command
from .common import PATH, results


@click.command()
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Where to write.  [default: cliffhanger-demo]"
)
def command(*, output: Path | None) -> None:
    """Rank a short, generated episode, and draft a :15 from it."""
    from ..api.demo import make_demo_episode
    from ..api.draft import draft
    from ..api.rank import rank

    episode = make_demo_episode(output)
    rank_command.show(rank(episode))
    outputs = [episode.with_name(f"trailer.{name}") for name in ("otio", "xml", "mp4", "html")]
    cut = draft(episode, outputs, cut=CutOptions(duration_s=15))
    results().print()
    draft_command.show(cut)
    draft_command.show_written(cut, outputs)
