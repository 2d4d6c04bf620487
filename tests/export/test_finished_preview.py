"""The preview plays covers, music, gains, cards and framing, and so does `melt` from the OTIO."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from support.cuts import clip, cut_of, music, written
from support.playback import PCM, beep_starts_s, pictures_of
from support.synthetic import ffmpeg, numbered_pictures, numbered_video, numbers_in, write_video

from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.cut import Card, Cover, Crop, CropKey, Delivery, Format, Framing, Level
from cliffhanger_otio.export.render.lettering import lettering
from cliffhanger_otio.export.render.picture import pictures
from cliffhanger_otio.export.render.sound import stems
from cliffhanger_otio.media.probe import probe

SIZE = (192, 108)


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    return probe(numbered_video(tmp_path_factory.mktemp("media") / "ep.mov", 150, extra=PCM))


def sound_file(path, expression, seconds):
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc='{expression}|{expression}':s=44100:d={seconds}", path)
    return path


def test_covers_hide_the_picture_but_not_the_sound_and_cards_end_the_cut(tmp_path, episode):
    *_, board = numbered_pictures(8, size=(384, 216))
    Image.fromarray(board).save(tmp_path / "board.png")
    covers = Cover(clip(episode, 98, 104), 0), Cover(clip(episode, 120, 123), 17)
    cards = (
        Card(name="Still", frames=3, still=tmp_path / "board.png"),
        Card(name="Clip", frames=10, clip=clip(episode, 70, 150)),
    )
    path = written(cut_of(clip(episode, 21, 41, covers=covers), cards=cards), tmp_path / "c.mp4")
    shown = [*range(98, 104), *range(27, 38), *range(120, 123), 7, 7, 7, *range(70, 80)]
    assert numbers_in(path) == shown
    assert beep_starts_s(path) == pytest.approx([4 / 25, 28 / 25], abs=0.002)


def test_a_placeholder_shows_its_name_and_a_clear_still_is_black(tmp_path, episode):
    Image.new("RGBA", (50, 50), (255, 255, 255, 0)).save(tmp_path / "clear.png")
    names = "Tuesday at 9", "Tuesday at 9 on Channel Five, and whenever you like on the app" * 2
    cards = [Card(name=name, frames=1) for name in names]
    cards.append(Card(name="Clear", frames=1, still=tmp_path / "clear.png"))
    path = written(cut_of(clip(episode, 0, 1), cards=tuple(cards)), tmp_path / "c.mp4")
    short, long, clear = (np.flatnonzero(p.max((0, 2)) > 40) for p in pictures_of(path, SIZE)[1:])
    assert 8 < long[0] < short[0] < 80 and short[0] + short[-1] == pytest.approx(191, abs=3)
    assert long[-1] < 184 and not len(clear)


def test_a_still_that_is_no_picture_is_named(tmp_path, episode):
    (tmp_path / "board.png").write_text("words")
    cut = cut_of(
        clip(episode, 0, 1), cards=(Card(name="B", frames=1, still=tmp_path / "board.png"),)
    )
    with pytest.raises(InputError, match=r"board\.png: cannot be read as a picture"):
        written(cut, tmp_path / "c.mp4")


def test_letters_that_no_font_has_are_never_empty_boxes(caplog):
    assert lettering("é\U0010fff0", 20, 99) == lettering("é?", 20, 99)
    assert "No font was found" in caplog.text


def test_each_stem_has_its_gains_and_pieces_of_music_add_up(tmp_path, episode):
    path = sound_file(tmp_path / "level.wav", "0.5", 12)
    ducked = music(0, 60, path, start_frame=230, levels=(Level(10, 0), Level(30, -20)))
    cut = cut_of(
        clip(episode, 20, 45),
        clip(episode, 20, 70, gain_db=-6),
        music=(ducked, music(50, 70, path)),
    )
    dialogue, bed = (np.hstack(blocks) for blocks in zip(*stems(cut), strict=True))
    assert dialogue.shape == bed.shape == (2, 75 * 1920)
    peaks = np.abs(dialogue[0]).reshape(3, -1).max(axis=1)
    assert peaks == pytest.approx([0.5, 0.25, 0.25], abs=0.002)
    levels = bed[0, 1920 * np.array([5, 20, 40, 55, 65, 72])]
    assert levels == pytest.approx([0.5, 0.5 / 10**0.5, 0.05, 0.55, 0.5, 0], abs=0.001)


def test_a_framing_holds_glides_and_jumps_in_a_frame_of_another_shape(tmp_path):
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (9, 144, 256, 3))
    wide = probe(write_video(tmp_path / "ramp.mov", ramp, channels=()))
    keys = [(3, 0.1, True), (5, 0.3, False), (7, 0.7, False)]
    framing = Framing(tuple(CropKey(n, Crop(x, 0, 0.28125, 1), glides) for n, x, glides in keys))
    shape = Format(rate=Fraction(25), width=72, height=144)
    cut = cut_of(clip(wide, 2, 8, framing=framing), clip(wide, 0, 1), format=shape)
    *framed, fitted = pictures_of(written(cut, tmp_path / "c.mp4"), (72, 144))
    lefts = np.array([0.1, 0.1, 0.2, 0.3, 0.3, 0.7]) * 256
    assert np.mean(framed, (1, 3))[:, [4, 67]] == pytest.approx(lefts[:, None] + [4, 67], abs=3)
    assert fitted[:48].max() < 8 and fitted[72, 66].min() > 220


def test_burnt_in_timecode_is_that_of_the_picture_that_shows(tmp_path):
    grey = probe(write_video(tmp_path / "a.mov", np.full((9, 108, 192, 3), 99, np.uint8)))

    def seen(*clips, burns_in=True):
        cut = cut_of(*clips, delivery=Delivery(burns_in_timecode=burns_in))
        return [canvas.planes[0].tobytes() for canvas in pictures(cut, SIZE)]

    plain = seen(clip(grey, 0, 9))
    assert len(set(plain)) == 9 and len(set(seen(clip(grey, 0, 9), burns_in=False))) == 1
    covered = clip(grey, 0, 3, covers=(Cover(clip(grey, 7, 8), 1),))
    assert seen(covered) == [plain[0], plain[7], plain[2]]
    assert seen(clip(replace(grey, clock=Clock(grey.rate, 5)), 0, 1)) == [plain[5]]
    assert seen(clip(replace(grey, remapped_path="/b.mov"), 0, 1)) != [plain[0]]


@pytest.mark.parametrize(
    "encoding",
    [
        ("-vf", "scale=out_color_matrix=bt601", "-colorspace", "smpte170m"),
        ("-vf", "scale=out_color_matrix=bt601"),
        (
            "-vf",
            "scale=out_color_matrix=bt709:out_range=pc",
            "-colorspace",
            "bt709",
            "-color_range",
            "pc",
        ),
    ],
)
def test_other_matrices_and_ranges_keep_their_colours(tmp_path, encoding):
    green = np.full((1, 108, 192, 3), (30, 220, 60), np.uint8)
    media = probe(write_video(tmp_path / "sd.mp4", green, channels=(), extra=encoding))
    shown = pictures_of(written(cut_of(clip(media, 0, 1)), tmp_path / "c.mp4"), SIZE)
    assert shown.mean(axis=(0, 1, 2)) == pytest.approx([30, 220, 60], abs=5)


@pytest.mark.parametrize("size", [SIZE, (128, 72)])
def test_fields_are_not_left_as_combing(tmp_path, size):
    combed = np.zeros((2, 108, 192, 3), np.uint8)
    combed[:, ::2] = 200
    fields = ("-vf", "setfield=tff", "-flags", "+ildct+ilme")
    media = probe(write_video(tmp_path / "i.mp4", combed, channels=(), extra=fields))
    for canvas in pictures(cut_of(clip(media, 0, 2)), size):
        assert np.asarray(canvas.planes[0])[4:-4].std() < 3
