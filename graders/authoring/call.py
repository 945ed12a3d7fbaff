"""A recorded call of a learner's function, and the ways to hold it to a claim."""

from collections.abc import Sequence
from dataclasses import field
from functools import cached_property
from typing import Any, Generic, NoReturn, TypeVar

import numpy as np

from graders.authoring.numerics.measures import Array, align_signs, finite_part, largest, norm
from graders.authoring.numerics.tolerances import LARGEST_RESULT
from graders.authoring.problem import Case, Problem
from graders.common.light_dataclass import dataclass
from graders.runners.answers import Answer, Value
from graders.runners.worker.wire import LAPACK_FAILED

P = TypeVar("P", bound=Problem, covariant=True)


@dataclass(eq=False, numerous=True)
class Mismatch(AssertionError):
    """A broken claim."""

    call: "Call[Any]"
    subject: str
    """The result that is at fault, or an expression made from results."""
    complaint: str
    yours: Value | None = None
    expected: Value | None = None
    as_digits: bool = False
    """Whether the two are singular values, to be shown with their correct digits."""

    def __str__(self) -> str:
        return f"{self.subject} {self.complaint}"

    @property
    def symptom(self) -> tuple[object, ...]:
        """Return a key that is equal for two failures of the same kind on different inputs."""
        crash = self.call.answer.crash
        return self.subject, self.complaint, crash and (crash.error, crash.frames)


class Unreadable(Mismatch):
    """A result is absent, or is no real array of the right size, so nothing can be said of it."""


