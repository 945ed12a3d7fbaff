"""Looks for the cheapest changes that make one failing call right, and proves them."""

import ast
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import takewhile
from math import inf
from operator import attrgetter, itemgetter
from typing import Any

from graders.authoring import Call, Case, Mismatch, Role
from graders.common.light_dataclass import dataclass
from graders.grading.feedback.locating.code import Change, Code, Edit
from graders.grading.feedback.locating.edits import MAX_COST, edits_of
from graders.grading.feedback.locating.progress import (
    SPOILS_A_STEP,
    TRUE_STEP,
    Progress,
    outcome_of,
)
from graders.grading.feedback.locating.screening import Screen
from graders.grading.feedback.locating.search import Repair, Search
from graders.grading.feedback.locating.step_edits import ON_TRUE_INPUTS, TracedSteps
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.verdict.run import ExerciseRun

FURTHER_EDIT, LEAVES_A_FAULT, LEAVES_UNKNOWN = 1.0, 1.2, 0.5
"""What is added to the cost of a repair for each of these."""
LOOK_FURTHER = 1.0
"""How much costlier an edit may be, and still be tried in place of a doubtful repair."""
CHEAPEST_EDIT, COMMONEST, COMMON = 0.6, 1.05, 1.85
COST_WEIGHT = 0.9
"""How much progress an edit must make for each unit of its cost."""
BRANCHES, MAX_EDITS, MAX_PROOFS = 3, 8, 10
ROUNDS_AFTER_A_REPAIR, MAX_ROUNDS = 2, 24
SECOND_EDIT_LIMIT = 2.2
"""A costlier edit is too unlikely to be tried as a part of another repair than the one found."""
SURE_LIMIT = 1.35
"""A costlier edit may make a true step by chance, so it is shown only as a part of a repair."""
WORK_FOR_RARE_INPUT = 700
RARE_LIMIT = 2.2
"""A costlier edit changes the answers to ordinary input, so it repairs no fault on rare input."""
SCREENS = 2
"""How many ordinary inputs an edit must pass, before all inputs are spent on it."""
JUMPS = (ast.Break, ast.Continue, ast.Raise)
Lines = set[tuple[str, int]]
"""Each is a file and a line number. With none, every line may be edited."""


@dataclass(frozen=True)
class _State:
    """The code after some edits, each of which has made progress."""

    code: Code
    call: Call[Any]
    progress: Progress
    cost: float

    @property
    def promise(self) -> float:
        return self.progress.score - COST_WEIGHT * self.cost


