"""Finds the top-level statements that the graded functions do not need, such as a demo.

A statement is needed if it may set or change a value that the functions, or other needed
statements, read. This is asked only after a top level has proved too slow or too large,
or to compare two files that could each be the one to grade.
"""

import __future__

import ast
import builtins
import dis
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType

from graders.grading.submission.plots import root_name
from graders.grading.submission.source import Source

FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ANYTHING = "*"
"""Stands for what a statement changes if its names do not tell."""
CHANGE_ANYTHING = {"exec", "globals", "locals", "vars", "seterr", "setrecursionlimit"}
CHANGE_THEIR_OBJECT = {"add", "append", "extend", "insert", "pop", "setdefault", "update", "fit"}
CHANGE_THEIR_ARGUMENT = {"at", "copyto", "fill_diagonal", "next", "place", "put", "putmask"} | {
    *("heappush", "insort", "put_along_axis", "setattr", "setitem", "shuffle")
}
GIVE_A_VIEW = ("get", "items", "ravel", "reshape", "transpose", "values", "view")


def unneeded_statements(
    sources: Sequence[Source], functions: Sequence[str]
) -> Iterator[tuple[Source, int, ast.stmt]]:
    """Yield each with its file and its index there. The files may import one another."""
    for source in sources:
        others = [other.parse() for other in sources if other is not source]
        shared = {name for other in others for name in _borrowed(other)}
        try:
            top_level = TopLevel(source.parse(), functions, others)
        except (SyntaxError, RecursionError):
            continue
        needed = top_level.needed_for({*functions, *shared, ANYTHING})
        for index, statement in enumerate(top_level.statements):
            if index not in needed:
                yield source, index, statement


def needed_code(source: Source, functions: Sequence[str]) -> frozenset[str] | bytes:
    """Return a key that is equal for files whose functions, and all that they need, are equal."""
    try:
        top_level = TopLevel(source.parse(), functions, [])
        needed = top_level.needed_for({*functions, ANYTHING})
        kept = [
            statement
            for index, statement in enumerate(top_level.statements)
            if index in needed or "*" in _imported_names(ast.walk(statement))
        ]
        return frozenset(map(ast.dump, kept)) if needed else source.code
    except (SyntaxError, RecursionError):
        return source.code


def only_defines(statement: ast.stmt) -> bool:
    """Say whether it is an import, a definition or a docstring, which seldom cost anything."""
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_blank = ast.unparse(statement) in ("pass", "()")  # where a magic or a plot was
    return is_text or is_blank or isinstance(statement, DEFINITIONS + IMPORTS)


class TopLevel:
    """What each top-level statement of one file reads and changes."""

    def __init__(
        self, statements: list[ast.stmt], graded: Sequence[str], other_files: list[list[ast.stmt]]
    ):
        self.statements = statements
        self._code = [*map(_compiled, statements)]
        nodes = [node for statement in statements for node in ast.walk(statement)]
        self._libraries = _library_names(nodes)
        self._elsewhere = [statement for file in other_files for statement in file]
        # A call of a graded function is a trial of it: grading calls it afresh.
        self._helpers = {
            node.name: node
            for node in [*self._elsewhere, *nodes]
            if isinstance(node, DEFINITIONS) and node.name not in graded
        }
        self._unchanging = {*self._libraries, *self._helpers, *graded, *_constants(statements)}
        """Names whose values no call can change in place."""
        self._classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self._aliases = _aliases(nodes)
        self._changed_by: dict[str, list[int]] = defaultdict(list)
        for index in range(len(statements)):
            for name in self._changes(index):
                self._changed_by[name].append(index)

    def needed_for(self, names: Iterable[str]) -> set[int]:
        """Return the indices of the statements that the final values of these names rest on."""
        end = len(self.statements)
        needed: set[int] = set()
        waiting = [(name, end) for name in names]
        while waiting:
            name, before = waiting.pop()
            for index in reversed([at for at in self._changed_by[name] if at < before]):
                if index not in needed:
                    needed.add(index)
                    code = self._code[index]
                    waiting += [(read, index) for read in _names(code, "LOAD")]
                    waiting += [(read, end) for read in _names_within(code, "LOAD")]
                if _replaces(self.statements[index], name):
                    break
        return needed

    def _changes(self, index: int) -> set[str]:
        statement, code = self.statements[index], self._code[index]
        assigned = _names(code, "STORE") | _names(code, "DELETE")
        if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
            return assigned
        changed = set(self._changed_in_place(statement))
        read = _names(code, "LOAD") | _names_within(code, "LOAD")
        attributes = {node.attr for node in ast.walk(statement) if isinstance(node, ast.Attribute)}
        for helper in self._helpers_reached(read | attributes):
            inner = _compiled(helper)
            in_place = self._with_aliases(set(self._changed_in_place(helper)))
            rebound = (
                _names_within(inner, "STORE") if not isinstance(helper, ast.ClassDef) else set()
            )
            outer = rebound | (in_place & {ANYTHING, *_names_within(inner, "LOAD")})
            changed |= {ANYTHING} if outer and helper in self._elsewhere else outer
            if in_place & {node.arg for node in ast.walk(helper) if isinstance(node, ast.arg)}:
                changed |= (read - self._unchanging) | (_passed_on(statement) & self._classes)
        return assigned | self._with_aliases(changed)

    def _helpers_reached(self, names: set[str]) -> Iterator[ast.stmt]:
        waiting = set(names)
        seen: set[str] = set()
        while waiting := waiting - seen:
            seen.add(name := waiting.pop())
            waiting |= self._aliases[name]
            if helper := self._helpers.get(name):
                yield helper
                waiting |= _names_within(_compiled(helper), "LOAD")

    def _changed_in_place(self, statement: ast.stmt) -> Iterator[str]:
        for node in ast.walk(statement):
            changed: list[ast.expr] = []
            if isinstance(node, ast.Subscript | ast.Attribute):
                changed = [] if isinstance(node.ctx, ast.Load) else [node]
            elif isinstance(node, ast.AugAssign):
                changed = [node.target]
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                # A method whose result is dropped is called for its effect.
                changed = self._object_of(node.value)
            elif isinstance(node, ast.Call):
                called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
                changed = [option.value for option in node.keywords if option.arg == "out"]
                changed += node.args[:1] if called in CHANGE_THEIR_ARGUMENT else []
                changed += self._object_of(node) if called in CHANGE_THEIR_OBJECT else []
                if called in CHANGE_ANYTHING:
                    yield ANYTHING
            yield from filter(None, map(root_name, changed))

    def _object_of(self, call: ast.Call) -> list[ast.expr]:
        """Return the object whose method is called. A library's function has none."""
        if not isinstance(call.func, ast.Attribute) or _holds_a_call(call.func):
            return []
        return [] if root_name(call.func) in self._libraries else [call.func]

    def _with_aliases(self, names: set[str]) -> set[str]:
        while True:
            shared = {other for name in names for other in self._aliases[name]} - self._unchanging
            if shared <= names:
                return names
            names = names | shared


