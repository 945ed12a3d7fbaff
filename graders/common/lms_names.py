"""Reads what Canvas and Moodle say in the name of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

NUMBER = r"[1-9]\d{0,17}"
MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,18}))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL
)
# Canvas takes any _123_ out of a name, but a group's name may still end in a number.
NAME = r"(?:(?!_\d+_)[^@])+?"
UPLOAD = rf"(?:(?P<attachment>{NUMBER})_(?P<file>.+)|(?:text|link)\.html)"
AFTER_NAME = rf"(?P<late>_LATE|_late)?_(?P<id>{NUMBER})_{UPLOAD}"
CANVAS, NUMBERED_GROUP, ANONYMOUS, QUIZ = (
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"(?P<name>{NAME}){AFTER_NAME}",
        rf"(?P<name>{NAME}_\d+){AFTER_NAME}",
        rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{UPLOAD}",
        rf"(?P<name>(?:(?!_\d+_\d+_)[^@])*?)(?P<id>{NUMBER})(?P<quiz>_question_)\d+_{UPLOAD}",
    )
)


class Label(NamedTuple):
    name: str
    id: str | None = None
    lms: str | None = None
    file: str = ""
    """The name that the student gave the file, if the LMS has changed it."""
    attachment: int = 0
    late: bool = False
    is_quiz: bool = False


def moodle_labels(names: Sequence[str]) -> dict[str, Label]:
    """Read the names that are Moodle's. A team's id is its group's, if it has a group."""
    return {
        name: Label(
            found["name"] or f"Participant {found['id']}", found["id"], "moodle", found["file"]
        )
        for name in names
        if (found := MOODLE.fullmatch(name))
    }


def canvas_labels(names: Sequence[str]) -> dict[str, Label]:
    """Read the names that look like Canvas's, unless most share an id with another name.

    team_1_105_9005_a.py is team_1's a.py or team's 9005_a.py, so the whole download decides.
    """
    readings = {name: found for name in names if (found := _readings(name))}
    sure = {found[0].id for found in readings.values() if len(found) == 1}
    choices = [
        {name: _likelier(found[0], found[-1], sure) for name, found in readings.items()},
        {name: found[-1] for name, found in readings.items()},
        {name: found[0] for name, found in readings.items()},
    ]
    best = min(choices, key=lambda labels: (_sharing(labels, "id"), _sharing(labels, "name")))
    return best if 2 * _sharing(best, "id") < len(best) else {}


def _readings(name: str) -> list[Label]:
    certain = ANONYMOUS.fullmatch(name) or QUIZ.fullmatch(name)
    found = [certain] if certain else [CANVAS.fullmatch(name), NUMBERED_GROUP.fullmatch(name)]
    return [
        Label(
            parts["name"].rstrip("_") or f"User {parts['id']}",
            parts["id"],
            "canvas",
            parts["file"] or "",
            int(parts["attachment"] or 0),
            bool(parts.get("late")),
            "quiz" in parts,
        )
        for parts in (match.groupdict() for match in found if match)
    ]


def _likelier(user: Label, group: Label, sure: set[str | None]) -> Label:
    """Choose between two readings of a name.

    A group's number is small, and a course has more files than people.
    """
    if user is group or user.id in sure:
        return user
    number, group_id = int(user.id or 0), int(group.id or 0)
    is_plausible = number < 10 or not 0 < group.attachment <= group_id
    return group if group.id in sure or (number < min(100, group_id) and is_plausible) else user


def _sharing(labels: dict[str, Label], field: str) -> int:
    """Count the files whose id, or name, is also somebody else's."""
    people = {label[:2]: getattr(label, field) for label in labels.values()}
    counts = Counter(people.values())
    return sum(counts[getattr(label, field)] > 1 for label in labels.values())
