"""The board: every track, what is due, and the one next step."""

import click

from graders.common.plain import plain
from graders.course.catalog import POINTS, Exercise
from graders.grading.submission.finding import Submission
from graders.practice.progress import Entry, Progress
from graders.reports.record import Report
from graders.reports.text import LABELS, paragraph

ALL_DONE = "Every exercise here passes. Review with kata quiz, or try kata interview."


def render(progress: Progress, submission: Submission) -> str:
    from graders.practice import quiz_history

    selection, current = progress.workspace.selection, progress.next_exercise(submission)
    catalog, lines = selection.catalog, []
    if assignment := selection.assignment:
        groups = {
            plain(assignment.title or "Assignment") + assignment.due_in_words: selection.exercises
        }
    else:
        groups = {f"{one.name}: {one.title}": catalog.track(one.name) for one in catalog.tracks}
    for heading, exercises in groups.items():
        standing = progress.standing(submission, exercises)
        statuses = [entry.status for entry in standing.values()]
        count = f"{statuses.count('passed')}/{len(exercises)}"
        if not assignment and set(statuses) == {"missing"}:
            lines.append(f"{heading}  (kata init . --track {exercises[0].track.name} adds it)")
            continue
        complete = "  complete" if set(statuses) == {"passed"} else ""
        lines.append(click.style(f"{heading}  {count}{complete}", bold=True))
        lines += [_row(one, standing[one.name], one == current) for one in exercises]
    due = quiz_history.count_due(progress.workspace)
    quiz = [f"quiz  {due} question{'s are' if due > 1 else ' is'} due: kata quiz"] if due else []
    return "\n".join([*lines, "", *quiz, next_step(current, progress, submission)])


def step_after(report: Report, progress: Progress, submission: Submission) -> str:
    """Return what to do after a check that had no failure to show. `kata` names the same step."""
    exercises = [submission.catalog.find(result.name) for result in report.exercises]
    if [result.status for result in report.exercises] == ["missing"]:
        return next_step(exercises[0], progress, submission)
    done = milestone(progress, submission, exercises[-1]) if exercises else ""
    following = next_step(progress.next_exercise(submission), progress, submission)
    return "\n".join(filter(None, [done, following]))


def milestone(progress: Progress, submission: Submission, exercise: Exercise) -> str:
    """Return a line that says that the exercise's track or assignment is complete, if it is."""
    selection, track = progress.workspace.selection, exercise.track.name
    group = selection.exercises if selection.assignment else selection.catalog.track(track)
    if any(entry.status != "passed" for entry in progress.standing(submission, group).values()):
        return ""
    if selection.assignment:
        words = "The assignment is complete. Hand in the exercises/ folder, or a zip of it."
    else:
        words = f"The {track} track is complete. Test yourself with kata quiz --track {track}."
    return click.style(paragraph(words, "done  "), fg="green", bold=True)


def next_step(exercise: Exercise | None, progress: Progress, submission: Submission) -> str:
    """Return what to do about the exercise. None means that no file has work left in it."""
    if exercise is None:
        if not any(match.source for match in submission.matches.values()):
            return "next  kata init . (to write the stubs)"
        exercise = _first_without_a_file(progress, submission)
    if exercise is None:
        return ALL_DONE
    if (match := submission.matches[exercise.name]).ambiguous:
        return paragraph(match.note or "", "next  ")
    name = exercise.name
    return {
        "not_started": f"next  kata lesson {name}, then fill in {file_of(submission, exercise)}",
        "missing": f"next  kata reset {name} (to write a stub)",
    }.get(progress.standing(submission, [exercise])[name].status, f"next  kata check {name}")


def _first_without_a_file(progress: Progress, submission: Submission) -> Exercise | None:
    """Return the first exercise whose file is unusable, or is assigned and missing."""
    selection = progress.workspace.selection
    for exercise in progress.workspace.exercises_in_order:
        match = submission.matches[exercise.name]
        if match.ambiguous or (selection.assignment and not match.source):
            return exercise
    return None


def file_of(submission: Submission, exercise: Exercise) -> str:
    source = submission.matches[exercise.name].source
    return (
        plain(str(submission.base / source.path)) if source else f"exercises/{exercise.file_name}"
    )


def _row(exercise: Exercise, entry: Entry, is_current: bool) -> str:
    word, colour = LABELS.get(entry.status, ("EDIT", "cyan"))
    title = "" if exercise.title == exercise.name else plain(exercise.title)
    remark = {
        "failed": f"{entry.score}/{POINTS}  {title}".strip(),
        "edited": "changed; not checked yet",
        "missing": f"no file; kata reset {exercise.name} writes a stub",
    }.get(entry.status, title)
    return (
        f"{'>' if is_current else ' '} {click.style(word, fg=colour)}  {exercise.name:<18} {remark}"
    )
