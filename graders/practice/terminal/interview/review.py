"""What a learner reads after a round: the feedback, the scorecard and what to revise."""

from collections import defaultdict
from pathlib import Path

import click

from graders.practice.interview.history import Round
from graders.practice.interview.open_questions import bank
from graders.practice.interview.task import Task, lesson_for
from graders.practice.terminal.interview.coding import as_minutes
from graders.practice.terminal.interview.questions import ANSWERS_FILE
from graders.reports import text
from graders.reports.record import Report


def feedback(report: Report | None) -> str:
    return _title("Feedback on your code") + "\n" + text.render(report) if report else ""


def scorecard(this: Round, earlier: list[Round], statuses: dict[str, str], file: Path) -> str:
    passes = [other for other in earlier if other.is_passed]
    best = min(passes, key=lambda other: other.seconds, default=None)
    if best:
        fewest = min(other.attempts for other in passes)
        before = f"{as_minutes(best.seconds)}, on {best.day}; fewest attempts {fewest}"
    elif scores := [other.score for other in earlier if other.attempts]:
        before = f"{max(scores)}/{this.max_score}"
    else:
        before = "none yet"
    is_record = this.is_passed and best and this.seconds < best.seconds
    rows = {
        "result": _result(this, statuses),
        "time": as_minutes(this.seconds) + ("  a new best" if is_record else ""),
        "attempts": this.attempts,
        "questions": _questions(this),
        "earlier best": before,
        "your code": file,
    }
    if this.answers:
        rows["your answers"] = file.with_name(ANSWERS_FILE)
    lines = [f"  {label:<13} {value}" for label, value in rows.items()]
    return "\n".join([_title(f"Scorecard: {this.exercise}"), *lines])


def what_to_revise(task: Task, this: Round, statuses: dict[str, str]) -> str:
    """Return the lessons to read, each with what the round showed to be missing."""
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for part in task.parts:
        if (status := statuses.get(part.name)) not in ("passed", "grader_error"):
            is_unwritten = status == "not_started" or not this.attempts
            words = "You did not write {}." if is_unwritten else "Your {} did not pass."
            reasons[lesson_for(part.name)].append(words.format(part.name))
    for answer in this.answers:
        question = bank()[answer.question]
        for number, point in enumerate(question.points, start=1):
            if answer.points_made is not None and number not in answer.points_made:
                reasons[question.lesson].append(point)
    if not this.answers and this.right < this.asked:
        missed = f"You missed {this.asked - this.right} of the follow-up questions."
        reasons[task.name].append(missed)
    lines = [_title("What to revise")]
    for lesson, own in reasons.items():
        lines += [f"  kata lesson {lesson}", *(text.paragraph(each, "    - ") for each in own)]
    if not reasons:
        lines.append("  Nothing from this round. kata lesson cheatsheet has PCA on one page.")
    return "\n".join(lines) + "\n"


def _result(this: Round, statuses: dict[str, str]) -> str:
    if this.is_passed:
        return "passed"
    if "grader_error" in statuses.values():
        return "not graded in full, which is not your fault"
    return f"not passed, {this.score}/{this.max_score}"


def _questions(this: Round) -> str:
    if not this.asked:
        return "none marked" if this.answers else "none answered"
    if not this.answers:
        return f"{this.right} of {this.asked} right"
    marked = [answer for answer in this.answers if answer.points_made is not None]
    made = sum(len(answer.points_made or ()) for answer in marked)
    total = sum(len(bank()[answer.question].points) for answer in marked)
    return f"{made} of {total} key points, by your own marking"


def _title(words: str) -> str:
    return "\n" + click.style(words, bold=True)