class Repairer:
    """A best-first search. Each round tries every edit of the most promising code so far."""

    def __init__(self, search: Search, start: Repair, target: Mismatch):
        self._search, self._start, self._target = search, start, target
        run, self._case = start.run, target.call.case
        self._truth, self._is_generic = search.truth(self._case), self._case.role is Role.PROBE
        self._function = self._case.given.function
        ordinary = [call.case for call in run.ordinary if call.given.function == self._function]
        self._screens = [case for case in ordinary if case is not self._case][:SCREENS]
        # Measuring memory is slow, so an edit meets a small input first.
        self._first = ordinary[0] if self._case.role is Role.MEMORY and ordinary else self._case
        self._best: Repair | None = None
        self._best_cost = self._bound = inf
        self._work_kept = 0 if self._is_generic else max(search.work_left - WORK_FOR_RARE_INPUT, 0)
        self._proofs = 0
        self._first_advances: list[_State] = []
        self._suspects = Lines()
        """The lines near those at which a true value has helped."""

    def repair(self) -> Repair | None:
        """Return the code with the changes that fix the target, if any were found."""
        found = self._best_first(self._start.code, MAX_ROUNDS, uses_steps=self._is_generic)
        if found and len(found.code.edits) > len(self._start.code.edits) + 1:
            found = self._with_edits_for_steps(self._without_needless_changes(found))
        return found and self._with_a_hidden_edit(found)

    def _with_a_hidden_edit(self, repair: Repair) -> Repair:
        """Add a common edit that makes a true step, if a lone true value hides every fault."""
        edits = repair.code.edits[len(self._start.code.edits) :]
        if len(edits) > 1 or not self._count_proven_steps(repair.code):
            return repair
        for state in self._first_advances:
            edit = state.code.edits[-1]
            is_common = state.cost <= SURE_LIMIT and not edit.step
            if is_common and len(edit.lines) == 1 and edit.line < edits[0].line:
                key = edits[0].statement.key
                statement = next(each for each in state.code.statements if each.key == key)
                code = state.code.after(edits[0].moved_to(statement))
                both = self._search.proof(self._start, code, self._case)
                return both if self._is_sound(both) else repair
        return repair

    def _best_first(self, code: Code, rounds: int, *, uses_steps: bool) -> Repair | None:
        self._best, self._suspects = None, Lines()
        self._best_cost, self._bound = inf, inf if self._is_generic else RARE_LIMIT
        self._search.trace(code, self._first)  # it sets the limits of the trials
        call = self._search.watched(code, self._first)
        waiting, tried = [_State(code, call, self._progress(call), -FURTHER_EDIT)], set[object]()
        while waiting and rounds and self._has_work:
            state = max(waiting, key=lambda state: state.promise)
            waiting.remove(state)
            is_hopeless = state.cost + FURTHER_EDIT + CHEAPEST_EDIT >= self._bound
            if is_hopeless or len(state.code.edits) - len(code.edits) >= MAX_EDITS:
                continue
            if (outcome := outcome_of(state.call)) not in tried:
                tried.add(outcome)
                waiting += self._next_states(
                    state, is_first=state.code is code, uses_steps=uses_steps
                )
                self._first_advances = self._first_advances or waiting[:]
                rounds = min(rounds - 1, ROUNDS_AFTER_A_REPAIR) if self._best else rounds - 1
        return self._best

    def _next_states(self, state: _State, *, is_first: bool, uses_steps: bool) -> list[_State]:
        """Try the edits of one state. Note any that repairs it, and return the best of the rest.

        One common slip is the usual case, so the first round starts with its edits. True values
        show which line to work on, and then only the edits near it are tried.
        """
        traced = self._search.trace(state.code, self._first)
        screen = Screen(self._search, state.code, state.call)

        def advances(lines: Lines, start: float, end: float) -> list[_State]:
            end = min(end, self._bound - state.cost - FURTHER_EDIT)
            edits = edits_of(state.code, *traced, lines=lines, below=end)
            edits = (edit for edit in edits if edit.cost >= start)
            affordable = takewhile(lambda edit: self._is_affordable(state, edit.cost), edits)
            is_open = self._is_affordable(state, start)
            return self._advances(state, screen.answers(affordable))[0] if is_open else []

        found, tried, near = [], 0.0, Lines()
        if is_first:
            found, tried = advances(Lines(), 0, COMMONEST), COMMONEST
        if uses_steps and self._is_affordable(state, ON_TRUE_INPUTS):
            is_wrong = not self._start.run.is_right(state.call)
            steps = TracedSteps(state.code, traced, self._truth, self._shared_functions, is_wrong)
            states, near = self._with_true_values(state, screen, steps)
            found += states
        if is_first and near and not self._best:  # a right line can gain from a true value too
            found, tried = found + advances(Lines(), tried, COMMON), COMMON
        # Once there is a repair, only a better one of the same faults is of interest.
        end = SECOND_EDIT_LIMIT if self._best and not is_first else MAX_COST
        return found + advances(self._suspects if self._best and not near else near, tried, end)

    def _with_true_values(
        self, state: _State, screen: Screen, steps: TracedSteps
    ) -> tuple[list[_State], Lines]:
        """Return the states that a true value leads to, and the lines near the first fault."""
        found: list[_State] = []
        near, best = Lines(), self._best
        for group in steps.edits():
            for edits in takewhile(lambda _: self._has_work and self._best is best, group):
                states, helpful = self._advances(state, screen.answers(iter(edits)))
                found += states
                if helpful and (self._best is not best or not near):
                    screen.require_a_step(helpful[0])
                    near = steps.lines_near(helpful[0])
            if near:
                break
        self._suspects |= near
        return found, near

    @cached_property
    def _shared_functions(self) -> set[str]:
        """Return the other graded functions, and the helpers of those that are right."""
        code, run = self._start
        others = {*run.functions} - {self._function}
        wrong = {call.given.function for call in run.ordinary if not run.is_right(call)}
        helpers = (statement for name in others - wrong for statement in code.needed_by(name))
        return others.union(*(statement.binds for statement in helpers)) - {self._function}

    @property
    def _has_work(self) -> bool:
        return self._search.work_left > self._work_kept

    def _is_affordable(self, state: _State, cost: float) -> bool:
        return self._has_work and state.cost + FURTHER_EDIT + cost < self._bound

    def _advances(
        self, state: _State, answers: Iterator[tuple[Edit, Call[Any]]]
    ) -> tuple[list[_State], list[Edit]]:
        """Return the best states that the edits lead to, and each edit that helps at all."""
        unfinished: list[tuple[Edit, Call[Any]]] = []
        helpful: list[Edit] = []
        for edit, call in answers:
            if not (edit.step or self._is_affordable(state, edit.cost)):
                break
            if call is state.call:
                continue
            if self._start.run.is_right(call) and self._consider(state, edit, call):
                helpful.append(edit)
            else:
                unfinished.append((edit, call))
        advances, outcomes, outcome_of_call = [], {outcome_of(state.call)}, cache(outcome_of)
        for edit, call in unfinished:
            if not self._is_affordable(state, edit.cost + FURTHER_EDIT + CHEAPEST_EDIT):
                continue
            if (outcome := outcome_of_call(call)) not in outcomes:
                outcomes.add(outcome)
                progress = self._progress(call)
                # A true value is itself a true step, so more than that must come of it.
                if progress.exceeds(state.progress, TRUE_STEP if edit.step else 0):
                    harm = progress.harm_since(state.progress)
                    if edit.step and harm >= SPOILS_A_STEP:
                        continue
                    cost = state.cost + FURTHER_EDIT + edit.cost + (0 if edit.step else harm)
                    advances.append(
                        (COST_WEIGHT * cost - progress.score, edit, call, progress, cost)
                    )
                    helpful.append(edit)
        best = sorted(advances, key=itemgetter(0))[:BRANCHES]
        states = [
            _State(state.code.after(edit), call, progress, cost)
            for _, edit, call, progress, cost in best
        ]
        return states, sorted(helpful, key=attrgetter("cost"))

    def _consider(self, state: _State, edit: Edit, call: Call[Any]) -> bool:
        """Keep an edit that answers one input rightly, if it is the best repair so far."""
        progress, run = self._progress(call), self._start.run
        cost = state.cost + FURTHER_EDIT + edit.cost
        cost += 0 if edit.step else progress.harm_since(state.progress)
        unknown = LEAVES_UNKNOWN * progress.unknown_count
        if cost + unknown >= self._best_cost or self._proofs >= MAX_PROOFS:
            return True
        if not all(map(run.is_right, self._search.answers(state.code, self._screens, edit))):
            return False
        self._proofs += 1
        repair = self._search.proof(self._start, state.code.after(edit), self._case)
        if not self._is_sound(repair):
            return False
        if not repair.code.has_step and repair.run.wrong_calls(self._function):
            cost += LEAVES_A_FAULT
        if cost + unknown < self._best_cost:
            self._best, self._best_cost = repair, cost + unknown
            doubt = cost - (state.cost + FURTHER_EDIT + edit.cost) + min(unknown, LOOK_FURTHER / 3)
            self._bound = state.cost + FURTHER_EDIT + edit.cost + min(doubt, LOOK_FURTHER)
        return True

    def _is_sound(self, repair: Repair) -> bool:
        return (
            fixes(self._start, repair, self._target)
            and not self._switches_a_branch_off(repair)
            and not self._changes_route(repair)
        )

    def _switches_a_branch_off(self, repair: Repair) -> bool:
        """Return whether a branch that the failing call took now runs on no input."""
        ran = self._search.watched(self._start.code, self._first).answer.lines
        still_run = {line for call in repair.run.calls for line in call.answer.lines}
        for statement in self._start.code.needed_by(self._function):
            file = statement.key[0]
            for test in (node for node in statement.nodes if isinstance(node, ast.If)):
                for branch in filter(None, (test.body, test.orelse)):
                    first = file, branch[0].lineno
                    is_work = not all(isinstance(line, JUMPS) for line in branch)
                    if is_work and first in ran and first not in still_run:
                        return True
        return False

    def _changes_route(self, repair: Repair) -> bool:
        """Return whether an edit has added a product, after which the code loses digits."""
        adds_product = any(
            edit.text.count("@") > edit.statement.text.count("@", edit.start, edit.end)
            and edit.kind != "product"
            for edit in repair.code.edits
        )
        failures = (
            failure for check in repair.run.broken for failure in repair.run.failures(check)
        )
        return adds_product and any(failure.as_digits for failure in failures)

    def _without_needless_changes(self, repair: Repair) -> Repair:
        """Undo each change that the repair can do without."""
        known = len(self._start.code.changes)
        for number in reversed(range(known, len(repair.code.changes))):
            code = repair.code.without(repair.code.changes[number])
            if not self._start.run.is_right(self._search.watched(code, self._first)):
                continue
            if self._count_proven_steps(code) < self._count_proven_steps(repair.code):
                continue
            less = self._search.proof(self._start, code, self._case)
            left = [len(each.run.wrong_calls(self._function)) for each in (less, repair)]
            if self._is_sound(less) and left[0] <= left[1]:
                repair = less
        return repair

    def _with_edits_for_steps(self, repair: Repair) -> Repair:
        """Look again for an edit in place of each true value, now that all else is right."""
        for lines in [change.lines for change in repair.code.changes if change.is_step]:
            change = next((each for each in repair.code.changes if each.lines == lines), None)
            if change and len(repair.code.changes) > 1:
                self._proofs = 0
                found = self._best_first(repair.code.without(change), 2, uses_steps=False)
                repair = self._without_needless_changes(found) if found else repair
        return repair

    def _count_proven_steps(self, code: Code) -> int:
        steps = [change for change in code.changes if change.is_step]
        return -sum(not is_own_fault(self._search, code, change, self._target) for change in steps)

    def _progress(self, call: Call[Any]) -> Progress:
        return Progress(self._start.run, self._truth, call)


