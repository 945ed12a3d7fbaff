"""The kata command. Its modules import what a command needs only when that command runs."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import ExitStack, suppress


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # printing never raises
            # Windows gives a pipe an old code page, which has no Greek letters.
            if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers are stopped
    # Threads only slow the small matrices here, and take time to start.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Loading libraries makes many objects and little garbage.
    gc.set_threshold(200_000)
    sys.setswitchinterval(0.0005)  # a worker waits until a thread of ours has emptied its pipe
    last_of_all = ExitStack()
    atexit.register(last_of_all.close)  # whatever a library registers later runs before it
    from graders.cli import commands

    status = commands.run()
    last_of_all.callback(_exit_at_once, status)
    sys.exit(status)


def _exit_at_once(status: int) -> None:
    """End the process without taking each module apart, which is slow and of no use."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
