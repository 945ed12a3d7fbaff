"""The sandbox on Linux: new namespaces that show only what Python needs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from graders.common import posix
from graders.common.light_dataclass import dataclass
from graders.common.paths import PACKAGE
from graders.runners.isolation import (
    Isolation,
    interpreter,
    library_folders,
    open_pipes,
    other_installations,
    python_command,
)

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/nix/store")
SOURCE_TREES = ("/usr/src", "/usr/local/src")  # where a container image often keeps a checkout
SCRATCH = "/scratch"
WRITABLE = (SCRATCH, "/tmp", "/dev/shm")  # a thread pool keeps its locks in the last
SCRATCH_BYTES = 64 << 20


@dataclass(frozen=True)
class Bubblewrap(Isolation):
    private: tuple[Path, ...] = ()
    """Folders to hide even if they lie inside one that Python needs."""

    level = "sandbox"
    ends_with_its_children = True

    def start(self, cleanup: ExitStack) -> "subprocess.Popen[bytes]":
        return open_pipes([*self.command(), *python_command()], env=self.environment())

    def working_folder(self, cleanup: ExitStack) -> str:
        return SCRATCH

    def command(self) -> list[str]:
        """Return the words that go before the command to be confined."""
        size = ("--size", str(SCRATCH_BYTES)) if _can_limit_size() else ()
        return [
            shutil.which("bwrap") or "bwrap",
            *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--proc", "/proc", "--dev", "/dev"),
            *(word for folder in WRITABLE for word in (*size, "--tmpfs", folder)),
            *self._mounts(),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
        ]

    def _mounts(self) -> Iterator[str]:
        """Show what Python needs, read-only, and cover whatever in it is secret."""
        shown = {*map(Path, SYSTEM), *_python_folders()}
        is_checkout = (PACKAGE.parent / "pyproject.toml").is_file()
        ours = (PACKAGE.parent if is_checkout else PACKAGE).resolve()
        secrets = {*self.private, *map(Path, SOURCE_TREES), *other_installations(), ours}
        covered = {
            secret
            for secret in secrets - shown
            if secret.is_dir() and any(secret.is_relative_to(folder) for folder in shown)
        }
        # Outer folders go first: a covered checkout may hold the environment that Python needs.
        for path in map(os.fspath, sorted(shown | covered)):
            yield from ("--tmpfs", path) if Path(path) in covered else ("--ro-bind-try", path, path)
        for folder in sorted(covered):
            yield from ("--remount-ro", str(folder))


@cache
def start_trial() -> subprocess.Popen[str] | None:
    """Start to try bubblewrap out. A command calls this early, so that `obstacle` need not wait."""
    if shutil.which("bwrap") is None:
        return None
    command = [*Bubblewrap().command(), interpreter(), "-V"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


@cache
def obstacle() -> str | None:
    """Return why bubblewrap does not work here, or None if it does."""
    if (trial := start_trial()) is None:
        return "bubblewrap (bwrap) is not installed."
    _, said = trial.communicate()
    return f"bubblewrap failed ({said.strip()})." if trial.returncode else None


def scratch_folders() -> posix.Folders:
    """Return each writable folder, with its size and whatever in it Python needs."""
    needed = sorted(_python_folders())
    return {
        folder: (SCRATCH_BYTES, [str(path) for path in needed if path.is_relative_to(folder)])
        for folder in WRITABLE
    }


def _python_folders() -> set[Path]:
    return {Path(sys.base_prefix).resolve(), *library_folders()}


@cache
def _can_limit_size() -> bool:
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, check=False).stdout
    return b"--size" in usage  # from version 0.7
