"""A report's scores in an assignment's own points, after any penalty."""

from dataclasses import field

from graders.common.light_dataclass import dataclass
from graders.course.assignment import Assignment
from graders.reports.record import Report


@dataclass
class Mark:
    title: str
    points: dict[str, float]
    """By exercise. One that a fault of ours left ungraded is absent."""
    maximum: dict[str, float]
    days_late: int | None = 0
    """None if it is not known."""
    share_kept: float = 1
    comments: dict[str, str] = field(default_factory=dict)
    """By exercise, and under "" for the whole."""
    overrides: dict[str, float] = field(default_factory=dict)
    """The instructor's own scores: by exercise, and under "" for the total."""
    is_dated: bool = True
    """False if days_late is only what the assignment says to assume."""
    has_penalty: bool = False
    is_excused: bool = False

    @property
    def is_set_by_hand(self) -> bool:
        """Tell whether the instructor has given the total, or excused the student."""
        return self.is_excused or "" in self.overrides

    @property
    def awaits_lateness(self) -> bool:
        """Tell whether a penalty may still be taken off the total."""
        return self.days_late is None and self.has_penalty and not self.is_set_by_hand

    @property
    def raw(self) -> float:
        """Add up what the grader gave."""
        return round(sum(self.points.values()), 2)

    @property
    def scores(self) -> dict[str, float]:
        """Return each exercise's points, after overrides."""
        known = self.points | self.overrides
        return {name: known[name] for name in self.maximum if name in known}

    @property
    def is_complete(self) -> bool:
        return self.is_set_by_hand or len(self.scores) == len(self.maximum)

    def is_decided(self, exercise: str) -> bool:
        """Tell whether the instructor has given the exercise's score, or settled the whole."""
        return self.is_set_by_hand or exercise in self.overrides

    def is_made_good(self, exercise: str) -> bool:
        """Tell whether the instructor gave the exercise full points."""
        return self.overrides.get(exercise, -1) >= self.maximum[exercise]

    @property
    def before_penalty(self) -> float:
        return round(sum(self.scores.values()), 2)

    @property
    def total(self) -> float:
        return self.overrides.get("", round(self.before_penalty * self.share_kept, 2))

    @property
    def max(self) -> float:
        return round(sum(self.maximum.values()), 2)

    @property
    def penalty(self) -> str:
        """Say what lateness costs, or nothing if the work was on time."""
        if self.awaits_lateness:
            return "This is before any penalty for late work."
        if not self.days_late or self.is_set_by_hand:
            return ""
        days = f"{self.days_late} day{'s' * (self.days_late != 1)}"
        if self.share_kept == 1:
            return f"{days} late, with no penalty." if self.is_dated else "Late, with no penalty."
        late = f"{days} late" if self.is_dated else f"Counted as {days} late"
        return (
            f"{late}: {100 - 100 * self.share_kept:g}% is taken off {self.before_penalty:g} points."
        )

    @property
    def headline(self) -> str:
        """State the total, or why there is none."""
        points = f"{self.total:g} of {self.max:g} points"
        if self.is_excused:
            return "You are excused from this homework, so it does not count."
        if self.awaits_lateness:
            return (
                f"Your total is not yet known. You have {points} before any penalty for lateness."
            )
        return f"Total: {points}."

    @property
    def remarks(self) -> list[str]:
        """List the total, how it came about and the comments, for where there is no page."""
        said = [self.headline, "" if self.awaits_lateness else self.penalty]
        for name, score in self.overrides.items():
            said.append(f"Your instructor set {name or 'the total'} to {score:g}.")
        for name, comment in self.comments.items():
            said.append(
                f"Your instructor, on {name}: {comment}" if name else f"Your instructor: {comment}"
            )
        return list(filter(None, said))


def mark_of(report: Report, assignment: Assignment | None, days_late: int | None = 0) -> Mark:
    """Scale a report to the assignment's points, or to 10 an exercise if there is none."""
    worth = assignment.points if assignment else {}
    maximum = {
        result.name: worth.get(result.name, 0) if assignment else 10 for result in report.exercises
    }
    points = {
        result.name: round(maximum[result.name] * result.score / result.max_score, 2)
        for result in report.exercises
        if result.max_score
    }
    if assignment is None:
        return Mark("", points, maximum, days_late)
    share, has_penalty = assignment.share_kept(days_late or 0), assignment.has_penalty
    return Mark(assignment.title, points, maximum, days_late, share, has_penalty=has_penalty)
