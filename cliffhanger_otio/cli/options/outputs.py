"""The option that names the files to write."""

import click

from ..common import PATH

outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="Write .otio, .xml, .fcpxml, .edl, .aaf, .protools.aaf, .csv, .mp4, .wav, .srt, .vtt "
    "or .html. May be repeated.",
)
