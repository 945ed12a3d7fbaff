"""Puts the search together: which lines to show, and what may truly be said of each."""

import ast
import re
from collections.abc import Iterator
from dataclasses import field

import numpy as np

from graders.authoring import Mismatch, Role
from graders.authoring.checks import Check
from graders.common.light_dataclass import dataclass
from graders.grading.feedback import faults
from graders.grading.feedback.display import count_entries
from graders.grading.feedback.faults import Fault
from graders.grading.feedback.locating import slips, unrepaired
from graders.grading.feedback.locating.code import Change, Code, Edit
from graders.grading.feedback.locating.comparing import Comparison, sizes_in
from graders.grading.feedback.locating.crashes import USUAL_IMPORTS
from graders.grading.feedback.locating.fault_sentences import FaultSentences
from graders.grading.feedback.locating.repairing import Repairer, fixes, is_own_fault
from graders.grading.feedback.locating.search import (
    LARGE,
    HangError,
    Repair,
    Search,
    with_fewer_inputs,
)
from graders.grading.feedback.locating.slicing import Slicer
from graders.grading.feedback.locating.step_list import steps_of
from graders.grading.verdict.diagnosis import diagnose
from graders.grading.verdict.run import ExerciseRun, ask, spare_time
from graders.reports.record import Slip, StepResult
from graders.runners.answers import Crash
from graders.runners.protocol import Runner

MAX_REPAIRS = 6
NOT_PYTHON = ("SyntaxError", "IndentationError", "TabError")
BEYOND_STEPS = ("memory", "route", "stability")
STILL_FAILS = "With the other faults fixed, this line still makes a check fail."


@dataclass
class Location:
    """What the search has found."""

    slips: list[Slip] = field(default_factory=list)
    steps: list[StepResult] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)
    """A sentence for each value that is proven wrong, but whose faulty line is not known."""
    fixed: set[tuple[str, Check]] = field(default_factory=set)
    """The failures, by function and check, that the slips account for."""
    was_cut_short: bool = False


def locate(
    run: ExerciseRun, runner: Runner, headline: Fault, shown: Mismatch, pattern: str | None
) -> Location:
    """Find the faulty lines and the steps of a failed exercise.

    `shown` is the headline on its smallest input, and `pattern` finds its mistake in the code.
    True values enter the worker here, so every verdict of the submission must be recorded first.
    """
    crash = shown.call.answer.crash
    if run.loaded.crash or (crash and crash.ending and crash.ending != "timeout"):
        return Location([*unrepaired.line_that_raised(run, shown.call)])
    runner.load(run.program, spare_time(run.job))
    if len(run.files) > len(run.loaded.imported):  # some files are imported only by a call
        ask(runner, [call.case for call in run.ordinary], spare_time(run.job))
    sources = [run.submission.files[file] for file in run.files]
    code = Code.of(sources, run.submission.modules, run.classes_by_script)
    locator = _Locator(Search(runner, run), run, code, shown)
    try:
        locator.find(headline, pattern)
    except HangError:
        locator.found.was_cut_short = True
    finally:
        runner.unload()
    return locator.found


