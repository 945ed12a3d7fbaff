"""Fills in a gradebook that was downloaded from Canvas, or a grading worksheet from Moodle."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from graders.errors import KataError
from graders.reports.record import Report
from graders.reports.spreadsheet import as_csv

NEW_COLUMN = "PCA kata"
ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)$")
NAME_COLUMNS = ("student", "sis user id", "sis login id", "full name", "email address", "id number")
Row = list[str]


@dataclass
class Sheet:
    lms: str
    delimiter: str
    header: Row
    rows: list[Row]
    id_column: int

    def column(self, title: str) -> int | None:
        """By its title, with or without Canvas's number after it."""
        found = [
            index
            for index, heading in enumerate(self.header)
            if _key(title) in (_key(heading), ASSIGNMENT_ID.sub("", _key(heading)))
        ]
        if len(found) > 1:
            raise KataError(f"Several columns are called '{title}'. Give --column the full title.")
        return found[0] if found else None

    def id_of(self, row: Row) -> str | None:
        pattern = r"(\d+)(?:[.,]0+)?" if self.lms == "canvas" else r"\D+(\d+)"
        found = re.fullmatch(pattern, row[self.id_column].strip())
        return str(int(found[1])) if found else None

    @property
    def assignments(self) -> list[int]:
        return [i for i, heading in enumerate(self.header) if ASSIGNMENT_ID.search(_key(heading))]

    @property
    def points_row(self) -> Row | None:
        """Canvas's "Points Possible", in any language: the last row above the students."""
        above = list(takewhile(lambda row: not self.id_of(row), self.rows))
        return above[-1] if above else None


