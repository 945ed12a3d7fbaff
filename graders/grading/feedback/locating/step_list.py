"""Lists the learner's own steps, each as right, wrong, following from a fault, or unknown."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from graders.authoring import Case, Mismatch
from graders.authoring.numerics.measures import Array
from graders.grading.feedback.faults import wrong_results
from graders.grading.feedback.locating.comparing import Comparison, Pair, seen_in, sizes_in
from graders.grading.feedback.locating.differences import (
    PIECES,
    RELATED,
    SLIGHT,
    in_contrast,
    is_same,
    name_of,
    needed,
)
from graders.grading.feedback.locating.sizes import in_letters
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.feedback.locating.truth import KEPT_REVERSED, Form
from graders.reports.record import StepResult, StepStatus

MAX_STEPS = 40
NOT_ARRAYS = {"tuple": "tuple", "list": "list", "function": "function", "none": "None"}
"""What stands in place of the shape, for each sort of value that is no array and no number."""
Judgement = tuple[StepStatus, str | None]
"""A status, and the step that the value is or should be."""
UNKNOWN: Judgement = "unknown", None


def steps_of(comparison: Comparison, shown: Case) -> list[StepResult]:
    """Return the steps of the code as it is written, with their shapes on the shown input."""
    run, cases = comparison.run, (shown, comparison.generic_case)
    traces = [comparison.search.trace(comparison.before, case) for case in cases]
    sizes = [sizes_in(run, case) for case in cases]
    steps = []
    for variable, (status, step) in _Judge(comparison, shown).judgements():
        seen, other = (seen_in(each, variable, may_move=False) for each in traces)
        if seen is None and not (status == "wrong" and traces[0].call.answer.crash):
            continue
        shapes = [
            (each.shape, size) for each, size in zip((seen, other), sizes, strict=True) if each
        ]
        source = variable.statement.source
        cell, line = source.position((variable.line if variable.name else variable.node).lineno)
        file, name = str(run.submission.base / source.path), name_in(variable, shown)
        shape, letters = ([*seen.shape], in_letters(shapes)) if seen else (None, "")
        letters = NOT_ARRAYS.get(seen.sort, letters) if seen else letters
        if (row := StepResult(file, line, name, shape, step, status, cell, letters)) not in steps:
            steps.append(row)
    return steps[:MAX_STEPS]


def name_in(variable: Variable, case: Case) -> str:
    """Return a variable's name or, for a returned value, the name of that result."""
    results = case.given.results
    count = len(getattr(getattr(variable.line, "value", None), "elts", [variable.node]))
    if variable.name:
        return variable.name
    if variable.function == case.given.function and count == len(results):
        return results[variable.position]
    return f"{variable.function}()" + f"[{variable.position}]" * (count > 1)


def is_a_size(variable: Variable) -> bool:
    """Return whether a variable is unpacked from a shape. Any names will do for those."""
    return getattr(getattr(variable.line, "value", None), "attr", "") == "shape"


def has_neighbours(variable: Variable) -> bool:
    """Return whether a variable's line gives several values, each from its own expression."""
    return isinstance(getattr(variable.line, "value", None), ast.Tuple)


