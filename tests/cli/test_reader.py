"""Reading an episode through the commands, with a stand-in for the server."""

import csv
import json
import os
import threading
from itertools import count

import pytest
from support.stand_in_reader import (
    STAR,
    completion,
    faithful,
    prompt_of,
    reply_to,
    serving,
    shown_lines,
)
from support.synthetic import numbered_video, write_srt

from cliffhanger_otio import brief
from cliffhanger_otio.scoring.model import load_model

KEY = "sk-a-secret-that-must-stay-put"
STARS = (10, 50, 90, 130)
_THINGS = ("milk", "bus", "rain", "post", "tea", "shop", "dog", "coat", "door", "lamp", "soup")


def script(path, *, lines=160, salt=""):
    """The stand-in's picks are dull, and one line is what the built-in model would choose."""
    texts = [f"We have {n} bits of {_THINGS[n % 11]} here{salt}." for n in range(lines)]
    for n in STARS[: lines // 40]:
        texts[n] = f"The {STAR} is about {n} metres away{salt}."
    texts[20] = "If he finds out what we did, we are both dead!"
    return write_srt(path, [(4 * n, 4 * n + 2, text) for n, text in enumerate(texts)])


@pytest.fixture
def episode(tmp_path):
    return script(tmp_path / "ep01.srt")


@pytest.fixture
def ask(cli, episode):
    """Each call names a model of its own, so that none finds another's answer in the cache."""
    names = (f"model-{episode.parent.name}-{n}" for n in count())

    def run(server, *options, model=None):
        reader = ("--reader", server.url, "--reader-model", model or next(names))
        return cli("rank", episode, "--json", *reader, *options)

    return run


def top_lines(result, number=4):
    assert result.code == 0, result.err
    scores = [cue["score"] for cue in json.loads(result.out)["cues"]]
    return sorted(sorted(range(len(scores)), key=lambda n: -scores[n])[:number])


def test_without_a_reader_rank_says_that_one_would_help(cli, episode):
    result = cli("rank", episode, "--json")
    assert top_lines(result, 1) == [20]
    assert json.loads(result.out)["reading"] is None
    assert result.err.count("--reader") == 1


def test_the_reading_leads_and_is_asked_for_once(ask, tmp_path):
    with serving() as server:
        first, second = ask(server, model="once"), ask(server, "--top", 3, model="once")
    assert top_lines(first) == top_lines(second) == list(STARS)
    assert json.loads(first.out)["segments"][0]["reasons"] == [
        "threat by Ann",
        "it is the lighthouse",
    ]
    [request] = server.requests
    assert f"sending 160 lines of dialogue to {server.url}" in first.err
    assert "sending" not in second.err
    assert "ep01" not in json.dumps(request)
    assert tmp_path.name not in prompt_of(request)
    assert request.keys().isdisjoint({"temperature", "seed", "max_tokens"})


def test_a_pasted_brief_gives_the_same_ranking_as_a_server(cli, ask, episode, tmp_path):
    with serving() as server:
        asked = ask(server)
    assert "ep01.reading.txt" in cli("brief", episode, "-o", tmp_path / "brief.txt").out
    pasted = (tmp_path / "brief.txt").read_text("utf-8")
    assert pasted == prompt_of(server.requests[0])
    (tmp_path / "ep01.reading.txt").write_text(f"Here you are:\n```\n{reply_to(pasted)}\n```")
    assert cli("rank", episode, "--json").out == asked.out
    assert top_lines(cli("rank", episode, "--json", "--no-reading"), 1) == [20]
    assert "The keeper" in cli("rank", episode).out
    script(episode, salt=", dear")
    stale = cli("rank", episode)
    assert (stale.code, "since changed" in stale.err) == (1, True)


def test_storylines_and_spoilers_steer_the_ranking(cli, episode, tmp_path):
    reply = tmp_path / "answer.txt"
    reply.write_text(reply_to(brief(episode), spoilers="50-52"))

    def segments(*options):
        return json.loads(cli("rank", episode, "--json", "--reading", reply, *options).out)[
            "segments"
        ]

    assert [s["start_frame"] // 100 for s in segments("--top", 4) if s["spoiler"]] in ([49], [50])
    assert not any(segment["spoiler"] for segment in segments("--spoiler-guard", 0))
    assert segments("--about", "the KEEPER")[0]["start_frame"] < 6 * 100


def test_skipped_lines_are_not_sent_and_leave_no_trace(cli, ask, episode, tmp_path):
    with serving() as server:
        result = ask(server, "--skip", "199-221")
    assert set(range(1, 161)) - shown_lines(prompt_of(server.requests[0])).keys() == {
        *range(51, 57)
    }
    assert top_lines(result, 3) == [10, 90, 130]
    (tmp_path / "ep01.reading.txt").write_text(reply_to(brief(episode), spoilers="50-58"))
    ranking = json.loads(
        cli("rank", episode, "--json", "--skip", "519-523", "--skip", "199-203").out
    )
    assert [bite["part"] for bite in ranking["reading"]["promo"]] == ["opening"]
    assert "Who did it" not in json.dumps(ranking)


def cutting(room, *, keeps, counts):
    """A server that drops what does not fit its context, and says nothing."""

    def answer(request):
        words = prompt_of(request).split(" ")
        head = int(room * keeps)
        seen = words if len(words) <= room else words[:head] + words[head - room :]
        return completion(reply_to(" ".join(seen)), tokens=counts(seen, words))

    return answer


def refusing(request):
    if len(shown_lines(prompt_of(request))) > 60:
        return 400, {"error": {"message": "request exceeds the available context size"}}
    return faithful(request)


def running_out(request):
    reply = reply_to(prompt_of(request))
    is_long = len(shown_lines(prompt_of(request))) > 100
    return completion(reply[:400], finish="length") if is_long else completion(reply)


SHORT_CONTEXTS = {
    "cuts the start": cutting(1200, keeps=0, counts=lambda seen, _: len(seen)),
    "cuts the middle": cutting(1200, keeps=0.3, counts=lambda seen, _: len(seen)),
    "cuts and counts nothing": cutting(1200, keeps=0, counts=lambda *_: None),
    "cuts and counts all": cutting(1200, keeps=0, counts=lambda _, sent: len(sent)),
    "refuses": refusing,
    "has no room to answer": running_out,
}


@pytest.mark.parametrize("kind", SHORT_CONTEXTS)
def test_a_short_context_is_read_in_parts(ask, kind):
    with serving(SHORT_CONTEXTS[kind]) as server:
        result = ask(server)
    assert top_lines(result) == list(STARS)
    assert "parts to fit its context" in result.err
    assert [topic["name"] for topic in json.loads(result.out)["reading"]["storylines"]] == [
        "The keeper"
    ]


def test_a_model_that_fails_the_check_words_is_believed_on_the_servers_count(ask):
    def forgetful(request):
        prompt = prompt_of(request)
        return completion(reply_to(prompt.replace("check word:", "")), tokens=len(prompt.split()))

    with serving(forgetful) as server:
        result = ask(server)
    assert top_lines(result) == list(STARS)
    assert "parts" not in result.err


@pytest.mark.parametrize("status", [429, 500, 400])
def test_a_passing_fault_is_tried_again(ask, status):
    """A 400 is how some servers refuse a schema."""
    calls = count()
    with serving(lambda r: faithful(r) if next(calls) else (status, {"error": "no"})) as server:
        assert top_lines(ask(server)) == list(STARS)
    assert ["response_format" in request for request in server.requests] == [True, status != 400]


FAULTS = {
    "429": (lambda _: (429, {"error": {"message": "too many tokens"}}), "429 (too many tokens)"),
    "500": (lambda _: (500, "\x1b[2Jbroken"), "answered 500"),
    "401": (lambda r: (401, {"error": {"message": r["headers"]["authorization"]}}), "READER_KEY"),
    "a web page": (lambda _: (200, "<html>Hello</html>"), "OpenAI-compatible"),
    "no credit": (lambda _: (200, {"error": {"message": "No credit"}}), "(No credit)"),
    "a filter": (lambda _: completion("", finish="content_filter"), "content filter"),
    "no choices": (lambda _: (200, {"choices": []}), "OpenAI-compatible"),
    "nonsense": (lambda _: completion("Bananas are yellow."), "no graded lines"),
    "strays": (
        lambda r: completion(reply_to(prompt_of(r)).replace('"to": ', '"to": 9000')),
        "lines that are not in the brief",
    ),
    "no room at all": (lambda _: (413, {}), "cannot read and answer even"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_reader_that_fails_fails_the_command(ask, monkeypatch, fault):
    monkeypatch.setenv("CLIFFHANGER_READER_KEY", KEY)
    answer, cause = FAULTS[fault]
    with serving(answer) as server:
        result = ask(server)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err.splitlines()[-1]
    assert KEY not in result.err
    assert "\x1b" not in result.err


def test_a_stall_times_out_once(ask, monkeypatch):
    monkeypatch.setenv("CLIFFHANGER_READER_TIMEOUT", "0.5")
    released = threading.Event()
    with serving(lambda request: released.wait(60) and faithful(request)) as server:
        result = ask(server)
        released.set()
    assert (result.code, "no answer in 0.5 s" in result.err) == (1, True)
    assert len(server.requests) == 1


def test_the_dialogue_goes_only_where_it_was_sent(ask, monkeypatch):
    with serving() as other, serving(lambda _: (307, {}, {"location": other.url})) as server:
        for name in ("HTTP_PROXY", "http_proxy", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, other.url)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, "for-another-program")
        result = ask(server)
    assert (result.code, "Redirects are not followed" in result.err) == (1, True)
    assert not other.requests
    assert "for-another-program" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--reader", "localhost:1"), "needs a model"),
        (("--reader", "localhost:1", "--reader-model", "m"), "server's address"),
        (("--reader", f"http://me:{KEY}@localhost:1", "--reader-model", "m"), "no password"),
        (("--reader-model", "m"), "needs its server"),
        (("--reading", "gone.txt"), "no such file"),
        (("--reading", "a.txt", "--no-reading"), "only one of"),
    ],
)
def test_mistaken_options_are_refused(cli, episode, options, cause):
    result = cli("rank", episode, *options)
    assert (result.code, cause in result.err, KEY in result.err) == (1, True, False)


def test_batch_reads_each_episode_once_and_stores_no_key(cli, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    for n in (1, 2):
        script(tmp_path / f"in/ep{n}.srt", lines=40, salt=f" in week {n}" * n)

    def echoing(request):
        return completion(reply_to(prompt_of(request), why=request["headers"]["authorization"]))

    with serving(echoing) as server:
        settings = {"": server.url, "_MODEL": "for-batch", "_KEY": KEY}
        for suffix, value in settings.items():
            monkeypatch.setenv(f"CLIFFHANGER_READER{suffix}", value)
        for extra in ((), ("--force",)):
            result = cli("batch", tmp_path / "in", "-o", tmp_path / "out", "--json", *extra)
    assert [r["headers"]["authorization"] for r in server.requests] == [f"Bearer {KEY}"] * 2
    assert all(STAR in one["moments"][0]["text"] for one in json.loads(result.out)["episodes"])
    files = [
        *(tmp_path / "out").rglob("*"),
        *tmp_path.joinpath(os.environ["CLIFFHANGER_CACHE"]).glob("reading-*"),
    ]
    assert not any(KEY.encode() in path.read_bytes() for path in files if path.is_file())


def test_a_models_words_stay_text_in_every_output(cli, tmp_path):
    video = numbered_video(tmp_path / "ep01.mp4", 250)
    write_srt(tmp_path / "ep01.srt", [(1, 3, f"Go to the {STAR}."), (5, 7, "No, I will not.")])
    hostile = "<script>alert(1)</script>\r\n002  AX V C \x1b[2J[red]"
    reply = reply_to(brief(video), why=hostile).replace('"threat"', '"=cmd()"')
    (tmp_path / "ep01.reading.txt").write_text(reply)
    outputs = [tmp_path / f"cut.{suffix}" for suffix in ("html", "xml", "edl", "csv")]
    result = cli("draft", video, "--top", 1, *(part for path in outputs for part in ("-o", path)))
    page, xml, edl, table = (path.read_text("utf-8-sig") for path in outputs)
    assert ("\x1b" in result.out, "[red]" in result.out) == (False, True)
    assert all("&lt;script&gt;" in text and "<script>alert" not in text for text in (page, xml))
    assert not [row for row in edl.splitlines() if row.startswith("002")]
    assert next(csv.DictReader(table.splitlines()))["reasons"].startswith("'=cmd()")


def test_learn_weighs_a_reading_by_how_well_it_foretold_the_picks(cli, tmp_path):
    def weight(name, picked_lines):
        (folder := tmp_path / name).mkdir()
        for n in range(1, 5):
            path = script(folder / f"ep{n}.srt", salt=f" in week {n}" * n)
            (folder / f"ep{n}.reading.txt").write_text(reply_to(brief(path)))
            rows = "".join(f"{4 * line},{4 * line + 2}\n" for line in picked_lines)
            (folder / f"ep{n}.picks.csv").write_text(f"start_s,end_s\n{rows}")
        assert cli("learn", folder, "-o", folder / "show.model").code == 0
        weights = load_model(folder / "show.model").weights
        return weights["reading"] / sum(weights.values())

    assert weight("right", STARS) > weight("wrong", [line + 2 for line in STARS])
