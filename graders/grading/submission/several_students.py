"""Tells a class's folder or zip from one student's, so that no two students share a mark."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from graders.common.errors import KataError
from graders.course.catalog import Catalog
from graders.grading.submission import tree
from graders.grading.submission.finding import from_entries
from graders.grading.submission.matching import attempt
from graders.grading.submission.tree import Entry


def refuse_a_class(path: Path, catalog: Catalog) -> None:
    """Raise if the folder or zip seems to hold the work of several students."""
    if path.is_dir():
        entries = tree.folder_entries(path)
    elif tree.suffix_of(path.name) == ".zip":
        entries = tree.zip_entries(tree.file_entry(path))
    else:
        return
    tops = _by_top_name([entry for entry in entries if entry.suffix in tree.SIZE_LIMITS])
    if "exercises" in map(str.lower, tops):
        return
    if rivals := _named_for_different_students(list(tops)) or _doing_one_exercise(tops, catalog):
        raise KataError(
            f"'{path}' seems to hold the work of several students: '{rivals[0]}' and "
            f"'{rivals[1]}'. Grade a class with: kata batch {path} --out results. "
            "If both are one student's, keep only the one that counts."
        )


def started_in(entries: Sequence[Entry], catalog: Catalog) -> set[str]:
    """Return the exercises of which the files hold any work. Unreadable files hold none."""
    with suppress(KataError):
        return from_entries(entries, "", catalog).started
    return set()


def _by_top_name(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Group the entries by the file or folder at the top, below any wrapping folders."""
    wrapper = posixpath.commonpath([str(entry.path.parent) for entry in entries] or [""])
    tops = defaultdict(list)
    for entry in entries:
        tops[entry.path.relative_to(wrapper).parts[0]].append(entry)
    return tops


def _named_for_different_students(names: Sequence[str]) -> list[str]:
    if sum(any(map(str.isdigit, name)) for name in names) < 2:  # an LMS numbers each student
        return []
    from graders.common.lms_names import canvas_labels, moodle_labels  # slow to compile

    labels = moodle_labels(names) or canvas_labels(names)
    students = {(label.name, label.id): name for name, label in labels.items()}
    is_class = len({name for name, _ in students}) > 1 and len({id for _, id in students}) > 1
    return list(students.values()) if is_class else []


def _doing_one_exercise(tops: dict[str, list[Entry]], catalog: Catalog) -> list[str]:
    """Return files or folders that each hold work on one exercise, and none is named for it.

    Attempts at one file count once, as do a notebook and its export.
    """
    exercises = {exercise.name for exercise in catalog.exercises}
    stems = {attempt(PurePosixPath(name))[0]: name for name in tops}
    others = [name for stem, name in stems.items() if stem not in exercises]
    if len(others) < 2:
        return []
    doing = defaultdict(list)
    for name in others:
        for exercise in started_in(tops[name], catalog):
            doing[exercise].append(name)
    for exercise, names in sorted(doing.items()):
        # Beside a file that is named for the exercise, two more are most likely drafts.
        has_own_file = exercise in stems and started_in(tops[stems[exercise]], catalog)
        is_export = sorted(map(tree.suffix_of, names)) == [".ipynb", ".py"]
        if len(names) > (2 if has_own_file else 1) and not is_export:
            return names
    return []
