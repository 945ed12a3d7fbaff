"""An exercise as data alone: its inputs and their answers, for a handout or a site."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import Case, Problem, Role
from graders.authoring.arguments import NumpyFunction
from graders.authoring.derived import NamedArguments
from graders.authoring.numerics.measures import Generator
from graders.authoring.problem import Seeded
from graders.common.errors import KataError
from graders.common.versioned import OtherVersionError, read_versioned, with_version
from graders.runners.protocol import Stream

FORMAT_VERSION = 1
MAX_ROUNDED = 6
LEFT_OUT = (Role.STRETCH, Role.MEMORY)
MEMBERS = (
    *("function", "results", "returns_dict", "keywords", "sign_free", "sign_groups"),
    *("caveat", "has_further_checks", "cases", "rounded"),
)
CONTAINERS: dict[str, Any] = {"stream": Stream, "tuple": tuple, "list": list}


@dataclass(frozen=True, eq=False)
class Recorded(NamedArguments):
    answer: list[Any]
    allowed: dict[str, float]
    allowed_by_entry: dict[str, Any]
    """For the results whose entries have tolerances of their own."""

    cases: ClassVar[list[dict[str, Any]]]
    rounded: ClassVar[list[dict[str, Any]]]
    """Small inputs of few digits, which only serve to show a failure."""
    domain = None
    draws = 0

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        for recorded in cls.cases:
            case = Case(cls._of(recorded), role=Role[recorded["role"]])
            yield case.as_large() if recorded.get("is_large") else case

    @classmethod
    def _of(cls, case: dict[str, Any]) -> Self:
        values = {name: _decoded(value) for name, value in case["arguments"].items()}
        by_entry = {
            name: _decoded(value) for name, value in case.get("entry_tolerances", {}).items()
        }
        return cls(values, [*map(_decoded, case["answer"])], case["tolerances"], by_entry)

    def simpler(self, others: list[Problem]) -> Iterator[Self]:
        return map(self._of, self.rounded)

    def solve(self) -> tuple[Any, ...]:
        return tuple(self.answer)

    @cached_property
    def tolerances(self) -> dict[str, float]:
        return self.allowed

    @cached_property
    def entry_tolerances(self) -> dict[str, Any]:
        return self.allowed | self.allowed_by_entry

    def with_arguments(self, /, **changes: Any) -> Self:
        raise ValueError("only the recorded inputs have answers")


def write(
    stub: str,
    cases: dict[type[Problem], list[Case]],
    caveats: list[str],
    *,
    has_further_checks: bool,
) -> str:
    """Return the text of a recording. `caveats` holds a sentence, or none, for each problem."""
    functions = [
        {
            "function": problem.function,
            "caveat": caveat,
            "has_further_checks": has_further_checks,
            "returns_dict": problem.returns_dict,
            "keywords": problem.keywords,
            "results": problem.results,
            "sign_free": problem.sign_free,
            "sign_groups": problem.sign_groups,
            "cases": [_case(case) for case in own if case.is_large or case.role not in LEFT_OUT],
            "rounded": [_case(Case(given)) for given in _rounded([case.given for case in own])],
        }
        for (problem, own), caveat in zip(cases.items(), caveats, strict=True)
    ]
    return json.dumps(with_version({"stub": stub, "functions": functions}, FORMAT_VERSION))


def read(text: bytes) -> list[type[Recorded]]:
    try:
        document = read_versioned(text, FORMAT_VERSION)
    except OtherVersionError:
        raise KataError("This handout needs a newer pca-kata.") from None
    return [
        type("Recorded", (Recorded,), members | {"results": tuple(members["results"])})
        for members in map(_known_members, document["functions"])
    ]


def _known_members(function: dict[str, Any]) -> dict[str, Any]:
    return {key: function[key] for key in MEMBERS if key in function}


def _rounded(problems: list[Problem]) -> Iterator[Problem]:
    def length(problem: Problem) -> int:
        return len(json.dumps([*map(_encoded, problem.arguments.values())]))

    for problem in sorted(problems, key=length)[:MAX_ROUNDED]:
        while simpler := min(problem.simpler(problems), key=length, default=None):
            problem = simpler
            yield problem


def _case(case: Case) -> dict[str, Any]:
    given = case.given
    return {
        "arguments": {name: _encoded(value) for name, value in given.arguments.items()},
        "answer": [_encoded(value) for value in given.expected.values()],
        "tolerances": given.tolerances,
        "entry_tolerances": {
            name: _encoded(tolerance)
            for name, tolerance in given.entry_tolerances.items()
            if isinstance(tolerance, np.ndarray)
        },
        "role": case.role.name,
        "is_large": case.is_large,
    }


def _encoded(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic | complex):
        array = np.asarray(value)
        parts = [array.real, array.imag] if array.dtype.kind == "c" else [array]
        numbers = [part.ravel().tolist() for part in parts]
        dtype = array.dtype.str if array.dtype.kind == "U" else array.dtype.name
        encoded = {"dtype": dtype, "shape": array.shape, "numbers": numbers}
        return encoded if isinstance(value, np.ndarray) else encoded | {"is_scalar": True}
    if isinstance(value, Seeded):
        return {"seed": value.seed}
    if isinstance(value, NumpyFunction):
        return {"numpy": value.name}
    for name, container in CONTAINERS.items():
        if isinstance(value, container):
            return {name: [*map(_encoded, value)]}
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError(f"An argument of type {type(value).__name__} cannot go into a handout.")


def _decoded(value: Any) -> Any:
    match value:
        case {"dtype": dtype, "shape": shape, "numbers": [real, *imaginary]}:
            numbers = np.array(real) + 1j * np.array(imaginary[0]) if imaginary else real
            array = np.array(numbers, dtype).reshape(shape)
            return array[()] if value.get("is_scalar") else array
        case {"seed": seed}:
            return Seeded(seed)
        case {"numpy": name}:
            return NumpyFunction(name)
        case dict():
            [(name, items)] = value.items()
            return CONTAINERS[name](map(_decoded, items))
    return value
