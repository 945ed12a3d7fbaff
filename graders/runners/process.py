"""One worker process: its pipes, its limits and its end."""

import io
import pickle
import queue
import signal
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TYPE_CHECKING, Any, Protocol, cast

from graders.common import posix
from graders.common.errors import GraderError
from graders.runners.exchange import TIMEOUT, Ending, Exchange, over_memory
from graders.runners.isolation import Isolation
from graders.runners.usage import POLL_SECONDS, Usage, family_of
from graders.runners.worker.wire import FRAME, OUT_OF_MEMORY, PRINTED

if TYPE_CHECKING:
    from graders.runners.protocol import Listener

START_SECONDS = 60
MAX_PROCESSES = 32
MAX_REPLY_BYTES = 64 << 20
MAX_HEADER_BYTES = 1 << 18
MANY_REPLIES = 20
GATHER_SECONDS = 0.002
NO_MORE = object()
FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")


class Child(Protocol):
    """The part of Popen that we use. A worker that a fork server made has it too."""

    pid: int

    @property
    def stdin(self) -> IO[bytes] | None: ...
    @property
    def stdout(self) -> IO[bytes] | None: ...
    @property
    def stderr(self) -> IO[bytes] | None: ...
    def poll(self) -> int | None: ...
    def kill(self) -> None: ...
    def wait(self, timeout: float | None = None) -> int: ...


class _Output(io.RawIOBase):
    """A worker's output. Waking for each reply costs more than a quick call, so they may gather."""

    def __init__(self, pipe: Any):
        self._pipe, self._was_little = pipe.raw, False
        self.expects_many = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.expects_many and self._was_little:
            time.sleep(GATHER_SECONDS)
        size: int = self._pipe.readinto(buffer)
        self._was_little = size < len(buffer) // 2 and sys.platform == "linux"
        return size


class Process:
    """A worker. Creating one starts it, and does not wait until it is ready."""

    def __init__(
        self, isolation: Isolation, memory_mb: int, runs_several: bool, forked: Child | None
    ):
        self.spare_work: Iterator[None] = iter(())
        """Small steps to take in place of waiting."""
        self._isolation, self._cleanup = isolation, ExitStack()
        self._max_bytes = (memory_mb + isolation.runtime_mb) << 20
        self._over_memory = over_memory(memory_mb)
        self._is_clean = True
        """Whether no code of the learner's has run, or has left anything behind."""
        self._popen: Child = forked or isolation.start(self._cleanup)
        self._output = _Output(self._popen.stdout)
        self._replies = io.BufferedReader(self._output, 1 << 16)
        self._waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._keep_talking, daemon=True).start()
        message = b"" if forked else isolation.greeting(memory_mb, runs_several)
        self._greeting = self._begin(message, 1)

    def wait_until_ready(self) -> None:
        """Wait for the worker's first reply. No learner's code has run, so a failure is ours."""
        if ending := self._finish(*self._greeting, START_SECONDS).ending:
            self._kill()
            errors = self._popen.stderr
            said = errors.read().decode(errors="replace").strip() if errors else ""
            reason = said.rpartition("\n")[2] or f"It {ending.words}."
            raise GraderError(f"The worker process did not start. {reason}")

    def exchange(
        self,
        messages: Sequence[Any],
        count: int,
        seconds: float,
        on_poll: Callable[[], None],
        early: "Listener | None" = None,
    ) -> Exchange:
        self._is_clean = False
        return self._finish(*self._send(messages, count), seconds, on_poll, early)

    def renew(self) -> bool:
        """End an exercise. Return whether a fresh copy of the worker is ready for the next."""
        if not self._is_clean:
            ended = self._finish(*self._send([("end",)], 1), POLL_SECONDS)
            self._is_clean = ended.replies == [(b"ready", b"")]
        return self._is_clean

    def stop(self) -> None:
        self._kill()
        self._cleanup.close()
        self._waiting.put(None)  # the thread closes the pipes, as a stray child may hold one open

    def _kill(self) -> None:
        # A sandbox takes everything in it along. Elsewhere a child may have left the group.
        is_alone = self._is_clean or self._isolation.ends_with_its_children
        family = [] if is_alone or self._popen.poll() is not None else family_of(self._popen.pid)
        posix.kill_group(self._popen.pid)
        self._popen.kill()
        for member in family[1:]:
            with suppress(Exception):
                member.kill()
        self._popen.wait()

    def _send(self, messages: Sequence[Any], count: int) -> tuple[threading.Event, Exchange]:
        return self._begin(self._isolation.framed(pickle.dumps(messages)), count)

    def _begin(self, message: bytes, count: int) -> tuple[threading.Event, Exchange]:
        done, exchange = threading.Event(), Exchange()
        self._waiting.put((message, count, exchange, done))
        return done, exchange

    def _keep_talking(self) -> None:
        """Carry out each exchange. A thread is the one portable way to give pipes a deadline."""
        while task := self._waiting.get():
            try:
                self._talk(*task[:3])
            finally:
                task[3].set()
        self._close_pipes()

    def _talk(self, message: bytes, count: int, exchange: Exchange) -> None:
        requests, replies = cast(IO[bytes], self._popen.stdin), self._replies
        allowance, frame = MAX_REPLY_BYTES, struct.Struct(FRAME)
        try:
            requests.write(message)
            requests.flush()
            while len(exchange.replies) < count:
                self._output.expects_many = count - len(exchange.replies) > MANY_REPLIES
                kind, header_size, blob_size = frame.unpack(replies.read(frame.size))
                allowance -= frame.size + header_size + blob_size
                if allowance < 0 or header_size > MAX_HEADER_BYTES:
                    exchange.ending = Ending("died", "returned far more data than expected")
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
        done: threading.Event,
        exchange: Exchange,
        seconds: float,
        on_poll: Callable[[], None] = lambda: None,
        early: "Listener | None" = None,
    ) -> Exchange:
        usage = Usage(self._popen.pid, self._isolation.slowdown)
        until = time.monotonic() + POLL_SECONDS
        while not done.is_set() and (left := until - time.monotonic()) > 0:
            if early and exchange.undecoded > MANY_REPLIES / 2:
                early(exchange.new_answers())
            elif next(self.spare_work, NO_MORE) is NO_MORE:
                done.wait(GATHER_SECONDS if early else left)
        while not done.is_set():
            on_poll()
            usage.poll()
            exchange.seconds = usage.seconds
            if ending := self._excess(usage, seconds):
                # A copy, because the thread may still write to the original.
                return Exchange(exchange.replies[:], exchange.printed, ending, usage.seconds)
            done.wait(POLL_SECONDS)
        return exchange

    def _excess(self, usage: Usage, seconds: float) -> Ending | None:
        """Return which limit the worker and its children have passed together, if any."""
        if usage.seconds >= seconds:
            return TIMEOUT
        if usage.processes > MAX_PROCESSES:
            return Ending("died", f"started more than {MAX_PROCESSES} processes")
        return self._over_memory if usage.resident_bytes > self._max_bytes else None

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
