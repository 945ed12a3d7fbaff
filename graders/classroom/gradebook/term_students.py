"""Finds each student's mark in every homework of a term.

Canvas's ids hold for the whole course. Moodle's hold for one assignment, so there it is the name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.classroom.gradebook.homework import Homework
from graders.classroom.marks.names import are_alike
from graders.classroom.marks.summary import Row
from graders.classroom.results.stored import Enrolled
from graders.common.tables import key, words


class Entry(NamedTuple):
    """A student, as one homework has them."""

    name: str
    canvas_id: str | None
    row: Row | None
    """None if they are only in its sheet."""
    name_in_download: str
    """Empty unless the download is from Canvas."""
    in_sheet: Enrolled | None = None


@dataclass
class TermStudent:
    name: str
    canvas_id: str | None
    entries: dict[int, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    """By the place of the homework. Two in one homework are namesakes, or one student twice."""


def students_of(homeworks: Sequence[Homework]) -> list[TermStudent]:
    entries = [
        (place, entry) for place, homework in enumerate(homeworks) for entry in _entries(homework)
    ]
    ids = defaultdict(set)
    for _, entry in entries:
        for name in (entry.name, entry.name_in_download) if entry.canvas_id else ():
            ids[_run_together(name)[0]].add(entry.canvas_id)
        ids[entry.canvas_id or ""].add(entry.canvas_id)
    students: dict[object, TermStudent] = {}
    for place, entry in entries:
        by_name = {found for name in _run_together(entry.name) for found in ids.get(name, ())}
        number = entry.canvas_id or (by_name.pop() if len(by_name) == 1 else None)
        student = students.setdefault(number or words(entry.name), TermStudent(entry.name, number))
        student.entries[place].append(entry)
    return sorted(students.values(), key=lambda student: key(student.name))


def may_hold_groups(place: int, students: Sequence[TermStudent]) -> bool:
    """Tell whether the homework may be group work, whose other members we cannot know.

    It is if it shares no student with the other homeworks, or has an id under another name.
    """
    shared = [one for one in students if one.entries.get(place) and len(one.entries) > 1]
    for student in shared:
        names = {at: found[0].name_in_download for at, found in student.entries.items()}
        own, others = names.pop(place), list(filter(None, names.values()))
        if own and others and own not in others:
            return True
        if own and not are_alike(own, student.entries[place][0].name):
            return True
    return not shared


def _entries(homework: Homework) -> Iterator[Entry]:
    """Yield everyone in the homework's sheet, each with their team's mark, and then the rest."""
    rows = {row.report_name or row.id: row for row in homework.rows}
    members, claimed = homework.manifest.members, set()
    canvas_names = {name: one.given_name for name, one in members.items() if one.lms == "canvas"}
    for person in homework.enrolled:
        claimed.add(row := rows.get(person.report or person.id))
        number = person.id if person.lms == "canvas" else None
        yield Entry(person.name, number, row, canvas_names.get(person.report, ""), person)
    for row in homework.rows:
        if row in claimed:
            continue
        if name := canvas_names.get(row.report_name):
            yield Entry(row.student, row.id, row, name)
        else:  # the id that tells Moodle's namesakes apart holds for this homework alone
            yield Entry(row.student.removesuffix(f" ({row.id})"), None, row, "")


def _run_together(name: str) -> tuple[str, str]:
    """Spell a name as Canvas's files would, taking its words in both orders."""
    parts = re.findall(r"[^\W_]+", key(name))
    return "".join(parts), "".join(parts[-1:] + parts[:-1])
