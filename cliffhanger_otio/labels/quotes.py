"""What one episode shows or says that another does too. Tracing by picture is cached."""

from collections.abc import Callable, Sequence

import numpy as np

from ..analysis.cache import Arrays, cached, digest
from ..analysis.episode import Episode
from ..media.spans import Mask, runs, to_mask
from ..media.timecode import Span, to_frames
from .dialogue import trace_dialogue
from .inserts import VERSION
from .match import Match, Reel
from .paper import nearest_hashes
from .trace import trace

_REPEAT_HASHES = 4
_REPEAT_BITS = 16
_AROUND_REPEAT_S = 10
_MOST_REPEATED_S = 300


def cached_matches(key: Sequence[object], compute: Callable[[], list[Match]]) -> list[Match]:
    def as_arrays() -> Arrays:
        rows = [(*match.span, *match.promo_span, match.similarity) for match in compute()]
        return {"rows": np.array(rows, dtype=np.float64)}

    return [
        Match(span=Span(int(a), int(b)), promo_span=Span(int(c), int(d)), similarity=similarity)
        for a, b, c, d, similarity in cached("matches", digest(VERSION, *key), as_arrays)[
            "rows"
        ].tolist()
    ]


def quoted_pictures(
    source: Episode, quoting: Episode, regions: Sequence[Span], *, and_repeats: bool = False
) -> list[Match]:
    """A quick search of `source` for some regions of `quoting`, which may be the same episode.

    `and_repeats` adds any other place where the two seem to share some seconds unchanged.
    """

    def compute() -> list[Match]:
        assert source.source and quoting.source
        episode = Reel.of(source.source)
        promo = episode if quoting is source else Reel.of(quoting.source)
        wanted = [*regions, *(_repeats(episode, promo) if and_repeats else ())]
        return trace(episode, promo, regions=runs(to_mask(wanted, promo.frames)), thorough=False)

    return cached_matches((source.key, quoting.key, regions, and_repeats), compute)


def quoted_lines(
    source: Episode, quoting: Episode, regions: Sequence[Span], allowed: Mask | None = None
) -> list[Match]:
    """The cues in some regions of `quoting` that `source` has too."""
    cues = [
        cue
        for cue, span in zip(quoting.cues, quoting.cue_spans, strict=True)
        if any(2 * span.overlap(region) > span.frames for region in regions)
    ]
    return trace_dialogue(source, cues, quoting.rate, allowed=allowed)


def _repeats(episode: Reel, promo: Reel) -> list[Span]:
    """Around each second of `promo` that starts a changing run of hashes which `episode` has."""

    def sequences(reel: Reel) -> list[np.ndarray]:
        second, hashes = reel.frames_in(1), reel.prints.hashes
        count = max(0, len(hashes) - second * (_REPEAT_HASHES - 1))
        return [hashes[step * second :][:count] for step in range(_REPEAT_HASHES)]

    second = promo.frames_in(1)
    wanted, among = [part[::second] for part in sequences(promo)], np.hstack(sequences(episode))
    if not len(among) or not len(wanted[0]):
        return []
    changes = np.unpackbits(wanted[0] ^ wanted[-1], axis=1).sum(axis=1) > _REPEAT_BITS
    distances = nearest_hashes(np.hstack(wanted), among)[0]
    hits = np.flatnonzero(changes & (distances < _REPEAT_BITS))
    closest = hits[np.argsort(distances[hits], kind="stable")][: _MOST_REPEATED_S // 5] * second
    around = to_frames(_AROUND_REPEAT_S, promo.rate)
    return [Span(frame - around, frame + around) for frame in closest.tolist()]
