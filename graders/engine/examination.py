"""One exercise of one submission: its recorded calls, and how each check went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graders import catalog
from graders.catalog import Exercise
from graders.engine import rubric
from graders.engine.inputs import cases_of
from graders.engine.rubric import Check
from graders.numerics.tables import Role
from graders.problems.call import Call, Mismatch, Unreadable
from graders.problems.problem import Case
from graders.submission.answers import Answer
from graders.submission.finding import Submission
from graders.submission.runner import Budget, Runner
from graders.submission.source import Source

GRACE = 0.2
"""The share of the time limit for what follows a timeout, and for work that no verdict needs."""


@dataclass
class Examination:
    exercise: Exercise
    submission: Submission
    runner: Runner
    seed: int
    timeout: float
    outcomes: dict[str, Mismatch | None] = field(default_factory=dict)
    """By check name. None is a pass."""
    error: BaseException | None = None
    """A fault of ours."""
    _mismatches: dict[tuple[str, Role | None], list[Mismatch]] = field(default_factory=dict)

    @property
    def checks(self) -> list[Check]:
        return list(rubric.checks_of(self.exercise.name).values())

    @property
    def source(self) -> Source:
        source = self.submission.matches[self.exercise.name].source
        assert source, "a missing exercise is not examined"
        return source

    @property
    def imported(self) -> list[Exercise]:
        """The other exercises whose files this one's code loaded."""
        answers = [self.loaded, *(call.answer for call in self.calls)]
        files = {file for answer in answers for file in answer.imported} - {str(self.source.path)}
        matches = self.submission.matches.items()
        return [
            catalog.find(name) for name, it in matches if it.source and str(it.source.path) in files
        ]

    @cached_property
    def _budget(self) -> Budget:
        return Budget(self.timeout)

    @cached_property
    def loaded(self) -> Answer:
        return self.runner.load(self.submission, self.exercise.name, self._budget)

    @cached_property
    def calls(self) -> list[Call[Any]]:
        """The worker answers each input once, and every check reads these."""
        calls: list[Call[Any]] = []
        for problem in rubric.problems_of(self.exercise.name):
            cases = cases_of(problem, self.seed)
            if self.loaded.fault:
                calls += [Call(case, self.loaded) for case in cases]
                continue
            # One function that never returns does not cost the next its points.
            budget = self._budget if self._budget.left > 0 else self.spare_time()
            calls += self.ask([case for case in cases if case.role is not Role.STRETCH], budget)
            calls += self.ask(
                [case for case in cases if case.role is Role.STRETCH], self.spare_time()
            )
        return calls

    @cached_property
    def probes(self) -> list[Call[Any]]:
        return [call for call in self.calls if call.case.role is Role.PROBE]

    def spare_time(self) -> Budget:
        return Budget(self.timeout, used=self.timeout * (1 - GRACE))

    def ask(self, cases: Sequence[Case], budget: Budget) -> list[Call[Any]]:
        if not cases:
            return []
        requests = [case.request for case in cases]
        answers = self.runner.call(self.submission, self.exercise.name, requests, budget)
        return [Call(case, answer) for case, answer in zip(cases, answers, strict=True)]

    def calls_for(self, check: Check) -> list[Call[Any]]:
        calls = [call for call in self.calls if check.reads(call.case)]
        if check.kind in ("shape", "stability") or check.on:
            return calls
        return [call for call in calls if call not in self._edge_failures]

    @cached_property
    def _edge_failures(self) -> set[Call[Any]]:
        """Calls without a usable answer, from a function that answers ordinary input.

        The shape and stability checks charge for these, so that a crash at D = 1 does not also
        cost the points for everything that is right.
        """
        broken = {type(probe.given) for probe in self.probes if probe.unreadable}
        return {
            call
            for call in self.calls
            if call.unreadable and type(call.given) not in broken
            if not (call.answer.fault and call.answer.fault.fatal)
        }

    def judge(self, check: Check) -> Mismatch | None:
        if check.name not in self.outcomes:
            self.outcomes[check.name] = check.mismatch(self.calls_for(check))
        return self.outcomes[check.name]

    def is_skipped(self, check: Check) -> bool:
        """What cannot be read is charged to the shape check, and says nothing to the others."""
        return check.kind != "shape" and isinstance(self.judge(check), Unreadable)

    @property
    def broken(self) -> list[Check]:
        """The required checks that did not pass."""
        return [check for check in self.checks if not check.stretch and self.judge(check)]

    def mismatches(self, check: Check, role: Role | None = None) -> list[Mismatch]:
        """Every call that breaks a check, where the verdict needed only the first."""
        if (key := (check.name, role)) not in self._mismatches:
            groups = [[call] for call in self.calls_for(check) if role in (None, call.case.role)]
            found = (
                [self.judge(check)] if check.together and groups else map(check.mismatch, groups)
            )
            self._mismatches[key] = [mismatch for mismatch in found if mismatch]
        return self._mismatches[key]
