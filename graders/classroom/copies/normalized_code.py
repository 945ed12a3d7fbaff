"""A student's answer to one exercise, with names, comments and layout set aside."""

import ast
import hashlib
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graders.common.light_dataclass import dataclass
from graders.grading.submission.source import Source

MAX_LINES = 80
MAX_WIDTH = 200
STATEMENT = ";"
SET_ASIDE = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind", "simple"}
Definition = ast.FunctionDef | ast.ClassDef


class Line(NamedTuple):
    cell: int | None
    number: int
    text: str


@dataclass(frozen=True)
class NormalizedCode:
    signature: str
    """Equal for two answers that are the same."""
    statements: list[tuple[int, int]]
    """A hash and the size of each, to tell usual lines from unusual ones."""
    lines: list[Line]
    """The functions and what they use, without docstrings."""


class Normalizer:
    """Parses a file once, and gives the normalized code of any exercise in it."""

    def __init__(self, source: Source):
        self._source = source
        self._definitions: dict[str, ast.stmt] = {}
        self._imports: dict[str, str] = {}
        for statement in source.parse():
            if isinstance(statement, Definition):
                self._definitions[statement.name] = statement
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                self._definitions |= dict.fromkeys(_bound(statement), statement)
            elif isinstance(statement, ast.Import | ast.ImportFrom):
                home = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
                self._imports |= {
                    alias.asname or alias.name: home + alias.name for alias in statement.names
                }

    def answer(self, functions: Sequence[str]) -> NormalizedCode | None:
        used = [name for name in functions if name in self._definitions]
        tokens: list[str] = []
        try:
            for name in used:  # it grows as further definitions are met
                node = self._definitions[name]
                tokens += self._tokens(node, _bound(node), {}, used)
        except RecursionError:
            return None
        if not tokens:
            return None
        shapes = "\0".join("$" if token[0] == "$" else token for token in tokens)
        return NormalizedCode(
            hashlib.sha256(ascii(tokens).encode()).hexdigest()[:16],
            [
                (zlib.crc32(shape.encode()), shape.count("\0") - 1)
                for shape in f"\0{shapes}\0".split(f"\0{STATEMENT}")[1:]
            ],
            self._lines([self._definitions[name] for name in used]),
        )

    def _tokens(
        self, node: ast.AST, own: set[str], numbers: dict[str, int], used: list[str]
    ) -> Iterator[str]:
        """Yield the node's tokens, with the student's names numbered in order of first use."""
        if _is_text(node) or isinstance(node, ast.Pass):
            return
        if isinstance(node, ast.stmt):
            yield STATEMENT
        if (name := _name(node)) is None:
            yield type(node).__name__.removeprefix("Ann")
        elif name in own:
            yield f"${numbers.setdefault(name, len(numbers))}"
        elif name in self._definitions:
            if name not in used:
                used.append(name)
            yield f"$global{used.index(name)}"
        else:
            yield self._imports.get(name, name)
        for field, value in ast.iter_fields(node):
            if field in SET_ASIDE or (value is name and name):
                continue
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from self._tokens(child, own, numbers, used)
                elif child is not None:
                    yield hex(child) if type(child) is int else ascii(child)

    def _lines(self, nodes: Sequence[ast.stmt]) -> list[Line]:
        numbers = {number for node in nodes for number in _span(node)}
        for node in nodes:
            if isinstance(node, Definition) and _is_text(docstring := node.body[0]):
                numbers -= set(_span(docstring)) - {node.lineno}
        source = self._source
        return [
            Line(*source.position(number), text.expandtabs(4)[:MAX_WIDTH])
            for number in sorted(numbers)[:MAX_LINES]
            for text in source.lines[number - 1 : number]
        ]


def _name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, Definition | ast.ExceptHandler) else None


def _bound(statement: ast.stmt) -> set[str]:
    return {
        name
        for node in ast.walk(statement)
        if (name := _name(node)) and not isinstance(getattr(node, "ctx", None), ast.Load)
    }


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _span(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
