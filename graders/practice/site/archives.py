"""The zips of Python that the page unpacks: libraries, the engine, and this site's exercises."""

import importlib.util
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import tomli_w

from graders.common.paths import PACKAGE
from graders.common.zips import zipped
from graders.course import exporting, stubs
from graders.course.catalog import RECORDING, SCRIPTS, Exercise
from graders.grading.selection import Selection
from graders.practice.site.toolchain import Toolchain
from graders.practice.site.worker import course
from graders.reports.record import Options
from graders.runners.wasm.runtime import numpy_wheel

Tree = dict[str, bytes]

LIBRARIES = ("jinja2", "markupsafe", "fsrs", "typing_extensions")
# The exercises go in an archive of their own, which holds only what the site may show.
ENGINE = (
    *("__init__.py", "version.py", "authoring", "common", "course", "grading", "reports"),
    *("runners", "katas/__init__.py", "katas/_pca", "practice/__init__.py", "practice/hints.py"),
    *("practice/demos", "practice/order.py", "practice/quiz.py"),
    *("practice/printing.py", "practice/running.py", "practice/templates", "practice/views.py"),
    *("practice/site/__init__.py", "practice/site/worker"),
)
DEMO_DATA = PACKAGE / "practice/demos/data"
"""The page fetches each of these files only when a demo needs it."""
NOT_IN_NUMPY = {"tests", "conftest.py", "include", "f2py", "_pyinstaller", "RECORD", "licenses"}
"""Its licences are in the site's licenses.txt."""
NOT_SOURCE = {".pyc", ".pyi", ".c", ".so", ".pyd"}
NO_MATPLOTLIB = b"""raise ModuleNotFoundError(
    "A browser has no Matplotlib. Take out the plot, or use kata check in a terminal."
)
"""
PRECOMPILE = Path(__file__).with_name("precompile.py")


def compiled(tools: Toolchain) -> Path:
    """Return a folder with stdlib.zip, libraries.zip.zst and engine.zip.

    Bytecode makes them quick to start.
    """
    wheel, engine, others = numpy_wheel(), zipped(_engine()), sorted(_libraries())
    stdlib = (tools.node_modules() / "pyodide/python_stdlib.zip").read_bytes()

    def precompile(folder: Path) -> None:
        libraries = zipped([*_numpy(wheel), *others])
        for name, content in {"stdlib": stdlib, "libraries": libraries, "engine": engine}.items():
            (folder / f"{name}.zip").write_bytes(content)
        tools.run_script("precompile.mjs", folder, PRECOMPILE)

    inputs = [stdlib, wheel.name.encode(), zipped(others), engine, PRECOMPILE.read_bytes()]
    return tools.cached("Compiling Python for the browser", inputs, precompile)


def exercises(selection: Selection, options: Options) -> bytes:
    """Return the zip of this site's exercises.

    Every built-in one is listed, so that the files of a loaded zip are matched as on disk.
    """
    files, packs = {"graders/katas/tracks.toml": (PACKAGE / "katas/tracks.toml").read_bytes()}, []
    for exercise in selection.catalog.exercises:
        if exercise.track.pack is None:
            folder = exercise.folder.relative_to(PACKAGE.parent).as_posix()
        elif exercise in selection.exercises:
            packs.append(f"packs/{exercise.track.name}")
            folder = f"{packs[-1]}/{exercise.name}"
        else:
            continue
        files |= {
            f"{folder}/{name}": content for name, content in _exercise(exercise, selection).items()
        }
    names = [exercise.name for exercise in selection.exercises]
    options = selection.job(options).options
    about = course.Course(names, sorted({*packs}), options, selection.allows_hints)
    return zipped(sorted([*files.items(), (course.FILE, about.to_json().encode())]))


def _exercise(exercise: Exercise, selection: Selection) -> Tree:
    is_graded = exercise in selection.exercises
    if is_graded and exercise.holds_solution and not selection.allows_solution(exercise):
        # Its answers come from its solution, so a recording takes the place of all its code.
        exported = exporting.files_of(exercise)
        needed = (RECORDING, SCRIPTS, "exercise.toml")
        files = {name: content for name, content in exported.items() if name in needed}
    else:
        patterns = ("*.toml", "*.py") if is_graded else ("exercise.toml",)
        files = {
            path.name: path.read_bytes() for at in patterns for path in exercise.folder.glob(at)
        }
        files[stubs.READY_MADE] = stubs.stub(exercise).encode()
    # The settings are written afresh, which leaves the author's comments out.
    settings = tomllib.loads(files["exercise.toml"].decode("utf-8-sig"))
    withheld: dict[str, list[str]] = {} if selection.allows_hints else {"hints": []}
    return files | {"exercise.toml": tomli_w.dumps(settings | withheld).encode()}


def _engine() -> Iterator[tuple[str, bytes]]:
    yield "matplotlib.py", NO_MATPLOTLIB
    for path, file in sorted(_sources(PACKAGE)):
        is_listed = any(file.is_relative_to(PACKAGE / part) for part in ENGINE)
        if is_listed and not file.is_relative_to(DEMO_DATA):
            yield str(path), file.read_bytes()


def _libraries() -> Iterator[tuple[str, bytes]]:
    for library in LIBRARIES:
        spec = importlib.util.find_spec(library)
        assert spec and spec.origin, f"{library} is installed with pca-kata"
        root = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        yield from ((str(path), file.read_bytes()) for path, file in _sources(root))


def _sources(root: Path) -> Iterator[tuple[PurePosixPath, Path]]:
    for file in [root, *root.rglob("*")]:
        if file.is_file() and file.suffix not in NOT_SOURCE:
            yield PurePosixPath(file.relative_to(root.parent).as_posix()), file


def _numpy(wheel: Path) -> Iterator[tuple[str, bytes]]:
    """Yield NumPy's wheel without its tests, headers and type stubs, which are half of it."""
    with zipfile.ZipFile(wheel) as archive:
        yield from (
            (name, archive.read(name))
            for name in archive.namelist()
            if not name.endswith(("/", ".pyi", ".pxd", ".pyx", ".a"))
            if NOT_IN_NUMPY.isdisjoint(name.split("/"))
        )
