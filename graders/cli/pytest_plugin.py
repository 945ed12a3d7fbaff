"""`pytest graders`: a test for each check, which reports what the engine found."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import pytest

from graders.common.errors import KataError
from graders.course import catalog
from graders.course.catalog import Exercise
from graders.course.rubric import rubric_of
from graders.grading.api import grade_submission
from graders.grading.from_a_path import isolation_for
from graders.grading.submission.finding import read_submission
from graders.grading.submission.several_students import refuse_a_class
from graders.grading.verdict.job import Job
from graders.reports import text
from graders.reports.record import Report
from graders.reports.saved_inputs import shorten_calls
from graders.runners.isolation import TRUSTING, Isolation


class PytestPlugin:
    def __init__(self, config: pytest.Config):
        self.config, self.catalog = config, catalog.load()
        path = Path(config.getoption("submission") or config.rootpath / "exercises")
        self.submission = read_submission(path, self.catalog)
        self.isolation = self._confine(path) if config.getoption("submission") else TRUSTING
        self.job = Job(self.catalog.select(config.getoption("track")), config.getoption("seed"))
        self.reports: dict[Exercise, Report] = {}

    def _confine(self, path: Path) -> Isolation:
        """Treat what may be someone else's work as `kata grade` does."""
        refuse_a_class(path, self.catalog)
        try:
            return isolation_for(path, "auto", self.catalog)
        except KataError as error:
            raise KataError(f"{error} That option is kata grade's, and not pytest's.") from None

    def report(self, exercise: Exercise) -> Report:
        if exercise not in self.reports:
            job = replace(self.job, exercises=[exercise])
            deep = self._search_deeply if self.config.getoption("deep") else None
            self.reports[exercise] = grade_submission(
                self.submission, job, self.isolation, deep=deep
            )
        return self.reports[exercise]

    def _search_deeply(self, run: Any, runner: Any) -> Any:
        from graders.grading.verdict import deep

        return deep.search(run, runner, self._tell)

    def _tell(self, name: str, done: int, total: int) -> None:
        if done % (total // 3) == 1:
            capture: Any = self.config.pluginmanager.get_plugin("capturemanager")
            with capture.global_and_fixture_disabled():
                click.echo(f"\n{name}: deep search, {done} of {total} inputs ", nl=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> Any:
        for exercise in self.catalog.exercises:
            if path == exercise.folder:
                return ExerciseFolder.from_parent(parent, path=path, exercise=exercise, plugin=self)
        return None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Leave out the other tracks, unless a path or -k asks for them."""
        asked = " ".join([*self.config.args, self.config.getoption("keyword")])
        ours = [item for item in items if isinstance(item, CheckItem)]
        wanted = [
            exercise
            for exercise in self.catalog.exercises
            if exercise in self.job.exercises or exercise.name in asked
        ]
        self.config.hook.pytest_deselected(
            items=[item for item in ours if item.exercise not in wanted]
        )
        items[:] = [item for item in items if not isinstance(item, CheckItem)]
        items += [item for exercise in wanted for item in ours if item.exercise == exercise]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if reports := list(self.reports.values()):
            report = replace(
                reports[0], exercises=[each.exercises[0] for each in reports], notes=[]
            )
            shorten_calls(report)
            terminalreporter.section("pca-kata")
            terminalreporter.write(click.unstyle(text.render(report)))


class ExerciseFolder(pytest.Directory):
    def __init__(self, exercise: Exercise, plugin: PytestPlugin, **node: Any):
        super().__init__(**node)
        self.exercise, self.plugin = exercise, plugin

    def collect(self) -> Iterator[pytest.Item]:
        for check in rubric_of(self.exercise).checks:
            yield CheckItem.from_parent(self, name=f"test_{check.name}", folder=self)


class CheckItem(pytest.Item):
    def __init__(self, folder: ExerciseFolder, **node: Any):
        super().__init__(**node)
        self.exercise, self.plugin = folder.exercise, folder.plugin
        self.add_marker("check")
        # A backstop behind the worker's own limit, for faults of ours.
        self.add_marker(pytest.mark.timeout(10 * self.plugin.job.options.timeout + 120))

    def runtest(self) -> None:
        is_first = self.exercise not in self.plugin.reports
        [result] = self.plugin.report(self.exercise).exercises
        if not result.checks:
            (pytest.fail if is_first else pytest.skip)(f"{result.name}: {result.message}")
        [check] = [check for check in result.checks if f"test_{check.name}" == self.name]
        if check.status == "failed" and not check.stretch:
            pytest.fail(f"{check.claim}: {check.message}")
        if check.status != "passed":
            pytest.skip(f"stretch: {check.claim}" if check.stretch else str(check.message))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return str(excinfo.value)  # never our source, whatever --tb or --full-trace ask for

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.exercise.name}: {self.name}"
