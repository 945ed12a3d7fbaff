"""Runs the checks under a pytest that neither the environment nor a submission can configure."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pytest

from graders.engine import rubric
from graders.engine.grading import Grading
from graders.engine.plugin import GradingPlugin
from graders.errors import GraderError

# Built-in plugins that a grading has no use for. Each costs time on every run.
UNUSED = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan stepwise subtests terminal terminalprogress
    threadexception tmpdir unittest unraisableexception warnings
""".split()  # noqa: SIM905
_ONE_AT_A_TIME = threading.Lock()


def run_checks(grading: Grading, names: Sequence[str]) -> None:
    for name in names:
        rubric.checks_of(name)  # a broken installation raises here, with its cause
    here, plugin = Path(__file__).parent, GradingPlugin(grading)
    arguments = [
        *("-c", str(here / "grading.ini"), f"--rootdir={here.parent / 'checks'}", "--noconftest"),
        *("--disable-plugin-autoload", "-p", "pytest_timeout", "--import-mode=importlib"),
        *(word for name in UNUSED for word in ("-p", f"no:{name}")),
        *("--pyargs", *map(rubric.checks_module, names)),
    ]
    with _ONE_AT_A_TIME, _without_pytest_variables():
        status = pytest.main(arguments, plugins=[plugin])
    if plugin.interrupt:
        raise plugin.interrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise GraderError(f"pytest ended with {status!r}.")


@contextmanager
def _without_pytest_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
