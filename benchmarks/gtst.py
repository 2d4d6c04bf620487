"""Evaluate the paper's recipe and baselines on the published GTST features.

The features are linked from https://github.com/carlobretti/cliffhanger. One of the files is a
pickle, which runs code as it is read: use only a download that you trust. It needs pandas.

    python benchmarks/gtst.py path/to/GTST
"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from cliffhanger_otio.cli.evaluate import show
from cliffhanger_otio.scoring.units import Units, clip_spans
from cliffhanger_otio.training.evaluation import evaluate_season
from cliffhanger_otio.training.examples import Example

RATE = 25.0
FEATURES = {
    "picture_clips": ("visual_clips/rgbfeatures", "clip"),
    "dialogue_clips": ("textual_clips", "clip"),
    "picture_shots": ("visual_shots/rgbfeatures", "shot"),
    "dialogue_shots": ("textual_shots", "shot"),
}


def read_season(folder: Path) -> list[Example]:
    listed = (folder / "videos_with_annotations.txt").read_text(encoding="utf-8").splitlines()
    names = sorted((line[15:-4] for line in listed if line), key=lambda name: name[-4:])
    frames = pd.read_pickle(folder / "GTST_frames_weak_annotations.pickle")
    numbers = frames["episode"].astype(int)
    return [read_episode(folder, name, frames[numbers == int(name[-4:])]) for name in names]


def read_episode(folder: Path, name: str, frames: pd.DataFrame) -> Example:
    def load(subfolder: str) -> np.ndarray:
        return np.load(folder / subfolder / f"{name}.npy")

    count = len(frames)
    shots = load("visual_shots/annotations/meta_shot_to_frame_map").astype(np.int64)
    spans = {"clip": clip_spans(count), "shot": np.minimum(shots + np.array([0, 1]), count)}
    body, inputs = frames["body"].to_numpy(dtype=bool), {}
    for stream, (subfolder, scale) in FEATURES.items():
        in_body = load(f"visual_{scale}s/annotations/meta_{scale}_level_mask")
        units = Units(
            features=load(subfolder).astype(np.float32), spans=spans[scale][np.flatnonzero(in_body)]
        )
        # A frame is measured only where every stream has a feature for it.
        body = body & ~np.isnan(units.to_frames(np.zeros(len(units.spans), np.float32), count))
        inputs[stream] = units
    picked = frames["is_in_preview"].to_numpy(dtype=bool) & body
    return Example(picked=picked, body=body, units=inputs, rate=RATE)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seeds", type=click.IntRange(min=1), default=5)
@click.option("--epochs", type=click.IntRange(min=1), default=50)
@click.option("--json", "as_json", is_flag=True)
def main(folder: Path, seeds: int, epochs: int, as_json: bool) -> None:
    season = [example for example in read_season(folder) if example.picked.any()]
    show(evaluate_season(season, seeds=seeds, epochs=epochs), as_json=as_json)


if __name__ == "__main__":
    main()