class _Locator:
    def __init__(self, search: Search, run: ExerciseRun, code: Code, shown: Mismatch):
        self.found = Location()
        self._search, self._run, self._code, self._shown = search, run, code, shown
        self._function = shown.call.given.function
        self._compared: Comparison | None = None
        """The code as written and as repaired, for the function whose failure is shown."""

    def find(self, headline: Fault, pattern: str | None) -> None:
        run, shown, found = self._run, self._shown.call, self.found
        if shown.answer.crash and shown.answer.crash.ending:
            found.slips += unrepaired.endless_loop(self._search, run, self._code, shown.case)
            return
        if not run.job.locate or run.interrupted or _imports_broken_file(shown.answer.crash):
            found.slips += unrepaired.crash(self._search, run, self._code, shown)
            return
        self._repair_each_fault(headline)
        if self._compared is None and (shown.answer.crash or not found.slips):
            found.slips[:0] = [*unrepaired.crash(self._search, run, self._code, shown)] or [
                *self._without_a_repair(pattern)
            ]
        by_line = {(slip.file, slip.cell, slip.line): slip for slip in reversed(found.slips)}
        found.slips = [
            slip for slip in found.slips if by_line[slip.file, slip.cell, slip.line] is slip
        ]
        case = self._clearest(headline[1]).call.case
        if count_entries(shown.case) <= LARGE and count_entries(case) <= LARGE:
            as_written = Comparison(self._search, run, self._code, self._code, case)
            found.steps = steps_of(self._compared or as_written, shown.case)

    def _repair_each_fault(self, headline: Fault) -> None:
        """Repair one fault after another, for as long as any is left."""
        run, done = with_fewer_inputs(self._run), set[str]()
        if headline[1].call not in run.calls:
            is_large = count_entries(headline[1].call.case) > LARGE
            headline = headline[0], self._shown if is_large else headline[1]
            run = run.with_calls([headline[1].call])
        current = Repair(self._code, run)
        for _ in range(MAX_REPAIRS):
            left = [
                fault for fault in faults.by_severity(current.run) if _function(fault) not in done
            ]
            if not left:
                return
            check, target = fault = min(left, key=self._urgency)
            function = _function(fault)
            if (
                function == self._function
                and target.call not in run.ordinary
                and not current.code.edits
            ):
                check, target = headline
            target = self._clearest(target, current.run, check)
            if slip := self._seen_in_a_trace(current, target):
                self.found.slips.append(slip)
                self.found.fixed.add((function, check))
                done.add(function)
                continue
            is_route = self._is_on_another_route(current.run, check, target)
            if repair := None if is_route else self._repair(current, target):
                self._describe(current, repair, check, target)
            else:
                self._mark_unrepaired(current, check, target, is_route=is_route)
            has_step = bool(repair and repair.code.has_step)
            if has_step:
                self._mark_broken_rules(current, function)
            if repair is None or has_step:
                done.add(function)  # a true value suits only this function's own inputs
            else:
                current = repair

    def _urgency(self, fault: Fault) -> tuple[bool, bool]:
        """Rank first the functions that the shown one calls, and then the shown one."""
        function, needed = _function(fault), self._code.needed_by(self._function)
        is_called = any(function in statement.binds for statement in needed)
        is_shown = function == self._function
        return not (is_called or is_shown), is_shown

    def _seen_in_a_trace(self, current: Repair, target: Mismatch) -> Slip | None:
        """Return the line of a fault that no small edit repairs, but that a run shows."""
        code, run = current
        call, function = target.call, target.call.given.function
        if call.given.script:
            return unrepaired.replaced_setting(self._search, self._run, code, call.case)
        if call in run.probes or call.answer.crash or count_entries(call.case) > LARGE:
            return None
        own = (found for found in diagnose(run) if found.mismatch.call.given.function == function)
        if not any(_is_about_a_subtraction(found.mistake.shown_by) for found in own):
            return None
        case = self._shown.call.case if function == self._function and not code.edits else call.case
        return unrepaired.cancellation(self._search, self._run, code, case)

    def _is_on_another_route(self, run: ExerciseRun, check: Check, target: Mismatch) -> bool:
        """Return whether the method is wrong. No small edit turns one method into another."""
        if check.together and check.is_rule:
            return check.kind != "memory" or target.call.case.role is Role.MEMORY
        is_rare = target.call not in run.probes and check.kind != "memory"
        return is_rare and any(found.mistake.cap for found in diagnose(run))

    def _mark_broken_rules(self, current: Repair, function: str) -> None:
        """Mark a wrong route or too large an array, which a true value says nothing about."""
        capped = [
            (found.check, found.mismatch) for found in diagnose(current.run) if found.mistake.cap
        ]
        large = [fault for fault in faults.by_severity(current.run) if fault[0].kind == "memory"]
        for fault in (fault for fault in [*capped, *large] if _function(fault) == function):
            self._mark_unrepaired(current, *fault, is_route=fault in capped)

    def _mark_unrepaired(
        self, current: Repair, check: Check, target: Mismatch, *, is_route: bool
    ) -> None:
        """Mark the line of a failure that has no repair, where a trace proves which it is."""
        search, run, call = self._search, self._run, target.call
        slip = None
        if check.kind == "memory":
            slip = unrepaired.largest_array(
                search, run, self._code, call.case, call.answer.peak_bytes
            )
        elif is_route:
            generic = Comparison(search, run, self._code, current.code, call.case).generic_case
            slip = unrepaired.other_method(search, run, current.code, generic)
        elif call.given.function != self._function and call in run.calls:
            slip = next(unrepaired.crash(self._search, run, self._code, call), None)
        if slip:
            self.found.slips.append(slip)
            self.found.fixed.add((call.given.function, check))

    def _clearest(
        self, target: Mismatch, run: ExerciseRun | None = None, check: Check | None = None
    ) -> Mismatch:
        """Return a failure like the target on the input where least is equal by chance."""
        if run is None or check is None or target.call not in run.ordinary:
            return target
        alike = [
            failure
            for failure in run.failures(check, Role.PROBE)
            if failure.call in run.ordinary and failure.symptom == target.symptom
            if type(failure.call.given) is type(target.call.given)
        ]

        def ambiguity(failure: Mismatch) -> int:
            sizes = [*sizes_in(run, failure.call.case).values()]
            arrays = [
                value
                for value in failure.call.given.arguments.values()
                if isinstance(value, np.ndarray)
            ]
            is_whole = any(array.dtype.kind in "biuf" and not (array % 1).any() for array in arrays)
            return len(sizes) - len({*sizes} - {1}) + 2 * is_whole

        return min(alike, key=ambiguity, default=target)

    def _repair(self, start: Repair, target: Mismatch) -> Repair | None:
        is_computing = self._code.only_computes(target.call.given.function)
        is_stuck = unrepaired.meets_a_stub(self._run, target.call)
        if not is_computing or is_stuck or _lacks_another_exercise(self._run, target):
            return None
        if edit := _import_edit(start.code, target):
            repair = self._search.proof(start, start.code.after(edit), target.call.case)
            if fixes(start, repair, target):
                return repair
        return Repairer(self._search, start, target).repair()

    def _describe(self, start: Repair, repair: Repair, check: Check, target: Mismatch) -> None:
        """Add a slip for each new change, in the order in which their lines run."""
        search, run, code, case = self._search, self._run, repair.code, target.call.case
        function = case.given.function
        shown = self._shown.call.case if function == self._function else case
        changes = [
            change
            for change in code.changes
            if change.edits[0] not in start.code.edits and _is_new(change, start.code)
        ]
        unproven = [
            change
            for change in changes
            if change.is_step and not is_own_fault(search, code, change, target)
        ]
        order = search.trace(code, case).trace.in_order()

        def time_of(change: Change) -> tuple[int, int]:
            """Return when a line ran. One without a variable counts as the next."""
            first = change.edits[0]
            later = [
                (variable.line.end_lineno or 0, number)
                for number, variable in enumerate(order)
                if variable.statement.key == first.statement.key
                and (variable.line.end_lineno or 0) >= first.line
            ]
            return min(later, default=(0, -1))[1], first.line

        for change in sorted(changes, key=time_of):
            words = FaultSentences(
                Comparison(search, run, code.without(change), code, case), change, shown
            )
            if change.is_step and len(changes) > 1 and words.comparison.differs_only_in_signs:
                continue  # it only agrees with the signs of another true value
            sentence = words.what_is_wrong()
            if check.kind == "memory":
                large = unrepaired.largest_array(
                    search, run, start.code, case, target.call.answer.peak_bytes
                )
                sentence = large.sentence if large else ""
            if change in unproven:
                place = change.edits[0].statement.source.place(change.edits[0].line)
                if sentence:
                    self.found.unmarked.append(f"{sentence} The cause is at or before {place}.")
            elif not sentence and code.has_step and not change.is_step:
                continue  # it only makes up for a true value that does not quite fit
            elif not unproven or words.is_sure:
                sentence = sentence or _what_fails(check, words.comparison)
                if raising := words.edit_of_a_crash_before_a_move:
                    self.found.slips.append(slips.of_change(run, Change((raising,)), sentence))
                    sentence = STILL_FAILS
                slip = slips.of_change(run, change, sentence)
                slip.aim = words.aim()
                self.found.slips.append(slip)
        self.found.fixed |= _fixed_by(repair, function)
        if function == self._function and (self._compared is None or case is self._compared.case):
            self._compared = Comparison(search, run, self._code, code, case)

    def _without_a_repair(self, pattern: str | None) -> Iterator[Slip]:
        statement = Slicer(self._code, self._function).function
        if self._shown.call.answer.crash:
            return
        if statement and "returned None" in self._shown.complaint:
            yield slips.where_it_ends(self._run, statement, self._function)
        elif pattern and not _is_about_a_subtraction(pattern):
            yield from filter(
                None, [slips.by_pattern(self._run, self._code, self._function, pattern)]
            )


