"""The clips that `--keep` and `--drop` name, by id or by rank."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.errors import InputError
from ...core.timecode import Span
from ..candidates.segment import Segment
from ..ids import ID_PATTERN, episodes_with, place_of
from ..options import CutOptions
from ..ranking import Ranking

_NAME = re.compile(rf"(?:(\d{{1,6}}):)?#?(?:(\d{{1,6}})|({ID_PATTERN}))")


class Name(NamedTuple):
    """A clip as the editor typed it."""

    said: str
    """With its option, for messages."""
    episode: int | None
    """Its episode's place among the inputs, from 0, if that was given."""
    rank_or_id: int | str


@dataclass(frozen=True)
class Steered:
    """An episode's ranking, which has a candidate for each kept id, and what was named in it."""

    ranking: Ranking
    kept: list[Segment]
    dropped: list[Segment]
    ruled_out: list[Span]
    """The frames of all that was dropped, whether a candidate held it or not."""


def parse_names(typed: Sequence[int | str], episodes: int, option: str) -> list[Name]:
    names = []
    for text in (part for item in typed for part in re.split(r"[,\s]+", str(item)) if part):
        match = _NAME.fullmatch(text)
        is_vague = match and match[2] and not match[1] and episodes > 1
        if not match or is_vague or not 1 <= int(match[1] or 1) <= episodes:
            example = "3" if episodes == 1 else f"{episodes}:3, for rank 3 of input {episodes}"
            raise InputError(
                f"{option} {text}: this names no clip. "
                f"Give an id such as L12kq, or a rank such as {example}."
            )
        episode = int(match[1]) - 1 if match[1] else None
        names.append(Name(f"{option} {text}", episode, match[3] or int(match[2])))
    return names


def steer(rankings: Sequence[Ranking], options: CutOptions) -> list[Steered]:
    keep, drop = (
        [(_episode_of(name, rankings), name) for name in parse_names(typed, len(rankings), option)]
        for option, typed in (("--keep", options.keep), ("--drop", options.drop))
    )
    return [
        _steered(ranking, *([name for n, name in names if n == number] for names in (keep, drop)))
        for number, ranking in enumerate(rankings)
    ]


def _episode_of(name: Name, rankings: Sequence[Ranking]) -> int:
    number, wanted = name.episode or 0, name.rank_or_id
    path, count = rankings[number].episode.path, len(rankings[number].candidates)
    if isinstance(wanted, int):
        if not 1 <= wanted <= count:
            raise InputError(
                f"{path}: there is no rank {wanted} for {name.said}. Choose from 1 to {count}."
            )
        return number
    fitting = episodes_with(wanted, [ranking.episode for ranking in rankings])
    fitting = [n for n in fitting if name.episode in (None, n)]
    if not fitting:
        where = "these episodes" if name.episode is None and len(rankings) > 1 else path.name
        raise InputError(
            f"{name.said}: this id is not from {where}, or the subtitles or the picture have "
            "changed. Take one from `rank` or `find`."
        )
    if len(fitting) > 1:
        choices = " or ".join(f"{n + 1}:{wanted}" for n in fitting)
        raise InputError(f"{name.said}: this id fits several episodes. Give {choices}.")
    return fitting[0]


def _steered(ranking: Ranking, keep: Sequence[Name], drop: Sequence[Name]) -> Steered:
    dropped = [segment for name in drop if (segment := ranking.named(name.rank_or_id))]
    unheld = (str(name.rank_or_id) for name in drop if not ranking.named(name.rank_or_id))
    places = filter(None, (place_of(name, ranking.episode) for name in unheld))
    ruled_out = [*(segment.span for segment in dropped), *places]
    kept = [segment for name in keep if (segment := ranking.named(name.rank_or_id))]
    if both := [segment for segment in kept if segment in dropped]:
        clip = f"Rank {both[0].rank} ({both[0].id})"
        raise InputError(f"{clip} is both kept and dropped. Choose one.")
    for name in keep:
        if not ranking.named(name.rank_or_id):
            taken = [*ruled_out, *(segment.span for segment in kept)]
            ranking = ranking.with_candidate(str(name.rank_or_id), clear_of=taken)
            kept.append(ranking.candidates[-1])
    return Steered(ranking, kept, dropped, ruled_out)
