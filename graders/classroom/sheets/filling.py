"""Writes the marks into an LMS's sheet, and accounts for every row and every student."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from graders.classroom.marks.summary import EXCUSED, Row
from graders.classroom.results.own_files import hash_of
from graders.classroom.results.stored import Enrolled, FilledSheet, Manifest, SheetHistory
from graders.classroom.sheets import worksheet
from graders.classroom.sheets.columns import grade_column, which_column
from graders.classroom.sheets.pairing import Pairing
from graders.classroom.sheets.sheet import ASSIGNMENT_ID, LEFT_ALONE, OTHER_NAMES, read_sheet
from graders.common import tables
from graders.common.tables import Cells, key
from graders.reports.marks import Mark

Replacing = Literal["none", "ours", "all"]
"""Which of the marks that a sheet already holds may be replaced."""


@dataclass(frozen=True)
class FillRequest:
    """The sheet that --fill names, and how to fill it."""

    path: Path
    column: str | None
    replacing: Replacing

    @property
    def file_name(self) -> str:
        return f"{self.path.stem}-filled.csv"


class Filling:
    """Fills one sheet. Making it raises whatever is wrong with the sheet, and writes nothing."""

    def __init__(self, request: FillRequest, manifest: Manifest, history: SheetHistory):
        self.path, self.file_name = request.path, request.file_name
        self._manifest, self._history, self._replacing = manifest, history, request.replacing
        self._sheet = sheet = read_sheet(request.path)
        points = sum(manifest.points.values())
        self._named = request.column or history.named_columns.get(sheet.lms)
        width = len(sheet.header)
        self._grades = grade_column(sheet, self._named, manifest.assignment_name, points)
        self.column = sheet.header[self._grades].strip()
        self.is_new_column = self._grades == width
        # A column that we added comes back from Canvas with a number after its title.
        titles = (key(self.column), ASSIGNMENT_ID.sub("", key(self.column)))
        earlier = next((history.marks[title] for title in titles if title in history.marks), {})
        self._our_marks = {student: list(marks) for student, marks in earlier.items()}
        is_untitled = sheet.lms == "canvas" and not (self._named or manifest.assignment)
        if is_untitled and not earlier and sheet.holds_marks(self._grades):
            why = f"'{self.column}' already holds marks, which did not come from here."
            raise which_column(why, sheet, sheet.assignment_columns)
        self._pairing = Pairing(sheet, manifest.members, self._grades)
        self._maximum = {id(row): sheet.maximum(row, self._grades) for row in sheet.students}
        self._our_comments = set(history.comments)
        is_moodle = sheet.lms == "moodle"
        self._may_change = sheet.columns(["grade can be changed"]) if is_moodle else []
        self._comments = sheet.columns(["feedback comments"]) if is_moodle else []
        self.filled: list[Cells] = []
        self.lists: dict[str, list[str]] = defaultdict(list)
        """Under each heading, the students that it is true of."""

    @property
    def has_match(self) -> bool:
        return any(self._pairing.rows.values())

    def read_students(self) -> None:
        """Put the sheet's students into the history, those who handed in nothing included."""
        sheet, rows = self._sheet, self._pairing.rows
        reports = {id(cells): name for name in rows for cells in rows[name]}
        other_names = sheet.columns(OTHER_NAMES)
        for cells in sheet.students if self.has_match else ():
            number = sheet.id_of(cells) or ""
            report = reports.get(id(cells), "")
            self._history.enrolled[f"{sheet.lms} {number}"] = Enrolled(
                self._name_in(cells),
                number,
                sheet.lms,
                [cells[index] for index in other_names if cells[index]],
                report,
                is_excused=_value(cells[self._grades]) == EXCUSED,
                is_unclear=report in self._pairing.unclear,
            )

    def read_lateness(self, resubmitted: Collection[str]) -> None:
        """Put the worksheet's lateness into the history, so that a later batch applies it too.

        That of resubmitted work is left out, since it may not be of the work that was graded.
        """
        has_status = self._sheet.is_translated or self._sheet.columns(["status"])
        if not (self._sheet.lms == "moodle" and has_status and self._manifest.assignment):
            return
        for name, rows in self._pairing.rows.items():
            if rows and name not in self._pairing.unclear and name not in resubmitted:
                lateness = worksheet.lateness_of(self._sheet, rows, self._grades)
                fingerprint = self._manifest.fingerprints.get(name, "")
                earlier = self._history.lateness.get(name)
                # New work under the old date means that the worksheet is older than the work.
                is_same_date = earlier and earlier.handed_in == lateness.handed_in != ""
                if not (earlier and is_same_date and earlier.fingerprint != fingerprint):
                    self._history.lateness[name] = replace(lateness, fingerprint=fingerprint)

    def fill(self, rows: Sequence[Row]) -> str:
        """Return the filled sheet, and record in the history what went into it."""
        # An id alone may be from the sheet of another LMS, where it is someone else's.
        without_work = {(row.id, row.student): row for row in rows if not row.report_name}
        for row in (row for row in rows if row.report_name):
            if reason := self._reason_to_leave(row):
                self.lists[reason].append(row.student)
                continue
            for cells in self._pairing.rows[row.report_name]:
                self._fill_row(row, cells)
        for cells in self._pairing.unclaimed:
            if given := without_work.pop((self._sheet.id_of(cells), self._name_in(cells)), None):
                self._fill_row(given, cells)
            else:
                name = self._sheet.name_of(cells) or cells[self._sheet.id_column]
                self.lists["In the sheet, but with no submission"].append(name)
        for row in without_work.values():
            self.lists["Given a mark, but not in the sheet"].append(row.student)
        self.read_students()  # again, as filling may have changed who is excused
        if self.has_match:
            history, lms = self._history, self._sheet.lms
            history.column, history.comments = self.column, sorted(self._our_comments)
            history.marks[key(self.column)] = self._our_marks
            history.filled[self.file_name] = FilledSheet(lms, hash_of_marks(rows, lms))
            if self._named:
                history.named_columns[lms] = self._named
        return self._sheet.for_upload(self._grades, self.filled)

    def _name_in(self, cells: Cells) -> str:
        return self._sheet.name_of(cells).strip() or self._sheet.id_of(cells) or ""

    def _reason_to_leave(self, row: Row) -> str | None:
        if not self._pairing.rows[row.report_name]:
            if self._pairing.has_id_of(self._manifest.members[row.report_name]):
                return "Not filled, since the row with their number has another name"
            return "Graded, but not in the sheet"
        if row.report_name in self._pairing.unclear:
            return "Not matched one to one with a row"
        return row.why_not_final

    def _fill_row(self, row: Row, cells: Cells) -> None:
        member, theirs = self._manifest.members.get(row.report_name), self._sheet.name_of(cells)
        is_alike = not member or self._pairing.is_named_alike(member, cells)
        name = row.student if is_alike else f"{row.student} ({theirs})"
        ours = self._our_marks.setdefault(self._sheet.id_of(cells) or "", [])
        old = cells[self._grades].strip()
        new = EXCUSED if row.mark.is_excused else _scaled(row.mark, self._maximum[id(cells)])
        if reason := self._reason_to_leave_cell(cells, new, is_ours=_value(old) in ours):
            self.lists[reason].append(name)
            return
        if _value(old) != _value(new):
            if old not in ("", "-"):
                if reason := self._reason_to_keep(is_ours=_value(old) in ours):
                    self.lists[reason].append(f"{name}: {old}, not {new}")
                    return
                self.lists["Changed"].append(f"{name}: from {old} to {new}")
            cells[self._grades] = new
            ours[:] = dict.fromkeys([*ours, _value(new)])
        if not member:
            self.lists["Filled from adjustments.csv, with no submission"].append(f"{name}: {new}")
        elif member.lms == self._sheet.lms == "canvas" and not is_alike:
            self.lists["Filled by id under another name, as a group's is"].append(name)
        self.filled.append(cells)
        for index in self._comments:
            if (
                not cells[index].strip()
                or worksheet.hash_of_comment(cells[index]) in self._our_comments
            ):
                cells[index] = worksheet.comment_on(row)
                self._our_comments.add(worksheet.hash_of_comment(cells[index]))

    def _reason_to_leave_cell(self, cells: Cells, new: str, *, is_ours: bool) -> str | None:
        if (old := key(cells[self._grades])) in LEFT_ALONE and not is_ours:
            return LEFT_ALONE[old]
        if any(key(cells[index]) == "no" for index in self._may_change):
            return "Moodle allows no change"
        if new == EXCUSED and self._sheet.lms == "moodle":
            return "Excused, which a worksheet cannot say. Tick Excluded in Moodle's gradebook"
        return None

    def _reason_to_keep(self, *, is_ours: bool) -> str | None:
        if self._replacing == "none":
            return "Kept as the sheet had it"
        if self._replacing == "ours" and not is_ours:
            return "Kept, since the mark did not come from here (--replace replaces these)"
        return None


def hash_of_marks(rows: Sequence[Row], lms: str) -> str:
    """Return a hash of all that a sheet of this LMS takes from the rows."""
    taken = [
        (row.report_name or row.student, row.why_not_final or f"{row.total}/{row.mark.max:g}")
        for row in rows
    ]
    comments = [worksheet.comment_on(row) for row in rows] if lms == "moodle" else []
    return hash_of(ascii((taken, comments)).encode())


def _value(cell: str) -> float | str:
    """Return a mark in a form that is the same however a spreadsheet has written it."""
    number = tables.number(cell)
    return key(cell).upper() if number is None else number


def _scaled(mark: Mark, maximum: str) -> str:
    """Return the total out of the sheet's own maximum, with the sheet's decimal mark."""
    points = tables.number(maximum)
    grade = round(mark.total * points / mark.max, 2) if points and mark.max else mark.total
    return f"{grade:.10g}".replace(".", "," if "," in maximum else ".")
