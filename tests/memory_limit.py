"""A runner for the tests that grade many submissions, with a limit on memory."""

import sys
from contextlib import contextmanager

import psutil

from graders.runners.in_process import InProcessRunner
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner


@contextmanager
def limited_runner():
    """One that refuses an N x N array for the longest table, whose SVD would take an hour.

    This process is several times quicker than a worker, but only Linux can limit its memory.
    """
    if sys.platform != "linux":
        with SubprocessRunner(TRUSTING, 1024) as worker:
            yield worker
        return
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + (1536 << 20), before[1]))
    try:
        yield InProcessRunner()
    finally:
        process.rlimit(psutil.RLIMIT_AS, before)
