"""`cliffhanger install-resolve`"""

import sys
from importlib.resources import files
from pathlib import Path

import click

from ..core.files import absolute, check_output, make_folder, write_atomically
from .common import PATH, force_option, plain, results

_MENU_NAME = "Draft with cliffhanger"
_USER_FOLDERS = {
    "darwin": "~/Library/Application Support/Blackmagic Design/DaVinci Resolve",
    "win32": "~/AppData/Roaming/Blackmagic Design/DaVinci Resolve/Support",
    "linux": "~/.local/share/DaVinciResolve",
}


@click.command()
@click.option("--folder", type=PATH, metavar="DIR", help="Install here, not in Resolve's folder.")
@force_option
def command(*, folder: Path | None, force: bool) -> None:
    """Add a script to DaVinci Resolve's menu that drafts the selected clip."""
    usual = _USER_FOLDERS.get(sys.platform, _USER_FOLDERS["linux"]) + "/Fusion/Scripts/Utility"
    path = absolute(Path(folder or usual, f"{_MENU_NAME}.py"))
    script = _script()
    make_folder(path.parent)
    check_output(path, inputs=(), force=force or (path.is_file() and path.read_bytes() == script))
    write_atomically(path, script)
    console = results()
    console.print(plain(f"Installed {path}"), soft_wrap=True)
    console.print(f"Restart Resolve, select a clip, and choose Workspace > Scripts > {_MENU_NAME}.")


def _script() -> bytes:
    """The script, bound to this installation: Resolve has its own PATH and Python settings."""
    launcher = [sys.executable, "-E", "-P", "-X", "utf8", "-m", "cliffhanger_otio"]
    source = files("cliffhanger_otio_adapters").joinpath("resolve_menu.py").read_text("utf-8")
    return source.replace('COMMAND = ["cliffhanger"]', f"COMMAND = {launcher!a}").encode()
