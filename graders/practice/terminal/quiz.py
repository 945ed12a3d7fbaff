"""Asks the questions of a quiz as text, and reads the answers from the keyboard."""

from string import ascii_lowercase

import click

from graders.course.catalog import Exercise
from graders.course.scheduling import Schedule
from graders.practice import quiz
from graders.reports.text import paragraph

QUIT = "q"


def ask_some(
    exercises: list[Exercise], count: int | None, seed: int | None, schedule: Schedule
) -> list[tuple[str, bool]]:
    """Ask a round. Return each answered question's exercise, and whether the answer was right."""
    items, marks = quiz.choose(exercises, schedule, count, seed), []
    for number, item in enumerate(items, start=1):
        if (is_right := _ask(item, f"{number}/{len(items)}  ", schedule)) is None:
            break
        marks.append((item.exercise, is_right))
    return marks


def run(
    exercises: list[Exercise],
    count: int | None,
    seed: int | None,
    schedule: Schedule,
    step_format: str = "kata {action} {name}",
) -> None:
    """Ask a round, and then give the score and the lesson to read again."""
    marks = ask_some(exercises, count, seed, schedule)
    click.echo(f"\n{sum(is_right for _, is_right in marks)} of {len(marks)} right.")
    if missed := [name for name, is_right in marks if not is_right]:
        weakest = max(missed, key=missed.count)
        click.echo(f"next  {step_format.format(action='lesson', name=weakest)}")


def _ask(item: quiz.Item, label: str, schedule: Schedule) -> bool | None:
    """Ask until the answer can be read. Return whether it was right, or None to stop."""
    asked = item.asked
    choices = dict(zip(ascii_lowercase, asked.choices, strict=False))
    click.echo("\n" + click.style(paragraph(asked.text, label), bold=True))
    for letter, choice in choices.items():
        click.echo(paragraph(choice, f"  {letter}) "))
    while (typed := read(f"Your answer ({QUIT} quits): ")).lower() != QUIT:
        if choices and typed.lower() not in choices:
            click.echo(f"Answer with one of these letters: {', '.join(choices)}.")
            continue
        is_right, words = quiz.mark(item, choices.get(typed.lower(), typed), schedule)
        if choices and not is_right:
            words = f"No, it is {ascii_lowercase[asked.choices.index(asked.right)]}."
        click.secho(words, fg="green" if is_right else "red")
        if is_right is not None:
            click.echo(paragraph(asked.why, ""))
            return is_right
    return None


def read(prompt: str) -> str:
    """Read a line. Ctrl-C and the end of the input give QUIT."""
    try:
        return input(prompt).strip()  # a notebook replaces `input`
    except (EOFError, KeyboardInterrupt):
        return QUIT
