"""Decides whose each file of a download is, from all the names and never from one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import field
from pathlib import PurePosixPath

from graders.classroom.downloads.items import Item
from graders.classroom.downloads.loose_files import parts_of_one_submission
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.lms_names import Label, canvas_labels, moodle_labels
from graders.course.catalog import Catalog
from graders.grading.submission import tree
from graders.grading.submission.matching import attempt

# A student may hand in one of these by mistake, and should then get a row that says so.
WRONG_TYPES = (".pdf", ".doc", ".docx", ".rar", ".7z", ".tar", ".gz", ".tgz")
# Other systems put one of these after the student, and the student's file after that.
STAMP = re.compile(
    r"\d{4}-\d\d-\d\d[-_ t]\d\d[-_:.]?\d\d|([a-z]{3,9}\.? \d\d?|\d\d? [a-z]{3,9}),? \d{4},? \d"
    r"|(?P<address>@[^_ ]+)|(?P<numbers>_\d+_\d+_)"
)
PART = re.compile(r"_(?:(?:part|pt|q|question|ex|exercise|problem|task)_?\d+|part_?[a-d])(?=_)")
DEFINITION = re.compile(rb"(?:def|class) (\w+)[(:]")
AGAIN = re.compile(r"\(\d+\)$|[\W_](copy|v\d+)$|\d{4}-\d\d-\d\d(?![-_ t]\d)")


@dataclass
class Layout:
    groups: list[list[tuple[Label, Item]]] = field(default_factory=list)
    """One for each student."""
    ignored: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    """By the name of an item."""

    def ignore(self, item: Item, why: str = "") -> None:
        shown = item.name if len(item.name) <= tree.MAX_NAME else f"{item.name[:60]}..."
        self.ignored.append(shown)
        if why:
            self.notices.append(f"'{shown}' is not graded: {why}")


def layout_of(items: Sequence[Item], catalog: Catalog, source: str) -> Layout:
    layout, exercises = Layout(), [exercise.name for exercise in catalog.exercises]
    items = _without_strays(layout, items)
    for _ in range(tree.MAX_DEPTH):
        if not (wrapper := _wrapper(items, exercises)):
            break
        layout.ignored += [item.name for item in items if item is not wrapper]
        items = _without_strays(layout, wrapper.inside())
    labels, is_lms = _labels(items, exercises)
    others = [item for item in items if item.name not in labels]
    if not labels and _is_one_submission([item.name for item in items], exercises):
        raise KataError(f"'{source}' is one submission, not a class. Try: kata grade {source}")
    owned: dict[object, list[tuple[Label, Item]]] = defaultdict(list)
    for item in items:
        if label := labels.get(item.name):
            owned[label[:3]].append((label, item))
    layout.groups += owned.values()
    others = _folders_only(layout, others) if is_lms else others
    _add_plain(layout, others, exercises)
    if parts := parts_of_one_submission(others, catalog):
        raise _split_work(*parts)
    if not layout.groups:
        raise KataError(f"'{source}' holds no submissions.")
    return layout


def _without_strays(layout: Layout, items: Sequence[Item]) -> list[Item]:
    kept = []
    for item in items:
        if len(item.name) > tree.MAX_NAME:
            layout.ignore(item, f"its name is past the limit of {tree.MAX_NAME} characters.")
        elif tree.is_clutter(item.name) or item.is_results:
            layout.ignore(item)
        else:
            kept.append(item)
    return kept


def _labels(items: Sequence[Item], exercises: Sequence[str]) -> tuple[dict[str, Label], bool]:
    """Return the items that an LMS has named, and whether those are most of the download."""
    names = [item.name for item in items]
    moodle = moodle_labels(names)
    labels = moodle or canvas_labels(names)
    if not moodle and _is_shared_prefix(list(labels.values()), exercises):
        labels = {}
    is_most = len(labels) > sum(item.may_hold_work and item.name not in labels for item in items)
    return labels if is_most else moodle, is_most


def _is_shared_prefix(labels: Sequence[Label], exercises: Sequence[str]) -> bool:
    """Tell whether the names only share a prefix, as hw_3_2026_alpha.py and its like do."""
    code = [label for label in labels if tree.suffix_of(label.file) in tree.SIZE_LIMITS]
    others = {attempt(PurePosixPath(label.file))[0] for label in code} - set(exercises)
    repeats = len({label.attachment for label in code}) < len(code)
    return len({label[:2] for label in labels}) == 1 and len(others) > (1 if repeats else 2)


def _wrapper(items: Sequence[Item], exercises: Sequence[str]) -> Item | None:
    """Find a lone folder that holds the class, and is not the one student in it."""
    work = [item for item in items if item.may_hold_work]
    if len(work) != 1 or moodle_labels([item.name for item in items]):
        return None
    inside = [item for item in work[0].inside() if len(item.name) <= tree.MAX_NAME]
    is_lms = _labels(inside, exercises)[1]
    if any(_is_one_submission([item.name], exercises) for item in inside):
        # It may be a stray among the students, or the file of a student called Lora.
        return work[0] if is_lms or _repeat_one_another(inside, exercises) else None
    is_class = sum(item.may_hold_work for item in inside) > 1 or is_lms
    return work[0] if is_class or _wrapper(inside, exercises) else None


def _repeat_one_another(items: Sequence[Item], exercises: Sequence[str]) -> bool:
    """Tell whether two items named for no exercise define one function, as classmates do."""
    if any(item.name.lower() == "exercises" for item in items):
        return False
    others = [item for item in items if attempt(PurePosixPath(item.name))[0] not in exercises]
    counts = Counter(name for item in others if item.may_hold_work for name in _defined_in(item))
    return any(count > 1 for count in counts.values())


def _defined_in(item: Item) -> set[bytes]:
    """Return the functions that the item defines. All zips count as defining the same."""
    found: set[bytes] = set()
    with suppress(KataError, OSError):
        for entry in filter(lambda entry: entry.is_readable, item.entries()):
            found.update([b".zip"] if entry.suffix == ".zip" else DEFINITION.findall(entry.read()))
    return found


def _is_one_submission(names: Sequence[str], exercises: Sequence[str]) -> bool:
    own = {"exercises", *(f"{exercise}.py" for exercise in exercises)}
    return 2 * sum(name.lower() in own for name in names) > len(names) or "exercises" in names


def _folders_only(layout: Layout, items: Sequence[Item]) -> list[Item]:
    """Keep only the folders, which is how an instructor adds work to an LMS's download."""
    why = "it is not named like the rest. If it is a student's, put it in a folder of their name."
    for item in items:
        if not item.is_folder:
            layout.ignore(item, why if item.may_hold_work else "")
    folders = [item for item in items if item.is_folder]
    layout.doubts |= {item.name: "This folder is not named like the rest." for item in folders}
    return folders


