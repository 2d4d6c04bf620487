"""The page's server, asked directly."""

import json
import queue
import shutil
import signal
import subprocess
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from support.commands import COMMAND, linux_only

from cliffhanger_otio import CutOptions, OutputError, Session, open_editor
from cliffhanger_otio.media.folders.companions import companions
from cliffhanger_otio.media.folders.filmed import videos_of


def ask(address, path="", body=None, **headers):
    """The status, headers and content. A body is posted as the page posts it."""
    parts = urlsplit(address)
    if body is not None:
        headers = {"Origin": f"http://{parts.netloc}", **headers}
    connection = HTTPConnection(parts.netloc)
    method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection.request(method, parts.path + path, data, {k: v for k, v in headers.items() if v})
    with connection.getresponse() as answer:
        content = answer.read()
    connection.close()
    is_json = answer.headers.get_content_type() == "application/json"
    return answer.status, answer.headers, json.loads(content) if is_json else content


def dropping(editor, place=0):
    cut = ask(editor.address, "cut")[2]
    return {
        "version": cut["version"],
        "change": {"kind": "drop", "clip": cut["clips"][place]["id"]},
    }


def test_it_answers_only_its_own_page_on_loopback(editor):
    address, saved, drop = editor.address, editor.path.read_bytes(), dropping(editor)
    port = urlsplit(address).port
    listening = (c.laddr for c in psutil.Process().net_connections() if c.status == "LISTEN")
    assert [ip for ip, number in listening if number == port] == ["127.0.0.1"]
    root = f"http://127.0.0.1:{port}/"
    refused = [
        *(ask(root, path) for path in ("", "cut", "wrong/cut", "%C3%A9/cut", "page/main.js")),
        ask(address, "cut", Host=f"other.example:{port}"),
        ask(address, "cut", Origin="http://other.example"),
        *(ask(address, "change", drop, Origin=o) for o in ("http://127.0.0.1:1", "null", None)),
    ]
    assert {status for status, _, _ in refused} == {403}
    assert editor.path.read_bytes() == saved
    status, headers, _ = ask(address)
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'none';")
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")


def test_it_serves_no_file_but_the_cuts_media(editor):
    (key,) = ask(editor.address, "cut")[2]["media"]
    assert ask(editor.address, f"pictures/{key}/0")[0] == 200
    for path in ("pictures/ep01.mov/0", "sound/0/0", "page/../routes.py", "page/..%2Froutes.py"):
        assert ask(editor.address, path)[0] == 404


def test_the_address_on_a_browsers_command_line_works_once(job, monkeypatch):
    launched = queue.Queue()
    monkeypatch.setattr(webbrowser, "open", launched.put)
    with open_editor(job / "ep01.cut") as editor:
        address = launched.get(timeout=30)
        assert ask(address)[1]["Location"] == urlsplit(editor.address).path
        assert ask(address)[0] == 403


def test_of_changes_made_at_once_to_one_version_just_one_is_taken(job, editor):
    clips = len(editor.cut.clips)
    with open_editor(job / "ep01.cut", browser=False) as second, ThreadPoolExecutor(4) as pool:
        tries = [(e.address, "change", dropping(e, n)) for e in (editor, second) for n in (0, 1)]
        statuses = sorted(status for status, _, _ in pool.map(lambda each: ask(*each), tries))
    assert statuses.count(200) == 1
    assert len(Session(editor.path).cut.clips) == clips - 1


def test_revise_cannot_overwrite_what_the_page_saved_after_it_opened(editor):
    session = Session(editor.path)
    session.lock(session.cut.clips[1].id)
    assert ask(editor.address, "change", dropping(editor))[0] == 200
    with pytest.raises(OutputError, match="something else has changed it"):
        session.save()


def test_a_change_that_cannot_be_made_or_saved_changes_nothing(job, editor):
    drop, before = dropping(editor), editor.cut
    clip = drop["change"]["clip"]
    for change, message in [
        ({"kind": "trim", "clip": clip, "start": 0, "end": 1000}, "ruled that out"),
        ({"kind": "trim", "clip": clip, "start": -1, "end": 9}, "Expected `int` >= 0"),
        ({"kind": "move", "clip": clip, "place": 99}, "no place 100"),
        ({"kind": "fit", "duration": 0}, "--duration"),
    ]:
        status, _, answer = ask(editor.address, "change", {**drop, "change": change})
        assert status == 422 and message in answer["message"]
    job.rename(job.with_name("unmounted"))
    assert ask(editor.address, "change", drop)[0] == 422
    job.with_name("unmounted").rename(job)
    assert editor.cut == before == Session(editor.path).cut


def test_an_episode_goes_on_from_its_cut_and_another_is_refused(job, editor, cli, caplog):
    ask(editor.address, "change", dropping(editor))
    with open_editor(job / "ep01.mov", cut=CutOptions(duration_s=5), browser=False) as again:
        assert again.cut == editor.cut
    assert "ep01.cut is as you left it" in caplog.text
    shutil.copy(job / "ep01.srt", job / "ep02.srt")
    for arguments, message in [
        ((job / "ep02.srt", "-o", job / "ep01.cut"), "was not cut from ep02.srt"),
        ((job / "ep01.cut", "--duration", 5), "those options shape a first draft"),
        ((job / "ep01.mov", "-o", job / "a.otio"), "end the name in .cut"),
        ((job / "ep01.cut", job / "ep01.mov"), "edited alone"),
        ((job / "missing.cut",), "no such file"),
        ((job / "ep01.cut", "--port", urlsplit(editor.address).port), "Leave out --port"),
    ]:
        result = cli("edit", *arguments, "--no-browser")
        assert result.code == 1 and message in result.err


@linux_only
def test_ctrl_c_ends_it_while_a_tab_is_connected(job):
    command = [*COMMAND, "edit", job / "ep01.cut", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(process.stdout.readline().strip())
            with closing(HTTPConnection(address.netloc)) as tab:
                tab.request("GET", address.path)
                assert b"<title>" in tab.getresponse().read()
                process.send_signal(signal.SIGINT)
                assert process.wait(timeout=30) in (130, -signal.SIGINT)
        finally:
            process.kill()


def test_every_format_is_written_beside_the_cut_and_passes_for_no_companion(job, editor):
    before, version = companions(job / "ep01.mov"), dropping(editor)["version"]
    for suffix in (each["suffix"] for each in ask(editor.address, "formats")[2]):
        asked = {"version": version, "suffix": suffix, "isDownload": False}
        assert ask(editor.address, "export", asked)[0] == 200
        assert (job / f"ep01-edit-1{suffix}").stat().st_size
    assert companions(job / "ep01.mov") == before
    assert videos_of(job / "ep01.srt") == [job / "ep01.mov"]
