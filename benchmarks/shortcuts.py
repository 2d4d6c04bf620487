"""How far each shortcut moves the cuts and the top picks.

    python benchmarks/shortcuts.py VIDEO...

Each video is ranked with no shortcut, with each one alone, and as the product runs. It is ranked
by picture and sound only: with dialogue, the picture has far less say.
"""

import os
import sys
import tempfile
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import torch

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.analysis.picture import keyframes, meter
from cliffhanger_otio.analysis.transcript import subtitles
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.encoders import quantising, siglip, transnet
from cliffhanger_otio.media import decode, picture_decoder, scaling

TOP = 10


def every_frame_to_the_network(thumbs, judged, network):
    """As stock TransNetV2 runs: windows of 100 frames, of which it keeps the middle 50."""
    padded = np.pad(thumbs, [(25, 75), (0, 0), (0, 0), (0, 0)], mode="edge")
    windows = [network(padded[start : start + 100])[25:75] for start in range(0, len(thumbs), 50)]
    changing = np.concatenate(windows)[: len(thumbs)] > 0.5
    starts = 1 + np.flatnonzero(changing[:-1] & ~changing[1:])
    return [start for start in starts.tolist() if start in range(*judged)]


def exact_decoder(stream, source, rough):
    return picture_decoder.PictureDecoder(stream, source)


def exact_scaler(source, size, samples):
    return scaling.Scaler(source, size)


def float32(module):
    return patch.object(module, "pick_dtype", lambda _: torch.float32)


SWITCHES_OFF = {
    "rough decoding and scaling": lambda: [
        patch.object(decode, "PictureDecoder", exact_decoder),
        patch.object(decode, "Scaler", exact_scaler),
    ],
    "cheap shot test": lambda: [patch.object(meter, "find_cuts", every_frame_to_the_network)],
    "one embedding for a still picture": lambda: [patch.object(keyframes, "_UNCHANGED", -1)],
    "bfloat16": lambda: [float32(siglip), float32(transnet)],
    "int8": lambda: [patch.object(quantising, "quantise", lambda _: None)],
}


def rank_with(video, shortcuts):
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, CLIFFHANGER_CACHE=folder))
        stack.enter_context(patch.object(subtitles, "candidates", lambda *_: []))
        for name, switches in SWITCHES_OFF.items():
            for switch in [] if name in shortcuts else switches():
                stack.enter_context(switch)
        siglip.load_picture_encoder.cache_clear()
        transnet.load_network.cache_clear()
        options = cliffhanger.AnalysisOptions(transcribe=False, device="cpu")
        return cliffhanger.rank(video, ranking=cliffhanger.RankOptions(top=TOP), options=options)


def compare(exact, quick):
    wanted, found = (ranking.episode.footage.shots[1:] for ranking in (exact, quick))
    agreed = sum(np.abs(found - cut).min() <= 2 for cut in wanted)
    picked = to_mask([segment.span for segment in quick.segments], quick.episode.frames)
    kept = sum(picked[segment.span.slice].mean() > 0.5 for segment in exact.segments)
    likeness = np.corrcoef(exact.curve, quick.curve)[0, 1]
    return f"{2 * agreed / (len(wanted) + len(found)):.3f} | {kept} of {TOP} | {likeness:.3f}"


if __name__ == "__main__":
    for video in sys.argv[1:]:
        print(f"| {os.path.split(video)[1]} | Cut F1 | Top picks kept | Score correlation |")
        exact = rank_with(video, [])
        for name in SWITCHES_OFF:
            print(f"| {name} | {compare(exact, rank_with(video, [name]))} |", flush=True)
        print(f"| all, as shipped | {compare(exact, rank_with(video, SWITCHES_OFF))} |", flush=True)
