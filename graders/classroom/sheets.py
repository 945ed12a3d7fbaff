"""A gradebook that was downloaded from Canvas, or a grading worksheet from Moodle."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from graders.classroom import tables
from graders.classroom.tables import Cells, key
from graders.errors import KataError

ASSIGNMENT_ID = re.compile(r" ?\(\d+\)$")
OWN_NAME = ("student", "lastname", "firstname", "full name")
OTHER_NAMES = ("sis user id", "sis login id", "email address", "id number", "username")
LEFT_ALONE = {"ex": "Excused in the sheet", "n/a": "Not assigned in the sheet"}
MAX_TITLE_ROWS = 20


@dataclass
class Sheet:
    lms: str
    delimiter: str
    header: Cells
    rows: list[Cells]
    id_column: int

    def titled(self, title: str) -> list[int]:
        """The columns of that title, with or without Canvas's number after it."""
        return [
            index
            for index, heading in enumerate(map(key, self.header))
            if title and key(title) in (heading, ASSIGNMENT_ID.sub("", heading))
        ]

    def columns(self, titles: Sequence[str]) -> list[int]:
        return [index for index, heading in enumerate(self.header) if key(heading) in titles]

    def id_of(self, row: Cells) -> str | None:
        pattern = r"0*(\d+)(?:[.,]0+)?" if self.lms == "canvas" else r"\D+0*(\d+)"
        found = re.fullmatch(pattern, row[self.id_column].strip()[:99])
        return found[1] if found else None

    @cached_property
    def students(self) -> list[Cells]:
        return [row for row in self.rows if self.id_of(row)]

    @cached_property
    def is_translated(self) -> bool:
        return self.lms == "moodle" and not self.columns(["identifier"])

    @cached_property
    def name_columns(self) -> list[int]:
        return [self.id_column + 1] if self.is_translated else self.columns(OWN_NAME)

    def name_of(self, row: Cells) -> str:
        return ", ".join(row[index] for index in self.name_columns)

    @cached_property
    def points_row(self) -> Cells | None:
        """Canvas's "Points Possible", in any language: the last row above the students."""
        above = list(takewhile(lambda row: not self.id_of(row), self.rows))
        return above[-1] if above else None

    def holds_marks(self, column: int) -> bool:
        return any(key(row[column]) not in ("", "-", *LEFT_ALONE) for row in self.students)

    def maximum(self, row: Cells, column: int) -> str:
        """With any separator of thousands taken out."""
        if self.lms == "moodle":
            found = [column + 1] if self.is_translated else self.columns(["maximum grade"])
            text = ([*row, ""][found[0]].strip() or "(empty)") if found else ""
        else:
            text = self.points_row[column].strip() if self.points_row else ""
            text = re.sub(r"(?<=\d)[.,\s](?=\d{3}[.,]\d)", "", text)
        # In Canvas, "1,000" could be one point or a thousand. Moodle never groups digits.
        is_unclear = self.lms == "canvas" and re.fullmatch(r"\d+[.,]\d{3}", text)
        if text and (is_unclear or tables.number(text) is None):
            scale = " A Moodle scale cannot be filled." if self.lms == "moodle" else ""
            raise KataError(
                f"The sheet's maximum grade, '{text[:60]}', is not a plain number of points.{scale}"
            )
        return text

    def as_text(self) -> str:
        """Every cell as it came. Both systems write a byte order mark, and Excel needs one."""
        csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerows(
            [self.header, *self.rows]
        )
        return "\ufeff" + text.getvalue()


def read(path: Path) -> Sheet:
    for delimiter, numbered in tables.readings(path):
        rows = [cells for _, cells in numbered]
        for index, header in enumerate(rows[:MAX_TITLE_ROWS]):
            body = [row + [""] * (len(header) - len(row)) for row in rows[index + 1 :]]
            if sheet := _recognise(delimiter, header, body):
                return sheet
    raise KataError(
        f"'{path}' is neither a Canvas gradebook (with columns Student and ID) "
        "nor a Moodle grading worksheet (with columns Identifier and Grade)."
    )


def _recognise(delimiter: str, header: Cells, body: list[Cells]) -> Sheet | None:
    keys = [key(heading) for heading in header]
    if "id" in keys and ("student" in keys or "lastname" in keys):
        return Sheet("canvas", delimiter, header, body, keys.index("id"))
    if "identifier" in keys:
        return Sheet("moodle", delimiter, header, body, keys.index("identifier"))
    # Moodle translates its headings, but its first column is always like "Participant 123".
    sheet = Sheet("moodle", delimiter, header, body, 0)
    is_moodle = body and all(map(sheet.id_of, body)) and not sheet.id_of(header)
    return sheet if is_moodle and sum(map(bool, keys)) > 2 else None
