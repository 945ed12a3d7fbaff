"""Who handed in what, in a folder of submissions or a Canvas or Moodle download."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from graders.classroom.downloads.items import Item, items_of
from graders.classroom.downloads.layout import layout_of
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.lms_names import Label
from graders.course.catalog import Catalog, Exercise
from graders.grading.submission import tree
from graders.grading.submission.finding import Submission, from_entries
from graders.grading.submission.modules import with_imports
from graders.grading.submission.tree import Entry

UNSAFE_IN_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|^\.|^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)',
    re.IGNORECASE,
)
UNDECODED = re.compile("%[89A-F][0-9A-F]")


@dataclass(frozen=True)
class Student:
    name: str
    uploads: Sequence[tuple[Label, Item]]
    """The latest first."""
    id: str | None
    lms: str | None
    doubts: Sequence[str]
    report_name: str = ""

    @property
    def files(self) -> list[str]:
        return [item.name for _, item in self.uploads]

    def read(self, known: Catalog) -> Submission:
        label, item = self.uploads[0]
        return from_entries(self._entries(), label.file or item.name, known)

    def fingerprint(self) -> str:
        """Return a hash that changes with the work, and needs none of it to be parsed."""
        digest = hashlib.sha256(ascii((self.name, self.id, self.lms, self.files)).encode())
        try:
            for entry in self._entries():
                digest.update(ascii((str(entry.path), entry.size)).encode())
                digest.update(_content(entry))
        except KataError as error:
            digest.update(ascii(error).encode())
        return digest.hexdigest()[:16]

    def is_late(self, submission: Submission | None, exercises: Sequence[Exercise]) -> bool | None:
        """Tell whether Canvas marks a file that counts as late.

        Other downloads give None, and so does a quiz, whose files Canvas never marks.
        """
        labels = [label for label, _ in self.uploads]
        if self.lms != "canvas" or labels[0].is_quiz:
            return None
        counted = set()
        if submission:
            sources = (submission.matches[exercise.name].source for exercise in exercises)
            used = (with_imports(source, submission.modules) for source in sources if source)
            counted = {submission.attachments.get(file.path) for files in used for file in files}
        deciding = [label for label in labels if label.attachment in counted] or labels[:1]
        return any(label.late for label in deciding)

    def _entries(self) -> list[Entry]:
        entries: list[Entry] = []
        taken = set()
        try:
            for label, item in self.uploads:
                # An earlier upload of the same name keeps the name that it has in the download.
                name = label.file if label.file not in taken else ""
                taken.add(label.file)
                for entry in item.entries():
                    path = name / entry.path if item.is_folder else PurePosixPath(name or item.name)
                    entries.append(replace(entry, path=path, attachment=label.attachment))
        except OSError as error:
            raise KataError(f"'{self.files[0]}' cannot be read: {error.strerror}.") from None
        return tree.within_limits(entries, self.files[0])


def _content(entry: Entry) -> bytes:
    try:
        return entry.read() if entry.is_readable else b""
    except KataError as error:
        return ascii(error).encode()


@dataclass(frozen=True)
class Roster:
    students: dict[str, Student]
    """By the name of the report, in the order of their names."""
    ignored: list[str]
    notices: list[str]


def read_roster(source: Path, known: Catalog, out: Path, encoding: str | None = None) -> Roster:
    items = items_of(source, encoding or "utf-8", [out, *known.packs])
    layout = layout_of(items, known, str(source))
    ids = Counter(group[0][0].id for group in layout.groups)
    students = []
    for group in layout.groups:
        label = group[0][0]
        doubts = [layout.doubts[item.name] for _, item in group if item.name in layout.doubts]
        if label.id and ids[label.id] > 1:
            doubts.append(f"Another name in the download also has the id {label.id}.")
        uploads = sorted(group, key=lambda upload: -upload[0].attachment)
        students.append(Student(label.name, uploads, label.id, label.lms, doubts))
    if source.is_file() and any(UNDECODED.search(student.name) for student in students):
        layout.notices.append(
            "Some names in the zip could not be decoded, and are spelt with codes such as %D5. "
            "Name their encoding, as in --zip-encoding gbk or --zip-encoding cp850."
        )
    in_order = sorted(
        _told_apart(students), key=lambda student: (student.name.casefold(), student.name)
    )
    return Roster(
        {student.report_name: student for student in in_order}, layout.ignored, layout.notices
    )


def _told_apart(students: Sequence[Student]) -> Iterator[Student]:
    """Give each namesake a name of their own, and each report a file name that is safe."""
    namesakes = Counter(student.name for student in students)
    named = [
        replace(student, name=f"{student.name} ({student.id})" if student.id else student.files[0])
        if namesakes[student.name] > 1
        else student
        for student in students
    ]
    alike = Counter(student.name.casefold() for student in named)
    seen: Counter[str] = Counter()
    for student in named:
        stem = UNSAFE_IN_FILE_NAME.sub("_", student.name)[:60]
        if stem != student.name or alike[student.name.casefold()] > 1:
            identity = ascii((student.name, student.id, student.files[-1]))
            stem += f"-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        seen[stem] += 1  # two spellings of one accent make two folders with one name
        again = f"-{seen[stem]}" if seen[stem] > 1 else ""
        yield replace(student, report_name=f"{stem}{again}.json")
