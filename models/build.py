"""Train the built-in model: python models/build.py DIALOGUE_FOLDER"""

from pathlib import Path

import click
from recipe import NETWORKS, SOURCES, film_position, read_blocks, train

from cliffhanger_otio.scoring.model import BUILT_IN, save_model


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), default=BUILT_IN)
@click.option("--every", type=click.IntRange(min=1), default=1, help="Use every nth episode.")
@click.option("--networks", type=click.IntRange(min=1), default=NETWORKS)
def main(folder: Path, output: Path, every: int, networks: int) -> None:
    blocks = [block for name in SOURCES for block in read_blocks(folder, name, every)]
    save_model(train(blocks, film_position(folder), networks), output)


if __name__ == "__main__":
    main()
