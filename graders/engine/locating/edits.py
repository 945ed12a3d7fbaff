"""Every small edit of a function, the likeliest first. Those of whole statements are here."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise

from graders.engine.locating import call_edits, operator_edits, wrapping_edits
from graders.engine.locating.code import Code, Edit, is_stored
from graders.engine.locating.operator_edits import CONFUSED, SYMBOLS
from graders.engine.locating.scope import Scope
from graders.engine.locating.tracing import Trace

MAX_NODES = 3000
SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Raise)


def edits_of(code: Code, function: str, trace: Trace) -> list[Edit]:
    edits: list[Edit] = []
    for statement in code.needed_by(function):
        if len(statement.nodes) > MAX_NODES:
            continue
        scope = Scope(code, statement, trace)
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            edits += _of_function(scope)
        elif _is_a_setting(code, scope):
            constants = [it for it in statement.nodes if isinstance(it, ast.Constant)]
            edits += [edit for it in constants for edit in operator_edits.of_constant(scope, it)]
    edits = [
        it for it in edits if it.statement.text[it.start : it.end] not in (it.text, it.text[1:-1])
    ]
    # Of two edits that give the same text, the cheaper is kept.
    edits.sort(key=lambda edit: (edit.cost, edit.line), reverse=True)
    distinct = {(edit.statement, edit.start, edit.end, edit.text): edit for edit in edits}
    return sorted(distinct.values(), key=lambda edit: (edit.cost, edit.line))


def _is_a_setting(code: Code, scope: Scope) -> bool:
    """A constant that only functions read, so that nothing else has to be run again."""
    statement = scope.statement
    readers = [it for it in code.statements if it is not statement and it.reads & statement.binds]
    are_functions = all(isinstance(it.node, ast.FunctionDef) for it in readers)
    return (
        isinstance(statement.node, ast.Assign)
        and not statement.reads - statement.binds
        and are_functions
    )


def _of_function(scope: Scope) -> Iterator[Edit]:
    """Only what ran can be at fault."""
    reached = {scope.line_of(node) for node in scope.statement.nodes if node in scope.trace.seen}
    for block in _blocks(scope.statement.node):
        last_reached = max((at for at, it in enumerate(block) if it in reached), default=-1)
        for line in block[: last_reached + 2]:  # the next may have raised before it saw a value
            if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)):
                yield from _of_statement(scope, line)
                for node in _expressions(line):
                    yield from _of_expression(scope, node)
        yield from _moves(scope, block)


def _blocks(root: ast.AST) -> Iterator[list[ast.stmt]]:
    for node in ast.walk(root):
        if isinstance(node, ast.stmt):
            yield from filter(None, (getattr(node, part, None) for part in ("body", "orelse")))


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Those of this statement itself, and not of the ones inside it."""
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            is_skipped = name in ("returns", "annotation", "decorator_list")
            if (
                isinstance(child, ast.AST)
                and not isinstance(child, ast.stmt | ast.JoinedStr)
                and not is_skipped
            ):
                yield from [child] if isinstance(child, ast.expr) else ()
                yield from _expressions(child)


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
            yield from (scope.replace(node, scope.text(it), 2, "test") for it in (first, second))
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
        yield listed(rest, 1.3)
        yield from (listed([*rest[:to], item, *rest[to:]], 1.3) for to in range(len(items)))
    for extra in ["_"] if is_target else [*scope.variables(node), "1"]:
        cost = 1 if is_target or extra in scope.unused else 1.6
        yield from (listed([*items[:to], extra, *items[to:]], cost) for to in range(len(items) + 1))


