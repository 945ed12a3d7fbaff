"""The pytest plugin. It feeds each check its recorded calls, and keeps our source hidden."""

from collections.abc import Generator
from typing import Any

import pytest

from graders.engine import rubric, scoring
from graders.engine.examination import Examination
from graders.engine.grading import Grading
from graders.engine.rubric import Check
from graders.engine.unexamined import fault_of_ours
from graders.problems.call import Call


class GradingPlugin:
    def __init__(self, grading: Grading):
        self.grading = grading
        self.interrupt: KeyboardInterrupt | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "check: one claim about a learner's recorded calls")

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # A backstop behind the worker's own deadline, for faults of ours.
        backstop = pytest.mark.timeout(2 * self.grading.options.timeout + 120)
        for item in items:
            if exercise_of(item):
                item.add_marker(backstop)

    @pytest.fixture
    def calls(self, request: pytest.FixtureRequest) -> list[Call[Any]]:
        examination, check = self._look_up(request.node)
        if examination.error:
            pytest.skip("the grader has failed")
        return examination.calls_for(check)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if not exercise_of(pyfuncitem):
            return None
        examination, check = self._look_up(pyfuncitem)
        calls: Any = pyfuncitem.funcargs["calls"]
        examination.outcomes[check.name] = check.mismatch(calls)
        result = scoring.check_result(examination, check)
        if result.status == "failed" and not check.stretch:
            pytest.fail(f"{check.claim}: {result.message}", pytrace=False)
        if result.status != "passed":
            pytest.skip(f"stretch: {check.claim}" if check.stretch else str(result.message))
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if exercise_of(item) and report.failed and call.excinfo:
            error, name = call.excinfo.value, exercise_of(item)
            # Plain text, whatever --tb or --full-trace ask for.
            if isinstance(error, pytest.fail.Exception) and not error.pytrace:
                report.longrepr = str(error)
            else:
                self.grading.examination(name).error = error
                report.longrepr = fault_of_ours(name, error).message
        return report

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # pytest's own Interrupted, for an error in collection, is not the user's.
        if (
            isinstance(excinfo.value, KeyboardInterrupt)
            and excinfo.type is not pytest.Session.Interrupted
        ):
            self.interrupt = excinfo.value

    def _look_up(self, item: pytest.Item) -> tuple[Examination, Check]:
        name = exercise_of(item)
        return self.grading.examination(name), rubric.checks_of(name)[item.name]


def exercise_of(item: pytest.Item) -> str:
    """The exercise that a test grades, or nothing if it is some other test."""
    return item.path.stem.removeprefix("test_") if item.get_closest_marker("check") else ""
