"""Analysed episodes made of plain arrays, for tests of scoring that need no decoding."""

from pathlib import Path

import numpy as np

from cliffhanger_otio.analysis.episode import Episode, Footage, Sound
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.picks.season import LabelledEpisode

SHOT_FRAMES = 128
LINES = (
    *("Could you pass the butter, please?", "The bus comes at ten past eight.", "Yeah."),
    *("I put the towels in the cupboard.", "If you tell anyone, I will kill you."),
    *("That's about right, I think.", "We could have rice, or maybe pasta.", "Okay, thanks."),
)
THREAT = 4


def cues(count=None, lines=LINES):
    count = count or len(lines)
    return tuple(Cue(4 * n, 4 * n + 2.4, lines[n % len(lines)]) for n in range(count))


def pictured(vectors, *, faces=0.0):
    """The fields of `Footage` for key frames whose looks and embeddings are both `vectors`."""
    plainness, faces = (np.full(len(vectors), share, np.float32) for share in (0, faces))
    return {"looks": vectors, "plainness": plainness, "faces": faces, "embed": vectors.__getitem__}


def episode(frames, *, spoken=(), seed=0, video=True, striking=None, loud=None):
    """Random shots. Those in `striking` share a look, and those in `loud` stand out in sound."""
    known = {"path": Path(f"ep{seed}.mp4"), "frames": frames, "cues": spoken}
    key = repr((frames, spoken, seed, video, striking, loud))
    if not video:
        return Episode(**known, key=key)
    random, shots = np.random.default_rng(seed), np.arange(0, frames, SHOT_FRAMES)
    embeddings = random.normal(size=(len(shots), 768))
    embeddings[list(striking or ())] += np.random.default_rng(99).normal(size=768)
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)

    def level():
        return random.random(frames, dtype=np.float32)

    louder = np.isin(np.arange(frames) // SHOT_FRAMES, loud or ())
    sound = Sound(
        loudness_db=level() - 40 + 20 * louder.astype(np.float32),
        onset=level(),
        speech=level(),
        log_mel=random.random((frames, 8)).astype(np.float16),
    )
    footage = Footage(
        shots=shots,
        brightness=level(),
        contrast=level(),
        motion=level() / 10,
        hashes=np.zeros((frames, 8), np.uint8),
        key_frames=shots,
        **pictured(embeddings.astype(np.float16)),
        damaged=np.zeros((0, 2), int),
        sound=sound,
    )
    return Episode(**known, key=key, footage=footage)


def season(count, *, sign, shots=40):
    """Four shots of each are picked. `sign` is what marks them: striking, loud, late or None."""
    labelled = []
    for seed in range(count):
        choices = range(shots - 8, shots) if sign == "late" else range(shots)
        picks = np.random.default_rng([seed, 1]).choice(choices, 4, replace=False).tolist()
        frames, marks = shots * SHOT_FRAMES, {sign: picks} if sign in ("striking", "loud") else {}
        labelled.append(
            LabelledEpisode(
                episode=episode(frames, spoken=cues(30), seed=seed, **marks),
                picked=np.isin(np.arange(frames) // SHOT_FRAMES, picks),
                body=np.ones(frames, dtype=bool),
                origin="made up",
            )
        )
    return labelled
