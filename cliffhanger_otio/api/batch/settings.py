"""A key that changes whenever a setting of `batch` could change a draft."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from importlib.metadata import version
from os import PathLike, fspath
from pathlib import Path

from ...analysis.episode import AnalysisOptions
from ...core.cache import digest, file_identity
from ...core.files import absolute
from ...edit.finishing import FinishOptions
from ...edit.options import CutOptions, LinkOptions, RankOptions


@dataclass(frozen=True, kw_only=True)
class Settings:
    versions: tuple[CutOptions, ...]
    """One for each duration. They differ in nothing else."""
    ranking: RankOptions
    link: LinkOptions
    finish: FinishOptions
    options: AnalysisOptions

    @property
    def cut(self) -> CutOptions:
        return self.versions[0]

    def key(self, files: Sequence[Path], *others: object) -> str:
        """Every field counts as it is, unless it is named here. `files` count by their content."""
        ranking, link, finish = self.ranking, self.link, self.finish
        meant = replace(
            self,
            ranking=replace(
                ranking,
                model=ranking.model and file_identity(absolute(ranking.model)),
                genres=ranking.genres and file_identity(absolute(ranking.genres)),
                skip=_in_any_order(ranking.skip),
                include=_in_any_order(ranking.include),
                avoid=_in_any_order(ranking.avoid),
            ),
            link=replace(link, master=_full(link.master), remap=_in_any_order(link.remap)),
            finish=replace(
                finish,
                music=_full(finish.music),
                end_board_file=_full(finish.end_board_file),
                caption_font=_full(finish.caption_font),
            ),
            options=replace(self.options, device=AnalysisOptions.device),
        )
        contents = list(map(file_identity, files))
        return digest(version("cliffhanger-otio"), _plain(meant), contents, others)


def _full(path: str | PathLike[str] | None) -> Path | None:
    return absolute(path) if path else None


def _in_any_order(values: Iterable[str]) -> list[str]:
    return sorted(set(values))


def _plain(value: object) -> object:
    """The same for values that mean the same, such as 30 and 30.0."""
    if is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in fields(value) if f.compare}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, PathLike):
        return fspath(value)
    return float(value) if isinstance(value, int) else value
