"""Blanks out statements that only draw, so that a debugging plot never costs a point.

Such a plot is slow, takes memory, and often fails on a table of one column.
"""

import ast
from collections.abc import Iterator

LIBRARIES = ("matplotlib", "pylab", "mpl_toolkits")


def without_plots(text: str, module: list[ast.stmt]) -> str:
    """Return the text with its plots blanked out. All else keeps its line and column."""
    nodes = [node for statement in module for node in ast.walk(statement)]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = [alias for node in imports for alias in _plotting_names(node)]
    aliases = {(alias.asname or alias.name).partition(".")[0] for alias in names}
    functions: list[ast.stmt] = [
        line for line in module if isinstance(line, ast.FunctionDef | ast.ClassDef)
    ]
    scopes: list[list[ast.stmt]] = [
        *([function] for function in functions),
        [line for line in module if line not in functions],
    ]
    usable = aliases - _rebound(scopes[-1])
    blanked = [line for scope in scopes for line in _drawing(scope, usable - _rebound(scope))]
    gone = {node for statement in blanked for node in ast.walk(statement)}
    still_used = {part.id for part in nodes if isinstance(part, ast.Name) and part not in gone}
    if "*" not in aliases and aliases.isdisjoint(still_used):
        blanked += [
            part for part in imports if _plotting_names(part) == part.names and part not in gone
        ]
    lines = [bytearray(line.encode()) for line in text.split("\n")]
    for statement in blanked:
        _blank(lines, statement)
    return b"\n".join(lines).decode()


def _plotting_names(node: ast.Import | ast.ImportFrom) -> list[ast.alias]:
    if isinstance(node, ast.Import):
        return [alias for alias in node.names if alias.name.startswith(LIBRARIES)]
    return node.names if (node.module or "").startswith(LIBRARIES) else []


def _rebound(scope: list[ast.stmt]) -> set[str]:
    """Return names with a meaning of the learner's own, as when `cm` is also the column means."""
    nodes = [node for statement in scope for node in ast.walk(statement)]
    # `plt = None` only stands in where the library is missing.
    switched_off = {
        target
        for node in nodes
        if isinstance(node, ast.Assign) and getattr(node.value, "value", "") is None
        for target in node.targets
    }
    stored = [
        part for part in nodes if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    ]
    arguments = {part.arg for part in nodes if isinstance(part, ast.arg)}
    return arguments | {part.id for part in stored if part not in switched_off}


def _drawing(scope: list[ast.stmt], aliases: set[str]) -> list[ast.stmt]:
    """Return the statements that draw, unless any other needs what they make."""
    drawn = set(aliases)
    found: list[ast.stmt] = []
    for statement in _in_order(scope):
        targets = getattr(statement, "targets", ())
        draws = root_name(getattr(statement, "value", None)) in drawn or aliases & {
            *map(root_name, targets)
        }
        if isinstance(statement, ast.For) and _names(statement.iter) & (drawn - aliases):
            drawn |= _names(statement.target)
            if all(root_name(getattr(line, "value", None)) in drawn for line in statement.body):
                found.append(statement)
        elif isinstance(statement, ast.Expr | ast.Assign) and draws:
            found.append(statement)
            drawn.update(*map(_names, targets))
    gone = {node for statement in found for node in ast.walk(statement)}
    left = [node for statement in scope for node in ast.walk(statement) if node not in gone]
    made = drawn - aliases - {"_"}
    if any(isinstance(node, ast.Name) and node.id in made for node in left):
        return []
    inner = {node for statement in found for node in getattr(statement, "body", ())}
    return [statement for statement in found if statement not in inner]


def _in_order(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    found = (node for line in statements for node in ast.walk(line) if isinstance(node, ast.stmt))
    yield from sorted(found, key=lambda node: (node.lineno, node.col_offset))


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def root_name(node: ast.AST | None) -> str | None:
    """Return the name that a chain of calls, attributes and indices starts from."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None


def _blank(lines: list[bytearray], statement: ast.stmt) -> None:
    """Replace the statement with an empty tuple of the same extent."""
    first, last = statement.lineno - 1, (statement.end_lineno or statement.lineno) - 1
    for number in range(first, last + 1):
        start = statement.col_offset if number == first else 0
        end = statement.end_col_offset or 0 if number == last else len(lines[number])
        lines[number][start:end] = b" " * (end - start)
    lines[first][statement.col_offset] = ord("(")
    lines[last][(statement.end_col_offset or 1) - 1] = ord(")")
