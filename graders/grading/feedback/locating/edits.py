"""Every small edit of a function, the likeliest first. Those of single statements are here."""

import ast
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

from graders.authoring import Call
from graders.grading.feedback.faults import wrong_results
from graders.grading.feedback.locating import call_edits, line_edits, operator_edits, wrapping_edits
from graders.grading.feedback.locating.code import Code, Edit, is_stored
from graders.grading.feedback.locating.line_edits import SIMPLE
from graders.grading.feedback.locating.operator_edits import CONFUSED, SYMBOLS
from graders.grading.feedback.locating.scope import DATA, Scope
from graders.grading.feedback.locating.slicing import Slicer, own_expressions
from graders.grading.feedback.locating.tracing import Trace
from graders.runners.worker.trials import TRUE_VALUE

DEBUGGING = re.compile(r"(breakpoint|\w+\.set_trace|input)\(.*\)")
MAX_NODES = 3000
CHEAP = 1.65
FOR_ONE_OF_SEVERAL = 0.6
MAX_COST = 3.15
Sources = Iterator[tuple[ast.AST, Iterator[Edit]]]
"""Pieces of code, each with its edits."""
USUAL_SIZES = re.compile(r"\s*([Nn]|\w*(rows|samples|points)), *\w+ *= *X\.shape\s*(#.*)?")
"""This line is right, though a swap in it would repair a later one that uses the wrong size."""


def edits_of(
    code: Code,
    call: Call[Any],
    trace: Trace,
    *,
    lines: Collection[tuple[str, int]] = (),
    below: float = MAX_COST,
) -> Iterator[Edit]:
    """Yield the edits in order of cost. The costly ones are made only if they are asked for."""
    behind = _behind_wrong_results(code, call)
    statements = [
        statement
        for statement in code.needed_by(call.given.function)
        if len(statement.nodes) <= MAX_NODES
    ]
    scopes = [Scope(code, statement, trace, call, lines, below) for statement in statements]
    waiting = [
        edit for statement in statements for edit in line_edits.earlier_bindings(code, statement)
    ]
    for limit, source in ((CHEAP, _of_any_code), (MAX_COST, _missing_steps)):
        for scope in scopes:
            for node, edits in source(code, scope):
                # An edit is likelier at a place that all the wrong results depend on.
                affects = [node in nodes for nodes in behind]
                if any(affects) or not behind or (limit == CHEAP and scope.may_reroute(node)):
                    extra = FOR_ONE_OF_SEVERAL * (any(affects) and not all(affects))
                    waiting += (
                        [edit._replace(cost=edit.cost + extra) for edit in edits]
                        if extra
                        else edits
                    )
        ready = [edit for edit in waiting if edit.cost < min(limit, below)]
        ready = [edit for edit in ready if not lines or (edit.statement.key[0], edit.line) in lines]
        yield from _distinct(sorted(ready, key=lambda edit: (edit.cost, edit.line)))
        if below <= limit:
            return
        waiting = [edit for edit in waiting if edit.cost >= limit]


def _distinct(edits: list[Edit]) -> Iterator[Edit]:
    made = set()
    for edit in edits:
        is_sizes = USUAL_SIZES.fullmatch(edit.statement.source.line(edit.line))
        if is_sizes and len(edit.lines) == 1 and edit.kind != "type":
            continue
        key = edit.statement, edit.start, edit.end, edit.text
        old = edit.statement.text[edit.start : edit.end]
        if key not in made and edit.text not in (old, f"({old})"):
            made.add(key)
            yield edit


@lru_cache(maxsize=1)  # each round asks several times
def _behind_wrong_results(code: Code, call: Call[Any]) -> list[set[ast.AST]]:
    slicer = Slicer(code, call.given.function)
    if call.answer.crash or call.answer.changed or len(call.given.results) == 1:
        return []
    return slicer.of_results(wrong_results(call), call.given.results)


def _of_any_code(code: Code, scope: Scope) -> Sources:
    root = scope.statement.node
    if isinstance(root, ast.FunctionDef | ast.ClassDef):
        for line in _reached(scope):
            yield line, _of_statement(scope, line)
            yield from ((node, _of_expression(scope, node)) for node in _editable(line))
            if scope.attributes:
                yield from ((node, _stored_values(scope, node)) for node in _editable(line))
        functions = [node for node in scope.statement.nodes if isinstance(node, ast.FunctionDef)]
        yield from (
            (function.body[-1], line_edits.missing_returns(scope, function))
            for function in functions
        )
        yield from ((block[-1], line_edits.added_lines(scope, block)) for block in _blocks(root))
        yield from ((block[-1], line_edits.moves(scope, block)) for block in _blocks(root))
    elif _is_a_setting(code, scope):
        constants = [node for node in scope.statement.nodes if isinstance(node, ast.Constant)]
        yield from (
            (constant, operator_edits.of_constant(scope, constant)) for constant in constants
        )


