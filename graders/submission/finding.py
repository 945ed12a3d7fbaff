"""From a folder, zip, file or notebook to the code that is graded."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from graders.catalog import Catalog, Exercise
from graders.errors import KataError
from graders.submission import tree
from graders.submission.matching import Match, attempt, latest, match
from graders.submission.notebook import DamagedNotebookError, read_notebook
from graders.submission.source import Source
from graders.submission.tree import MB, Entry

CODE = (".py", ".ipynb")
MAX_CODE = 20 * MB
ZIP_DEPTH = 2
MOODLE_FOLDER = "_assignsubmission_file"


@dataclass(frozen=True)
class Submission:
    catalog: Catalog
    sources: Sequence[Source] = ()
    """The files that an exercise may be found in."""
    helpers: Sequence[Source] = ()
    """Files that may only be imported."""
    notes: Sequence[str] = ()
    base: PurePosixPath = field(default_factory=PurePosixPath)
    """The folder, within what was handed in, that the paths of the sources start from."""

    @cached_property
    def matches(self) -> dict[str, Match]:
        return {it.name: match(it, self.sources, self.catalog) for it in self.catalog.exercises}

    @cached_property
    def files(self) -> dict[str, Source]:
        return {str(source.path): source for source in [*self.sources, *self.helpers]}

    @cached_property
    def modules(self) -> dict[str, Source]:
        """What each name imports: an exercise's file, a path, or a file of about that name."""
        plain = [source for source in self.files.values() if not source.cells]
        in_order = sorted(plain, key=lambda source: attempt(source.path))
        by_attempt = {attempt(source.path)[0]: source for source in in_order}
        by_stem = {source.path.stem: source for source in reversed(plain)}
        by_path = {
            ".".join(source.path.with_suffix("").parts).removesuffix(".__init__"): source
            for source in plain
        }
        graded = {name: found.source for name, found in self.matches.items() if found.source}
        return by_attempt | by_stem | by_path | graded

    def notes_on(self, exercises: Iterable[Exercise]) -> Iterator[str]:
        """How the exercises' files were found and read."""
        yield from self.notes
        for found in (self.matches[exercise.name] for exercise in exercises):
            if found.source:
                yield from filter(None, [found.note, *found.source.notes])

    @cached_property
    def files_hash(self) -> str:
        return _hash(self.files.values())

    def digest(self, exercise: Exercise) -> str:
        """A hash of the exercise's file and of all that it may import."""
        source = self.matches[exercise.name].source
        return _hash(_with_imports(source, self.modules) if source else [])


def read_submission(path: Path, catalog: Catalog) -> Submission:
    try:
        if path.is_dir():
            return from_entries(tree.folder_entries(path), path.name or str(path), catalog)
        if not path.is_file():
            raise KataError(f"There is no file or folder at '{path}'.")
        alone = from_entries([tree.file_entry(path)], path.name, catalog)
        if path.suffix.lower() not in CODE:
            return alone
        return replace(alone, helpers=_neighbours(path, alone.sources[0]))
    except OSError as error:
        raise KataError(f"'{error.filename}' cannot be read: {error.strerror}.") from None


def from_entries(
    entries: Sequence[Entry], name: str, catalog: Catalog, depth: int = ZIP_DEPTH
) -> Submission:
    folders = {part for entry in entries for part in entry.path.parent.parts}
    if sum(MOODLE_FOLDER in folder for folder in folders) > 1:
        raise KataError(f"'{name}' is a whole class's download. Grade it with kata batch.")
    base, graded = _graded_part(entries)
    for entry in graded:
        if entry.is_stray_link and entry.suffix in (*CODE, ".zip", ""):
            entry.refuse_link()
    archives = [entry for entry in graded if entry.suffix == ".zip"] if depth else []
    if code := [entry for entry in graded if entry.suffix in CODE]:
        sources, damage = _read_all(code, base)
        notes = [*_passed_over(entries, base, catalog), *damage]
        notes += [f"Did not open {_listed(archives)}."] * bool(archives)
        loose = Submission(catalog, sources, notes=notes, base=base)
        if not archives or any(found.source or found.ambiguous for found in loose.matches.values()):
            return loose
    if archives:
        return _from_archive(archives, catalog, depth - 1)
    if not graded:
        raise KataError(f"'{name}' is empty: it holds no .py file or notebook.")
    raise KataError(f"Found no .py file or notebook to grade, only {_listed(graded)}.")


