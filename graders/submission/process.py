"""One worker process: its pipes, its deadline and its end."""

import importlib.util
import marshal
import pickle
import signal
import struct
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from graders import posix
from graders.errors import GraderError
from graders.submission.isolation import Isolation

START_SECONDS = 60
PATROL_SECONDS = 0.25
MOST_PROCESSES = 32
MOST_REPLY_BYTES = 64 << 20
MOST_HEADER_BYTES = 1 << 18
MOST_PRINTED_BYTES = 600
MOST_PRINTED_PARTS = 10_000
OUT_OF_MEMORY = 112  # the exit status that worker.py uses


@dataclass
class Exchange:
    """The replies to a list of requests, each a JSON header and a blob."""

    first: int
    """How many requests this process had been sent before."""
    replies: list[tuple[bytes, bytes]] = field(default_factory=list)
    ending: str | None = None
    """If the replies stop short, what the code did: "ended the process with status 0"."""
    timed_out: bool = False


class Prints:
    """The start of what was printed during each request. The worker ends each with a NUL."""

    def __init__(self, pipe: IO[bytes]):
        self._parts = [b""]
        self._open = True
        self._grown = threading.Condition()
        threading.Thread(target=self._drain, args=(pipe,), daemon=True).start()

    def _drain(self, pipe: Any) -> None:
        with pipe:
            while chunk := pipe.read1():
                first, *rest = (part[:MOST_PRINTED_BYTES] for part in chunk.split(b"\0"))
                with self._grown:
                    self._parts[-1] = (self._parts[-1] + first)[:MOST_PRINTED_BYTES]
                    self._parts += rest[: MOST_PRINTED_PARTS - len(self._parts)]
                    self._grown.notify_all()
        with self._grown:
            self._open = False
            self._grown.notify_all()

    def during(self, request: int) -> str:
        with self._grown:
            self._grown.wait_for(lambda: len(self._parts) > request + 1 or not self._open, 1)
            return b"".join(self._parts[request : request + 1]).decode(errors="replace")


class Process:
    """Starts at once, without waiting for the worker to be ready."""

    def __init__(self, isolation: Isolation, memory_mb: int):
        self._memory_mb = memory_mb
        self._sandboxed = isolation.level == "sandbox"
        self._sent = 0
        code = _worker_code()
        options = posix.confinement(memory_mb, isolation.user)
        self._scratch = tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True)
        if isolation.user:
            Path(self._scratch.name).chmod(0o777)
        self._popen = subprocess.Popen(
            isolation.command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._scratch.name,
            env=isolation.environment(self._scratch.name),
            **options,
        )
        self.prints = Prints(cast(IO[bytes], self._popen.stderr))
        self._greeting = self._begin(code, 1)

    def exchange(
        self, requests: Sequence[tuple[Any, ...]], seconds: float, on_patrol: Callable[[], None]
    ) -> Exchange:
        """Call wait_until_ready first, so that starting up is not charged to the learner."""
        return self._finish(*self._begin(pickle.dumps(requests), len(requests)), seconds, on_patrol)

    def wait_until_ready(self) -> None:
        """No code of the learner's has run yet, so a failure here is ours."""
        if self._finish(*self._greeting, START_SECONDS, lambda: None).ending:
            said = self.prints.during(0).strip().rpartition("\n")[2]
            raise GraderError(f"The worker process did not start. {said}".strip())

    def _begin(self, message: bytes, count: int) -> tuple[threading.Thread, Exchange]:
        # A thread is the one portable way to give pipe I/O a deadline.
        exchange = Exchange(first=self._sent)
        self._sent += count
        thread = threading.Thread(target=self._talk, args=(message, count, exchange), daemon=True)
        thread.start()
        return thread, exchange

    def _talk(self, message: bytes, count: int, exchange: Exchange) -> None:
        requests, replies = cast(IO[bytes], self._popen.stdin), cast(IO[bytes], self._popen.stdout)
        allowance = MOST_REPLY_BYTES
        try:
            requests.write(message)
            requests.flush()
            for _ in range(count):
                header_size, blob_size = struct.unpack("<II", replies.read(8))
                allowance -= header_size + blob_size
                if allowance < 0 or header_size > MOST_HEADER_BYTES:
                    exchange.ending = "sent back far more than was asked for"
                    return
                exchange.replies.append((replies.read(header_size), replies.read(blob_size)))
        except (OSError, ValueError, struct.error):
            exchange.ending = self._how_it_ended()

    def _finish(
        self,
        thread: threading.Thread,
        exchange: Exchange,
        seconds: float,
        on_patrol: Callable[[], None],
    ) -> Exchange:
        deadline = time.monotonic() + seconds
        if exchange.first > 1 and not self._sandboxed:
            import_module("psutil")  # stop() needs it, and there is time while the worker answers
        while thread.is_alive():
            thread.join(max(0, min(PATROL_SECONDS, deadline - time.monotonic())))
            if not thread.is_alive():
                break
            on_patrol()
            timed_out = time.monotonic() >= deadline
            if ending := "ran out of time" if timed_out else self._excess():
                # A copy, because the thread may still write to the original.
                return Exchange(exchange.first, exchange.replies[:], ending, timed_out)
        return exchange

    @property
    def _over_memory(self) -> str:
        return f"ran out of memory (the limit is {self._memory_mb} MB)"

    def _excess(self) -> str | None:
        """The limits on the whole family, which no system enforces for us."""
        import psutil

        family, resident = self._family(), 0
        if len(family) > MOST_PROCESSES:
            return f"started more than {MOST_PROCESSES} processes"
        for member in family:
            with suppress(psutil.Error):
                resident += member.memory_info().rss
        return self._over_memory if resident > self._memory_mb << 20 else None

    def _family(self) -> list[Any]:
        import psutil

        with suppress(psutil.Error):
            leader = psutil.Process(self._popen.pid)
            return [leader, *leader.children(recursive=True)]
        return []

    def _how_it_ended(self) -> str:
        try:
            status = self._popen.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its connection to the grader"
        if status == OUT_OF_MEMORY:
            return self._over_memory
        number = -status if status < 0 else status - 128  # bubblewrap adds 128, as shells do
        if number in set(signal.Signals):
            return f"crashed Python ({signal.Signals(number).name}: {signal.strsignal(number)})"
        return f"ended the process with exit status {status}"

    def stop(self) -> None:
        # A sandbox takes everything in it along. Elsewhere a child may have left the group.
        family = [] if self._sandboxed or self._popen.poll() is not None else self._family()
        posix.kill_group(self._popen.pid)
        self._popen.kill()
        for member in family[1:]:
            with suppress(Exception):
                member.kill()
        self._popen.wait()
        # A stray child may hold a pipe open, and closing waits for whoever reads it.
        threading.Thread(target=self._close_pipes, daemon=True).start()
        self._scratch.cleanup()

    def _close_pipes(self) -> None:
        for pipe in (self._popen.stdin, self._popen.stdout):
            with suppress(OSError):
                cast(IO[bytes], pipe).close()


def _worker_code() -> bytes:
    spec = importlib.util.find_spec(f"{__package__}.worker")
    if spec is None:
        raise GraderError("The worker is missing. Reinstall pca-kata.")
    return marshal.dumps(spec.loader.get_code(spec.name))  # type: ignore[union-attr]
