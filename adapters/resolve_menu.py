"""A DaVinci Resolve menu script: drafts each selected media-pool clip and imports its timeline.

`cliffhanger install-resolve` copies this file. It runs in Resolve's own Python, which may be 3.6
and does not have this package, so it uses the standard library alone.
"""

import itertools
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

COMMAND = ["cliffhanger"]


def draft_selected(resolve: Any) -> None:
    project = resolve.GetProjectManager().GetCurrentProject()
    selected = project.GetMediaPool().GetSelectedClips() or []
    episodes = [path for path in (clip.GetClipProperty("File Path") for clip in selected) if path]
    if not episodes:
        print("Select an episode in the media pool, then run the script again.")
    for episode in episodes:
        _draft(project, Path(episode))


def _draft(project: Any, episode: Path) -> None:
    print(f"Drafting {episode.name}")
    file = Path(tempfile.mkdtemp(prefix="cliffhanger-"), "draft.otio")
    if _run(["draft", str(episode), "-o", str(file)]):
        name = _unused_name(project, f"{episode.stem} draft")
        options = {"timelineName": name, "importSourceClips": True}
        timeline = project.GetMediaPool().ImportTimelineFromFile(str(file), options)
        if not timeline:
            print(f"Resolve did not import {file}. Try File > Import > Timeline.")
            return
        project.SetCurrentTimeline(timeline)
        print(f"Imported {name}")
    shutil.rmtree(file.parent)


def _run(arguments: "list[str]") -> bool:
    """Run cliffhanger, passing what it says to Resolve's console. True if it succeeded."""
    try:
        process = subprocess.Popen(
            COMMAND + arguments,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        print(f"{COMMAND[0]}: {error.strerror}. Run `cliffhanger install-resolve --force`.")
        return False
    with process:
        for line in process.stdout or ():
            print(line.rstrip())
    return process.returncode == 0


def _unused_name(project: Any, name: str) -> str:
    """Resolve imports nothing under a name that one of its timelines has."""
    indexes = range(1, project.GetTimelineCount() + 1)
    taken = {project.GetTimelineByIndex(index).GetName() for index in indexes}
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(candidate for candidate in names if candidate not in taken)


# Resolve gives its menu scripts this global.
if "resolve" in globals():
    draft_selected(globals()["resolve"])
