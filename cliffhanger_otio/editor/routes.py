"""What the page may ask. Every address begins with the token."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Flask, Response, abort, jsonify, request, send_from_directory

from ..core.errors import CliffhangerError
from ..edit.cut import Music, has_picture
from ..media.source import Source
from .changes import Offered, PageChange
from .desk import Desk, OutdatedError
from .exporting import export_beside, export_to_download, formats, hearing_notes
from .guard import Guard
from .library import library_view, marks_view, offer_view, search_view
from .media import Medium, media_of
from .pieces import Pieces
from .views import cut_view

T = TypeVar("T")

_PAGE = Path(__file__).with_name("page")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows takes these from its registry, where other programs put wrong ones."""
_BYTES = "application/octet-stream"


class _ChangeRequest(msgspec.Struct):
    version: str
    change: PageChange


class _ExportRequest(msgspec.Struct, rename="camel"):
    version: str
    suffix: str
    is_download: bool


def make_app(desk: Desk, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    guard.protect(app)
    for routes in (_page_routes(), _cut_routes(desk), _media_routes(desk)):
        app.register_blueprint(routes, url_prefix=f"/{guard.token}")

    @app.errorhandler(OutdatedError)
    def outdated(error: Exception) -> tuple[dict[str, Any], int]:
        return {"message": str(error), "cut": cut_view(desk)}, 409

    @app.errorhandler(CliffhangerError)
    @app.errorhandler(OSError)
    @app.errorhandler(msgspec.MsgspecError)
    def refused(error: Exception) -> tuple[dict[str, Any], int]:
        return {"message": str(error)}, 422

    return app


def _body(shape: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=shape)


def _page_routes() -> Blueprint:
    routes = Blueprint("page", __name__)

    @routes.get("/")
    def index() -> Response:
        return send_from_directory(_PAGE, "index.html", mimetype="text/html")

    @routes.get("/page/<name>")
    def part(name: str) -> Response:
        return send_from_directory(_PAGE, name, mimetype=_TYPES.get(Path(name).suffix, _BYTES))

    return routes


def _cut_routes(desk: Desk) -> Blueprint:
    routes = Blueprint("cut", __name__)

    @routes.get("/cut")
    def cut() -> Response:
        with desk.reading():
            return jsonify(None if request.args.get("known") == desk.version else cut_view(desk))

    @routes.get("/library")
    def library() -> Response:
        return jsonify(library_view(desk.copy()))

    @routes.get("/alternatives")
    def alternatives() -> Response:
        return jsonify(list(map(offer_view, desk.copy().alternatives(request.args["clip"]))))

    @routes.get("/search")
    def search() -> Response:
        return jsonify(search_view(desk.copy(), request.args["query"]))

    @routes.post("/offer")
    def offer() -> Response:
        return jsonify(marks_view(desk.copy(), _body(Offered)))

    @routes.post("/change")
    def change() -> Response:
        asked = _body(_ChangeRequest)
        with desk.reading():
            notes = desk.change(asked.change, asked.version)
            return jsonify(cut=cut_view(desk), notes=[note._asdict() for note in notes])

    @routes.get("/formats")
    def list_formats() -> Response:
        return jsonify(formats(desk.copy()))

    @routes.post("/export")
    def export() -> Response:
        asked = _body(_ExportRequest)
        session = desk.copy(asked.version)
        with hearing_notes() as notes:
            if asked.is_download:
                name, content = export_to_download(session, asked.suffix)
            else:
                name, content = str(export_beside(session, asked.suffix)), b""
        report = json.dumps({"name": name, "notes": notes})
        return Response(content, mimetype=_BYTES, headers={"Export-Report": report})

    return routes


def _media_routes(desk: Desk) -> Blueprint:
    routes, pieces = Blueprint("media", __name__), Pieces()

    def find(key: str) -> Medium:
        medium = media_of(desk.copy()).get(key)
        if medium is None or (isinstance(medium, Source) and not has_picture(medium)):
            abort(404)
        return medium

    @routes.get("/pictures/<key>/<int:number>")
    def pictures(key: str, number: int) -> Response:
        medium = find(key)
        jpegs = abort(404) if isinstance(medium, Music) else pieces.pictures(medium, number)
        lengths = json.dumps(list(map(len, jpegs)))
        return Response(b"".join(jpegs), mimetype=_BYTES, headers={"Picture-Lengths": lengths})

    @routes.get("/sound/<key>/<int:number>")
    def sound(key: str, number: int) -> Response:
        medium = find(key)
        samples = abort(404) if isinstance(medium, Path) else pieces.sound(medium, number)
        return Response(samples, mimetype=_BYTES)

    return routes
