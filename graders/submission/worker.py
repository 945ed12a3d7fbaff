"""Runs a learner's code. One standalone file that needs only NumPy.

Requests arrive as pickles, from the trusted side. Each reply is a JSON header and raw array
bytes, so that nothing but plain numbers and bounded text reaches the judging process.
"""

import __future__

import ast
import builtins
import importlib
import importlib.machinery
import json
import numbers
import os
import pickle
import queue
import site
import struct
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, BinaryIO, NoReturn

import numpy as np

PACKAGE = "exercises"
LIBRARIES = {"numpy", "matplotlib", "mpl_toolkits", "pylab"}
PRELOADED = set(sys.modules) | LIBRARIES
# An annotation that names a refused library is no use of it.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
MOST_NUMBERS = 500_000
MOST_TEXT = 400
MOST_SKIPPED = 50
OUT_OF_MEMORY = 112
NO_DEBUGGER = "A breakpoint waits for a debugger, and the grader has none."

Json = dict[str, Any]
real_import, real_import_module = builtins.__import__, importlib.import_module


class PlainError(BaseException):
    """Its message says everything. A retry loop's `except Exception` must not swallow it."""


class ForbiddenImportError(ModuleNotFoundError):
    pass


class Program:
    """The learner's files, importable by one another as the package `exercises`."""

    def __init__(self, files: dict[str, bytes], modules: dict[str, str], allowed: list[str]):
        self.files = files
        self.modules = modules
        self.allowed = LIBRARIES | sys.stdlib_module_names | set(allowed)
        self.skipped: list[Json] = []
        self.lost_names: dict[tuple[str, str], Json] = {}
        self.imported: list[str] = []
        self.builtins = vars(builtins) | {
            "__import__": self.guarded_import,
            "input": refusal("input() waits for a keyboard, and the grader has none."),
            "breakpoint": refusal(NO_DEBUGGER),
            "display": print,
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
        self.imported.append(file)
        source = self.files[file]
        if b"\0" in source:
            raise PlainError(f"{file} is not plain text. Save it as UTF-8, not UTF-16.")
        compile(source, file, "exec")  # finds every syntax error before anything runs
        if b"random" in source:
            seed_global_generators()
        vars(module).update(__file__=file, __builtins__=self.builtins)
        for statement in statements(ast.parse(source)):
            try:
                exec(
                    compile(ast.Module([statement], []), file, "exec", LAZY_ANNOTATIONS),
                    vars(module),
                )
            except MemoryError:
                raise
            except BaseException as error:
                self.skip(file, statement, error)

    def skip(self, file: str, statement: ast.stmt, error: BaseException) -> None:
        fault = self.describe(error)
        skipped = {"file": file, "line": statement.lineno, "fault": fault}
        # A statement that failed for want of an earlier one shares its root cause.
        root = fault.pop("cause") or skipped
        if len(self.skipped) < MOST_SKIPPED:
            self.skipped.append(skipped)
        for name in bound_names(statement):
            self.lost_names[file, name] = root

    def qualify(self, name: str) -> str:
        """The real name of a module that the learner asks for, unless it is refused."""
        root = name.partition(".")[0]
        own = any(module.partition(".")[0] == root for module in self.modules)
        if own and root not in PRELOADED:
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

    def function(self, module: ModuleType, name: str) -> Callable[..., Any]:
        if callable(function := getattr(module, name, None)):
            return function  # type: ignore[no-any-return]
        if function is not None:
            raise PlainError(f"{module.__file__} reuses the name {name} for something else.")
        import difflib

        defined = [key for key, value in vars(module).items() if callable(value)]
        close = difflib.get_close_matches(name, defined, n=1)
        guess = f" Is {close[0]} meant to be it?" if close else ""
        error = PlainError(f"{module.__file__} has no function called {name}.{guess}")
        error.name = name  # type: ignore[attr-defined]
        raise error

    def describe(self, error: BaseException) -> Json:
        """An error as plain data: only the learner's frames, and the statement it lacked."""
        frames: list[tuple[str, int]] = []
        traceback = error.__traceback__
        while traceback:
            if (file := traceback.tb_frame.f_code.co_filename) in self.files:
                frames.append((file, traceback.tb_lineno or 1))
            traceback = traceback.tb_next
        kind, message = type(error).__name__, text_of(error)
        if isinstance(error, SyntaxError) and error.filename in self.files:
            frames.append((error.filename, error.lineno or 1))
            message = error.msg
        elif isinstance(error, SystemExit):
            kind, message = "", f"It ended the program with sys.exit({message})."
        elif isinstance(error, FileNotFoundError):
            message += " (only code is copied for grading, not data)"
        elif kind == "BdbQuit":
            kind, message = "", NO_DEBUGGER
        elif isinstance(error, PlainError | ForbiddenImportError):
            kind = ""
        return {
            "error": kind[:MOST_TEXT],
            "message": message[:MOST_TEXT],
            "frames": frames[-3:],
            "forbidden": isinstance(error, ForbiddenImportError),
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


def statements(module: ast.Module) -> Iterator[ast.stmt]:
    for statement in module.body:
        if isinstance(statement, ast.Import):  # so that `import pandas, numpy` keeps numpy
            for alias in statement.names:
                yield ast.copy_location(ast.Import([alias]), statement)
        else:
            yield statement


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


def seed_global_generators() -> None:
    """Code that draws from a global generator still gets one report for one seed."""
    import random

    random.seed(0)
    np.random.seed(0)


def keep_plots_off_screen() -> None:
    if "matplotlib.pyplot" in sys.modules:
        return
    import matplotlib
    from matplotlib import pyplot

    def ignore(*_arguments: object, **_options: object) -> None:
        return None

    switch_backend = pyplot.switch_backend
    vars(matplotlib).update(use=ignore)
    vars(pyplot).update(
        switch_backend=lambda _name: switch_backend("agg"),
        show=lambda *_arguments, **_options: pyplot.close("all"),
        pause=ignore,
        ginput=ignore,
        waitforbuttonpress=ignore,
    )


class Watched:
    """An array argument, and whether the call has changed it."""

    def __init__(self, array: Any):
        self.array = array
        self.before = self.state()

    def state(self) -> tuple[Any, ...]:
        return self.array.shape, self.array.dtype, self.array.tobytes()

    def changed(self) -> Any:
        return None if self.state() == self.before else self.array


class OneShot:
    """A list argument, handed over as an iterator. Fresh copies make hoarding measurable."""

    def __init__(self, arrays: list[Any]):
        self.remaining = iter(arrays)
        self.latest: Watched | None = None

    def __iter__(self) -> "OneShot":
        return self

    def __next__(self) -> Any:
        array = next(self.remaining).copy()
        if self.changed() is None:
            self.latest = Watched(array)
        return array

    def changed(self) -> Any:
        return self.latest.changed() if self.latest else None


def encode(value: Any, blobs: list[bytes]) -> Json:
    """A value as a shape and raw numbers, or else as the name of what it is."""
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(x, numbers.Number) for x in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError):
        return {"other": f"a {type(value).__name__} of unequal parts"}
    dtype = {"f": "<f8", "i": "<f8", "u": "<f8", "c": "<c16"}.get(array.dtype.kind)
    if dtype is None:
        return {"other": "None" if value is None else f"a {type(value).__name__[:MOST_TEXT]}"}
    if array.size > MOST_NUMBERS:
        return {"other": f"an array of shape {array.shape}"}
    blobs.append(array.astype(dtype, copy=False).tobytes())
    return {"dtype": dtype, "shape": array.shape}


def call(function: Callable[..., Any], pickled: bytes, count: int, blobs: list[bytes]) -> Json:
    arguments = unpack(pickled)
    watched = {
        position: argument if isinstance(argument, OneShot) else Watched(argument)
        for position, argument in enumerate(arguments)
        if isinstance(argument, np.ndarray | OneShot)
    }
    value = function(*arguments)
    results = list(value[:10]) if count > 1 and isinstance(value, tuple | list) else [value]
    if isinstance(value, np.ndarray) and value.ndim > 1 and len(value) == count > 1:
        results = list(value)  # it unpacks as a tuple would
    after = {position: argument.changed() for position, argument in watched.items()}
    return {
        "results": [encode(result, blobs) for result in results],
        "changed": [[at, encode(now, blobs)] for at, now in after.items() if now is not None],
    }


def unpack(pickled: bytes) -> list[Any]:
    return [OneShot(item) if isinstance(item, list) else item for item in pickle.loads(pickled)]


def peak_memory(function: Callable[..., Any], pickled: bytes) -> int:
    import tracemalloc

    arguments = unpack(pickled)
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


class Server:
    """Answers requests, one exercise after another."""

    def __init__(self) -> None:
        self.program = Program({}, {}, [])
        self.module = ModuleType(PACKAGE)
        self.home = os.getcwd()  # noqa: PTH109 - importing pathlib would slow every start
        shared = (builtins, np, np.linalg, os)
        self.namespaces = [(vars(module), dict(vars(module))) for module in shared]
        self.streams = sys.stdout, sys.stderr
        self.errstate = np.geterr()

    def forget(self) -> None:
        """Undo what the last exercise did to shared state, so that it sways no other verdict."""
        for namespace, saved in self.namespaces:
            namespace.update(saved)
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]
        sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, Program)]
        sys.stdout, sys.stderr = self.streams
        os.chdir(self.home)
        np.seterr(**self.errstate)
        warnings.resetwarnings()
        warnings.simplefilter("ignore")

    def load(self, _blobs: list[bytes], entry: str, *program: Any) -> Json:
        self.forget()
        self.program = Program(*program)
        sys.meta_path.insert(0, self.program)
        importlib.import_module = self.program.guarded_import_module
        self.module = real_import_module(f"{PACKAGE}.{entry}")
        return {"skipped": self.program.skipped}

    def call(self, blobs: list[bytes], name: str, pickled: bytes, count: int, trace: bool) -> Json:
        function = self.program.function(self.module, name)
        reply = call(function, pickled, count, blobs)
        # Traced second, so that imports and caches of the first call do not count.
        return reply | {"peak": peak_memory(function, pickled)} if trace else reply

    def serve(self, requests: "queue.SimpleQueue[Any]", replies: BinaryIO, marks: int) -> None:
        while True:
            blobs: list[bytes] = []
            action, *request = requests.get()
            known = len(self.program.imported) if action == "call" else 0
            try:
                reply = getattr(self, action)(blobs, *request)
            except MemoryError:
                os._exit(OUT_OF_MEMORY)  # each further call would only fill the memory again
            except BaseException as error:
                blobs, reply = [], {"fault": self.program.describe(error)}
            if imported := self.program.imported[known:]:
                reply["imported"] = imported
            flush_prints()
            os.write(marks, b"\0")  # ends this request's share of the printed text
            send(replies, reply, blobs)


def flush_prints() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


def send(replies: BinaryIO, header: Json, blobs: list[bytes]) -> None:
    text, blob = json.dumps(header).encode(), b"".join(blobs)
    replies.write(struct.pack("<II", len(text), len(blob)) + text + blob)
    replies.flush()


def listen(pipe: BinaryIO, requests: "queue.SimpleQueue[Any]") -> None:
    """Queue requests, and end the process when the grader goes, even in mid-call."""
    try:
        while True:
            for request in pickle.load(pipe):
                requests.put(request)
    finally:
        os._exit(0)


def main() -> None:
    # The protocol moves to private descriptors, out of the way of input() and print().
    pipe, replies, marks = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    site.setquit()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(pipe, requests), daemon=True).start()
    server = Server()
    os.write(marks, b"\0")
    send(replies, {"ready": True}, [])
    server.serve(requests, replies, marks)


if __name__ == "__main__":
    main()
