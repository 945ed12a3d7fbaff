"""Makes `pytest graders` grade exercises/."""

import pytest

from graders import catalog
from graders.engine.api import PRACTICE_SEED
from graders.engine.visiting import VisitingPlugin


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pca-kata")
    group.addoption("--submission", help="What to grade, in place of exercises/.")
    group.addoption("--track", default=catalog.DEFAULT_TRACK, help="A track's name, or all.")
    group.addoption("--seed", type=int, default=PRACTICE_SEED, help="Seed of the drawn inputs.")


def pytest_configure(config: pytest.Config) -> None:
    VisitingPlugin.register(config)