def _stored_values(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Yield edits that use what an object has stored, in place of a value that is worked out."""
    if isinstance(node, ast.Call | ast.Attribute) and scope.seen(node).sort in DATA:
        yield from (scope.replace(node, name, 1.3, "name") for name in scope.attributes)


def _missing_steps(_code: Code, scope: Scope) -> Sources:
    for node in (node for line in _reached(scope) for node in _editable(line)):
        yield node, wrapping_edits.with_variables(scope, node)


def _is_a_setting(code: Code, scope: Scope) -> bool:
    """Return whether this is a constant that only functions read, so that it can be edited."""
    statement = scope.statement
    readers = [
        part for part in code.statements if part is not statement and part.reads & statement.binds
    ]
    are_functions = all(isinstance(reader.node, ast.FunctionDef) for reader in readers)
    return (
        isinstance(statement.node, ast.Assign)
        and not statement.reads - statement.binds
        and are_functions
    )


def _reached(scope: Scope) -> Iterator[ast.stmt]:
    """Yield the statements that ran, since no other can be at fault."""
    ran = {scope.line_of(node) for node in scope.statement.nodes if node in scope.trace.seen}
    for block in _blocks(scope.statement.node):
        last = max((at for at, line in enumerate(block) if line in ran), default=-1)
        # The next may have raised before it saw a value, or may have none.
        has_next = scope.has_crashed or last >= 0 or not any(own_expressions(block[0]))
        for line in block[: last + 1 + has_next]:
            is_text = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
            if scope.is_suspect(line) and not is_text:
                yield line


def _editable(line: ast.stmt) -> list[ast.expr]:
    """Return a statement's own expressions, but for a true value that has been put in."""
    nodes = [*own_expressions(line)]
    calls = (node for node in nodes if isinstance(node, ast.Call))
    true = [call for call in calls if getattr(call.func, "id", "") == TRUE_VALUE]
    parts = {part for call in true for part in ast.walk(call)}
    return [node for node in nodes if node not in parts]


def _blocks(root: ast.AST) -> Iterator[list[ast.stmt]]:
    for node in ast.walk(root):
        if isinstance(node, ast.stmt):
            yield from filter(None, (getattr(node, part, None) for part in ("body", "orelse")))


def _of_expression(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp() | ast.Compare() | ast.BoolOp():
            yield from operator_edits.of_operator(scope, node)
        case ast.UnaryOp():
            yield from operator_edits.of_unary(scope, node)
        case ast.Constant():
            yield from operator_edits.of_constant(scope, node)
        case ast.Name(ctx=ast.Load()):
            yield from operator_edits.of_name(scope, node)
        case ast.Name():
            yield from _of_target(scope, node)
        case ast.Subscript():
            yield from operator_edits.of_subscript(scope, node)
        case ast.Attribute():
            yield from call_edits.of_attribute(scope, node)
        case ast.Call():
            yield from call_edits.of_call(scope, node)
        case ast.Tuple() | ast.List() if not isinstance(scope.parents[node], ast.Subscript):
            yield from _of_tuple(scope, node)
        case ast.IfExp(body=first, orelse=second):
            yield from (
                scope.replace(node, scope.text(part), 2, "test") for part in (first, second)
            )
    if not is_stored(node):
        yield from wrapping_edits.around(scope, node)


def _of_tuple(scope: Scope, node: ast.Tuple | ast.List) -> Iterator[Edit]:
    items = [scope.text(item) for item in node.elts[:8]]
    is_target = isinstance(node.ctx, ast.Store)
    kind = (
        "unpacking"
        if is_target
        else "results"
        if isinstance(scope.parents[node], ast.Return)
        else "order"
    )

    def listed(new: list[str], cost: float) -> Edit:
        text = ", ".join(new)
        return scope.replace(node, f"[{text}]" if isinstance(node, ast.List) else text, cost, kind)

    for first, second in combinations(range(len(items)), 2):
        swapped = items[:]
        swapped[first], swapped[second] = items[second], items[first]
        yield listed(swapped, 0.7 if is_target else 1)
    for at, item in enumerate(items):
        rest = items[:at] + items[at + 1 :]
        yield from (listed([*rest[:to], item, *rest[to:]], 1.3) for to in range(len(items)))
    if kind != "order" and not scope.may_miscount(node):
        return
    yield from (listed(items[:at] + items[at + 1 :], 1.3) for at in range(len(items)))
    for extra in ["_"] if is_target else [*scope.variables(node), "1"]:
        cost = 1 if is_target or extra in scope.unused else 1.6
        yield from (listed([*items[:to], extra, *items[to:]], cost) for to in range(len(items) + 1))


def _of_target(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    """Yield edits for a value that goes to the wrong variable, or replaces one that is needed."""
    variables, line = scope.variables(node), scope.line_of(node)
    if isinstance(line, ast.Assign):
        for name in sorted(variables.keys() - {node.id}):
            yield scope.replace(node, name, 1.8 - 0.9 * (node.id in scope.unused), "target")
        if line.targets == [node] and scope.seen(node).sort == "tuple":
            for text in ("{}, *_", "_, {}, *_", "*_, {}"):
                yield scope.replace(node, text.format(node.id), 1.1, "tuple", line.value)
            for name in scope.undefined:
                for text in (f"{node.id}, {name}", f"{name}, {node.id}"):
                    yield scope.replace(node, text, 1, "tuple", line.value)
    if node.id in variables and isinstance(scope.parents[node], ast.Tuple):
        yield scope.replace(node, "_", 1.7, "target")
    if isinstance(line, ast.For) and node.id in variables:
        start, end = scope.statement.span(line)
        text = scope.statement.text[start:end]
        uses = [
            part for part in ast.walk(line) if isinstance(part, ast.Name) and part.id == node.id
        ]
        for use in sorted(uses, key=scope.statement.span, reverse=True):
            if use not in set(ast.walk(line.iter)):
                at = scope.statement.span(use)[1] - start
                text = f"{text[:at]}_{text[at:]}"
        yield scope.splice((start, end), text, 1, "target", node)


def _of_statement(scope: Scope, line: ast.stmt) -> Iterator[Edit]:
    if isinstance(line, (*SIMPLE, ast.Continue, ast.Assert, ast.If)):
        is_left_over = isinstance(line, ast.Raise) or bool(DEBUGGING.fullmatch(scope.text(line)))
        yield scope.replace(line, "pass", 0.4 if is_left_over else 1.8, "statement")
    match line:
        case ast.Expr(value):
            is_last = line in (block[-1] for block in _blocks(scope.parents[line]))
            if is_last:
                yield scope.replace(line, f"return {scope.text(value)}", 0.8, "return")
            if is_last and isinstance(value, ast.Call) and scope.text(value.func) == "print":
                printed = ", ".join(map(scope.text, value.args))
                yield scope.replace(line, f"return {printed}", 0.6, "return")
            used = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
            for name in sorted(used & scope.variables(line).keys()):
                yield scope.replace(line, f"{name} = {scope.text(value)}", 0.8, "unused")
        case ast.AugAssign(target, operator, value) if symbol := SYMBOLS.get(type(operator)):
            left, right = scope.text(target), scope.atom(value)
            yield scope.replace(
                line,
                f"{left} = {left} {symbol} {right}",
                1 if scope.is_about_copying else 2,
                "copy",
            )
            yield scope.replace(line, f"{left} = {right}", 1.3, "update")
            for other, cost in CONFUSED.get(symbol, {}).items():
                yield scope.replace(line, f"{left} = {left} {other} {right}", cost, "operator")
        case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
            left = scope.text(target)
            if left in scope.variables(line) or not isinstance(target, ast.Name):
                for symbol, cost in (("+", 1), ("-", 1.8), ("*", 2.2), ("/", 2.2)):
                    yield scope.replace(
                        line, f"{left} = {left} {symbol} {scope.atom(value)}", cost, "update"
                    )
            yield scope.replace(
                line, scope.text(value), 1 if scope.seen(value).sort == "none" else 2.3, "unused"
            )
            if scope.is_about_copying and isinstance(
                value, ast.Name | ast.Subscript | ast.Attribute
            ):
                yield scope.replace(
                    value, f"{scope.np}.array({scope.text(value)}, float)", 0.8, "copy"
                )
            if left in scope.unused:
                yield scope.replace(line, f"return {scope.text(value)}", 1, "return")
        case ast.Return(value) if value and not isinstance(value, ast.Tuple):
            for name in scope.variables(line) if scope.may_miscount(line) else ():
                cost = 1 if name in scope.unused else 1.8
                for text in (f"{scope.text(value)}, {name}", f"{name}, {scope.text(value)}"):
                    yield scope.replace(value, text, cost, "results")
        case ast.For(iter=ast.Name() as rest) if scope.seen(rest).sort == "other":
            for name in scope.variables(line):  # what was taken from an iterator is not put back
                text = f"(x for part in ([{name}], {rest.id}) for x in part)"
                yield scope.replace(rest, text, 1.5, "missing")
        case ast.For(iter=counted) if scope.seen(counted).sort in ("int", "array", "list"):
            for text in ("range({})", "range(len({}))", "enumerate({})"):
                yield scope.replace(counted, text.format(scope.text(counted)), 0.9, "loop")
        case ast.If(test):
            yield scope.replace(test, f"not {scope.atom(test)}", 1.8, "test")
    if isinstance(line, ast.For | ast.While):
        yield from line_edits.loop_updates(scope, line)
