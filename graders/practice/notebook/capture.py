"""From live functions to a submission: their source, and whatever they use of the kernel."""

import ast
import dis
import inspect
import linecache
import marshal
import site
import sys
import sysconfig
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from graders.common.errors import KataError
from graders.course.catalog import Catalog, Exercise
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source

INSTALLED = [*sysconfig.get_paths().values(), *site.getsitepackages(), site.getusersitepackages()]


def submission_of(exercise: Exercise, functions: dict[str, Any], catalog: Catalog) -> Submission:
    if not functions:
        return Submission(catalog)
    capture = Capture(reads_classes=bool(exercise.classes))
    for name, function in functions.items():
        capture.add(name, function)
    lines: list[str] = []
    cells = []
    for cell, first_line, text in capture.statements:
        # Each statement keeps the line number that it has in its cell.
        cells.append((len(lines) + 1, cell))
        lines += [""] * (first_line - 1) + text.rstrip().split("\n")
    source = Source(PurePosixPath(exercise.name), "\n".join(lines).encode(), tuple(cells))
    return Submission(catalog, [source], list(capture.files.values()))


class Capture:
    def __init__(self, *, reads_classes: bool) -> None:
        self._reads_classes = reads_classes
        """Whether a class is sent as its source. If not, it is pickled, as its objects are."""
        self.statements: list[tuple[int | None, int, str]] = []
        """The cell, first line and text of each statement, after those that it needs."""
        self.files: dict[str, Source] = {}
        self._names: set[str] = set()

    def add(self, name: str, value: Any) -> None:
        if name in self._names:
            return
        self._names.add(name)
        home = sys.modules.get(getattr(value, "__module__", None) or "")
        own_name = getattr(value, "__name__", None)
        if isinstance(value, ModuleType):
            self._add_module(value)
            self._write(f"import {value.__name__} as {name}")
        elif home and home.__name__ != "__main__" and getattr(home, str(own_name), None) is value:
            self._add_module(home)
            self._write(f"from {home.__name__} import {own_name} as {name}")
        elif self._reads_classes and isinstance(value, type) and (found := _class_source(value)):
            self._add_class(name, value, *found)
        elif callable(value) and isinstance(function := inspect.unwrap(value), FunctionType):
            self._add_function(name, value, function)
        else:
            self._add_value(name, value)

    def _add_function(self, name: str, value: Any, function: FunctionType) -> None:
        definition = _definition(function)
        used = [*_globals_of(function.__code__), *(definition[2] if definition else ())]
        for other in used:
            if other in function.__globals__ and other != function.__name__:
                self.add(other, function.__globals__[other])
        if definition:
            self.statements.append((_cell_of(function), *definition[:2]))
            self._names.add(function.__name__)
            if value is function:
                self._keep_defaults(function, definition[2])
            if name != function.__name__:
                self._write(f"{name} = {function.__name__}")
        elif value is function:  # it has no source, so there will be no line to show
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            parts = (
                marshal.dumps(function.__code__),
                function.__defaults__,
                function.__kwdefaults__,
                cells,
            )
            self._write(f"{name} = __kata_function__(globals(), {self._stored(name, parts)!r})")
            if name != function.__name__ and function.__name__.isidentifier():
                self._write(f"{function.__name__} = {name}")
        else:
            self._add_value(name, value)

    def _keep_defaults(self, function: FunctionType, in_header: list[str]) -> None:
        """Give a function the defaults that it has, since their variables may have changed."""
        read = [function.__globals__[name] for name in in_header if name in function.__globals__]
        if any(not (callable(value) or isinstance(value, ModuleType)) for value in read):
            name, both = function.__name__, (function.__defaults__, function.__kwdefaults__)
            load = f"__kata_data__({self._stored(f'{name}.defaults', both)!r})"
            self._write(f"{name}.__defaults__, {name}.__kwdefaults__ = {load}")

    def _add_class(
        self, name: str, value: type, node: ast.ClassDef, lines: list[str], method: FunctionType
    ) -> None:
        self._names.add(node.name)
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        text = textwrap.dedent("".join(lines[first - 1 : node.end_lineno]))
        known = method.__globals__ | {base.__name__: base for base in value.__bases__}
        for other in _globals_of(compile(text, name, "exec")):
            if other in known and not other.startswith("__"):
                self.add(other, known[other])
        self.statements.append((_cell_of(method), first, text))
        # A later cell may have given it more, as in `PCA.fit = fit`.
        for attribute, member in vars(value).items():
            function = _function_in(member)
            if function and not _is_written_in(function, node, method):
                # What a decorator such as @dataclass has generated comes from no cell.
                is_added = bool(linecache.getlines(function.__code__.co_filename))
                is_added &= function.__globals__ is method.__globals__
            else:
                is_added = not (attribute.startswith("_") or attribute in _words_bound(node))
            if is_added:
                self.add(alias := f"{node.name}_{attribute}", member)
                self._write(f"{node.name}.{attribute} = {alias}")
        if name != node.name:
            self._write(f"{name} = {node.name}")

    def _add_value(self, name: str, value: Any) -> None:
        load = f"__kata_data__({self._stored(name, value)!r})"
        library = type(value).__module__.partition(".")[0]
        if isinstance(value, np.ndarray | np.generic | int | float):
            self._write(f"{name} = {load}")
        else:  # the import is refused if the object's library is, and keeps the search away
            self._write(
                f"{name} = __import__({library.replace('__main__', 'builtins')!r}) and {load}"
            )

    def _add_module(self, module: ModuleType) -> None:
        """Add a module's file, if it is the learner's own, and the files that it uses."""
        file = Path(getattr(module, "__file__", None) or "")
        is_own = file.suffix == ".py" and not any(map(file.is_relative_to, INSTALLED))
        path = module.__name__.removeprefix("exercises.").replace(".", "/") + ".py"
        if is_own and path not in self.files and not path.startswith(("graders", "__main__")):
            self.files[path] = Source(PurePosixPath(path), file.read_bytes())
            for value in list(vars(module).values()):
                other = value if isinstance(value, ModuleType) else inspect.getmodule(value)
                self._add_module(other or module)

    def _stored(self, name: str, value: Any) -> str:
        try:
            content = cloudpickle.dumps(value)
        except Exception as error:
            raise KataError(
                f"Your code uses {name}, which cannot be sent to the grader: {error}."
            ) from None
        file = f"kata-values/{name}.pickle"
        self.files[file] = Source(PurePosixPath(file), content)
        return file

    def _write(self, statement: str) -> None:
        self.statements.append((None, 1, statement))


