"""Writing a season's best moments and its summaries. One that fails stops no other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ... import export
from ...analysis.episode import AnalysisOptions
from ...core.cache import digest
from ...core.errors import CliffhangerError
from ...core.files import write_atomically
from ...core.progress import log
from ...edit.assembly.assemble import end_to_end
from ...edit.cut import Cut
from ...edit.options import LinkOptions
from .drafts import BEST, SUMMARY, Draft, warn_of_earlier_format
from .ledger import Ledger
from .season import Season, best_clips, best_moments


def write_best(
    season: Season,
    drafts: Sequence[Draft],
    output: Path,
    suffixes: Sequence[str],
    *,
    link: LinkOptions,
    options: AnalysisOptions,
    ledger: Ledger,
) -> Season:
    """Returns the season with the errors that this adds."""
    best, by_source = best_moments(season), {draft.outcome.source: draft for draft in drafts}

    @cache
    def cut() -> Cut:
        clips = best_clips(best, link, options)
        return end_to_end(BEST, clips, list(dict.fromkeys(clip.source for clip in clips)))

    def key(suffix: str) -> str:
        return digest([(by_source[o.source].key_of(suffix), moment) for o, moment in best])

    def write(path: Path) -> None:
        export.write(cut(), path)

    for suffix in (s for s in export.SUFFIXES if s not in export.SOUND_AND_CAPTIONS):
        path = output / f"{BEST}{suffix}"
        if suffix not in suffixes:
            if ledger.has_written(path) and not ledger.holds(path, key(suffix)):
                warn_of_earlier_format(path)
        elif best:
            season = _write(season, path, key(suffix), write, ledger)
        else:
            ledger.set_aside(path)
    return season


def write_summaries(season: Season, output: Path, ledger: Ledger) -> Season:
    """Returns the season with the errors that this adds. The JSON comes last, to list them."""
    for suffix, render in ((".csv", Season.csv_bytes), (".json", Season.json_bytes)):
        content = render(season)
        writer = partial(write_atomically, content=content)
        season = _write(season, output / f"{SUMMARY}{suffix}", digest(content), writer, ledger)
    return season


def _write(
    season: Season, path: Path, key: str, writer: Callable[[Path], None], ledger: Ledger
) -> Season:
    try:
        if not ledger.holds(path, key) and ledger.is_edited(path):
            log.warning("%s: changed since it was written, so it is not brought up to date.", path)
        else:
            ledger.write(path, key, writer)
    except CliffhangerError as error:
        ledger.set_aside(path)
        return replace(season, errors=(*season.errors, str(error)))
    return season
