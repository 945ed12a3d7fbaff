"""What Moodle's worksheet says of lateness, and what goes into its comments."""

import hashlib
import html
import re
from collections.abc import Sequence

from graders.classroom.sheets import Sheet
from graders.classroom.stored import Lateness
from graders.classroom.tables import Cells, key
from graders.reports.plain import one_line
from graders.reports.summary import Row

# Moodle gives the two largest units, as in "Submitted for grading - 1 day 2 hours late".
LATE = re.compile(r"\b(\d{1,9}) (year|day|hour|min|sec)s?(?: (\d{1,9}) ([a-z]+?)s?)? late\b")
DAYS = {"year": 365, "day": 1}
ADVICE = "Give days_late in adjustments.csv."


def lateness_of(sheet: Sheet, rows: Sequence[Cells], grades: int) -> Lateness:
    """A team is as late as its least late member."""
    columns = (
        range(sheet.id_column + 2, grades) if sheet.is_translated else sheet.columns(["status"])
    )
    found = [_from_status(" ".join(row[i] for i in columns), sheet.is_translated) for row in rows]
    least = min(found, key=lambda lateness: lateness.days)
    if any(lateness.days != least.days for lateness in found):
        doubt = f"The team's members are late by different days. The least, {least.days}, counts."
        return Lateness(least.days, doubt)
    return least


def _from_status(status: str, is_translated: bool) -> Lateness:
    if not (late := LATE.search(key(status))):
        if is_translated and (remark := re.search(r" - (.{0,60}?\d.{0,60})", status)):
            return Lateness(0, f"The worksheet's '{remark[1].strip()}' may mean late. {ADVICE}")
        return Lateness(0)
    parts = {late[2]: int(late[1])} | ({late[4]: int(late[3])} if late[3] else {})
    whole = sum(count * DAYS.get(unit, 0) for unit, count in parts.items())
    if parts.keys() == {"day"}:
        doubt = f"Moodle says '{late[0]}' and leaves out the minutes, so no further day is counted."
        return Lateness(whole, doubt)
    return Lateness(whole + bool(parts.keys() - DAYS.keys()))


def comment_on(row: Row) -> str:
    """Moodle shows it as HTML."""
    faults = [
        f"{name}: {it.cause or f'Fails: {it.claim}.'}" if it.claim else f"{name}: Nothing to grade."
        for name, it in row.outcomes.items()
        if (it.claim or name in row.missing) and not row.mark.is_made_good(name)
    ]
    return html.escape(one_line(" ".join([*row.mark.remarks, *faults]), 10_000), quote=False)


def hash_of(comment: str) -> str:
    """It is the same after Moodle has stored the comment and given it back."""
    letters = re.sub(r"<[^<>]*>|\W+", "", html.unescape(comment))
    return hashlib.sha256(letters.encode()).hexdigest()[:12]
