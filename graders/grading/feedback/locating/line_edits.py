"""Edits that add, move or undo a whole line."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from graders.grading.feedback.locating.code import Code, Edit, Statement, is_stored
from graders.grading.feedback.locating.scope import Scope

SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Raise)
SAME_IF_CENTRED = ("shape", "size", "len", "std", "var", "cov", "corrcoef")


def earlier_bindings(code: Code, statement: Statement) -> Iterator[Edit]:
    """Yield the undoing of a top-level assignment that replaces an earlier value."""
    for other in code.statements[: code.statements.index(statement)]:
        is_alike = other.source is statement.source and other.binds == statement.binds
        if is_alike and isinstance(statement.node, ast.Assign) and "\n" not in other.text:
            whole = 0, len(statement.text)
            yield Edit(0.3, "rebound", statement, *whole, other.text, whole)


def loop_updates(scope: Scope, loop: ast.For | ast.While) -> Iterator[Edit]:
    """Yield the update of a variable that a loop reads, but never changes."""
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    unchanged = {node.id for node in names} - {node.id for node in names if is_stored(node)}
    last, variables = loop.body[-1], scope.variables(loop)
    end = scope.statement.span(last)[1]
    for line in loop.body if isinstance(last, SIMPLE) else ():
        if isinstance(line, ast.Assign) and is_stored(new := line.targets[0]):
            for old in sorted(unchanged & variables.keys()):
                if variables[old][:3] == scope.seen(new)[:3]:
                    text = f"; {old} = {scope.text(new)}"
                    yield scope.splice((end, end), text, 1.6, "update", new)


def missing_returns(scope: Scope, function: ast.FunctionDef) -> Iterator[Edit]:
    if any(isinstance(node, ast.Return) for node in ast.walk(function)):
        return
    own = [node.id for node in ast.walk(function) if isinstance(node, ast.Name) and is_stored(node)]
    names = list(dict.fromkeys([*own, *(parameter.arg for parameter in function.args.args)]))
    last = [node for node in ast.walk(function.body[-1]) if isinstance(node, ast.stmt)][-1]
    end, indent = scope.statement.span(function)[1], " " * function.body[0].col_offset
    for values in [*([name] for name in names), *permutations(names[:7], 2)]:
        text = f"\n{indent}return {', '.join(values)}"
        yield scope.splice((end, end), text, 0.6 + 0.3 * len(values), "return", last)


def added_lines(scope: Scope, block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield a missing line that changes variables, put before a line that reads them."""
    for number, line in enumerate(block):
        later = block[number + 1 :]
        if isinstance(line, SIMPLE):
            yield from _centring(scope, line, later)
            yield from _copying(scope, line) if scope.is_about_copying else ()
            yield from _converting(scope, line) if scope.has_crashed else ()
        match line:
            case ast.Assign([ast.Tuple([ast.Name(values), ast.Name(vectors)])], ast.Call()):
                yield from _reversal(scope, values, vectors, later)


def _centring(scope: Scope, line: ast.stmt, later: list[ast.stmt]) -> Iterator[Edit]:
    """Yield the centring of a table that this line and a later one both read."""
    start, variables = scope.statement.span(line)[0], scope.variables(line)
    reads = (
        node
        for node in ast.walk(line)
        if isinstance(node, ast.Name) and not is_stored(node)
        if not _ignores_the_mean(scope.parents[node])
    )
    first_reads = {node.id: node for node in sorted(reads, key=scope.statement.span, reverse=True)}
    for name, node in first_reads.items():
        table = variables.get(name)
        if table and table.ndim == 2 and any(name in _names(other) for other in later):
            shapes = table.shape[1:], (1, table.shape[1])
            means = {other: 2.0 for other, seen in variables.items() if seen.shape in shapes}
            for mean, cost in (means | {f"{name}.mean(axis=0)": 2.4}).items():
                text = f"{name} = {name} - {mean}; "
                yield scope.splice((start, start), text, cost, "missing", node)


def _copying(scope: Scope, line: ast.stmt) -> Iterator[Edit]:
    """Yield the copying of an argument, before a method or an assignment changes it in place."""
    match line:
        case (
            ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            | ast.Assign([ast.Subscript(ast.Name(name))])
            | ast.AugAssign(ast.Subscript(ast.Name(name)))
        ) if scope.trace.assignment(scope.statement, name) is None:
            start = scope.statement.span(line)[0]
            for copy, cost in (("copy()", 1), ("astype(float)", 1.2)):
                yield scope.splice((start, start), f"{name} = {name}.{copy}; ", cost, "copy", line)


def _converting(scope: Scope, line: ast.stmt) -> Iterator[Edit]:
    """Yield the making of an array, before a line asks a list argument for an array's attribute."""
    start = scope.statement.span(line)[0]
    for node in ast.walk(line):
        match node:
            case ast.Attribute(ast.Name(name) as rows) if scope.seen(rows).sort == "list":
                if scope.trace.assignment(scope.statement, name) is None:
                    text = f"{name} = {scope.np}.array({name}); "
                    yield scope.splice((start, start), text, 1.2, "type", rows)


def _ignores_the_mean(reader: ast.AST) -> bool:
    """Return whether centring makes no difference here, so that this line is not at fault."""
    function = reader.func if isinstance(reader, ast.Call) else reader
    return getattr(function, "attr", getattr(function, "id", "")) in SAME_IF_CENTRED


def _reversal(scope: Scope, values: str, vectors: str, later: list[ast.stmt]) -> Iterator[Edit]:
    """Yield the reversal of eigenvalues and eigenvectors together, before their first use."""
    readers = (line for line in later if {values, vectors} & _names(line))
    reader = next((line for line in readers if not isinstance(line, ast.Expr)), None)
    has_sorting = any(re.search(r"sort|flip|::-1", scope.text(line)) for line in later)
    if isinstance(reader, SIMPLE) and not has_sorting:
        start = scope.statement.span(reader)[0]
        text = f"{values}, {vectors} = {values}[::-1], {vectors}[:, ::-1]; "
        yield scope.splice((start, start), text, 1.8, "sorting", getattr(reader, "value", reader))


def _names(line: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(line) if isinstance(node, ast.Name)}


def moves(scope: Scope, block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield edits that move a statement past its neighbour, or past the end of a loop."""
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
    for setup, loop in combinations(block, 2):  # it belongs at the start of each round
        if (
            isinstance(setup, ast.Assign)
            and isinstance(loop, ast.For)
            and loop.body[0].lineno > loop.lineno
        ):
            (start, after), (inside, _) = span(setup), span(loop.body[0])
            indent = " " * loop.body[0].col_offset
            text = f"{whole[after:inside].lstrip()}{scope.text(setup)}\n{indent}"
            yield scope.splice((start, inside), text, 1.5, "indent", setup)
    last, owner = block[-1], scope.parents[block[-1]]
    if isinstance(owner, ast.For | ast.While | ast.If) and last.lineno > owner.lineno:
        start, end = span(last)
        surplus = last.col_offset - owner.col_offset
        if len(block) > 1:
            text = whole[start:end].replace("\n" + " " * surplus, "\n")
            yield scope.splice((start - surplus, end), text, 1, "indent", last)
        for inner in (
            line for line in block[:-1] if isinstance(line, ast.Assign)
        ):  # belongs before it
            (outer_start, _), (before, after) = span(owner), span(inner)
            moved = f"{scope.text(inner)}\n{' ' * owner.col_offset}{whole[outer_start:before]}"
            rest = whole[after:].lstrip()
            yield scope.splice((outer_start, len(whole) - len(rest)), moved, 1.4, "indent", inner)
