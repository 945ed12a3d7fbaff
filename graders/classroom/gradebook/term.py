"""Adds several homeworks up into one sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from graders.classroom.gradebook.account import Account
from graders.classroom.gradebook.homework import Homework
from graders.classroom.gradebook.joining import manifest_of
from graders.classroom.gradebook.outdated_sheets import note_passed_on
from graders.classroom.gradebook.term_students import (
    Entry,
    TermStudent,
    may_hold_groups,
    students_of,
)
from graders.classroom.marks import adjustments
from graders.classroom.marks.summary import EXCUSED
from graders.classroom.pages.spreadsheet import Cell, as_csv
from graders.classroom.results.folder import Results
from graders.classroom.results.freshness import is_same_assignment
from graders.common.errors import KataError

SUMS = ("total", "max", "percent", "missing", "attention")


class Result(NamedTuple):
    """One student's standing in one homework."""

    mark: float | str | None
    doubt: str = ""
    """Why the mark is not known. With neither a mark nor a doubt, nothing was handed in."""


def is_term(folders: Sequence[Path]) -> bool:
    """Tell whether the folders hold several homeworks, and raise if some are also shards of one."""
    manifests = {folder: manifest_of(folder) for folder in folders}
    pairs = list(combinations(folders, 2))
    same = [
        (one, other)
        for one, other in pairs
        if is_same_assignment(manifests[one], manifests[other])
        and set(manifests[one].exercises) & set(manifests[other].exercises)
    ]
    if same and same != pairs:
        raise KataError(
            f"'{same[0][0]}' and '{same[0][1]}' hold the same homework, and a term takes one "
            "folder for each. Leave one out, or first join them with kata gradebook."
        )
    return same != pairs


def add_up_term(folders: Sequence[Path], out: Results) -> Account:
    """Write grades.csv, with a row for each student and a column for each homework."""
    if out.manifest() or adjustments.file_in(out.folder).exists():
        raise KataError(
            f"'{out.folder}' holds the results or adjustments of one homework. "
            "Give the term an --out of its own, and keep adjustments in each homework's folder."
        )
    homeworks = [Homework.read(folder) for folder in folders]
    titles, students = _titles(homeworks), students_of(homeworks)
    gaps = [_why_a_gap_is_no_zero(homeworks, place, students) for place in range(len(homeworks))]
    table: list[list[Cell]] = [["student", "id", *titles, *SUMS]]
    missing, doubts = [], []
    for student in students:
        results = [_result(student.entries.get(at, []), gap) for at, gap in enumerate(gaps)]
        named = list(zip(titles, results, strict=True))
        lacks = "; ".join(title for title, result in named if result == Result(None))
        doubt = " ".join(f"{title}: {result.doubt}." for title, result in named if result.doubt)
        table.append([*_cells(student, results, homeworks), lacks, doubt])
        missing += [f"{student.name}: {lacks}"] if lacks else []
        doubts += [f"{student.name}: {doubt}"] if doubt else []
    with out.locked():
        out.write_term(titles)
        out.files.write("grades.csv", as_csv(table))
    for homework in homeworks:
        note_passed_on(Results(homework.folder), homework.rows, out.folder / "grades.csv")
    is_unfinished = any(one.absent or any(row.is_stale for row in one.rows) for one in homeworks)
    account = Account(int(is_unfinished))
    account.say(f"Added up {len(homeworks)} homeworks for {len(students)} students.")
    account.say(f"See {out.folder / 'grades.csv'}.")
    account.itemize("No submission, which counts as 0", missing)
    account.itemize("No total, since a mark is not known", doubts)
    account.itemize("Needs attention", [*_attention(homeworks, titles), *out.files.edits])
    return account


def _titles(homeworks: Sequence[Homework]) -> list[str]:
    """Give each homework a heading that no other column has."""
    counts = Counter([*(homework.title for homework in homeworks), "student", "id", *SUMS])
    return [one.title + f" ({one.folder})" * (counts[one.title] > 1) for one in homeworks]


def _why_a_gap_is_no_zero(
    homeworks: Sequence[Homework], place: int, students: Sequence[TermStudent]
) -> str:
    if homeworks[place].absent:
        return "No report, so a shard may be missing"
    if may_hold_groups(place, students):
        return "No submission of their own, in what may be group work. Give them a score there"
    return ""


def _result(entries: Sequence[Entry], gap: str) -> Result:
    rows = {entry.row for entry in entries if entry.row}
    if len(rows) > 1:
        return Result(None, "Several submissions have this name or id")
    row, people = next(iter(rows), None), [one.in_sheet for one in entries if one.in_sheet]
    if sum(person.lms == "moodle" for person in people) > 1:
        return Result(None, "Several students in the worksheet have this name")
    if any(person.is_unclear for person in people):
        return Result(None, "Not matched one to one with a row, when the sheet was last filled")
    if any(person.is_excused for person in people) or (row and row.mark.is_excused):
        return Result(EXCUSED)
    if row is None:
        return Result(None, gap)
    return Result(None, row.why_not_final) if row.why_not_final else Result(row.mark.total)


def _cells(
    student: TermStudent, results: Sequence[Result], homeworks: Sequence[Homework]
) -> list[Cell]:
    """Return the student's cells up to the percentage. An excused homework is in neither sum."""
    marks = [result.mark for result in results]
    most = sum(one.max for one, mark in zip(homeworks, marks, strict=True) if mark != EXCUSED)
    total = round(sum(mark for mark in marks if isinstance(mark, int | float)), 2)
    if any(result.doubt for result in results):
        return [student.name, student.canvas_id, *marks, None, most, None]
    percent = round(100 * total / most, 1) if most else None
    return [student.name, student.canvas_id, *marks, total, most, percent]


def _attention(homeworks: Sequence[Homework], titles: Sequence[str]) -> Iterator[str]:
    # Each week's download may have been saved over the last one's.
    accounted_for = {one.manifest.source for one in homeworks if not one.download_notices}
    for title, homework in zip(titles, homeworks, strict=True):
        notices = list(homework.notices)
        if homework.manifest.source not in accounted_for:
            notices += homework.download_notices
        if count := sum(bool(row.attention) for row in homework.rows):
            notices.append(f"{count} listed in {homework.folder / 'index.html'}.")
        yield from (f"{title}: {notice}" for notice in notices)
