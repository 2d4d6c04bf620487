"""Serving the page, to this machine alone."""

import threading
import webbrowser
from pathlib import Path
from typing import Any, Self

from waitress import create_server, wasyncore

from ..analysis.episode import AnalysisOptions
from ..api.edit import open_cut
from ..api.rank import Paths
from ..core.errors import InputError
from ..core.files import PathLike
from ..edit.cut import Cut
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.options.finishing import FinishOptions
from .desk import Desk
from .guard import LOOPBACK, Guard
from .routes import make_app

_THREADS = 16
"""More than two tabs' connections, so that a change never queues behind pictures."""
_LARGEST_REQUEST_BYTES = 64_000
_UNSPOOLED_ANSWER_BYTES = 32_000_000
_WAKE_EVERY_S = 0.5
"""On Windows, Ctrl-C does not interrupt a wait."""


class Editor:
    """A page that is being served. Leaving a `with` block closes it."""

    def __init__(self, desk: Desk, port: int = 0) -> None:
        self._desk, self._guard = desk, Guard()
        self._sockets: dict[int, Any] = {}
        try:
            self._server = create_server(
                make_app(desk, self._guard),
                map=self._sockets,
                host=LOOPBACK,
                port=port,
                threads=_THREADS,
                max_request_body_size=_LARGEST_REQUEST_BYTES,
                outbuf_overflow=_UNSPOOLED_ANSWER_BYTES,
            )
        except OSError as error:
            wasyncore.close_all(self._sockets)
            raise InputError(f"Port {port}: {error.strerror}. Leave out --port.") from error
        self._guard.port = int(self._server.effective_port)
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    @property
    def address(self) -> str:
        """Whoever has it, on this machine, can watch the episode and change the cut."""
        return self._guard.address

    @property
    def path(self) -> Path:
        return self._desk.path

    @property
    def cut(self) -> Cut:
        with self._desk.reading() as session:
            return session.cut

    def show(self) -> None:
        """Open it in the usual browser. One that runs in the terminal would not return."""
        address = self._guard.single_use_address()
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def wait(self) -> None:
        """Until Ctrl-C, or until another thread closes it."""
        while self._thread.is_alive():
            self._thread.join(_WAKE_EVERY_S)

    def close(self) -> None:
        if self._sockets:
            self._server.task_dispatcher.shutdown(timeout=1)
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_editor(
    named: Paths,
    saved: PathLike | None = None,
    *,
    cut: CutOptions | None = None,
    ranking: RankOptions | None = None,
    link: LinkOptions | None = None,
    finish: FinishOptions | None = None,
    options: AnalysisOptions | None = None,
    media: Paths = (),
    browser: bool = True,
    port: int = 0,
) -> Editor:
    """Serve the page for a `.cut`, or for some episodes, whose cut is kept in `saved`.

    That is NAME.cut beside the first by default. If it is not there yet, it is drafted.
    """
    session = open_cut(
        named,
        saved,
        cut=cut or CutOptions(),
        ranking=ranking or RankOptions(),
        link=link or LinkOptions(),
        finish=finish or FinishOptions(),
        options=options or AnalysisOptions(),
        media=media,
    )
    editor = Editor(Desk(session), port)
    if browser:
        editor.show()
    return editor