@dataclass(eq=False, numerous=True)
class Call(Generic[P]):
    case: Case
    answer: Answer
    worst_ratio: float = 0
    """The largest error so far, as a share of its tolerance."""
    has_passed: tuple[object, ...] = ()
    """The checks that it is known to pass, as it was judged while later calls still ran."""
    mismatches: dict[object, Mismatch | None] = field(default_factory=dict)
    """By check, how it has fared when it was judged alone."""
    _read: dict[str, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.given: P = self.case.given  # type: ignore[assignment]

    @property
    def is_excused(self) -> bool:
        """Return whether a large input was too much for the code. No stub asks for speed."""
        return self.case.is_large and self.was_too_much

    @property
    def was_too_much(self) -> bool:
        """Return whether the code ran out of time or memory, or LAPACK gave up."""
        crash = self.answer.crash
        return crash is not None and (
            crash.ending in ("timeout", "killed")
            or crash.is_out_of_memory
            or crash.message.startswith("array is too big")  # NumPy's words in a browser
            or crash.message.endswith(LAPACK_FAILED)
        )

    def __getitem__(self, name: str) -> Array:
        """Return a result, finite and in its proper shape. The shape check is stricter."""
        if (value := self._read.get(name)) is None:
            value = self.shaped(name)
            if not norm(value) <= LARGEST_RESULT:
                self.fail(name, "holds NaN, infinity or an absurd value", value)
            self._read[name] = value
        return value

    def shaped(self, name: str) -> Array:
        if name in self.in_proper_form:
            return self.in_proper_form[name]
        value, expected = self.raw(name), self.given.expected[name]
        if value.dtype.kind == "c" and expected.dtype.kind != "c":
            if value.imag.any():
                raise Unreadable(self, name, "is complex", value, expected)
            value = value.real
        if value.shape == expected.shape:
            return value
        if value.squeeze().shape != expected.squeeze().shape:
            raise self.wrong_shape(name)
        return value.reshape(expected.shape)

    def raw(self, name: str) -> Array:
        """Return a result as it was returned."""
        function, names, results = self.given.function, self.given.results, self.answer.results
        if name not in names:
            raise LookupError(f"{function} has no result called {name}, only {', '.join(names)}")
        if self.answer.crash:
            raise Unreadable(self, function, "did not return")
        if len(results) == 1 and isinstance(results[0], str) and results[0] == "None":
            raise Unreadable(self, function, "returned None, so it may lack a return statement")
        if len(results) != len(names):
            count = f"{len(results)} result{'s' * (len(results) != 1)}"
            wanted = f"{len(names)}: {', '.join(names)}"
            raise Unreadable(self, function, "returned the wrong number of results", count, wanted)
        value = results[names.index(name)]
        if isinstance(value, str):
            wanted = f"numbers of shape {self.given.expected[name].shape}"
            raise Unreadable(self, name, "is not what was asked for", value, wanted)
        return value

    def wrong_shape(self, name: str) -> Unreadable:
        yours, expected = (
            f"shape {array.shape}" if array.ndim else "a single number"
            for array in (self.raw(name), self.given.expected[name])
        )
        return Unreadable(self, name, "has the wrong shape", yours, expected)

    @cached_property
    def in_proper_form(self) -> dict[str, Array]:
        """Return the results by name if all are real and have the right shape, and else nothing."""
        results, expected = self.answer.results, self.given.expected
        if self.answer.crash or len(results) != len(expected):
            return {}
        for yours, right in zip(results, expected.values(), strict=True):
            if isinstance(yours, str) or yours.shape != right.shape or yours.dtype.kind == "c":
                return {}
        return dict(zip(expected, results, strict=True))  # type: ignore[arg-type]

    @cached_property
    def unreadable(self) -> frozenset[str]:
        if self.in_proper_form:
            return frozenset()
        names = set()
        for name in self.given.results:
            try:
                self.shaped(name)
            except Unreadable:
                names.add(name)
        return frozenset(names)

    def expect_an_answer(self) -> None:
        """Require some readable result.

        Code that returns nothing of use earns nothing for keeping a rule.
        """
        if len(self.unreadable) == len(self.given.results):
            self.shaped(self.given.results[0])

    def aligned(self, name: str) -> Array:
        """Return the expected result, with the learner's choice of signs."""
        expected, axis = self.given.expected[name], self.given.sign_free.get(name)
        if axis is None:
            return expected
        group = next((names for names in self.given.sign_groups if name in names), [name])
        agreement = sum(
            self._agreement(other)
            for other in group
            if other == name or other not in self.unreadable
        )
        return np.where(np.expand_dims(agreement, axis) < 0, -expected, expected)

    def _agreement(self, name: str) -> Array:
        """Return, for each vector of a result, a number that is positive if its sign agrees."""
        expected, axis = self.given.expected[name], self.given.sign_free[name]
        products = expected * finite_part(self.shaped(name))
        agreement: Array = np.add.reduce(products.real, axis) / (norm(expected) ** 2 or 1)
        return agreement

    def exceeds(self, error: float, tolerance: float) -> bool:
        """Return whether the error is over the tolerance, as NaN always is, and note the ratio."""
        if tolerance and error > self.worst_ratio * tolerance:
            self.worst_ratio = error / tolerance
        return not error <= tolerance

    def expect_small(self, name: str, error: float, tolerance: float) -> None:
        """Require some measure of a result's error to be within tolerance."""
        if self.exceeds(error, tolerance):
            self.fail(name, "is not right", self[name])

    def expect_right(self, name: str, tolerance: float | Array | None = None) -> None:
        """Require a result to be the expected one. An array of tolerances applies entry by entry.

        Without a tolerance, it uses the one that comes from the solution.
        """
        yours, axis = self[name], self.given.sign_free.get(name)
        is_derived = tolerance is None
        tolerance = self.given.entry_tolerances[name] if tolerance is None else tolerance
        expected = self.aligned(name)
        if not self._differs(yours - expected, tolerance):
            return
        partners = [other for group in self.given.sign_groups if name in group for other in group]
        if partners and axis is not None:
            flipped = align_signs(self.given.expected[name], yours, axis)
            if not self._differs(yours - flipped, tolerance):
                self.fail(
                    name, f"has a wrong sign: {' and '.join(partners)} flip only together", yours
                )
        if is_derived and isinstance(tolerance, np.ndarray):
            # A free entry is shown as it was given, so that only real faults stand out.
            expected = np.where(np.abs(yours - expected) <= tolerance, yours, expected)
        raise Mismatch(self, name, "is not right", yours, expected)

    def expect_equal(self, subject: str, yours: Array, expected: Array, tolerance: float) -> None:
        """Require an identity between quantities that are made from results."""
        assert yours.shape == expected.shape, "a comparison never broadcasts"
        if self._differs(yours - expected, tolerance):
            raise Mismatch(self, subject, "is not right", yours, expected)

    def expect_accurate(self, name: str, sigma: Array, truth: Array, tolerance: float) -> None:
        """Require each singular value, as a result implies it, to be within tolerance."""
        if self.exceeds(largest(abs(sigma - truth)), tolerance):
            raise Mismatch(self, name, "has lost too many digits", sigma, truth, as_digits=True)

    def fail(self, name: str, complaint: str, yours: Array) -> NoReturn:
        raise Mismatch(self, name, complaint, yours, self.aligned(name))

    def _differs(self, difference: Array, tolerance: float | Array) -> bool:
        if isinstance(tolerance, np.ndarray):
            is_within = np.abs(difference) <= tolerance
            return bool(np.count_nonzero(is_within) < is_within.size)
        return self.exceeds(norm(difference), tolerance)


Calls = Sequence[Call[P]]
