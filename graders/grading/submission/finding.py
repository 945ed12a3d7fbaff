"""Finds the code to grade in a folder, zip, file or notebook."""

import hashlib
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course.catalog import Catalog, Exercise
from graders.grading.submission import tree
from graders.grading.submission.matching import Match, attempt, latest, match
from graders.grading.submission.modules import module_names, stand_in, with_imports
from graders.grading.submission.reading import CODE, OUR_FOLDERS, Reading, neighbours
from graders.grading.submission.source import Source
from graders.grading.submission.tree import Entry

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
    unread: Mapping[PurePosixPath, str] = field(default_factory=dict)
    """Files of code that could not be read, and why."""
    attachments: Mapping[PurePosixPath, int] = field(default_factory=dict)
    """Canvas's number for each file, which is higher for a later upload."""
    doubts: Sequence[str] = ()
    """The notes that speak of other work which may have been meant."""

    @cached_property
    def matches(self) -> dict[str, Match]:
        return {exercise.name: self._match(exercise) for exercise in self.catalog.exercises}

    def _match(self, exercise: Exercise) -> Match:
        found = match(exercise, self.sources, self.catalog, self.attachments)
        lost = [why for path, why in self.unread.items() if attempt(path)[0] == exercise.name]
        if lost and found.source and not found.source.is_untouched(exercise.functions):
            return replace(found, note=f"{lost[0]} {found.note or ''}".strip(), doubtful=True)
        return Match(None, lost[0], ambiguous=True) if lost else found

    @cached_property
    def files(self) -> dict[str, Source]:
        stand_ins = [stand_in(path, reason) for path, reason in self.unread.items()]
        return {str(source.path): source for source in [*self.sources, *self.helpers, *stand_ins]}

    @cached_property
    def modules(self) -> dict[str, Source]:
        """Return the file that each module name imports."""
        graded = {name: found.source for name, found in self.matches.items() if found.source}
        return module_names(self.files.values(), self.base, self.attachments) | graded

    @cached_property
    def started(self) -> set[str]:
        """Return the exercises of which there is any work."""
        return {
            exercise.name
            for exercise, found in zip(self.catalog.exercises, self.matches.values(), strict=True)
            if found.ambiguous
            or (found.source and not found.source.is_untouched(exercise.functions))
        }

    def notes_on(self, exercises: Iterable[Exercise]) -> Iterator[str]:
        """Yield the notes on how the exercises' files were found and read."""
        yield from self.notes
        for found in (self.matches[exercise.name] for exercise in exercises):
            if found.source:
                yield from filter(None, [found.note, *found.source.notes])

    @cached_property
    def files_hash(self) -> str:
        return _hash(self.files.values())

    def digest(self, exercise: Exercise) -> str:
        """Return a hash of the exercise's file and of all that it may import."""
        source = self.matches[exercise.name].source
        return _hash(with_imports(source, self.modules) if source else [])


def is_code(file: Path) -> bool:
    return tree.suffix_of(file.name) in CODE


def read_submission(path: Path, catalog: Catalog) -> Submission:
    try:
        if path.is_dir():
            found = from_entries(tree.folder_entries(path), path.name or str(path), catalog)
            is_exercises = path.resolve().name.lower() == "exercises"
            prefix = "../" * (len(found.base.parts) + 1)
            return _with_neighbours(found, path.resolve(), prefix) if is_exercises else found
        if not path.is_file():
            raise KataError(f"There is no file or folder at '{path}'.")
        alone = from_entries([tree.file_entry(path)], path.name, catalog)
        return _without_classmates(_with_neighbours(alone, path)) if is_code(path) else alone
    except OSError as error:
        raise KataError(f"'{error.filename}' cannot be read: {error.strerror}.") from None


def _with_neighbours(found: Submission, path: Path, prefix: str = "") -> Submission:
    reading = Reading(list(found.sources), list(found.helpers), dict(found.unread))
    reading.add_helpers(list(neighbours(path, found.sources, prefix)))
    return replace(found, helpers=reading.helpers, unread=reading.unread)


