"""Submissions and classes for the tests, and ways to read what comes of them."""

import csv
from pathlib import Path

from click.testing import CliRunner

from graders.cli import commands
from graders.common.errors import KataError
from graders.grading.submission.finding import read_submission
from graders.grading.verdict.job import Job
from graders.grading.whole_submission import fill_report
from graders.reports.record import Report
from graders.runners.in_process import InProcessRunner
from tests.helpers import CATALOG, kata


def grade_here(path, *names, **settings):
    """Real files, or a submission, run in this process, which is many times quicker than a worker."""
    submission = read_submission(path, CATALOG) if isinstance(path, Path) else path
    job = Job(CATALOG.select(names=names or ["center"]), **{"locate": False, **settings})
    return fill_report(Report(0, "none", []), submission, InProcessRunner(), job)


def batch(source, *words, out="out", status=0):
    done = kata("batch", source, "--out", out, "--jobs", 1, *words)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def gradebook(*words, out="out", status=0):
    """In this process, since it runs none of a student's code. A status of None takes any."""
    done = CliRunner().invoke(
        commands.kata, ["gradebook", "--out", str(out), *map(str, words)], standalone_mode=False
    )
    if isinstance(done.exception, KataError):
        assert status in (None, done.exception.exit_status), done.exception
        return str(done.exception)
    assert done.exception is None and status in (None, done.return_value), done.output
    return done.output


def rows(file="out/grades.csv"):
    with Path(file).open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def column(title, file="out/grades.csv"):
    """By the first cell of each row."""
    return {next(iter(row.values())): row[title] for row in rows(file)}
