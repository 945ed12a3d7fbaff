"""Everything that depends on POSIX. On Windows each of these does without."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from graders.errors import KataError

LARGEST_FILE = 64 << 20
PR_SET_PDEATHSIG = 1


def confinement(memory_mb: int, user: str | None) -> dict[str, Any]:
    """Options for Popen: a process group of its own, resource limits and perhaps another user."""
    if sys.platform == "win32":
        return {}
    import ctypes
    import resource

    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    limits = {
        resource.RLIMIT_AS: memory_mb << 20,
        resource.RLIMIT_FSIZE: LARGEST_FILE,
        resource.RLIMIT_CORE: 0,
    }

    def confine() -> None:
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS
                resource.setrlimit(kind, (limit, limit))
        if prctl:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    return {"start_new_session": True, "preexec_fn": confine, **identity(user)}


def identity(user: str | None) -> dict[str, Any]:
    if user is None:
        return {}
    if sys.platform == "win32":
        raise KataError("Running as another user needs Linux or macOS.")
    import pwd

    if os.geteuid() != 0:
        raise KataError(f"Only root can run submissions as '{user}'.")
    try:
        account = pwd.getpwnam(user)
    except KeyError:
        raise KataError(f"There is no user called '{user}'.") from None
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def pressed_key() -> str:
    """The next key that is waiting, or nothing."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch() if msvcrt.kbhit() else ""
    import select

    is_waiting, _, _ = select.select([sys.stdin], [], [], 0)
    return os.read(sys.stdin.fileno(), 1).decode("latin-1") if is_waiting else ""


@contextmanager
def single_keys() -> Iterator[None]:
    """Deliver each key as it is pressed, without echo. Output and Ctrl-C work as usual."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
