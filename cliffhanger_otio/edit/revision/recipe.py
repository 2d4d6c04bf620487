"""What a cut was made from, which a `.cut` keeps so that it can be revised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...analysis.analyse import CheckedInput
from ...analysis.episode import AnalysisOptions
from ...media.source import Source
from ..cut import Clip
from ..options import CutOptions, LinkOptions, RankOptions

if TYPE_CHECKING:
    from ...core.cut_file.schema import StoredFile


@dataclass(frozen=True, kw_only=True)
class Origin:
    """An episode of a cut."""

    path: Path
    """The file that is analysed."""
    source: Source
    """The file that its clips are linked to: the same one, or its master."""
    subtitles: Path | None = None

    @classmethod
    def of(cls, opened: CheckedInput, source: Source) -> "Origin":
        return cls(path=opened.path, source=source, subtitles=subtitle_file_of(opened))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    origins: tuple[Origin, ...]
    slot_s: float | None = None
    """The length that it is to keep, with any end board."""
    cut: CutOptions = field(default_factory=CutOptions)
    ranking: RankOptions = field(default_factory=RankOptions)
    link: LinkOptions = field(default_factory=LinkOptions)
    options: AnalysisOptions = field(default_factory=AnalysisOptions)
    dropped: tuple[Clip, ...] = ()
    """As they were when revisions took them out."""
    identities: Mapping[Path, "StoredFile"] = field(default_factory=dict, repr=False)
    """Of the files of a cut that was opened, so that saving it blesses no later change to them."""

    @classmethod
    def of(
        cls,
        inputs: Sequence[CheckedInput],
        sources: Sequence[Source],
        *,
        slot_s: float | None,
        cut: CutOptions,
        ranking: RankOptions,
        link: LinkOptions,
    ) -> "Recipe":
        """Of a draft. `sources` holds the file that each input's clips are linked to."""
        origins = tuple(Origin.of(*pair) for pair in zip(inputs, sources, strict=True))
        options = inputs[0].options
        return cls(
            origins=origins, slot_s=slot_s, cut=cut, ranking=ranking, link=link, options=options
        )


def subtitle_file_of(opened: CheckedInput) -> Path | None:
    return next((path for path in opened.files if path != opened.path), None)
