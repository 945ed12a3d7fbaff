"""A report's scores in an assignment's own points, after any penalty."""

from dataclasses import dataclass, field

from graders.assignment import Assignment
from graders.reports.record import Report


@dataclass
class Mark:
    title: str
    points: dict[str, float]
    """By exercise. One that a fault of ours left ungraded is absent."""
    maximum: dict[str, float]
    days_late: int = 0
    share_kept: float = 1
    comments: dict[str, str] = field(default_factory=dict)
    """By exercise, and under "" for the whole."""

    @property
    def raw(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def total(self) -> float:
        return round(self.raw * self.share_kept, 2)

    @property
    def max(self) -> float:
        return round(sum(self.maximum.values()), 2)

    @property
    def penalty(self) -> str:
        """In words, or nothing."""
        if not self.days_late:
            return ""
        days = f"{self.days_late} day{'s' * (self.days_late != 1)} late"
        if self.share_kept == 1:
            return f"{days}, with no penalty."
        return f"{days}: {100 - 100 * self.share_kept:g}% is taken off {self.raw:g} points."


def mark_of(report: Report, assignment: Assignment | None, days_late: int = 0) -> Mark:
    """Without an assignment, each exercise is worth its own 10 points and lateness is free."""
    worth = assignment.points if assignment else {}
    maximum = {it.name: worth.get(it.name, 0) if assignment else 10 for it in report.exercises}
    points = {
        it.name: round(maximum[it.name] * it.score / it.max_score, 2)
        for it in report.exercises
        if it.max_score
    }
    if assignment is None:
        return Mark("", points, maximum, days_late)
    return Mark(assignment.title, points, maximum, days_late, assignment.share_kept(days_late))
