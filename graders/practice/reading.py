"""Lessons, hints and solutions, laid out for a terminal."""

import sys
import textwrap
from typing import Any

import click

from graders.catalog import Exercise
from graders.reports.text import WIDTH


def lesson(exercise: Exercise) -> str:
    if not sys.stdout.isatty():
        return exercise.lesson
    from rich.markdown import Markdown

    return _rendered(Markdown(exercise.lesson, code_theme="ansi_dark"))


def solution(exercise: Exercise) -> str:
    if not sys.stdout.isatty():
        return exercise.solution
    from rich.syntax import Syntax

    return _rendered(Syntax(exercise.solution, "python", theme="ansi_dark", word_wrap=True), None)


def hints(exercise: Exercise, count: int) -> list[str]:
    total = len(exercise.hints)
    return [
        textwrap.fill(
            hint, WIDTH - 1, initial_indent=f"hint {number}/{total}  ", subsequent_indent=" " * 10
        )
        for number, hint in enumerate(exercise.hints[:count], start=1)
    ]


def page(text: str) -> None:
    """Through a pager, if someone is there to press its keys."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        click.echo_via_pager(text)
    else:
        click.echo(text, nl=False)


def _rendered(renderable: Any, most_width: int | None = WIDTH) -> str:
    from rich.console import Console

    console = Console()
    with console.capture() as capture:
        console.print(renderable, width=most_width)
    return capture.get()
