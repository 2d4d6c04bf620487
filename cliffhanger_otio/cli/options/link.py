"""The command-line form of `LinkOptions`."""

from collections.abc import Callable

import click

from ...edit.options import LinkOptions
from ..common import PATH, Command, grouped

_LINK = {
    "master": click.option(
        "--master",
        type=PATH,
        metavar="PATH",
        help="Link to this file, or to the file of the same name in this folder, not to the proxy.",
    ),
    "remap": click.option(
        "--remap",
        multiple=True,
        metavar="HERE=THERE",
        help="Write paths as another machine sees them. May be repeated.",
    ),
    "reel": click.option(
        "--reel", metavar="NAME", help="The reel name, in place of the file's own."
    ),
}


def link_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return grouped("link", LinkOptions, _LINK, without)
