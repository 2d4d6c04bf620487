"""Where each episode of a job gets its reading: a server, a named file, or a reply beside it."""

from dataclasses import dataclass
from pathlib import Path

from ..analysis.episode import Episode
from ..core.errors import InputError
from ..core.files import absolute, check_input
from ..core.progress import log
from ..edit.options import RankOptions
from ..edit.usable.material import skipped_frames
from ..scoring.reader.excerpt import Excerpt, whole_script, write_numbers
from ..scoring.reader.reading import Reading
from ..scoring.reader.saved import read_saved, reply_beside
from ..scoring.reader.server import Server


def unskipped_lines(episode: Episode, options: RankOptions) -> list[int]:
    skipped = skipped_frames(episode, options)
    return [line for line, span in enumerate(episode.cue_spans) if not skipped[span.slice].any()]


def excerpt_to_show(episode: Episode, options: RankOptions) -> Excerpt:
    """All that a language model may see."""
    script, early = whole_script(episode)
    return Excerpt(script, [early + line for line in unskipped_lines(episode, options)])


@dataclass(frozen=True)
class Readings:
    """An option beats a reply beside the episode, which beats the environment's server."""

    options: RankOptions
    server: Server | None

    @classmethod
    def of(cls, options: RankOptions) -> "Readings":
        if options.reading:
            check_input(absolute(options.reading))
        may_ask = options.use_reading and not options.reading
        return cls(options, Server.named(options.reader, options.reader_model) if may_ask else None)

    def saved_for(self, episode: Path) -> Path | None:
        if self.options.reading:
            return absolute(self.options.reading)
        names_a_server = self.options.reader or self.options.reader_model
        return reply_beside(episode) if self.options.use_reading and not names_a_server else None

    def __call__(self, episode: Episode) -> Reading | None:
        saved, wanted = self.saved_for(episode.path), unskipped_lines(episode, self.options)
        if saved:
            return _for_lines(read_saved(saved, episode), wanted, saved)
        if self.server and wanted:
            from ..scoring.reader.asking import ask

            shown = excerpt_to_show(episode, self.options)
            reading = ask(self.server, shown, episode.path)
            return reading.within(shown.lines, early=shown.lines[0] - wanted[0])
        if self.server:
            log.warning("%s: has no dialogue for the reader to read.", episode.path.name)
        return None


def check_something_was_read(options: RankOptions, episodes: list[Episode]) -> None:
    if options.reader and not any(unskipped_lines(one, options) for one in episodes):
        raise InputError(
            f"{episodes[0].path}: has no dialogue for --reader to read. "
            "Give subtitles, or leave it out."
        )


def _for_lines(reading: Reading, wanted: list[int], path: Path) -> Reading:
    if unread := set(wanted) - reading.lines:
        message = "%s: its brief left out lines %s, so those rank below all that it picks."
        log.warning(message, path.name, write_numbers(unread))
    return reading.within(wanted)
