"""The board: every track, and the one next step."""

import click

from graders.catalog import POINTS, Exercise
from graders.practice.progress import Entry, Progress
from graders.reports.plain import plain
from graders.reports.record import Report
from graders.reports.text import LABELS
from graders.submission.finding import Submission

ALL_DONE = "Every exercise here passes. Try kata quiz, or kata reset NAME for another go."


def render(progress: Progress, submission: Submission) -> str:
    catalog, current = submission.catalog, progress.next_after(submission)
    standing = progress.standing(submission, catalog.exercises)
    lines = []
    for track in catalog.tracks:
        exercises = catalog.track(track.name)
        passed = sum(standing[exercise.name].status == "passed" for exercise in exercises)
        lines.append(
            click.style(f"{track.name}: {track.title}  {passed}/{len(exercises)}", bold=True)
        )
        lines += [_row(it, standing[it.name], it == current) for it in exercises]
    return "\n".join([*lines, "", _step(current, progress, submission)])


def step_after(report: Report, progress: Progress, submission: Submission) -> str:
    """What to do after a check that had no failure to show."""
    unfinished = [result.name for result in report.exercises if result.status != "passed"]
    find = submission.catalog.find
    exercise = find(unfinished[0]) if unfinished else progress.next_after(submission)
    return _step(exercise, progress, submission)


def _step(exercise: Exercise | None, progress: Progress, submission: Submission) -> str:
    if exercise is None:
        is_empty = not any(match.source for match in submission.matches.values())
        return "next  kata init . (to write the stubs)" if is_empty else ALL_DONE
    name = exercise.name
    return {
        "not_started": f"next  kata lesson {name}, then fill in {file_of(submission, exercise)}",
        "missing": f"next  kata reset {name} (to write a stub)",
    }.get(progress.standing(submission, [exercise])[name].status, f"next  kata check {name}")


def file_of(submission: Submission, exercise: Exercise) -> str:
    source = submission.matches[exercise.name].source
    return (
        plain(str(submission.base / source.path)) if source else f"exercises/{exercise.file_name}"
    )


def _row(exercise: Exercise, entry: Entry, is_current: bool) -> str:
    word, colour = LABELS.get(entry.status, ("EDIT", "cyan"))
    remark = {
        "failed": f"{entry.score}/{POINTS} {plain(entry.mistake)}".strip(),
        "edited": "changed; not checked yet",
        "missing": f"no file; kata reset {exercise.name} writes a stub",
    }.get(entry.status, exercise.title)
    return (
        f"{'>' if is_current else ' '} {click.style(word, fg=colour)}  {exercise.name:<18} {remark}"
    )
