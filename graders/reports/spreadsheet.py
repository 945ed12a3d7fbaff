"""A class's reports as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from graders.reports.plain import one_line
from graders.reports.record import Report

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
NUMBER_OR_DASH = re.compile(r"[-+]?[\d.,]*")


def render(reports: Sequence[Report], exercises: Sequence[str]) -> str:
    header = ["student", "id", "late", *exercises, "total", "max", "mistakes", "problem"]
    return as_csv([header, *map(_row, reports)])


def as_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    writer = csv.writer(sheet := io.StringIO(), delimiter=delimiter)
    writer.writerows([_as_text(str(cell)) for cell in row] for row in rows)
    return sheet.getvalue()


def _row(report: Report) -> list[object]:
    ours = [exercise for exercise in report.exercises if exercise.status == "grader_error"]
    # A fault of ours leaves cells empty, where a 0 would count against the student.
    scores = ["" if exercise in ours else exercise.score for exercise in report.exercises]
    mistakes = [f"{it.name}: {it.mistake}" for it in report.exercises if it.mistake]
    return [
        one_line(report.student or ""),
        report.student_id or "",
        "late" if report.late else "",
        *scores,
        *(("", "") if ours else (report.score, report.max_score)),
        "; ".join(mistakes),
        one_line(report.error or (ours[0].message if ours else "") or ""),
    ]


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if FORMULA.match(cell) and not NUMBER_OR_DASH.fullmatch(cell) else cell
