"""The `cliffhanger` command: one thin module for each subcommand, over the Python API.

This module imports next to nothing, so that Ctrl-C is in hand before anything slow is loaded.
"""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

_SIGNALLED = 128
_RETRY_S = 0.05
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. CLIFFHANGER_DEBUG=1 shows tracebacks."""
    if arguments is None:
        # Imports make a great many objects that all live on: searching them for garbage is waste.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    received: list[int] = []
    try:
        with _unwinding_on_signals(received, ends_process=arguments is None):
            from .group import run

            if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it is no Unicode.
                sys.stdout.reconfigure(errors="replace")
            code = run(arguments)
            print(end="", flush=True)
            return code
    except BrokenPipeError:  # Python flushes both once more as it exits.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 1
    except BaseException as error:
        # An interrupted import may end in any exception.
        if not received and not isinstance(error, KeyboardInterrupt):
            raise
    past_the_echo = "\n" if sys.stderr.isatty() else ""
    print(f"{past_the_echo}Error: Interrupted. Finished analysis is kept.", file=sys.stderr)
    return _SIGNALLED + (received[0] if received else signal.SIGINT)


@contextmanager
def _unwinding_on_signals(received: list[int], *, ends_process: bool) -> Iterator[None]:
    """Ctrl-C and SIGTERM both unwind the stack, which ends workers and removes unfinished files."""
    usual_hook = sys.unraisablehook

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        raise SystemExit(_SIGNALLED + number)

    def stop_again(failure: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that falls inside a finaliser, of which imports have many."""
        if received and failure.exc_type is SystemExit:
            threading.Timer(_RETRY_S, signal.raise_signal, received[:1]).start()
        elif not received:
            usual_hook(failure)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            sys.unraisablehook = stop_again
            stack.callback(setattr, sys, "unraisablehook", usual_hook)
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) != signal.SIG_IGN:
                    usual = signal.signal(number, stop)
                    stack.callback(signal.signal, number, signal.SIG_DFL if ends_process else usual)
        yield
