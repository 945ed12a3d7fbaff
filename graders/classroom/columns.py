"""Which column of a sheet takes the grades."""

import re
from collections.abc import Sequence

from graders.classroom.sheets import ASSIGNMENT_ID, OTHER_NAMES, OWN_NAME, Sheet
from graders.classroom.tables import key
from graders.errors import KataError

NEW_COLUMN = "PCA kata"


def grade_column(
    sheet: Sheet, chosen: str | None, title: str, filled_before: str, points: float
) -> int:
    """`title` is the assignment's. A Canvas sheet with no column for it gets one."""
    if sheet.lms == "moodle" and sheet.columns(["scale"]):
        raise KataError(
            "This Moodle assignment is graded on a scale, which cannot take points. "
            "Set its grade type to Point, and download the worksheet again."
        )
    wanted = chosen or ("Grade" if sheet.lms == "moodle" else None)
    if found := sheet.titled(wanted or ""):
        index, *others = found
        if others:
            raise _which_column(f"Several columns are called '{wanted}'.", sheet, found)
        if index in (sheet.id_column, *sheet.columns([*OWN_NAME, *OTHER_NAMES])):
            raise KataError(f"'{chosen}' says who a student is, so it cannot take the grades.")
        return index
    assignments = [i for i, it in enumerate(sheet.header) if ASSIGNMENT_ID.search(key(it))]
    if not chosen and len(earlier := sheet.titled(filled_before)) == 1:
        return earlier[0]
    if sheet.lms == "moodle" or (chosen and assignments):
        raise _which_column(f"No column is called '{wanted}'.", sheet, assignments)
    if not chosen and (guess := _guess(sheet, title, assignments)) is not None:
        return guess
    for row in sheet.rows:  # Canvas asks which assignment an unknown column is for
        row.insert(len(sheet.header), f"{points:g}" if row is sheet.points_row else "")
    sheet.header.append(chosen or title or NEW_COLUMN)
    return len(sheet.header) - 1


def _guess(sheet: Sheet, title: str, assignments: list[int]) -> int | None:
    """Never a column that may be some other assignment's."""
    likely = sheet.titled(title) or sheet.titled(NEW_COLUMN)
    likely = likely or [
        i for i in assignments if re.search(r"\b(pca|kata)\b", key(sheet.header[i]))
    ]
    if len(likely) > 1:
        raise _which_column("Several columns could be meant.", sheet, likely)
    if likely and sheet.holds_marks(likely[0]):
        why = f"'{sheet.header[likely[0]]}' already holds marks, which did not come from here."
        raise _which_column(why, sheet, assignments)
    is_sole = len(assignments) == 1 and not sheet.holds_marks(assignments[0])
    return next(iter(likely or (assignments if is_sole else [])), None)


def _which_column(why: str, sheet: Sheet, columns: Sequence[int]) -> KataError:
    titles = ", ".join(f"'{sheet.header[i]}'" for i in columns or range(len(sheet.header)))
    return KataError(f"{why} Give --column one of: {titles}.")
