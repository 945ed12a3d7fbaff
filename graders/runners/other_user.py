"""The isolation of --user: the code runs as a user who cannot read the graders."""

import subprocess
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from graders.common import posix
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.paths import PACKAGE, SOLUTIONS
from graders.runners.isolation import (
    Isolation,
    interpreter,
    open_pipes,
    other_installations,
    python_command,
)

PRINT_READABLE_PATHS = """
import os, sys, numpy
print(*[path for path in sys.stdin.read().split("\\0") if os.access(path, os.R_OK)], sep="\\n")
"""


@dataclass(frozen=True)
class OtherUser(Isolation):
    user: str

    level = "user"

    def start(self, cleanup: ExitStack) -> "subprocess.Popen[bytes]":
        return open_pipes(python_command(), env=self.environment(), **posix.identity(self.user))

    def working_folder(self, cleanup: ExitStack) -> str:
        Path(folder := super().working_folder(cleanup)).chmod(0o777)
        return folder

    def require_confined(self, private: Iterable[Path]) -> None:
        """Raise unless the user can run Python with NumPy, and can read no private code."""
        secrets = [
            path.resolve() for path in (*private, PACKAGE, SOLUTIONS, *other_installations())
        ]
        files = [str(file) for secret in secrets for file in [secret, *secret.rglob("*.py")]]
        try:
            trial = subprocess.run(
                [interpreter(), "-S", "-P", "-X", "utf8", "-c", PRINT_READABLE_PATHS],
                input="\0".join(files),
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                env=self.environment(),
                **posix.identity(self.user),
            )
            fault = trial.stderr.strip().rpartition("\n")[2] if trial.returncode else None
        except OSError as error:
            fault = error.strerror
        if fault is not None:
            raise KataError(
                f"The user '{self.user}' cannot run {interpreter()} with NumPy ({fault}). "
                "Install both where that user can read them, or leave out --user."
            )
        if readable := trial.stdout.strip():
            raise KataError(
                f"The user '{self.user}' can read '{readable.splitlines()[0]}', so the code could "
                "too. Leave out --user to use the sandbox, or stop that user from "
                "reading the graders, the packs and "
                "the submissions to that user, as with: chmod go= FOLDER"
            )
