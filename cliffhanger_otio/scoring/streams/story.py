"""Each sentence's wording, its delivery and its part in the story, for the story networks."""

import numpy as np

from ...core.sentences import EXCHANGE_PAUSE_S, Sentences, rebuild_sentences
from ...encoders.minilm import ENCODER, embed, tokens
from ..story.lines import WORDING, line_sizes, wording
from ..story.measures import measures
from ..stream import Material, Stream, dialogue
from ..units import TRACEABLE_WORDS, Units, sentence_spans


def lines_of(material: Material) -> Sentences:
    return rebuild_sentences(material.episode.cues)


def _units(material: Material) -> Units:
    lines, device = material.once(lines_of), material.device
    sizes, spans = line_sizes(lines.texts), sentence_spans(lines, material.episode)
    said = wording(embed(lines.texts, device=device), sizes)
    between = np.column_stack([spans[:-1, 1], spans[1:, 0]])
    return Units(
        features=np.hstack([said, measures(lines, tokens(lines.texts, device=device))]),
        spans=spans,
        embedded=WORDING,
        short=sizes < TRACEABLE_WORDS,
        pauses=between[lines.pauses_s < EXCHANGE_PAUSE_S],
    )


STORY = Stream(
    name="dialogue_story",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=(ENCODER,),
    learnt_by="discriminant",
    least_weight=0.05,
    marks_speech=True,
    is_main=True,
)