def _of_target(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    """The value goes to the wrong variable, or replaces one that is still needed."""
    variables, line = scope.variables(node), scope.line_of(node)
    if isinstance(line, ast.Assign):
        for name in variables.keys() - {node.id}:
            yield scope.replace(node, name, 1.8 - 0.9 * (node.id in scope.unused), "target")
        if line.targets == [node] and scope.seen(node).sort == "tuple":
            for text in ("{}, *_", "_, {}, *_", "*_, {}"):
                yield scope.replace(node, text.format(node.id), 1.1, "tuple", line.value)
    if node.id in variables or node not in scope.trace.seen:
        yield scope.replace(node, "_", 1.7, "target")
    if isinstance(line, ast.For) and node.id in variables:
        start, end = scope.statement.span(line)
        text = scope.statement.text[start:end]
        uses = [it for it in ast.walk(line) if isinstance(it, ast.Name) and it.id == node.id]
        for use in sorted(uses, key=scope.statement.span, reverse=True):
            if use not in set(ast.walk(line.iter)):
                at = scope.statement.span(use)[1] - start
                text = f"{text[:at]}_{text[at:]}"
        yield scope.splice((start, end), text, 1, "target", node)


def _of_statement(scope: Scope, line: ast.stmt) -> Iterator[Edit]:
    if isinstance(line, (*SIMPLE, ast.Continue, ast.Assert, ast.If)):
        is_left_over = isinstance(line, ast.Raise)
        yield scope.replace(line, "pass", 0.5 if is_left_over else 1.8, "statement")
    match line:
        case ast.Expr(value):
            yield scope.replace(line, f"return {scope.text(value)}", 0.8, "return")
            if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print":
                printed = ", ".join(map(scope.text, value.args))
                yield scope.replace(line, f"return {printed}", 0.6, "return")
            for name in {
                it.id for it in ast.walk(value) if isinstance(it, ast.Name)
            } & scope.variables(line).keys():
                yield scope.replace(line, f"{name} = {scope.text(value)}", 0.8, "unused")
        case ast.AugAssign(target, operator, value) if symbol := SYMBOLS.get(type(operator)):
            left, right = scope.text(target), scope.atom(value)
            yield scope.replace(line, f"{left} = {left} {symbol} {right}", 0.9, "copy")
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
            yield scope.replace(line, scope.text(value), 1.5, "unused")
            if left in scope.unused:
                yield scope.replace(line, f"return {scope.text(value)}", 1, "return")
        case ast.Return(value) if value and not isinstance(value, ast.Tuple):
            for name in scope.variables(line):
                cost = 1 if name in scope.unused else 1.8
                for text in (f"{scope.text(value)}, {name}", f"{name}, {scope.text(value)}"):
                    yield scope.replace(value, text, cost, "results")
        case ast.If(test):
            yield scope.replace(test, f"not {scope.atom(test)}", 1.8, "test")


def _moves(scope: Scope, block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement on the wrong side of its neighbour, or of the end of a loop."""
    span, whole = scope.statement.span, scope.statement.text
    for first, second in pairwise(block):
        (start, first_end), (second_start, end) = span(first), span(second)
        if isinstance(first, (*SIMPLE, ast.For)) and isinstance(second, (*SIMPLE, ast.For, ast.If)):
            text = whole[second_start:end] + whole[first_end:second_start] + whole[start:first_end]
            yield scope.splice(
                (start, end), text, 1.9, "moved", first if isinstance(first, SIMPLE) else second
            )
        if isinstance(first, ast.For | ast.While | ast.If) and isinstance(second, SIMPLE):
            deeper = " " * (first.body[-1].col_offset - second.col_offset)
            yield scope.splice((second_start, second_start), deeper, 1.2, "indent", second)
    last, owner = block[-1], scope.parents[block[-1]]
    if isinstance(owner, ast.For | ast.While | ast.If) and last.lineno > owner.lineno:
        start, end = span(last)
        surplus = last.col_offset - owner.col_offset
        if len(block) > 1:
            text = whole[start:end].replace("\n" + " " * surplus, "\n")
            yield scope.splice((start - surplus, end), text, 1, "indent", last)
        for inner in (it for it in block[:-1] if isinstance(it, ast.Assign)):  # belongs before it
            (outer_start, _), (before, after) = span(owner), span(inner)
            moved = f"{scope.text(inner)}\n{' ' * owner.col_offset}{whole[outer_start:before]}"
            rest = whole[after:].lstrip()
            yield scope.splice((outer_start, len(whole) - len(rest)), moved, 1.4, "indent", inner)
