"""The replies to a list of requests, and why they may stop short."""

import re
from collections import defaultdict
from dataclasses import field
from typing import TYPE_CHECKING, NamedTuple

from graders.common.light_dataclass import dataclass
from graders.runners.worker.wire import PLACE

if TYPE_CHECKING:
    from graders.runners.answers import Answer

MARKED_PLACE = re.compile(rf"{PLACE}(\d{{1,9}}) ([^{PLACE}]*){PLACE}")


class Ending(NamedTuple):
    kind: str
    """timeout, killed or died."""
    words: str


TIMEOUT = Ending("timeout", "ran out of time")


def over_memory(limit_mb: int) -> Ending:
    return Ending("died", f"ran out of memory (the limit is {limit_mb} MB)")


@dataclass
class Exchange:
    replies: list[tuple[bytes, bytes]] = field(default_factory=list)
    """Each is a header and a blob."""
    printed: dict[int, str] = field(default_factory=lambda: defaultdict(str))
    """By the number of the request."""
    ending: Ending | None = None
    seconds: float = 0
    _decoded: "list[Answer]" = field(default_factory=list)

    @property
    def undecoded(self) -> int:
        return len(self.replies) - len(self._decoded)

    def new_answers(self) -> "list[Answer]":
        """Decode and return the replies that have come since the last time."""
        from graders.runners.answers import decode  # late, since it loads NumPy

        start = len(self._decoded)
        for number, (header, blob) in enumerate(self.replies[start:], start):
            printed = self.printed.get(number, "")
            self._decoded.append(decode(header, blob, printed and MARKED_PLACE.sub("", printed)))
        return self._decoded[start:]

    def answers(self, count: int, subject: str, time_limit: float) -> "list[Answer]":
        """Return an answer for each request.

        Those with no reply share a crash, named by `subject`.
        """
        from graders.runners.answers import Answer, Crash

        self.new_answers()
        answers = self._decoded[:]
        if ending := self.ending:
            limit = (
                f" (the limit is {time_limit:g} s per exercise)" if ending.kind == "timeout" else ""
            )
            printed = self.printed[len(answers)]
            frames = tuple((file, int(line)) for line, file in MARKED_PLACE.findall(printed)[-1:])
            crash = Crash(f"{subject} {ending.words}{limit}.", frames=frames, ending=ending.kind)
            last = Answer(crash=crash, printed=MARKED_PLACE.sub("", printed))
            answers += [last] * (count - len(answers))
        return answers
