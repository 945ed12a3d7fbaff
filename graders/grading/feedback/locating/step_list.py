"""Lists the learner's own steps, each as right, wrong, following from a fault, or unknown."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from graders.authoring import Case
from graders.grading.feedback.faults import wrong_results
from graders.grading.feedback.locating.comparing import Comparison, Pair, seen_in, sizes_in
from graders.grading.feedback.locating.differences import is_same, name_of, needed
from graders.grading.feedback.locating.search import Traced
from graders.grading.feedback.locating.sizes import in_letters
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.feedback.locating.truth import Form
from graders.reports.record import StepResult, StepStatus

MAX_STEPS = 40


def steps_of(comparison: Comparison, shown: Case) -> list[StepResult]:
    """Return the steps of the code as it is written, with their shapes on the shown input."""
    run, on_shown = comparison.run, comparison.search.trace(comparison.before, shown)
    generic = comparison.search.trace(comparison.before, comparison.generic_case)
    sizes = sizes_in(run, shown), sizes_in(run, comparison.generic_case)
    steps = []
    for variable, status, step in _judged(comparison):
        seen, other = (seen_in(each, variable, may_move=False) for each in (on_shown, generic))
        if seen is None and status != "wrong":
            continue
        if status == "right" and (result := _wrong_result(comparison, on_shown, variable)):
            status, step = "wrong", result  # it is some true step, but not the one to return
        shapes = [
            (each.shape, size) for each, size in zip((seen, other), sizes, strict=True) if each
        ]
        source = variable.statement.source
        cell, line = source.position((variable.line if variable.name else variable.node).lineno)
        file, name = str(run.submission.base / source.path), name_in(variable, shown)
        shape, letters = ([*seen.shape], in_letters(shapes)) if seen else (None, "")
        letters = "tuple" if seen and seen.sort == "tuple" else letters
        steps.append(StepResult(file, line, name, shape, step, status, cell, letters))
    return steps[:MAX_STEPS]


def name_in(variable: Variable, case: Case) -> str:
    """Return a variable's name or, for a returned value, the name of that result."""
    results = case.given.results
    count = len(getattr(getattr(variable.line, "value", None), "elts", [variable.node]))
    if variable.name:
        return variable.name
    if variable.function == case.given.function and count == len(results):
        return results[variable.position]
    return f"{variable.function}()"


def _judged(comparison: Comparison) -> Iterator[tuple[Variable, StepStatus, str | None]]:
    pairs, changes = comparison.pairs, comparison.after.changes
    sizes = sizes_in(comparison.run, comparison.generic_case)
    has_wrong = False
    for number, pair in enumerate(pairs):
        variable, seen = pair.variable, comparison.old.trace.seen[pair.variable.node]
        form = comparison.form_of(variable) or pair.form
        found = comparison.recognise(seen.turns[-1]) if seen.turns else None
        is_changed = _is_changed(comparison, variable)
        is_first = not has_wrong and not _is_in_a_sound_helper(comparison, variable)
        is_wrong = bool(pair.values and (is_changed or is_first))
        is_unnamed = not (changes or variable.name or pair.form)
        if is_unnamed and (result := _wrong_result(comparison, comparison.old, variable)):
            yield variable, "wrong", result
        elif form and not is_changed and _is_another_true_value(comparison, pair):
            yield variable, "right", name_of(form, sizes)
        elif form and (is_wrong or (is_changed and comparison.in_place_of_numbers(pair))):
            has_wrong = True
            yield variable, "wrong", _wanted(comparison, pair, needed(form, found))
        elif _is_blank(pair):
            continue
        elif is_wrong and found and found.is_true:  # the repair has only gone another way
            yield variable, "right", name_of(found, sizes)
        elif is_wrong and (later := _step_made_from(variable, pairs[number + 1 :])):
            has_wrong = True
            yield variable, "wrong", f"a step towards {name_of(needed(later, None), sizes)}"
        elif (
            _is_passed_on(variable)
            or seen.holds not in ("f", "c", "i")
            or (seen.sort == "int" and not pair.form)
        ):
            continue
        elif form and pair.values:
            yield variable, "follows", _wanted(comparison, pair, form)
        elif form and pair.form and seen.turns:
            yield variable, "right", name_of(form, sizes)
        else:
            yield variable, "unknown", None
    if comparison.old.call.answer.crash:  # a faulty line may not have given a value at all
        known = {pair.variable.key for pair in pairs}
        for variable in comparison.new.trace.in_order():
            if (
                variable.key not in known
                and not _is_passed_on(variable)
                and _is_changed(comparison, variable)
                and (form := comparison.form_of(variable))
            ):
                if len(changes) > 1 and form.layout == "transposed":  # another may turn it back
                    form = replace(form, layout="")
                yield variable, "wrong", name_of(needed(form, None), sizes)


