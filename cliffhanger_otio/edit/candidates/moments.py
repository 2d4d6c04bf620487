"""A reader's moments as runs of spoken lines, each to be cut whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ...analysis.episode import Episode
from ...core.spans import Floats
from ...core.timecode import Span
from ..held_cues import cues_starting_in
from ..structure.wording import is_fragment

_LONGEST_PAUSE_S = 4
"""An editor would take a longer one out."""
_WORTH_OF_A_FRAGMENT = 0.8


def graded_runs(
    episode: Episode,
    scores: Floats,
    lines: Sequence[Span],
    moments: Iterable[range],
    fits: Callable[[range], bool],
) -> dict[range, float]:
    """Runs of `lines` that share none, each with the score of its best graded cue.

    `moments` are runs of cues, best first. One that no clip `fits` is parted at its longest
    pauses, and a word or two that this leaves alone is marked down.
    """
    line_of = {cue: n for n, line in enumerate(lines) for cue in cues_starting_in(episode, line)}
    taken: set[int] = set()
    found = {}
    for moment in moments:
        cues = [cue for cue in moment if cue in line_of and line_of[cue] not in taken]
        if not cues:
            continue
        whole = range(line_of[cues[0]], line_of[cues[-1]] + 1)
        for run in _parts(whole, lines, episode, lambda run: taken.isdisjoint(run) and fits(run)):
            if held := [cue for cue in cues if line_of[cue] in run]:
                score = max(float(scores[episode.cue_spans[cue].slice].mean()) for cue in held)
                text = " ".join(episode.cues[cue].text for cue in held)
                is_scrap = len(held) < len(moment) and is_fragment(text)
                found[run] = score * (_WORTH_OF_A_FRAGMENT if is_scrap else 1)
                taken.update(run)
    return found


def _parts(
    run: range, lines: Sequence[Span], episode: Episode, fits: Callable[[range], bool]
) -> Iterator[range]:
    waiting = [run]
    while waiting:
        held = waiting.pop()
        pauses = {line: lines[line].start - lines[line - 1].end for line in held[1:]}
        if not pauses or (max(pauses.values()) <= _LONGEST_PAUSE_S * episode.rate and fits(held)):
            yield held
        else:
            middle = (held.start + held.stop) / 2
            part = max(pauses, key=lambda line: (pauses[line], -abs(line - middle)))
            waiting += [range(part, held.stop), range(held.start, part)]
