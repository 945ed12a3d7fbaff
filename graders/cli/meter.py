"""Progress on standard error: a bar in a terminal, and a few lines in a log."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Step = TypeVar("Step")
LINES_IN_A_LOG = 10


def metered(steps: Iterable[Step], total: int) -> Iterator[Step]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(steps, "Grading", total, console=Console(stderr=True), transient=True)
        return
    for done, step in enumerate(steps, start=1):
        if done == total or done % -(-total // LINES_IN_A_LOG) == 0:
            click.echo(f"{done}/{total} done", err=True)
        yield step
