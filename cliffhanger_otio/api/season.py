"""What `batch` reports of a season."""

import csv
import io
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from ..analysis.analyse import probe_with
from ..analysis.episode import AnalysisOptions
from ..edit.cut import Clip
from ..edit.linking import linked_source
from ..edit.options import LinkOptions
from ..edit.ranking import Segment
from ..edit.repeats import without_repeats
from ..export.spreadsheet import literal
from ..media.timecode import Span

_SEASON_CLIPS = 20


@dataclass(frozen=True, kw_only=True)
class Moment(Segment):
    timecode: str


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What became of one episode."""

    source: Path
    status: Literal["drafted", "no video", "failed"]
    frames: int | None = None
    moments: tuple[Moment, ...] = ()
    """The clips of its cut, best first."""
    outputs: tuple[Path, ...] = ()
    error: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "source": str(self.source),
            "moments": [
                {**moment.to_json(), "timecode": moment.timecode} for moment in self.moments
            ],
            "outputs": list(map(str, self.outputs)),
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Outcome":
        moments = (
            Moment(
                span=Span(moment["start_frame"], moment["end_frame"]),
                reasons=tuple(moment["reasons"]),
                **{name: moment[name] for name in ("rank", "score", "text", "timecode")},
            )
            for moment in fields["moments"]
        )
        return cls(
            source=Path(fields["source"]),
            status=fields["status"],
            frames=fields["frames"],
            moments=tuple(moments),
            outputs=tuple(map(Path, fields["outputs"])),
        )


@dataclass(frozen=True)
class Season:
    episodes: tuple[Outcome, ...]
    """In natural order."""

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.episodes if outcome.status == "failed"]

    def to_json(self) -> dict[str, Any]:
        return {"episodes": [outcome.to_json() for outcome in self.episodes]}

    def json_bytes(self) -> bytes:
        return json.dumps(self.to_json(), indent=1).encode()

    def csv_bytes(self) -> bytes:
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow(
            ["episode", "status", "clips", "best_score", "best_at", "best_line", "error"]
        )
        for outcome in self.episodes:
            best = [(f"{m.score:.3f}", m.timecode, literal(m.text)) for m in outcome.moments[:1]]
            name, error = literal(outcome.source.name), literal(outcome.error or "")
            cells = best[0] if best else ("", "", "")
            writer.writerow([name, outcome.status, len(outcome.moments), *cells, error])
        return table.getvalue().encode("utf-8-sig", errors="replace")


def best_clips(season: Season, link: LinkOptions, options: AnalysisOptions) -> list[Clip]:
    """The season's highest scores in story order, with no episode taking over."""
    drafted = [outcome for outcome in season.episodes if outcome.status == "drafted"]
    each = max(3, _SEASON_CLIPS // max(1, len(drafted)))
    found = [(m, number) for number, outcome in enumerate(drafted) for m in outcome.moments[:each]]
    found.sort(key=lambda pair: -pair[0].score)
    best = list(without_repeats(found, lambda pair: pair[0].text))[:_SEASON_CLIPS]
    sources = {}
    for number in {number for _, number in best}:
        source = probe_with(drafted[number].source, options)
        sources[number] = linked_source(replace(source, frames=drafted[number].frames or 1), link)
    ranked = [(number, replace(m, rank=rank)) for rank, (m, number) in enumerate(best, 1)]
    ranked.sort(key=lambda pair: (pair[0], pair[1].span))
    return [moment.clip(sources[number]) for number, moment in ranked]
