"""Builds the zip that Gradescope takes as an autograder."""

import io
import posixpath
import shlex
import sys
import zipfile
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from graders.classroom.results.pack_files import Recorder
from graders.common.paths import PACKAGE
from graders.common.zips import zipped
from graders.course import exporting
from graders.grading.selection import Selection

HERE = Path(__file__).parent
SCRIPTS = ("setup.sh", "run_autograder")
NEEDED = ("click", "matplotlib", "numpy", "platformdirs", "psutil")
# What `kata grade` runs. The rest of the package, with the solutions, stays out.
PARTS = (
    *("__init__.py", "__main__.py", "version.py", "authoring", "cli", "common", "course"),
    *("grading", "katas", "reports", "runners", "classroom/__init__.py"),
    *("classroom/gradescope", "practice/__init__.py", "practice/demos/__init__.py"),
)
LEFT_OUT = {"__pycache__", "lesson.md", "picture.svg", "picture.txt"}


def build(
    selection: Selection, grade_options: Sequence[str], extra_requirements: Sequence[str]
) -> bytes:
    """Return the zip, with these graders, pinned libraries and only the needed solutions."""
    own = {
        exercise.folder: f"packs/{exercise.track.name}/{exercise.name}"
        for exercise in selection.exercises
        if exercise.track.pack
    }
    packs = sorted({name.rpartition("/")[0] for name in own.values()})
    names = [exercise.name for exercise in selection.exercises]
    words = [f"--exercise={name}" for name in names]
    requirements = [*(f"{library}=={version(library)}" for library in NEEDED), *extra_requirements]
    files = {"requirements.txt": "".join(f"{line}\n" for line in requirements).encode()}
    if selection.assignment:
        files["assignment.toml"] = selection.assignment.only(names).as_toml(packs).encode()
        words += [
            "--assignment=assignment.toml",
            "--gradescope-metadata=../submission_metadata.json",
        ]
    else:
        words += [f"--pack={pack}" for pack in packs]
    files |= _read_by_packs(selection)
    unused = [
        exercise.folder
        for exercise in selection.catalog.exercises
        if exercise.holds_solution and exercise not in selection.exercises
    ]
    for folder, name in ({PACKAGE / part: f"graders/{part}" for part in PARTS} | own).items():
        files |= {
            PurePosixPath(name, path).as_posix(): file.read_bytes()
            for path, file in _files_in(folder)
            if not (file.parent in unused and file.suffix == ".py")
        }
    settings = {
        "@PYTHON@": "{}.{}".format(*sys.version_info),
        "@OPTIONS@": shlex.join([*words, *grade_options]),
    }
    for name in SCRIPTS:
        script = (HERE / name).read_text(encoding="utf-8")
        for placeholder, value in settings.items():
            script = script.replace(placeholder, value)
        files[name] = script.encode()
    return zipped(files.items(), executable=SCRIPTS)


def _read_by_packs(selection: Selection) -> dict[str, bytes]:
    """Load the packs' code, and return the files that it reads in its pack or beside it."""
    packs = {pack.name: pack for pack in selection.catalog.packs}
    recorder = Recorder(list(packs.values()))
    for exercise in (exercise for exercise in selection.exercises if exercise.track.pack):
        exporting.check_loads(exercise)
    files = {
        posixpath.normpath(posixpath.join("packs", name, path)): packs[name] / path
        for name, paths in recorder.files.items()
        for path in paths
    }
    return {
        name: file.read_bytes()
        for name, file in files.items()
        if name.startswith("packs/") and file.is_file()
    }


def is_autograder(content: bytes) -> bool:
    """Return whether the zip is one that `build` made, in this release or an earlier one."""
    if not zipfile.is_zipfile(file := io.BytesIO(content)):
        return False
    return {"run_autograder", "graders/version.py"} <= set(zipfile.ZipFile(file).namelist())


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for file in [folder, *sorted(folder.rglob("*"))]:
        if file.is_file() and LEFT_OUT.isdisjoint(file.relative_to(folder).parts):
            yield file.relative_to(folder).as_posix(), file
