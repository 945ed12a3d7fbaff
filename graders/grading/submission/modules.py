"""Which of a learner's files each import statement reaches."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from graders.grading.submission.matching import attempt
from graders.grading.submission.source import Source

NOTEBOOK_PACKAGES = ("", "ipynb.fs.full.", "ipynb.fs.defs.")
MAX_NAME_PARTS = 5


def module_names(
    files: Iterable[Source], base: PurePosixPath, attachments: Mapping[PurePosixPath, int]
) -> dict[str, Source]:
    """Return the file that each module name imports.

    A path comes first, then a file of that name, then one of about that name or a notebook.
    """
    files = list(files)
    plain = [source for source in files if not source.cells]
    in_order = sorted(plain, key=lambda file: (attachments.get(file.path, 0), attempt(file.path)))
    by_attempt = {attempt(source.path)[0]: source for source in in_order}
    notebooks = {
        package + name: source
        for source in sorted(files, key=lambda file: attempt(file.path))
        if source.cells
        for name in (attempt(source.path)[0], source.path.stem)
        for package in NOTEBOOK_PACKAGES
    }
    guessed = {
        name: source
        for name, source in (notebooks | by_attempt).items()
        if name not in sys.stdlib_module_names
    }
    by_stem = {source.path.stem: source for source in reversed(plain)}
    by_path = {_dotted(source.path): source for source in plain}
    # Canvas calls a second helper.py helper-1.py, which nothing could import by that name.
    uploaded_again = {
        name: source
        for name, source in by_attempt.items()
        if name in by_stem and not source.path.stem.isidentifier()
        if attachments.get(source.path, 0) > attachments.get(by_stem[name].path, 0)
    }
    return dict(_from_other_folders(files, base)) | guessed | by_stem | by_path | uploaded_again


def _from_other_folders(files: list[Source], base: PurePosixPath) -> Iterator[tuple[str, Source]]:
    """Yield the names that are imported from a folder above or below the base, as src.utils is."""
    nested = [source for source in files if base.parts or len(source.path.parts) > 1]
    if not nested:
        return
    code = b"\n".join(source.code for source in files)
    imported = {word.decode() for word in re.findall(rb"(?:from|import) +(\w+)", code)}
    roots = imported - sys.stdlib_module_names - {"exercises"}
    for source in nested:
        parts = _dotted(base / source.path).split(".")[-MAX_NAME_PARTS:]
        for start, part in enumerate(parts):
            if part in roots and not source.cells:
                yield ".".join(parts[start:]), source


def stand_in(path: PurePosixPath, reason: str) -> Source:
    """Return a module in place of an unreadable file, which raises the reason when it is used."""
    return Source(path, f"def __getattr__(name):\n    raise OSError({reason!a})\n".encode())


def with_imports(source: Source, modules: Mapping[str, Source]) -> list[Source]:
    found = [source]
    for importer in found:
        for name, module in modules.items():
            if importer.may_import(name) and module not in found:
                found.append(module)
    return found


def _dotted(path: PurePosixPath) -> str:
    parts = [part for part in (*path.parent.parts, path.stem) if part != ".."]
    return ".".join(parts).removesuffix(".__init__")
