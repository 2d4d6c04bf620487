"""A media file opens nothing else."""

import socket
import sys

import pytest

from cliffhanger_otio import InputError
from cliffhanger_otio.media.decode import decode
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.skimming import Picture


@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{url}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile '{url}'\n",
        "ffconcat version 1.0\nfile clean.mov\n",
    ],
)
@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
def test_a_playlist_opens_nothing(clean, playlist, name):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        path = clean.with_name(name)
        path.write_text(playlist.format(url=f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with pytest.raises(InputError, match="not a video file"):
            probe(path)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids such names")
@pytest.mark.parametrize("name", ["concat:a|b.mov", "-i.mov", "pipe:0", "100%d.mov"])
def test_a_name_is_only_a_name(clean, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(clean.read_bytes())
    assert sum(isinstance(item, Picture) for item in decode(probe(name))) == 200
