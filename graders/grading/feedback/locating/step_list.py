"""Lists the learner's own steps, each as right, wrong, following from a fault, or unknown."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from graders.authoring import Case
from graders.grading.feedback.faults import wrong_results
from graders.grading.feedback.locating.comparing import Comparison, Pair, seen_in, sizes_in
from graders.grading.feedback.locating.differences import RELATED, is_same, name_of, needed
from graders.grading.feedback.locating.search import Traced
from graders.grading.feedback.locating.sizes import in_letters
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.feedback.locating.truth import KEPT_REVERSED, Form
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
        elif status == "right" and _is_right_by_chance(comparison, shown, variable):
            status, step = "unknown", None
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


def is_a_size(variable: Variable) -> bool:
    """Return whether a variable is unpacked from a shape. Any names will do for those."""
    return getattr(getattr(variable.line, "value", None), "attr", "") == "shape"


def _judged(comparison: Comparison) -> Iterator[tuple[Variable, StepStatus, str | None]]:
    pairs, changes = comparison.pairs, comparison.after.changes
    sizes = sizes_in(comparison.run, comparison.generic_case)
    has_wrong = any(
        pair.values and pair.form and comparison.change_of(pair.variable) for pair in pairs
    )
    for number, pair in enumerate(pairs):
        variable, seen = pair.variable, comparison.old.trace.seen[pair.variable.node]
        form = comparison.form_of(variable) or pair.form
        found = comparison.recognise(seen.turns[-1]) if seen.turns else None
        if pair.values and pair.form and comparison.ends_alike(variable):
            form = pair.form if comparison.change_of(variable) else form  # an earlier turn is wrong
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
        elif _is_blank(pair) or is_a_size(variable):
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
            asked = form if _is_from_eigh(variable) else needed(form, found)
            yield variable, "follows", _wanted(comparison, pair, asked)
        elif (
            form
            and comparison.change_of(variable)
            and (
                form.part == KEPT_REVERSED or comparison.on_other_inputs(variable, comparison.case)
            )
        ):
            continue  # it may have a part in its line's fault, which this input does not show
        elif form and pair.form and seen.turns:
            yield variable, "right", name_of(form, sizes)
        else:
            yield variable, "unknown", None
    if comparison.old.call.answer.crash:  # a faulty line may not have given a value at all
        written = {variable.key for variable in comparison.old.trace.variables}
        unreached = written - {pair.variable.key for pair in pairs}
        for variable in comparison.new.trace.in_order():
            if (
                variable.key in unreached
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


def _is_from_eigh(variable: Variable) -> bool:
    """Return whether a variable comes straight from a solver that puts the smallest first."""
    return _function_called(variable) in ("eigh", "eigvalsh")


def _function_called(variable: Variable) -> str:
    value = getattr(variable.line, "value", None)
    return ast.unparse(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""


def _is_blank(pair: Pair) -> bool:
    """Return whether a line only makes room for values that later lines fill in."""
    function = _function_called(pair.variable)
    is_resized = bool(pair.values and pair.values[0].shape != pair.values[1].shape)
    return function.removesuffix("_like") in ("zeros", "empty") and not is_resized


def _step_made_from(variable: Variable, later: list[Pair]) -> Form | None:
    """Return the first step that is computed from a variable, and that the repair puts right."""
    sources = {variable.name or variable.function}
    for pair in later:
        nodes = ast.walk(pair.variable.line)
        reads = (
            node
            for node in nodes
            if isinstance(node, ast.Name | ast.Attribute)
            if isinstance(node.ctx, ast.Load) or isinstance(pair.variable.line, ast.AugAssign)
        )
        if sources & {
            name for node in reads for name in (ast.unparse(node), getattr(node, "attr", ""))
        }:
            if pair.form and pair.values:
                return pair.form
            sources.add(pair.variable.name or pair.variable.function)
    return None


def _is_changed(comparison: Comparison, variable: Variable) -> bool:
    """Return whether a change of its own line alters a variable, and not only its neighbour."""
    code, change = comparison.after, comparison.change_of(variable)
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
    if not (pair.values and pair.form):
        return False
    if comparison.ends_alike(pair.variable):
        return True
    if pair.values[0].shape != pair.values[1].shape:
        return False
    last = comparison.old.trace.seen[pair.variable.node].turns[-1]
    found, form = comparison.recognise(last), comparison.form_of(pair.variable)
    return bool(found and form and found.key == form.key and not is_same(*pair.values, form))


def _is_right_by_chance(comparison: Comparison, shown: Case, variable: Variable) -> bool:
    """Return whether a step of code that has no repair is untrue on another input."""
    search, form = comparison.search, comparison.form_of(variable)
    if form is None or comparison.after.changes:
        return False
    for case in (shown, comparison.second_case):
        seen = seen_in(search.trace(comparison.before, case), variable, may_move=False)
        true = [each.value.squeeze() for each in search.truth(case).forms if each.key == form.key]
        for value in seen.turns[-1:] if seen and true else ():
            if not any(is_same(value.squeeze(), each, form, RELATED) for each in true):
                return True
    return False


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
    if call.answer.crash or not (names := names & {*call.given.results}):
        return ""
    checks = (each for each in comparison.run.broken if each.reads(call.case) and not each.together)
    failures = (check.mismatch([call]) for check in checks)
    wrong = (
        failure.subject
        for failure in filter(None, failures)
        if failure.subject in names
        and (failure.as_digits or failure.subject in wrong_results(call))
    )
    return next((f"the result `{name}`" for name in wrong), "")


def _is_passed_on(variable: Variable) -> bool:
    return (
        not variable.name
        and isinstance(variable.node, ast.Name | ast.Attribute)
        and getattr(variable.node, "attr", "") != "T"
    )