def _is_about_a_subtraction(pattern: str | None) -> bool:
    """Return whether a minus sign is all that a mistake's pattern asks of the code."""
    return bool(pattern and re.fullmatch(pattern, "-"))


def _what_fails(check: Check, comparison: Comparison) -> str:
    """Return what is certain of a change that puts no known value right."""
    call = comparison.old.call
    if len(comparison.after.changes) == 1 or check.together or check.mismatch([call]):
        return f"Because of this line, a check fails: {check.claim}."
    return STILL_FAILS


def _imports_broken_file(crash: Crash | None) -> bool:
    """Return whether a crash comes of an import that is not valid Python, which no edit mends."""
    return crash is not None and (crash.cause or crash).error in NOT_PYTHON


def _lacks_another_exercise(run: ExerciseRun, target: Mismatch) -> bool:
    """Return whether the code calls a function of another exercise, which it never imports."""
    crash = target.call.answer.crash
    if not (crash and crash.error == "NameError" and crash.frames):
        return False
    file, line = crash.frames[-1]
    text = run.submission.files[file].line(line) if file in run.submission.files else ""
    others = (each for each in run.submission.catalog.exercises if each != run.exercise)
    names = (name for each in others for name in each.functions)
    return any(f"'{name}'" in crash.message and f"{name}(" in text for name in names)


