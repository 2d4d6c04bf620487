"""Train the built-in model: python models/build.py DIALOGUE_FOLDER"""

from pathlib import Path

import click
from corpus import read_show
from recipe import SHOWS, TRAINED, Source, train

from cliffhanger_otio.scoring.model import BUILT_IN, save_model
from cliffhanger_otio.training.examples import prepare


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), default=BUILT_IN)
def main(folder: Path, output: Path) -> None:
    shows = [read_show(folder, name) for name in SHOWS]
    save_model(train([Source(prepare([*s.development, *s.test], TRAINED)) for s in shows]), output)


if __name__ == "__main__":
    main()
