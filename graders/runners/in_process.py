"""Runs a learner's code in this process, as a browser must. No limit is enforced here."""

import builtins
import importlib
import json
import os
import random
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from graders.runners.answers import Answer
from graders.runners.exchange import Ending, Exchange
from graders.runners.protocol import Budget, Listener, Program, Request
from graders.runners.worker.importer import PACKAGE
from graders.runners.worker.session import Session

SHARED = (builtins, importlib, os, random, np, np.linalg, np.random)
MIN_RECURSION_LIMIT = 100
"""The code may lower the limit, and we need some room too."""
_encode = json.JSONEncoder().encode  # bound before the code can replace it


class State:
    """The global settings that the learner's code and the grader each have their own of."""

    def __init__(self) -> None:
        self.namespaces = [(vars(module), dict(vars(module))) for module in SHARED]
        self.streams = sys.stdin, sys.stdout, sys.stderr
        self.finders = sys.meta_path[:]
        self.filters = warnings.filters[:]
        self.errors = np.geterr()
        self.print_options = np.get_printoptions()
        self.recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        for namespace, saved in self.namespaces:
            namespace.update(saved)
        sys.stdin, sys.stdout, sys.stderr = self.streams
        sys.meta_path[:] = self.finders
        warnings.filters = self.filters[:]
        np.seterr(**self.errors)
        np.set_printoptions(**self.print_options)
        sys.setrecursionlimit(self.recursion_limit)


class InProcessRunner:
    def __init__(self) -> None:
        self._printed: list[str] = []
        self._session = Session(self._on_print)
        self._state = State()

    def unload(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]
        self._session, self._state = Session(self._on_print), State()

    def load(self, program: Program, budget: Budget) -> Answer:
        self.unload()
        [answer] = self._exchange([("load", *program)], budget, program.top_level)
        return answer

    def call(
        self, requests: Sequence[Request], budget: Budget, early: Listener | None = None
    ) -> list[Answer]:
        messages = [("call", *request) for request in requests]
        return self._exchange(messages, budget, requests[0].function) if requests else []

    def _exchange(self, messages: Sequence[Any], budget: Budget, subject: str) -> list[Answer]:
        ours = State()
        self._state.restore()
        try:
            exchange = self._run(messages, budget.left)
        finally:
            self._state = State()
            ours.restore()
        budget.used += exchange.seconds
        return exchange.answers(len(messages), subject, budget.limit)

    def _run(self, messages: Sequence[Any], _seconds: float) -> Exchange:
        exchange = Exchange()
        try:
            for number, message in enumerate(messages):
                header, blob, exchange.printed[number] = self._reply(message)
                exchange.replies.append((header, blob))
        except MemoryError:
            exchange.ending = Ending("died", "ran out of memory")
            exchange.printed[len(exchange.replies)] = "".join(self._printed)
        return exchange

    def _reply(self, message: Any) -> tuple[bytes, bytes, str]:
        """Answer one message, and return the reply's header, its blob and what was printed."""
        self._printed.clear()
        reply, blob = self._session.answer(*message)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MIN_RECURSION_LIMIT))
        return _encode(reply).encode(), blob, "".join(self._printed)

    def _on_print(self, text: str) -> None:
        self._printed.append(text)
