import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

pd = pytest.importorskip("pandas")

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "gtst.py"


def write_folder(folder, episodes=5, clips=24):
    """The published layout. A shot is two clips, and the first and last shots are not body."""
    random, tables, names = np.random.default_rng(0), [], []
    for number in range(6001, 6001 + episodes):
        names.append(name := f"gtst_{number}")
        body = np.isin(np.arange(clips // 2), [0, clips // 2 - 1], invert=True)
        picked = np.isin(np.arange(clips // 2), random.choice(np.flatnonzero(body), 2))
        starts = np.arange(0, 64 * clips, 128)
        files = {"visual_shots/annotations/meta_shot_to_frame_map": np.c_[starts, starts + 127]}
        for scale, repeats in (("clip", 2), ("shot", 1)):
            labels = np.repeat(picked[body], repeats)
            mask = np.repeat(body, repeats).astype(int)
            files[f"visual_{scale}s/annotations/meta_{scale}_level_mask"] = mask
            files[f"textual_{scale}s"] = random.normal(size=(len(labels), 12))
            seen = random.normal(size=(len(labels), 32)) + 4 * labels[:, None]
            files[f"visual_{scale}s/rgbfeatures"] = seen
        for subfolder, array in files.items():
            (folder / subfolder).mkdir(parents=True, exist_ok=True)
            np.save(folder / subfolder / f"{name}.npy", array)
        columns = {"body": np.repeat(body, 128), "is_in_preview": np.repeat(picked, 128)}
        tables.append(pd.DataFrame({"episode": number, **columns}))
    pd.concat(tables).to_pickle(folder / "GTST_frames_weak_annotations.pickle")
    listed = "".join(f"{'videos/':_>15}{name}.mp4\n" for name in names)
    (folder / "videos_with_annotations.txt").write_text(listed)


def test_the_script_lines_features_up_with_frames(tmp_path):
    write_folder(tmp_path)
    arguments = [str(tmp_path), "--json", "--seeds", "1", "--epochs", "25"]
    result = CliRunner().invoke(runpy.run_path(SCRIPT)["main"], arguments, catch_exceptions=False)
    report = json.loads(result.stdout)
    assert len(report["fusions"]) == 11
    assert set(report["baselines"]) == {"random", "MLP", "VASNet"}
    for stream in ("picture_clips", "picture_shots"):
        assert report["streams"][stream]["average_precision"]["mean"] > 0.95
