"""The one function that the page calls. front/src/python/protocol.ts has the types."""

import json
from collections.abc import Callable
from typing import Any

from graders.common.errors import KataError
from graders.common.plain import one_line, plain
from graders.practice.site.worker import checking, demo, loading, quiz, run
from graders.practice.site.worker.runner import Alarm, Json, WatchedRunner

ACTIONS: dict[str, Callable[..., Any]] = {
    "prepare": checking.prepare,
    "check": checking.check,
    "run": run.run,
    "next": checking.next_exercise,
    "hint": checking.hint,
    "ask": quiz.ask,
    "answer": quiz.answer,
    "load": loading.load,
    "demo": demo.with_own_code,
}
_encode = json.JSONEncoder().encode  # bound before the learner's code can replace it


def handle(text: str, post: Callable[[str], None], set_alarm: Alarm) -> None:
    """Answer a request with events, of which the last is `done` or `error`."""

    def tell(event: Json) -> None:
        post(_encode(event))

    request = json.loads(text)
    runner = WatchedRunner(tell, request["journal"], set_alarm)
    try:
        tell({"type": "done", "value": ACTIONS[request["action"]](runner, **request["values"])})
    except KataError as error:
        tell({"type": "error", "message": plain(str(error))})
    except Exception as error:
        cause = one_line(f"{type(error).__name__}: {error}")
        tell({"type": "error", "message": f"This is a bug in pca-kata ({cause})."})