def _without_classmates(found: Submission) -> Submission:
    """Withhold each file beside a single one that defines a graded function which that one does.

    A file that is named for an exercise lies in one student's folder, so it keeps all its helpers.
    """
    given, exercises = found.sources[0], found.catalog.exercises
    if attempt(given.path)[0] in {exercise.name for exercise in exercises}:
        return found
    functions = [name for each in exercises for name in each.functions if given.defines(name)]
    withheld = {
        helper.path: (
            f"'{helper.path}' also defines {name}, so it may be someone else's, and is not run. "
            f"Write {name} in '{given.path}', or grade the folder that holds both."
        )
        for helper in found.helpers
        for name in filter(helper.defines, functions)
    }
    helpers = [helper for helper in found.helpers if helper.path not in withheld]
    return replace(found, helpers=helpers, unread={**found.unread, **withheld})


def from_entries(
    entries: Sequence[Entry], name: str, catalog: Catalog, depth: int = ZIP_DEPTH
) -> Submission:
    folders = {part for entry in entries for part in entry.path.parent.parts}
    if sum(MOODLE_FOLDER in folder for folder in folders) > 1:
        raise KataError(f"'{name}' is a whole class's download. Grade it with kata batch.")
    base, graded, outside = _graded_part(entries)
    for entry in graded:
        if entry.is_stray_link and entry.suffix in (*CODE, ".zip", ""):
            entry.refuse_link()
    loose = _from_loose_files(base, graded, outside, catalog)
    if archives := [entry for entry in graded if entry.suffix == ".zip" and depth]:
        return _loose_or_zipped(loose, archives, depth - 1)
    if loose.sources:
        return loose
    if loose.unread:
        raise KataError(next(iter(loose.unread.values())))
    if not graded:
        raise KataError(f"'{name}' is empty: it holds no .py file or notebook.")
    raise KataError(f"Found no .py file or notebook to grade, only {_listed(graded)}.")


def _from_loose_files(
    base: PurePosixPath, graded: Sequence[Entry], outside: Sequence[Entry], catalog: Catalog
) -> Submission:
    """Read exercises/, or the work beside it if that folder is untouched."""
    found = _read(base, graded, outside, catalog)
    used = {helper.path for helper in found.helpers}
    beside = [
        entry
        for entry in outside
        if entry.path.parent == base.parent and entry.suffix in CODE
        if _seen_from(base, entry).path not in used
    ]
    if not beside:
        return found
    other = _read(base.parent, beside, [entry for entry in outside if entry not in beside], catalog)
    if other.started and not found.started:
        note = f"No exercise in '{base}' is started, so the files next to that folder are graded."
        return replace(other, notes=[note, *other.notes])
    if not other.started and all(entry.suffix == ".py" for entry in beside):
        return found
    note = f"Only '{base}' is graded, not {_listed(beside)}."
    return replace(found, notes=[note, *found.notes], doubts=[note] if other.started else [])


def _read(
    base: PurePosixPath, graded: Sequence[Entry], outside: Sequence[Entry], catalog: Catalog
) -> Submission:
    def code_of(entries: Sequence[Entry]) -> list[Entry]:
        return [_seen_from(base, entry) for entry in entries if entry.suffix in CODE]

    reading = Reading()
    reading.add_sources(code_of(graded))
    reading.add_helpers(code_of(outside))
    notes = list(reading.unread.values())
    return Submission(
        catalog, reading.sources, reading.helpers, notes, base, reading.unread, reading.attachments
    )


def _seen_from(base: PurePosixPath, entry: Entry) -> Entry:
    return replace(entry, path=PurePosixPath(posixpath.relpath(f"/{entry.path}", f"/{base}")))


