"""What the engine asks of whatever runs a learner's code."""

import copyreg
import io
import operator
import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from graders.common.light_dataclass import dataclass
from graders.runners.answers import Answer
from graders.runners.worker.calling import OneShot
from graders.runners.worker.scripts import Scripts
from graders.runners.worker.trials import Trial


class Program(NamedTuple):
    entry: str
    """The module to load."""
    forbidden_functions: list[str]
    files: dict[str, bytes]
    modules: dict[str, str]
    """The file that each name imports."""
    allowed_imports: list[str]
    left_out: dict[str, list[int]]
    """By file, the indices of the top-level statements that are not to be run."""
    scripts: Scripts | None = None
    functions: Sequence[str] = ()
    """The names that the exercise asks for. None of them is a misspelling of another."""

    @property
    def top_level(self) -> str:
        """Return what a message calls the code that runs when it is loaded."""
        return f"The top level of {self.modules[self.entry]}"


class Stream(list[Any]):
    """An argument that arrives as an iterator over these arrays."""

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return OneShot, (list(self),)


class Request(NamedTuple):
    function: str
    arguments: bytes
    results: int | tuple[str, ...] = 1
    """How many results there are, or the keys of the dict that holds them."""
    measures_memory: bool = False
    trial: Trial | None = None


def packed(arguments: Iterable[Any]) -> bytes:
    pickler = pickle.Pickler(pickled := io.BytesIO(), protocol=4)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(tuple(arguments))
    return pickled.getvalue()


def is_strided(array: NDArray[Any]) -> bool:
    """Return whether a table is a view with gaps between its entries."""
    return array.ndim == 2 and not array.flags.forc


def keeping_strides(array: NDArray[Any]) -> Any:
    """Pickle keeps C and Fortran order by itself, but would pack a strided view."""
    if is_strided(array):
        return operator.getitem, (np.repeat(array, 2, axis=1), np.s_[:, ::2])
    return array.__reduce__()


_REDUCERS: Any = {**copyreg.dispatch_table, np.ndarray: keeping_strides}


@dataclass
class Budget:
    """Seconds of processor time that the learner's code may use."""

    limit: float
    used: float = 0

    @property
    def left(self) -> float:
        return self.limit - self.used


Listener = Callable[[list[Answer]], None]


class Runner(Protocol):
    def load(self, program: Program, budget: Budget) -> Answer:
        """Run the top level of the program, untouched by any program before it."""

    def unload(self) -> None:
        """End the program, so that nothing that it was sent can reach a later one."""

    def call(
        self, requests: Sequence[Request], budget: Budget, early: Listener | None = None
    ) -> list[Answer]:
        """Return one answer for each request, from the program that was loaded last.

        While it waits, a runner may pass the first answers to `early`, a few at a time.
        """
