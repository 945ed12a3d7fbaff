"""A mock interview: code against the clock, then questions, feedback and a scorecard."""

import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

import click

from graders.course.catalog import POINTS, Exercise
from graders.practice.interview import open_questions
from graders.practice.interview.history import History, Round
from graders.practice.interview.task import Task
from graders.practice.terminal.interview import questions, review
from graders.practice.terminal.interview.coding import Coding
from graders.practice.workspace import Workspace


def run(workspace: Workspace, exercise: Exercise | None, minutes: float | None) -> int:
    """Hold a round on the exercise, or else the classic round, and return the exit status."""
    selection, history = workspace.selection, History(workspace)
    task = Task.of(exercise, selection) if exercise else Task.classic(selection)
    earlier = [other for other in history.rounds() if other.exercise == task.name]
    day, max_score = time.strftime("%Y-%m-%d"), POINTS * len(task.parts)
    this = Round(task.name, day, max_score=max_score, id=uuid4().hex)
    folder = _new_folder(workspace.root / "interviews", day)

    coding = Coding(task, folder, this, history)
    coding.run(60 * (minutes or task.usual_minutes))
    report = coding.grade_in_full()
    if exercise:
        questions.ask_follow_ups(exercise, this, history)
    else:
        questions.ask_open(open_questions.choose(earlier), this, history, folder)

    click.echo(review.feedback(report), nl=False)
    click.echo(review.scorecard(this, earlier, coding.statuses, coding.file))
    click.echo(review.what_to_revise(task, this, coding.statuses), nl=False)
    return int(not this.is_passed)


def _new_folder(parent: Path, day: str) -> Path:
    parent.mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):  # an earlier round's, or one in another terminal
            (folder := parent / f"{day}-{number}").mkdir()
            break
    return folder
