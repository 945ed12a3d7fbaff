"""The learner's files as importable modules, and their errors as plain data."""

import __future__

import ast
import builtins
import importlib
import importlib.machinery
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from types import CodeType, ModuleType
from typing import Any, NoReturn

import numpy as np

from graders.runners.worker import live
from graders.runners.worker.calling import MAX_TEXT, Json
from graders.runners.worker.plots import keep_plots_off_screen
from graders.runners.worker.wire import LAPACK_FAILED

NO_CONVERGENCE = ("SVD did not converge", "Eigenvalues did not converge")
PACKAGE = "exercises"
LIBRARIES = {"numpy", "matplotlib", "mpl_toolkits", "pylab"}
ESSENTIAL = "abc ast collections enum functools importlib io itertools math os pickle re typing"
# A file of the learner's with one of these names never hides the real module.
RESERVED = {*LIBRARIES, *sys.builtin_module_names, *ESSENTIAL.split()}
# An annotation that names a refused library is no use of it.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# A notebook may use `await` outside a function.
TOP_LEVEL_FLAGS = LAZY_ANNOTATIONS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
MAX_SKIPPED = 50
MAX_ANNOUNCED_BYTES = 100_000
"""A larger file has too many statements to announce each one."""
NO_DEBUGGER = "breakpoint() cannot be used during a check. Remove it, or use kata run to debug."

Patches = Sequence[tuple[str, int, str]]
"""Each is a file, the first line of a top-level statement, and new text for that statement."""

real_import, real_import_module = builtins.__import__, importlib.import_module


class PlainError(BaseException):
    """An error whose message says all. A retry loop's `except Exception` cannot swallow it."""


class ForbiddenImportError(ModuleNotFoundError):
    pass


