"""One worker process: its pipes, its limits and its end."""

import importlib.util
import marshal
import pickle
import signal
import struct
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import IO, TYPE_CHECKING, Any, cast

from graders import posix
from graders.errors import GraderError
from graders.runners.exchange import TIMEOUT, Ending, Exchange, over_memory
from graders.runners.isolation import Isolation
from graders.runners.usage import POLL_SECONDS, Usage, family_of
from graders.worker.wire import FRAME, OUT_OF_MEMORY, PRINTED

if TYPE_CHECKING:
    from graders.runners.fork_server import Forked

# In the order in which they import one another.
MODULES = "wire calling live plots importer forbidden trials session main"
START_SECONDS = 60
MAX_PROCESSES = 32
MAX_REPLY_BYTES = 64 << 20
MAX_HEADER_BYTES = 1 << 18
FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")


class Process:
    """Starts at once, without waiting for the worker to be ready."""

    def __init__(
        self, isolation: Isolation, memory_mb: int, runs_several: bool, forked: "Forked | None"
    ):
        self.spare_work: Iterator[None] = iter(())
        """Small steps to take in place of waiting."""
        self._memory_mb = memory_mb
        self._over_memory = over_memory(memory_mb)
        self._is_sandboxed = isolation.level == "sandbox"
        self._is_clean = True
        """Whether no code of the learner's has run, or has left anything behind."""
        self._popen = forked or subprocess.Popen(
            isolation.command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=isolation.environment(),
            start_new_session=True,
            **posix.identity(isolation.user),
        )
        message = b"" if forked else marshal.dumps(greeting(memory_mb, runs_several))
        self._greeting = self._begin(message, 1)

    def wait_until_ready(self) -> None:
        """No code of the learner's has run yet, so a failure here is ours."""
        if ending := self._finish(*self._greeting, START_SECONDS).ending:
            self._kill()
            errors = self._popen.stderr
            said = errors.read().decode(errors="replace").strip() if errors else ""
            reason = said.rpartition("\n")[2] or f"It {ending.words}."
            raise GraderError(f"The worker process did not start. {reason}")

    def exchange(
        self, messages: Sequence[Any], count: int, seconds: float, on_poll: Callable[[], None]
    ) -> Exchange:
        self._is_clean = False
        return self._finish(*self._begin(pickle.dumps(messages), count), seconds, on_poll)

    def renew(self) -> bool:
        """End an exercise. Return whether a fresh copy of the worker is ready for the next."""
        if not self._is_clean:
            ended = self._finish(*self._begin(pickle.dumps([("end",)]), 1), POLL_SECONDS)
            self._is_clean = ended.replies == [(b"ready", b"")]
        return self._is_clean

    def stop(self) -> None:
        self._kill()
        # A stray child may hold a pipe open, and closing waits for whoever reads it.
        threading.Thread(target=self._close_pipes, daemon=True).start()

    def _kill(self) -> None:
        # A sandbox takes everything in it along. Elsewhere a child may have left the group.
        is_alone = self._is_clean or self._is_sandboxed or self._popen.poll() is not None
        family = [] if is_alone else family_of(self._popen.pid)
        posix.kill_group(self._popen.pid)
        self._popen.kill()
        for member in family[1:]:
            with suppress(Exception):
                member.kill()
        self._popen.wait()

    def _begin(self, message: bytes, count: int) -> tuple[threading.Thread, Exchange]:
        # A thread is the one portable way to give pipe I/O a deadline.
        exchange = Exchange()
        thread = threading.Thread(target=self._talk, args=(message, count, exchange), daemon=True)
        thread.start()
        return thread, exchange

    def _talk(self, message: bytes, count: int, exchange: Exchange) -> None:
        requests, replies = cast(IO[bytes], self._popen.stdin), cast(IO[bytes], self._popen.stdout)
        allowance, frame = MAX_REPLY_BYTES, struct.Struct(FRAME)
        try:
            requests.write(message)
            requests.flush()
            while len(exchange.replies) < count:
                kind, header_size, blob_size = frame.unpack(replies.read(frame.size))
                allowance -= frame.size + header_size + blob_size
                if allowance < 0 or header_size > MAX_HEADER_BYTES:
                    exchange.ending = Ending("died", "sent back far more than was asked for")
                    return
                header, blob = replies.read(header_size), replies.read(blob_size)
                if kind == PRINTED:
                    exchange.printed[len(exchange.replies)] += header.decode(errors="replace")
                else:
                    exchange.replies.append((header, blob))
        except (OSError, ValueError, struct.error):
            exchange.ending = self._how_it_ended()

    def _finish(
        self,
        thread: threading.Thread,
        exchange: Exchange,
        seconds: float,
        on_poll: Callable[[], None] = lambda: None,
    ) -> Exchange:
        usage, until = Usage(self._popen.pid), time.monotonic() + POLL_SECONDS
        for _ in self.spare_work:
            if not thread.is_alive() or time.monotonic() > until:
                break
        thread.join(max(0, until - time.monotonic()))
        while thread.is_alive():
            on_poll()
            usage.poll()
            exchange.seconds = usage.seconds
            if ending := self._excess(usage, seconds):
                # A copy, because the thread may still write to the original.
                return Exchange(exchange.replies[:], exchange.printed, ending, usage.seconds)
            thread.join(POLL_SECONDS)
        return exchange

    def _excess(self, usage: Usage, seconds: float) -> Ending | None:
        """The limits on the whole family, which no system enforces for us."""
        if usage.seconds >= seconds:
            return TIMEOUT
        if usage.processes > MAX_PROCESSES:
            return Ending("died", f"started more than {MAX_PROCESSES} processes")
        return self._over_memory if usage.resident_bytes > self._memory_mb << 20 else None

    def _how_it_ended(self) -> Ending:
        try:
            status = self._popen.wait(5)
        except subprocess.TimeoutExpired:
            return Ending("died", "closed its connection to the grader")
        if status == OUT_OF_MEMORY:
            return self._over_memory
        number = -status if status < 0 else status - 128  # a parent adds 128, as shells do
        if number not in set(signal.Signals):
            return Ending("died", f"ended the process with exit status {status}")
        if (name := signal.Signals(number).name) in FROM_OUTSIDE:
            return Ending("killed", f"was stopped when its process was killed ({name})")
        return Ending("died", f"crashed Python ({name}: {signal.strsignal(number)})")

    def _close_pipes(self) -> None:
        for pipe in filter(None, (self._popen.stdin, self._popen.stdout, self._popen.stderr)):
            with suppress(OSError):
                pipe.close()


def greeting(
    memory_mb: int, runs_several: bool, folders: posix.Folders | None = None
) -> tuple[Any, ...]:
    """What a new process reads first. With `folders`, it is a fork server."""
    return memory_mb, runs_several, folders, _worker_modules()


@cache
def _worker_modules() -> list[tuple[str, Any]]:
    modules: list[tuple[str, Any]] = [("graders", ""), ("graders.worker", "")]
    for name in ["errors", "posix", *(f"worker.{name}" for name in MODULES.split())]:
        if (spec := importlib.util.find_spec(f"graders.{name}")) is None:
            raise GraderError("The worker is missing. Reinstall pca-kata.")
        modules.append((spec.name, spec.loader.get_code(spec.name)))  # type: ignore[union-attr]
    return modules