def _definition(function: FunctionType) -> tuple[int, str, list[str]] | None:
    """Return a top-level function's first line, its text and the names in its header."""
    try:
        lines, first = inspect.getsourcelines(function)
        [node] = ast.parse("".join(lines)).body
    except (OSError, SyntaxError, ValueError):
        return None
    if not isinstance(node, ast.FunctionDef) or node.name != function.__name__:
        return None
    header = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
    names = [used.id for part in header for used in ast.walk(part) if isinstance(used, ast.Name)]
    return first, "".join(lines), names


def _class_source(value: type) -> tuple[ast.ClassDef, list[str], FunctionType] | None:
    """Return a class's definition, the lines of its cell and one of its methods.

    A class does not know its cell, but its methods do.
    """
    if "<locals>" in value.__qualname__:  # it may use the variables of the function that made it
        return None
    for method in filter(None, map(_function_in, vars(value).values())):
        lines = linecache.getlines(method.__code__.co_filename)
        with suppress(SyntaxError, ValueError):
            classes = [
                n for n in ast.walk(ast.parse("".join(lines))) if isinstance(n, ast.ClassDef)
            ]
            for node in classes:
                if node.name == value.__name__ and _is_written_in(method, node, method):
                    return node, lines, method
    return None


def _function_in(member: Any) -> FunctionType | None:
    """Return the function behind a method, a property or the like."""
    inner = getattr(member, "fget", None) or getattr(member, "func", member)
    function = inspect.unwrap(inner) if hasattr(inner, "__wrapped__") else inner
    return function if isinstance(function, FunctionType) else None


def _is_written_in(function: FunctionType, node: ast.ClassDef, method: FunctionType) -> bool:
    """Return whether the function stands inside the class that `method` belongs to."""
    code = function.__code__
    is_inside = node.lineno <= code.co_firstlineno <= (node.end_lineno or 0)
    return is_inside and code.co_filename == method.__code__.co_filename


def _words_bound(node: ast.ClassDef) -> set[str]:
    """Return the names and attributes that a class's own code defines or sets."""
    parts = list(ast.walk(node))
    stored = [part for part in parts if isinstance(getattr(part, "ctx", None), ast.Store)]
    names = {getattr(part, "attr", "") or getattr(part, "id", "") for part in stored}
    return names | {getattr(part, "name", "") for part in parts}


def _globals_of(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant)


def _cell_of(function: FunctionType) -> int | None:
    """Return the number that the notebook shows beside the function's cell.

    The cell is found by its text, since each version of IPython names a cell's file differently.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    history = shell.history_manager.input_hist_parsed if shell else []
    text = "".join(linecache.getlines(function.__code__.co_filename)).strip()
    numbers = (number for number, cell in enumerate(history) if text and cell.strip() == text)
    return max(numbers, default=None)