@dataclass
class Filled:
    text: str = ""
    column: str = ""
    count: int = 0
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Names, under the reason why they got no grade."""


def fill(path: Path, reports: Sequence[Report], column: str | None) -> Filled:
    sheet = _read(path)
    grades = _grade_column(sheet, column, max((report.max_score for report in reports), default=0))
    filled = Filled(column=sheet.header[grades].strip())
    students = [row for row in sheet.rows if sheet.id_of(row)]
    owners = [(report, _rows_of(report, sheet, students)) for report in reports]
    claimed = [id(row) for _, rows in owners for row in rows]
    for report, rows in owners:
        if reason := _reason_to_leave(report, rows, claimed, grades):
            filled.left_out.setdefault(reason, []).append(report.student or "")
        else:
            rows[0][grades] = _scaled(report, _maximum(sheet, rows[0], grades))
            filled.count += 1
    name = sheet.column("Student") if sheet.lms == "canvas" else sheet.id_column + 1
    if absent := [row[name or 0] for row in students if id(row) not in claimed]:
        filled.left_out["In the sheet, but with no submission"] = absent
    # Both systems write a byte order mark, and spreadsheets need it to read names as UTF-8.
    filled.text = "\ufeff" + as_csv([sheet.header, *sheet.rows], sheet.delimiter)
    return filled


def _read(path: Path) -> Sheet:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise KataError(
            f"'{path}' is not UTF-8 text. Download it again, or save it as CSV UTF-8."
        ) from None
    for delimiter in ",;\t":  # an LMS follows its language's choice
        try:
            rows = [
                row
                for row in csv.reader(io.StringIO(text), delimiter=delimiter)
                if "".join(row).strip()
            ]
        except csv.Error as error:
            raise KataError(f"'{path}' is not a CSV file: {error}.") from None
        for index, header in enumerate(rows):
            body = [row + [""] * (len(header) - len(row)) for row in rows[index + 1 :]]
            if sheet := _recognise(delimiter, header, body):
                return sheet
    raise KataError(
        f"'{path}' is neither a Canvas gradebook (with columns Student and ID) "
        "nor a Moodle grading worksheet (with columns Identifier and Grade)."
    )


def _recognise(delimiter: str, header: Row, body: list[Row]) -> Sheet | None:
    keys = [_key(heading) for heading in header]
    if "id" in keys and "student" in keys:
        return Sheet("canvas", delimiter, header, body, keys.index("id"))
    # Moodle translates its headings, but its first column is always like "Participant 123".
    sheet = Sheet(
        "moodle", delimiter, header, body, keys.index("identifier") if "identifier" in keys else 0
    )
    is_moodle = "identifier" in keys or (
        body and all(map(sheet.id_of, body)) and not sheet.id_of(header)
    )
    return sheet if is_moodle and sum(map(bool, keys)) > 2 else None


def _grade_column(sheet: Sheet, title: str | None, max_score: int) -> int:
    usual = "Grade" if sheet.lms == "moodle" else NEW_COLUMN
    if (index := sheet.column(title or usual)) is not None:
        if index == sheet.id_column or _key(sheet.header[index]) in NAME_COLUMNS:
            raise KataError(f"'{title}' says who a student is, so it cannot take the grades.")
        return index
    assignments = sheet.assignments
    if sheet.lms == "moodle" or (title and assignments):
        raise _which_column(f"No column is called '{title or usual}'.", sheet, assignments)
    ours = [i for i in assignments if re.search(r"\b(pca|kata)\b", _key(sheet.header[i]))]
    if len(ours) > 1:
        raise _which_column("Several columns could be meant.", sheet, ours)
    # Never guess at a column that may be some other assignment's.
    is_unused = not any(
        row[i].strip() for i in assignments for row in sheet.rows if sheet.id_of(row)
    )
    if ours or (len(assignments) == 1 and is_unused):
        return (ours or assignments)[0]
    for row in sheet.rows:  # Canvas asks which assignment an unknown column is for
        row.insert(len(sheet.header), str(max_score) if row is sheet.points_row else "")
    sheet.header.append(title or usual)
    return len(sheet.header) - 1


def _which_column(why: str, sheet: Sheet, columns: Sequence[int]) -> KataError:
    titles = ", ".join(f"'{sheet.header[i]}'" for i in columns or range(len(sheet.header)))
    return KataError(f"{why} Give --column one of: {titles}.")


def _rows_of(report: Report, sheet: Sheet, students: list[Row]) -> list[Row]:
    if report.lms == sheet.lms:
        return [row for row in students if sheet.id_of(row) == report.student_id]
    columns = [i for i, heading in enumerate(sheet.header) if _key(heading) in NAME_COLUMNS]
    name = _words(report.student or "")
    return [row for row in students if name and any(_words(row[i]) == name for i in columns)]


def _reason_to_leave(
    report: Report, rows: list[Row], claimed: list[int], grades: int
) -> str | None:
    if not rows:
        return "Graded, but not in the sheet"
    if len(rows) > 1 or claimed.count(id(rows[0])) > 1:
        return "Not matched one to one with a row"
    if _key(rows[0][grades]) == "ex":
        return "Excused in the sheet"
    return {2: "Unreadable submission", 3: "Not graded, through our fault"}.get(report.exit_status)


def _maximum(sheet: Sheet, row: Row, grades: int) -> str:
    if sheet.lms == "canvas":
        return sheet.points_row[grades] if sheet.points_row else ""
    named = sheet.column("Maximum grade")
    return [*row, ""][grades + 1 if named is None else named]


def _scaled(report: Report, maximum: str) -> str:
    """The score out of the assignment's own maximum, with the sheet's decimal mark."""
    if not maximum.strip():
        return str(report.score)
    # "1,000" could be one point or a thousand.
    if not re.fullmatch(
        r"\d+([.,](\d{1,2}|\d{4,}|\d+(?=e)))?(e\+?\d{1,2})?", maximum := _key(maximum)
    ):
        raise KataError(f"The sheet's maximum grade, '{maximum}', is not a plain number of points.")
    points = float(maximum.replace(",", ".")) or report.max_score
    grade = f"{round(report.score * points / report.max_score, 2):g}"
    return grade.replace(".", ",") if "," in maximum else grade


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _words(name: str) -> list[str]:
    """So that "Doe, Jane" is "jane_doe"."""
    return sorted(re.findall(r"[^\W_]+", _key(name)))
