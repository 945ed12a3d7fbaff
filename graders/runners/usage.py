"""What a worker and its descendants use. It is polled, so quick code never pays for it."""

import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

from graders.common.light_dataclass import dataclass

POLL_SECONDS = 0.25
MAX_SLOWDOWN = 40
"""Whatever the load, code is stopped after this many times its limit on the clock."""
REPORTS_SLEEP = sys.platform == "linux"
IDLE_SHARE = 0.02
"""Where the system does not say, code that uses less of a processor than this is asleep."""


@dataclass
class Usage:
    pid: int
    slowdown: float = 1
    """How many seconds here count as one."""
    processes: int = 0
    resident_bytes: int = 0
    _busy: float = 0
    _asleep: float = 0
    _waited: float = 0
    """Counted in polls and not by the clock, so that a suspended machine costs nothing."""
    _last_total: float | None = None

    @property
    def seconds(self) -> float:
        """Return the time spent computing or sleeping, and not that spent waiting for a core."""
        return max(
            self._busy / self.slowdown + self._asleep, self._waited / MAX_SLOWDOWN / self.slowdown
        )

    def poll(self) -> None:
        import psutil

        family, total, states = family_of(self.pid), 0.0, set()
        self.processes, self.resident_bytes = len(family), 0
        for member in family:
            with suppress(psutil.Error), member.oneshot():
                total += sum(member.cpu_times()[:4])
                self.resident_bytes += member.memory_info().rss
                states.add(member.status())
        if self._last_total is not None:
            progress = max(0, total - self._last_total) * _undercount()
            self._busy += progress
            if REPORTS_SLEEP:
                is_asleep = not progress and states <= {
                    psutil.STATUS_SLEEPING,
                    psutil.STATUS_ZOMBIE,
                }
            else:  # macOS and Windows call every live process running
                is_asleep = progress < IDLE_SHARE * POLL_SECONDS
            self._asleep += POLL_SECONDS * is_asleep
        self._last_total = total
        self._waited += POLL_SECONDS


@cache
def _undercount() -> float:
    """Return how many times psutil undercounts processor time: about 40 under Rosetta, else 1."""
    import psutil

    reported = sum(psutil.Process().cpu_times()[:2])
    ratio = time.process_time() / reported if reported else 1
    return ratio if ratio > 10 else 1


def family_of(pid: int) -> list[Any]:
    import psutil

    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        return [leader, *leader.children(recursive=True)]
    return []
