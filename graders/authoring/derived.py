"""A whole problem from two functions: a solution, and a generator of inputs."""

import copy
import inspect
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from graders.authoring import simplifying
from graders.authoring.arguments import EdgeCase, as_received, keyword_only, named
from graders.authoring.numerics.measures import Array, Generator, norm
from graders.authoring.numerics.tables import Role
from graders.authoring.problem import Case, Problem, traits_of_shape
from graders.common.errors import KataError

MAX_INPUTS = 2000
"""A generator that yields this many is taken to be endless."""
ENDLESS_INPUTS = 300
"""How many inputs count from one run of an endless generator."""
DRAWS = 3
HARD_TOLERANCE = 1e-7

Inputs = Callable[[Generator], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class NamedArguments(Problem):
    """A problem whose arguments are known only when it is loaded."""

    by_name: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if hasattr(type(self), name):  # a property has raised AttributeError, which must be seen
            return object.__getattribute__(self, name)
        try:
            return as_received(vars(self)["by_name"][name])
        except KeyError:
            raise AttributeError(f"{self.function} has no argument called {name}") from None

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return self.by_name

    @property
    def _arrays(self) -> list[Array]:
        return [value for value in self.by_name.values() if isinstance(value, np.ndarray)]

    def shape_traits(self) -> tuple[str, ...]:
        tables = [array for array in self._arrays if array.ndim == 2]
        return traits_of_shape(len(tables[0]), tables[0].shape[1], None) if tables else ()


@dataclass(frozen=True, eq=False)
class Derived(NamedArguments):
    """A problem whose inputs come from inputs.py, and whose answers come from solution.py."""

    is_edge_case: bool = False

    solution: ClassVar[Callable[..., Any]]
    inputs: ClassVar[Inputs]
    large_inputs: ClassVar[Inputs] = staticmethod(lambda _: ())
    where: ClassVar[str]
    """The exercise's folder, for an error message."""
    domain = None

    @classmethod
    def fixed_cases(cls, rng: Generator) -> Iterator[Case]:
        problems = cls._generated(rng)
        usual = [problem for problem in problems if not problem.is_edge_case] or problems
        # On a tiny input many slips give the right answer, so it is no place to start from.
        probes = [problem for problem in usual if not problem._is_hard and problem._is_midsized]
        probes = probes or usual
        yield from (Case(problem, role=Role.PROBE) for problem in probes)
        yield from (problem._as_case() for problem in problems if problem not in probes)

    @classmethod
    def large_cases(cls, rng: Generator) -> Iterator[Case]:
        for problem in cls._read(cls.large_inputs, rng):
            yield Case(problem, ("large",)).as_large()

    @classmethod
    def drawn_cases(cls, rng: Generator) -> Iterator[Case]:
        yield from (problem._as_case() for _ in range(DRAWS) for problem in cls._generated(rng))

    @classmethod
    def deep_case(cls, recipe: Any, rng: Generator) -> Case | None:
        found = [*islice(cls.inputs(rng), ENDLESS_INPUTS)]
        return cls._of(found[recipe.n % len(found)], rng)._as_case()

    @classmethod
    def _generated(cls, rng: Generator) -> list[Self]:
        if not (found := cls._read(cls.inputs, rng)):
            raise KataError(f"{cls.where}/inputs.py yields no input for {cls.function}.")
        return found

    @classmethod
    def _read(cls, inputs: Inputs, rng: Generator) -> list[Self]:
        """Run a generator of inputs once."""
        with redirect_stdout(io.StringIO()):
            found = [cls._of(yielded, rng) for yielded in islice(inputs(rng) or (), MAX_INPUTS)]
        return found if len(found) < MAX_INPUTS else found[:ENDLESS_INPUTS]

    @classmethod
    def _of(cls, yielded: Any, rng: Generator) -> Self:
        try:
            return cls(named(yielded, cls.solution, rng), isinstance(yielded, EdgeCase))
        except TypeError as error:
            line = cls.inputs.__code__.co_firstlineno
            raise KataError(
                f"{cls.where}/inputs.py, line {line}: {error}. That does not fit {cls.function}."
            ) from None

    def solve(self) -> tuple[Any, ...]:
        return tuple(
            result if result.dtype.kind == "c" else result.astype(float)
            for result in self._returned
        )

    def _is_whole(self, name: str) -> bool:
        return self._returned[self.results.index(name)].dtype.kind in "biu"

    def _call_solution(self) -> Any:
        arguments = copy.deepcopy(self.by_name)
        options = {name: arguments.pop(name) for name in self.keywords if name in arguments}
        with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
            return type(self).solution(*arguments.values(), **options)

    @cached_property
    def _returned(self) -> list[Array]:
        """Return the solution's results, in the types that it gave them."""
        answer = self._call_solution()
        results = answer if len(self.results) > 1 else (answer,)
        if self.returns_dict:
            if not isinstance(answer, Mapping) or set(answer) != set(self.results):
                keys = ", ".join(map(repr, self.results))
                raise self._error(f"must return a dict with the keys {keys} on every input.")
            results = [answer[name] for name in self.results]
        try:
            arrays = [*map(np.asarray, results)] if isinstance(results, tuple | list) else []
        except ValueError:
            raise self._error("must return its several results as a tuple.") from None
        if len(arrays) != len(self.results):
            raise self._error(f"should return {len(self.results)} results.")
        if not all(array.dtype.kind in "biufc" and np.isfinite(array).all() for array in arrays):
            raise self._error("must return finite numbers, or arrays of them, on every input.")
        return arrays

    def _error(self, complaint: str) -> KataError:
        """Return an error that names the file and line of the solution, or of the script."""
        code = inspect.unwrap(getattr(self.solution, "func", self.solution)).__code__
        place = f"{self.where}/{Path(code.co_filename).name}, line {code.co_firstlineno}"
        return KataError(f"{place}: {self.function} {complaint}")

    def with_arguments(self, /, **changes: Any) -> Self:
        other = type(self)(self.by_name | changes)
        try:
            _ = other.expected
        except Exception as error:  # the change may break a promise that the solution relies on
            raise ValueError(str(error)) from None
        return other

    def simpler(self, others: list["Problem"]) -> Iterator[Self]:
        for values in simplifying.simpler(self.by_name, [other.arguments for other in others]):
            try:
                yield self.with_arguments(**values)
            except ValueError:
                continue

    @property
    def _is_hard(self) -> bool:
        return self.is_edge_case or any(
            self.tolerances[name] > HARD_TOLERANCE * (norm(result) + 1)
            for name, result in self.expected.items()
        )

    @property
    def _is_midsized(self) -> bool:
        largest = max(self._arrays, key=np.size, default=np.zeros(6))
        return 6 <= largest.size <= 2000 and min(largest.shape) > 1

    def _as_case(self) -> Case:
        return Case(self, role=Role.HARD if self._is_hard else Role.ORDINARY)


def derive(
    solution: Callable[..., Any], inputs: Inputs, *, where: str, function: str, results: list[str]
) -> type[Derived]:
    """Return the problem of one function. `results` names its results, or is empty."""
    members = {"solution": staticmethod(solution), "inputs": staticmethod(inputs), "where": where}
    problem: type[Derived] = type(function, (Derived,), {"function": function, **members})
    problem.keywords = keyword_only(solution)
    answer = problem._generated(np.random.default_rng(0))[0]._call_solution()
    problem.returns_dict = isinstance(answer, Mapping)
    count = len(answer) if isinstance(answer, tuple) else 1
    usual = [f"result[{index}]" for index in range(count)] if count > 1 else ["result"]
    problem.results = tuple(results or (map(str, answer) if problem.returns_dict else usual))
    return problem