def _wanted(comparison: Comparison, pair: Pair, form: Form) -> str:
    """Return what a value should be, with the shape if its numbers are right already."""
    name = name_of(form, sizes_in(comparison.run, comparison.generic_case))
    if pair.values and comparison.case is comparison.generic_case:
        yours, true = pair.values
        if yours.ndim != true.ndim > 0 or yours.shape != true.shape == yours.T.shape:
            has_numbers = any(
                is_same(each.squeeze(), true.squeeze(), form) for each in (yours, yours.T)
            )
            shape = in_letters([(true.shape, comparison.sizes)])
            return f"{name}, with shape {shape}" if has_numbers else name
    return name


def _is_blank(pair: Pair) -> bool:
    """Return whether a line only makes room for values that later lines fill in."""
    value = getattr(pair.variable.line, "value", None)
    function = ast.unparse(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""
    is_resized = bool(pair.values and pair.values[0].shape != pair.values[1].shape)
    return function.removesuffix("_like") in ("zeros", "empty") and not is_resized


def _step_made_from(variable: Variable, later: list[Pair]) -> Form | None:
    """Return the first step that is computed from a variable, and that the repair puts right."""
    sources = {variable.name or variable.function}
    for pair in later:
        nodes = ast.walk(pair.variable.line)
        reads = (node for node in nodes if isinstance(node, ast.Name | ast.Attribute))
        if sources & {
            name for node in reads for name in (ast.unparse(node), getattr(node, "attr", ""))
        }:
            if pair.form and pair.values:
                return pair.form
            sources.add(pair.variable.name or pair.variable.function)
    return None


def _is_changed(comparison: Comparison, variable: Variable) -> bool:
    """Return whether a change of its own line alters a variable, and not only its neighbour."""
    code, file = comparison.after, variable.statement.key[0]
    change = next((each for each in code.changes if each.touches(file, variable.line)), None)
    is_shared = isinstance(getattr(variable.line, "value", None), ast.Tuple)
    if change is None or not is_shared or len(code.changes) == 1:
        return change is not None
    without = comparison.search.trace(code.without(change), comparison.case)
    old, new = seen_in(without, variable), seen_in(comparison.new, variable)
    return not (
        old and new and old.turns and new.turns and is_same(old.turns[-1], new.turns[-1], None)
    )


def _is_another_true_value(comparison: Comparison, pair: Pair) -> bool:
    """Return whether a value is its true step, but of another turn or another random draw."""
    if not (pair.values and pair.form) or pair.values[0].shape != pair.values[1].shape:
        return False
    last = comparison.old.trace.seen[pair.variable.node].turns[-1]
    found, form = comparison.recognise(last), comparison.form_of(pair.variable)
    return bool(found and form and found.key == form.key and not is_same(*pair.values, form))


def _is_in_a_sound_helper(comparison: Comparison, variable: Variable) -> bool:
    """Return whether a variable is of a helper that no change touches."""
    given = comparison.case.given
    edited = {edit.statement.key for edit in comparison.after.edits}
    return (
        not given.script
        and variable.function != given.function
        and (variable.statement.key not in edited)
    )


def _wrong_result(comparison: Comparison, traced: Traced, variable: Variable) -> str:
    """Return the result that a call returns the variable as, if a check finds that wrong."""
    call, ran = traced.call, comparison.old.trace.in_order()
    last = {each.name: each.key for each in ran if each.function == variable.function}
    names = {
        name_in(each, call.case)
        for each in ran
        if not each.name and each.function == variable.function
        if each.key == variable.key or last.get(getattr(each.node, "id", "?")) == variable.key
    }
    if call.answer.crash or not (names and (names := names & {*wrong_results(call)})):
        return ""
    checks = (each for each in comparison.run.broken if each.reads(call.case) and not each.together)
    failures = (check.mismatch([call]) for check in checks)
    wrong = (failure.subject for failure in failures if failure and failure.subject in names)
    return next((f"the result `{name}`" for name in wrong), "")


def _is_passed_on(variable: Variable) -> bool:
    return (
        not variable.name
        and isinstance(variable.node, ast.Name | ast.Attribute)
        and getattr(variable.node, "attr", "") != "T"
    )
