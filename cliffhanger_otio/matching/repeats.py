"""Pictures that two videos share unchanged, found by runs of their hashes."""

import numpy as np
from numpy.typing import NDArray

from ..analysis.episode import Episode
from ..analysis.picture.fingerprints import Fingerprints, load_fingerprints
from ..core.spans import Ints, Mask
from ..core.timecode import Span, to_frames, to_seconds
from .by_hash import nearest_hashes
from .by_picture.takes import Verdict, judge
from .by_picture.texture import texture

_REPEAT_HASHES = 4
_REPEAT_BITS = 16
_REPEATS_WITHIN_S = 1200
"""Titles come before this, however long the cold open, or else at the close."""
_AROUND_REPEAT_S = 10
_MOST_REPEATS = 60
_HASH_BYTES = 8
_VERSION_SAMPLES, _JUDGED_S = 60, 1.5
_VERSION_HASHES, _VERSION_STEP_S = 8, 2
"""Long enough to span several shots, for other episodes return to the same camera angles."""
_SHORT_VIDEO_STEPS = 20
_LEAST_CHANGING_SHARE = 0.2


def shared_pictures(first: Episode, second: Episode) -> float:
    """The larger share of either one's moving pictures that the other has too, from a sample."""
    if first.source is None or second.source is None:
        return 0.0
    shortest_s = min(to_seconds(one.frames, one.rate) for one in (first, second))
    step_s = min(_VERSION_STEP_S, shortest_s / _SHORT_VIDEO_STEPS)
    ours, theirs = load_fingerprints(first.source), load_fingerprints(second.source)
    return max(_share_in(ours, theirs, step_s), _share_in(theirs, ours, step_s))


def _share_in(video: Fingerprints, other: Fingerprints, step_s: float) -> float:
    ours, theirs = (_sequences(one, _VERSION_HASHES, step_s) for one in (video, other))
    sample = np.arange(0, len(ours), len(ours) // _VERSION_SAMPLES + 1)
    changing = sample[_is_changing(ours[sample])]
    # In two still videos, the titles may be all that moves.
    if not len(theirs) or len(changing) <= _LEAST_CHANGING_SHARE * len(sample):
        return 0.0
    pairs = zip(changing.tolist(), nearest_hashes(ours[changing], theirs)[1].tolist(), strict=True)
    return sum(_is_same_take(video, here, other, there) for here, there in pairs) / len(changing)


def _is_same_take(video: Fingerprints, start: int, other: Fingerprints, other_start: int) -> bool:
    """Hashes cannot tell two takes from one camera position apart."""
    steps = np.arange(video.frames_in(_JUDGED_S))
    other_steps = np.round(steps * float(other.rate / video.rate)).astype(np.int64)
    ours = video.thumbs.take(start + steps, axis=0, mode="clip")
    theirs = other.thumbs.take(other_start + other_steps, axis=0, mode="clip")
    verdict = judge(texture(ours), texture(theirs), float(video.rate), is_retimed=False)
    return verdict >= Verdict.LIKELY


def repeats(episode: Fingerprints, promo: Fingerprints, close: Span) -> list[Span]:
    """Around each second of `promo` that starts a changing run of hashes which `episode` has."""
    ours, theirs = (_sequences(video, _REPEAT_HASHES, 1) for video in (promo, episode))
    starts: Ints = np.arange(0, len(ours), promo.frames_in(1))
    starts = starts[(starts < promo.frames_in(_REPEATS_WITHIN_S)) | (starts >= close.start)]
    starts = starts[_is_changing(ours[starts])]
    if not len(theirs) or not len(starts):
        return []
    distances = nearest_hashes(ours[starts], theirs)[0]
    closest = np.argsort(distances, kind="stable")[:_MOST_REPEATS]
    hits = starts[closest[distances[closest] < _REPEAT_BITS]]
    around = promo.frames_in(_AROUND_REPEAT_S)
    return [Span(frame - around, frame + around) for frame in hits.tolist()]


def _sequences(video: Fingerprints, length: int, step_s: float) -> NDArray[np.uint8]:
    """For each frame but the last few, its hash beside those that follow at even steps."""
    hashes = video.hashes
    offsets = [to_frames(step * step_s, video.rate) for step in range(length)]
    count = max(0, len(hashes) - offsets[-1])
    return np.hstack([hashes[offset:][:count] for offset in offsets])


def _is_changing(sequences: NDArray[np.uint8]) -> Mask:
    first, last = sequences[:, :_HASH_BYTES], sequences[:, -_HASH_BYTES:]
    return np.asarray(np.bitwise_count(first ^ last).sum(axis=1) > _REPEAT_BITS)