def _fixed_by(repair: Repair, function: str) -> set[tuple[str, Check]]:
    """Return the functions and checks whose failures a repair has removed."""
    run = repair.run
    if repair.code.has_step:  # only generic inputs have tried it
        return {(function, check) for check in run.checks if check.kind not in BEYOND_STEPS}
    left = {
        (failure.call.given.function, check)
        for check in run.broken
        for failure in run.failures(check)
    }
    return {(name, check) for name in run.functions for check in run.checks} - left


def _function(fault: Fault) -> str:
    name: str = fault[1].call.given.function
    return name


def _is_new(change: Change, earlier: Code) -> bool:
    return not any(
        other.file == change.file and other.lines & change.lines for other in earlier.changes
    )


def _import_edit(code: Code, target: Mismatch) -> Edit | None:
    """Return an edit that adds a missing import at the top of the file."""
    crash = target.call.answer.crash
    missing = [name for name in USUAL_IMPORTS if crash and f"name '{name}' is not" in crash.message]
    if not (crash and missing and crash.frames):
        return None
    own = [statement for statement in code.statements if statement.key[0] == crash.frames[-1][0]]
    module = USUAL_IMPORTS[missing[0]]
    is_imported = any(statement.text.startswith(f"import {module.split()[0]}") for statement in own)
    if is_imported and sum(statement.text.count(f"{missing[0]}.") for statement in own) == 1:
        return None  # it is only called by another name in this one place
    imports = [each for each in own if isinstance(each.node, ast.Import | ast.ImportFrom)]
    harmless = imports or [each for each in own if each.is_definition]
    return Edit(0, "import", harmless[0], 0, 0, f"import {module}\n", (0, 0)) if harmless else None