def _add_plain(layout: Layout, items: Sequence[Item], exercises: Sequence[str]) -> None:
    """Add a student for each folder, zip or file that no LMS has named."""
    work: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if item.may_hold_work:
            work[_owner(item, exercises)].append(item)
    for first, *others in work.values():
        for other in others:
            if _plain_name(other) != _plain_name(first):
                raise _split_work(first, other)
        for item, twin in zip([first, *others], [*others, first], strict=True) if others else ():
            layout.doubts[item.name] = f"'{item.name}' and '{twin.name}' may be one student's."
    has_files = any(item.may_hold_work and not item.is_folder for item in items)
    for item in items:
        is_document = tree.suffix_of(item.name) in WRONG_TYPES
        if item.may_hold_work or (
            has_files and is_document and _owner(item, exercises) not in work
        ):
            layout.groups.append([(Label(_stem(item)), item)])
        else:
            layout.ignore(item)


def _split_work(first: Item, other: Item) -> KataError:
    return KataError(
        f"'{first.name}' and '{other.name}' seem to be parts of one student's work, in a "
        "layout that is neither Canvas's nor Moodle's. Put each student's files in one "
        "folder of their own, and keep only the attempt that counts."
    )


def _stem(item: Item) -> str:
    found = tree.SECOND_ENDING.search(item.name)
    stem = item.name[: found.start()] if found else PurePosixPath(item.name).stem
    return item.name if item.is_folder else stem


def _plain_name(item: Item) -> str:
    return _words(AGAIN.sub("", _stem(item).casefold()))


def _owner(item: Item, exercises: Sequence[str]) -> str:
    """Return the name without what tells one student's files apart: a time, exercise or part."""
    name, plain = _stem(item).casefold(), f"_{_plain_name(item)}_"
    exercise = max((known for known in exercises if f"_{known}_" in plain), key=len, default=None)
    if (stamp := STAMP.search(name)) and stamp.start() and (exercise or not stamp["numbers"]):
        return _words(name[: stamp.end() if stamp["address"] else stamp.start()])
    return _words(PART.sub("", plain.replace(f"_{exercise}_", "_") if exercise else plain))


def _words(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name).strip("_")
