"""Stopping the command, and watching its workers."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from support.synthetic import write_srt

from cliffhanger_otio.api.batch.workers import cluster_workers, local_workers
from cliffhanger_otio.cli import terminal
from cliffhanger_otio.core.progress import task

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

COMMAND = [sys.executable, "-m", "cliffhanger_otio"]
INTERRUPTED = "Error: Interrupted. Finished analysis is kept.\n"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_stopped_batch_leaves_no_process(tmp_path, empty_cache, name):
    write_srt(tmp_path / "ep1.srt", [(1, 3, "Who took it?")])
    number, command = getattr(signal, name), [*COMMAND, "batch", tmp_path, "-o", tmp_path / "out"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        wait_until(lambda: any("LokyProcess" in " ".join(c.cmdline()) for c in run.children()))
        children = run.children()
        if name == "SIGINT":  # A terminal sends it to all, and the worker is still starting.
            time.sleep(0.1)
            os.killpg(run.pid, number)
        else:
            run.send_signal(number)
        wait_until(lambda: all(map(is_gone, children)))
        errors = run.communicate()[1]
    assert not list(empty_cache.glob("*.cliffhanger-cache"))  # The worker did not go on to finish.
    if name != "SIGKILL":
        assert (run.returncode, errors) == (128 + number, INTERRUPTED)


def test_the_next_batch_removes_only_what_a_killed_one_left(cli, tmp_path):
    (tmp_path / "ep1.mov").write_text("Not a film.")
    out = tmp_path / "out"
    killed = (
        "import os, sys, pathlib\n"
        "from cliffhanger_otio.api.batch.ledger import Ledger\n"
        "from cliffhanger_otio.core.files import atomic\n"
        "def write(staged):\n"
        "    staged.write_text('Whole.')\n"
        "    with atomic(staged) as scratch:\n"
        "        scratch.write_text('Half.')\n"
        "        os._exit(0)\n"
        "out = pathlib.Path(sys.argv[1])\n"
        "Ledger(out, inputs=(), force=False).write(out / 'ep7.mp4', 'key', write)"
    )
    subprocess.run([sys.executable, "-c", killed, out], check=True)
    records = out / ".cliffhanger"
    ours = [out / ".cliffhanger-staged-ep7.mp4", *out.glob("*.partial")]
    theirs = [
        out / ".ep07.mxf.partial",
        records / ".a.partial",
        out / ".cliffhanger-staged-notes.txt",
    ]
    for path in theirs:
        path.write_text("Someone's.")
    assert [path.exists() for path in ours] == [True, True]
    cli("batch", tmp_path, "-o", out)
    assert [path for path in ours + theirs if path.exists()] == theirs


@contextmanager
def small_cluster():
    from distributed import LocalCluster

    here = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **here) as cluster,
        cluster_workers(cluster.scheduler_address) as workers,
    ):
        yield workers


@pytest.mark.parametrize("start", [lambda: local_workers(1), small_cluster])
def test_a_log_shows_how_far_a_worker_has_come(capsys, monkeypatch, tmp_path, start):
    def analyse():
        with task("Analysing ep1.mov", 4) as advance:
            advance(1)
            while not (tmp_path / "seen").exists():
                time.sleep(0.01)
                advance(0)

    monkeypatch.setattr(terminal, "_LOG_EVERY_S", 0.05)
    with terminal.messages(), start() as workers:
        future = workers.submit(analyse)
        wait_until(lambda: "Analysing ep1.mov: 25%" in capsys.readouterr().err)
        (tmp_path / "seen").touch()
        future.result()


@pytest.mark.parametrize("module", ["click", "rich.console", "numpy"])
@pytest.mark.parametrize("disguise", ["raise", "raise ImportError"])
def test_ctrl_c_during_an_import_gives_one_line(module, disguise):
    program = (
        "import runpy, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def interrupt(event, arguments):\n"
        f"    if event == 'import' and arguments[0] == {module!r}:\n"
        "        try: signal.raise_signal(signal.SIGINT)\n"
        f"        except BaseException: {disguise}\n"
        "sys.addaudithook(interrupt)\n"
        "runpy.run_module('cliffhanger_otio', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, "rank", "ep1.srt"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, INTERRUPTED)


@pytest.mark.parametrize("arguments", [("rank", "--help"), ("cache", "show")])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")