class _Judge:
    """Judges each variable. Where the evidence is mixed, the variable is left out."""

    def __init__(self, comparison: Comparison, shown: Case):
        self._comparison, self._shown = comparison, shown
        self._sizes = sizes_in(comparison.run, comparison.generic_case)
        self._has_wrong = any(
            pair.values and pair.form and comparison.change_of(pair.variable)
            for pair in comparison.pairs
        )

    def judgements(self) -> Iterator[tuple[Variable, Judgement]]:
        for number, pair in enumerate(self._comparison.pairs):
            judgement = self._judged(pair, self._comparison.pairs[number + 1 :])
            if judgement and judgement[0] == "right":
                judgement = self._confirmed(pair.variable, judgement)
            if judgement:
                self._has_wrong |= judgement[0] == "wrong"
                yield pair.variable, judgement
        if self._comparison.old.call.answer.crash:
            yield from self._unreached()

    def _judged(self, pair: Pair, later: list[Pair]) -> Judgement | None:
        comparison, variable = self._comparison, pair.variable
        seen, is_changed = comparison.old.trace.seen[variable.node], self._is_changed(variable)
        form = comparison.form_of(variable) or pair.form
        found = comparison.recognise(seen.turns[-1]) if seen.turns else None
        if not (comparison.after.changes or variable.name or form):
            return self._as_a_result(variable) or self._unknown(pair)
        if form and pair.values and not is_changed and self._is_of_another_turn(pair, found, form):
            return "right", name_of(form, self._sizes)
        if is_changed and pair.values and comparison.ends_alike(variable):
            form = pair.form  # it is an earlier turn that is wrong
        is_first = not (self._has_wrong or self._is_in_a_sound_helper(variable))
        is_wrong = bool(pair.values and (is_changed or is_first))
        held = comparison.in_place_of_numbers(pair) if is_changed else ""
        if held == "complex":
            return "wrong", "real numbers"
        if form and (is_wrong or held):
            return "wrong", self._wanted(pair, needed(form, found))
        if is_changed and (step := self._step_taken_from_a_tuple(variable, later)):
            return "wrong", f"a step towards {name_of(needed(step, None), self._sizes)}"
        if _is_blank(pair) or is_a_size(variable):
            return None
        if is_wrong and found and found.is_true:  # the repair has only gone another way
            return "right", name_of(found, self._sizes)
        if is_wrong and (step := _step_made_from(variable, later)):
            return "wrong", f"a step towards {name_of(needed(step, None), self._sizes)}"
        if not (form and seen.turns and (pair.values or pair.form) and self._unknown(pair)):
            return self._unknown(pair)
        if pair.values and self._may_have_its_own_fault(variable):
            return None
        if pair.values:
            is_ascending = _function_called(variable) in ("eigh", "eigvalsh")
            status: StepStatus = "wrong" if self._lacks_the_same_reversal(variable) else "follows"
            return status, self._wanted(pair, form if is_ascending else needed(form, found))
        is_doubtful = form.part == KEPT_REVERSED and comparison.change_of(variable)
        return None if is_doubtful else ("right", name_of(form, self._sizes))

    def _unknown(self, pair: Pair) -> Judgement | None:
        """Return that a variable is not recognised, unless it is of no interest."""
        seen = self._comparison.old.trace.seen[pair.variable.node]
        is_numbers = seen.holds in ("f", "c", "i") and (seen.sort != "int" or pair.form)
        is_plain = _is_passed_on(pair.variable) or isinstance(pair.variable.value, ast.Constant)
        return UNKNOWN if is_numbers and not is_plain else None

    def _confirmed(self, variable: Variable, right: Judgement) -> Judgement | None:
        """Return what is left of a step's being right, once other inputs have had their say."""
        comparison = self._comparison
        if wrong := self._as_a_result(variable):
            return wrong
        if self._failures_as_a_result(variable):
            return None
        if not comparison.after.changes:
            return right if self._is_true_elsewhere(variable) else UNKNOWN
        if comparison.change_of(variable) and not has_neighbours(variable):
            return None  # its line is marked, though not for this value
        is_covered = any(change.is_step for change in comparison.after.changes)
        if is_covered and not self._is_true_elsewhere(variable):
            return None  # a true value that is put in later hides any fault of this line
        is_in_doubt = comparison.change_of(variable) or comparison.is_about_rare_input
        return (
            None
            if is_in_doubt and any(comparison.on_other_inputs(variable, self._shown))
            else right
        )

    def _unreached(self) -> Iterator[tuple[Variable, Judgement]]:
        """Yield the variables of the faulty lines that a crash has left without a value."""
        comparison = self._comparison
        written = {variable.key for variable in comparison.old.trace.variables}
        unreached = written - {pair.variable.key for pair in comparison.pairs}
        for variable in comparison.new.trace.in_order():
            if (
                variable.key in unreached
                and not _is_passed_on(variable)
                and self._is_changed(variable)
                and (form := comparison.form_of(variable))
            ):
                if len(comparison.after.changes) > 1 and form.layout == "transposed":
                    form = replace(form, layout="")  # another change may only turn it back
                yield variable, ("wrong", name_of(needed(form, None), self._sizes))

    def _wanted(self, pair: Pair, form: Form) -> str:
        """Return what a value should be, with what it lacks if its numbers are right already."""
        name = in_contrast(form, self._comparison.held_by(pair), self._sizes)
        if not pair.values or self._comparison.case is not self._comparison.generic_case:
            return name
        yours, true = pair.values
        if is_same(yours, true, form):
            return f"{name}, with signs that agree with the other values"
        layouts = (yours, yours.T) if true.ndim and yours.shape != true.shape else ()
        if any(is_same(each.squeeze(), true.squeeze(), form) for each in layouts):
            return f"{name}, with shape {in_letters([(true.shape, self._sizes)])}"
        return name

    def _is_changed(self, variable: Variable) -> bool:
        """Return whether a change of its own line alters a variable, and not only its neighbour."""
        comparison = self._comparison
        code, change = comparison.after, comparison.change_of(variable)
        is_unpacked = _function_called(variable) in ("svd", "eigh", "qr")
        if (
            change is None
            or not (has_neighbours(variable) or is_unpacked)
            or len(code.changes) == 1
        ):
            return change is not None
        without = comparison.search.trace(code.without(change), comparison.case)
        old, new = seen_in(without, variable), seen_in(comparison.new, variable)
        return not (
            old and new and old.turns and new.turns and is_same(old.turns[-1], new.turns[-1], None)
        )

    def _step_taken_from_a_tuple(self, variable: Variable, later: list[Pair]) -> Form | None:
        """Return the first wrong step that comes from a decomposition which is not unpacked."""
        seen = self._comparison.old.trace.seen[variable.node]
        is_whole = seen.sort == "tuple" and _function_called(variable) in ("svd", "eigh", "qr")
        return _step_made_from(variable, later) if is_whole and variable.name else None

    def _may_have_its_own_fault(self, variable: Variable) -> bool:
        """Return whether a line reads a value that no row calls wrong, but that a repair changes.

        An added line replaces that value, or it is an array to fill and one of several faults.
        """
        comparison, read = self._comparison, _names_read_for_values(variable.line)
        wrong = {pair.variable.name for pair in comparison.pairs if pair.values}
        added = (
            edit.text.partition(" = ")[0]
            for edit in comparison.after.edits
            if edit.kind == "missing" and edit.text.endswith("; ")
            if edit.statement.key == variable.statement.key
        )
        if (read - wrong).intersection(added):
            return True
        return len(comparison.after.changes) > 1 and any(
            _is_blank(pair) and comparison.change_of(pair.variable)
            for pair in comparison.pairs
            if (pair.variable.function, pair.variable.name) == (variable.function, variable.name)
        )

    def _lacks_the_same_reversal(self, variable: Variable) -> bool:
        """Return whether a line reads no wrong value, but one that an added line reverses."""
        comparison, read = self._comparison, {*_names_read(variable.line)} - {""}
        pairs = (pair for pair in comparison.pairs if pair.variable is not variable)
        if any(pair.values and pair.variable.name in read for pair in pairs):
            return False
        return any(
            read.intersection(edit.text.partition(" = ")[0].split(", "))
            for edit in comparison.after.edits
            if edit.kind == "sorting" and edit.text.endswith("; ")
            if edit.statement.key == variable.statement.key
        )

    def _is_of_another_turn(self, pair: Pair, found: Form | None, form: Form) -> bool:
        """Return whether a value differs only as that of another turn or random draw does."""
        if self._comparison.ends_alike(pair.variable):
            return True
        if not (pair.values and found and found.key == form.key) or self._shown.given.script:
            return False  # in a script, it would be left over from an earlier call
        yours, true = pair.values
        return yours.shape == true.shape and not is_same(yours, true, form, SLIGHT)

    def _is_true_elsewhere(self, variable: Variable) -> bool:
        """Return whether a variable is its step on the shown input, and on a second generic one."""
        comparison, search = self._comparison, self._comparison.search
        if (form := comparison.form_of(variable)) is None:
            return True
        if form.layout in PIECES and self._shown.given.script:
            return False  # an attribute that holds one row may be meant to hold more
        for case in (self._shown, comparison.second_case):
            seen = seen_in(search.trace(comparison.before, case), variable, may_move=False)
            true = [each.value for each in search.truth(case).forms if each.key == form.key]
            for value in seen.turns[-1:] if seen and true else ():
                if not any(is_same(value.squeeze(), one.squeeze(), form, RELATED) for one in true):
                    return False
                if case is self._shown and self._has_lost_digits(value, true, form):
                    return False
        return True

    def _has_lost_digits(self, value: Array, true: list[Array], form: Form) -> bool:
        """Return whether the failure is about tiny numbers, and this value has them wrong too."""
        if form.step.sign_free or not any(failure.as_digits for failure in self._failures):
            return False
        alike = (one.ravel() for one in true if one.size == value.size)
        return value.ndim == 1 and not any(np.allclose(value, one, SLIGHT, 0) for one in alike)

    def _is_in_a_sound_helper(self, variable: Variable) -> bool:
        """Return whether a variable is of a helper that no change touches."""
        given = self._comparison.case.given
        edited = {edit.statement.key for edit in self._comparison.after.edits}
        is_helper = not given.script and variable.function != given.function
        return is_helper and variable.statement.key not in edited

    def _as_a_result(self, variable: Variable) -> Judgement | None:
        """Return that a variable is wrong, if the shown call returns it and it plainly is."""
        for failure in self._failures_as_a_result(variable):
            if failure.as_digits or failure.subject in wrong_results(failure.call):
                return "wrong", f"the result `{failure.subject}`"
        return None

    def _failures_as_a_result(self, variable: Variable) -> list[Mismatch]:
        """Return the failures of each result that an unchanged line returns the variable as."""
        comparison = self._comparison
        ran = [
            each for each in comparison.old.trace.in_order() if each.function == variable.function
        ]
        last = {each.name: each.key for each in ran}
        names = {
            name_in(each, self._shown)
            for each in ran
            if not (each.name or comparison.change_of(each))
            if variable.key in (each.key, last.get(getattr(each.node, "id", "?")))
        }
        if variable.name.startswith("self.") and last.get(variable.name) == variable.key:
            names.add(variable.name.removeprefix("self."))
        return [failure for failure in self._failures if failure.subject in names] if names else []

    @cached_property
    def _failures(self) -> list[Mismatch]:
        """Return what the checks find wrong with the results of the shown call."""
        comparison = self._comparison
        call = comparison.search.trace(comparison.before, self._shown).call
        broken = () if call.answer.crash else comparison.run.broken
        checks = (check for check in broken if check.reads(call.case) and not check.together)
        return [*filter(None, (check.mismatch([call]) for check in checks))]


