"""Runs the learner's code where the one sure way to stop it is to end its whole worker.

So the page is told when each call starts, and keeps a journal of the replies. When a call takes
too long, the page ends the worker, notes why, and repeats the request in another. There the
journal answers in place of the code, and the engine goes on as it would in a terminal.
"""

import base64
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from graders.reports.record import Options
from graders.runners.answers import Answer
from graders.runners.exchange import TIMEOUT, Ending, Exchange, over_memory
from graders.runners.in_process import InProcessRunner
from graders.runners.protocol import Budget, Program

Json = dict[str, Any]
Alarm = Callable[[float | None], None]
"""Has a KeyboardInterrupt raised after so many seconds. None calls it off."""
ENDINGS = {
    "timeout": TIMEOUT,
    "memory": over_memory(Options.memory),
    "crash": Ending("died", "crashed Python"),
}
MIN_SECONDS = 0.25
"""The least time that calls get, so that quick ones are answered after the time is used up."""


class WatchedRunner(InProcessRunner):
    def __init__(
        self,
        tell: Callable[[Json], None],
        journal: Sequence[Json],
        set_alarm: Alarm = lambda _: None,
    ):
        super().__init__()
        self._tell, self._journal, self._set_alarm = tell, deque(journal), set_alarm
        self.patience: float | None = None
        """If set, a call is interrupted after so many seconds, as if it had used up the time."""
        self._keeps_journal = True
        self._load_message: Any = None
        """The request to load the code, kept for as long as only the journal has answered it."""

    def settle_for(self, value: Json) -> None:
        """Give the page an answer that stands if the rest of the request never ends."""
        self._keeps_journal = False
        self._tell({"type": "early", "value": value})

    def announce(self, seconds: float) -> Ending | None:
        """Start the page's clock for code that runs without us. Return how it ended, if it has."""
        if self._journal:
            return ENDINGS[self._journal.popleft()["ending"]]
        self._tell({"type": "calling", "seconds": seconds})
        return None

    def load(self, program: Program, budget: Budget) -> Answer:
        self._load_message = ("load", *program) if self._journal else None
        return super().load(program, budget)

    def _run(self, messages: Sequence[Any], seconds: float) -> Exchange:
        exchange = Exchange()
        for number, message in enumerate(messages):
            if (left := max(seconds, MIN_SECONDS) - exchange.seconds) <= 0:
                exchange.ending = TIMEOUT
                break
            entry = self._journal.popleft() if self._journal else self._entry(message, left)
            exchange.printed[number] = entry["printed"]
            exchange.seconds += entry["seconds"]
            if "ending" in entry:
                exchange.ending = ENDINGS[entry["ending"]]
                break
            exchange.replies.append((entry["header"].encode(), base64.b64decode(entry["blob"])))
        return exchange

    def _entry(self, message: Any, seconds: float) -> Json:
        self._note({"type": "calling", "seconds": seconds})
        start = time.monotonic()
        try:
            if self._load_message:
                self._reply(self._load_message)
                self._load_message = None
            header, blob, printed = self._patient_reply(message)
        except MemoryError:
            # The code may still hold that memory, so the page goes on in another worker.
            self._tell({"type": "ended", "ending": "memory"})
            return {"ending": "memory", "printed": "", "seconds": 0}
        entry = {
            "header": header.decode(),
            "blob": base64.b64encode(blob).decode(),
            "printed": printed,
            "seconds": time.monotonic() - start,
        }
        if self.patience and time.monotonic() - start >= self.patience:
            entry |= {"ending": "timeout", "seconds": seconds}
        self._note({"type": "called", "entry": entry})
        return entry

    def _patient_reply(self, message: Any) -> tuple[bytes, bytes, str]:
        if not self.patience:
            return self._reply(message)
        with suppress(KeyboardInterrupt):  # it may come just after the learner's code
            try:
                self._set_alarm(self.patience)
                return self._reply(message)
            finally:
                self._set_alarm(None)
        return b"", b"", ""

    def _on_print(self, text: str) -> None:
        super()._on_print(text)
        self._note({"type": "printed", "text": text})

    def _note(self, event: Json) -> None:
        if self._keeps_journal:
            self._tell(event)
