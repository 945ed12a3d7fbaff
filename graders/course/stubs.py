"""Stubs, generated from the solutions: signatures and docstrings, and nothing of the answer."""

import ast
import builtins
import codecs
import json
import re
from functools import cache, cached_property

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course import released_stubs
from graders.course.catalog import RECORDING, Exercise

WIDTH = 100
INDENT = "    "
READY_MADE = "stub.txt"
"""The stub's file in an exercise's folder that has no solution to make it from, as on a site."""
PACK_RULES = """\
# The arguments are always valid. Do not change them. Your results must be accurate
# to rounding error. Unless your course allows more, import only NumPy, Matplotlib,
# the standard library and your own files."""
"""The end of a pack's stub. Our own stubs point to the rules in their lessons."""
METHOD_DECORATOR = re.compile(r"property|staticmethod|classmethod|\w+\.(setter|deleter)")

Definition = ast.FunctionDef | ast.ClassDef


@cache
def stub(exercise: Exercise) -> str:
    """Return the file that a learner starts from."""
    if exercise.is_recorded:
        return str(json.loads((exercise.folder / RECORDING).read_bytes())["stub"])
    if (file := exercise.folder / READY_MADE).is_file():
        return file.read_text(encoding="utf-8")
    solution = _Solution(exercise, exercise.solution)
    raw = "r" if "\\" in exercise.title else ""
    imports = "\n".join([*solution.imports, "import numpy as np"])
    parts = [
        f'{raw}"""{exercise.title}."""\n\n{imports}',
        *map(solution.stub_of, solution.definitions),
        *([PACK_RULES] if exercise.track.pack else []),
    ]
    return "\n\n\n".join(parts) + "\n"


def is_stub(exercise: Exercise, content: bytes) -> bool:
    """Return whether a file is exactly the stub of this release, or of an earlier one.

    A file that has even a new comment is the learner's work. Line endings and a BOM do not count.
    """
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines()
    stubs = [stub(exercise), stub(exercise).replace(PACK_RULES, released_stubs.PACK_RULES)]
    is_known = any(lines == text.encode().splitlines() for text in stubs)
    return is_known or released_stubs.is_built_in(exercise.name, lines)


def docstring_of(exercise: Exercise, function: str) -> str:
    """Return a graded function's docstring or, for a script, those of the classes and methods.

    It is empty where there is no solution to read it from, as on Gradescope.
    """
    try:
        definitions = _Solution(exercise, stub(exercise)).definitions
    except FileNotFoundError:
        return ""
    names = [function] if function in exercise.functions else exercise.classes
    nodes = [node for found in definitions if found.name in names for node in ast.walk(found)]
    docstrings = [ast.get_docstring(node) for node in nodes if isinstance(node, Definition)]
    return "\n\n".join(filter(None, docstrings))


class _Constants(ast.NodeTransformer):
    """Puts the values of a solution's constants into its defaults, since a stub has none."""

    def __init__(self) -> None:
        self._values: dict[str, ast.expr] = {}

    def spell_out_in(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.arguments):
                node.defaults = [self.visit(default) for default in node.defaults]
                node.kw_defaults = [default and self.visit(default) for default in node.kw_defaults]
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                node.value = self.visit(node.value)  # a constant, or a dataclass's field
        match statement:
            case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), _, value):
                self._values |= {name: value} if value else {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)


