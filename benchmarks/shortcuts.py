"""How far the shortcuts move the cuts, the top picks and their edges.

    python benchmarks/shortcuts.py [--each] VIDEO...

Each video is ranked with no shortcut and as the product runs, with its subtitles if it has some.
With --each, it is also ranked with each shortcut alone.
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.analysis.picture import key_pictures, keyframes, meter
from cliffhanger_otio.encoders import quantising, siglip, transnet
from cliffhanger_otio.media import picture_decoder, scaling, skimming
from cliffhanger_otio.scoring import scores

TOP = 10


def every_frame_to_the_network(thumbs, judged, network):
    """As stock TransNetV2 runs: windows of 100 frames, of which it keeps the middle 50."""
    padded = np.pad(thumbs, [(25, 75), (0, 0), (0, 0), (0, 0)], mode="edge")
    firsts = range(max(0, judged.start - 1), judged.end, 50)
    windows = [network(padded[start : start + 100])[25:75] for start in firsts]
    changing = np.concatenate(windows) > 0.5
    starts = firsts.start + 1 + np.flatnonzero(changing[:-1] & ~changing[1:])
    return [start for start in starts.tolist() if start in range(*judged)]


def exact_decoder(stream, source, rough):
    return picture_decoder.PictureDecoder(stream, source)


def exact_scaler(source, size, samples):
    return scaling.Scaler(source, size)


def float32(module):
    return patch.object(module, "pick_dtype", lambda _: torch.float32)


SWITCHES_OFF = {
    "B-frames passed over": lambda: [patch.object(skimming, "_can_skip", lambda *_: False)],
    "rough decoding and scaling": lambda: [
        patch.object(skimming, "PictureDecoder", exact_decoder),
        *(patch.object(module, "Scaler", exact_scaler) for module in (skimming, meter)),
    ],
    "cheap shot test": lambda: [patch.object(meter, "find_cuts", every_frame_to_the_network)],
    "a shortlist of key pictures": lambda: [
        patch.object(scores, "shortlisted_keys", lambda *_: None),
        patch.object(keyframes, "_UNCHANGED", -1),
        patch.object(key_pictures, "_QUALITY", 100),
    ],
    "narrow numbers": lambda: [
        *map(float32, (siglip, transnet)),
        patch.object(quantising, "quantise", lambda *_, **__: None),
    ],
}


def rank_with(video, shortcuts):
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, CLIFFHANGER_CACHE=folder))
        for name, switches in SWITCHES_OFF.items():
            for switch in [] if name in shortcuts else switches():
                stack.enter_context(switch)
        siglip.load_picture_encoder.cache_clear()
        transnet.load_network.cache_clear()
        options = cliffhanger.AnalysisOptions(transcribe=False, device="cpu")
        return cliffhanger.rank(video, ranking=cliffhanger.RankOptions(top=TOP), options=options)


def compare(exact, quick):
    wanted, found = (set(ranking.episode.footage.shots[1:].tolist()) for ranking in (exact, quick))
    kept = [
        (ours.span, theirs.span)
        for theirs in exact.segments
        for ours in quick.segments
        if 2 * ours.span.overlap(theirs.span) > theirs.span.frames
    ]
    moved = [int(np.abs(np.subtract(*pair)).max()) for pair in kept if pair[0] != pair[1]]
    cuts = f"{len(wanted & found)} of {len(wanted)}, and {len(found - wanted)} more"
    return f"{cuts} | {len(kept)} of {len(exact.segments)} | {moved or 'none'}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--each", action="store_true")
    arguments = parser.parse_args()
    print("| Video | Cuts on the same frame | Top picks kept | Edges moved, in frames |")
    for video in arguments.videos:
        exact = rank_with(video, [])
        print(f"| {video.name} | {compare(exact, rank_with(video, SWITCHES_OFF))} |", flush=True)
        for name in SWITCHES_OFF if arguments.each else ():
            print(f"| … {name} | {compare(exact, rank_with(video, [name]))} |", flush=True)
