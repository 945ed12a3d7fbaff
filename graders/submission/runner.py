"""Calls a submission's functions, replacing the worker whenever the code takes it down."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from graders import catalog
from graders.submission.finding import Submission
from graders.submission.isolation import Isolation
from graders.submission.process import Process

if TYPE_CHECKING:
    from graders.submission.answers import Answer


class Request(NamedTuple):
    function: str
    arguments: bytes
    """A pickled tuple. A list in it arrives as a one-shot iterator."""
    result_count: int
    trace_memory: bool = False


@dataclass
class Budget:
    """Seconds that the learner's code may still use."""

    limit: float
    used: float = 0

    @property
    def left(self) -> float:
        return self.limit - self.used


class Runner:
    """Serves one submission. Its first worker starts at once, while the grader loads."""

    def __init__(self, isolation: Isolation, memory_mb: int, allowed_imports: Sequence[str] = ()):
        # An exercise that was not handed in is missing, not forbidden.
        names = [*allowed_imports, *(exercise.name for exercise in catalog.exercises())]
        self._allowed = [name.partition(".")[0] for name in names]
        self.while_waiting: Callable[[], None] = lambda: None
        """Called a few times a second while the code is slow. It may raise to give up."""
        self._start = partial(Process, isolation, memory_mb)
        self._process: Process | None = self._start()
        self._loaded: tuple[str, Answer] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        process, self._process, self._loaded = self._process, None, None
        if process:
            process.stop()

    def load(self, submission: Submission, exercise: str, budget: Budget) -> "Answer":
        """Run the top level of the exercise's file, unless that is what ran last."""
        if self._loaded and self._loaded[0] == exercise:
            return self._loaded[1]
        files = {name: source.code for name, source in submission.files.items()}
        modules = {name: str(source.path) for name, source in submission.modules.items()}
        request = ("load", exercise, files, modules, self._allowed)
        [answer] = self._exchange([request], budget, f"The top level of {modules[exercise]}")
        self._loaded = (exercise, answer) if self._process else None
        return answer

    def call(
        self, submission: Submission, exercise: str, requests: Sequence[Request], budget: Budget
    ) -> "list[Answer]":
        """One answer for each request to one function."""
        if (loaded := self.load(submission, exercise, budget)).fault:
            return [loaded] * len(requests)
        calls = [("call", *request) for request in requests]
        return self._exchange(calls, budget, requests[0].function)

    def _exchange(
        self, requests: list[tuple[Any, ...]], budget: Budget, subject: str
    ) -> "list[Answer]":
        # Imported late, so that NumPy loads here and in the worker at the same time.
        from graders.submission.answers import Answer, Fault, decode

        process = self._process = self._process or self._start()
        process.wait_until_ready()
        started = time.monotonic()
        exchange = process.exchange(requests, budget.left, self.while_waiting)
        budget.used += time.monotonic() - started
        answers = [
            decode(header, blob, partial(process.prints.during, number))
            for number, (header, blob) in enumerate(exchange.replies, exchange.first)
        ]
        if exchange.ending:
            self.stop()
            limit = f" (the limit is {budget.limit:g} s an exercise)" if exchange.timed_out else ""
            last = Answer(
                fault=Fault(f"{subject} {exchange.ending}{limit}.", fatal=True),
                printed=partial(process.prints.during, exchange.first + len(answers)),
            )
            answers += [last] * (len(requests) - len(answers))
        return answers
