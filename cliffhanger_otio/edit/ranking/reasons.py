"""A few words on what stands out in a segment."""

import numpy as np

from ...analysis.episode import Episode
from ...analysis.genre import GENRES
from ...core.spans import Floats
from ...core.timecode import Span, to_frames
from ...scoring.scores import Scores
from ...scoring.streams.prior import prior_features

_STANDS_OUT = 0.9
_CLEAR_MOOD = 0.7
_STRONG_LINE = 0.25
_WORDS = {
    "close-up": "close-up",
    "motion": "movement",
    "loudness": "loud",
    "short shot": "quick cutting",
}


class Reasons:
    def __init__(
        self, episode: Episode, scores: Scores, moods: Floats | None, about: Floats | None
    ) -> None:
        """`moods` is shots by genres, and `about` each frame's relevance to a storyline."""
        self._episode, self._scores, self._moods, self._about = episode, scores, moods, about
        second = to_frames(1, episode.rate)
        self._features = prior_features(episode.footage, second) if episode.footage else {}
        self._cue_spans = np.array(episode.cue_spans).reshape(-1, 2)

    def __call__(self, span: Span) -> tuple[str, ...]:
        found = self._of_dialogue(span)
        if self._about is not None and self._about[span.slice].mean() > 0.5:
            found.insert(0, "on the storyline")
        found += [
            words
            for name, words in _WORDS.items()
            if name in self._features and self._features[name][span.slice].mean() > _STANDS_OUT
        ]
        if self._moods is not None and self._episode.footage:
            mood = self._moods[self._episode.footage.shot_of_frame[span.slice]].mean(axis=0)
            if mood.max() > _CLEAR_MOOD:
                found.append(f"mood: {GENRES[int(mood.argmax())]}")
        return tuple(found) or ("best of the rest",)

    def _of_dialogue(self, span: Span) -> list[str]:
        starts, ends = self._cue_spans.T
        inside = np.flatnonzero((starts < span.end) & (ends > span.start))
        if not len(inside):
            return []
        found = []
        share = float(np.mean(self._scores.cues >= self._scores.cues[inside].max()))
        if share <= _STRONG_LINE:
            found.append(f"top {np.ceil(100 * share):.0f}% of lines")
        ending = self._episode.cues[inside[-1]].text.rstrip("\"'”’» ")[-1:]
        if ending in ("?", "？", "؟"):
            found.append("open question")
        elif ending in ("!", "！"):
            found.append("exclamation")
        return found
