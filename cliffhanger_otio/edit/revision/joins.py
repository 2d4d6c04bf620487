"""What an editor would notice where a revision has put clips together."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from ..cut import Clip, Cut, has_picture
from ..structure.looks import jumps
from .notes import Note
from .rushes import Rushes


def new_faults(before: Cut, cut: Cut, rushes_of: Callable[[Clip], Rushes]) -> Iterator[Note]:
    """Jumps, and frames that show twice, which `before` did not have."""
    known = {(a.id, b.id) for a, b in pairwise(before.clips) if has_picture(a.source)}
    for earlier, later in pairwise(cut.clips):
        is_new = (earlier.id, later.id) not in known
        if is_new and has_picture(earlier.source) and has_picture(later.source):
            last, first = (
                _picture_at_edge(earlier, at_end=True),
                _picture_at_edge(later, at_end=False),
            )
            if jumps((rushes_of(last).episode, last.span), (rushes_of(first).episode, first.span)):
                yield Note(f"The cut from {earlier.id} to {later.id} may look like a jump.", True)
    for one, other in sorted(_repeats(cut) - _repeats(before)):
        yield Note(f"{one} and {other} show some of the same frames.", True)


def _picture_at_edge(clip: Clip, *, at_end: bool) -> Clip:
    """The picture that plays at one end of a clip: its own, or a cover's."""
    for cover in clip.covers:
        if clip.under(cover)[at_end] == clip.span[at_end]:
            return cover.picture
    return clip


def _repeats(cut: Cut) -> set[tuple[str, ...]]:
    pictures = [(clip, str(clip.id)) for clip in cut.clips]
    pictures += [(c.picture, f"The cover on {clip.id}") for clip in cut.clips for c in clip.covers]
    return {
        tuple(sorted((name, other_name), reverse=True))
        for (one, name), (other, other_name) in combinations(pictures, 2)
        if one.span.overlap(other.span) and one.source == other.source
    }
