"""What a worker and its descendants use. It is polled, so quick code never pays for it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

POLL_SECONDS = 0.25
MAX_SLOWDOWN = 40
"""Whatever the load, code is stopped after this many times its limit on the clock."""


@dataclass
class Usage:
    pid: int
    processes: int = 0
    resident_bytes: int = 0
    _busy: float = 0
    _asleep: float = 0
    _waited: float = 0
    """Counted in polls and not by the clock, so that a suspended machine costs nothing."""
    _last_total: float | None = None

    @property
    def seconds(self) -> float:
        """Time spent computing or sleeping. Time spent waiting for a processor is left out."""
        return max(self._busy + self._asleep, self._waited / MAX_SLOWDOWN)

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
            progress = max(0, total - self._last_total)
            self._busy += progress
            # Windows calls every live process running.
            is_asleep = states <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE} or psutil.WINDOWS
            self._asleep += POLL_SECONDS * (is_asleep and not progress)
        self._last_total = total
        self._waited += POLL_SECONDS


def family_of(pid: int) -> list[Any]:
    import psutil

    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        return [leader, *leader.children(recursive=True)]
    return []
