"""A loopback server that answers briefs as a language model would, or with a chosen fault."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STAR = "lighthouse"
"""The stand-in picks the lines that hold this word, the latest first."""


def shown_lines(brief):
    return {int(n): text for n, text in re.findall(r"(?m)^(\d+) (.*)", brief)}


def reply_to(brief, *, why="it is the lighthouse", spoilers="", storyline="The keeper"):
    """Made from the text alone, so a brief that was cut short gives a reply that shows it."""
    lines = shown_lines(brief)
    stars = [n for n, text in lines.items() if STAR in text] or [min(lines)]
    code, shown = re.search(r'"episode": "(.*?)", "shown": "(.*?)"', brief).groups()
    checks = ", ".join(re.findall(r"\(check word: (\w+)\)", brief))
    best = [
        {"from": n, "to": n, "grade": 90 - place, "kind": "threat", "speaker": "Ann", "why": why}
        for place, n in enumerate(reversed(stars))
    ]
    # One moment, so that its lines share a place far below the best, whatever else scores them.
    dull = list(lines)[-len(lines) // 7 :]
    fields = {
        "reading": {"episode": code, "shown": shown, "checks": checks},
        "storylines": [{"storyline": storyline, "lines": f"{min(lines)}-{min(lines) + 5}"}],
        "spoilers": [{"spoiler": "Who did it", "lines": spoilers}] * bool(spoilers),
        "best": best,
        "promo": {"opening": f"{stars[0]}", "build": "", "last": f"{stars[-1]}"},
        "more": [{"from": dull[0], "to": dull[-1], "grade": 5}],
    }
    return json.dumps(fields, indent=1, ensure_ascii=False)


def completion(text, *, tokens=None, finish="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    usage = {"usage": {"prompt_tokens": tokens}} if tokens else {}
    return 200, {"choices": [{**choice, "finish_reason": finish}], **usage}


def prompt_of(request):
    return request["messages"][0]["content"]


def faithful(request):
    return completion(reply_to(prompt_of(request)), tokens=len(prompt_of(request).split()))


@contextmanager
def serving(answer=faithful):
    """`answer` turns a request into a status, a body and any headers. The server lists requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            headers = {name.lower(): value for name, value in self.headers.items()}
            server.requests.append({**request, "headers": headers, "path": self.path})
            status, body, *extra = answer(server.requests[-1])
            content = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            usual = {"content-type": "application/json", "retry-after-ms": "1"}
            for name, value in {**usual, "content-length": len(content), **dict(*extra)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
    server.handle_error = lambda *_: None  # A client that has timed out is gone.
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
