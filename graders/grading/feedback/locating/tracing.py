"""Reruns one call, and records the sort, shape and numbers of every expression on the way."""

import ast
import copy
from typing import NamedTuple

from graders.common.light_dataclass import dataclass
from graders.grading.feedback.locating.code import Statement, is_stored
from graders.runners.answers import Answer, Seen
from graders.runners.worker.trials import SEE, Patch

ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


class Variable(NamedTuple):
    """A value that a line assigns or returns."""

    statement: Statement
    line: ast.stmt
    node: ast.expr
    """The target of the assignment, or the expression that is returned."""
    name: str
    """It is empty for what is returned."""
    function: str
    position: int
    """Its place among the targets or results of its line."""

    @property
    def value(self) -> ast.expr:
        """Return the expression that gives it its value."""
        match self.line:
            case ast.Return():
                return self.node
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)) if len(parts) == len(targets):
                if self.node in targets:
                    return parts[targets.index(self.node)]
        value: ast.expr = self.line.value  # type: ignore[attr-defined]
        return value

    @property
    def is_set_whole(self) -> bool:
        """Return whether its line replaces it, and does not update it or fill a part of it."""
        is_target = isinstance(getattr(self.node, "ctx", None), ast.Store)
        return not self.name or (is_target and not isinstance(self.line, ast.AugAssign))

    @property
    def key(self) -> tuple[str, int, str, int]:
        """Return what tells it from the others, and stays the same after most edits."""
        return self.statement.key[0], self.line.lineno, self.name, 0 if self.name else self.position


@dataclass(frozen=True)
class Trace:
    seen: dict[ast.AST, Seen]
    """The values of each expression that ran, in the order in which they last ran."""
    variables: list[Variable]
    """Every variable of the code, whether its line ran or not."""

    def assignment(self, statement: Statement, name: str) -> ast.Name | None:
        """Return where a variable of this function last got a value."""
        own = set(statement.nodes)
        stores = (node for node in reversed(self.seen) if node in own and is_stored(node))
        return next(
            (node for node in stores if isinstance(node, ast.Name) and node.id == name), None
        )

    def in_order(self) -> list[Variable]:
        """Return the variables that got a value, in order of time."""
        by_node = {variable.node: variable for variable in self.variables}
        return [by_node[node] for node in self.seen if node in by_node]


class Instrumented:
    """The functions, with each expression passed through a recorder."""

    def __init__(self, statements: list[Statement]):
        self._nodes: list[ast.AST] = []
        functions = [each for each in statements if each.is_definition]
        self.patches = tuple(
            Patch(*each.key, ast.unparse(ast.fix_missing_locations(self._rebuilt(each.node))))
            for each in functions
        )
        self._variables = [found for each in functions for found in _variables(each, each.node, "")]

    def trace(self, answer: Answer) -> Trace:
        known = range(len(self._nodes))
        seen = {
            self._nodes[number]: seen for number, seen in answer.seen.items() if number in known
        }
        return Trace(seen, self._variables)

    def _rebuilt(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.JoinedStr | ast.pattern | ast.arguments):
            return node
        new = copy.copy(node)
        for name, value in ast.iter_fields(node):
            if name in ("returns", "annotation", "decorator_list", "bases"):
                continue
            if isinstance(value, ast.AST):
                setattr(new, name, self._rebuilt(value))
            elif isinstance(value, list):
                is_class = isinstance(node, ast.ClassDef)
                setattr(new, name, [part for item in value for part in self._parts(item, is_class)])
        if isinstance(new, ast.For | ast.FunctionDef):
            new.body = [*self._stores(node), *new.body]
        return self._recorded(node, new) if _has_a_value(node) else new  # type: ignore[arg-type]

    def _parts(self, node: object, is_in_class: bool) -> list[object]:
        """Return what stands for one item of a list. A class's own body runs before any call."""
        if not isinstance(node, ast.AST) or (is_in_class and not isinstance(node, ast.FunctionDef)):
            return [node]
        stores = self._stores(node) if isinstance(node, ASSIGNMENTS) and node.value else []
        return [self._rebuilt(node), *stores]

    def _stores(self, node: ast.AST) -> list[ast.stmt]:
        """Return statements that record what the node has just assigned, or was given."""
        names: list[tuple[ast.AST, str]]
        if isinstance(node, ast.FunctionDef):
            names = [(part, part.arg) for part in ast.walk(node.args) if isinstance(part, ast.arg)]
        else:
            names = [(target, ast.unparse(target)) for target in _targets(node)]
        return [
            ast.Expr(self._recorded(target, ast.parse(name, mode="eval").body))
            for target, name in names
        ]

    def _recorded(self, original: ast.AST, value: ast.expr) -> ast.expr:
        number = ast.Constant(len(self._nodes))
        self._nodes.append(original)
        return ast.Call(ast.Name(SEE, ast.Load()), [number, value], [])


def _targets(node: ast.AST) -> list[ast.expr]:
    """Return the variables and attributes that a statement assigns, or fills a part of."""
    found: list[ast.expr] = []
    waiting = [*(getattr(node, "targets", None) or [node.target])]  # type: ignore[attr-defined]
    while waiting:
        match waiting.pop(0):
            case ast.Tuple(parts) | ast.List(parts):
                waiting[:0] = parts
            case ast.Starred(inner) | ast.Subscript(inner):
                waiting.insert(0, inner)
            case (ast.Name() | ast.Attribute(ast.Name())) as target:
                found.append(target)
    return found


def _variables(statement: Statement, node: ast.AST, function: str) -> list[Variable]:
    if isinstance(node, ASSIGNMENTS) and node.value:
        named = [(target, ast.unparse(target)) for target in _targets(node)]
    elif isinstance(node, ast.Return) and node.value:
        parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        named = [(part, "") for part in parts]
    else:
        function = node.name if isinstance(node, ast.FunctionDef) else function
        children = (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr))
        return [found for child in children for found in _variables(statement, child, function)]
    return [
        Variable(statement, node, part, name, function, position)
        for position, (part, name) in enumerate(named)
        if name != "_"
    ]


def _has_a_value(node: ast.AST) -> bool:
    if isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts):
        return False
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