class Importer:
    """The learner's files, importable by one another as the package `exercises`."""

    def __init__(
        self,
        files: dict[str, bytes],
        modules: dict[str, str],
        allowed: list[str],
        left_out: dict[str, list[int]],
    ):
        self.files = files
        self.modules = modules
        self._importable = {
            name.rsplit(".", depth)[0] for name in modules for depth in range(name.count(".") + 1)
        }
        self.left_out = left_out
        self.on_statement: Callable[[str, int], None] | None = None
        self.allowed = LIBRARIES | sys.stdlib_module_names | set(allowed)
        self.skipped: list[Json] = []
        self.lost_names: dict[tuple[str, str], Json] = {}
        self.imported: list[str] = []
        self.graded: Sequence[str] = ()
        self.namespaces: dict[str, dict[str, Any]] = {}
        self._statements: dict[str, list[tuple[int, ast.stmt]]] = {}
        self._code: dict[ast.stmt, CodeType] = {}
        self._run_once: dict[str, list[int]] = {}
        self._patches: Patches = ()
        self.builtins = vars(builtins) | {
            "__import__": self.guarded_import,
            "input": refusal(
                "input() cannot be used during a check. Your function gets its data from "
                "its arguments."
            ),
            "breakpoint": refusal(NO_DEBUGGER),
            "display": print,
            **live.loaders(files),
        }

    # The import system calls the next three.

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        root, _dot, inner = name.partition(".")
        is_package = not inner or any(other.startswith(f"{inner}.") for other in self.modules)
        if root != PACKAGE or not (is_package or inner in self.modules):
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = self.modules.get(module.__name__.partition(".")[2])
        if file is None:
            return
        if file not in self.imported:
            self.imported.append(file)
        self.namespaces[file] = vars(module)
        source, statements = self.files[file], self._statements_of(file)
        if b"random" in source:
            seed_global_generators()
        vars(module).update(__file__=file, __builtins__=self.builtins)
        left_out = {*self.left_out.get(file, ()), *self._run_once.get(file, ())}
        for index, statement in statements:
            if index in left_out:
                continue
            if self.on_statement and len(source) <= MAX_ANNOUNCED_BYTES:
                self.on_statement(file, statement.lineno)
            try:
                for code in self._code_of(file, statement):
                    run_statement(code, vars(module))
            except MemoryError:
                raise
            except BaseException as error:
                self.skip(file, statement, error)

    def load_afresh(
        self, module: ModuleType, run_once: dict[str, list[int]], patches: Patches
    ) -> ModuleType:
        """Import a module again with all that it imports, and return the new one."""
        for name in [PACKAGE, *(f"{PACKAGE}.{inner}" for inner in self._importable)]:
            sys.modules.pop(name, None)
        self._run_once, self._patches = run_once, patches
        return real_import_module(module.__name__)

    def _statements_of(self, file: str) -> list[tuple[int, ast.stmt]]:
        """Return each top-level statement of a file, with its index."""
        if file not in self._statements:
            source = self.files[file]
            if b"\0" in source:
                raise PlainError(f"{file} is not plain text. Save it as UTF-8, not UTF-16.")
            # This finds every syntax error before anything runs.
            compile(source, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            self._statements[file] = [
                (index, part)
                for index, statement in enumerate(ast.parse(source).body)
                for part in with_single_imports(statement)
            ]
        return self._statements[file]

    def _code_of(self, file: str, statement: ast.stmt) -> list[CodeType]:
        """Return a statement's compiled code, or that of the patches which take its place."""
        line = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
        if patches := [patch for patch in self._patches if patch[:2] == (file, line)]:
            return [compiled(*patch) for patch in patches]
        if statement not in self._code:
            self._code[statement] = compile(
                ast.Module([statement], []), file, "exec", TOP_LEVEL_FLAGS
            )
        return [self._code[statement]]

    def skip(self, file: str, statement: ast.stmt, error: BaseException) -> None:
        crash = self.describe(error)
        skipped = {"file": file, "line": statement.lineno, "crash": crash}
        # A statement that failed for want of an earlier one shares its root cause.
        root = crash.pop("cause") or skipped
        if len(self.skipped) < MAX_SKIPPED:
            self.skipped.append(skipped)
        for name in bound_names(statement):
            self.lost_names[file, name] = root

    def qualify(self, name: str) -> str:
        """Return the real name of a module that the learner asks for, unless it is refused."""
        root = name.partition(".")[0]
        own = any(module.partition(".")[0] == root for module in self.modules)
        if own and root not in RESERVED:
            return f"{PACKAGE}.{name}"
        if root != PACKAGE and root not in self.allowed:
            raise ForbiddenImportError(
                f"'{root}' is not NumPy, Matplotlib, the standard library or a file beside yours.",
                name=root,
            )
        if root in LIBRARIES - {"numpy"}:
            keep_plots_off_screen()
        return name

    def guarded_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if name in STAND_INS:
            return STAND_INS[name]
        real_name = name if level else self.qualify(name)
        module = real_import(real_name, globals, locals, fromlist, level)
        if real_name != name and not fromlist:
            return sys.modules[self.qualify(name.partition(".")[0])]
        return module

    def guarded_import_module(self, name: str, package: str | None = None) -> ModuleType:
        is_learner = sys._getframe(1).f_builtins is self.builtins
        if is_learner and not name.startswith("."):
            name = self.qualify(name)
        return real_import_module(name, package)

    def function(self, module: ModuleType, name: str, kind: str = "function") -> Callable[..., Any]:
        if callable(function := getattr(module, name, None)):
            return function  # type: ignore[no-any-return]
        if function is not None:
            raise PlainError(f"{module.__file__} reuses the name {name} for something else.")
        import difflib

        defined = [key for key, value in vars(module).items() if callable(value)]
        close = difflib.get_close_matches(name, {*defined} - {*self.graded}, n=1)
        guess = f" If {close[0]} is meant to be {name}, rename it." if close else ""
        error = PlainError(f"{module.__file__} has no {kind} called {name}.{guess}")
        error.name = name  # type: ignore[attr-defined]
        raise error

    def describe(self, error: BaseException) -> Json:
        """Return an error as plain data: only the learner's frames, and the statement it lacked."""
        frames: list[tuple[str, int]] = []
        traceback, span = error.__traceback__, None
        while traceback:
            if (file := traceback.tb_frame.f_code.co_filename) in self.files:
                frames.append((file, traceback.tb_lineno or 1))
                innermost = traceback
            traceback = traceback.tb_next
        if frames:
            positions = innermost.tb_frame.f_code.co_positions()
            span = next(islice(positions, max(0, innermost.tb_lasti) // 2, None), None)
        kind, message = type(error).__name__, text_of(error)
        if isinstance(error, SyntaxError) and error.filename in self.files:
            frames.append((error.filename, error.lineno or 1))
            message, span = error.msg, None
        elif isinstance(error, SystemExit):
            kind, message = "", f"It ended the program with sys.exit({message})."
        elif isinstance(error, FileNotFoundError):
            message += " (only code is copied for grading, not data)"
        elif _is_a_fault_of_lapack(error):
            message += LAPACK_FAILED
        elif isinstance(error, PlainError | ForbiddenImportError):
            kind = ""
        return {
            "error": kind[:MAX_TEXT],
            "message": message[:MAX_TEXT],
            "frames": frames[-3:],
            "span": span,
            "forbidden": "import" if isinstance(error, ForbiddenImportError) else "",
            "cause": self.cause_of(error, frames[-1][0] if frames else None),
        }

    def cause_of(self, error: BaseException, file: str | None) -> Json | None:
        if isinstance(error, NameError):
            lost = self.lost_names
            return lost.get((file or "", error.name or "")) or lost.get((file or "", "*"))
        if isinstance(error, PlainError | AttributeError | ImportError):
            for (_, name), skipped in self.lost_names.items():
                if name == getattr(error, "name", None) or f"name '{name}'" in text_of(error):
                    return skipped
        return None


@lru_cache(maxsize=8)
def compiled(file: str, line: int, text: str) -> CodeType:
    """Compile text that starts on the given line of a file."""
    code: CodeType = compile("\n" * (line - 1) + text, file, "exec", LAZY_ANNOTATIONS)
    return code


def run_statement(code: CodeType, namespace: dict[str, Any]) -> None:
    if coroutine := eval(code, namespace):
        import asyncio

        asyncio.run(coroutine)


def _is_a_fault_of_lapack(error: BaseException) -> bool:
    """Return whether a decomposition gave up on a finite matrix, as it very seldom does."""
    if not isinstance(error, np.linalg.LinAlgError) or text_of(error) not in NO_CONVERGENCE:
        return False
    traceback, matrix = error.__traceback__, None
    while traceback:
        matrix = traceback.tb_frame.f_locals.get("a", matrix)
        traceback = traceback.tb_next
    return isinstance(matrix, np.ndarray) and bool(np.isfinite(matrix).all())


def with_single_imports(statement: ast.stmt) -> list[ast.stmt]:
    """Split an import of several modules, so that `import pandas, numpy` keeps numpy.

    For the same reason, a `try` that imports NumPy is preceded by that import.
    """
    if isinstance(statement, ast.Try):
        parts = (part for inner in statement.body for part in with_single_imports(inner))
        return [*filter(_imports_numpy, parts), statement]
    if isinstance(statement, ast.Import):
        return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
    return [statement]


def _imports_numpy(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import) and statement.names[0].name == "numpy"


def bound_names(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def refusal(message: str) -> Callable[..., NoReturn]:
    def refuse(*_arguments: object, **_options: object) -> NoReturn:
        raise PlainError(message)

    return refuse


STAND_INS = {name: ModuleType(name) for name in ("graders", "pdb")}
vars(STAND_INS["pdb"]).update(set_trace=refusal(NO_DEBUGGER))
# A notebook that is handed in still has its calls to the grader.
vars(STAND_INS["graders"]).update(
    dict.fromkeys(
        ("check", "demo", "hint", "lesson", "quiz", "run", "solution"), lambda *_, **__: None
    )
)


def seed_global_generators() -> None:
    """Seed the global generators, so that code which uses them gets one report for one seed."""
    import random

    random.seed(0)
    np.random.seed(0)
