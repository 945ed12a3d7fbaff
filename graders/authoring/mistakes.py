"""A mistake is a name, a sentence, and evidence drawn from behaviour alone."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, get_args

import numpy as np

from graders.authoring.call import Call, Mismatch, P
from graders.authoring.numerics.measures import Array, align_signs, norm
from graders.authoring.problem import Problem
from graders.common.light_dataclass import dataclass

WRONG_ROUTE_CAP = 5
EXPLAINED = 1e-3
"""A model explains an answer if it leaves no more than this share of the error."""


class FailedCall(Call[P], Generic[P]):
    """A failed call, with helpers to test a hypothesis."""

    def __init__(
        self, mismatch: Mismatch, failures: Callable[[], list[Mismatch]], probes: list[Call[Any]]
    ):
        super().__init__(mismatch.call.case, mismatch.call.answer)
        self.mismatch = mismatch
        self.subject = mismatch.subject
        self.probes = [probe for probe in probes if type(probe.given) is type(self.given)]
        self._failures = failures

    def raw(self, name: str) -> Array:
        """Return a result, with a single number as an array of one, so that it has a length."""
        value = super().raw(name)
        return value if value.ndim or not self.given.expected[name].ndim else value.reshape(1)

    @property
    def failures(self) -> list[Call[Any]]:
        """Return every call of this function that broke the same claim."""
        return [
            failure.call
            for failure in self._failures()
            if type(failure.call.given) is type(self.given)
        ]

    @property
    def failed_result(self) -> str:
        """Return the result at fault. Evidence that asks for it abstains if no single one is."""
        if self.subject not in self.given.results:
            raise Mismatch(self, self.subject, "is not a result")
        return self.subject

    def fails_only_on(self, *traits: str) -> bool:
        return all(set(traits) & set(call.case.traits) for call in self.failures)

    def matches(self, name: str, *models: Any) -> bool:
        """Return whether the result is wrong in just the way that one of the models would be."""
        yours, expected = self.raw(name).squeeze(), self.given.expected[name].squeeze()
        error = norm(yours)
        if yours.shape == expected.shape:
            error = norm(self.shaped(name) - self.aligned(name))
            if not error > self.given.relative_noise * norm(expected):
                return False
        return any(
            self._gap(name, model) <= EXPLAINED * min(error, norm(model)) for model in models
        )

    def is_right(self, name: str, candidate: Array | None = None) -> bool:
        """Return whether the result, or a candidate for it, has about the expected values."""
        expected = self.given.expected[name]
        tolerance = max(self.given.relative_noise, EXPLAINED**2) * norm(expected)
        return self._gap(name, expected, candidate) <= tolerance

    def _gap(self, name: str, model: Any, yours: Array | None = None) -> float:
        yours, model = self.raw(name) if yours is None else yours, np.asarray(model)
        if yours.squeeze().shape != model.squeeze().shape or yours.dtype.kind == "c":
            return np.inf
        yours = yours.reshape(model.shape)
        if (axis := self.given.sign_free.get(name)) is not None:
            model = align_signs(model, yours, axis)
        return norm(yours - model)


Evidence = Callable[[FailedCall[Any]], Any]
"""True confirms the mistake, False speaks against it, and None says this call cannot tell."""


@dataclass(frozen=True)
class Mistake:
    name: str
    sentence: str
    explains: tuple[str, ...]
    """The checks whose failure it accounts for. "*", or none at all, is any check of values."""
    evidence: Evidence
    cap: int | None = None
    shown_by: str | None = None
    """A pattern that the code must hold, where the sentence claims something of the code."""
    is_rare: bool = False
    """Whether it does no harm on ordinary input."""

    @cached_property
    def problem(self) -> type[Problem]:
        """Return the problem whose calls the evidence reads, as its annotation says."""
        annotation = next(iter(self.evidence.__annotations__.values()), None)
        return next((argument for argument in get_args(annotation) if argument is not Any), Problem)


def mistake(
    name: str, sentence: str, *explains: str, **settings: Any
) -> Callable[[Evidence], Mistake]:
    """Make a named mistake of a function that gives the evidence for it."""
    return lambda evidence: Mistake(name, sentence, explains, evidence, **settings)


def proven_by(check: str, name: str, sentence: str, **settings: Any) -> Mistake:
    """Return a mistake for which the failure of one check is all the evidence needed."""
    return Mistake(name, sentence, (check,), lambda _: True, **settings)


def agrees(yours: Array, model: Any) -> bool:
    same_shape = yours.shape == np.shape(model)
    return same_shape and norm(yours - model) <= EXPLAINED**2 * norm(model)


def is_multiple(yours: Array, model: Array) -> bool:
    return agrees(yours * (norm(model) / norm(yours)), model) if norm(yours) else False
