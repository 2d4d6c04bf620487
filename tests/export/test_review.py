import base64
import io
import itertools
import re
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.cuts import HOSTILE, HOSTILE_AS_TEXT, clip, cut_of, music, whole_episode, written
from support.playback import beep_starts_s
from support.synthetic import ffmpeg, numbered_video, numbers_in, read_number

from cliffhanger_otio.edit.cut import Card, Cover, Curves, Delivery
from cliffhanger_otio.export.render import picture
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_pictures

SNAPSHOT = """video => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 192, height: 108});
    canvas.getContext("2d").drawImage(video, 0, 0, 192, 108);
    return canvas.toDataURL();
}"""


def embedded(text, media_type):
    return [base64.b64decode(data) for data in re.findall(rf"{media_type};base64,([\w+/=]+)", text)]


def number_on(image):
    return read_number(np.asarray(Image.open(io.BytesIO(image)).convert("RGB")))


def numbers_played(page):
    movies = []
    for movie in embedded(page.read_text("utf-8"), "video/mp4"):
        page.with_suffix(".mp4").write_bytes(movie)
        movies.append(numbers_in(page.with_suffix(".mp4")))
    return movies


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-show")
    episode = probe(numbered_video(folder / "ep01 & co.mp4", 200))
    peak = np.zeros(200, np.float32)
    peak[150] = 0.9
    streams = {"fused": peak, "picture_shot": np.full(200, 0.3, np.float32)}
    cut = cut_of(
        clip(episode, 20, 40, rank=2, score=0.61, text="Who, me?", reasons=("a question", "loud")),
        clip(episode, 140, 160, rank=1, score=0.9, text=HOSTILE, reasons=(HOSTILE,)),
        name=HOSTILE,
        runners_up=tuple(clip(episode, at, at + 10, rank=n) for n, at in [(3, 80), (4, 100)]),
        curves=(Curves(episode, streams),),
    )
    return written(cut, folder / "review.html")


@pytest.fixture
def page(browser, review):
    with opened(browser, review) as page:
        yield page


@contextmanager
def opened(browser, review):
    """The page, which must raise no error, open no dialog and ask for nothing outside itself."""
    page, faults = browser.new_page(offline=True), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.url == review.as_uri() or faults.append(request))
    page.goto(review.as_uri())
    yield page
    page.close()
    assert faults == []


def test_the_page_holds_the_right_frames_and_names_no_folder_or_host(review):
    text = review.read_text("utf-8")
    assert [number_on(jpeg) for jpeg in embedded(text, "image/jpeg")] == [30, 150, 85, 105]
    assert numbers_played(review) == [
        [*range(20, 40), *range(140, 160)],
        [*range(80, 90), *range(100, 110)],
    ]
    assert "secret-show" not in text and "://" not in text
    assert not any(b"secret-show" in movie for movie in embedded(text, "video/mp4"))


def test_thumbnails_come_from_the_movies_own_reading_and_have_no_burn_in(tmp_path, monkeypatch):
    episode, reads = probe(numbered_video(tmp_path / "ep.mp4", 60)), []
    cut = cut_of(clip(episode, 10, 30), runners_up=(clip(episode, 40, 50),))
    plain = written(cut, tmp_path / "plain.html").read_text("utf-8")

    def counted(*arguments):
        reads.append(arguments)
        return read_pictures(*arguments)

    monkeypatch.setattr(picture, "read_pictures", counted)
    burnt = replace(cut, delivery=Delivery(burns_in_timecode=True))
    page = written(burnt, tmp_path / "burnt.html").read_text("utf-8")
    assert len(reads) == 2
    assert embedded(page, "image/jpeg") == embedded(plain, "image/jpeg")
    assert embedded(page, "video/mp4") != embedded(plain, "video/mp4")


def test_a_whole_episode_plays_only_its_marked_moments(tmp_path):
    episode = probe(numbered_video(tmp_path / "ep.mp4", 200))
    page = written(whole_episode(episode, [(20, 25), (150, 160)]), tmp_path / "review.html")
    assert numbers_played(page) == [[*range(20, 25), *range(150, 160)]]
    assert re.findall(r">(Line \d)<", page.read_text("utf-8")) == ["Line 1", "Line 2"]


