"""The `.cut` file. `format_1.cut` and its media are frozen: never save them again."""

import json
import os
import shutil
import zipfile
from dataclasses import MISSING, fields, replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cliffhanger_otio import AnalysisOptions, CliffhangerError, InputError, RankOptions, Session
from cliffhanger_otio.core import cache
from cliffhanger_otio.core.cut_file import identity

FROZEN = Path(__file__).with_name("format_1.cut")


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    with zipfile.ZipFile(FROZEN.with_name("format_1_media.zip")) as media:
        media.extractall(folder)
    return Path(shutil.copy(FROZEN, folder))


def edited(frozen, edit):
    content = json.loads(frozen.read_bytes())
    edit(content)
    (path := frozen.with_name("edited.cut")).write_text(json.dumps(content))
    return path


def test_format_1_opens_with_all_its_decisions(frozen):
    session = Session(frozen)
    cut, recipe = session.cut, session.recipe
    hook, button = cut.clips
    assert (cut.name, cut.format.rate, cut.frames) == ("次回 promo", Fraction(30000, 1001), 90)
    assert (hook.id, hook.span, hook.role, hook.gain_db) == ("L1ab", (10, 50), "hook", -3.5)
    assert (hook.locked, button.locked, button.flags) == (True, False, ("strong language",))
    assert [(cover.picture.span, cover.offset) for cover in hook.covers] == [((100, 115), 20)]
    assert hook.framing.at(30).left == pytest.approx(0.25)
    assert (hook.source.path, hook.source.reel) == (frozen.parent / "masters/ep01.mov", "EP01")
    assert hook.source.link == r"S:\show\ep01.mov"
    assert [(card.frames, bool(card.still)) for card in cut.cards] == [(10, True), (10, False)]
    assert cut.music[0].levels == ((0, -6), (30, -18))
    assert (cut.delivery.burns_in_captions, cut.delivery.loudness_lufs) == (True, -23)
    assert [clip.id for clip in recipe.dropped + cut.runners_up] == ["F90cd", "F5ef"]
    assert (recipe.slot_s, recipe.ranking.skip, recipe.options.language) == (3, ("0-0.2",), "en")
    assert recipe.ranking.model == frozen.with_name("show.model")
    assert [topic.lines for topic in recipe.origins[0].reading.reading.spoilers] == [{1}]


def test_saving_loses_nothing_and_paths_follow_the_cut(frozen):
    session, elsewhere = Session(frozen), frozen.parent / "masters" / "again.cut"
    session.export([elsewhere, frozen.with_name("script.txt")], force=True)
    again = Session(elsewhere)
    assert again.cut == session.cut
    assert replace(again.recipe, identities={}) == replace(session.recipe, identities={})
    assert json.loads(elsewhere.read_bytes())["media"][0]["file"]["path"] == "../ep01.mp4"
    script = frozen.with_name("script.txt").read_text(encoding="utf-8")
    for part in ("1. L1ab  HOOK", "Who let you in?", "Under the picture", "END BOARD", "bed.wav"):
        assert part in script


def test_the_frozen_cut_uses_every_field_so_none_can_go_unsaved(frozen):
    session = Session(frozen)
    cut, recipe = session.cut, session.recipe
    clips = (*cut.clips, *cut.runners_up)
    kinds = [clips, cut.cards, cut.music, [cut.delivery], [recipe.ranking], [recipe.options]]
    unused = {
        (type(values[0]), field.name)
        for values in kinds
        for field in fields(values[0])
        if field.default is not MISSING
        and all(getattr(value, field.name) == field.default for value in values)
    }
    never = {(RankOptions, name) for name in ("reader", "reader_model", "reading")}
    assert unused == never | {(AnalysisOptions, "device"), (AnalysisOptions, "subtitles")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"\xff\x00\xfe", "cannot be read as a saved cut"),
        (b"[" * 200_000, "cannot be read as a saved cut"),
        (FROZEN.read_bytes()[:900], "cannot be read as a saved cut .*line"),
        (b'{"OTIO_SCHEMA": "Timeline.1"}', "not a saved cut"),
        (b'{"cliffhanger_cut": 2}', "a newer cliffhanger"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_named(tmp_path, content, message):
    (tmp_path / "a.cut").write_bytes(content)
    with pytest.raises(InputError, match=f"a.cut: .*{message}"):
        Session(tmp_path / "a.cut")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda cut: cut["clips"][0].update(lock=True), r"unknown field `lock`.*clips\[0\]"),
        (lambda cut: cut["clips"][0].update(frames=[50, 9999]), "is not inside it"),
        (lambda cut: cut["clips"][1].update(id="L1ab"), "Two clips share an id"),
        (lambda cut: cut["options"].update(reader="http://localhost:1"), "unknown field `reader`"),
        (lambda cut: cut["options"].update(mood="glum"), "--mood"),
    ],
)
def test_an_edit_by_hand_that_makes_no_sense_is_named(frozen, edit, message):
    with pytest.raises(InputError, match=f"edited.cut: cannot be read .*{message}"):
        Session(edited(frozen, edit))


def test_a_file_saved_by_a_text_editor_opens(frozen):
    text = frozen.read_text(encoding="utf-8").replace("\n", "\r\n")
    (path := frozen.with_name("notepad.cut")).write_bytes(text.encode("utf-8-sig"))
    assert Session(path).cut == Session(frozen).cut


def places_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places_in(value[key], (*path, key))


ODD = [None, True, -1, 0, 1, 10**8, 10**30, float("nan"), "", "\0", "1/0", "..", "\udcff", [], {}]


@settings(max_examples=150)
@given(st.sampled_from([*places_in(json.loads(FROZEN.read_bytes()))][1:]), st.sampled_from(ODD))
def test_any_value_anywhere_is_exported_or_refused(frozen, place, value):
    def edit(content):
        for key in place[:-1]:
            content = content[key]
        content[place[-1]] = value

    outputs = [frozen.with_name(f"odd{suffix}") for suffix in (".cut", ".txt", ".csv", ".otio")]
    try:
        Session(edited(frozen, edit)).export(outputs, force=True)
    except CliffhangerError as error:
        assert str(frozen.parent) in str(error)
    else:
        assert Session(outputs[0]).cut.clips


def test_a_master_too_large_to_hash_is_known_after_a_copy_and_not_after_a_patch(
    tmp_path, monkeypatch
):
    for module, name in ((identity, "_HASHED_WHOLE_BYTES"), (cache, "_HASHED_AT_ALL_BYTES")):
        monkeypatch.setattr(module, name, 5 * 10**6)
    content = bytearray(bytes(range(251)) * 80_000)
    (master := tmp_path / "master.mxf").write_bytes(content)
    stored = identity.describe(master, tmp_path)
    assert stored.identity == "samples:00034d96394987c6199a2649a2aa8735"
    os.utime(copy := Path(shutil.copy(master, tmp_path / "copy.mxf")), (1, 1))
    assert identity.is_same_file(stored, copy)
    second = len(content) // 3600
    content[10**7 : 10**7 + second] = bytes(second)
    copy.write_bytes(content)
    assert not identity.is_same_file(stored, copy)
