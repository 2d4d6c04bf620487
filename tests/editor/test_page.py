"""The page, in a real browser."""

import json
import re
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

import numpy as np
import opentimelineio as otio
from PIL import Image
from playwright.sync_api import expect
from support.commands import COMMAND
from support.editor_page import (
    LINES,
    SAID,
    click,
    line,
    number_shown,
    opened,
    order,
    press,
    screens_of_the_cut,
    settle,
)
from support.synthetic import ffmpeg, numbers_in, read_number, write_srt

from cliffhanger_otio import CutOptions, Session, Span, draft, open_editor, revise
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.cut import Card, Clip, Cover, Level, Music
from cliffhanger_otio.export.render.sound import stems

expect.set_options(timeout=15_000)


@contextmanager
def command(*arguments):
    """The address that `cliffhanger edit` prints. Afterwards it is killed outright."""
    line = [*COMMAND, "edit", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def frames_of(timeline):
    """The frames of the episode that an OTIO's first track plays."""
    read = otio.adapters.read_from_file(str(timeline))
    return [
        round(clip.source_range.start_time.value - clip.available_range().start_time.value) + n
        for clip in read.video_tracks()[0]
        for n in range(round(clip.duration().value))
    ]


def card(page, name):
    return page.locator(f'#clips [data-id="{name}"]')


def export(page, suffix, how):
    click(page, "Export…")
    page.locator(f'#formats [value="{suffix}"]').check()
    click(page, how)
    expect(page.locator("#exported")).to_contain_text(re.compile("Wrote|Downloaded"))
    click(page, "Close")


def test_an_editors_whole_job_exports_the_frames_that_the_page_showed(browser, job):
    (job / "ep01.cut").unlink()
    (job / "ep01-edit-1.otio").write_text("somebody's")
    options = "--duration", 8, "--no-covers"
    with command(job / "ep01.mov", *options) as address, opened(browser, address) as page:
        expect(page.locator("#excess")).to_have_text("On time")
        first = order(page)

        # Watch a line: it plays from two seconds before, and stops by itself after it.
        line(page, "towels").click()
        expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
        assert 300 <= number_shown(page) < 480
        expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
        assert 450 <= number_shown(page) < 480

        # Mark a part of it, and add that.
        press(page, "Shift+I", "ArrowRight", "ArrowRight", "i")
        start = number_shown(page)
        press(page, "Shift+ArrowRight", "ArrowLeft", "o", "Enter")
        (added,) = set(order(page)) - set(first)
        assert number_shown(page) == start
        expect(page.locator("#excess")).to_have_text("1:00 long")

        # Trim it by frames, with buttons and at the playhead, and then by a line.
        for _ in range(3):
            page.get_by_role("button", name="Out a frame later").click()
        settle(page)
        assert number_shown(page) == start + 27
        press(page, "Shift+I", "ArrowRight", "i")
        assert number_shown(page) == start + 1
        click(page, "In a line earlier")
        expect(card(page, added)).to_contain_text(SAID[2] + " " + SAID[3])
        press(page, "Control+z")
        expect(page.locator("#start-point")).to_have_text(
            Clock.starting_at("10:00:00:00", Fraction(25)).timecode(start + 1)
        )

        # Drag it to the top, swap another, and drop one.
        card(page, added).drag_to(card(page, first[0]), target_position={"x": 40, "y": 4})
        settle(page)
        assert order(page) == [added, *first]
        card(page, first[0]).click()
        expect(page.locator("#alternatives")).not_to_have_attribute("inert", "")
        offered = page.locator("#alternatives .id").first.inner_text()
        click(page, f"Swap for {offered}")
        click(page, "Drop", within=card(page, first[-1]))
        assert order(page) == [added, offered, *first[1:-1]]

        # Find a line, add it, and take that back and forth.
        before = order(page)
        page.keyboard.type("/CAFE shuts")
        expect(page.locator("#matches .line")).to_have_count(1)
        click(page, "Add to the cut", within=page.locator("#matches"))
        with_line = order(page)
        click(page, "Undo")
        assert order(page) == before != with_line
        press(page, "Control+Shift+z")
        assert order(page) == with_line

        # Lock one, and fit the others to a slot a little longer.
        click(page, "Lock", within=card(page, offered))
        locked = card(page, offered).inner_text()
        frames = Session(job / "ep01.cut").cut.frames + 5
        page.locator("#slot").focus()
        page.keyboard.type(str(frames / 25))
        press(page, "Enter")
        expect(page.locator("#excess")).to_have_text("On time")
        card(page, added).click()
        click(page, "Out a frame later")
        expect(page.locator("#excess")).to_have_text("1 frame long")
        click(page, "Fit to slot")
        expect(page.locator("#excess")).to_have_text("On time")
        assert card(page, offered).inner_text() == locked

        page.reload()
        settle(page)
        assert order(page) == with_line
        expect(page.locator("#undo")).to_be_enabled()
        shown = list(map(read_number, screens_of_the_cut(page, frames)))
        export(page, ".otio", "Save beside the cut")
        with page.expect_download() as download:
            export(page, ".mp4", "Download")
        download.value.save_as(job / "downloaded.mp4")

    assert shown[:28] == list(range(start + 1, start + 29))
    assert frames_of(job / "ep01-edit-2.otio") == numbers_in(job / "downloaded.mp4") == shown
    assert (job / "ep01-edit-1.otio").read_text() == "somebody's"
    with open_editor(job / "ep01.mov", browser=False) as again:  # After being killed.
        assert [n for clip in again.cut.clips for n in range(*clip.span)] == shown


def test_shuttle_keys_and_dragged_edges_do_as_in_an_nle(browser, editor):
    with opened(browser, editor.address) as page:
        line(page, "money").click()
        press(page, "k")
        rested = number_shown(page)
        page.keyboard.down("k")
        press(page, "l", "l", "l", "j")
        page.keyboard.up("k")
        assert number_shown(page) == rested + 2

        press(page, "j", "j")
        expect(page.locator("#speed")).to_have_text("−2×")
        press(page, "j", "j")
        expect(page.locator("#timecode")).to_have_text("10:00:00:00")
        assert number_shown(page) == 0
        press(page, "ArrowDown", "ArrowDown")
        assert number_shown(page) == 150
        press(page, "l", "l", "l", "l")
        expect(page.locator("#timecode")).to_have_text("10:00:43:24")
        assert number_shown(page) == 1099

        press(page, "q", "Home", " ")
        expect(page.locator("#timecode")).to_have_text("01:00:07:24")
        before = editor.cut.clips
        handle = page.locator("#tracks .handle.end").first.bounding_box()
        page.mouse.move(handle["x"] + 3, handle["y"] + 9)
        page.mouse.down()
        page.mouse.move(handle["x"] - 30, handle["y"] + 9, steps=3)
        last = number_shown(page)
        page.mouse.up()
        settle(page)
        assert editor.cut.clips[0].span == (before[0].span.start, last + 1) != before[0].span
        assert editor.cut.clips[1:] == before[1:]

        # Match frame, and trim there. Then drag a line to the top.
        press(page, "f")
        assert number_shown(page) == last
        press(page, "ArrowRight", "ArrowRight", "o", "Enter")
        assert editor.cut.clips[0].span.end == last + 3
        line(page, "towels").drag_to(card(page, before[0].id), target_position={"x": 40, "y": 4})
        settle(page)
        assert [clip.text for clip in editor.cut.clips[:2]] == [SAID[3], before[0].text]


RECORD_SOUND = """async () => {
    const part = name => import(new URL(`page/${name}.js`, location));
    const parts = await Promise.all(["mixer", "pieces", "programme", "store"].map(part));
    const [{Pass, wake}, {has, hasFailed}, {piecesFrom}, {state: {cut}}] = parts;
    const needed = piecesFrom(cut, 0, cut.frames);
    for (const end = Date.now() + 60000; !needed.every(has); ) {
        if (needed.some(hasFailed) || Date.now() > end) throw new Error("A piece did not come.");
        await new Promise(wake => setTimeout(wake, 10));
    }
    const recorder = new OfflineAudioContext(2, 48000 * (1 + cut.frames / 25), 48000);
    const clock = {currentTime: {value: 0, writable: true}, state: {value: "running"}};
    Object.defineProperties(recorder, {...clock, resume: {value() {}}});
    window.AudioContext = function () { return recorder; };
    await wake();
    const pass = new Pass(cut, 0, cut.frames, 1);
    for (; pass.frame < cut.frames; recorder.currentTime += 0.1) pass.feed();
    const heard = (await recorder.startRendering()).getChannelData(0);
    return JSON.stringify([...heard.subarray(Math.round(pass.began * 48000))]);
}"""


def test_covers_music_and_boards_play_as_the_preview_has_them(browser, job):
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.3*sin(2*PI*(99+9*t)*t):s=44100:d=12", job / "bed.wav")
    Image.new("RGB", (320, 180), (200, 30, 30)).save(job / "board.png")
    session = Session(job / "ep01.cut")
    source, (one, other) = session.cut.clips[0].source, session.cut.clips[:2]
    cover = Cover(Clip(source=source, span=Span(700, 710)), 5)
    levels = Level(0, -6), Level(20, -6), Level(30, -24), Level(70, -24), Level(90, 0)
    shape = {"channels": 1, "sample_rate": 44100, "samples": 12 * 44100}
    session.cut = cut = replace(
        session.cut,
        clips=(
            replace(one, span=Span(45, 130), covers=(cover,), gain_db=-3),
            replace(other, span=Span(440, 460), covers=()),
        ),
        cards=(Card(name="Still", frames=3, still=job / "board.png"), Card(name="Soon", frames=3)),
        music=(
            Music(
                path=job / "bed.wav", start_frame=60, record=Span(2, 111), levels=levels, **shape
            ),
        ),
        runners_up=(),
    )
    session.save()
    with (
        open_editor(session.path, browser=False) as editor,
        opened(browser, editor.address) as page,
    ):
        heard = np.array(json.loads(page.evaluate(RECORD_SOUND)))
        seen = screens_of_the_cut(page, cut.frames)
        card(page, one.id).click()
        click(page, "Show the sync picture")
        assert editor.cut.cover_track == []
    numbers = [*range(45, 50), *range(700, 710), *range(60, 130), *range(440, 460)]
    assert list(map(read_number, seen[:105])) == numbers
    assert np.abs(np.mean(seen[105:108], axis=(0, 1, 2)) - (200, 30, 30)).max() < 6
    assert seen[108][:20].max() < 20 and seen[108].max() > 200  # A name, in white on black.
    mixed = np.hstack([each.mix for each in stems(cut)])[0]
    edges = np.array([0, 2, 85, 105, 111]) * 1920
    is_unfaded = np.abs(np.arange(len(mixed))[:, None] - edges).min(axis=1) > 1000
    assert np.abs(mixed).max() > 0.3
    assert np.abs(heard[: len(mixed)] - mixed)[is_unfaded].max() < 0.002


def test_a_tab_that_is_behind_overwrites_nothing_and_catches_up(browser, editor):
    with opened(browser, editor.address) as one, opened(browser, editor.address) as other:
        names = order(one)
        other.route("**/cut?*", lambda route: route.fulfill(body="null"))  # It has yet to look.
        click(one, "Drop", within=card(one, names[0]))
        click(other, "Drop", within=card(other, names[1]))
        expect(other.locator("#message")).to_contain_text("changed elsewhere, so that was not done")
        assert order(other) == [clip.id for clip in editor.cut.clips] == names[1:]

        revise(editor.path, editor.path, changes=[("add", names[0])])
        expect(one.locator("#clips .clip")).to_have_count(len(names))
        click(one, "Undo")
        assert [clip.id for clip in Session(editor.path).cut.clips] == names[1:]

        editor.close()
        expect(one.locator("#saving")).to_have_text("Not connected")


def test_a_paper_cut_is_edited_without_a_player_and_text_stays_text(browser, job):
    (job / "ep01.mov").unlink()
    saved = job / "<b>paper.cut"
    draft(job / "ep01.srt", saved, cut=CutOptions(duration_s=8))
    with open_editor(saved, browser=False) as editor, opened(browser, editor.address) as page:
        expect(page.locator("#screen")).to_be_hidden()
        expect(page.locator("h1")).to_have_text(saved.name)
        for typed, words in (("戻らない", SAID[5]), ("كنت", SAID[8]), ("onerror", SAID[7])):
            page.locator("#query").fill(typed)
            expect(page.locator("#matches .words")).to_have_text([words])
        assert page.locator("img, h1 b").count() == 0

        page.locator("#query").fill("lying about money")
        press(page, "Enter")
        page.locator("#hits > li").first.wait_for(timeout=120_000)  # The encoder is loaded.
        expect(page.locator("#hits > li").first).to_contain_text(SAID[4])

        page.get_by_role("tab", name="Transcript").click()
        line(page, "towels").click()
        line(page, "towels").click(modifiers=["Shift"])
        expect(page.locator("#script .current")).to_have_text([SAID[3]])
        press(page, " ", "l", "Enter")
        assert SAID[3] in [clip.text for clip in editor.cut.clips]
        click(page, "Export…")
        expect(page.locator('#formats [value=".otio"]')).to_be_disabled()
        click(page, "Close")
        export(page, ".txt", "Save beside the cut")
    assert SAID[3] in (job / "<b>paper-edit-1.txt").read_text(encoding="utf-8")


def test_the_export_dialog_is_legible_and_says_all_that_the_command_would(browser, job):
    with command(job / "ep01.cut") as address, opened(browser, address) as page:
        export(page, ".edl", "Save beside the cut")
        expect(page.locator("#exported")).to_contain_text("holds no runners-up")
        click(page, "Export…")
        names = page.locator("#formats b")
        expect(names.last).to_be_visible()
        overflowing = "all => all.filter(b => b.scrollWidth > b.clientWidth).map(b => b.innerText)"
        assert names.evaluate_all(overflowing) == []


def test_lines_found_in_several_episodes_say_which_they_are_from(browser, job):
    episodes = [job / "one.srt", job / "two.srt"]
    write_srt(episodes[0], LINES[:5])
    write_srt(episodes[1], LINES[5:])
    with open_editor(episodes, browser=False) as editor, opened(browser, editor.address) as page:
        page.locator("#query").fill("you")
        for said, episode in zip((SAID[0], SAID[6]), episodes, strict=True):
            expect(page.locator("#matches .line", has_text=said)).to_contain_text(episode.name)


def test_the_page_counts_timecode_as_the_timelines_do(browser, editor):
    rates = [Fraction(24000, 1001), Fraction(25), Fraction(30000, 1001), Fraction(60000, 1001)]
    starts = ["00:59:50:00", "23:59:00:00", "09:58:59;28", "00:00:00;00"]
    frames = [*range(1790, 1810), *range(3590, 3610), *range(0, 300_000, 97)]
    count = """async ([clock, frames]) => {
        const {timecode} = await import(new URL("page/timecode.js", location));
        return frames.map(frame => timecode(frame, clock));
    }"""
    with opened(browser, editor.address) as page:
        for clock in map(Clock.starting_at, starts, rates):
            rate, start = list(clock.rate.as_integer_ratio()), clock.start_frame
            given = {"rate": rate, "start": start, "dropFrame": clock.drop_frame}
            assert page.evaluate(count, [given, frames]) == list(map(clock.timecode, frames))
