"""Writes the marks into an LMS's sheet, and accounts for every row and every student."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graders.catalog import POINTS
from graders.classroom import sheets, tables, worksheet
from graders.classroom.columns import grade_column
from graders.classroom.pairing import Pairing
from graders.classroom.stored import Manifest, SheetHistory
from graders.classroom.tables import Cells, key
from graders.reports.marks import Mark
from graders.reports.summary import Row


class Filling:
    """Making one raises whatever is wrong with the sheet, before anything is written."""

    def __init__(self, path: Path, column: str | None, manifest: Manifest, history: SheetHistory):
        self._manifest, self._history, rules = manifest, history, manifest.assignment
        self.sheet = sheet = sheets.read(path)
        points = sum(rules.points[name] if rules else POINTS for name in manifest.exercises)
        title = rules.title if rules else ""
        self._grades = grade_column(sheet, column, title, history.column, points)
        self._pairing = Pairing(sheet, manifest.members, self._grades)
        self._maximum = {id(row): sheet.maximum(row, self._grades) for row in sheet.students}
        self._our_comments = set(history.comments)
        self._may_change = sheet.columns(["grade can be changed"])
        self._comments = sheet.columns(["feedback comments"])
        self.column = sheet.header[self._grades].strip()
        self.count = 0
        self.lists: dict[str, list[str]] = defaultdict(list)
        """Under each heading, the students that it is true of."""

    @property
    def has_match(self) -> bool:
        return any(self._pairing.rows.values())

    def read_lateness(self) -> None:
        """It goes into the history, so that a later batch applies it too."""
        has_status = self.sheet.is_translated or self.sheet.columns(["status"])
        if not (self.sheet.lms == "moodle" and has_status and self._manifest.assignment):
            return
        for name, rows in self._pairing.rows.items():
            if rows and name not in self._pairing.unclear:
                lateness = worksheet.lateness_of(self.sheet, rows, self._grades)
                fingerprint = self._manifest.fingerprints.get(name, "")
                self._history.lateness[name] = replace(lateness, fingerprint=fingerprint)

    def fill(self, rows: Sequence[Row], *, keep: bool) -> None:
        for row in rows:
            if reason := self._reason_to_leave(row):
                self.lists[reason].append(row.student)
                continue
            for cells in self._pairing.rows[row.report_name]:
                self._fill_row(row, cells, keep)
        for cells in self._pairing.unclaimed:
            name = self.sheet.name_of(cells) or cells[self.sheet.id_column]
            self.lists["In the sheet, but with no submission"].append(name)

    def added_to(self, history: SheetHistory) -> SheetHistory:
        column = self.column if self.count else history.column
        return replace(history, column=column, comments=sorted(self._our_comments))

    def _reason_to_leave(self, row: Row) -> str | None:
        if not self._pairing.rows[row.report_name]:
            if self._pairing.has_id_of(self._manifest.members[row.report_name]):
                return "Not filled, since the row with their number has another name"
            return "Graded, but not in the sheet"
        if row.report_name in self._pairing.unclear:
            return "Not matched one to one with a row"
        if not row.mark.is_complete:
            return "Stale, so not filled" if row.is_stale else "Not graded, through our fault"
        return "Unreadable submission" if row.is_unreadable and not row.mark.overrides else None

    def _fill_row(self, row: Row, cells: Cells, keep: bool) -> None:
        old, new = cells[self._grades].strip(), _scaled(row.mark, self._maximum[id(cells)])
        member, theirs = self._manifest.members[row.report_name], self.sheet.name_of(cells)
        is_alike = self._pairing.is_named_alike(member, cells)
        name = row.student if is_alike else f"{row.student} ({theirs})"
        if key(old) in sheets.LEFT_ALONE:
            self.lists[sheets.LEFT_ALONE[key(old)]].append(name)
            return
        if any(key(cells[index]) == "no" for index in self._may_change):
            self.lists["Moodle allows no change"].append(name)
            return
        if old not in ("", "-") and tables.number(old) != tables.number(new):
            if keep:
                self.lists["Kept as the sheet had it"].append(f"{name}: {old}, not {new}")
                return
            self.lists["Changed (--keep leaves these)"].append(f"{name}: from {old} to {new}")
        if member.lms == self.sheet.lms == "canvas" and not is_alike:
            self.lists["Filled by id under another name, as a group's is"].append(name)
        if tables.number(old) != tables.number(new):
            cells[self._grades] = new
        self.count += 1
        for index in self._comments:
            if not cells[index].strip() or worksheet.hash_of(cells[index]) in self._our_comments:
                cells[index] = worksheet.comment_on(row)
                self._our_comments.add(worksheet.hash_of(cells[index]))


def _scaled(mark: Mark, maximum: str) -> str:
    """The total out of the sheet's own maximum, with the sheet's decimal mark."""
    points = tables.number(maximum)
    grade = round(mark.total * points / mark.max, 2) if points and mark.max else mark.total
    return f"{grade:.10g}".replace(".", "," if "," in maximum else ".")
