"""The right and wrong submissions in tests/submissions/, and a way to grade one."""

import tempfile
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

import graders
from graders.course import catalog
from graders.grading.selection import select
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.grading.verdict.job import Job
from graders.grading.whole_submission import fill_report
from graders.practice.interview.task import NEW_ROWS, Task
from graders.reports.record import Report
from tests.memory_limit import limited_runner

FOLDER = Path(__file__).parent / "submissions"
SLIPS = Path(__file__).parent / "slips"


@dataclass(frozen=True)
class Sample:
    id: str
    exercise: str
    expect: str
    why: str
    code: str
    mistake: str | None = None
    also: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    lines: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    fixed: str | None = None
    untrue: str | None = None

    def __str__(self):
        return self.id

    @property
    def is_right(self):
        return self.expect == "pass"

    @property
    def fault_lines(self):
        """For each fault, the lines that a teacher could fairly mark."""
        return self.faults or [[line] for line in self.lines]

    @property
    def true_names(self):
        return {self.mistake, *self.also} - {None}

    @property
    def sources(self):
        return {f"{self.exercise}.py": self.code, **self.files}

    @property
    def submission(self):
        sources = [Source(PurePosixPath(name), it.encode()) for name, it in self.sources.items()]
        return Submission(self.catalog, sources)

    @property
    def catalog(self):
        """The interview has an exercise of its own."""
        is_interview = self.exercise == NEW_ROWS
        return Task.classic(select()).selection.catalog if is_interview else catalog.load()

    def report(self, seed=0, deep=None, runner=None, **settings):
        job = Job([self.catalog.find(self.exercise)], seed, **settings)
        with limited_runner() as usual:
            blank = Report(seed, "none", [])
            return fill_report(blank, self.submission, runner or usual, job, deep=deep)

    def grade(self, seed=0, **settings):
        return self.report(seed, **settings).exercises[0]

    def grade_in_a_worker(self, seed=0, locate=False):
        with tempfile.TemporaryDirectory() as folder:
            for name, code in self.sources.items():
                Path(folder, name).write_text(code, encoding="utf-8")
            report = graders.grade(
                folder, exercises=self.exercise, seed=seed, isolation="process", locate=locate
            )
        return report.exercises[0]


def read(file):
    cases = tomllib.loads(Path(file).read_text(encoding="utf-8"))["case"]
    for case in cases:  # a file of slips says these in other words, or leaves them out
        case.pop("kind", None)
        case |= {
            "why": case.pop("truth", None) or case["why"],
            "expect": case.get("expect", "fail"),
        }
    return [Sample(**case) for case in cases]


@cache
def samples():
    return [sample for file in sorted(FOLDER.glob("*.toml")) for sample in read(file)]


@cache
def interview_samples():
    return read(FOLDER / "interview" / "new_rows.toml")


@cache
def slips(name="*"):
    """Wrong submissions whose wrong lines are known."""
    return [sample for file in sorted(SLIPS.glob(f"{name}.toml")) for sample in read(file)]


def slip_called(name, file="*"):
    [sample] = [sample for sample in slips(file) if sample.id == name]
    return sample