@dataclass
class _Solution:
    exercise: Exercise
    text: str

    @cached_property
    def statements(self) -> list[ast.stmt]:
        statements = ast.parse(self.text, str(self.exercise.solution_file)).body
        constants = _Constants()
        for statement in statements:
            constants.spell_out_in(statement)
        return statements

    @cached_property
    def definitions(self) -> list[Definition]:
        """Return the definition of each function and class that the learner writes."""
        found = []
        for name in self.exercise.functions:
            is_class = name in self.exercise.classes
            node = self._by_name.get(name)
            if node is None or isinstance(node, ast.ClassDef) != is_class:
                kind, key = ("class", "classes") if is_class else ("function", "functions")
                raise KataError(
                    f"{self.exercise.place}/solution.py has no {kind} called {name}. "
                    f"Rename it, or list the graded {key} in exercise.toml."
                    + " A class is listed under classes."
                    * (not is_class and self._has_class)
                )
            found.append(node)
        return found

    @cached_property
    def imports(self) -> list[str]:
        """Return the solution's imports that the signatures need."""
        parts: list[ast.AST | None] = []
        for definition in self.definitions:
            is_class = isinstance(definition, ast.ClassDef)
            parts += _dataclass_parts(definition)
            for function in self._methods(definition) if is_class else [definition]:
                parts += [function.args, function.returns]  # type: ignore[union-attr]
        used = set[str]().union(*map(_names_in, parts)) - {"np"}
        imports = [
            node for node in self.statements if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        for node in imports:
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
        return [ast.unparse(node) for node in imports if node.names]

    def stub_of(self, node: Definition) -> str:
        if isinstance(node, ast.FunctionDef):
            return self._function(node, "")
        bases = [name for name in map(ast.unparse, node.bases) if name in self.exercise.classes]
        parts = [ast.unparse(part) for part in _dataclass_parts(node)]
        header = f"class {node.name}({', '.join(bases)}):" if bases else f"class {node.name}:"
        blocks = [
            *self._docstring(node, INDENT),
            "\n".join(INDENT + field for field in parts[1:]),
            *(self._function(method, INDENT) for method in self._methods(node)),
        ]
        body = "\n\n".join(filter(None, blocks)) or f"{INDENT}pass"
        return "\n".join([*(f"@{decorator}" for decorator in parts[:1]), header, body])

    @cached_property
    def _by_name(self) -> dict[str, Definition]:
        return {node.name: node for node in self.statements if isinstance(node, Definition)}

    @property
    def _has_class(self) -> bool:
        return any(isinstance(node, ast.ClassDef) for node in self.statements)

    def _methods(self, node: Definition) -> list[ast.FunctionDef]:
        """Return a class's public methods, with those that it inherits from a private class."""
        own = [
            method
            for method in node.body
            if isinstance(method, ast.FunctionDef)
            if not method.name.startswith("_") or method.name.endswith("__")
        ]
        bases = [ast.unparse(base) for base in getattr(node, "bases", ())]
        for base in bases:
            if base in self._by_name and base not in (node.name, *self.exercise.classes):
                taken = {method.name for method in own}
                own += [
                    each for each in self._methods(self._by_name[base]) if each.name not in taken
                ]
        return sorted(own, key=lambda method: method.name != "__init__")

    def _function(self, node: ast.FunctionDef, indent: str) -> str:
        """Return the stub of a function or method."""
        arguments = node.args
        for argument in [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]:
            argument.annotation = self._if_public(argument.annotation)
        listed = re.sub(r"(: [\w.]+)=", r"\1 = ", ast.unparse(arguments))
        returns = f" -> {ast.unparse(kind)}" if (kind := self._if_public(node.returns)) else ""
        header = f"{indent}def {node.name}({listed}){returns}:"
        if len(header) > WIDTH:
            header = f"{indent}def {node.name}(\n{indent}{INDENT}{listed}\n{indent}){returns}:"
        decorators = [
            re.sub(r".*cached_property", "property", ast.unparse(decorator))
            for decorator in node.decorator_list
        ]
        return "\n".join(
            [
                *(f"{indent}@{name}" for name in decorators if METHOD_DECORATOR.fullmatch(name)),
                header,
                *self._docstring(node, indent + INDENT),
                f"{indent}{INDENT}raise NotImplementedError",
            ]
        )

    def _docstring(self, node: Definition, indent: str) -> list[str]:
        if ast.get_docstring(node) is None:
            return []
        return [f"{indent}{ast.get_source_segment(self.text, node.body[0])}"]

    def _if_public(self, annotation: ast.expr | None) -> ast.expr | None:
        """Return the annotation, unless it needs a name that only the solution has."""
        known = {"np", *dir(builtins), *re.findall(r"\w+", " ".join(self.imports))}
        return annotation if _names_in(annotation) <= known else None


def _dataclass_parts(node: Definition) -> list[ast.AST]:
    """Return a dataclass's decorator and public fields, which are its constructor's signature."""
    decorators = [each for each in node.decorator_list if "dataclass" in ast.unparse(each)]
    fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
    public = [field for field in fields if not ast.unparse(field.target).startswith("_")]
    return [decorators[0], *public] if decorators else []


def _names_in(part: ast.AST | None) -> set[str]:
    return {node.id for node in ast.walk(part) if isinstance(node, ast.Name)} if part else set()
