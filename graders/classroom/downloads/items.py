"""The files and folders at the top of a class's download, whether it is zipped or not."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.grading.submission import tree
from graders.grading.submission.tree import Entry

RESULTS = ("batch.json", "reports", "grades.csv")


@dataclass(frozen=True)
class Item:
    name: str
    is_folder: bool
    entries: Callable[[], list[Entry]]
    """A folder's are relative to it."""
    inside: Callable[[], list["Item"]] = list
    is_results: bool = False
    """Whether it is the --out folder of some other batch."""

    @property
    def may_hold_work(self) -> bool:
        is_work = self.is_folder or tree.suffix_of(self.name) in tree.SIZE_LIMITS
        return is_work and not tree.is_clutter(self.name)


def items_of(source: Path, encoding: str, left_out: Collection[Path]) -> list[Item]:
    """List the top of a download, but for the instructor's own folders in `left_out`."""
    if source.is_dir():
        return _folder_items(source, {path.resolve() for path in left_out})
    if source.is_file():
        return _zip_items(tree.members_of(tree.open_zip(source, source.name), encoding))
    raise KataError(f"There is no file or folder at '{source}'.")


def _folder_items(folder: Path, left_out: set[Path]) -> list[Item]:
    return [
        Item(
            tree.readable_name(path.name),
            is_folder := path.is_dir(),
            partial(_entries_at, path),
            partial(_folder_items, path, left_out) if is_folder and not path.is_symlink() else list,
            all(os.access(path / name, os.F_OK) for name in RESULTS),
        )
        for path in sorted(folder.iterdir())
        if path.is_symlink() or path.resolve() not in left_out
    ]


def _entries_at(path: Path) -> list[Entry]:
    if path.is_symlink():
        tree.link_entry(path.name).refuse_link()
    if path.is_dir():
        return tree.folder_entries(path)
    return [tree.file_entry(path)] if path.is_file() else []


def _zip_items(entries: Sequence[Entry]) -> list[Item]:
    tops: dict[tuple[str, bool], list[Entry]] = defaultdict(list)
    for entry in entries:
        top, *rest = entry.path.parts
        if top != tree.FOLDER_SIGN:
            tops[top, bool(rest)].append(replace(entry, path=PurePosixPath(*rest or [top])))
    return [
        Item(
            name,
            is_folder,
            partial(tree.without_clutter, inner),
            partial(_zip_items, inner) if is_folder else list,
        )
        for (name, is_folder), inner in tops.items()
    ]
