"""Revising a saved cut."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ... import export
from ...core.cut_file import SUFFIX, is_cut_file
from ...core.errors import InputError
from ...core.files import PathLike
from ...core.progress import log
from ...edit.cut import Cut
from ...edit.finishing import FinishOptions, check_carried
from ...edit.options import LinkOptions
from ...edit.options.durations import Duration
from ...edit.revision.changes import Change, parsed
from ...edit.revision.notes import Note
from ..rank import Paths, as_paths
from ..versions import distinct_durations, version_paths
from .session import Session, Snapshot

__all__ = ["Session", "revise", "revise_versions"]


def revise(
    saved: PathLike,
    outputs: Paths = (),
    *,
    changes: Iterable[Change | tuple[str, str]] = (),
    duration_s: float | str | None = None,
    finish: FinishOptions | None = None,
    keep_music: bool = True,
    link: LinkOptions | None = None,
    media: Paths = (),
    device: str = "auto",
    force: bool = False,
) -> Cut:
    """Make the changes in order, fit the slot, and write each output by its extension.

    `saved` is replaced only if it is an output. Changes that no `.cut` among the outputs would
    keep are saved as its next version. With no outputs, nothing is written.
    """
    return revise_versions(
        saved,
        () if duration_s is None else [duration_s],
        outputs,
        changes=changes,
        finish=finish,
        keep_music=keep_music,
        link=link,
        media=media,
        device=device,
        force=force,
    )[0]


def revise_versions(
    saved: PathLike,
    durations: Iterable[float | str],
    outputs: Paths = (),
    *,
    changes: Iterable[Change | tuple[str, str]] = (),
    finish: FinishOptions | None = None,
    keep_music: bool = True,
    link: LinkOptions | None = None,
    media: Paths = (),
    device: str = "auto",
    force: bool = False,
) -> list[Cut]:
    """As `revise`, for each duration in the order given. Each shorter one is a cut-down."""
    steps = [step for change in changes for step in parsed(Change._make(change))]
    finish, link = finish or FinishOptions(), link or LinkOptions()
    if finish.music and not keep_music:
        raise InputError("Give only one of --music and --no-music.")
    typed = {Duration.of(length): length for length in distinct_durations(durations)}
    slots: list[Duration | None] = [*typed] or [None]
    files = dict(zip(slots, version_paths(as_paths(outputs), slots), strict=True))
    targets = [target for some in files.values() for target in some]
    with_music = keep_music and not finish.music
    session = Session(saved, media=media, device=device, with_music=with_music)
    suffixes = [*map(export.suffix_of, targets)]
    check_carried(finish, suffixes)
    needs_picture = link != LinkOptions() or not set(suffixes) <= set(export.FOR_PAPER_CUTS)
    videos = session.videos_to_conform_to(needs_picture=needs_picture)
    conforms = bool(videos)
    session.check_outputs(targets, force=force, as_conformed=conforms)

    opened = session.snapshot()
    notes = [note for step in steps for note in session.change(step)]
    asked_for = {clip.id for clip in session.cut.clips} - {clip.id for clip in opened[0].clips}
    is_changed = session.snapshot() != opened or not keep_music
    if conforms:
        notes += session.conform(videos)
    if link != LinkOptions():
        session.relink(link)
    linked = session.snapshot()
    is_refinished = finish != FinishOptions()
    if is_refinished:
        session.finish(finish)
    versions: dict[Duration | None, Snapshot] = {}
    for slot in sorted(typed, reverse=True):
        before = session.cut if versions else opened[0]
        notes += [Note(f"The {slot.label} version:")] * (len(typed) > 1)
        notes += session.set_duration(typed[slot], keep=asked_for) + session.faults_since(before)
        versions[slot] = session.snapshot()
    if not typed:
        is_refitted = is_changed or conforms or is_refinished
        notes += session.fit(to_beats=bool(finish.music)) if is_refitted else session.length_notes()
        notes += session.faults_since(opened[0])
        versions[None] = session.snapshot()
    for note in notes:
        log.log(logging.WARNING if note.is_warning else logging.INFO, "%s", note.text)

    cuts, is_new = {}, {slot: is_changed or versions[slot] != linked for slot in versions}
    for each, version in versions.items():
        session.go_back_to(version)
        cuts[each] = _written(session, files[each], is_changed=is_new[each], force=force)
    if any(is_new.values()) and not targets:
        log.warning("Nothing was saved. Add -o %s to keep the changes.", session.path.name)
    return [cuts[slot] for slot in slots]


def _written(session: Session, targets: Sequence[Path], *, is_changed: bool, force: bool) -> Cut:
    if is_changed and targets:
        session.cut = replace(session.cut, name=export.name_of(targets[0]))
    keeper = _keeper(session.path, targets) if is_changed else []
    session.export([*targets, *keeper], force=force)
    for path in keeper:
        message = "%s is as it was. The changes are saved in %s: revise that to go on."
        log.warning(message, session.path.name, path.name)
    return session.cut


def _keeper(saved: Path, targets: Sequence[Path]) -> list[Path]:
    """The next free one of promo-v2.cut, promo-v3.cut..., if the outputs would lose the changes."""
    if not targets or any(map(is_cut_file, targets)):
        return []
    versioned = re.fullmatch(r"(.*(?<![^\W_])[vV])([0-9]{1,6})", saved.stem)
    stem, number = (versioned[1], int(versioned[2])) if versioned else (f"{saved.stem}-v", 1)
    names = (saved.with_name(f"{stem}{later}{SUFFIX}") for later in count(number + 1))
    return [next(path for path in names if not path.exists())]
