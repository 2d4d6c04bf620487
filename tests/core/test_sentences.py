import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.sentences import MAX_EXCHANGE_SENTENCES, rebuild_sentences
from cliffhanger_otio.core.words import count_words


def spoken(*texts, pause_s=0.1):
    step = 2 + pause_s
    return [Cue(step * n, step * n + 2, text) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["I know what you", "did last night."], ["I know what you did last night."]),
        (["Is it mine? Yes, sir."], ["Is it mine?", "Yes, sir."]),
        (["Ask Mr. Dunn.", "Now!"], ["Ask Mr. Dunn.", "Now!"]),
        (["There is no chance...", "...that she wakes."], ["There is no chance that she wakes."]),
        (["Well...", "Who knows ?"], ["Well...", "Who knows?"]),
        (["GET OUT OF MY HOUSE!"], ["Get out of my house!"]),
        (["It was the worst It was the worst day."], ["It was the worst day."]),
        (["你是谁？我不知道。"], ["你是谁？", "我不知道。"]),
        (["no stops here", "nor here"], ["no stops here", "nor here"]),
    ],
)
def test_sentences_do_not_depend_on_how_cues_were_cut(cues, sentences):
    assert rebuild_sentences(spoken(*cues)).texts == sentences


def test_a_long_pause_ends_a_sentence_and_an_exchange():
    sentences = rebuild_sentences(spoken("I thought that", "you had gone.", pause_s=5))
    assert sentences.texts == ["I thought that", "you had gone."]
    assert sentences.exchanges().tolist() == [0, 1]


def test_a_cue_shares_its_time_among_its_sentences():
    sentences = rebuild_sentences([Cue(10, 14, "Run. Go!")])
    assert sentences.times_s.tolist() == [[10, 12], [12, 14]]


def test_unbroken_talk_is_parted_into_exchanges_of_limited_size():
    sizes = np.bincount(rebuild_sentences(spoken(*["Go on."] * 101)).exchanges())
    assert sizes.sum() == 101
    assert 2 <= sizes.min() <= sizes.max() <= MAX_EXCHANGE_SENTENCES


@given(st.lists(st.text('aB .?!…-"。', min_size=1, max_size=30), min_size=1, max_size=12))
def test_every_cue_gets_the_score_of_a_sentence_that_it_holds(texts):
    sentences = rebuild_sentences(spoken(*texts))
    scores = sentences.to_cues(np.arange(len(sentences.texts), dtype=np.float32))
    assert len(scores) == len(texts)
    assert (np.diff(scores) >= 0).all()
    assert scores[-1] == len(sentences.texts) - 1
    assert (np.diff(sentences.times_s) >= 0).all()


def test_words_are_counted_in_scripts_without_spaces():
    assert count_words("Don't you dare.") == 3
    assert count_words("我知道你昨晚做了什么") == 5
