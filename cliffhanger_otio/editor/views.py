"""The cut as the page reads it. Ends are exclusive, and a `record` is in timeline frames."""

from pathlib import Path
from typing import Any

from ..core.timecode import Clock, to_seconds
from ..edit.cut import Clip, Cut, Level, Music, Placed, has_picture
from ..export.render.picture import frame_size
from ..export.text import one_line
from .desk import Desk
from .library import library_key, offer_view
from .media import Medium, media_key, media_of
from .pieces import LONG_SIDE, MUSIC_PIECE_S, piece_frames, sound_piece_s

Json = dict[str, Any]


def cut_view(desk: Desk) -> Json:
    with desk.reading() as session:
        cut = session.cut
        is_on_paper = not all(map(has_picture, cut.sources))
        return {
            "version": desk.version,
            "library": library_key(session),
            "file": one_line(desk.path.name),
            "path": one_line(str(desk.path)),
            "canUndo": bool(desk.undoable),
            "canRedo": bool(desk.redoable),
            "media": {key: _medium(medium) for key, medium in media_of(session).items()},
            "clock": _clock(cut.clock),
            "size": None if is_on_paper else frame_size(cut.format.display_size, LONG_SIDE),
            "frames": cut.frames,
            "slotFrames": session.slot_frames,
            "slotSeconds": session.recipe.slot_s,
            "clips": list(map(_clip, cut.track)),
            "covers": [{"record": placed.record} for placed in cut.cover_track],
            "boards": [{"name": card.name, "record": record} for card, record in cut.card_track],
            "music": [_music(piece, cut) for piece in cut.music],
            "pictures": _pictures(cut),
            "sounds": _sounds(cut),
        }


def _clock(clock: Clock) -> Json:
    rate = clock.rate.as_integer_ratio()
    return {"rate": rate, "start": clock.start_frame, "dropFrame": clock.drop_frame}


def _medium(medium: Medium) -> Json:
    if isinstance(medium, Path):
        return {"pieceFrames": 1}
    name = one_line(medium.path.name)
    if isinstance(medium, Music):
        return {"name": name, "pieceSeconds": MUSIC_PIECE_S}
    return {
        "name": name,
        "clock": _clock(medium.clock),
        "frames": medium.frames,
        "size": frame_size(medium.display_size, LONG_SIDE) if has_picture(medium) else None,
        "pieceFrames": piece_frames(medium),
        "pieceSeconds": sound_piece_s(medium),
    }


def _clip(placed: Placed) -> Json:
    clip = placed.clip
    facts = {"role": clip.role, "locked": clip.locked, "isCovered": bool(clip.covers)}
    return {**offer_view(clip), **facts, "record": placed.record}


def _pictures(cut: Cut) -> list[Json]:
    """Topmost first."""
    runs = [
        {"media": media_key(p.clip.source), "start": p.clip.span.start, "record": p.record}
        | {"crops": _crops(p.clip)}
        for p in (*cut.cover_track, *cut.track, *cut.card_clips)
    ]
    cards = [
        {"media": card.still and media_key(card.still), "isStill": True, "title": card.name}
        | {"record": record}
        for card, record in cut.card_track
    ]
    return [*runs, *cards]


def _crops(clip: Clip) -> list[tuple[float, ...]] | None:
    """One for each of its frames."""
    if clip.framing is None:
        return None
    return [tuple(map(float, clip.framing.at(frame))) for frame in range(*clip.span)]


def _sounds(cut: Cut) -> list[Json]:
    dialogue = (
        {
            "media": media_key(placed.clip.source),
            "record": placed.record,
            "startSeconds": to_seconds(placed.clip.span.start, placed.clip.source.rate),
            "levels": [Level(0, placed.clip.gain_db)],
        }
        for placed in (*cut.track, *cut.card_clips)
    )
    return [*dialogue, *(_music(piece, cut) for piece in cut.music)]


def _music(piece: Music, cut: Cut) -> Json:
    return {
        "media": media_key(piece),
        "record": piece.record,
        "startSeconds": to_seconds(piece.start_frame, cut.format.rate),
        "levels": piece.levels or [Level(0, 0)],
    }
