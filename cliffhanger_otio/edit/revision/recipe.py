"""What a cut was made from, which a `.cut` keeps so that it can be revised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...analysis.analyse import CheckedInput
from ...analysis.episode import AnalysisOptions
from ...core.files import absolute
from ...media.folders.filmed import videos_of
from ...media.source import Source
from ...scoring.reader.excerpt import Excerpt
from ...scoring.reader.reading import Reading
from ..cut import Clip
from ..options import CutOptions, LinkOptions, RankOptions
from ..ranking import Ranking

if TYPE_CHECKING:
    from ...core.cut_file.schema import StoredFile


class KeptReading(NamedTuple):
    code: str
    """That of the brief, which changes with any word of the episode."""
    reading: Reading
    last_line: int
    """It names none later, counted from 1."""

    @classmethod
    def of(cls, ranking: Ranking) -> "KeptReading | None":
        cues, reading = ranking.episode.cues, ranking.reading
        return cls(Excerpt(cues, ()).code, reading, len(cues)) if reading else None


@dataclass(frozen=True, kw_only=True)
class Origin:
    """An episode of a cut."""

    path: Path
    """The file that is analysed."""
    source: Source
    """The file that its clips are linked to: the same one, or its master."""
    subtitles: Path | None = None
    reading: KeptReading | None = None
    stays_on_paper: bool = False
    """It is subtitles, which were chosen although their video was beside them."""

    @classmethod
    def of(cls, opened: CheckedInput, source: Source) -> "Origin":
        path = opened.path
        return cls(
            path=path,
            source=source,
            subtitles=next((absolute(file) for file in opened.files if file != path), None),
            stays_on_paper=opened.source is None and bool(videos_of(path)),
        )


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
        rankings: Sequence[Ranking],
        slot_s: float | None,
        cut: CutOptions,
        ranking: RankOptions,
        link: LinkOptions,
    ) -> "Recipe":
        """Of a draft. `sources` holds the file that each input's clips are linked to."""
        origins = tuple(
            replace(Origin.of(opened, source), reading=KeptReading.of(ranked))
            for opened, source, ranked in zip(inputs, sources, rankings, strict=True)
        )
        options = inputs[0].options
        return cls(
            origins=origins, slot_s=slot_s, cut=cut, ranking=ranking, link=link, options=options
        )