def _from_archive(archives: list[Entry], catalog: Catalog, depth: int) -> Submission:
    archive, *rivals = latest(archives, lambda entry: entry.path)
    if rivals:
        raise KataError(f"There are several zips: {_listed(archives)}. Hand in one.")
    inner = from_entries(tree.zip_entries(archive), archive.path.name, catalog, depth)
    notes = [f"Opened '{archive.path}', the latest of {_listed(archives)}."] * (len(archives) > 1)
    return replace(inner, notes=[*notes, *inner.notes])


def _graded_part(entries: Sequence[Entry]) -> tuple[PurePosixPath, list[Entry]]:
    """`exercises/` if there is one; otherwise everything but a copy of our own code."""
    ours = {
        folder.with_name(name)
        for entry in entries
        if entry.path.match("graders/version.py")  # every release has had one
        for folder in [entry.path.parent]
        for name in ("graders", "solutions", "tests")
    }
    theirs = [entry for entry in entries if ours.isdisjoint(entry.path.parents)]
    code = [entry.path for entry in theirs if entry.suffix in CODE]
    homes = {
        parent for path in code for parent in path.parents if parent.name.lower() == "exercises"
    }
    if not homes:
        return _common_folder(code), theirs
    home, *others = sorted(homes, key=lambda folder: (len(folder.parts), folder))
    if others and len(others[0].parts) == len(home.parts):
        raise KataError(f"Both '{home}' and '{others[0]}' could be the work. Hand in one.")
    return home, [entry for entry in theirs if home in entry.path.parents]


def _common_folder(paths: Sequence[PurePosixPath]) -> PurePosixPath:
    folders = paths[0].parents if paths else ()
    shared = (folder for folder in folders if all(folder in path.parents for path in paths))
    return next(shared, PurePosixPath())


def _passed_over(entries: Sequence[Entry], base: PurePosixPath, catalog: Catalog) -> list[str]:
    names = {exercise.file_name for exercise in catalog.exercises}
    beside = [
        entry
        for entry in entries
        if base.name and entry.path.parent == base.parent
        if entry.path.name.lower() in names or entry.suffix == ".ipynb"
    ]
    return [f"Only '{base}' is graded, not {_listed(beside)}."] if beside else []


def _read_all(entries: Sequence[Entry], base: PurePosixPath) -> tuple[list[Source], list[str]]:
    """The sources, and a note on each damaged notebook, which need not spoil the rest."""
    sources, damage, size = [], [], 0
    for entry in entries:
        try:
            sources.append(_read(entry, entry.path.relative_to(base)))
        except DamagedNotebookError as error:
            damage.append(str(error))
        else:
            size += len(sources[-1].code)
        if size > MAX_CODE:
            raise KataError(f"There is more than the limit of {MAX_CODE // MB} MB of code.")
    if not sources:
        raise KataError(damage[0])
    return sources, damage


def _read(entry: Entry, path: PurePosixPath) -> Source:
    content = entry.read()
    return read_notebook(path, content) if entry.suffix == ".ipynb" else Source(path, content)


def _neighbours(file: Path, source: Source) -> list[Source]:
    """The files beside a single one that it imports. The rest may be other people's."""
    found = [source]
    unread = [other for other in sorted(file.parent.glob("*.py")) if other.name != file.name]
    for importer in found:
        for other in [other for other in unread if importer.may_import(other.stem)]:
            unread.remove(other)
            if other.is_file() and not other.is_symlink():
                found.append(_read(entry := tree.file_entry(other), entry.path))
    return found[1:]


def _hash(sources: Iterable[Source]) -> str:
    content = repr([(str(source.path), source.code) for source in sources])
    return hashlib.sha256(content.encode()).hexdigest()


def _with_imports(source: Source, modules: dict[str, Source]) -> list[Source]:
    found = [source]
    for importer in found:
        for name, module in modules.items():
            if importer.may_import(name) and module not in found:
                found.append(module)
    return found


def _listed(entries: Sequence[Entry]) -> str:
    more = f" and {len(entries) - 5} more" if len(entries) > 5 else ""
    return ", ".join(f"'{entry.path}'" for entry in entries[:5]) + more
