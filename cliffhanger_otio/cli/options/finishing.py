"""The command-line form of `FinishOptions`."""

from collections.abc import Callable

import click

from ...edit.options.finishing import FinishOptions
from ..common import PATH, Command, grouped

_FINISH = {
    "music": click.option(
        "--music", type=PATH, metavar="FILE", help="Lay this under the cut, and cut on its beats."
    ),
    "beats": click.option(
        "--beats",
        metavar="FILE|TEMPO",
        help="The music's beats: a file of times, a tempo such as 120bpm, or none.",
    ),
    "end_board": click.option(
        "--end-board",
        metavar="SECONDS",
        help="Keep the last seconds for an end board. --duration includes them.",
    ),
    "end_board_name": click.option(
        "--end-board-name", metavar="NAME", help="What the end board is called in the timeline."
    ),
    "end_board_file": click.option(
        "--end-board-file", type=PATH, metavar="FILE", help="A still or a clip for the end board."
    ),
    "aspect": click.option(
        "--aspect",
        metavar="9:16|1:1|4:5|source",
        help="Give the cut this shape, with each shot framed on its subject.",
    ),
    "frame": click.option(
        "--frame",
        multiple=True,
        metavar="ID=PLACE",
        help="Frame a clip by hand: left, centre, right, a number from 0 to 1, or auto.",
    ),
    "loudness": click.option(
        "--loudness",
        metavar="LUFS",
        help="Level the clips, and bring the mix to this: a number, r128, a85, streaming or off.",
    ),
    "captions": click.option(
        "--captions/--no-captions", default=None, help="Burn the dialogue into an .mp4."
    ),
    "caption_font": click.option(
        "--caption-font", type=PATH, metavar="FILE", help="A .ttf, .otf or .ttc for the captions."
    ),
    "burn_timecode": click.option(
        "--burn-timecode/--no-burn-timecode",
        default=None,
        help="Burn each picture's source timecode and file name into an .mp4.",
    ),
    "full_size": click.option(
        "--full-size/--no-full-size",
        default=None,
        help="Render an .mp4 to post, at the timeline's size, and not a small preview.",
    ),
}


def finish_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return grouped("finish", FinishOptions, _FINISH, without)
