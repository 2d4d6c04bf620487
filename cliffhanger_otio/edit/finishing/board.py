"""The end board: a placeholder, a still or a clip."""

from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from ...analysis.sound.dialogue_tracks import with_dialogue
from ...core.errors import InputError
from ...core.files import absolute, check_input
from ...core.timecode import Span, frames_at
from ...media.container import MAX_PIXELS, STILL_FORMATS, open_media
from ...media.probe import probe
from ...media.source import Source
from ..cut import Card, Clip, Format
from ..links.linking import remapped
from ..options import LinkOptions
from ..options.durations import Duration
from ..options.finishing import FinishOptions

_PLACEHOLDER_NAME = "End board"
_SHORTEST_S, _LONGEST_S = 0.5, 60
_REMEDY = f"Give {_SHORTEST_S} to {_LONGEST_S} seconds, or a timecode at the cut's rate."


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    length: float | str | None
    still: Path | None = None
    remapped_still: str | None = None
    video: Source | None = None

    def card(self, shape: Format) -> Card:
        """Raises InputError for a length that does not suit this rate, or the clip."""
        if self.video is None:
            frames, link = self._frames(shape), self.remapped_still
            return Card(name=self.name, frames=frames, still=self.still, remapped_path=link)
        video = self.video
        has = frames_at(video.frames, video.rate, shape.rate)
        frames = has if self.length is None else self._frames(shape)
        if frames > has:
            raise InputError(
                f"{video.path}: has {has} frames, and the end board takes {frames}. "
                f"Give --end-board {shape.clock.timecode(has)} or less, or a longer clip."
            )
        span = Span(0, min(video.frames, -(-frames * video.rate // shape.rate)))
        return Card(name=self.name, frames=frames, clip=Clip(source=video, span=span))

    def _frames(self, shape: Format) -> int:
        length_s = self.length or 0
        if isinstance(length_s, str):
            try:
                length_s = Duration.of(length_s).seconds_at(shape.rate)
            except InputError as error:
                raise InputError(f"--end-board is {self.length}. {_REMEDY}") from error
        if not _SHORTEST_S <= length_s <= _LONGEST_S:
            raise InputError(f"--end-board is {self.length}. {_REMEDY}")
        return shape.clock.frames_in(length_s)


def open_board(options: FinishOptions, link: LinkOptions) -> Board:
    path = None if options.end_board_file is None else absolute(options.end_board_file)
    name = options.end_board_name or (path.stem if path else _PLACEHOLDER_NAME)
    board = Board(name=name, length=options.end_board)
    if path is None:
        return board
    if not _is_still(path):
        return replace(board, video=replace(_video(path), remapped_path=remapped(path, link)))
    if options.end_board is None:
        raise InputError(f"{path}: a still has no length. Add --end-board with its seconds.")
    return replace(board, still=path, remapped_still=remapped(path, link))


def _video(path: Path) -> Source:
    try:
        with open_media(path):
            pass
    except InputError as error:
        raise InputError(
            f"{path}: is neither a still nor a clip. Give a PNG, JPEG or TIFF, or a MOV or MP4."
        ) from error
    return with_dialogue(probe(path))


def _is_still(path: Path) -> bool:
    check_input(path)
    try:
        with Image.open(path, formats=STILL_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.load()
    except UnidentifiedImageError:
        return False
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{path}: this still is damaged, or over the limit of 8192x4352 pixels. "
            "Export it again, at the size of the picture."
        ) from error
    return True
