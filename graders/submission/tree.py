"""The files in a folder or zip, listed without reading them or following links out."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NoReturn

from graders.errors import KataError

MB = 1_000_000
SIZE_LIMITS = {".py": 1 * MB, ".ipynb": 20 * MB, ".zip": 200 * MB}
MAX_FILES = 20_000
CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages"}
UTF8_FLAG = 0x800
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    opener: Callable[[], bytes]
    is_stray_link: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        if self.is_stray_link:
            self.refuse_link()
        if self.size > (limit := SIZE_LIMITS.get(self.suffix, SIZE_LIMITS[".zip"])):
            raise KataError(
                f"'{self.path}' is too large: {self.size / MB:.1f} MB, "
                f"and the limit for a {self.suffix} file is {limit // MB} MB."
            )
        try:
            return self.opener()
        except ZIP_ERRORS as error:
            cause = "it is encrypted" if "encrypted" in str(error) else _cause(error)
            raise KataError(f"'{self.path}' cannot be read: {cause}.") from None

    def refuse_link(self) -> NoReturn:
        raise KataError(
            f"'{self.path}' is a link that may lead out of the submission, so it is not followed. "
            "Hand in the file itself."
        )


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def file_entry(file: Path, shown: str | None = None) -> Entry:
    return Entry(_normal(shown or file.name), file.stat().st_size, file.read_bytes)


def link_entry(shown: str) -> Entry:
    return Entry(_normal(shown), 0, bytes, is_stray_link=True)


def folder_entries(root: Path) -> list[Entry]:
    entries: list[Entry] = []
    for entry in _walk(root.resolve(), root.resolve()):
        entries.append(entry)
        if len(entries) > MAX_FILES:
            raise KataError(f"'{root.name}' holds more than the limit of {MAX_FILES:,} files.")
    return entries


def _walk(root: Path, folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name):
            continue
        shown = path.relative_to(root).as_posix()
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            yield link_entry(shown)
        elif path.is_file():
            yield file_entry(path, shown)
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from _walk(root, path)


def zip_entries(archive: Entry) -> list[Entry]:
    """The entries of a submission's zip, within the limits for one."""
    zipped = open_zip(BytesIO(archive.read()), archive.path.name)
    _refuse_past_limits([member.file_size for member in zipped.infolist()], archive.path.name)
    entries = members_of(zipped)
    refuse_unless_contained(entries, archive.path.name)
    return entries


def refuse_unless_contained(entries: Sequence[Entry], name: str) -> None:
    _refuse_past_limits([entry.size * (entry.suffix in SIZE_LIMITS) for entry in entries], name)
    for path in (entry.path for entry in entries):
        if ".." in path.parts or path.is_absolute() or PureWindowsPath(path).is_absolute():
            raise KataError(f"'{name}' has an entry that leads out of it: '{path}'.")


def _refuse_past_limits(sizes: Sequence[int], name: str) -> None:
    if len(sizes) > MAX_FILES:
        raise KataError(f"'{name}' holds more than the limit of {MAX_FILES:,} files.")
    if sum(sizes) > (limit := SIZE_LIMITS[".zip"]):
        raise KataError(f"'{name}' unpacks to more than the limit of {limit // MB} MB.")


def open_zip(file: Path | BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise KataError(f"'{name}' is corrupt, or not a zip: {_cause(error)}.") from None


def members_of(zipped: zipfile.ZipFile) -> list[Entry]:
    entries = [
        Entry(
            _normal(_name_of(member).replace("\\", "/")),
            member.file_size,
            partial(_read_member, zipped, member),
            is_stray_link=stat.S_ISLNK(member.external_attr >> 16),
        )
        for member in zipped.infolist()
        if not member.filename.endswith(("/", "\\"))
    ]
    environments = {entry.path.parent for entry in entries if entry.path.name == "pyvenv.cfg"}
    return sorted(
        (
            entry
            for entry in entries
            if not any(is_clutter(part) and part != ".." for part in entry.path.parts)
            and environments.isdisjoint(entry.path.parents)
        ),
        key=lambda entry: entry.path,
    )


def _read_member(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile can bound what it inflates only for these two.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual, so zip it again with the default settings")
    with zipped.open(member) as file:
        return file.read(member.file_size)  # no more than was declared, whatever it inflates to


def _name_of(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & UTF8_FLAG:
        return member.filename
    # macOS writes UTF-8 without saying so, and zipfile has read that as CP437.
    return member.filename.encode("cp437", "replace").decode(errors="replace")


def _normal(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or "it ends too soon"
