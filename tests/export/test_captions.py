"""Captions as files, and burnt in."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, features
from support.cuts import clip, cut_of, source, written
from support.playback import pictures_of
from support.synthetic import ffmpeg

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.edit.cut import Cover, Delivery
from cliffhanger_otio.export.captions import captions
from cliffhanger_otio.export.render import fonts
from cliffhanger_otio.export.render.burnt_captions import check_fonts
from cliffhanger_otio.export.render.typesetting import lacking, typeset
from cliffhanger_otio.media.probe import probe

JAPANESE = "あなたが私の父を殺したんでしょう。「ちょっと、待って！」と彼女は言った。"
KOREAN = "당신이 우리 아버지를 죽였다는 걸 처음부터 다 알고 있었어요."
ARABIC = "لا أصدق أنك أخذت سيارة BMW الجديدة في عام 2019!"

needs_noto = pytest.mark.skipif(
    bool(lacking(JAPANESE + KOREAN + ARABIC, fonts.Fonts(None))), reason="needs the Noto fonts"
)


def saying(text, media=None):
    return cut_of(clip(media or source(), 0, 100, lines=(Cue(1, 3, text),)))


def lines_of(cut, letters):
    return [line for each in captions(cut, lambda text: len(text) / letters) for line in each.lines]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_only_what_is_heard_is_captioned_where_it_plays(tmp_path, name):
    media = source()
    unheard = clip(media, 500, 525, lines=(Cue(20, 21, "Only seen."),))
    cut = cut_of(
        clip(
            media, 250, 325, lines=(Cue(11, 12, "Who let you in?"),), covers=(Cover(unheard, 25),)
        ),
        clip(media, 50, 100, lines=(Cue(1, 5, "aaa bbb ccc ddd eee fff ggg hhh"),)),
    )
    read = [(e.start, e.end, e.text) for e in pysubs2.load(written(cut, tmp_path / name))]
    assert read == [(1000, 2320, "Who let you in?"), (3000, 5000, "ccc ddd eee fff")]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_dialogue_is_never_taken_for_markup(tmp_path, name):
    path = written(saying("<i>a</i> {\\an8} &lt; -->\nb"), tmp_path / name)
    shown = ffmpeg("-i", path, "-c:s", "text", "-f", "srt", "-").decode().splitlines()[2]
    assert [word in shown.replace("\u2060", "") for word in ("<i>a</i>", "an8", "&lt;")] == [
        True
    ] * 3
    assert path.read_text(encoding="utf-8").count("-->") == 1


@given(
    st.lists(
        st.tuples(st.floats(0, 3), st.floats(0, 3), st.text("ab .,あ。\u0301", max_size=70)),
        max_size=5,
    ),
    st.sampled_from([25, 50, 24]),
)
def test_captions_fit_and_never_overlap(lines, rate):
    cues = tuple(Cue(start, start + length, text) for start, length, text in lines)
    cut = cut_of(clip(source(rate=rate), 0, 7 * rate, lines=cues))
    found = captions(cut, lambda text: len(text.replace("\u0301", "")) / 12)
    edges = [0, *(edge for each in found for edge in each.record), cut.frames]
    assert edges == sorted(edges)
    assert all(each.record.frames and 1 <= len(each.lines) <= 2 for each in found)
    assert all(len(line.replace("\u0301", "")) <= 12 for each in found for line in each.lines)


def test_lines_break_between_sentences_phrases_and_words():
    assert lines_of(saying("Get out. I never want to see you."), 26) == [
        *("Get out.", "I never want to see you.")
    ]
    assert " ".join(lines_of(saying(KOREAN), 12)) == KOREAN
    lines = lines_of(saying(JAPANESE), 12)
    assert "".join(lines) == JAPANESE
    assert not [line for line in lines if line[0] in "、。」！ょっをがのは" or line[-1] == "「"]


@needs_noto
@pytest.mark.skipif(not features.check("raqm"), reason="needs FriBiDi, for a second opinion")
@pytest.mark.parametrize("text", [ARABIC, "BMW لا (أصدق) 12%"])
def test_arabic_is_joined_and_ordered_as_another_engine_sets_it(text):
    path = ImageFont.truetype("DejaVuSans.ttf").path
    theirs = Image.new("L", (1500, 90))
    ImageDraw.Draw(theirs).text((9, 9), text, 255, ImageFont.truetype(path, 48), direction="rtl")
    ours = typeset(text, fonts.Fonts("ar", Path(path)), 48, right_to_left=True)
    both = (np.ravel(each.crop(each.getbbox()).resize((200, 12))) for each in (ours, theirs))
    assert np.corrcoef(*both)[0, 1] > 0.95


@needs_noto
@pytest.mark.parametrize(
    "text", ["I know what you did, and so does your mother.", JAPANESE, ARABIC]
)
def test_burnt_in_captions_keep_to_their_time_and_clear_of_the_buttons(tmp_path, text):
    ffmpeg("-f", "lavfi", "-i", "color=gray:180x320:25:4", tmp_path / "ep.mp4")
    cut = saying(text, probe(tmp_path / "ep.mp4"))
    cut = replace(cut, delivery=Delivery(burns_in_captions=True))
    shown = pictures_of(written(cut, tmp_path / "a.mp4"), (180, 320))[..., 1].astype(int)
    frames, rows, columns = np.nonzero(abs(shown - 128) > 50)
    assert frames.min() == 25
    assert 82 <= frames.max() < 100
    assert 0.6 * 320 < rows.min() < rows.max() <= 0.75 * 320
    assert 0.12 * 180 < columns.min() < columns.max() < 0.88 * 180
    assert shown.max() > 220


@needs_noto
def test_a_missing_font_is_named_and_a_named_one_is_used(tmp_path, monkeypatch):
    named = shutil.copy(ImageFont.truetype("NotoSansCJK-Regular.ttc").path, tmp_path / "own.ttc")
    monkeypatch.setattr(fonts, "_ranked", lambda _: [])
    check_fonts("Plain words need no font.", None)
    check_fonts(KOREAN, named)
    with pytest.raises(InputError, match=r"HANGUL.*Noto Sans CJK.*--caption-font"):
        check_fonts(KOREAN, None)
    cut = replace(saying("Oh \U0010fff0"), delivery=Delivery(burns_in_captions=True))
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        written(cut, tmp_path / "a.mp4")
