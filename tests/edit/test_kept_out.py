"""Strong language and `--avoid`."""

import json
from dataclasses import replace

import pytest
from support.rankings import cut_of, ranked
from support.synthetic import write_srt

from cliffhanger_otio import RankOptions
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.ranking import rank_segments
from cliffhanger_otio.edit.usable.strong_language import strong_lines
from cliffhanger_otio.scoring.reader.reading import Answer, Reading, Topic

STRONG = """What the fuck is that?|This is BULLSHIT.|You f***ing liar.|Oh, sh*t.|You little ****!
Get the [bleep] out.|You are such a dick.|what the [ __ ] is this|What the f--- is that?
Pero eso es una mierda.|Putain, je ne sais pas.|Du bist ein Arschloch.|Dat is een klootzak.
Non sono uno stronzo.|Isso é uma porra.|Jag är inte en jävla idiot.|Nie, kurwa!|Иди нахуй!
이 개새끼야|야, 이 삐- 같은|この ピー 野郎|ふざけんな クソ野郎|你他妈的闭嘴|तू चूतिया है"""
CLEAN = """We drove to Scunthorpe.|Have you seen Dick?|THAT IS DICK GRAYSON.|Pass the shiitake.
The class has a cocktail.|What a pussycat.|That is *not* what I said.|It was **very** cold.
Damn, what the hell?|Ik val op mijn kont.|Det är slut, jag går.|Das Buch ist nicht dick.
Pero el cono está frío.|La computadora está aquí.|Я купил хлеба за три рубля.|새끼손가락 걸어
시발점이 어디야|삐졌어?|삐 소리 이후|コピーとスピード|ファックスを送る
其他妈妈的意见|It costs $$$$."""


@pytest.mark.parametrize(
    ("lines", "expected"), [(STRONG, [0]), (CLEAN, [])], ids=["strong", "clean"]
)
def test_words(lines, expected):
    lines = lines.replace("\n", "|").split("|")
    assert [line for line in lines if strong_lines([line]) != expected] == []


def test_an_episodes_language_decides():
    assert strong_lines(["What have you done with the money?", "Slut!"]) == [1]
    assert strong_lines(["Jag vet inte vad det är.", "Slut!"]) == []


def test_bleeps_outlive_the_cleaning_of_subtitles(cli, tmp_path):
    texts = ["Get the [BLEEP] out.", "what the [\xa0__\xa0] is it", "この（ピー）野郎"]
    texts += ["You (beep) liar.", "[beep] Leave a message.", "(PHONE BLEEPS) Who is it?"]
    subtitles = write_srt(tmp_path / "ep.srt", [(9 * n, 9 * n + 2, t) for n, t in enumerate(texts)])
    segments = json.loads(cli("rank", subtitles, "--top", 9, "--json").out)["segments"]
    segments.sort(key=lambda segment: segment["start_frame"])
    assert [s["flags"] for s in segments] == [["strong language"]] * 4 + [[]] * 2
    assert cli("rank", subtitles, "--top", 9).out.count("strong language") == 4


SWORN = [Cue(3 * n, 3 * n + 2.6, f"Line {n}." if n % 3 else f"Shit {n}.") for n in range(1, 60)]


@pytest.mark.parametrize("options", [{"handles_s": 5}, {"duration_s": 60}])
def test_a_draft_keeps_strong_language_out_unless_it_is_allowed(options):
    def sworn(ranking, **more):
        cut = cut_of(ranking, runners_up=99, **options, **more)
        shown = [*cut.clips, *cut.runners_up, *(c.picture for p in cut.clips for c in p.covers)]
        return [clip for clip in shown if ranking.strong_language[clip.span.slice].any()]

    ranking = ranked(seconds=180, lines=SWORN)
    assert not sworn(ranking)
    assert sworn(ranked(seconds=180, lines=SWORN, allow_strong_language=True))
    flagged = next(candidate for candidate in ranking.candidates if candidate.flags)
    assert [(c.id, c.flags) for c in sworn(ranking, keep=[flagged.id])] == [
        (flagged.id, flagged.flags)
    ]


def test_a_clean_line_is_not_joined_to_a_strong_one():
    flagged = [c for c in ranked(seconds=180, cuts=[0], lines=SWORN).candidates if c.flags]
    assert len(flagged) == 19 and not any("Line" in candidate.text for candidate in flagged)


SCENES = (
    ("The police found the car in the river.", "Who was driving it?", "I think it was Tom."),
    ("The wedding is on Saturday.", "Has anyone told your father?", "I can't get married!", "Sit."),
    (
        *("The bank wants its money by Friday.", "Then we sell the shop.", "Nobody will buy it."),
        *("Ask Helen, she owes us.", "She spent it all on her wedding.", "Then we are ruined."),
    ),
)
CUES = [
    (40 * scene + 3 * n, 40 * scene + 3 * n + 2, text)
    for scene, texts in enumerate(SCENES)
    for n, text in enumerate(texts)
]


def test_avoid_takes_a_scene_that_dwells_on_it_and_only_the_line_of_a_passing_mention(
    cli, tmp_path
):
    def rank(*options):
        result = cli("rank", write_srt(tmp_path / "ep.srt", CUES), "--top", 99, "--json", *options)
        segments = json.loads(result.out)["segments"]
        return {
            s["id"]: (s["start_frame"], s["end_frame"], s["text"]) for s in segments
        }, result.err

    everything, _ = rank("--max-length", 3)
    left, told = rank("--max-length", 3, "--avoid", "the wedding", "--avoid", "a spaceship")
    assert left.items() < everything.items()
    removed = {text for name, (*_, text) in everything.items() if name not in left}
    assert removed == {*SCENES[1], "She spent it all on her wedding."}
    assert '00:01:32:00 to 00:01:34:00: "She spent it all on her wedding."' in told
    assert '--avoid "a spaceship" matches nothing' in told


def test_avoid_takes_a_readings_storyline_and_no_handle_reaches_it():
    plain = ranked(seconds=100, cuts=[0], lines=[Cue(*cue) for cue in CUES])
    episode = replace(plain.episode, footage=None)
    debts = Topic("Helen's debts", frozenset({8, 9}))
    reading = Reading((Answer(lines=frozenset(range(13)), moments=(), storylines=(debts,)),))
    options = RankOptions(avoid="the debts", spoiler_percent=0, max_length_s=3, top=99)
    clips = cut_of(
        rank_segments(episode, plain.scores, options, reading=reading), handles_s=9
    ).clips
    assert "The police found" in " ".join(clip.text for clip in clips)
    assert not any(clip.span.overlap(episode.cue_spans[n]) for clip in clips for n in debts.lines)


def test_an_empty_subject_is_refused(cli, tmp_path):
    result = cli("rank", write_srt(tmp_path / "ep.srt", CUES), "--avoid", " ")
    assert result.code and "needs a word" in result.err
