"""What is known around a piece of code, from which its likely edits are made."""

import ast
import builtins
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from graders.authoring import Call
from graders.grading.feedback.locating.code import Code, Edit, Statement, is_stored
from graders.grading.feedback.locating.tracing import Trace
from graders.runners.answers import Seen

ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.ListComp)
DATA = ("array", "int", "number")
UNKNOWN = Seen("unknown", (), "")


class Scope:
    def __init__(
        self,
        code: Code,
        statement: Statement,
        trace: Trace,
        call: Call[Any],
        lines: Collection[tuple[str, int]],
        max_cost: float,
    ):
        self.max_cost = max_cost
        self._call, self._lines, answer = call, lines, call.answer
        error = answer.crash.message if answer.crash else ""
        self.is_about_copying = bool(answer.changed) or "Cannot cast" in error
        self.statement, self.trace, self.has_crashed = statement, trace, bool(answer.crash)
        self.neighbours = [other for other in code.statements if other.source is statement.source]
        self.parents = {
            child: node for node in statement.nodes for child in ast.iter_child_nodes(node)
        }
        self._variables: dict[int, dict[str, Seen]] = {}

    @cached_property
    def np(self) -> str:
        """Return the learner's name for NumPy."""
        nodes = [statement.node for statement in self.neighbours] + self.statement.nodes
        aliases = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
        return next(
            (alias.asname or alias.name for alias in aliases if alias.name == "numpy"), NO_ALIAS
        )

    @cached_property
    def global_variables(self) -> set[str]:
        kinds = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
        bound = {
            name
            for statement in self.neighbours
            if not isinstance(statement.node, kinds)
            for name in statement.binds
        }
        return bound & self.statement.reads

    @cached_property
    def unused(self) -> set[str]:
        """Return the variables that are never read, and so were most likely meant for somewhere."""
        nodes = self.statement.nodes
        read = {node.id for node in nodes if isinstance(node, ast.Name) and not is_stored(node)}
        return {name for _, name in self._definitions if not name.startswith("_")} - read

    @cached_property
    def undefined(self) -> list[str]:
        bound = {name for statement in self.neighbours for name in statement.binds}
        return sorted(self.statement.reads - bound - vars(builtins).keys())

    @cached_property
    def _definitions(self) -> list[tuple[ast.Name | ast.arg, str]]:
        """Return each parameter and each assigned variable with its name, in order of lines."""
        found: list[tuple[ast.Name | ast.arg, str]] = []
        for node in self.statement.nodes:
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    found.append((node, name))
        return sorted(found, key=lambda pair: pair[0].lineno)

    def is_only_use(self, node: ast.Name) -> bool:
        """Return whether a variable is assigned once, and is read nowhere but here."""
        same = [other for other in self.statement.nodes if getattr(other, "id", None) == node.id]
        return len(same) == 2 and any(map(is_stored, same))

    def is_suspect(self, line: ast.stmt) -> bool:
        """Return whether any of a statement is on the lines that are to be edited."""
        file, own = self.statement.key[0], range(line.lineno, (line.end_lineno or 0) + 1)
        return not self._lines or any((file, number) in self._lines for number in own)

    def may_miscount(self, node: ast.AST) -> bool:
        """Return whether there is a sign that too many or too few values are returned or taken."""
        answer, given = self._call.answer, self._call.given
        if answer.crash or getattr(self.statement.node, "name", "") != given.function:
            return bool(answer.crash) or isinstance(self.line_of(node), ast.Return)
        return len(answer.results) != len(given.results) or bool(self._call.unreadable)

    def may_reroute(self, node: ast.AST) -> bool:
        """Return whether an edit of the node can change what a result depends on."""
        if isinstance(node, ast.Return) or isinstance(self.parents.get(node), ast.Return):
            return True
        return is_stored(node) or isinstance(node, ast.stmt)

    def seen(self, node: ast.AST) -> Seen:
        return self.trace.seen.get(node, UNKNOWN)

    def enclosing(self, node: ast.AST) -> Iterator[ast.AST]:
        while node := self.parents.get(node):  # type: ignore[assignment]
            yield node

    def line_of(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that holds the node."""
        return next(part for part in [node, *self.enclosing(node)] if isinstance(part, ast.stmt))

    def variables(self, node: ast.AST) -> dict[str, Seen]:
        """Return the variables that have a value where the node stands."""
        line = self.line_of(node)
        if line.lineno not in self._variables:
            first = self._method_around(line).lineno
            self._variables[line.lineno] = {
                name: self.seen(place)
                for place, name in self._definitions
                if first <= place.lineno < line.lineno and place in self.trace.seen and name != "_"
            } | self.attributes
        loops = [
            generator
            for outer in self.enclosing(node)
            for generator in getattr(outer, "generators", ())
        ]
        counters = [node.id for loop in loops for node in ast.walk(loop.target) if is_stored(node)]  # type: ignore[attr-defined]
        return self._variables[line.lineno] | dict.fromkeys(counters, Seen("int", (), "i"))

    def _method_around(self, line: ast.stmt) -> ast.stmt:
        """Return the method that holds the line, or else the whole top-level statement."""
        root = self.statement.node
        methods = root.body if isinstance(root, ast.ClassDef) else []
        return next((method for method in methods if method in self.enclosing(line)), root)

    @cached_property
    def attributes(self) -> dict[str, Seen]:
        """Return what a class's methods have stored in `self`, which any of them can read."""
        found: dict[str, Seen] = {}
        for node in self.statement.nodes if isinstance(self.statement.node, ast.ClassDef) else ():
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
                parent = self.parents[node]
                is_target = isinstance(parent, ast.Assign) and node in parent.targets
                seen = self.seen(parent.value if is_target else node)  # type: ignore[attr-defined]
                if seen.sort in DATA and found.get(self.text(node), UNKNOWN).sort != "array":
                    found[self.text(node)] = seen
        return found

    def integers(self, node: ast.AST) -> list[str]:
        return [name for name, seen in self.variables(node).items() if seen.sort == "int"]

    def sizes(self, node: ast.AST) -> list[str]:
        """Return expressions for the sizes of the first array that the function is given."""
        method = self._method_around(self.line_of(node))
        nodes = self.statement.nodes if method is self.statement.node else ast.walk(method)
        given = [node for node in nodes if isinstance(node, ast.arg)]
        for argument in (argument for argument in given if self.seen(argument).sort == "array"):
            second = [f"{argument.arg}.shape[1]"] if self.seen(argument).ndim > 1 else []
            return [f"len({argument.arg})", *second]
        return []

    def text(self, node: ast.AST) -> str:
        return self.statement.text_of(node)

    def atom(self, node: ast.AST) -> str:
        """Return the node's text, in brackets unless nothing can split it."""
        is_atom = isinstance(node, (*ATOMS, ast.Constant))
        return self.text(node) if is_atom else f"({self.text(node)})"

    def replace(
        self, node: ast.AST, text: str, cost: float, kind: str, mark: ast.AST | None = None
    ) -> Edit:
        """Return an edit of the node. A new expression gets brackets, to bind as the old one."""
        is_value = isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
        is_index = getattr(self.parents.get(node), "slice", None) is node
        text = f"({text})" if is_value and not is_index else text
        return self.splice(self.statement.span(node), text, cost, kind, mark)

    def splice(
        self, span: tuple[int, int], text: str, cost: float, kind: str, mark: ast.AST | None = None
    ) -> Edit:
        marked = self.statement.span(mark) if mark else span
        return Edit(cost, kind, self.statement, *span, text, marked)


NO_ALIAS = "__import__('numpy')"
