"""Who handed in what, in a folder of submissions or a Canvas or Moodle download."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from graders import catalog
from graders.errors import KataError
from graders.submission import tree
from graders.submission.finding import Submission, from_entries
from graders.submission.tree import Entry

MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.+?)(?P<late>_LATE)?_(?P<id>\d+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.+?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<file>(text|link)\.html)"),
)
UNSAFE_IN_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|^\.|^(con|prn|aux|nul|com\d|lpt\d)$', re.IGNORECASE
)


@dataclass(frozen=True)
class Item:
    """A file or folder at the top of the source."""

    name: str
    is_folder: bool
    entries: Callable[[], list[Entry]]
    """A folder's are relative to it."""


@dataclass(frozen=True)
class Student:
    name: str
    items: Sequence[Item]
    id: str | None = None
    lms: str | None = None
    late: bool | None = None
    report_name: str = ""

    def read(self, known: catalog.Catalog) -> Submission:
        try:
            entries = [
                entry if item.is_folder else replace(entry, path=PurePosixPath(item.name))
                for item in self.items
                for entry in item.entries()
            ]
        except OSError as error:
            raise KataError(f"'{self.items[0].name}' cannot be read: {error.strerror}.") from None
        entries = tree.within_limits(tree.without_clutter(entries), self.items[0].name)
        return from_entries(entries, self.items[0].name, known)


def read_roster(source: Path, out: Path) -> list[Student]:
    if source.is_dir():
        items = _folder_items(source, out.resolve())
    elif source.is_file():
        items = _zip_items(tree.members_of(tree.open_zip(source, source.name)))
    else:
        raise KataError(f"There is no file or folder at '{source}'.")
    if not items:
        raise KataError(f"'{source}' holds no submissions.")
    if _is_one_submission([item.name for item in items]):
        raise KataError(f"'{source}' is one submission, not a class. Try: kata grade {source}")
    grouped: dict[object, list[Student]] = defaultdict(list)
    for student in map(_owner, items):
        grouped[(student.lms, student.id) if student.id else student.items[0].name].append(student)
    students = [
        replace(
            group[0],
            items=[item for part in group for item in part.items],
            late=any(part.late for part in group) if group[0].lms == "canvas" else None,
        )
        for group in grouped.values()
    ]
    return sorted(
        _told_apart(students), key=lambda student: (student.name.casefold(), student.name)
    )


def _folder_items(folder: Path, out: Path) -> list[Item]:
    paths = [path for path in sorted(folder.iterdir()) if not tree.is_clutter(path.name)]
    paths = [path for path in paths if path.is_symlink() or path.resolve() != out]
    only = paths[0] if len(paths) == 1 and not paths[0].is_symlink() else None
    if only and only.is_dir() and _only_wraps(only.name, [path.name for path in only.iterdir()]):
        return _folder_items(only, out)
    return [
        Item(unicodedata.normalize("NFC", path.name), path.is_dir(), partial(_entries_at, path))
        for path in paths
    ]


def _entries_at(path: Path) -> list[Entry]:
    if path.is_symlink():
        tree.link_entry(path.name).refuse_link()
    if path.is_dir():
        return tree.folder_entries(path)
    return [tree.file_entry(path)] if path.is_file() else []


def _zip_items(entries: Sequence[Entry]) -> list[Item]:
    tops: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        top, *rest = entry.path.parts
        tops[top].append(replace(entry, path=PurePosixPath(*rest)))
    if len(tops) == 1:
        [(name, inner)] = tops.items()
        if _only_wraps(name, [entry.path.parts[0] for entry in inner if entry.path.parts]):
            return _zip_items(inner)
    return [Item(name, bool(inner[0].path.parts), inner.copy) for name, inner in tops.items()]


def _only_wraps(name: str, inside: Sequence[str]) -> bool:
    """Whether a lone folder holds the class, and is not the one student in it."""
    inside = [entry for entry in inside if not tree.is_clutter(entry)]
    is_a_student = MOODLE.fullmatch(name) or any(_is_one_submission([entry]) for entry in inside)
    return len(inside) > 1 and not is_a_student


def _is_one_submission(names: Sequence[str]) -> bool:
    own = {"exercises", *(exercise.file_name for exercise in catalog.load().exercises)}
    return 2 * sum(name.lower() in own for name in names) > len(names) or "exercises" in names


def _owner(item: Item) -> Student:
    if found := MOODLE.fullmatch(item.name):
        own = replace(item, name=found["file"] or item.name)
        return Student(found["name"] or f"Participant {found['id']}", [own], found["id"], "moodle")
    for pattern in () if item.is_folder else CANVAS:
        if found := pattern.fullmatch(item.name):
            own = replace(item, name=found["file"])
            return Student(found["name"], [own], found["id"], "canvas", bool(found["late"]))
    return Student(item.name if item.is_folder else PurePosixPath(item.name).stem, [item])


def _told_apart(students: Sequence[Student]) -> Iterator[Student]:
    """Namesakes each get a row, and every report a file name that is safe on any system."""
    namesakes = Counter(student.name for student in students)
    named = [
        replace(it, name=f"{it.name} ({it.id})" if it.id else it.items[0].name)
        if namesakes[it.name] > 1
        else it
        for it in students
    ]
    alike = Counter(student.name.casefold() for student in named)
    for student in named:
        stem = UNSAFE_IN_FILE_NAME.sub("_", student.name)[:60]
        if stem != student.name or alike[student.name.casefold()] > 1:
            identity = ascii((student.name, student.id, student.items[0].name))
            stem += f"-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        yield replace(student, report_name=f"{stem}.json")
