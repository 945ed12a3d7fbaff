"""The timed half of a round: it shows the task, keeps the clock and grades each save."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from graders.common import posix
from graders.practice.interview.history import History, Round
from graders.practice.interview.task import Task, statement, without_help
from graders.practice.terminal.saves import Saves
from graders.reports import text
from graders.reports.record import Options, Report
from graders.reports.saved_inputs import shorten_calls
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner

TASK_FILE = "task.txt"


class TimeIsUp(KeyboardInterrupt):
    """The clock has run out. As an interrupt, it passes through a grading."""


class Coding:
    def __init__(self, task: Task, folder: Path, this: Round, history: History):
        self.file = folder / task.file_name
        self.file.touch()
        (folder / TASK_FILE).write_text("\n".join(map(statement, task.parts)), encoding="utf-8")
        self._task, self._round, self._history = task, this, history
        self._started, self._limit, self._clock = time.monotonic(), 0.0, ""
        self._parts_shown = 0
        self._code = b""
        """What the last attempt held."""
        self._report: Report | None = None
        self.statuses: dict[str, str] = {}
        """By part, its last status. A pass stays, since the last save may be half typed."""

    def run(self, seconds: float) -> None:
        """Grade each save until all parts pass, the time is up, or the learner stops."""
        self._limit, saves = seconds, Saves(self.file.parent)
        runner = SubprocessRunner(TRUSTING, Options.memory)
        runner.while_waiting = self._tick
        with suppress(KeyboardInterrupt), posix.single_keys():
            self._introduce()
            runner.start()
            while not self._round.is_passed:
                self._tick()
                if saves.wait() and self._take_attempt():
                    self._show(self._grade(runner, locate=False))
        runner.stop()
        self._clear_clock()
        self._history.record(self._round)

    def grade_in_full(self) -> Report | None:
        """Grade the file as it was left, so that a save in the last second counts too.

        Return None if it is blank, or if the learner will not wait.
        """
        if self._round.is_passed:
            return self._report
        self._take_attempt()
        if not self._code:
            return None
        try:
            click.echo("Checking your code once more, for the feedback. Ctrl-C skips this.")
            return self._grade(None, locate=True)
        except KeyboardInterrupt:
            return None

    def _introduce(self) -> None:
        names = [part.name for part in self._task.parts]
        keys = "Press q to stop."
        if len(names) > 1:
            plan = f"You write {', '.join(names[:-1])} and {names[-1]} in one blank file."
            click.secho("The classic round", bold=True)
            click.echo(text.paragraph(f"{plan} Then you answer some open questions.", "") + "\n")
            keys = "Press n to see the next part, or q to stop coding."
        self._show_next_part()
        rules = f"You have {as_minutes(self._limit)} and no hints. Each save is graded. {keys}"
        click.echo(f"Write it in {self.file}")
        click.echo(text.paragraph(f"{rules} The whole task is in {TASK_FILE}, beside it.", ""))
        click.echo()

    def _show_next_part(self) -> None:
        parts = self._task.parts
        if self._parts_shown == len(parts):
            return
        part, self._parts_shown = parts[self._parts_shown], self._parts_shown + 1
        self._clear_clock()
        if len(parts) > 1:
            click.secho(f"Part {self._parts_shown} of {len(parts)}: {part.title}\n", bold=True)
        click.echo(statement(part))

    def _tick(self) -> None:
        self._round.seconds = min(time.monotonic() - self._started, self._limit)
        if self._round.seconds >= self._limit:
            self._clear_clock()
            click.echo("Time is up.")
            raise TimeIsUp
        if (key := posix.pressed_key().lower()) == "q":
            raise KeyboardInterrupt
        if key == "n":
            self._show_next_part()
        clock = f"{as_minutes(self._limit - self._round.seconds)} left"
        if clock != self._clock and sys.stdout.isatty():
            self._clock = clock
            click.echo("\r" + click.style(f" {clock} ", reverse=True), nl=False)

    def _clear_clock(self) -> None:
        if self._clock:
            self._clock = ""
            click.echo("\r" + " " * 20 + "\r", nl=False)

    def _take_attempt(self) -> bool:
        """Read the file, and return whether it holds a new attempt."""
        with suppress(OSError):  # an editor may be replacing it
            if (code := self.file.read_bytes()).strip() and code != self._code:
                self._code = code
                self._round.attempts += 1
                self._history.record(self._round)  # the terminal may be closed at any moment
                return True
        return False

    def _grade(self, runner: SubprocessRunner | None, *, locate: bool) -> Report:
        self._report = report = self._task.grade(self._code, runner, locate=locate)
        self._round.score = max(self._round.score, report.score)
        for result in report.exercises:
            if self.statuses.get(result.name) != "passed":
                self.statuses[result.name] = result.status
        self._history.record(self._round)
        shorten_calls(report)
        return report

    def _show(self, report: Report) -> None:
        self._clear_clock()
        bare = without_help(report)
        click.echo(f"Attempt {self._round.attempts}, at {as_minutes(self._round.seconds)}")
        click.echo(text.verdicts(bare) + text.failures(bare, 1))
        for number, result in enumerate(report.exercises[:-1], start=1):
            is_next_open = report.exercises[number].status != "passed"
            if result.status == "passed" and number >= self._parts_shown and is_next_open:
                self._parts_shown = number
                self._show_next_part()
                break


def as_minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
