"""The worker as a process of its own, which talks to the grader over pipes."""

import gc
import importlib
import json
import os
import pickle
import queue
import site
import struct
import sys
import threading
from typing import Any, BinaryIO

from graders import posix
from graders.worker.session import Session
from graders.worker.wire import FRAME, OUT_OF_MEMORY, PRINTED, REPLY


def main(runs_several: bool, folders: posix.Folders | None) -> None:
    if runs_several:
        importlib.import_module("numpy.random")  # once, and not in each fork that needs it
    if folders:
        posix.fork_for_each_submission(folders)
    # The protocol moves to private descriptors, out of the way of input() and print().
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    site.setquit()
    gc.freeze()  # or a collection in a fork would copy every page
    gc.enable()
    is_fork = posix.fork_for_each_exercise()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(pipe, requests), daemon=True).start()
    dumps, leave = json.JSONEncoder().encode, os._exit  # bound before the code can replace them

    def send(kind: int, header: str, blob: bytes = b"") -> None:
        text = header.encode(errors="backslashreplace")
        replies.write(struct.pack(FRAME, kind, len(text), len(blob)) + text + blob)
        replies.flush()

    session = Session(lambda text: send(PRINTED, text))
    send(REPLY, "ready")
    while (request := requests.get())[0] != "end":
        if request[0] == "enter":
            enter(request[1])
            continue
        try:
            reply, blob = session.answer(*request)
        except MemoryError:
            leave(OUT_OF_MEMORY)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 100))  # we need some room too
        send(REPLY, dumps(reply), blob)
    if is_fork and not posix.has_children() and not has_left_files():
        leave(posix.FORK_AGAIN)
    send(REPLY, "spent")
    threading.Event().wait()  # until the grader has found and stopped all that the code started


def enter(folder: str) -> None:
    """Each exercise works in a folder of its own."""
    os.makedirs(folder, exist_ok=True)  # noqa: PTH103 - pathlib would slow every start
    os.chdir(folder)
    os.environ.update(
        dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), folder)
    )


def has_left_files() -> bool:
    """They would take room in the sandbox that the next exercise may need."""
    with os.scandir(os.environ.get("HOME")) as files:
        return any(files)


def listen(pipe: BinaryIO, requests: "queue.SimpleQueue[Any]") -> None:
    """Queue requests, and end the process when the grader goes, even in mid-call."""
    try:
        while True:
            for request in pickle.load(pipe):
                requests.put(request)
    finally:
        os._exit(0)
