"""`pytest graders`: the same plugin, visiting a pytest run that someone else started."""

from pathlib import Path

import click
import pytest

from graders import catalog
from graders.engine.api import Job
from graders.engine.grading import Grading
from graders.engine.plugin import GradingPlugin, exercise_of
from graders.engine.unexamined import unexamined
from graders.errors import KataError
from graders.reports import saving, text
from graders.submission.finding import read_submission

UNEXAMINED = pytest.StashKey[str]()


class VisitingPlugin:
    """Adds what a command would: choosing exercises, the failure screens, and the worker's end."""

    def __init__(self, config: pytest.Config):
        path = Path(config.getoption("submission") or config.rootpath / "exercises")
        self.job = Job(catalog.exercises(config.getoption("track")), config.getoption("seed"))
        submission = read_submission(path)
        self.grading = Grading(submission, self.job.runner(), self.job.seed, self.job.options)
        self.names: list[str] = []
        config.add_cleanup(self.grading.runner.stop)

    @classmethod
    def register(cls, config: pytest.Config) -> None:
        try:
            plugin = cls(config)
        except KataError as error:
            raise pytest.UsageError(str(error)) from None
        config.pluginmanager.register(GradingPlugin(plugin.grading))
        config.pluginmanager.register(plugin)

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Other tracks are left out, unless a file or -k asks for them."""
        asked = " ".join([*config.args, config.getoption("keyword")])
        wanted = {"", *(exercise.name for exercise in self.job.exercises)}
        left_out = [
            item
            for item in items
            if (name := exercise_of(item)) not in wanted and name not in asked
        ]
        config.hook.pytest_deselected(items=left_out)
        order = ["", *(exercise.name for exercise in catalog.exercises())]
        items[:] = [item for item in items if item not in left_out]
        items.sort(key=lambda item: order.index(exercise_of(item)))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if not (name := exercise_of(item)):
            return
        is_first = name not in self.names
        self.names += [name] * is_first
        if result := unexamined(self.grading.submission, catalog.find(name)):
            item.fixturenames.remove("calls")  # type: ignore[attr-defined]
            item.stash[UNEXAMINED] = f"{name}: {result.message}"
            if not is_first:
                pytest.skip(item.stash[UNEXAMINED])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if UNEXAMINED in item.stash:
            pytest.fail(item.stash[UNEXAMINED], pytrace=False)

    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter, exitstatus: int
    ) -> None:
        if not self.names or exitstatus == pytest.ExitCode.INTERRUPTED:
            return
        submission = self.grading.submission
        results = [
            unexamined(submission, catalog.find(name)) or self.grading.result(name)
            for name in self.names
        ]
        report = self.job.report(results)
        saving.save_inputs(report)
        terminalreporter.section("pca-kata")
        terminalreporter.write(click.unstyle(text.render(report)))
