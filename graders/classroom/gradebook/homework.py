"""Reads the marks of one results folder as they stand now, and writes nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from graders.classroom.gradebook.joining import join
from graders.classroom.marks import adjustments
from graders.classroom.marks.class_marks import ClassMarks
from graders.classroom.marks.summary import Row
from graders.classroom.results.folder import Results
from graders.classroom.results.stored import Enrolled, Manifest


@dataclass(frozen=True)
class Homework:
    folder: Path
    manifest: Manifest
    rows: list[Row]
    enrolled: list[Enrolled]
    absent: list[str]
    """Students with no report, as when a shard is missing."""
    download_notices: list[str]
    notices: list[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        results = Results(folder)
        joined = join([folder], results)
        manifest, history = joined.manifest, joined.history
        adjusted = adjustments.read(folder, manifest, history)
        marks = ClassMarks(manifest, adjusted, history, joined.resubmitted)
        marks.begin(results)
        rows = [row for row, _, _ in marks.graded(results, joined.homes)]
        rows += marks.without_submission()
        notices = [*joined.remarks, *adjustments.overlooked(folder), *marks.notices(rows)]
        enrolled = list(history.enrolled.values())
        return cls(
            folder, manifest, rows, enrolled, joined.absent, joined.download_notices, notices
        )

    @property
    def title(self) -> str:
        return self.manifest.assignment_name or self.folder.resolve().name

    @property
    def max(self) -> float:
        return sum(self.manifest.points.values())
