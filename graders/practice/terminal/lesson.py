"""Shows a lesson in a terminal, and stops at each of its questions for an answer."""

import shutil
import sys
import textwrap

import click

from graders.common.plain import plain
from graders.course import lessons, questions
from graders.course.catalog import Exercise
from graders.course.questions import Prediction
from graders.course.scheduling import Schedule
from graders.practice import quiz
from graders.practice.terminal import reading
from graders.practice.terminal.quiz import QUIT, read
from graders.reports import text

LINES_FOR_A_QUESTION = 5


class _Quit(Exception):
    """The learner has asked to stop reading."""


def whole(exercise: Exercise) -> str:
    """Return the lesson in one piece, with the answers to its questions at the end."""
    return reading.markdown(plain(lessons.for_a_terminal(exercise)) + _next_step(exercise))


def cheatsheet() -> str:
    return reading.markdown(lessons.with_unicode_math(lessons.cheatsheet()))


def show(exercise: Exercise, schedule: Schedule) -> None:
    """Show the lesson. If someone is there to type, ask its questions and schedule them."""
    if not (questions.predictions_of(exercise) and sys.stdin.isatty() and sys.stdout.isatty()):
        reading.page(whole(exercise))
        return
    try:
        for part in [*lessons.terminal_parts(exercise), _next_step(exercise)]:
            if isinstance(part, str):
                _show_by_screens(part)
            else:
                _ask(exercise, part, schedule)
    except _Quit:
        click.echo()


def _next_step(exercise: Exercise) -> str:
    demo = (
        f" After it passes, `kata demo {exercise.demo}` draws a picture with your code."
        if exercise.demo
        else ""
    )
    name = exercise.name
    step = (
        f"Next, fill in `exercises/{exercise.file_name}`. Try your code with `kata run "
        f"{name}`, and test it with `kata check {name}`.{demo}"
    )
    return f"\n{textwrap.fill(step, text.WIDTH - 2)}\n"


def _show_by_screens(source: str) -> None:
    """Pause after each screenful. A pager would hide the text when the question comes."""
    lines = ["", *reading.markdown(source).splitlines()]
    height = max(shutil.get_terminal_size().lines - LINES_FOR_A_QUESTION, 10)
    for start in range(0, len(lines), height):
        if start:
            _pause()
        click.echo("\n".join(lines[start : start + height]))


def _ask(exercise: Exercise, prediction: Prediction, schedule: Schedule) -> None:
    key = questions.key_of(exercise, prediction)
    item = quiz.Item(key, exercise.name, questions.as_asked(prediction))
    click.secho("\n" + text.paragraph(f"Predict. {prediction.ask}", ""), bold=True)
    while typed := _read(f"Your answer (Enter shows it, {QUIT} quits): "):
        is_right, words = quiz.mark(item, typed, schedule)
        click.secho("Not quite." if is_right is False else words, fg="green" if is_right else "red")
        if is_right is not None:
            break
    click.echo(reading.markdown(lessons.answer_to(prediction)), nl=False)
    _pause()


def _pause() -> None:
    _read(f"Press Enter to continue ({QUIT} quits): ")
    click.echo("\x1b[1A\x1b[2K", nl=False)  # takes the prompt out of the text again


def _read(prompt: str) -> str:
    if (typed := read(prompt)).lower() == QUIT:
        raise _Quit
    return typed
