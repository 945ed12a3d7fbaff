"""The report for a terminal. Colour only repeats what the words say."""

import shlex
import textwrap

import click

from graders.reports.plain import inert_in_logs, plain
from graders.reports.record import ExerciseResult, Feedback, Report

WIDTH = 80
MARGIN = 12
MAX_NOTES = 8
LABELS = {
    "passed": ("PASS", "green"),
    "failed": ("FAIL", "red"),
    "not_started": ("TODO", "yellow"),
    "missing": ("MISS", "yellow"),
    "grader_error": ("ERR ", "magenta"),
}


def render(report: Report, *, most_failures: int | None = None) -> str:
    """The failures, then a line per exercise, so that the totals end up in view."""
    failed = [exercise for exercise in report.exercises if exercise.feedback][:most_failures]
    blocks = [failure(exercise) for exercise in failed]
    lines = [_paragraph(note, "note  ") for note in report.notes[:MAX_NOTES]]
    if (more := len(report.notes) - MAX_NOTES) > 0:
        lines.append(f"note  ... and {more} more, which --format json lists.")
    if report.error:
        lines.append(_paragraph(report.error, "ERR   "))
    width = max((len(exercise.name) for exercise in report.exercises), default=0)
    lines += [summary(exercise, width) for exercise in report.exercises]
    if len(report.exercises) > 1:
        total = f"{'total':<{width}}  {report.score:>2}/{report.max_score}"
        lines.append("      " + click.style(total, bold=True))
    return inert_in_logs("\n\n".join([*blocks, "\n".join(lines)])) + "\n"


def summary(exercise: ExerciseResult, width: int = 0) -> str:
    word, colour = LABELS[exercise.status]
    score = f"{exercise.score:>2}/{exercise.max_score}" if exercise.max_score else "  -  "
    head = f"{word}  {exercise.name:<{width}}  {score}"
    line = _paragraph(remark(exercise), f"{head}  ", indent=6) or head
    return click.style(word, fg=colour, bold=True) + line.removeprefix(word)


def remark(exercise: ExerciseResult) -> str:
    """A few words on how an exercise went."""
    if exercise.status == "failed":
        return "; ".join(filter(None, [exercise.mistake, exercise.cap]))
    stretches = [
        f"stretch {'met' if check.status == 'passed' else 'to try'}: {check.claim}"
        for check in exercise.checks
        if check.stretch and exercise.status == "passed"
    ]
    return exercise.message or "; ".join(stretches)


def failure(exercise: ExerciseResult) -> str:
    assert exercise.feedback
    title = f"{click.style('FAIL', fg='red', bold=True)}  {exercise.feedback.claim}"
    return f"{title}\n\n{_details(exercise.feedback)}"


def explanation(exercise: ExerciseResult) -> str:
    """What a format without colour says about an exercise."""
    if not exercise.feedback:
        return plain(remark(exercise))
    cap = f"\n\n  The score is {exercise.cap}." if exercise.cap else ""
    return click.unstyle(failure(exercise)) + cap


def repeat_command(report: Report) -> str:
    """The command with which a learner sees the same failures."""
    unfinished = [exercise.name for exercise in report.exercises if exercise.status != "passed"]
    failed = [exercise.name for exercise in report.exercises if exercise.status == "failed"]
    names = failed or unfinished
    return shlex.join(
        ["kata", "check", *names, "--seed", str(report.seed), *report.options.as_flags()]
    )


def _details(feedback: Feedback) -> str:
    rows = "\n".join(_row(label, text) for label, text in feedback.rows)
    parts = [rows, _paragraph(feedback.cause, "  "), _row("next", feedback.next_step)]
    return "\n\n".join(part for part in parts if part)


def _row(label: str, text: str) -> str:
    head = click.style(f"  {plain(label):<{MARGIN - 3}} ", dim=True)
    return head + plain(text).replace("\n", "\n" + " " * MARGIN)


def _paragraph(text: str, head: str, indent: int | None = None) -> str:
    return textwrap.fill(
        plain(text),
        WIDTH - 1,
        initial_indent=head,
        subsequent_indent=" " * (indent or len(head)),
        break_on_hyphens=False,
    )