def _loose_or_zipped(loose: Submission, archives: list[Entry], depth: int) -> Submission:
    """Choose between loose files and zips.

    Loose work counts, unless a later upload holds all of it again.
    """
    if len(archives) > 1:
        archives = [*filter(_may_hold_code, archives)] or archives
    if not any(found.source or found.ambiguous for found in loose.matches.values()):
        return _from_archive(archives, loose.catalog, depth)
    unopened = f"Did not open {_listed(archives)}."
    with suppress(KataError):
        if (zipped := _from_archive(archives, loose.catalog, depth)).started:
            turns = [max(work.attachments.values(), default=0) for work in (loose, zipped)]
            if not loose.started or (turns[0] < turns[1] and loose.started <= zipped.started):
                note = f"Opened {_listed(archives)} instead of the files next to it."
                return replace(zipped, notes=[note, *zipped.notes])
            unopened = f"Graded the files outside the zip, and not the work in {_listed(archives)}."
            loose = replace(loose, doubts=[unopened])
    return replace(loose, notes=[*loose.notes, unopened])


def _may_hold_code(archive: Entry) -> bool:
    try:
        return any(entry.suffix in (*CODE, ".zip") for entry in tree.zip_entries(archive))
    except KataError:
        return True


def _from_archive(archives: list[Entry], catalog: Catalog, depth: int) -> Submission:
    last = max(entry.attachment for entry in archives)
    archive, *rivals = latest(
        [entry for entry in archives if entry.attachment == last], lambda entry: entry.path
    )
    if rivals:
        raise KataError(f"There are several zips: {_listed(archives)}. Hand in only one.")
    entries = [replace(entry, attachment=last) for entry in tree.zip_entries(archive)]
    inner = from_entries(entries, archive.path.name, catalog, depth)
    notes = (
        [f"Opened '{archive.path}', the latest of {_listed(archives)}."]
        if len(archives) > 1
        else []
    )
    name = attempt(archive.path)[0]
    is_sure = all(attempt(entry.path)[0].endswith(name) for entry in archives)
    return replace(inner, notes=[*notes, *inner.notes], doubts=inner.doubts if is_sure else notes)


def _graded_part(entries: Sequence[Entry]) -> tuple[PurePosixPath, list[Entry], list[Entry]]:
    """Return the base folder, the entries to grade, and those that may only be imported.

    `exercises/` is graded if there is one, and otherwise all but a copy of our own code.
    """
    ours = {
        entry.path.parent.with_name(name)
        for entry in entries
        if entry.path.parts[-2:] == ("graders", "version.py")  # every release has had one
        for name in OUR_FOLDERS
    }
    theirs = [entry for entry in entries if not ours or ours.isdisjoint(entry.path.parents)]
    code = [entry.path for entry in theirs if entry.suffix in CODE]
    folders = {path.parent for path in code}
    homes = {
        parent
        for at in folders
        for parent in (at, *at.parents)
        if parent.name.lower() == "exercises"
    }
    if not homes:
        return PurePosixPath(posixpath.commonpath(folders or [""])), theirs, []
    home, *others = sorted(homes, key=lambda folder: (len(folder.parts), folder))
    if others and len(others[0].parts) == len(home.parts):
        raise KataError(f"Both '{home}' and '{others[0]}' could be the work. Hand in only one.")
    no_helpers = {home, *(home.with_name(name) for name in OUR_FOLDERS)}
    inside = [entry for entry in theirs if home in entry.path.parents]
    return home, inside, [entry for entry in theirs if no_helpers.isdisjoint(entry.path.parents)]


def _hash(sources: Iterable[Source]) -> str:
    content = repr([(str(source.path), source.code) for source in sources])
    return hashlib.sha256(content.encode()).hexdigest()


def _listed(entries: Sequence[Entry]) -> str:
    more = f" and {len(entries) - 5} more" if len(entries) > 5 else ""
    return ", ".join(f"'{entry.path}'" for entry in entries[:5]) + more
