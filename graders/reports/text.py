"""The report for a terminal. Colour only repeats what the words say."""

import shlex
import textwrap

import click

from graders.common.plain import inert_in_logs, plain
from graders.reports import wording
from graders.reports.marks import Mark
from graders.reports.record import ExerciseResult, Report, Slip

WIDTH = 80
MARGIN = 12
MIN_ROOM, MAX_COLUMN = 16, 18
MAX_NOTES = 8
LABELS = {
    "passed": ("PASS", "green"),
    "failed": ("FAIL", "red"),
    "not_started": ("TODO", "yellow"),
    "missing": ("MISS", "yellow"),
    "grader_error": ("ERR ", "magenta"),
}
without_colour = click.unstyle


def render(report: Report, mark: Mark | None = None, *, with_points: bool = False) -> str:
    """Return the whole report. Points lost, caps and mistake codes are left out of practice."""
    return verdicts(report, mark, with_points=with_points) + failures(
        report, with_points=with_points
    )


def verdicts(report: Report, mark: Mark | None = None, *, with_points: bool = False) -> str:
    """Return the notes and a line for each exercise, which are known before the search."""
    lines = [paragraph(note, "note  ") for note in report.notes[:MAX_NOTES]]
    if (more := len(report.notes) - MAX_NOTES) > 0:
        lines.append(f"note  ... and {more} more, which --format json lists.")
    if report.error:
        lines.append(paragraph(report.error, "ERR   "))
    width = max((len(exercise.name) for exercise in report.exercises), default=0)
    lines += [summary(exercise, width, with_points=with_points) for exercise in report.exercises]
    if len(report.exercises) > 1:
        total = f"{'total':<{width}}  {report.score:>2}/{report.max_score}"
        lines.append("      " + click.style(total, bold=True))
    if mark:
        points = f"{mark.title or 'Assignment'}: {mark.total:g}/{mark.max:g} points. {mark.penalty}"
        lines.append(click.style(paragraph(points, " " * 6), bold=True))
    return inert_in_logs("\n".join(lines)) + "\n"


def failures(report: Report, max_count: int | None = None, *, with_points: bool = False) -> str:
    """Return each failure in full, and the missed stretch goal of a lone exercise."""
    failed = [exercise for exercise in report.exercises if exercise.feedback][:max_count]
    is_named = len(report.exercises) > 1
    blocks = [failure(exercise, named=is_named, with_points=with_points) for exercise in failed]
    if len(report.exercises) == 1:
        blocks += filter(None, [_stretch(report.exercises[0])])
    return inert_in_logs("".join(f"\n{block}\n" for block in blocks))


def later_notes(notes: list[str]) -> str:
    """Return the notes that the search for the line added."""
    return inert_in_logs("".join(f"\n{paragraph(note, 'note  ')}\n" for note in notes))


def summary(exercise: ExerciseResult, width: int = 0, *, with_points: bool = False) -> str:
    word, colour = LABELS[exercise.status]
    score = f"{exercise.score:>2}/{exercise.max_score}" if exercise.max_score else "  -  "
    head = f"{word}  {exercise.name:<{width}}  {score}"
    line = paragraph(wording.remark(exercise, with_codes=with_points), f"{head}  ", 6) or head
    return click.style(word, fg=colour, bold=True) + line.removeprefix(word)


def failure(exercise: ExerciseResult, *, named: bool = False, with_points: bool = False) -> str:
    """Return the faults, the call that fails, and the steps."""
    feedback = exercise.feedback
    assert feedback
    title = wording.title(feedback)
    title = f"{exercise.name}: {title}" if named and exercise.name not in title else title
    first, *later = [
        [marked_line(slip, exercise), paragraph(slip.sentence, "  ")] for slip in exercise.slips
    ] or [[]]
    rows = [row(label, text) for label, text in wording.rows_to_show(exercise)]
    closing = [_wrapped_row("also", other) for other in feedback.others]
    closing += [_wrapped_row("points", wording.points_lost(exercise))] * with_points
    blocks = [
        [_title("FAIL", "red", title)],
        [*first, paragraph(wording.more_to_fix(exercise), "  ")],
        *later,
        [paragraph(wording.about_the_call(exercise), "  "), *rows],
        [paragraph(feedback.cause, "  ")],
        _steps(exercise),
        [*closing, _wrapped_row("next", feedback.next_step)],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, block)) for block in blocks)))


