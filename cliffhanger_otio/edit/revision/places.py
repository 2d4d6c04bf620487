"""Places in a running order, and the roles that go with them."""

from collections.abc import Sequence
from dataclasses import replace

from ...media.source import Source
from ..cut import Clip, Role


def natural_place(clip: Clip, clips: Sequence[Clip], episodes: Sequence[Source]) -> int:
    """After the hook and before the button, and there, before the first that follows it."""
    first = int(clips[0].role == "hook")
    last = max(first, len(clips) - (clips[-1].role == "button"))

    def story(each: Clip) -> tuple[int, int]:
        return episodes.index(each.source), each.span.start

    return next((n for n in range(first, last) if story(clips[n]) > story(clip)), last)


def with_ends(clips: Sequence[Clip]) -> list[Clip]:
    """Where a cut-down has lost its hook or its button, the clip in that place takes the role."""
    ends: dict[int, Role] = {0: "hook", len(clips) - 1: "button"}
    return [
        replace(clip, role=ends[place]) if clip.role == "build" and place in ends else clip
        for place, clip in enumerate(clips)
    ]


def inserted(clip: Clip, place: int, others: Sequence[Clip]) -> list[Clip]:
    """It takes the role of its place. A hook or a button that it displaces becomes build."""
    clips = [*others[:place], clip, *others[place:]]
    if not any(each.role for each in clips):
        return clips
    last = len(clips) - 1
    for index, each in enumerate(clips):
        role: Role = "button" if index == last else "hook" if index == 0 else "build"
        if index == place:
            clips[index] = replace(each, role=role)
        elif (each.role, place) in (("hook", 0), ("button", last)):
            clips[index] = replace(each, role="build")
    return clips
