"""Pointing a timeline at the master, under the path and reel name that the NLE will see."""

import re
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from ..errors import InputError
from ..files import absolute
from ..media.companions import find_episodes, is_video
from ..media.probe import probe
from ..media.source import Source
from ..media.timecode import rate_name, to_frames
from ..progress import log
from .options import LinkOptions

_LENGTHS_DIFFER_S = 0.1
_PROXY_SUFFIX = re.compile(r"[ ._-]proxy$", re.IGNORECASE)


def linked_source(analysed: Source, options: LinkOptions) -> Source:
    source = _master(analysed, absolute(options.master)) if options.master else analysed
    return replace(
        source, reel=options.reel or source.reel, remapped_path=_remap(source.path, options)
    )


def _master(proxy: Source, path: Path) -> Source:
    master = probe(_find_master(proxy.path, path) if path.is_dir() else path)
    remedy = f"Make {proxy.path.name} from the whole master, at its rate."
    if master.rate != proxy.rate:
        rates = f"{rate_name(master.rate)} fps, and the proxy at {rate_name(proxy.rate)}"
        raise InputError(f"{master.path}: runs at {rates}. {remedy}")
    if abs(master.frames - proxy.frames) > to_frames(_LENGTHS_DIFFER_S, proxy.rate):
        lengths = f"{master.frames} frames, and the proxy {proxy.frames}"
        raise InputError(f"{master.path}: has {lengths}. {remedy}")
    return master


def _find_master(proxy: Path, folder: Path) -> Path:
    name = _PROXY_SUFFIX.sub("", proxy.stem)
    videos = filter(is_video, find_episodes(folder))
    found = [path for path in videos if path.stem.casefold() == name.casefold() and path != proxy]
    if len(found) != 1:
        fault = "several videos" if found else "no video"
        raise InputError(f"{folder}: holds {fault} named {name}. Give --master the file itself.")
    return found[0]


def _remap(path: Path, options: LinkOptions) -> str | None:
    rules = sorted(map(_parse_rule, options.remap), key=lambda rule: -len(rule[0].parts))
    for here, there in rules:
        if path.is_relative_to(here):
            return str(there.joinpath(*path.relative_to(here).parts))
    if rules:
        log.warning("%s: no --remap rule covers this path, so it is written as it is.", path)
    return None


def _parse_rule(rule: str) -> tuple[Path, PurePath]:
    match = re.fullmatch(r"(.+?)=(/.*|([A-Za-z]:|\\\\).*)", rule)
    if not match:
        raise InputError(
            f"--remap {rule}: give a folder here and its full path there, as in /mnt/show=S:\\show."
        )
    is_windows = bool(match[3])
    there = PureWindowsPath(match[2] + "\\") if is_windows else PurePosixPath(match[2])
    return absolute(match[1]).resolve(), there
