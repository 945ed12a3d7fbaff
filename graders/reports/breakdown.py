"""Shows a student how their mark adds up, in the assignment's points and in whole sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from graders.common.light_dataclass import dataclass
from graders.reports.marks import Mark
from graders.reports.record import CheckResult, ExerciseResult, Report

# By the reason that the record gives for a cap or a floor.
REASONS = {
    "wrong route": "The code does not use the method that the exercise asks for",
    "meaningless values": "The main results are wrong on most ordinary inputs",
    "right on ordinary input": "The values are right on every ordinary input",
    "right on some ordinary input": "The values are right on some ordinary inputs",
    "right but for results that are too long": "The values are right, but there are too many",
}
NOT_CHECKED = (
    "A check marked “not checked” had no usable result to look at, because the code stopped or "
    "returned something of the wrong form. It earns no points until that is fixed."
)
NOT_GRADED = (
    "The grader failed here, which is not counted against you. Please tell your instructor."
)
STATUS_WORDS = {"passed": "passed", "failed": "failed", "skipped": "not checked"}


class Item(NamedTuple):
    """A line of a sum."""

    words: str
    points: float | None
    """None if it is not known."""
    most: float | None = None
    """None if the points are a change to the lines above."""
    status: str = ""

    @property
    def amount(self) -> str:
        if self.points is None:
            return "not known"
        if self.most is None:
            return f"{self.points:+g}".replace("-", "−") if self.points else "0"
        return f"{self.points:g} of {self.most:g}"


@dataclass(frozen=True)
class Part:
    """One exercise of the mark."""

    result: ExerciseResult
    """With no scores out of 10, and no command: a student may have no grader to run."""
    items: list[Item]
    sum: Item
    sentences: list[str]
    comment: str


def parts_of(report: Report, mark: Mark) -> list[Part]:
    return [
        Part(
            _without_scores(result),
            list(_items(result, mark)),
            Item(result.name, mark.scores.get(result.name), mark.maximum[result.name]),
            list(_sentences(result)),
            mark.comments.get(result.name, ""),
        )
        for result in report.exercises
    ]


def steps_to_total(mark: Mark) -> list[Item]:
    """Return the lines that lead from the exercises to the total, which is the last."""
    if mark.is_excused or not mark.is_complete:
        return []
    total = Item("Total", None if mark.awaits_lateness else mark.total, mark.max)
    if len(mark.scores) < len(mark.maximum):
        return [total._replace(words="Your instructor set the total")]
    change = None if mark.awaits_lateness else round(mark.total - mark.before_penalty, 2)
    if mark.is_set_by_hand:
        reason = f"Your instructor set the total to {mark.total:g}."
    else:
        reason = "Any penalty for lateness is still to come." if change is None else mark.penalty
    subtotal = Item("The exercises add up to", mark.before_penalty, mark.max)
    return [subtotal, Item(reason, change), total] if reason else [total]


def _items(result: ExerciseResult, mark: Mark) -> Iterator[Item]:
    """Yield the checks, then any cap or floor, then the instructor's change."""
    most, graded = mark.maximum[result.name], mark.points.get(result.name)
    scale = most / (result.max_score or 1)
    checks = [check for check in result.checks if not check.stretch]
    for check in checks:
        points, worth = (round(scale * score, 3) for score in (check.score, check.max_score))
        yield Item(check.claim, points, worth, STATUS_WORDS[check.status])
    earned = sum(check.score for check in checks)
    if checks and graded is not None and (change := round(graded - scale * earned, 3)):
        is_rounding = earned == result.score
        yield Item("This is rounded." if is_rounding else _limit(result, graded, change), change)
    if (given := mark.overrides.get(result.name)) is not None:
        words = f"Your instructor set this to {given:g} of {most:g} points."
        if graded is None:
            yield Item(words, given, most)
        else:
            yield Item(f"{words} The grader gave {graded:g}.", round(given - graded, 2))


def _limit(result: ExerciseResult, points: float, change: float) -> str:
    """Say why the exercise earns more or less than its checks."""
    bound = f"this exercise earns at {'least' if change > 0 else 'most'} {points:g}"
    if found := re.search(r"\((.+)\)", result.cap or result.floor or ""):
        return f"{REASONS.get(found[1], found[1].capitalize())}, so {bound}."
    if result.score == result.max_score:
        return "The fault lies beyond the usual inputs, so it costs no points."
    return f"With this fault, {bound}."


def _sentences(result: ExerciseResult) -> Iterator[str]:
    if result.status == "grader_error":
        yield NOT_GRADED
    elif result.status == "not_started":
        yield "The file is still as it was handed out, so there was nothing to grade."
    elif result.status == "missing":
        yield f"There was nothing to grade: {(result.message or 'no file').rstrip('.')}."
    if any(check.status == "skipped" and not check.stretch for check in result.checks):
        yield NOT_CHECKED
    if result.status == "passed":  # until then, a stretch goal fails for the same reason
        yield from (_stretch_goal(check) for check in result.checks if check.stretch)


def _stretch_goal(check: CheckResult) -> str:
    if check.status == "passed":
        return f"You also met an optional goal, which carries no points: {check.claim}."
    return f"An optional goal to try next, which costs you no points: {check.claim}."


def _without_scores(result: ExerciseResult) -> ExerciseResult:
    if feedback := result.feedback:
        others = [" ".join(feedback.others)] if feedback.others else []
        feedback = replace(feedback, next_step="", others=others)
    return replace(result, feedback=feedback, checks=[], cap=None, floor=None)
