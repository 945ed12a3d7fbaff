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

from graders.runners.answers import Answer, Crash, decode
from graders.runners.protocol import Budget, Program, Request
from graders.worker.importer import PACKAGE
from graders.worker.session import Session

SHARED = (builtins, importlib, os, random, np, np.linalg, np.random)


class State:
    """The global settings that the learner's code and the grader each have their own of."""

    def __init__(self) -> None:
        self.namespaces = [(vars(module), dict(vars(module))) for module in SHARED]
        self.streams = sys.stdin, sys.stdout, sys.stderr
        self.finders = sys.meta_path[:]
        self.filters = warnings.filters[:]
        self.errors = np.geterr()
        self.recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        for namespace, saved in self.namespaces:
            namespace.update(saved)
        sys.stdin, sys.stdout, sys.stderr = self.streams
        sys.meta_path[:] = self.finders
        warnings.filters = self.filters[:]
        np.seterr(**self.errors)
        sys.setrecursionlimit(self.recursion_limit)


class InProcessRunner:
    def __init__(self) -> None:
        self._printed: list[str] = []
        self._session = Session(self._printed.append)
        self._state = State()

    def load(self, program: Program, budget: Budget) -> Answer:
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]
        self._session, self._state = Session(self._printed.append), State()
        [answer] = self._exchange([("load", *program)], "The top level")
        return answer

    def call(self, requests: Sequence[Request], budget: Budget) -> list[Answer]:
        messages = [("call", *request) for request in requests]
        return self._exchange(messages, requests[0].function) if requests else []

    def _exchange(self, messages: Sequence[Any], subject: str) -> list[Answer]:
        ours, replies = State(), []
        self._state.restore()
        try:
            for message in messages:
                self._printed.clear()
                replies.append((*self._session.answer(*message), "".join(self._printed)))
        except MemoryError:
            pass
        finally:
            self._state = State()
            ours.restore()
        answers = [decode(json.dumps(reply).encode(), blob, said) for reply, blob, said in replies]
        unanswered = Answer(crash=Crash(f"{subject} ran out of memory.", ending="died"))
        return answers + [unanswered] * (len(messages) - len(answers))
