"""Runs tasks in a process for each core. One that dies or hangs loses only its own task."""

import gc
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import count
from multiprocessing.connection import wait
from typing import Any, TypeVar

from graders.runners.usage import POLL_SECONDS, Usage, family_of

Result = TypeVar("Result")
Server = Callable[[], AbstractContextManager[Callable[[str], Result]]]
"""Entered once in each process, it gives the function that does a task."""
UNWATCHED_POLLS = 8


class LostTaskError(Exception):
    pass


def run_each(
    server: Server[Result], tasks: Sequence[str], jobs: int, seconds: float
) -> Generator[tuple[str, Result | LostTaskError], None, None]:
    """Yield each task with its result, as it finishes.

    `seconds` counts as a submission's limit does, so load and suspension use none of it.
    """
    waiting = list(reversed(tasks))
    children: list[_Child] = []
    with tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or children:
                while waiting and len(children) < jobs:
                    children.append(_Child(server, scratch))
                    children[-1].begin(waiting.pop())
                wait([child.pipe for child in children], POLL_SECONDS)
                for child in children[:]:
                    if (result := child.result(seconds)) is None:
                        continue
                    task = child.task
                    if waiting and not isinstance(result, LostTaskError):
                        child.begin(waiting.pop())
                    else:
                        children.remove(child)
                        child.kill()
                    yield task, result
        finally:
            for child in children:
                child.kill()


class _Child:
    def __init__(self, server: Server[Any], scratch: str):
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, scratch))
        # Ctrl-C is the parent's to act on. The child inherits this, so it holds from the start.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self._send(server)

    def begin(self, task: str) -> None:
        self.task = task
        self._usage, self._polls, self._last_poll = Usage(self._pid), 0, time.monotonic()
        self._send(task)

    def result(self, seconds: float) -> Any:
        """Return the task's result, or None while the process is at work."""
        try:
            if self.pipe.poll():
                return self.pipe.recv()
        except (EOFError, OSError):
            return LostTaskError("its process was killed")
        if time.monotonic() - self._last_poll >= POLL_SECONDS:
            self._polls, self._last_poll = self._polls + 1, time.monotonic()
            if self._polls > UNWATCHED_POLLS:
                self._usage.poll()
        if self._usage.seconds > seconds:
            return LostTaskError(f"its process gave no result in {seconds:g} s")
        return None

    def kill(self) -> None:
        for member in family_of(self._pid) if self._process.is_alive() else ():
            with suppress(Exception):
                member.kill()
        self._process.join()
        self.pipe.close()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # if it has died, that is seen next
            self.pipe.send(message)

    @property
    def _pid(self) -> int:
        assert self._process.pid
        return self._process.pid


def _serve(pipe: Any, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    tempfile.tempdir = scratch
    gc.set_threshold(200_000)
    threading.Thread(target=_follow_parent, args=[scratch], daemon=True).start()
    with suppress(EOFError, OSError), pipe.recv()() as do:
        for number in count():
            pipe.send(do(pipe.recv()))
            gc.collect()
            if not number:
                gc.freeze()  # the libraries and inputs stay, and need not be looked through again


def _follow_parent(scratch: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)
