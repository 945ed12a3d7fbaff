"""The code that a round asks for, and its grading by the usual engine."""

import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from graders.course.catalog import POINTS, Catalog, Exercise
from graders.course.stubs import stub
from graders.grading.api import grade_submission
from graders.grading.selection import Selection
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.reports.record import ExerciseResult, Report
from graders.reports.text import WIDTH
from graders.runners.subprocess_runner import SubprocessRunner

CLASSIC = "classic round"
"""No exercise can have this name, because it holds a space."""
NEW_ROWS = "project_new_rows"


@dataclass(frozen=True)
class Task:
    name: str
    file_name: str
    selection: Selection
    usual_minutes: float

    @classmethod
    def of(cls, exercise: Exercise, selection: Selection) -> Self:
        return cls(exercise.name, exercise.file_name, selection.only(exercise), 20)

    @classmethod
    def classic(cls, selection: Selection) -> Self:
        """Return the task of PCA by both routes, and then on new rows, all in one file."""
        by_eig, by_svd = map(selection.catalog.find, ("pca_eig", "pca_svd"))
        new_rows = Exercise(
            NEW_ROWS,
            Path(__file__).with_name(NEW_ROWS),
            by_svd.track,
            functions=[NEW_ROWS],
            solution_file=Path(__file__).with_name("new_rows_solution.py"),
            title="Rows that PCA was not fitted on",
        )
        parts = (by_eig, by_svd, new_rows)
        return cls(CLASSIC, "pca.py", replace(selection.only(*parts), catalog=Catalog(parts)), 30)

    @property
    def parts(self) -> list[Exercise]:
        return self.selection.exercises

    def grade(self, code: bytes, runner: SubprocessRunner | None, *, locate: bool) -> Report:
        """Grade the round's file. The report names none of the workspace's own files or hints."""
        source = Source(PurePosixPath(self.file_name), code)
        submission = Submission(self.selection.catalog, [source])
        report = grade_submission(submission, self.selection.job(locate=locate), runner=runner)
        on_the_name = {match.note for match in submission.matches.values()}
        report.notes = [note for note in report.notes if note not in on_the_name]
        report.exercises = [
            _for_a_round(result, part, source)
            for result, part in zip(report.exercises, self.parts, strict=True)
        ]
        return report


def _for_a_round(result: ExerciseResult, part: Exercise, source: Source) -> ExerciseResult:
    """Say so if the file lacks the part, and leave out the step that leads to exercises/."""
    # A name can be bound without `def`, so only one that never occurs is surely not written.
    is_named = any(re.search(rf"\b{name}\b".encode(), source.code) for name in part.functions)
    if result.status in ("missing", "not_started") or not is_named:
        verb = "are" if len(part.functions) > 1 else "is"
        message = f"{' and '.join(part.functions)} {verb} not written yet."
        return ExerciseResult(part.name, "not_started", 0, POINTS, message=message)
    if result.feedback:
        result.feedback.next_step = ""
    return result


def statement(part: Exercise) -> str:
    """Return the part's signatures and docstrings, as its stub has them."""
    text = re.sub(r" +raise NotImplementedError\n", "", stub(part))
    text = re.sub(r"(?m)^(?=.{81})(def .*\)) -> .*:$", r"\1:", text)  # so that it fits a terminal
    text = re.sub(r"(?m)^( +)\S.*(\n\1\S.*)*", _narrowed, text)
    return text.partition("\n\n\n")[2].replace("\n\n\n", "\n\n")


def _narrowed(paragraph: re.Match[str]) -> str:
    """Wrap prose that is too wide for a terminal. Code and tables stay as they are."""
    lines, indent = paragraph[0].splitlines(), paragraph[1]
    words = " ".join(line.strip() for line in lines)
    if max(map(len, lines)) <= WIDTH or re.search(r">>>|  |\bdef ", words):
        return paragraph[0]
    return textwrap.fill(words, WIDTH, initial_indent=indent, subsequent_indent=indent)


def lesson_for(name: str) -> str:
    """Return the lesson that teaches the part of this name."""
    return "pca_class" if name == NEW_ROWS else name


def without_help(report: Report) -> Report:
    """Return the report with only the failing calls, which is all that an interviewer shows."""
    results = [
        ExerciseResult(
            result.name,
            result.status,
            result.score,
            result.max_score,
            message=result.message,
            feedback=result.feedback and replace(result.feedback, cause="", others=[]),
        )
        for result in report.exercises
    ]
    return replace(report, exercises=results)
