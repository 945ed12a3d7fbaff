"""The lines that a run proves to be at fault, where no repair is known."""

import ast
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Call, Case
from graders.grading.feedback.locating import slips
from graders.grading.feedback.locating.code import Code
from graders.grading.feedback.locating.comparing import sizes_in
from graders.grading.feedback.locating.crashes import crash_site
from graders.grading.feedback.locating.differences import name_of
from graders.grading.feedback.locating.fault_sentences import DECOMPOSITIONS
from graders.grading.feedback.locating.search import LARGE, HangError, Search
from graders.grading.feedback.locating.sizes import in_letters
from graders.grading.verdict.run import ExerciseRun
from graders.reports.record import Slip

VIEWS = (ast.Attribute, ast.Subscript)
LOOP_LINES = 5000
BYTES_PER_ENTRY, SHARE_OF_PEAK = 8, 0.3
CANCELLED = 1e-11
"""A difference that is this small, for what is subtracted, has lost most of its digits."""


def largest_array(
    search: Search, run: ExerciseRun, code: Code, case: Case, peak: int
) -> Slip | None:
    """Return the place that first builds an array which accounts for the memory that was used."""
    seen = search.trace(code, case).trace.seen if peak else {}
    for node, value in seen.items():
        is_new = not isinstance(node, (*VIEWS, ast.arg)) and not isinstance(
            getattr(node, "ctx", None), ast.Load
        )
        size = math.prod(value.shape) * BYTES_PER_ENTRY
        if value.sort == "array" and is_new and size >= SHARE_OF_PEAK * peak:
            statement = next(each for each in code.statements if node in each.nodes)
            shape = in_letters([(value.shape, sizes_in(run, case))])
            sentence = f"This line builds an array that has shape {shape}, which is too large."
            return slips.at_span(run, statement, statement.span(node), "trace", sentence)
    return None


def other_method(search: Search, run: ExerciseRun, code: Code, case: Case) -> Slip | None:
    """Return the one decomposition of code that is known to take the wrong route."""
    seen = search.trace(code, case).trace.seen
    calls = [
        (statement, node, name)
        for statement in code.needed_by(case.given.function)
        for node in statement.nodes
        if isinstance(node, ast.Call) and node.args and node in seen
        if (name := ast.unparse(node.func).rpartition(".")[2]) in DECOMPOSITIONS.keys() - {"qr"}
    ]
    if len(calls) != 1:
        return None
    [(statement, node, name)] = calls
    rules = (check for check in run.broken if check.kind in ("route", "stability"))
    failing = [failure.call.case for check in rules for failure in run.failures(check)[:1]]
    if any(
        node not in search.trace(code, other).trace.seen
        for other in failing
        if other.table and other.table.X.size <= LARGE
    ):
        return None  # the failing input takes another branch
    turns = seen[node.args[0]].turns if node.args[0] in seen else ()
    if not (form := search.truth(case).recognise(turns[-1]) if turns else None):
        return None
    said = f"This line {DECOMPOSITIONS[name]} {name_of(form, sizes_in(run, case))}"
    sentence = f"{said}, but the method of this exercise needs another matrix."
    return slips.at_span(run, statement, statement.span(node), "trace", sentence)


def cancellation(search: Search, run: ExerciseRun, code: Code, case: Case) -> Slip | None:
    """Return the last subtraction of two numbers that are nearly equal."""
    seen, found = search.trace(code, case).trace.seen, {}
    for statement in code.needed_by(case.given.function):
        for node in statement.nodes:
            match node:
                case ast.BinOp(_, ast.Sub(), taken):
                    found[node] = statement, node, taken
                case ast.AugAssign(ast.Name() as target, ast.Sub(), taken):
                    found[target] = statement, node, taken  # type: ignore[index,assignment]
    for result in (node for node in reversed(seen) if node in found):
        statement, node, taken = found[result]
        if seen[result].holds == "f" and seen[result].turns and seen[taken].turns:
            left, size = np.abs(seen[result].turns[-1]), np.abs(seen[taken].turns[-1])
            if left.ndim > 1:  # single entries of a residual cancel in right code too
                left, size = left.max(initial=0), size.max(initial=0)
            if np.any(left < CANCELLED * size):
                sentence = (
                    "The two sides of this subtraction are almost equal on some inputs, so their "
                    "difference holds few correct digits."
                )
                return slips.at_span(run, statement, statement.span(node), "trace", sentence)
    return None


