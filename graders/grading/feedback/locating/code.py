"""The top-level statements that a graded function depends on, and edits of their text."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import NamedTuple, Self

from graders.common.light_dataclass import dataclass
from graders.grading.submission.source import Source
from graders.runners.worker.importer import bound_names
from graders.runners.worker.trials import Patch

COMPUTING_MODULES = {
    *("numpy", "math", "cmath", "statistics", "fractions", "decimal", "random", "numbers"),
    *("itertools", "functools", "operator", "collections", "bisect", "heapq", "copy", "abc"),
    *("typing", "dataclasses", "warnings", "time", "__future__", "exercises", "graders"),
    *("sys", "pprint", "textwrap", "enum", "pdb"),
}
REACHES_OUT = re.compile(
    r"open|exec|eval|compile|[gs]etattr|globals|vars|attrgetter|methodcaller|os|sys|lib|f2py"
    r"|(save|load|dump|ctypes).*|(to|from)(file|regex)|genfromtxt|memmap|DataSource"
    r"|__(?!init__|name__|kata_data__).*__"
)
HARMLESS_IN_SYS = {"stdout", "stderr", "float_info", "maxsize"}


class Edit(NamedTuple):
    """New text for a part of a statement."""

    cost: float
    """How unusual a slip it would undo."""
    kind: str
    statement: "Statement"
    start: int
    end: int
    text: str
    mark: tuple[int, int]
    """The part of the statement to underline."""
    step: str = ""
    """The key of the true value that it puts in, if it does that."""

    @property
    def line(self) -> int:
        return self.statement.line_at(self.mark[0])

    @property
    def lines(self) -> range:
        """Return the numbers of the lines that it touches or adds."""
        first, last = self.statement.line_at(self.start), self.statement.line_at(self.end)
        return range(first, max(last, first + self.text.count("\n")) + 1)

    @property
    def result(self) -> str:
        """Return the statement's new text, whose lines keep their numbers."""
        old = self.statement.text
        lost_lines = old.count("\n", self.start, self.end) - self.text.count("\n")
        return old[: self.start] + self.text + " \\\n" * lost_lines + old[self.end :]

    def without_spare_brackets(self) -> "Edit":
        """Return the edit without the brackets around its text, if they change nothing."""
        bare = self._replace(text=self.text[1:-1])
        is_same = self.text.startswith("(") and _meaning(bare.result) == _meaning(self.result)
        return bare if is_same else self

    def moved_to(self, statement: "Statement") -> "Edit":
        """Return the same edit of a version of its statement that differs on other lines."""

        def moved(offset: int) -> int:
            row = self.statement.text.count("\n", 0, offset)
            return statement.line_starts[row] + offset - self.statement.line_starts[row]

        mark = moved(self.mark[0]), moved(self.mark[1])
        return self._replace(
            statement=statement, start=moved(self.start), end=moved(self.end), mark=mark
        )


