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
FORK_AGAIN = 113


def confine(memory_mb: int) -> None:
    """Limit this process and whatever it starts."""
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_AS: memory_mb << 20,
        resource.RLIMIT_FSIZE: LARGEST_FILE,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS
            resource.setrlimit(kind, (limit, limit))


def fork_for_each_exercise() -> bool:
    """Return in a fresh copy of this process, and again whenever one exits with FORK_AGAIN.

    Only on Linux, because the system libraries of macOS do not survive a fork.
    """
    if sys.platform != "linux":
        return False
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    while child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != FORK_AGAIN:
            os._exit(status if status >= 0 else 128 - status)
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    return True


def has_children() -> bool:
    try:
        return sys.platform == "win32" or bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False


def identity(user: str | None) -> dict[str, Any]:
    """Options for Popen, to run as this user."""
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
