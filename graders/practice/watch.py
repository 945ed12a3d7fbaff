"""Regrades on every save, and moves on when an exercise passes."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

import click
import watchfiles

from graders import catalog, posix
from graders.api import grade_submission
from graders.catalog import Exercise
from graders.engine.job import Job
from graders.errors import KataError
from graders.practice import board, reading
from graders.practice.progress import Progress
from graders.practice.workspace import Workspace
from graders.reports import saving, text
from graders.reports.plain import plain
from graders.reports.record import Options
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner
from graders.submission.finding import Submission, read_submission

KEYS = "h hint   l lesson   n next   q quit"
NEW_TO_IT = "Its docstrings say what is wanted. If the idea is new, press l for the lesson."
SETTLE_MS = 5
"""How long the folder must be quiet before a save counts as done."""
KEY_POLL_MS = 50


class Quit(KeyboardInterrupt):
    """These two are interrupts so that they pass through a grading, and stop its worker."""


class Superseded(KeyboardInterrupt):
    pass


@dataclass
class Watch:
    workspace: Workspace
    current: Exercise | None
    submission: Submission = field(init=False)
    screen: str = ""
    _saves: Iterator[object] = field(init=False)
    _is_behind: bool = True
    """Whether the screen lacks a verdict on the files as they are."""
    _said_slow: bool = False
    _runner: SubprocessRunner = field(
        default_factory=lambda: SubprocessRunner(TRUSTING, Options.memory)
    )
    _warmed: set[str] = field(default_factory=set)

    @property
    def progress(self) -> Progress:
        return Progress(self.workspace)

    def run(self) -> None:
        self.submission = Submission(self.workspace.catalog)
        self._runner.while_waiting = self.while_slow
        # The folder is watched, not the file: an atomic save replaces the file.
        self._saves = watchfiles.watch(
            self.workspace.exercises,
            step=SETTLE_MS,
            rust_timeout=KEY_POLL_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        try:
            with posix.single_keys():
                while True:
                    self.step()
        except Quit:
            return
        finally:
            self._runner.stop()

    def step(self) -> None:
        try:
            if next(self._saves) or self._is_behind:
                self.on_save()
            elif key := posix.pressed_key().lower():
                self.on_key(key)
            else:
                self.get_ready()
        except Superseded:
            self._is_behind = True

    def while_slow(self) -> None:
        """An endless loop must not keep the learner from saving its fix, or from leaving."""
        if not self._said_slow:
            self._said_slow = True
            click.echo("checking...")
        if posix.pressed_key().lower() == "q":
            raise Quit
        if next(self._saves):
            raise Superseded

    def on_save(self) -> None:
        was_behind, self._is_behind = self._is_behind, False
        try:
            before, self.submission = self.submission, self.workspace.read()
        except KataError as error:
            self.submission = Submission(self.workspace.catalog)
            self.show(plain(str(error)))
            return
        if not was_behind and before.files_hash == self.submission.files_hash:
            return
        if before.sources:
            self.current = self._edited(before) or self.current
        self.current = self.current or self.progress.next_after(self.submission)
        self.check()

    def _edited(self, before: Submission) -> Exercise | None:
        """Follow the learner to whichever exercise they are working on."""
        exercises = [*filter(None, [self.current]), *self.workspace.catalog.exercises]
        old, new = before.matches, self.submission.matches
        edited = (it for it in exercises if new[it.name].source not in (None, old[it.name].source))
        return next(edited, None)

    def on_key(self, key: str) -> None:
        if key == "q":
            raise Quit
        if key == "n":
            self.current = self.progress.next_after(self.submission, self.current)
            self.check()
        elif key == "h" and self.current:
            count = self.progress.take_hint(self.current)
            click.echo(reading.hints(self.current, count)[-1])
        elif key == "l" and self.current:
            reading.page(reading.lesson(self.current))
            self.show(self.screen)

    def check(self) -> None:
        """Grade the current exercise, and go on to the next for as long as they pass."""
        passed: dict[str, str] = {}
        # A workspace that cannot store progress would offer what has just passed again.
        while self.current and self.current.name not in passed:
            self._said_slow = False
            report = self.progress.check(self.submission, Job([self.current]), self._runner)
            [result] = report.exercises
            if result.status == "not_started":
                file = board.file_of(self.submission, self.current)
                self.show(
                    *passed.values(),
                    text.summary(result),
                    "",
                    f"Fill in {file} and save it.",
                    NEW_TO_IT,
                )
                return
            saving.shorten_calls(report)
            if result.status != "passed":
                self.show(*passed.values(), text.render(report).rstrip())
                return
            passed[result.name] = text.summary(result)
            self.current = self.progress.next_after(self.submission, self.current)
        self.show(*passed.values(), board.ALL_DONE)

    def show(self, *blocks: str) -> None:
        self.screen = "\n".join(blocks)
        if sys.stdout.isatty():
            click.clear()
        title = f"watching {self.current.name if self.current else 'exercises/'}"
        click.echo(f"{self.screen}\n{click.style(f'{title:<43} {KEYS}', reverse=True)}")

    def get_ready(self) -> None:
        """While the learner types, do whatever the next verdict will not need their code for."""
        if self.current and self.current.name not in self._warmed:
            self._warmed.add(self.current.name)
            solved = read_submission(
                catalog.SOLUTIONS / self.current.file_name, self.workspace.catalog
            )
            grade_submission(solved, Job([self.current]))
        self._runner.unload()
        self._runner.start()
