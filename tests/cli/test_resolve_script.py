"""The menu script, run as Resolve runs it, against a stand-in for Resolve's documented API."""

import ast
import os
import runpy
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import opentimelineio as otio
import pytest
import resolve_menu
from support.synthetic import numbered_video


class Resolve:
    """Stands for the application, its project manager, its project and its media pool."""

    def __init__(self, selected, *, timelines=(), imports=True):
        self.selected, self.imports, self.current = selected, imports, None
        self.timelines = [SimpleNamespace(GetName=lambda name=name: name) for name in timelines]

    def GetProjectManager(self):
        project = SimpleNamespace(
            GetMediaPool=lambda: SimpleNamespace(
                GetSelectedClips=self._selected_clips, ImportTimelineFromFile=self._import
            ),
            GetTimelineCount=lambda: len(self.timelines),
            GetTimelineByIndex=lambda index: dict(enumerate(self.timelines, 1))[index],
            SetCurrentTimeline=lambda timeline: setattr(self, "current", timeline),
        )
        return SimpleNamespace(GetCurrentProject=lambda: project)

    def _selected_clips(self):
        properties = ({"File Path": str(path)} for path in self.selected)
        return [SimpleNamespace(GetClipProperty=each.get) for each in properties] or None

    def _import(self, path, options):
        name, timeline = options["timelineName"], otio.adapters.read_from_file(path)
        online = all(Path(c.media_reference.target_url).is_file() for c in timeline.find_clips())
        unique = all(other.GetName() != name for other in self.timelines)
        if not (self.imports and options["importSourceClips"] and online and unique):
            return None
        self.timelines.append(SimpleNamespace(GetName=lambda: name, content=timeline))
        return self.timelines[-1]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.fixture
def choose_from_menu(cli, tmp_path, scratch, monkeypatch, capsys):
    assert cli("install-resolve", "--folder", tmp_path / "Utility").code == 0
    (script,) = (tmp_path / "Utility").iterdir()

    def run(resolve):
        with monkeypatch.context() as resolves_own:
            resolves_own.setenv("PATH", os.defpath)
            resolves_own.setenv("PYTHONHOME", str(tmp_path / "another python"))
            runpy.run_path(str(script), {"resolve": resolve}, "__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    path = tmp_path_factory.mktemp("show") / "-é $ep 1.mov"
    return numbered_video(path, 100, channels=(), timecode="10:00:00:00")


def test_the_selected_clip_is_drafted_and_opened_under_a_new_name(
    choose_from_menu, episode, scratch
):
    resolve = Resolve(["", episode], timelines=["-é $ep 1 draft"])
    assert "Imported -é $ep 1 draft 2" in choose_from_menu(resolve)
    assert resolve.current is resolve.timelines[1]
    first = resolve.current.content.find_clips()[0]
    assert first.media_reference.target_url == str(episode)
    assert first.available_range().start_time.to_timecode() == "10:00:00:00"
    assert not list(scratch.iterdir())


def test_a_draft_that_resolve_refuses_is_kept_for_importing_by_hand(
    choose_from_menu, episode, scratch
):
    said = choose_from_menu(Resolve([episode], imports=False))
    assert "Resolve did not import" in said
    (kept,) = scratch.glob("*/*.otio")
    assert str(kept) in said


def test_a_failed_draft_shows_its_reason_and_imports_nothing(choose_from_menu, tmp_path, scratch):
    resolve = Resolve([tmp_path / "offline.mov"])
    assert "offline.mov: no such file" in choose_from_menu(resolve)
    assert resolve.timelines == [] and not list(scratch.iterdir())


def test_with_nothing_selected_it_says_what_to_do(choose_from_menu):
    assert "Select an episode" in choose_from_menu(Resolve([]))


def test_an_installation_that_has_gone_is_named(tmp_path, scratch, monkeypatch, capsys):
    monkeypatch.setattr(resolve_menu, "COMMAND", [str(tmp_path / "gone")])
    resolve_menu.draft_selected(Resolve([tmp_path / "ep.mov"]))
    assert "install-resolve --force" in capsys.readouterr().out


def test_the_script_is_python_3_6_on_the_standard_library():
    tree = ast.parse(Path(resolve_menu.__file__).read_text("utf-8"), feature_version=(3, 6))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", node.names[0].name) for node in imports}
    assert modules <= sys.stdlib_module_names - {"__future__"}


@pytest.mark.parametrize(
    ("platform", "folder"),
    [
        ("darwin", "Library/Application Support/Blackmagic Design/DaVinci Resolve"),
        ("win32", "AppData/Roaming/Blackmagic Design/DaVinci Resolve/Support"),
        ("linux", ".local/share/DaVinciResolve"),
    ],
)
def test_it_installs_in_the_users_own_script_folder(cli, tmp_path, monkeypatch, platform, folder):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    system = SimpleNamespace(platform=platform, executable=sys.executable)
    monkeypatch.setattr("cliffhanger_otio.cli.install_resolve.sys", system)
    script = tmp_path / folder / "Fusion/Scripts/Utility/Draft with cliffhanger.py"
    assert str(script) in cli("install-resolve").out
    assert script.is_file()


def test_installing_again_replaces_an_edited_script_only_when_forced(cli, tmp_path):
    install = ("install-resolve", "--folder", tmp_path)
    assert cli(*install).code == cli(*install).code == 0
    (script,) = tmp_path.iterdir()
    script.write_text("# mine")
    assert "--force" in cli(*install).err and script.read_text() == "# mine"
    assert cli(*install, "--force").code == 0 and "draft_selected" in script.read_text()
