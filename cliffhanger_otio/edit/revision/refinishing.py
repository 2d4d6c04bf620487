"""The finishing that a cut has, ready to be laid again, with whatever is asked for in its place."""

from dataclasses import replace
from typing import Any

from ...analysis.music.tune import Tune, listen_to
from ...core.timecode import nominal
from ..cut import Cut, Music
from ..finishing import Finishing, FinishOptions
from ..finishing.board import Board
from ..framing import Reframing
from ..options import LinkOptions


def finishing_of(cut: Cut) -> Finishing:
    return Finishing(
        board=_board_of(cut),
        reframing=Reframing(cut.format.aspect),
        delivery=cut.delivery,
        **_music_of(cut),
    )


def refinishing(cut: Cut, options: FinishOptions, link: LinkOptions) -> Finishing:
    """A board keeps what the options leave unsaid, and one of no length is taken off."""
    board, length = _board_of(cut), options.end_board
    if length is not None and not str(length).strip("0:;.s "):
        board, options = None, replace(options, end_board=None, end_board_name=None)
    elif board and options.end_board_file is None and options.has_board:
        board = replace(board, length=length, name=options.end_board_name or board.name)
        options = replace(options, end_board=None, end_board_name=None)
    elif board and options.has_board and length is None:
        options = replace(options, end_board=board.length)
    options = replace(options, aspect=options.aspect or cut.format.aspect)
    asked = Finishing.prepare(options, link, cut.delivery)
    return replace(asked, board=asked.board or board, **({} if asked.tune else _music_of(cut)))


def _board_of(cut: Cut) -> Board | None:
    if not cut.cards:
        return None
    card, length_s = cut.cards[-1], cut.cards[-1].frames / nominal(cut.format.rate)
    video = card.clip.source if card.clip else None
    return Board(
        name=card.name,
        length=length_s,
        still=card.still,
        remapped_still=card.remapped_path,
        video=video,
    )


def _music_of(cut: Cut) -> dict[str, Any]:
    """As fields of a `Finishing`."""
    if not cut.music:
        return {}
    return {"tune": _tune_of(cut.music[0]), "remapped_music": cut.music[0].remapped_path}


def _tune_of(music: Music) -> Tune:
    """With the beats that the cut has."""
    return listen_to(music.path, music.beats_s)
