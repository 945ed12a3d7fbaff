"""Runs a learner's code in a worker process, and replaces the worker if the code takes it down."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, Self

from graders.common.errors import GraderError
from graders.runners.isolation import Isolation
from graders.runners.process import Process
from graders.runners.usage import POLL_SECONDS

if TYPE_CHECKING:
    from graders.runners.answers import Answer
    from graders.runners.fork_server import ForkServer
    from graders.runners.protocol import Budget, Listener, Program, Request


class SubprocessRunner:
    """A runner with a worker process. It needs no NumPy, so both sides can load that at once."""

    def __init__(
        self,
        isolation: Isolation,
        memory_mb: int,
        *,
        runs_several: bool = True,
        serves_many: bool = False,
    ):
        """With `runs_several`, a worker starts more slowly, so that each exercise is quicker."""
        self.while_waiting: Callable[[], None] = lambda: None
        """Called a few times a second while the code is slow. It may raise to give up."""
        self.spare_work: Iterator[None] | None = None
        """Small steps to take in place of waiting for the worker."""
        self._runs_several = runs_several
        self._isolation, self._memory_mb = isolation, memory_mb
        self._process: Process | None = None
        self._scratch = ExitStack()
        self._program: Program | None = None
        self._is_loaded = False
        self._last_poll = 0.0
        self._server: ForkServer | None = None
        if serves_many:
            from graders.runners import bubblewrap, fork_server

            if isinstance(isolation, bubblewrap.Bubblewrap):
                self._server = fork_server.ForkServer(isolation, memory_mb)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error and not self._isolation.ends_with_its_children:
            self.unload()
        self.stop()
        if self._server:
            self._server.stop()

    def start(self) -> Process:
        """Have a worker start, if there is none, and do not wait for it."""
        if not self._process:
            forked = self._server.fork() if self._server else None
            self._process = Process(self._isolation, self._memory_mb, self._runs_several, forked)
        self._process.spare_work = self.spare_work or iter(())
        return self._process

    def start_early(self) -> None:
        """Have a worker load NumPy while we do. If it cannot start, each exercise will say so."""
        with suppress(GraderError, OSError):
            self.start()

    def stop(self) -> None:
        process, self._process, self._is_loaded = self._process, None, False
        if process:
            process.stop()
        self._scratch.close()

    def unload(self) -> None:
        """Discard the program and its files, and keep the worker if it can serve another."""
        if self._process and not self._process.renew():
            self.stop()
        self._is_loaded = False
        self._scratch.close()

    def load(self, program: "Program", budget: "Budget") -> "Answer":
        self.unload()
        self.start().wait_until_ready()
        self._program, self._is_loaded, self._last_poll = program, True, time.monotonic()
        messages = [("enter", self._isolation.working_folder(self._scratch)), ("load", *program)]
        [answer] = self._exchange(messages, 1, budget, program.top_level)
        return answer

    def call(
        self, requests: "Sequence[Request]", budget: "Budget", early: "Listener | None" = None
    ) -> "list[Answer]":
        assert self._program, "load comes first"
        if not requests:
            return []
        if not self._is_loaded and (loaded := self.load(self._program, budget)).crash:
            return [loaded] * len(requests)
        messages = [("call", *request) for request in requests]
        return self._exchange(messages, len(messages), budget, requests[0].function, early)

    def _poll(self) -> None:
        self.while_waiting()
        self._last_poll = time.monotonic()

    def _exchange(
        self,
        messages: Sequence[Any],
        count: int,
        budget: "Budget",
        subject: str,
        early: "Listener | None" = None,
    ) -> "list[Answer]":
        try:
            if time.monotonic() - self._last_poll > POLL_SECONDS:  # many quick calls are slow too
                self._poll()
            exchange = self.start().exchange(messages, count, budget.left, self._poll, early)
        except BaseException:
            self.stop()  # it is in mid-call, and of no further use
            raise
        budget.used += exchange.seconds
        if exchange.ending:
            self.stop()
        answers = exchange.answers(count, subject, budget.limit)
        self._isolation.require_fair(answers)
        return answers
