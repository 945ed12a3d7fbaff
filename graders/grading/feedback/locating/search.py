"""Runs edited code in the worker, and counts the work that this takes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from graders.authoring import Call, Case, Mismatch, Role
from graders.authoring.checks import Check
from graders.grading.feedback.display import count_entries
from graders.grading.feedback.failing_input_kind import FOR_THE_GRADER
from graders.grading.feedback.locating.code import Code, Edit
from graders.grading.feedback.locating.edits import edits_of
from graders.grading.feedback.locating.tracing import Instrumented, Trace
from graders.grading.feedback.locating.truth import Truth, truth_of
from graders.grading.verdict.run import ExerciseRun
from graders.runners.answers import Preview
from graders.runners.protocol import Budget, Runner
from graders.runners.worker.trials import Patch, Trial

MAX_WORK = 6000
"""One unit is a call of a short function on a small input."""
LINES_PER_UNIT, ENTRIES_PER_UNIT, PREVIEWS_PER_UNIT = 150, 500, 6
LARGE = 2000
"""An input with more entries than this is left to the verdict."""
BATCH, PER_CHECK = 16, 2
HANG_SECONDS, MAX_HANGS, MAX_SECONDS = 1.5, 3, 30
"""The clock stops only code that hangs or sleeps. It leaves out the wait for a processor."""
MIN_LINES, ANY_LINES = 2000, 10**6
MIN_SIZE = 2000


class HangError(Exception):
    """The code is too slow to be searched."""


class Repair(NamedTuple):
    code: Code
    run: ExerciseRun
    """The inputs, as the edited code answers them."""


class Traced(NamedTuple):
    call: Call[Any]
    trace: Trace


class Search:
    """The trials of one exercise's code."""

    def __init__(self, runner: Runner, run: ExerciseRun, max_work: float = MAX_WORK):
        self._runner, self._exercise, self._slowness = runner, run.exercise, run.job.slowness
        self.work_left = max_work
        self._hangs, self._seconds = 0, 0.0
        self._max_lines, self._max_size = MIN_LINES, MIN_SIZE
        self._instrumented: dict[tuple[object, str], Instrumented] = {}
        self._traces: dict[tuple[object, Case], Traced] = {}

    def truth(self, case: Case) -> Truth:
        return truth_of(self._exercise, case.given)

    def trace(self, code: Code, case: Case) -> Traced:
        """Run one call, and record every value in it."""
        function = case.given.function
        if (key := (code.statements, function)) not in self._instrumented:
            self._instrumented[key] = Instrumented(code.needed_by(function))
        if (code.statements, case) not in self._traces:
            instrumented = self._instrumented[key]
            traced = {patch[:2] for patch in instrumented.patches}
            patches = (
                *(each for each in code.patches if each[:2] not in traced),
                *instrumented.patches,
            )
            trial = Trial(patches, ANY_LINES, true_values=self._true_values(code.edits, case))
            [call] = self._ask([(case, trial)])
            self._max_lines = max(self._max_lines, min(3 * call.answer.line_count, ANY_LINES))
            sizes = (math.prod(seen.shape) for seen in call.answer.seen.values())
            self._max_size = max(self._max_size, 2 * max(sizes, default=0))
            self._traces[code.statements, case] = Traced(call, instrumented.trace(call.answer))
        return self._traces[code.statements, case]

    def answers(
        self, code: Code, cases: Sequence[Case], edit: Edit | None = None
    ) -> list[Call[Any]]:
        """Run the code, with one more edit if that is given, on each input."""
        patches, edits = (code.patches_with(edit), [edit]) if edit else (code.patches, [])
        trials = [
            Trial(
                patches, 200 * self._max_lines, None, self._true_values([*code.edits, *edits], case)
            )
            for case in cases
        ]
        return self._ask([*zip(cases, trials, strict=True)])

    def watched(self, code: Code, case: Case) -> Call[Any]:
        """Run one call as an edit's is run, so that the two can be compared."""
        values = self._true_values(code.edits, case)
        return self._ask([(case, Trial(code.patches, self._max_lines, self._max_size, values))])[0]

    def briefly(self, case: Case, max_lines: int) -> Call[Any]:
        return self._ask([(case, Trial((), max_lines))])[0]

    def previews(
        self, code: Code, patches: tuple[Patch, ...], case: Case, wanted: list[tuple[int, str]]
    ) -> dict[tuple[int, str], Preview]:
        """Return what expressions give at the numbered places of the patches, if that is known."""
        if not wanted:
            return {}
        values = self._true_values(code.edits, case)
        [call] = self._ask(
            [(case, Trial(patches, self._max_lines, self._max_size, values, wanted))]
        )
        self.work_left -= len(wanted) / PREVIEWS_PER_UNIT
        found = call.answer.previews
        return {each: found[number] for number, each in enumerate(wanted) if number in found}

    def screened(
        self, code: Code, edits: Iterator[Edit], case: Case
    ) -> Iterator[tuple[Edit, Call[Any]]]:
        """Yield each edit with its answer to one input."""
        batch: list[Edit] = []
        while batch := batch or [*islice(edits, BATCH)]:
            trials = [
                Trial(
                    code.patches_with(edit),
                    self._max_lines,
                    self._max_size,
                    self._true_values([*code.edits, edit], case),
                )
                for edit in batch
            ]
            calls = self._ask([(case, trial) for trial in trials])
            # An edit that ends the process leaves those after it to be tried again.
            ended = (number for number, call in enumerate(calls) if _ending(call))
            done = next(ended, len(batch) - 1) + 1
            yield from zip(batch[:done], calls, strict=False)
            batch = batch[done:]

    def proof(self, start: Repair, code: Code, target: Case) -> Repair:
        """Have the inputs answered again by each function that an edit can affect.

        Code with a true value put in answers only generic inputs, where that value is unique.
        """
        run, has_step = start.run, code.has_step
        affected = {target.given.function}
        affected |= {
            function
            for function in run.functions
            if not (has_step or {*code.needed_by(function)} <= {*start.code.statements})
        }
        cases = [
            call.case
            for call in run.calls
            if call.given.function in affected and (call in run.probes or not has_step)
        ]
        again = {call.case: call for call in self.answers(code, cases)}
        return Repair(code, replace(run, calls=[again.get(call.case, call) for call in run.calls]))

    def harmless_edits(
        self, start: Repair, function: str, max_cost: float, further: list[Case]
    ) -> Iterator[tuple[Edit, list[Call[Any]]]]:
        """Yield the edits after which right code still passes, with its answers to more inputs."""
        code, run = start
        first, *others = [call.case for call in run.ordinary if call.given.function == function]
        with suppress(HangError):
            for edit, call in self.screened(code, edits_of(code, *self.trace(code, first)), first):
                if edit.cost > max_cost or self.work_left <= 0:
                    return
                if (
                    run.is_right(call)
                    and all(map(run.is_right, self.answers(code, others, edit)))
                    and not self.proof(start, code.after(edit), first).run.broken
                ):
                    yield edit, self.answers(code, further, edit)

    def _true_values(self, edits: Sequence[Edit], case: Case) -> dict[str, list[Any]] | None:
        keys = [edit.step for edit in edits if edit.step]
        return {key: self.truth(case).turns_of(key) for key in keys} or None

    def _ask(self, trials: Sequence[tuple[Case, Trial]]) -> list[Call[Any]]:
        if self._hangs >= MAX_HANGS or self._seconds > MAX_SECONDS * self._slowness:
            raise HangError
        budget = Budget((HANG_SECONDS + len(trials) / 100) * self._slowness)
        requests = [case.request._replace(trial=trial) for case, trial in trials]
        answers = self._runner.call(requests, budget)
        calls = [Call[Any](case, answer) for (case, _), answer in zip(trials, answers, strict=True)]
        self._hangs += any(_ending(call) == "timeout" for call in calls)
        self._seconds += budget.used
        self.work_left -= sum(
            1
            + call.answer.line_count / LINES_PER_UNIT
            + len(request.arguments) / 8 / ENTRIES_PER_UNIT
            for call, request in zip(calls, requests, strict=True)
        )
        return calls


def with_fewer_inputs(run: ExerciseRun) -> ExerciseRun:
    """Return the run with only the inputs on which a repair is proved.

    Large ones would use up the search, and a small one of each kind says nearly as much as all.
    """
    failing = {failure.call for check in run.broken for failure in _first_failures(run, check)}
    known: set[tuple[str, str]] = set()
    kept = []
    for call in run.calls:
        case, function = call.case, call.given.function
        if case.role is not Role.MEMORY and (
            case.role is Role.STRETCH or count_entries(case) > LARGE
        ):
            continue
        kinds = {(function, trait) for trait in (*case.traits, *case.given.shape_traits())}
        is_special = (
            case.table is None or case.role is Role.PROBE or FOR_THE_GRADER & {*case.traits}
        )
        if is_special or call in failing or kinds - known:
            known |= kinds
            kept.append(call)
    return replace(run, calls=kept or run.calls)


def _first_failures(run: ExerciseRun, check: Check) -> list[Mismatch]:
    return (run.failures(check, Role.PROBE) or run.failures(check))[:PER_CHECK]


def _ending(call: Call[Any]) -> str:
    return call.answer.crash.ending if call.answer.crash else ""
