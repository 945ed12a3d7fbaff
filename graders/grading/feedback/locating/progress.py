"""How far a call has come towards being right, going by its steps and its results."""

from functools import cached_property
from typing import Any

import numpy as np

from graders.authoring import Call
from graders.authoring.numerics.measures import Array, norm
from graders.common.light_dataclass import dataclass
from graders.grading.feedback.faults import wrong_results
from graders.grading.feedback.locating.truth import Truth
from graders.grading.verdict.run import ExerciseRun

RIGHT_RESULT, TRUE_STEP, PASSED_CHECK, RETURNS, LINE_RUN = 2.0, 1.0, 0.5, 2.0, 0.05
"""What each is worth. A result that is nearly right is worth a part of a right one."""
SPOILS_A_STEP, CHANGES_A_STEP = 1.6, 0.2


@dataclass(frozen=True)
class Progress:
    run: ExerciseRun
    truth: Truth
    call: Call[Any]

    @cached_property
    def score(self) -> float:
        """Return a number that is higher, the nearer the call is to being right."""
        call = self.call
        if call.answer.crash:
            return self._score_of_values
        checks = (
            check for check in self.run.required if check.reads(call.case) and not check.together
        )
        passed = sum(check.mismatch([call]) is None for check in checks)
        return self._score_of_values + PASSED_CHECK * passed

    def exceeds(self, other: "Progress", margin: float) -> bool:
        """Return whether this call is further on. The checks are slow, so the values go first."""
        if (
            self._score_of_values < other._score_of_values
            or other._right_results - self._right_results
        ):
            return False
        return self.score > other.score + margin + 1e-9

    def harm_since(self, before: "Progress") -> float:
        """Return what it costs that an edit has changed steps which were true.

        To turn one step into another is suspect only while a value that is no step is left.
        """
        now = self._steps
        changed = [
            now[place] for place, key in before._steps.items() if key and now.get(place, key) != key
        ]
        return (
            SPOILS_A_STEP
            if "" in changed
            else CHANGES_A_STEP * bool(changed and before.unknown_count)
        )

    @property
    def unknown_count(self) -> int:
        return sum(not key for key in self._steps.values())

    @cached_property
    def _steps(self) -> dict[tuple[str, int, str], str]:
        """Return the true step in each variable, or "". Single numbers and zeros are left out."""
        return {
            place: form.key if (form := self.truth.match(found)) and form.is_true else ""
            for place, found in self.call.answer.variables.items()
            if found[0] and found[1]
        }

    @cached_property
    def _right_results(self) -> set[str]:
        return {*self.call.given.results} - {*wrong_results(self.call)}

    @cached_property
    def _score_of_values(self) -> float:
        call, answer = self.call, self.call.answer
        forms = map(self.truth.match, answer.variables.values())
        score = TRUE_STEP * len({form.key for form in forms if form and form.is_true})
        if answer.crash:
            return score + LINE_RUN * len(answer.lines) if answer.crash.error else -np.inf
        score += RETURNS + RIGHT_RESULT * len(self._right_results) - bool(answer.changed)
        for name in {*call.given.results} - self._right_results - call.unreadable:
            yours = call.shaped(name)
            is_near = _resembles(yours, call.given.expected[name])
            score += RIGHT_RESULT * (0.5 if is_near else 0.2)
        return score


def outcome_of(call: Call[Any]) -> object:
    """Return something that is equal for two calls that went the same way."""
    answer = call.answer
    results = [
        each if isinstance(each, str) else (each.shape, each.round(9).tobytes())
        for each in answer.results
    ]
    sums = [(found[0], round(found[1], 7)) for found in answer.variables.values()]
    return *results, *sums, bool(answer.changed), answer.crash and answer.crash.frames


def _resembles(yours: Array, expected: Array) -> bool:
    """Return whether two arrays differ only in order, sign, scale or a power."""
    a, b = (np.sort(np.abs(array), axis=None) for array in (yours, expected))
    with np.errstate(all="ignore"):
        gaps = [norm(a**power / norm(a**power) - b / (norm(b) or 1)) for power in (1, 2, 0.5)]
    return a.size > 1 and any(gap < 1e-8 for gap in gaps)