def replaced_setting(search: Search, run: ExerciseRun, code: Code, case: Case) -> Slip | None:
    """Return where a method that is called twice overwrites an argument of `__init__`."""
    trace = search.trace(code, case).trace
    ran = [each for each in trace.in_order() if trace.seen[each.node].turns]
    settings = {
        each.name: trace.seen[each.node].turns
        for each in ran
        if each.function == "__init__" and isinstance(each.value, ast.Name) and "." in each.name
    }
    repeated = {
        each.function
        for each in ran
        if trace.seen[each.node].turns[1:] and each.line not in each.statement.repeated
    }
    for each in ran:
        if each.name in settings and each.function in repeated and "__init__" not in repeated:
            old, new = settings[each.name][0], trace.seen[each.node].turns[0]
            if not np.array_equal(old, new):
                sentence = (
                    f"`{each.name}` holds what `__init__` was given, until this line replaces it. "
                    f"The next call of `{each.function}` then starts from the new value."
                )
                span = each.statement.span(each.node)
                return slips.at_span(run, each.statement, span, "trace", sentence)
    return None


def crash(search: Search, run: ExerciseRun, code: Code, call: Call[Any]) -> Iterator[Slip]:
    """Yield the place where a call raised, with its operands."""
    raised = call.answer.crash
    if raised is None or meets_a_stub(run, call):
        return
    alike = [other.case for other in run.probes if type(other.given) is type(call.given)]
    site = crash_site(search, run, code, [call.case, *alike[:3]])
    if site is None or site.crash.frames != raised.frames:
        yield from line_that_raised(run, call)
        return
    statement, node, line = site.statement, site.node, raised.frames[-1][1]
    sentence = site.explain()
    if isinstance(node, ast.expr) and node.lineno == line:
        yield slips.at_span(run, statement, statement.span(node), "crash", sentence)
    else:
        yield slips.at_line(run, statement.source, line, "crash", sentence)


def line_that_raised(run: ExerciseRun, call: Call[Any]) -> Iterator[Slip]:
    raised = call.answer.crash
    if raised and raised.frames and not meets_a_stub(run, call):
        file, line = raised.frames[-1]
        if source := run.submission.files.get(file):
            yield slips.at_line(run, source, line, "crash", "")


def meets_a_stub(run: ExerciseRun, call: Call[Any]) -> bool:
    """Return whether the call has stopped in a function that is not written yet."""
    raised = call.answer.crash
    if not (raised and raised.error == "NotImplementedError" and raised.frames):
        return False
    source = run.submission.files.get(raised.frames[-1][0])
    return bool(source and source.is_stub_at(raised.frames[-1][1]))


def endless_loop(search: Search, run: ExerciseRun, code: Code, case: Case) -> Iterator[Slip]:
    """Yield the `while` loop in which a call that ran out of time is stuck."""
    stopped = search.briefly(case, LOOP_LINES).answer.crash
    if stopped and stopped.ending:
        raise HangError
    if stopped is None or stopped.error or not stopped.frames:
        return
    statement, line = code.holding(*stopped.frames[-1]), stopped.frames[-1][1]
    for loop in statement.nodes if statement else ():
        if (
            statement
            and isinstance(loop, ast.While)
            and loop.lineno <= line <= (loop.end_lineno or 0)
        ):
            sentence = f"The code was still in this loop after running {LOOP_LINES:,} lines."
            slip = slips.at_span(run, statement, statement.span(loop.test), "trace", sentence)
            slip.question = "Which line of the loop brings this condition closer to being false?"
            yield slip
            return