def _function_called(variable: Variable) -> str:
    value = getattr(variable.line, "value", None)
    return ast.unparse(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""


def _is_blank(pair: Pair) -> bool:
    """Return whether a line only makes room for values that later lines fill in."""
    function = _function_called(pair.variable)
    is_resized = bool(pair.values and pair.values[0].shape != pair.values[1].shape)
    return function.removesuffix("_like") in ("zeros", "empty") and not is_resized


def _is_passed_on(variable: Variable) -> bool:
    return (
        not variable.name
        and isinstance(variable.node, ast.Name | ast.Attribute)
        and getattr(variable.node, "attr", "") != "T"
    )


def _step_made_from(variable: Variable, later: list[Pair]) -> Form | None:
    """Return the first step that is computed from a variable, and that the repair puts right."""
    sources = {variable.name or variable.function}
    for pair in later:
        if sources.isdisjoint(_names_read(pair.variable.line)):
            continue
        if pair.form and pair.values:
            return pair.form
        sources.add(pair.variable.name or pair.variable.function)
    return None


def _names_read_for_values(line: ast.stmt) -> set[str]:
    """Return the names that a line reads for more than their size."""
    sized = set[ast.AST]()
    for node in ast.walk(line):
        match node:
            case ast.Call(ast.Name("len"), [array]) | ast.Attribute(array, "shape" | "size"):
                sized.add(array)
    names = (node for node in ast.walk(line) if isinstance(node, ast.Name) and node not in sized)
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def _names_read(line: ast.stmt) -> Iterator[str]:
    for node in ast.walk(line):
        if isinstance(node, ast.Name | ast.Attribute) and (
            isinstance(node.ctx, ast.Load) or isinstance(line, ast.AugAssign)
        ):
            yield from (ast.unparse(node), getattr(node, "attr", ""))
