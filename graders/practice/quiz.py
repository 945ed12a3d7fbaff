"""The interviewer's follow-up questions."""

import random
import textwrap
from collections.abc import Sequence

import click

from graders.catalog import Exercise, Question
from graders.reports.text import WIDTH

QUIT = "q"


def run(exercises: Sequence[Exercise], count: int | None, seed: int | None) -> None:
    rng = random.Random(seed)
    pool = [(exercise, question) for exercise in exercises for question in exercise.questions]
    chosen = rng.sample(pool, min(count or len(pool), len(pool)))
    marks: list[tuple[Exercise, bool]] = []
    for number, (exercise, question) in enumerate(chosen, start=1):
        is_right = _ask(question, f"{number}/{len(chosen)}  ", rng)
        if is_right is None:
            break
        marks.append((exercise, is_right))
    click.echo(f"\n{sum(is_right for _, is_right in marks)} of {len(marks)} right.")
    if missed := [exercise.name for exercise, is_right in marks if not is_right]:
        click.echo(f"next  kata lesson {max(missed, key=missed.count)}")


def _ask(question: Question, label: str, rng: random.Random) -> bool | None:
    """Whether the answer was right, or None to stop."""
    shuffled = rng.sample([question.right, *question.wrong], 1 + len(question.wrong))
    choices = {chr(ord("a") + index): choice for index, choice in enumerate(shuffled)}
    click.echo("\n" + click.style(_wrapped(question.ask, label), bold=True))
    for letter, choice in choices.items():
        click.echo(_wrapped(choice, f"  {letter}) "))
    try:
        letters = click.Choice([*choices, QUIT], case_sensitive=False)
        answer = click.prompt(f"Your answer ({QUIT} quits)", type=letters)
    except click.Abort:
        return None
    if answer == QUIT:
        return None
    right = next(letter for letter, choice in choices.items() if choice == question.right)
    verdict = ("Right.", "green") if answer == right else (f"No, it is {right}.", "red")
    click.echo(f"{click.style(*verdict)}\n{_wrapped(question.why, '')}")
    return bool(answer == right)


def _wrapped(text: str, head: str) -> str:
    return textwrap.fill(text, WIDTH - 1, initial_indent=head, subsequent_indent=" " * len(head))