def _steps(exercise: ExerciseResult) -> list[str]:
    """Return the lines of a table of the learner's steps."""
    cells = [
        [plain(text) for text in (wording.in_file(step), step.name, wording.shape(step))]
        for step in exercise.steps
    ]
    widths = [min(max(map(len, column)), MAX_COLUMN) for column in zip(*cells, strict=True)]
    lines = [click.style("  Your steps, in the order in which they ran:", dim=True)] * bool(cells)
    file = None
    for step, texts in zip(exercise.steps, cells, strict=True):
        if file != (file := wording.file_of(step, exercise)) and file:
            lines.append(click.style(f"  In {plain(file)}:", dim=True))
        head = "  ".join(["", *map(str.ljust, texts, widths), f"{step.status:<7}", ""])
        if len(head) < WIDTH - MIN_ROOM:
            line = paragraph(wording.meaning(step), head)
        else:
            line = paragraph(f"{head.strip()}: {wording.meaning(step)}", "  ", MARGIN)
        lines.append(click.style(line, fg="red") if step.status == "wrong" else line)
    has_follower = any(step.status == "follows" for step in exercise.steps)
    return lines + [click.style(f"  {wording.FOLLOWS}", dim=True)] * has_follower


def marked_line(slip: Slip, exercise: ExerciseResult | None) -> str:
    """Return a line with its mark. A long line is cut down to the part around the mark."""
    room = WIDTH - MARGIN
    first = max(0, min(slip.start - room // 3, len(slip.code) - room))
    code = slip.code[first : first + room]
    code = ("..." + code[3:]) if first else code
    code = (code[:-3] + "...") if first + room < len(slip.code) else code
    before, part = (plain(slip.code[a:b]) for a, b in [(first, slip.start), (slip.start, slip.end)])
    carets = (" " * len(before) + "^" * len(part))[:room] if part else ""
    place = wording.place(slip, exercise)
    line = row(place, code) if len(place) < MARGIN - 2 else f"{row(place, '')}\n{row('', code)}"
    return line + (f"\n{' ' * MARGIN}{click.style(carets, fg='red')}" if carets else "")


def _stretch(exercise: ExerciseResult) -> str:
    if (feedback := exercise.stretch_feedback) is None:
        return ""
    rows = "\n".join(row(label, text) for label, text in feedback.rows)
    return f"{_title('TRY ', 'cyan', f'stretch, for no points: {feedback.claim}')}\n\n{rows}"


def explanation(exercise: ExerciseResult) -> str:
    """Return what a format without colour says about a graded exercise."""
    if exercise.feedback:
        return without_colour(failure(exercise, with_points=True))
    return plain(wording.remark(exercise))


def whole(exercise: ExerciseResult) -> str:
    blocks = [summary(exercise), failure(exercise) if exercise.feedback else _stretch(exercise)]
    return without_colour("\n\n".join(filter(None, blocks)))


def invitation(report: Report) -> str:
    """Return the words before the repeat command. A handout has only a pack's recorded inputs."""
    is_same = not report.options.digests
    return "To see the same failures yourself:" if is_same else "To check it again yourself:"


def repeat_command(report: Report, *flags: str) -> str:
    """Return the command with which a learner sees the same failures."""
    unfinished = [exercise.name for exercise in report.exercises if exercise.status != "passed"]
    failed = [exercise.name for exercise in report.exercises if exercise.status == "failed"]
    words = [*(failed or unfinished), "--seed", str(report.seed), *report.options.as_flags()]
    return shlex.join(["kata", "check", *words, *flags])


def _title(word: str, colour: str, claim: str) -> str:
    return click.style(word, fg=colour, bold=True) + paragraph(claim, " " * 6)[4:]


def row(label: str, text: str) -> str:
    head = click.style(f"  {plain(label):<{MARGIN - 3}}", dim=True)
    if label == "call" and any(line[:1].strip() for line in text.split("\n")[1:]):
        return f"{head}\n{plain(text)}\n"  # a script's lines would not run if they were indented
    return (f"{head} " if text else "") + plain(text).replace("\n", "\n" + " " * MARGIN) or head


def _wrapped_row(label: str, text: str) -> str:
    return text and row(label, textwrap.fill(text, WIDTH - MARGIN - 1, break_on_hyphens=False))


def paragraph(text: str, head: str, indent: int | None = None) -> str:
    return textwrap.fill(
        plain(text),
        WIDTH - 1,
        initial_indent=head,
        subsequent_indent=" " * (len(head) if indent is None else indent),
        break_on_hyphens=False,
    )
