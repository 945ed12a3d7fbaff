"""What a file defines, for telling two attempts at an exercise apart."""

import ast
from collections.abc import Sequence

from graders.grading.submission.source import Source

DEFINITION = ast.FunctionDef | ast.ClassDef


def imports(source: Source, module: str) -> bool:
    """Return whether the source may import the module. A search spares most files a parse."""
    return module.encode() in source.code and source.may_import(module)


def work_in(source: Source, functions: Sequence[str]) -> object:
    """Return a key that is equal for files that define the functions alike."""
    last = {node.name: node for node in source.parse() if isinstance(node, DEFINITION)}
    try:
        return [ast.dump(last[name]) for name in functions if name in last] or source.code
    except RecursionError:
        return source.code


def replaced_work(source: Source, function: str) -> str | None:
    """Return a note if a later copy of the stub takes the place of a written definition."""
    count = sum(source.code.count(f"{word} {function}".encode()) for word in ("def", "class"))
    if count < 2 or b"NotImplemented" not in source.code:
        return None
    found = [
        node for node in source.parse() if isinstance(node, DEFINITION) and node.name == function
    ]
    written = [node for node in found if not _alone(source, node).is_untouched([function])]
    if not written or not source.is_untouched([function]):
        return None
    (cell, line), (later_cell, later_line) = (
        source.position(node.lineno) for node in (written[-1], found[-1])
    )
    if cell == later_cell:
        work, later = f"on line {line}", f"definition, on line {later_line},"
    else:
        work, later = f"in cell {cell}", f"cell, number {later_cell},"
    return (
        f"In '{source.path}', a later {later} replaces your {function} {work} "
        "with the unwritten stub. Delete the later one."
    )


def _alone(source: Source, node: ast.stmt) -> Source:
    return Source(source.path, "\n".join(source.lines[node.lineno - 1 : node.end_lineno]).encode())
