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


@pytest.mark.parametrize("decorator", [light_dataclass.dataclass, dataclasses.dataclass])
def test_it_takes_and_refuses_the_arguments_that_the_standard_one_does(decorator):
    @decorator
    class Point:
        x: int
        y: int = 2
        seen: list = field(default_factory=list, init=False)

        def __post_init__(self):
            self.seen.append(self.x + self.y)

    assert [point.seen for point in (Point(1), Point(1, 3), Point(y=4, x=1))] == [[3], [4], [5]]
    assert replace(Point(1), y=5).seen == [6]
    for values, named in [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})]:
        with pytest.raises(TypeError, match="argument"):
            Point(*values, **named)
