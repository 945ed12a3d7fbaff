"""Grades a class on every core, and picks up where it left off."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from graders.classroom.batch import pool
from graders.classroom.batch.attention import doubts_about
from graders.classroom.copies.collecting import answers_in
from graders.classroom.downloads.roster import Student, read_roster
from graders.classroom.results import pack_files
from graders.classroom.results.folder import Results
from graders.classroom.results.stored import Manifest, Work
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course.catalog import Catalog
from graders.grading.api import failed_report, grade_submission, unreadable_report
from graders.grading.submission.finding import Submission
from graders.grading.verdict.job import Job
from graders.grading.verdict.results import listings_of
from graders.reports.record import Report
from graders.runners.isolation import Isolation
from graders.runners.subprocess_runner import SubprocessRunner

# The deadline for one student is a backstop, far above what the limits on their code allow.
SPARE_SECONDS = 60
LIMITS_PER_EXERCISE = 6
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Batch:
    """Grades the students of one download. Each process gets a copy, and opens the download."""

    source: Path
    zip_encoding: str | None
    catalog: Catalog
    job: Job
    isolation: Isolation
    results: Results

    def outdated(self, manifest: Manifest, names: Sequence[str]) -> dict[str, str]:
        """Return the students who need grading, each with a remark if their report is damaged."""
        found = {}
        for name in names:
            try:
                if not self._still_holds(manifest, name):
                    found[name] = ""
            except KataError as error:
                found[name] = str(error).removesuffix(" Run kata batch again.")
        return found

    def run(self, manifest: Manifest, names: Sequence[str], jobs: int, show: Progress) -> None:
        """Grade the students. Where the machine may have had a say, grade again, alone."""
        doubtful = self._grade_each(manifest, names, jobs, partial(show, "grading"))
        self._grade_each(manifest, doubtful, 1, partial(show, "trying again, one at a time"))

    def _still_holds(self, manifest: Manifest, name: str) -> bool:
        report, work = self.results.report(name), self.results.work(name)
        if report is None or _is_doubtful(report) or not manifest.is_current(name, report, work):
            return False
        lacks_lines = self.job.locate and not work.is_located and report.exit_status == 1
        then = report.options, report.grader_version, report.isolation
        now = manifest.options, manifest.grader_version, self.isolation.level
        return then == now and not lacks_lines

    def _grade_each(
        self, manifest: Manifest, names: Sequence[str], jobs: int, show: Callable[[int, int], None]
    ) -> list[str]:
        """Write each report, and return the names of the doubtful ones."""
        limits = LIMITS_PER_EXERCISE * len(self.job.exercises) * self.job.options.timeout
        limits *= self.isolation.slowdown
        doubtful = []
        if names:  # the first result may be long in coming, as when WebAssembly starts
            show(0, len(names))
        with closing(pool.run_each(self._grader, names, jobs, SPARE_SECONDS + limits)) as finished:
            for done, (name, result) in enumerate(finished, start=1):
                if isinstance(result, pool.LostTaskError):
                    result = failed_report(self.job, self.isolation, result), Work()
                (report, work), member = result, manifest.members[name]
                report = replace(report, student=member.name, student_id=member.id, lms=member.lms)
                work = replace(
                    work,
                    settings=manifest.settings,
                    fingerprint=manifest.fingerprints[name],
                    is_located=self.job.locate,
                )
                self.results.write_graded(name, report, work)
                if _is_doubtful(report):
                    doubtful.append(name)
                show(done, len(names))
        return doubtful

    @contextmanager
    def _grader(self) -> Iterator[Callable[[str], tuple[Report, Work]]]:
        roster = read_roster(self.source, self.catalog, self.results.folder, self.zip_encoding)
        recorder = pack_files.Recorder(self.catalog.packs)
        with SubprocessRunner(self.isolation, self.job.options.memory, serves_many=True) as runner:

            def grade(name: str) -> tuple[Report, Work]:
                report, work = self._grade(roster.students[name], runner)
                return report, replace(work, pack_files=recorder.files)

            yield grade

    def _grade(self, student: Student, runner: SubprocessRunner) -> tuple[Report, Work]:
        submission, work = None, Work()
        try:
            submission = student.read(self.catalog)
            report = grade_submission(submission, self.job, self.isolation, runner=runner)
            work = _work(submission, report)
        except Exception as error:
            if isinstance(error, KataError) and submission is None:
                report = unreadable_report(self.job, self.isolation, error)
            else:
                report, submission = failed_report(self.job, self.isolation, error), None
        runner.stop()
        return replace(report, late=student.is_late(submission, self.job.exercises)), work


def _work(submission: Submission, report: Report) -> Work:
    return Work(
        doubts=list(doubts_about(submission, report)),
        listings=listings_of(report, submission),
        answers=answers_in(submission, report),
    )


def _is_doubtful(report: Report) -> bool:
    return any(result.interrupted or result.status == "grader_error" for result in report.exercises)