def _compiled(statement: ast.stmt) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module([statement], []), "", "exec", FLAGS)
    return code


def _names(code: CodeType, action: str) -> set[str]:
    """Return the global names that the code itself will LOAD, STORE or DELETE."""
    operations = (f"{action}_NAME", f"{action}_GLOBAL")
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _names_within(code: CodeType, action: str) -> set[str]:
    """Return the same for the functions and classes that the code defines."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return {name for each in inner for name in _names(each, action) | _names_within(each, action)}


def _replaces(statement: ast.stmt, name: str) -> bool:
    """Say whether it gives the name a new value, whatever it held before."""
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    names = [getattr(statement, "name", None), *(getattr(one, "id", None) for one in targets)]
    return name in names


def _constants(statements: Iterable[ast.stmt]) -> set[str]:
    """Return the built-in names, and those that are only ever assigned a plain number or text."""
    constant, other = set(dir(builtins)), set[str]()
    for statement in statements:
        is_plain = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
        code = _compiled(statement)
        (constant if is_plain else other).update(_names(code, "STORE"))
        other |= _names_within(code, "STORE")
    return constant - other


def _passed_on(statement: ast.stmt) -> set[str]:
    """Return the names that are arguments of a call, as a class is in `add_methods(PCA)`."""
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return {value.id for call in calls for value in call.args if isinstance(value, ast.Name)}


def _holds_a_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _imported_names(nodes: Iterable[ast.AST]) -> set[str]:
    aliases = (node for node in nodes if isinstance(node, ast.alias))
    return {(alias.asname or alias.name).partition(".")[0] for alias in aliases}


def _library_names(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names that are imported from NumPy or the standard library."""
    names = set()
    for node in nodes:
        for alias in node.names if isinstance(node, IMPORTS) else ():
            library = (getattr(node, "module", None) or alias.name).partition(".")[0]
            if library == "numpy" or library in sys.stdlib_module_names:
                names |= _imported_names([alias])
    return names


def _aliases(nodes: Iterable[ast.AST]) -> dict[str, set[str]]:
    """Map each name to those whose value it may share, as after `row = table[0]`."""
    aliases: dict[str, set[str]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.Assign):
            targets, value = node.targets, node.value
        elif isinstance(node, ast.For):
            targets, value = [node.target], node.iter
        else:
            continue
        # Of calls, only those that give a view, or an object of the learner's class, share.
        method = getattr(getattr(value, "func", None), "attr", None)
        if (origin := root_name(value)) and method in (None, *GIVE_A_VIEW):
            for name in filter(None, map(root_name, targets)):
                aliases[name].add(origin)
    return aliases


def _borrowed(file: list[ast.stmt]) -> set[str]:
    """Return the names that a file may take from the learner's other files."""
    nodes = [node for statement in file for node in ast.walk(statement)]
    modules = _imported_names(nodes) - _library_names(nodes)
    names = {node.name for node in nodes if isinstance(node, ast.alias)}
    if "*" in names:
        names |= {node.id for node in nodes if isinstance(node, ast.Name)}
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    return names | {node.attr for node in attributes if root_name(node) in modules}
