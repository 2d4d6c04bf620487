from support.seasons import spoken

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.matching.by_words import trace_dialogue


def test_words_are_traced_however_the_promo_divides_them():
    lines = [
        "Yes.",
        "You knew it all along,",
        "didn't you?",
        "Yes.",
        "I am leaving tonight.",
        "Go.",
    ]
    lines += ["The café on the corner burned down last night.", "我们明天必须离开这里。"]
    episode = spoken((4 * n, 4 * n + 2, line) for n, line in enumerate(lines))
    promo = ["Tomorrow at eight, only here.", "You knew it all along, didn’t you? Yes."]
    promo += ["the cafe on the corner burnt down last night", "明天必须离开这里"]
    cues = [Cue(n, n + 1, text) for n, text in enumerate(promo)]
    spans = [match.span for match in trace_dialogue(episode, cues, episode.rate)]
    assert spans == [(100, 250), (300, 350), (600, 650), (700, 750)]
