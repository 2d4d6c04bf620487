"""A few words on what stands out in a segment. Where the evidence is weak, they say nothing."""

import numpy as np

from ...analysis.episode import Episode, Footage, Sound
from ...analysis.line_kinds import kinds_of
from ...analysis.picture.concepts import chance_by_frame
from ...core.sentences import rebuild_sentences
from ...core.spans import Floats, Mask
from ...core.timecode import Span
from ...scoring.scores import Scores
from ...scoring.streams.sentences import SENTENCES
from ...scoring.streams.stands_alone import STANDS_ALONE

_STRONG = 0.25
_MOST_KINDS = 2
_SURELY_CLOSE = 0.95
_MOST_OF_A_CLIP = 0.6
_FEWEST_QUICK_CUTS, _LONGEST_QUICK_SHOT_S = 2, 1.5
_MOVING = 0.4
"""The change of luma in a second, where black to white is 1. A talking head gives about 0.1."""
_LOUDER_DB, _QUIETEST_LOUD_DB = 6, -35


class Reasons:
    def __init__(
        self, episode: Episode, scores: Scores, about: Floats | None, *, device: str = "auto"
    ) -> None:
        """`about` is each frame's relevance to a storyline."""
        self._scores, self._about = scores, about
        self._cue_spans = np.array(episode.cue_spans).reshape(-1, 2)
        self._frame_scores = np.sort(scores.fused)
        # These streams leave the lines' vectors in the cache, so that no encoder runs for a reason.
        is_read = scores.streams.keys() & {SENTENCES.name, STANDS_ALONE.name}
        self._kinds = _kinds(episode, device) if is_read else []
        footage = episode.footage
        self._picture = footage and _Picture(footage, scores.shortlist, float(episode.rate))
        self._sound = footage and footage.sound and _Loudness(footage.sound)

    def __call__(self, span: Span) -> tuple[str, ...]:
        found = []
        if self._about is not None and self._about[span.slice].mean() > 0.5:
            found.append("on the storyline")
        found += self._kinds_in(span) + self._standing(span)
        if self._picture:
            found += self._picture.shows(span)
        if self._sound and self._sound.is_loud(span):
            found.append("loud")
        return tuple(found) or ("best of the rest",)

    def _kinds_in(self, span: Span) -> list[str]:
        held = (kind for frame, kind in self._kinds if span.start <= frame < span.end)
        return list(dict.fromkeys(held))[:_MOST_KINDS]

    def _standing(self, span: Span) -> list[str]:
        starts, ends = self._cue_spans.T
        lines = self._scores.cues[(starts < span.end) & (ends > span.start)]
        if len(lines):
            share, among = np.mean(self._scores.cues >= lines.max()), "lines"
        else:
            beaten = np.searchsorted(self._frame_scores, self._scores.fused[span.slice].mean())
            share, among = 1 - beaten / len(self._frame_scores), "moments"
        return [f"top {max(1, np.ceil(100 * share)):.0f}% of {among}"] if share <= _STRONG else []


def _kinds(episode: Episode, device: str) -> list[tuple[float, str]]:
    """The middle frame and the kind of each sentence that has one."""
    sentences = rebuild_sentences(episode.cues)
    kinds = kinds_of(sentences.texts, device=device)
    middles = sentences.times_s.mean(axis=1) * float(episode.rate)
    return [(frame, kind) for frame, kind in zip(middles.tolist(), kinds, strict=True) if kind]


class _Picture:
    """Judged by fixed measures, since the closest shot of an episode may still be a wide one."""

    def __init__(self, footage: Footage, shortlist: Mask | None, rate: float) -> None:
        self._footage, self._rate = footage, rate
        self._is_close = chance_by_frame("close-up", "face", footage, shortlist) >= _SURELY_CLOSE
        fading = np.abs(np.diff(footage.brightness, prepend=footage.brightness[0]))
        self._is_moving = (footage.motion - fading) * rate >= _MOVING

    def shows(self, span: Span) -> list[str]:
        footage = self._footage
        cuts = footage.shot_of_frame[span.end - 1] - footage.shot_of_frame[span.start]
        is_quick = span.frames / (cuts + 1) <= _LONGEST_QUICK_SHOT_S * self._rate
        claims = {
            "close-up": self._is_close[span.slice].mean() >= _MOST_OF_A_CLIP,
            "movement": self._is_moving[span.slice].mean() >= _MOST_OF_A_CLIP,
            "quick cutting": cuts >= _FEWEST_QUICK_CUTS and is_quick,
        }
        return [words for words, is_true in claims.items() if is_true]


class _Loudness:
    """In decibels over the whole programme's level, which is how a viewer hears it."""

    def __init__(self, sound: Sound) -> None:
        self._power = 10 ** (sound.loudness_db / 10)
        self._least = max(
            float(self._power.mean()) * 10 ** (_LOUDER_DB / 10), 10 ** (_QUIETEST_LOUD_DB / 10)
        )

    def is_loud(self, span: Span) -> bool:
        return bool(self._power[span.slice].mean() >= self._least)
