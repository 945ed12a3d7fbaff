"""What Moodle's worksheet says of lateness, and what goes into its comments."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

from graders.classroom.marks.summary import Row
from graders.classroom.results.own_files import hash_of
from graders.classroom.results.stored import Lateness
from graders.classroom.sheets.sheet import Sheet
from graders.common.plain import one_line
from graders.common.tables import Cells, key

# Moodle gives the two largest units, as in "Submitted for grading - 1 day 2 hours late".
LATE = re.compile(r"\b(\d{1,9}) (year|day|hour|min|sec)s?(?: (\d{1,9}) ([a-z]+?)s?)? late\b")
DAYS = {"year": 365, "day": 1}
# In any language, a remark with a number is lateness, unless it has an extension's year.
TRANSLATED_LATE = re.compile(r"(?!.*\d{4}).{0,60}\d.{0,60}")


def lateness_of(sheet: Sheet, rows: Sequence[Cells], grades: int) -> Lateness:
    """Read how late a student's work is, from their row or their team's rows."""
    if sheet.is_translated:
        found = [_from_translated(row[sheet.id_column + 2 : grades]) for row in rows]
    else:
        found = [_from_status(row[sheet.columns(["status"])[0]]) for row in rows]
    least = min(found, key=lambda lateness: (lateness.days, not lateness.doubt))
    if any(lateness.days != least.days for lateness in found):
        least = Lateness(least.days, "The team's members are late by different days.")
    dates = sheet.columns(["last modified (submission)"])
    return replace(least, handed_in=rows[0][dates[0]].strip(" -") if dates else "")


def _from_translated(cells: Cells) -> Lateness:
    for remark in (remark for cell in cells for remark in cell.split(" - ")[1:]):
        if LATE.search(key(remark)):
            return _from_status(remark)
        if TRANSLATED_LATE.fullmatch(remark):
            return Lateness(0, f"The worksheet's '{remark.strip()}' may mean late.")
    return Lateness(0)


def _from_status(status: str) -> Lateness:
    if not (late := LATE.search(key(status))):
        if key(status).startswith("no submission"):
            return Lateness(0, "The worksheet shows no submission, so it is older than this work.")
        if re.search(r"\blate\b", key(status)):
            return Lateness(0, "The worksheet says that it is late, but not by how much.")
        return Lateness(0)
    parts = {late[2]: int(late[1])} | ({late[4]: int(late[3])} if late[3] else {})
    whole = sum(count * DAYS.get(unit, 0) for unit, count in parts.items())
    if parts.keys() == {"day"}:
        return Lateness(whole, f"Moodle says '{late[0]}', and leaves out any minutes beyond that.")
    return Lateness(whole + bool(parts.keys() - DAYS.keys()))


def comment_on(row: Row) -> str:
    """Sum up a student's mark and faults, escaped since Moodle shows it as HTML."""
    faults = [
        f"{name}: " + (outcome.cause or f"{'' if outcome.error else 'Fails: '}{outcome.claim}.")
        if outcome.claim
        else f"{name}: Nothing to grade."
        for name, outcome in row.outcomes.items()
        if (outcome.claim or name in row.missing)
        and not row.mark.is_made_good(name)
        and row.report_name
    ]
    return html.escape(one_line(" ".join([*row.mark.remarks, *faults]), 10_000), quote=False)


def hash_of_comment(comment: str) -> str:
    """Return a hash that is the same after Moodle has stored the comment and given it back."""
    letters = re.sub(r"<[^<>]*>|\W+", "", html.unescape(comment))
    return hash_of(letters.encode())[:12]
