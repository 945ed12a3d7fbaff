"""One file of a learner's code, and what can be told about it without running it."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from importlib.util import decode_source
from itertools import pairwise
from operator import itemgetter
from pathlib import PurePosixPath

from graders.common.light_dataclass import dataclass

MAX_PARSED_BYTES = 100_000
"""A syntax tree takes 300 times the room of its text, so only the worker parses a larger file."""
BROKEN = "# broken cell: "
"""Comments out each line of a notebook's statement that is not valid Python."""
NAME = r"([\w\x80-\xff]+)"
DEFINITION = re.compile(
    rf"(?m)(?:^\xef\xbb\xbf|^|\r|^{BROKEN})"
    rf"(?:def\s+{NAME}\s*\(|class\s+{NAME}\s*[(:]|{NAME}\s*=\s*lambda\b)".encode()
)
"""A pattern, so that a file with a syntax error is still found and told so."""
OTHER_CODING = re.compile(r"\A((.*\n)?[ \t]*#.*)coding(?=[:=](?![ \t]*utf-?8))", re.IGNORECASE)
SKIPPED_SET_UP = "Skipped set-up"
"""Starts a note on lines such as `%matplotlib inline`, which no function can need."""


@dataclass(frozen=True)
class Source:
    path: PurePosixPath
    """The path within the submission."""
    code: bytes
    cells: tuple[tuple[int, int | None], ...] = ()
    """For a notebook, each code cell's first line in `code`, and its number."""
    notes: tuple[str, ...] = ()

    @property
    def skipped(self) -> list[str]:
        """Return the notes on code that was taken out, and whose loss may have cost marks."""
        return [note for note in self.notes if not note.startswith(SKIPPED_SET_UP)]

    def defines(self, function: str) -> bool:
        return function.encode() in self._definition_ends

    def line_of(self, function: str) -> int | None:
        end = self._definition_ends.get(function.encode())
        return len(self.code[:end].splitlines()) if end else None

    @cached_property
    def _definition_ends(self) -> dict[bytes, int]:
        """Return, by name, where the opening words of the first definition end."""
        found = reversed([*DEFINITION.finditer(self.code)])
        return {match[1] or match[2] or match[3]: match.end() for match in found}

    def is_untouched(self, functions: list[str]) -> bool:
        """Return whether each function, or each method of a class, still only raises."""
        return b"NotImplementedError" in self.code and self._stubs.issuperset(functions)

    def is_stub_at(self, line: int) -> bool:
        """Return whether the line is the `raise` of a function or method that is not written."""
        nodes = (node for statement in _parsed(self.code) for node in ast.walk(statement))
        return any(_is_stub(node) and getattr(node, "end_lineno", None) == line for node in nodes)

    def may_import(self, module: str) -> bool:
        return "*" in self._imported or module.rpartition(".")[2] in self._imported

    def position(self, line: int) -> tuple[int | None, int]:
        """Return the cell, if this is a notebook, and the line as its reader counts it."""
        if not self.cells:
            return None, line
        first, number = self.cells[max(0, bisect_right(self.cells, line, key=itemgetter(0)) - 1)]
        return number, line - first + 1

    def place(self, line: int) -> str:
        cell, line = self.position(line)
        return (
            f"{self.path}, line {line}"
            if cell is None
            else f"{self.path}, cell {cell}, line {line}"
        )

    def line(self, number: int) -> str:
        return "".join(self.lines[number - 1 : number]).strip()

    @cached_property
    def lines(self) -> list[str]:
        text = as_text(self.code)
        return text.removesuffix("\n").split("\n") if text else []

    def parts(self) -> list[tuple[int | None, str]]:
        """Return each cell's number and text, or else None and the whole file."""
        starts = [*(self.cells or [(1, None)]), (len(self.lines) + 1, None)]
        return [
            (number, "\n".join(self.lines[first - 1 : after - 1]))
            for (first, number), (after, _) in pairwise(starts)
        ]

    @cached_property
    def runnable(self) -> bytes:
        """Return the code as the worker gets it."""
        if not re.search(rb"matplotlib|pylab", self.code) or not (module := _parsed(self.code)):
            return self.code
        from graders.grading.submission.plots import without_plots

        return as_code(without_plots(text, module)) if (text := as_text(self.code)) else self.code

    @property
    def runnable_text(self) -> str:
        return as_text(self.runnable) if self.parse() else ""

    def parse(self) -> list[ast.stmt]:
        return _parsed(self.runnable)

    @cached_property
    def _stubs(self) -> set[str]:
        last: dict[str, ast.AST] = {}
        for statement in _parsed(self.code):
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                for decorator in statement.decorator_list:  # it may add a method to a class
                    last |= dict.fromkeys(re.findall(r"\w+", ast.unparse(decorator)), decorator)
                last[statement.name] = statement
            else:
                last |= dict.fromkeys(_names_bound(statement), statement)
        return {name for name, node in last.items() if _is_stub(node)}

    @cached_property
    def _imported(self) -> set[str]:
        """Return every word in an import statement, and `*` if a module's name may be computed."""
        words = {"*"} if re.search(rb"import_module|__import__", self.code) else set()
        if len(self.code) > MAX_PARSED_BYTES:
            lines = [line for line in self.lines if "import" in line]
        else:
            lines = [*map(ast.unparse, _imports_in(_parsed(self.code)))]
        return words.union(re.findall(r"\w+", " ".join(lines)))


def as_text(code: bytes) -> str:
    """Decode code as Python does, with \\n for each line ending. Bad bytes give no text."""
    try:
        return decode_source(code)
    except (SyntaxError, UnicodeError, LookupError):
        return ""


def as_code(text: str) -> bytes:
    """Encode text as UTF-8, and disable any coding line that declares something else."""
    return OTHER_CODING.sub(r"\1", text).encode(errors="replace")


def _parsed(code: bytes) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body if len(code) <= MAX_PARSED_BYTES else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # the worker will say what is wrong


def _imports_in(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    nodes: list[ast.AST] = [*statements]
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node
        elif not isinstance(node, ast.expr):  # most of the tree, and no import is inside one
            nodes += ast.iter_child_nodes(node)


def _names_bound(statement: ast.stmt) -> list[str]:
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias | ast.FunctionDef):
            names.append(getattr(node, "asname", None) or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.append(ast.unparse(node.value))  # as in PCA.fit = fit
    return names


def _is_stub(node: ast.AST | None) -> bool:
    if isinstance(node, ast.ClassDef):
        methods = [method for method in node.body if isinstance(method, ast.FunctionDef)]
        return bool(methods) and all(map(_is_stub, methods))
    if not isinstance(node, ast.FunctionDef):
        return False
    match node.body[ast.get_docstring(node) is not None :]:
        case [ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name)))]:
            return name == "NotImplementedError"
    return False
