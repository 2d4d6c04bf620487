"""What `batch` reports of a season."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from ...analysis.analyse import probe_with
from ...analysis.episode import AnalysisOptions
from ...analysis.sound.dialogue_tracks import with_dialogue
from ...edit.candidates.segment import Segment
from ...edit.cut import Clip
from ...edit.links.linking import linked_source
from ...edit.options import LinkOptions
from ...edit.usable.repeats import without_repeats
from ...export.timelines.spreadsheet import literal

_SEASON_CLIPS = 20
_COLUMNS = (
    *("episode", "status", "clips", "best_score", "best_at", "best_line", "error"),
    *("best_is_spoiler", "passed_over", "best_id"),
)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What became of one episode."""

    source: Path
    status: Literal["drafted", "no video", "failed"]
    frames: int | None = None
    moments: tuple[Segment, ...] = ()
    """The clips of its cut, best first."""
    timecodes: tuple[str, ...] = ()
    """Where each of them starts."""
    outputs: tuple[Path, ...] = ()
    """The files that are up to date."""
    error: str | None = None

    def to_json(self) -> dict[str, Any]:
        starts = zip(self.moments, self.timecodes, strict=True)
        return {
            "source": str(self.source),
            "status": self.status,
            "frames": self.frames,
            "moments": [{**moment.to_json(), "timecode": start} for moment, start in starts],
            "outputs": list(map(str, self.outputs)),
            "error": self.error,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Outcome":
        return cls(
            source=Path(fields["source"]),
            status=fields["status"],
            frames=fields["frames"],
            moments=tuple(map(Segment.from_json, fields["moments"])),
            timecodes=tuple(moment["timecode"] for moment in fields["moments"]),
            outputs=tuple(map(Path, fields["outputs"])),
        )


@dataclass(frozen=True, kw_only=True)
class PassedOver:
    """A media file in the folder that is neither an episode nor the subtitles used for one."""

    source: Path
    reason: str
    episode: Path | None
    """The one that it belongs to, as its promo or further subtitles."""

    def to_json(self) -> dict[str, Any]:
        return {name: value and str(value) for name, value in vars(self).items()}


@dataclass(frozen=True)
class Season:
    episodes: tuple[Outcome, ...]
    """In natural order."""
    passed_over: tuple[PassedOver, ...] = ()
    errors: tuple[str, ...] = ()
    """Why a summary or the season's best could not be written."""

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.episodes if outcome.status == "failed"]

    def to_json(self) -> dict[str, Any]:
        return {
            "episodes": [outcome.to_json() for outcome in self.episodes],
            "passed_over": [file.to_json() for file in self.passed_over],
            "errors": list(self.errors),
        }

    def json_bytes(self) -> bytes:
        return json.dumps(self.to_json(), indent=1).encode()

    def csv_bytes(self) -> bytes:
        table = io.StringIO()
        writer = csv.DictWriter(table, _COLUMNS)
        writer.writeheader()
        for row in self._rows():
            writer.writerow({column: literal(str(cell)) for column, cell in row.items()})
        return table.getvalue().encode("utf-8-sig", errors="replace")

    def _rows(self) -> Iterator[dict[str, object]]:
        """A file that was passed over is named in its episode's row, or else in one of its own."""
        unused = defaultdict(list)
        for file in self.passed_over:
            unused[file.episode].append((file.source.name, f"{file.source.name} ({file.reason})"))
        for outcome in self.episodes:
            yield {
                "episode": outcome.source.name,
                "status": outcome.status,
                "clips": len(outcome.moments),
                **(_best_cells(outcome) if outcome.moments else {}),
                "error": outcome.error or "",
                "passed_over": "; ".join(why for _, why in unused[outcome.source]),
            }
        for name, why in unused[None]:
            yield {"episode": name, "status": "passed over", "clips": 0, "passed_over": why}


def _best_cells(outcome: Outcome) -> dict[str, object]:
    best = outcome.moments[0]
    return {
        "best_score": f"{best.score:.3f}",
        "best_at": outcome.timecodes[0],
        "best_id": best.id,
        "best_line": best.text,
        "best_is_spoiler": "yes" if best.spoiler else "no",
    }


def best_moments(season: Season) -> list[tuple[Outcome, Segment]]:
    """The season's highest scores in story order, with no episode taking over."""
    drafted = [o for o in season.episodes if o.moments and o.status != "no video"]
    each = max(3, _SEASON_CLIPS // max(1, len(drafted)))
    found = [(m, number) for number, outcome in enumerate(drafted) for m in outcome.moments[:each]]
    found.sort(key=lambda pair: -pair[0].score)
    best = islice(without_repeats(found, lambda pair: pair[0].text), _SEASON_CLIPS)
    ranked = [(number, replace(m, rank=rank)) for rank, (m, number) in enumerate(best, 1)]
    ranked.sort(key=lambda pair: (pair[0], pair[1].span))
    return [(drafted[number], moment) for number, moment in ranked]


def best_clips(
    best: Sequence[tuple[Outcome, Segment]], link: LinkOptions, options: AnalysisOptions
) -> list[Clip]:
    """The moments in their files, with the same dialogue tracks as in their episodes' drafts."""
    sources = {}
    for path, frames in {outcome.source: outcome.frames for outcome, _ in best}.items():
        heard = with_dialogue(probe_with(path, options))
        sources[path] = linked_source(replace(heard, frames=frames or 1), link)
    return [moment.clip(sources[outcome.source]) for outcome, moment in best]
