"""Starts a worker in WebAssembly. Deno's permissions are the boundary, and Pyodide is not."""

import json
import os
import re
import struct
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

from graders.common.errors import KataError, MissingLibraryError
from graders.common.light_dataclass import dataclass
from graders.runners import worker_code
from graders.runners.isolation import Isolation, open_pipes
from graders.runners.wasm import runtime

if TYPE_CHECKING:
    from graders.runners.answers import Answer

# What Pyodide says when code asks for a library, thread or process that an ordinary Python has.
UNSUPPORTED = re.compile(
    r"is not in WebAssembly|can't start new thread|does not support processes|from the Python "
    r"standard library in the Pyodide|No module named '_|OSError: \[Errno (52|138)\]"
)


@dataclass(frozen=True)
class WebAssembly(Isolation):
    folder: Path
    """Holds Pyodide and NumPy, and is all that the worker may read."""
    measured_slowdown: float

    level = "wasm"
    ends_with_its_children = True
    runtime_mb = 600

    @classmethod
    def prepared(cls) -> Self:
        """Return the sandbox, after fetching its runtime if this is the first use."""
        folder = runtime.folder()
        return cls(folder, runtime.slowdown_in(folder))

    @property
    def slowdown(self) -> float:
        return self.measured_slowdown

    def start(self, cleanup: ExitStack) -> "subprocess.Popen[bytes]":
        # Deno's storage needs no permission, so each worker gets a home that then vanishes.
        home = super().working_folder(cleanup)
        places = ("DENO_DIR", "HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
        environment = dict.fromkeys(places, home) | runtime.QUIET
        environment |= {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        command = runtime.command(self.folder, "supervisor.mjs")
        return open_pipes(command, env=environment, cwd=home)

    def greeting(self, memory_mb: int, runs_several: bool) -> bytes:
        setup = {"memoryMb": memory_mb, "program": worker_code.wasm_bootstrap()}
        return self.framed(json.dumps(setup).encode())

    def framed(self, requests: bytes) -> bytes:
        return struct.pack("<I", len(requests)) + requests

    def working_folder(self, cleanup: ExitStack) -> str:
        return "/scratch"

    def require_libraries(self, names: Sequence[str]) -> None:
        for name in names:
            if name.partition(".")[0] not in {"numpy", "matplotlib", *sys.stdlib_module_names}:
                raise KataError(
                    f"Nothing was graded: '{name}' is allowed, and the sandbox in WebAssembly has "
                    "only NumPy. Leave out --allow-import, or grade on Linux with bubblewrap."
                )

    def require_fair(self, answers: "Sequence[Answer]") -> None:
        crashes = (answer.crash for answer in answers if answer.crash)
        for crash in crashes:
            if UNSUPPORTED.search(f"{crash} {crash.cause}"):
                raise MissingLibraryError(
                    "The code uses Matplotlib, threads, processes or a module that the sandbox in "
                    "WebAssembly lacks. Grade it on Linux with bubblewrap, or by hand."
                )