def is_own_fault(search: Search, code: Code, change: Change, target: Mismatch) -> bool:
    """Return whether the line that got a true value had read only true values."""
    before, case = code.without(change), target.call.case
    steps = TracedSteps(before, search.trace(before, case), search.truth(case))
    marked = {edit.statement.text[slice(*edit.mark)] for edit in change.edits if edit.step}
    return all(
        steps.reads_true_values(variable) and not _is_fallback(variable)
        for variable in steps.traced.trace.variables
        if change.touches(variable.statement.key[0], variable.line)
        if variable.name or variable.statement.text_of(variable.node) in marked
    )


def _is_fallback(variable: Variable) -> bool:
    """Return whether this is a `return` that is reached only if a loop has not returned."""
    statement = variable.statement
    is_last_resort = not variable.name and variable.line not in statement.repeated
    return is_last_resort and any(isinstance(node, ast.Return) for node in statement.repeated)


def fixes(start: Repair, repair: Repair, target: Mismatch) -> bool:
    """Return whether the target's fault is gone, with no other function made worse."""
    before, after, function = start.run, repair.run, target.call.given.function
    others = (other for other in before.functions if other != function)
    if any(not before.wrong_calls(other) and after.wrong_calls(other) for other in others):
        return False
    was_wrong, is_wrong = (_wrong_probes(run, function) for run in (before, after))
    ordinary = {call.case for call in before.ordinary}
    if was_wrong & ordinary and not is_wrong & ordinary:
        return True
    if repair.code.has_step:
        return not is_wrong
    if not (is_wrong := {call.case for call in after.wrong_calls(function)}):
        return True
    was_wrong = {call.case for call in before.wrong_calls(function)}
    # A fault on rare input must be gone altogether, with nothing else made worse.
    symptoms = {failure.symptom for check in after.broken for failure in after.failures(check)}
    return is_wrong < was_wrong and target.symptom not in symptoms


def _wrong_probes(run: ExerciseRun, function: str) -> set[Case]:
    """Return the generic inputs that a function gets wrong, and judge no others."""
    calls = (failure.call for check in run.broken for failure in run.failures(check, Role.PROBE))
    return {call.case for call in calls if call.given.function == function and call in run.probes}
