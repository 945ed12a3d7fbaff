"""The right and wrong submissions in tests/submissions/, and a way to grade one."""

import tempfile
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

import graders
from graders import catalog
from graders.engine.job import Job
from graders.engine.submissions import fill_report
from graders.reports.record import Report
from graders.runners.in_process import InProcessRunner
from graders.submission.finding import Submission
from graders.submission.source import Source

FOLDER = Path(__file__).parent / "submissions"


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

    def __str__(self):
        return self.id

    @property
    def is_right(self):
        return self.expect == "pass"

    @property
    def true_names(self):
        return {self.mistake, *self.also} - {None}

    @property
    def sources(self):
        return {f"{self.exercise}.py": self.code, **self.files}

    @property
    def submission(self):
        sources = [Source(PurePosixPath(name), it.encode()) for name, it in self.sources.items()]
        return Submission(catalog.load(), sources)

    def report(self, seed=0, **settings):
        """In this process, which is several times quicker than a worker."""
        job = Job([catalog.load().find(self.exercise)], seed, **settings)
        return fill_report(Report(seed, "none", []), self.submission, InProcessRunner(), job)

    def grade(self, seed=0, **settings):
        return self.report(seed, **settings).exercises[0]

    def grade_in_a_worker(self, seed=0):
        with tempfile.TemporaryDirectory() as folder:
            for name, code in self.sources.items():
                Path(folder, name).write_text(code, encoding="utf-8")
            report = graders.grade(folder, exercises=self.exercise, seed=seed, isolation="process")
        return report.exercises[0]


@cache
def samples(files=None):
    return [
        Sample(**case)
        for file in files or sorted(FOLDER.glob("*.toml"))
        for case in tomllib.loads(Path(file).read_text(encoding="utf-8"))["case"]
    ]