@dataclass(frozen=True)
class Change:
    """The edits of one line, or of lines that overlap. It stands for one fault."""

    edits: tuple[Edit, ...]

    @property
    def is_step(self) -> bool:
        return any(edit.step for edit in self.edits)

    @property
    def file(self) -> str:
        return self.edits[0].statement.key[0]

    @property
    def lines(self) -> set[int]:
        return {line for edit in self.edits for line in edit.lines}

    def touches(self, file: str, node: ast.stmt) -> bool:
        lines = range(node.lineno, (node.end_lineno or 0) + 1)
        return file == self.file and not self.lines.isdisjoint(lines)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement, most often a function."""

    source: Source
    line: int
    text: str
    node: ast.stmt
    is_edited: bool = False

    @property
    def key(self) -> tuple[str, int]:
        return str(self.source.path), self.line

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def repeated(self) -> set[ast.AST]:
        """Return the code that is inside a loop."""
        loops = (node for node in self.nodes if isinstance(node, ast.For | ast.While))
        return {node for loop in loops for node in ast.walk(loop)}

    @cached_property
    def binds(self) -> set[str]:
        return {self.node.name} if self.is_definition else set(bound_names(self.node))  # type: ignore[attr-defined]

    @cached_property
    def reads(self) -> set[str]:
        """Return the names that it may look up outside itself, in any module."""
        imported = {node.name for node in self.nodes if isinstance(node, ast.alias)}
        return _outer_names(self.node) | imported

    @cached_property
    def attributes(self) -> set[str]:
        return {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def offset(self, line: int, column: int) -> int:
        """Return the offset of a position as `ast` gives it, where a column counts bytes."""
        start = self.line_starts[line - self.line]
        if not self.text.isascii():
            column = len(self.text[start:].encode()[:column].decode(errors="ignore"))
        return start + column

    def span(self, node: ast.AST) -> tuple[int, int]:
        start = self.offset(node.lineno, node.col_offset)  # type: ignore[attr-defined]
        return start, self.offset(node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]

    def text_of(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)

    def holds(self, file: str, line: int) -> bool:
        return file == self.key[0] and 0 <= line - self.line < len(self.line_starts)


def is_stored(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


@dataclass(frozen=True, eq=False)
class Code:
    """The files that ran, with the edits that have been made to them so far."""

    statements: tuple[Statement, ...]
    own_modules: frozenset[str]
    classes_by_script: Mapping[str, list[str]]
    edits: tuple[Edit, ...] = ()
    _unedited: Self | None = None
    _needed: dict[str, list[Statement]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        sources: Iterable[Source],
        modules: Iterable[str],
        classes_by_script: Mapping[str, list[str]] | None = None,
    ) -> Self:
        statements = tuple(statement for source in sources for statement in _statements(source))
        own_modules = frozenset(name.partition(".")[0] for name in modules)
        return cls(statements, own_modules, classes_by_script or {})

    @property
    def as_written(self) -> Self:
        return self._unedited or self

    @property
    def has_step(self) -> bool:
        return any(edit.step for edit in self.edits)

    @cached_property
    def patches(self) -> tuple[Patch, ...]:
        return tuple(Patch(*each.key, each.text) for each in self.statements if each.is_edited)

    @cached_property
    def changes(self) -> list[Change]:
        """Return the edits in groups that share no line."""
        groups: list[list[int]] = []
        for number, edit in enumerate(self.edits):
            joined = [
                group
                for group in groups
                if any(_overlap(edit, self.edits[other]) for other in group)
            ]
            groups = [group for group in groups if group not in joined]
            groups.append([*sorted(other for group in joined for other in group), number])
        return [Change(tuple(self.edits[number] for number in group)) for group in sorted(groups)]

    def patches_with(self, edit: Edit) -> tuple[Patch, ...]:
        others = [patch for patch in self.patches if patch[:2] != edit.statement.key]
        return *others, Patch(*edit.statement.key, edit.result)

    def after(self, edit: Edit) -> Self:
        """Return the code with one more edit."""
        old, edit = edit.statement, edit.without_spare_brackets()
        node = ast.parse("\n" * (old.line - 1) + edit.result).body[-1]
        new = replace(old, text=edit.result, node=node, is_edited=True)
        statements = tuple(new if each is old else each for each in self.statements)
        edits = (*self.edits, edit)
        return replace(self, statements=statements, edits=edits, _unedited=self.as_written)

    def without(self, change: Change) -> Self:
        """Return the code with every edit but those of one change."""
        code = self.as_written
        for edit in (edit for edit in self.edits if edit not in change.edits):
            statement = next(each for each in code.statements if each.key == edit.statement.key)
            code = code.after(edit.moved_to(statement))
        return code

    def needed_by(self, function: str) -> list[Statement]:
        """Return the statements that a call of the function can reach."""
        if function not in self._needed:
            # Of two definitions in one file, the later counts.
            latest = {(each.key[0], name): each for each in self.statements for name in each.binds}
            names = {*self.classes_by_script.get(function, [function]), "*"}
            found: list[Statement] = []
            while fresh := [
                each for (_, name), each in latest.items() if name in names and each not in found
            ]:
                found += dict.fromkeys(fresh)
                for statement in fresh:
                    names |= statement.reads
                    if statement.reads & self.own_modules:
                        names |= statement.attributes
                    if isinstance(statement.node, ast.Import) and self._imports_own(statement):
                        names.update(*(each.attributes for each in found))  # import helpers as h
            self._needed[function] = [each for each in self.statements if each in found]
        return self._needed[function]

    def only_computes(self, function: str) -> bool:
        """Return whether no edit of the function can reach files, processes or the network."""
        own = {name for each in self.statements if each.is_definition for name in each.binds}
        for statement in self.needed_by(function):
            words = (statement.reads - own) | statement.attributes
            if _only_prints_with_sys(statement):
                words -= {"sys"}
            elif "sys" in _imported(statement):
                return False
            if any(map(REACHES_OUT.fullmatch, words)):
                return False
            if not set(_imported(statement)) <= COMPUTING_MODULES | self.own_modules:
                return False
        return True

    def holding(self, file: str, line: int) -> Statement | None:
        return next((each for each in self.statements if each.holds(file, line)), None)

    def _imports_own(self, statement: Statement) -> bool:
        return not (self.own_modules | {"exercises"}).isdisjoint(_imported(statement))


def _overlap(one: Edit, other: Edit) -> bool:
    return one.statement.key == other.statement.key and not {*one.lines}.isdisjoint(other.lines)


def _meaning(text: str) -> str | None:
    try:
        return ast.dump(ast.parse(text))
    except SyntaxError:
        return None


def _outer_names(root: ast.AST) -> set[str]:
    """Return the names in a piece of code, but for the variables of a function or method."""
    if isinstance(root, ast.ClassDef):
        return set[str]().union(*map(_outer_names, ast.iter_child_nodes(root)))
    nodes = list(ast.walk(root))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if isinstance(root, ast.FunctionDef):
        names -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        names -= {node.id for node in nodes if is_stored(node)}  # type: ignore[attr-defined]
    return names


def _only_prints_with_sys(statement: Statement) -> bool:
    """Return whether the statement uses `sys` under that name, for its streams and limits only."""
    harmless = set()
    for node in statement.nodes:  # a node comes before its children
        match node:
            case ast.Attribute(ast.Name("sys") as module, name) if name in HARMLESS_IN_SYS:
                harmless.add(module)
            case ast.Attribute(attr="sys") | ast.alias("sys", str()) | ast.ImportFrom("sys"):
                return False
            case ast.Name("sys") if node not in harmless:
                return False
    return True


def _imported(statement: Statement) -> Iterator[str]:
    for node in statement.nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield (node.module or "").partition(".")[0]


def _statements(source: Source) -> Iterator[Statement]:
    lines = source.runnable_text.split("\n")
    for node in source.parse():
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        yield Statement(source, first, "\n".join(lines[first - 1 : node.end_lineno]), node)
