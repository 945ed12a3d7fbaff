"""Grades a class on every core, and picks up where it left off."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from graders import catalog
from graders.api import failed_report, grade_submission, unreadable_report
from graders.classroom.results import Manifest, Results
from graders.classroom.roster import Student, read_roster
from graders.engine.job import Job
from graders.errors import KataError
from graders.reports.record import Report
from graders.runners.isolation import Isolation
from graders.version import VERSION


@dataclass(frozen=True)
class Batch:
    source: Path
    results: Results
    job: Job
    isolation: Isolation

    @property
    def roster(self) -> dict[str, Student]:
        return _roster(self.source, self.results.folder)

    @property
    def manifest(self) -> Manifest:
        names = [exercise.name for exercise in self.job.exercises]
        return Manifest(self.job.seed, names, list(self.roster))

    def run(self, names: Sequence[str], jobs: int) -> Iterator[bool]:
        """Write each named report, and yield for each whether it needed grading."""
        self.results.write_manifest(self.manifest)
        waiting = list(reversed(names))
        running: dict[Future[bool], tuple[ProcessPoolExecutor, str]] = {}
        # A pool for each core: if one process dies, it takes only its own student along.
        idle = [_pool() for _ in range(min(jobs, len(names)))]
        try:
            while waiting or running:
                while waiting and idle:
                    pool, name = idle.pop(), waiting.pop()
                    running[pool.submit(self.grade, name)] = pool, name
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    pool, name = running.pop(future)
                    died = isinstance(future.exception(), BrokenProcessPool)
                    if died:
                        self._write(
                            name,
                            failed_report(
                                self.job, self.isolation, RuntimeError("its process was killed")
                            ),
                        )
                    idle.append(_pool() if died else pool)
                    yield died or future.result()
        finally:
            for child in multiprocessing.active_children() if running else ():
                child.kill()
            for pool in idle:
                pool.shutdown()

    def grade(self, name: str) -> bool:
        try:
            submission = self.roster[name].read(catalog.load())
        except KataError as error:
            self._write(name, unreadable_report(self.job, self.isolation, error))
            return True
        except Exception as error:
            self._write(name, failed_report(self.job, self.isolation, error))
            return True
        earlier = self._still_valid(name, submission.files_hash)
        report = earlier or grade_submission(submission, self.job, self.isolation)
        if earlier != self._signed(name, report):
            self._write(name, report)
        return earlier is None

    def _still_valid(self, name: str, files_hash: str) -> Report | None:
        with suppress(KataError):
            if (report := self.results.report(name)) and report.exit_status != 3:
                job = self.job
                then = report.files_hash, report.seed, report.options, report.isolation
                now = files_hash, job.seed, job.options, self.isolation.level
                same = [it.name for it in report.exercises] == [it.name for it in job.exercises]
                return report if then == now and same and report.grader_version == VERSION else None
        return None

    def _signed(self, name: str, report: Report) -> Report:
        student = self.roster[name]
        return replace(
            report, student=student.name, student_id=student.id, lms=student.lms, late=student.late
        )

    def _write(self, name: str, report: Report) -> None:
        self.results.write_report(name, self._signed(name, report))


@cache
def _roster(source: Path, out: Path) -> dict[str, Student]:
    """Each process reads it once for itself, so that no open archive has to be sent."""
    return {student.report_name: student for student in read_roster(source, out)}


def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve_parent)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
