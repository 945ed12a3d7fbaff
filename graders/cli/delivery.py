"""Sends a report where --format and --output say."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePath

import click

from graders.common.errors import GraderError, KataError
from graders.common.light_dataclass import dataclass
from graders.course.assignment import Assignment
from graders.grading.submission.finding import Submission
from graders.grading.verdict.results import listings_of
from graders.reports import text
from graders.reports.marks import Mark, mark_of
from graders.reports.record import Report
from graders.reports.saved_inputs import shorten_calls

START_OF_A_REPORT = (
    rb"(?s)(note|PASS|FAIL|TODO|MISS|ERR )  |::stop-commands::|<\?xml.*<testsuites name=.pca-kata"
    rb"|\{.*\"grader_version\"|\s*<!doctype html>.*: feedback</title>"
)


@dataclass
class Delivery:
    format_name: str
    output: Path | None
    assignment: Assignment | None
    folder: PurePath | None
    """Where the report's file names start from, if they are files on disk."""
    days_late: int = 0
    max_failures: int | None = None
    with_points: bool = True
    """Whether text shows points lost, caps and mistake codes, which practice leaves out."""
    _notes_shown: int = 0

    def __post_init__(self) -> None:
        if self.output is None:
            return
        from graders.common.output_files import OutputFile

        if self.output.suffix.lower() in (".py", ".ipynb", ".zip"):
            raise KataError(
                f"A report in '{self.output}' could be mistaken for a learner's work. "
                "Give --output another name."
            )
        self._file = OutputFile(self.output, "--output", re.compile(START_OF_A_REPORT).match)

    @property
    def is_on_screen(self) -> bool:
        return self.format_name == "text" and self.output is None

    def show_verdicts(self, report: Report) -> None:
        """Print the verdicts, so that nobody waits for the search for the line."""
        if self.is_on_screen:
            self._notes_shown = len(report.notes)
            mark = self._mark_to_show(report)
            click.echo(text.verdicts(report, mark, with_points=self.with_points), nl=False)

    def finish(self, report: Report, submission: Submission | None) -> None:
        if self.is_on_screen:
            shorten_calls(report)
            failures = text.failures(report, self.max_failures, with_points=self.with_points)
            click.echo(failures, nl=False)
            click.echo(text.later_notes(report.notes[self._notes_shown :]), nl=False)
            return
        rendered = self._render(report, submission)
        if self.output is None:
            # A page says that it is UTF-8, whatever the console uses.
            click.echo(rendered.encode() if self.format_name == "html" else rendered, nl=False)
        elif message := self._file.write(rendered.encode(errors="backslashreplace")):
            click.echo(message, err=True)

    def _mark_to_show(self, report: Report) -> Mark | None:
        """Return the mark, if it says something of the assignment."""
        mark = mark_of(report, self.assignment, self.days_late)
        if not (self.assignment and mark.max):
            return None
        is_whole = self.assignment.points.keys() <= mark.maximum.keys()
        return (
            mark if is_whole else replace(mark, title=f"Part of {mark.title or 'the assignment'}")
        )

    def _render(self, report: Report, submission: Submission | None) -> str:
        mark = mark_of(report, self.assignment, self.days_late)
        match self.format_name:
            case "text":
                shown = self._mark_to_show(report)
                return text.without_colour(text.render(report, shown, with_points=self.with_points))
            case "json":
                return report.to_json()
            case "junit":
                from graders.reports import junit

                return junit.render(report)
            case "gradescope":
                from graders.reports import gradescope

                return gradescope.render(report, mark)
            case "html":
                from graders.reports import html

                listings = listings_of(report, submission) if submission else []
                undated = mark_of(report, self.assignment, None)  # one file has no date
                return html.feedback_page(report, listings, undated)
            case "github":
                return self._for_github(report, mark)
        raise GraderError(f"The format '{self.format_name}' has no renderer.")

    def _for_github(self, report: Report, mark: Mark) -> str:
        from graders.reports import github

        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(github.step_summary(report, mark))
        here, folder = Path.cwd(), self.folder
        if folder is None or not (here / folder).is_relative_to(here):
            return github.render(report, mark, None)
        return github.render(report, mark, (here / folder).relative_to(here))