@pytest.mark.parametrize(
    ("spans", "seconds_played"),
    [
        ([], 60),
        ([(start, start + 40) for start in range(0, 400, 40)], 240),
        ([(start, start + 4) for start in range(0, 340, 4)], 240),
    ],
)
def test_the_movie_stays_short_however_much_is_marked(tmp_path, spans, seconds_played):
    episode = probe(numbered_video(tmp_path / "ep.mp4", 400, rate=1, size=(64, 36), channels=()))
    page = written(whole_episode(episode, spans), tmp_path / "review.html")
    (played,) = numbers_played(page)
    assert len(played) == seconds_played
    thumbnails = embedded(page.read_text("utf-8"), "image/jpeg")
    assert list(map(number_on, thumbnails)) == [sum(span) // 2 for span in spans or [(0, 400)]]
    assert "plays its first" in page.read_text("utf-8")


def test_lines_reasons_and_scores_are_shown_as_text(page):
    words = " ".join(HOSTILE_AS_TEXT.split())
    assert page.title() == page.inner_text("h1") == words
    assert page.locator(".line").all_inner_texts() == ["Who, me?", words]
    assert page.locator(".reasons li").all_inner_texts() == ["a question", "loud", words]
    assert page.locator(".label").all_inner_texts() == ["2", "1", "3", "4"]
    expect(page.locator("#cut-1")).to_contain_text(
        "Score 0.61 Source 00:00:00:20 – 00:00:01:15", use_inner_text=True
    )
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert widths == [192] * 4


def test_each_stream_has_a_curve_whose_peak_lies_under_its_clip(page):
    names = page.locator(".trace p").all_inner_texts()
    assert names == ["Overall\n0.00 to 0.90", "Picture shot\n0.30 to 0.30"]
    points = [p.split(",") for p in page.locator("polyline").first.get_attribute("points").split()]
    across = float(min(points, key=lambda point: float(point[1]))[0]) / 100
    plot = page.locator("svg").first.bounding_box()
    band = page.locator('.bands [href="#cut-2"]').bounding_box()
    middle = band["x"] + band["width"] / 2
    assert plot["x"] + across * plot["width"] == pytest.approx(middle, abs=3)


@pytest.mark.parametrize(
    ("control", "card", "last_frame"),
    [
        ("#cut-1 .still", "cut-1", 39),
        ('.bands [href="#spare-1"]', "spare-1", 89),
        ("#cut .play-all", "cut-2", 159),
    ],
)
def test_a_click_plays_to_the_last_frame_and_stops(page, control, card, last_frame):
    page.click(control)
    video = page.locator("video:visible")
    for name, value in [("paused", True), ("seeking", False), ("readyState", 4)]:
        expect(video).to_have_js_property(name, value, timeout=30_000)
    assert video.evaluate("video => video.played.end(0) - video.played.start(0)") > 0.3
    assert number_on(*embedded(video.evaluate(SNAPSHOT), "image/png")) == last_frame
    expect(page.locator(".card.current")).to_have_id(card)


def test_the_cut_can_be_played_again_after_a_runner_up(page):
    page.click("#spare-1 .still")
    expect(page.locator("#cut")).to_be_hidden()
    page.get_by_role("button", name="Play the cut").click()
    expect(page.locator("#cut video")).to_be_visible()
    expect(page.locator("#cut video")).to_have_js_property("ended", True, timeout=30_000)


@pytest.mark.parametrize("width", [360, 1440])
def test_the_page_fits_a_phone_and_a_desk(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator("#cut-1")).to_be_in_viewport()


JAPANESE, ARABIC = "あなたが犯人なのね？" * 12, "من فعل هذا؟ " * 20


@pytest.fixture(scope="module")
def promo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("promo")
    episode = probe(numbered_video(folder / "ep.mov", 200, channels=(), timecode="10:00:00:00"))
    ffmpeg("-f", "lavfi", "-i", "aevalsrc='sin(6000*t)*between(t,1,1.1)':d=3", folder / "bed.wav")
    covers = (Cover(clip(episode, 180, 190), 10),)
    crowd = (clip(episode, at, at + 2, rank=at - 90) for at in range(100, 108))
    return cut_of(
        clip(episode, 20, 40, id="L1aa", role="hook", text=JAPANESE, covers=covers),
        clip(episode, 100, 110, id="L2bb", role="button", text=ARABIC, flags=("strong language",)),
        cards=(Card(name="x" * 200, frames=5),),
        music=(music(0, 35, folder / "bed.wav", channels=1, sample_rate=44100, samples=132300),),
        runners_up=tuple(crowd),
        curves=(Curves(episode, {"fused": np.zeros(200, np.float32)}),),
    )


@pytest.fixture(scope="module")
def promo_review(promo):
    return written(promo, promo.sources[0].path.with_name("promo.html"))


def test_the_page_plays_and_lists_covers_music_and_the_board(browser, promo_review):
    text = promo_review.read_text("utf-8")
    assert numbers_played(promo_review)[0] == [
        *range(20, 30),
        *range(180, 190),
        *range(100, 110),
        *[0] * 5,
    ]
    promo_review.with_suffix(".mp4").write_bytes(embedded(text, "video/mp4")[0])
    assert beep_starts_s(promo_review.with_suffix(".mp4")) == pytest.approx([1], abs=0.01)
    assert [number_on(jpeg) for jpeg in embedded(text, "image/jpeg")[:3]] == [25, 185, 105]
    with opened(browser, promo_review) as page:
        assert page.locator(".role").all_text_contents() == ["hook", "button", "end board"]
        expect(page.locator("#cut-2 .flag")).to_have_text("strong language")
        expect(page.locator("#cut-1 .cover")).to_contain_text("Record 01:00:00:10 – 01:00:00:20")
        expect(page.locator("header")).to_contain_text("in 2 clips and an end board")


def test_notes_outlast_a_reload_and_come_back_as_text_to_send(browser, promo, promo_review):
    expected = (
        "Notes on Promo (25 fps)\n\n"
        "L2bb, button | Record 01:00:00:20 – 01:00:01:05 | "
        "Source 10:00:04:00 – 10:00:04:10 | ep.mov\n"
        f"> {ARABIC.strip()}\n<b>Lose</b> this\n短く\n\n"
        "The whole cut\nGood\n\n"
        "Clip 10 | Runner-up | Source 10:00:04:00 – 10:00:04:02 | ep.mov\nUse this\n"
    )
    with opened(browser, promo_review) as page:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        expect(page.get_by_text("Copy notes")).to_be_disabled()
        page.get_by_label("Note on Clip 10").fill("Use this")
        page.get_by_label("Note on L2bb").fill("<b>Lose</b> this\n短く")
        page.get_by_label("Note on the whole cut").fill("Good")
        page.reload()
        expect(page.get_by_role("status")).to_have_text("3 notes")
        page.get_by_text("Copy notes").click()
        expect(page.get_by_role("status")).to_contain_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").replace("\r", "") == expected
        with page.expect_download() as download:
            page.get_by_text("Download notes").click()
        assert download.value.suggested_filename == "Promo notes.txt"
        assert download.value.path().read_text("utf-8") == expected
        first_version = promo_review.read_bytes()
        written(replace(promo, clips=promo.clips[::-1]), promo_review)
        page.reload()
        promo_review.write_bytes(first_version)
        expect(page.get_by_role("status")).to_have_text("No notes")


def test_a_browser_that_stores_nothing_says_so_and_still_takes_notes(browser, promo_review):
    with opened(browser, promo_review) as page:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
        page.get_by_label("Note on L1aa").fill("Longer")
        expect(page.get_by_role("status")).to_contain_text("1 note. This browser will not keep")
        expect(page.get_by_text("Download notes")).to_be_enabled()


@pytest.mark.parametrize("width", [360, 1366])
def test_no_rank_is_printed_over_another_and_long_lines_wrap(browser, promo_review, width):
    with opened(browser, promo_review) as page:
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        boxes = [label.bounding_box() for label in page.locator(".bands span:visible").all()]
        assert len(boxes) >= 4 and page.locator(".bands .cut span:visible").count() == 2
        for a, b in itertools.combinations(boxes, 2):
            assert any(
                max(a[at], b[at]) >= min(a[at] + a[size], b[at] + b[size]) - 0.1
                for at, size in (("x", "width"), ("y", "height"))
            )
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        expect(page.locator("#cut-1 .line")).to_have_attribute("lang", "ja")
        expect(page.locator("#cut-2 .line")).to_have_css("direction", "rtl")
