import dataclasses
from dataclasses import field, replace

import pytest

from graders.common import light_dataclass


def behaviour(decorator):
    @decorator
    class Point:
        x: int
        label: str = field(default="", compare=False)
        cache: tuple = field(default_factory=tuple, repr=False)

    one = Point(1, "a")
    others = [Point(1, "b"), replace(one, x=2), replace(one, cache=(1,)), (1, ())]
    distinct = Point.__hash__ and len({one, *others})
    return repr(one), [one == other for other in others], distinct


@pytest.mark.parametrize("options", [{}, {"frozen": True}, {"frozen": True, "eq": False}])
def test_it_shows_compares_and_hashes_as_the_standard_one_does(options):
    light, standard = light_dataclass.dataclass(**options), dataclasses.dataclass(**options)
    assert behaviour(light) == behaviour(standard)
