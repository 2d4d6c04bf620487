"""What is added to a cut once its clips are chosen: the end board, the music and the levels."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...analysis.music.given_beats import read_beats
from ...analysis.music.tune import Tune, listen_to
from ...core.errors import InputError
from ...core.files import PathLike, absolute
from ...core.omissions import briefly
from ...core.progress import log
from ...core.timecode import to_seconds
from ..cut import Cut, Delivery, Format, Music
from ..framing import Reframing, ShotsOf, one_shot
from ..links.linking import remapped, warn_if_not_remapped
from ..options import CutOptions, LinkOptions
from ..options.finishing import FinishOptions
from ..options.framing import NOTHING_TO_CORRECT, corrections
from .bed import Bed, lay
from .board import Board, open_board
from .delivery import RENDERED_ONLY, check_carried, delivery_of
from .levelling import brought_to, levelled, without_gains
from .levels import levels_of, levels_within

__all__ = ["FinishOptions", "Finishing", "check_carried", "check_finish", "unfinished"]

_PLAIN = Delivery()


@dataclass(frozen=True, kw_only=True)
class Finishing:
    """The options with their files checked and listened to. With none, it adds nothing.

    A `slot` is the whole timeline's frames, the board's included.
    """

    board: Board | None = None
    tune: Tune | None = None
    remapped_music: str | None = None
    reframing: Reframing = field(default_factory=Reframing)
    files: tuple[Path, ...] = ()
    """Those that it reads, which no output may replace."""
    delivery: Delivery = _PLAIN

    @classmethod
    def prepare(
        cls, options: FinishOptions, link: LinkOptions | None = None, earlier: Delivery = _PLAIN
    ) -> "Finishing":
        link = link or LinkOptions()
        board = open_board(options, link) if options.has_board else None
        music = None if options.music is None else absolute(options.music)
        for path in options.linked_files:
            warn_if_not_remapped(path, link)
        named = (music, options.beats, options.end_board_file, options.caption_font)
        return cls(
            delivery=delivery_of(options, earlier),
            board=board,
            tune=_listen(music, options.beats) if music else None,
            remapped_music=remapped(music, link) if music else None,
            reframing=Reframing(options.aspect, corrections(options.frame)),
            files=tuple(path for path in map(absolute, filter(None, named)) if path.is_file()),
        )

    def board_frames(self, shape: Format) -> int:
        """Raises InputError for a board that cannot be made, so call it before the long work."""
        return self.board.card(shape).frames if self.board else 0

    def room(self, slot: int, shape: Format) -> int:
        """The frames that are left for the clips. Raises InputError if there are none."""
        board = self.board_frames(shape)
        if board >= slot:
            timecode = shape.clock.timecode
            raise InputError(
                f"An end board of {timecode(board)} leaves no room in a slot of {timecode(slot)}. "
                "Shorten --end-board, or raise --duration, which includes it."
            )
        return slot - board

    def beats(self, slot: int, shape: Format) -> list[int]:
        """The timeline frames on which beats will fall. Empty with no music, or no pulse."""
        if self.tune is None:
            return []
        bed = lay(self.tune, slot, self.board_frames(shape), shape.rate)
        return bed.beats(self.tune, shape.rate)

    def apply(self, cut: Cut, slot: int | None = None, shots_of: ShotsOf = one_shot) -> Cut:
        """The cut with this board and this music, in place of any that it had.

        Give the `slot` whose `beats` the clips were fitted to: if they came out shorter, the
        music then keeps to those beats. Framing needs `shots_of`.
        """
        cut = self.reframing.apply(cut, shots_of)
        target_lufs = self.delivery.loudness_lufs
        if cut.delivery.loudness_lufs is not None:
            cut = without_gains(cut)
        cut = self._with_board(replace(unfinished(cut), delivery=self.delivery))
        if target_lufs is None:
            return self._with_music(cut, slot)
        return brought_to(target_lufs, self._with_music(levelled(cut), slot), self.tune)

    def _with_board(self, cut: Cut) -> Cut:
        return replace(cut, cards=(self.board.card(cut.format),)) if self.board else cut

    def _with_music(self, cut: Cut, slot: int | None) -> Cut:
        if self.tune is None:
            return cut
        tune, rate = self.tune, cut.format.rate
        board = self.board_frames(cut.format)
        bed = lay(tune, cut.frames, board, rate)
        if slot and cut.frames < slot and len(tune.pulse.beats_s):
            bed = lay(tune, slot, board, rate).cut_off(cut.frames, rate) or bed
        _tell_if_short(tune, bed, cut)
        levels = levels_of(bed, tune, cut)
        music = (
            Music(
                path=tune.file.path,
                remapped_path=self.remapped_music,
                channels=tune.file.channels,
                sample_rate=tune.file.sample_rate,
                samples=tune.samples,
                start_frame=start,
                record=record,
                levels=levels_within(levels, record),
                beats_s=tuple(tune.pulse.beats_s.tolist()),
            )
            for start, record in bed.parts
        )
        return replace(cut, music=tuple(music))


def _listen(music: Path, beats: PathLike | None) -> Tune:
    tune = listen_to(music, read_beats(beats))
    if beats is None and not len(tune.pulse.beats_s):
        message = "%s: has no steady pulse, so cuts are not snapped to beats. --beats can give one."
        log.warning(message, music.name)
    return tune


def _tell_if_short(tune: Tune, bed: Bed, cut: Cut) -> None:
    rate = cut.format.rate
    lengths = tune.file.path.name, tune.end_s - tune.start_s, to_seconds(cut.frames, rate)
    is_short = "%s: its %.1f s are shorter than the cut's %.1f s, so it "
    if len(bed.parts) > 1:
        joins = briefly(cut.clock.timecode(part.record.start) for part in bed.parts[1:])
        log.warning(is_short + "is looped on a bar, at %s.", *lengths, joins)
    elif bed.span.start:
        log.warning(
            is_short + "comes in late, at %s.", *lengths, cut.clock.timecode(bed.span.start)
        )


def unfinished(cut: Cut) -> Cut:
    """Without its board and music, so that its clips can change to any length."""
    return replace(cut, cards=(), music=())


def check_finish(finish: FinishOptions, cut: CutOptions, suffixes: Collection[str]) -> None:
    """Refuse what could have no effect. `suffixes` are the outputs', with `.jpg` for stills."""
    if finish.frame and finish.aspect is None:
        raise InputError(NOTHING_TO_CORRECT)
    check_carried(finish, suffixes)
    for option in finish.given:
        if (cut.is_selects and option not in RENDERED_ONLY) or cut.layout == "markers":
            raise InputError(f"{option} is for a cut. Leave out --handles and --layout.")
        if set(suffixes) == {".jpg"}:
            raise InputError(f"{option} has no effect on stills. Also write a timeline or an .mp4.")
