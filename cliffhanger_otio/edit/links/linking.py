"""Pointing a timeline at the master, under the path and reel name that the NLE will see."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from ...core.errors import InputError
from ...core.files import absolute
from ...core.progress import log
from ...core.timecode import rate_name, to_frames
from ...media.folders.companions import videos_named
from ...media.probe import probe
from ...media.source import Source
from ..options import LinkOptions
from .master_sound import with_dialogue_of

_LENGTHS_DIFFER_S = 0.1
_PROXY_SUFFIX = re.compile(r"[ ._-]proxy$", re.IGNORECASE)


def linked_source(analysed: Source, options: LinkOptions) -> Source:
    """The file that a timeline points to, for an analysed one."""
    return complete_link(start_link(analysed, options), analysed, options)


def start_link(probed: Source, options: LinkOptions) -> Source:
    """As much of the link as is known before analysis, with every check that can be made then."""
    source = probed
    if options.master:
        path = absolute(options.master)
        source = probe(_find_master(probed.path, path) if path.is_dir() else path)
        if source.path.samefile(probed.path):
            raise InputError(f"{path}: is the episode itself. Leave out --master.")
        _check_master(source, probed)
    return replace(
        source, reel=options.reel or source.reel, remapped_path=remapped(source.path, options)
    )


def complete_link(linked: Source, analysed: Source, options: LinkOptions) -> Source:
    """Add what analysis found: the exact length, and where the dialogue is."""
    warn_if_not_remapped(linked.path, options)
    if linked.path == analysed.path:
        return replace(analysed, reel=linked.reel, remapped_path=linked.remapped_path)
    _check_master(linked, analysed)
    return with_dialogue_of(analysed, linked)


def check_remap(
    options: LinkOptions, linked: Sequence[Source], others: Iterable[Path] = ()
) -> None:
    """`others` are the further files that the timeline points to, such as its music."""
    is_used = any(s.remapped_path for s in linked) or any(remapped(p, options) for p in others)
    if options.remap and linked and not is_used:
        raise InputError(
            f"{linked[0].path}: no --remap rule covers this path. "
            "Start a rule with a folder that holds the file."
        )


def warn_if_not_remapped(path: Path, options: LinkOptions) -> None:
    if options.remap and not remapped(path, options):
        log.warning("%s: no --remap rule covers this path, so it is written as it is.", path)


def _check_master(master: Source, proxy: Source) -> None:
    remedy = f"Make {proxy.path.name} from the whole master, at its rate."
    if master.rate != proxy.rate:
        rates = f"{rate_name(master.rate)} fps, and the proxy at {rate_name(proxy.rate)}"
        raise InputError(f"{master.path}: runs at {rates}. {remedy}")
    if abs(master.frames - proxy.frames) > to_frames(_LENGTHS_DIFFER_S, proxy.rate):
        lengths = f"{master.frames} frames, and the proxy {proxy.frames}"
        raise InputError(f"{master.path}: has {lengths}. {remedy}")


def _find_master(proxy: Path, folder: Path) -> Path:
    name = _PROXY_SUFFIX.sub("", proxy.stem)
    found = [path for path in videos_named(folder, name) if path != proxy]
    if len(found) != 1:
        fault = "several videos" if found else "no video"
        raise InputError(f"{folder}: holds {fault} named {name}. Give --master the file itself.")
    return found[0]


def remapped(path: Path, options: LinkOptions) -> str | None:
    """Where the NLE will find a file, if a rule covers it."""
    rules = sorted(map(_parse_rule, options.remap), key=lambda rule: -len(rule[0].parts))
    for here, there in rules:
        # Either of the two may have been typed through a link to the folder.
        for file, folder in ((path, here), (path.parent.resolve() / path.name, here.resolve())):
            if file.is_relative_to(folder):
                return str(there.joinpath(*file.relative_to(folder).parts))
    return None


def _parse_rule(rule: str) -> tuple[Path, PurePath]:
    match = re.fullmatch(r"(.+?)=(/.*|([A-Za-z]:|\\\\).*)", rule)
    if not match:
        raise InputError(
            f"--remap {rule}: give a folder here and its full path there, as in /mnt/show=S:\\show."
        )
    is_windows = bool(match[3])
    there = PureWindowsPath(match[2] + "\\") if is_windows else PurePosixPath(match[2])
    return absolute(match[1]), there
