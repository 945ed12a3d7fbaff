"""The assignment file: which exercises count for how much, by when, and under which rules."""

import math
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course import catalog
from graders.course.catalog import POINTS, Catalog
from graders.course.settings import Settings

IN_A_HANDOUT = "kata.toml"


@dataclass(frozen=True)
class Assignment:
    points: dict[str, float]
    """The points of each exercise, in the order of the file."""
    forbid: dict[str, list[str]]
    title: str = ""
    due: datetime | None = None
    hints: bool = True
    solutions: bool = True
    percent_per_day: float = 0
    max_days: int | None = None
    assume_days: int | None = None
    """What work counts as if it is known to be late, but not by how much."""

    @property
    def has_penalty(self) -> bool:
        return bool(self.percent_per_day) or self.max_days is not None

    def days_late(self, handed_in: datetime, due: datetime | None = None) -> int:
        """Return the number of started days since the due date, or since a student's own `due`."""
        due = due or self.due
        return max(0, math.ceil((handed_in - due) / timedelta(days=1))) if due else 0

    def share_kept(self, days_late: int) -> float:
        if self.max_days is not None and days_late > self.max_days:
            return 0
        return max(0, 1 - days_late * self.percent_per_day / 100)

    @property
    def due_in_words(self) -> str:
        return f", due {self.due:%a %d %b %Y at %H:%M} ({self.due.tzname()})" if self.due else ""

    @property
    def in_markdown(self) -> str:
        """Return the terms, for a student."""
        rows = [
            f"| `{name}` | {points:g} | {', '.join(self.forbid.get(name, ()))} |"
            for name, points in self.points.items()
        ]
        terms = [
            f"It is worth {sum(self.points.values()):g} points{self.due_in_words}.",
            f"Late work loses {self.percent_per_day:g}% of its score for each day or part of a day."
            if self.percent_per_day
            else "",
            "" if self.max_days is None else f"{_later_than(self.max_days)} scores 0.",
        ]
        table = ["| Exercise | Points | Not allowed |", "|---|--:|---|", *rows]
        return "\n".join([" ".join(filter(None, terms)), "", *table])

    def only(self, names: list[str]) -> "Assignment":
        return replace(self, points={name: self.points.get(name, 0) for name in names})

    def as_toml(self, packs: list[str]) -> str:
        import tomli_w

        late = {key: getattr(self, key) for key in ("percent_per_day", "max_days", "assume_days")}
        values = {
            **{key: getattr(self, key) for key in ("title", "due", "hints", "solutions")},
            "packs": packs,
            "late": {key: value for key, value in late.items() if value is not None},
            "exercises": {
                name: {"points": points, "forbid": self.forbid.get(name, [])}
                for name, points in self.points.items()
            },
        }
        return tomli_w.dumps({key: value for key, value in values.items() if value is not None})


def _later_than(days: int) -> str:
    return {0: "Late work", 1: "Work more than 1 day late"}.get(
        days, f"Work more than {days} days late"
    )


def read(file: Path, packs: list[Path]) -> tuple[Assignment, Catalog]:
    """Return the assignment, and the catalogue with its packs and any others."""
    settings = Settings.read(file)
    types = {"title": str, "due": datetime, "hints": bool, "solutions": bool, "packs": list}
    values = settings.checked(settings.values, **types, late=dict, exercises=dict)
    known = catalog.load(
        [*(file.parent / pack for pack in settings.texts(values, "packs")), *packs]
    )
    if "due" in values and values["due"].tzinfo is None:
        raise settings.error("due", "due needs a time zone, as in 2026-10-05T23:59:00-04:00.")
    late = settings.checked(
        values.get("late", {}), percent_per_day=float, max_days=int, assume_days=int
    )
    if not 0 <= late.get("percent_per_day", 0) <= 100:
        raise settings.error("percent_per_day", "percent_per_day must be from 0 to 100.")
    for key in ("max_days", "assume_days"):
        if late.get(key, 0) < 0:
            raise settings.error(key, f"{key} cannot be negative.")
    if not values.get("exercises"):
        raise KataError(
            f"'{file}' needs [exercises], with lines such as: center = {{ points = 5 }}"
        )
    entries = dict(_entry(settings, known, *entry) for entry in values["exercises"].items())
    if len(entries) < len(values["exercises"]):
        raise KataError(f"'{file}' lists an exercise twice, in two spellings. Remove one of them.")
    assignment = Assignment(
        points={name: entry.get("points", POINTS) for name, entry in entries.items()},
        forbid={name: entry["forbid"] for name, entry in entries.items() if entry.get("forbid")},
        **{key: values[key] for key in ("title", "due", "hints", "solutions") if key in values},
        **late,
    )
    return assignment, known


def _entry(settings: Settings, known: Catalog, name: str, entry: Any) -> tuple[str, dict[str, Any]]:
    try:
        exercise = known.find(name.lower())
    except KataError as error:
        raise settings.error(name, str(error)) from None
    entry = settings.checked(
        entry if isinstance(entry, dict) else {"points": entry}, points=float, forbid=list
    )
    if not 0 <= entry.get("points", POINTS) < math.inf:
        raise settings.error(name, f"The points for {name} must be 0 or more.")
    entry["forbid"] = [
        _function(settings, function) for function in settings.texts(entry, "forbid")
    ]
    return exercise.name, entry


def _function(settings: Settings, name: str) -> str:
    """Return a forbidden function's full name, and raise if no such function exists."""
    from graders.runners.worker.forbidden import functions_named

    full_name = f"numpy.{name.removeprefix('np.')}" if name.startswith("np.") else name
    try:
        functions_named(full_name)
    except LookupError as error:
        raise settings.error(name, str(error)) from None
    return full_name
