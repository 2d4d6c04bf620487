"""Meeting a slot to the frame: which berths of a running order play, and for how long."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.timecode import Span, frames_at, to_seconds
from ..candidates.edges import Leeway

_COST_OF_STRAIN = 0.1
"""Against 1 for a second of the best material."""
_OFF_BEAT_BY_WORDS, _OFF_BEAT_BY_PICTURE = 0.5, 3.0
"""The cost of each edge that misses the beat."""
_MOST_DRIFT = 1500
"""How many frames the required berths may gain or lose on the way, beyond what the slot asks."""

Gains = NDArray[np.float64]


class Take(NamedTuple):
    span: Span
    gain: float


@dataclass(frozen=True, kw_only=True)
class Berth:
    """A place in a running order. Lengths are in timeline frames."""

    takes: Mapping[int, Take]
    """For each length that it can have."""
    natural: int
    is_required: bool
    is_wordless: bool

    def costing(self, cost: float) -> "Berth":
        return replace(self, takes={n: Take(s, gain - cost) for n, (s, gain) in self.takes.items()})


def takes_of(
    leeway: Leeway, own_rate: Fraction, rate: Fraction, worth: Callable[[float], float]
) -> dict[int, Take]:
    """The easiest span for each length at `rate`. `worth` values a length in seconds."""
    lengths, starts, strain = leeway.options()
    easiest_first = np.argsort(strain, kind="stable")
    _, firsts = np.unique(lengths[easiest_first], return_index=True)
    takes = {}
    for row in easiest_first[np.sort(firsts)[::-1]].tolist():
        start, length = int(starts[row]), int(lengths[row])
        cost = _COST_OF_STRAIN * to_seconds(float(strain[row]), own_rate)
        gain = worth(to_seconds(length, own_rate)) - cost
        takes[frames_at(length, own_rate, rate)] = Take(Span(start, start + length), gain)
    return takes


def kept_apart(
    spans: Sequence[Span], sources: Sequence[object], leeways: Sequence[Leeway]
) -> list[Leeway]:
    """Each leeway, less its neighbours' halves of the gaps, so that no frame can play twice."""
    apart = list(leeways)
    latest: dict[object, int] = {}
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        earlier = latest.get(sources[index])
        if earlier is not None:
            end, start = spans[earlier].end, spans[index].start
            middle = (end + start) // 2
            apart[earlier] = apart[earlier].within(Span(0, max(end, middle)))
            apart[index] = apart[index].within(Span(min(start, middle), np.iinfo(int).max))
        latest[sources[index]] = index
    return apart


def fill(
    berths: Sequence[Berth],
    frames: int,
    beats: Iterable[int] = (),
    clash: Callable[[int, int], float] = lambda earlier, later: 0,
    beat_weight: float = 1,
) -> dict[int, Span]:
    """The spans of most gain, by their places, that fill `frames` with cuts on `beats`.

    Failing that they come closest from below, or where all else is too long, from above.
    `clash` is the cost of one place following another, or following -1, which is the start.
    """
    # A state is the length so far, less the natural lengths of the required berths among it.
    left = frames - sum(berth.natural for berth in berths if berth.is_required)
    slack = sum(max(e.takes) - min(e.takes) for e in berths if e.is_required)
    optional = sum(max(e.takes) for e in berths if not e.is_required)
    drift = min(slack, _MOST_DRIFT)
    goal = min(max(left, -slack), slack + optional)
    states = np.arange(min(0, goal) - drift, max(0, goal) + drift + 1)
    inside = [beat for beat in beats if 0 < beat < frames]
    off_beat = np.full(frames + 1, bool(inside))
    off_beat[[0, *inside, frames]] = False

    ending_on: dict[int, Gains] = {-1: np.where(states == 0, 0, -np.inf)}
    steps, settled = [], 0
    for place, berth in enumerate(berths):
        earlier = np.array(list(ending_on))
        arrivals = np.array([g - clash(e, place) for e, g in ending_on.items()])
        cost = beat_weight * (_OFF_BEAT_BY_PICTURE if berth.is_wordless else _OFF_BEAT_BY_WORDS)
        opening = arrivals.max(axis=0) - cost * off_beat.take(settled + states, mode="clip")
        base = berth.natural * berth.is_required
        gains, lengths = _lengthened(opening, berth.takes, base)
        settled += base
        if berth.is_required:
            ending_on = {}
        ending_on[place] = gains - cost * off_beat.take(settled + states, mode="clip")
        steps.append((earlier[arrivals.argmax(axis=0)].astype(np.int32), lengths, base))

    finals = np.array(list(ending_on.values()))
    reached = np.flatnonzero(np.isfinite(finals).any(axis=0))
    fitting = reached[states[reached] <= left]
    state = int(fitting[-1] if len(fitting) else reached[0])
    place, spans = list(ending_on)[int(finals[:, state].argmax())], {}
    while place >= 0:
        before, lengths, base = steps[place]
        spans[place] = berths[place].takes[int(lengths[state])].span
        state -= int(lengths[state]) - base
        place = int(before[state])
    return dict(reversed(spans.items()))


def _lengthened(
    opening: Gains, takes: Mapping[int, Take], base: int
) -> tuple[Gains, NDArray[np.int32]]:
    """The best gain at each state after one more berth, and the length that gives it."""
    size = len(opening)
    gains, lengths = np.full(size, -np.inf), np.zeros(size, np.int32)
    for length, take in takes.items():
        shift = length - base
        if abs(shift) < size:
            after = slice(max(0, shift), size + min(0, shift))
            totals = opening[max(0, -shift) : size - max(0, shift)] + take.gain
            better = totals > gains[after]
            gains[after][better], lengths[after][better] = totals[better], length
    return gains, lengths
