"""What surrounds a worker. This base class is a plain process, and each sandbox extends it."""

import importlib.util
import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from graders.common.errors import GraderError
from graders.common.light_dataclass import dataclass
from graders.runners import worker_code

if TYPE_CHECKING:
    from graders.runners.answers import Answer

KEPT_VARIABLES = ("OPENBLAS_", "LD_LIBRARY_PATH", "SYSTEMROOT")


@dataclass(frozen=True)
class Isolation:
    level: ClassVar[str] = "process"
    """The name that --isolation and the report give it."""
    ends_with_its_children: ClassVar[bool] = False
    """Whether killing the worker also ends all that the code has started."""
    runtime_mb: ClassVar[int] = 0
    """Memory that the sandbox itself takes, beside the code's limit."""

    @property
    def slowdown(self) -> float:
        """Return how many times longer code takes here. Its time limit grows by as much."""
        return 1

    def start(self, cleanup: ExitStack) -> "subprocess.Popen[bytes]":
        """Start a worker. `cleanup` is closed once it has ended."""
        return open_pipes(python_command(), env=self.environment())

    def greeting(self, memory_mb: int, runs_several: bool) -> bytes:
        """Return what a new worker reads first."""
        return marshal.dumps((memory_mb, runs_several, None, worker_code.compiled()))

    def framed(self, requests: bytes) -> bytes:
        """Return pickled requests in the form in which the worker reads them."""
        return requests

    def working_folder(self, cleanup: ExitStack) -> str:
        """Return an empty folder for one exercise. `cleanup` is closed after that exercise."""
        folder = tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True)
        return cleanup.enter_context(folder)

    def require_libraries(self, names: Sequence[str]) -> None:
        """Raise if code cannot import these libraries here, though it could outside."""

    def require_fair(self, answers: "Sequence[Answer]") -> None:
        """Raise if the code crashed only for lack of something that it would have outside."""

    def environment(self) -> dict[str, str]:
        kept = {key: text for key, text in os.environ.items() if key.startswith(KEPT_VARIABLES)}
        return {
            **kept,
            # More threads are slower on small tables, and each one reserves address space.
            **{f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")},
            "MALLOC_ARENA_MAX": "1",
            "MPLBACKEND": "agg",
            "PATH": os.environ.get("PATH", "") if self.level == "process" else os.defpath,
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(map(str, library_folders())),
        }


TRUSTING = Isolation()
"""For the user's own code."""


def open_pipes(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Start the command in a session of its own, with a pipe for each standard stream."""
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, start_new_session=True, **pipes, **options)


def python_command() -> list[str]:
    flags = ["-S", "-P", "-B", "-X", "utf8"]
    return [interpreter(), *flags, "-c", worker_code.BOOTSTRAP, "kata-worker"]


def interpreter() -> str:
    # A virtual environment's own may lie in, or link through, folders that the worker cannot see.
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


@cache
def library_folders() -> list[Path]:
    """Return the folders that hold NumPy and the other installed libraries."""
    numpy = importlib.util.find_spec("numpy")
    if numpy is None or numpy.origin is None:
        raise GraderError("NumPy is not installed. Reinstall pca-kata.")
    installed = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    folders = [Path(numpy.origin).parents[1], *installed]
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))


@cache
def other_installations() -> list[Path]:
    """Return every installation of this package that lies beside Python's own files."""
    roots = {Path(sys.base_prefix).resolve(), Path("/usr"), Path("/usr/local")}
    copies = [copy for root in roots for copy in root.glob("lib*/python*/*-packages/graders")]
    return [copy.resolve() for copy in [*copies, *(lib / "graders" for lib in library_folders())]]
