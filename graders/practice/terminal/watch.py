"""Regrades on every save, and moves on when an exercise passes."""

import sys

import click

from graders.common import posix
from graders.common.errors import KataError
from graders.common.plain import plain
from graders.course.catalog import Exercise
from graders.grading.api import prepare
from graders.grading.submission.finding import Submission
from graders.practice.hints import NO_HINTS
from graders.practice.progress import Progress
from graders.practice.terminal import board, lesson, reading
from graders.practice.terminal.saves import Saves
from graders.practice.workspace import Workspace
from graders.reports import text
from graders.reports.record import ExerciseResult, Options, Report
from graders.reports.saved_inputs import shorten_calls
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner

KEYS = "h hint   l lesson   n next   q quit"
NEW_TO_IT = (
    "Its docstring describes the task. Put your code in place of\n`raise "
    "NotImplementedError`. To read the lesson first, press l."
)


class Quit(KeyboardInterrupt):
    """The learner pressed q. As an interrupt, it passes through a grading and stops its worker."""


class Superseded(KeyboardInterrupt):
    """A later save has made the grading that is under way pointless."""


class Watch:
    def __init__(self, workspace: Workspace, current: Exercise | None):
        self.workspace, self.current, self.progress = workspace, current, Progress(workspace)
        self.submission = Submission(workspace.catalog)
        self.result: ExerciseResult | None = None
        self.screen = ""
        self._saves = Saves(workspace.exercises)
        self._runner = SubprocessRunner(TRUSTING, Options.memory)
        self._runner.while_waiting = self.while_slow
        self._is_behind = True
        """Whether the screen lacks a verdict on the files as they are."""
        self._has_spoken = False
        self._prepared: set[Exercise] = set()

    def run(self) -> None:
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
            if self._saves.wait() or self._is_behind:
                self.on_save()
            elif key := posix.pressed_key().lower():
                self.on_key(key)
            else:
                self.get_ready()
        except Superseded:
            self._is_behind = True

    def while_slow(self) -> None:
        """Listen for a save or for q during a slow grading, so that an endless loop can be left."""
        if not self._has_spoken:
            self._has_spoken = True
            click.echo("checking...")
        elif self.result is None and posix.pressed_key().lower() == "q":
            raise Quit
        if self._saves.wait():
            raise Superseded

    def on_save(self) -> None:
        was_behind, self._is_behind = self._is_behind, False
        try:
            before, self.submission = self.submission, self.workspace.read()
        except (KataError, OSError) as error:
            self.submission = Submission(self.workspace.catalog)
            self.show(plain(str(error)))
            return
        if not was_behind and before.files_hash == self.submission.files_hash:
            return
        if before.sources or self.screen:
            self.current = self._edited(before) or self.current
        self.current = self.current or self.progress.next_exercise(self.submission)
        self.check()

    def _edited(self, before: Submission) -> Exercise | None:
        """Return the exercise whose file the learner has just changed, if any."""
        exercises = [*filter(None, [self.current]), *self.workspace.catalog.exercises]
        old, new = before.matches, self.submission.matches
        changed = [
            one for one in exercises if new[one.name].source not in (None, old[one.name].source)
        ]
        # When a whole folder comes back, many files are new, and only unchecked work matters.
        standing = self.progress.standing(self.submission, changed)
        unchecked = [one for one in changed if standing[one.name].status == "edited"]
        return next(iter(unchecked + [one for one in changed if old[one.name].source]), None)

    def on_key(self, key: str) -> None:
        if key == "q":
            raise Quit
        if key == "n":
            self.current = self.progress.skip(self.submission, self.current)
            self.check()
        elif key == "h" and self.current and not self.workspace.selection.allows_hints:
            click.echo(NO_HINTS)
        elif key == "h" and self.current:
            hints, following = self.progress.take_hint(self.submission, self.current, self.result)
            shown = [hint for hint in hints if not hint.label.startswith("hint")] or hints[-1:]
            click.echo(reading.hints(shown, self.result))
            click.echo(f"Press h for {following}." if following else "")
        elif key == "l" and self.current:
            reading.page(lesson.whole(self.current))
            self.show(self.screen)

    def check(self) -> None:
        """Grade the current exercise, and go on to the next for as long as they pass."""
        lines: list[str] = []

        def show_verdict(report: Report) -> None:
            [self.result], self._has_spoken = report.exercises, True
            if self.result.status == "failed":
                self.show(*lines, text.verdicts(report))

        while current := self.current:
            self.result, self._has_spoken = None, False
            job = self.progress.job(current)
            report = self.progress.check(self.submission, job, self._runner, show_verdict)
            [result] = report.exercises
            if result.status == "not_started":
                file = board.file_of(self.submission, current)
                self.show(
                    *lines, text.summary(result), "", f"Fill in {file} and save it.", NEW_TO_IT
                )
                return
            if result.status != "passed":
                shorten_calls(report)
                self.show(*lines, text.render(report).rstrip())
                return
            lines += [text.summary(result)]
            lines += filter(None, [board.milestone(self.progress, self.submission, current)])
            self.current = self.progress.next_exercise(self.submission)
        self.show(*lines, board.next_step(None, self.progress, self.submission))

    def show(self, *blocks: str) -> None:
        self.screen = "\n".join(blocks)
        if sys.stdout.isatty():
            click.clear()
        title = f"watching {self.current.name if self.current else 'exercises/'}"
        click.echo(f"{self.screen}\n{click.style(f'{title:<43} {KEYS}', reverse=True)}")

    def get_ready(self) -> None:
        """While the learner types, do whatever the next verdict will not need their code for."""
        self._runner.unload()
        self._runner.start()
        if self.current and self.current not in self._prepared:
            self._prepared.add(self.current)
            prepare(self.progress.job(self.current))
