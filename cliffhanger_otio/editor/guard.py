"""Who may ask, and what a browser may do with the answer."""

import secrets

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # No frame of an unreleased episode stays in the browser's folder.
}


class Guard:
    def __init__(self) -> None:
        self.token, self.port = secrets.token_urlsafe(24), 0
        self._ticket: str | None = None

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.token}/"

    def single_use_address(self) -> str:
        """For a browser's command line, which other users of the machine can read."""
        self._ticket = secrets.token_urlsafe(24)
        return f"http://{LOOPBACK}:{self.port}/{self._ticket}/"

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_restrict)

    def _admit(self) -> Response | None:
        host = request.headers.get("Host")
        is_local = host in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}")
        is_unnamed_read = request.origin is None and request.method in ("GET", "HEAD")
        if not (is_local and (is_unnamed_read or request.origin == f"http://{host}")):
            abort(403)
        given = request.path.split("/")[1].encode()
        if self._ticket and secrets.compare_digest(given, self._ticket.encode()):
            self._ticket = None
            return Response(status=303, headers={"Location": f"/{self.token}/"})
        if not secrets.compare_digest(given, self.token.encode()):
            abort(403, "Use the address that `cliffhanger edit` printed. It is new each time.")
        return None


def _restrict(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
