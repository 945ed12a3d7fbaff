"""The files in a folder or zip, listed without reading them or following links out."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NoReturn

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass

MB = 1_000_000
SIZE_LIMITS = {".py": 1 * MB, ".ipynb": 20 * MB, ".zip": 200 * MB}
MAX_FILES = 20_000
MAX_DEPTH = 50
MAX_NAME = 255
CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv"}
ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
FOLDER_SIGN = ".folder"
"""The name of an entry that stands for the folder around it, which may hold nothing else."""
# Browsers and mail programs add an ending to a file whose type they do not know.
SECOND_ENDING = re.compile(r"(\.py|\.ipynb)\b[^.]{0,40}\.(json|txt)$")
UTF8_FLAG = 0x800
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int = 0
    opener: Callable[[], bytes] = bytes
    is_stray_link: bool = False
    attachment: int = 0
    """Canvas's number for the file, which is higher for a later upload."""

    @cached_property
    def suffix(self) -> str:
        return suffix_of(self.path.name)

    @property
    def is_readable(self) -> bool:
        """Return whether it is of a type and size that may be read."""
        return self.size <= SIZE_LIMITS.get(self.suffix, -1)

    def read(self) -> bytes:
        if self.is_stray_link:
            self.refuse_link()
        if self.size > (limit := SIZE_LIMITS.get(self.suffix, SIZE_LIMITS[".zip"])):
            raise KataError(
                f"'{self.path}' is too large: {self.size:,} bytes, "
                f"and the limit for a {self.suffix} file is {limit // MB} MB ({limit:,} bytes)."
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


def suffix_of(name: str) -> str:
    found = SECOND_ENDING.search(name := name.lower())
    return found[1] if found else PurePosixPath(name).suffix


def is_clutter(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.lower() in CLUTTER


def readable_name(name: str) -> str:
    """Return the name with each undecodable byte spelt as in %D5, so that names stay distinct."""
    spelt = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", name)
    return unicodedata.normalize("NFC", spelt)


def file_entry(file: Path, shown: str | None = None) -> Entry:
    path = PurePosixPath(readable_name(shown or file.name))
    return Entry(path, file.stat().st_size, file.read_bytes)


def link_entry(shown: str) -> Entry:
    return Entry(PurePosixPath(readable_name(shown)), is_stray_link=True)


def folder_entries(root: Path) -> list[Entry]:
    root = root.resolve()
    return within_limits(list(islice(_walk(root, root), MAX_FILES + 1)), root.name)


def _walk(root: Path, folder: Path, above: tuple[str, ...] = ()) -> Iterator[Entry]:
    _refuse_deep(len(above), root.name)
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name):
            continue
        shown, is_link = "/".join([*above, path.name]), path.is_symlink()
        if is_link and not Path(os.path.realpath(path)).is_relative_to(root):
            yield link_entry(shown)
        elif path.is_file():
            yield file_entry(path, shown)
        elif path.is_dir() and not (
            is_link or any((path / sign).exists() for sign in ENVIRONMENT_SIGNS)
        ):
            yield from _walk(root, path, (*above, path.name))


def zip_entries(archive: Entry) -> list[Entry]:
    """Return the entries of a submission's zip, within the limits for one."""
    zipped = open_zip(BytesIO(archive.read()), archive.path.name)
    return within_limits(without_clutter(members_of(zipped)), archive.path.name)


def without_clutter(entries: Sequence[Entry]) -> list[Entry]:
    paths = [entry.path.parts for entry in entries]
    environments = {
        parts[: parts.index(sign)] for parts in paths for sign in ENVIRONMENT_SIGNS if sign in parts
    }
    return [
        entry
        for entry, parts in zip(entries, paths, strict=True)
        if not is_clutter(entry.path.name)
        and not any(parts[:depth] in environments for depth in range(1, len(parts)))
    ]


def within_limits(entries: list[Entry], name: str) -> list[Entry]:
    """Return the entries, or raise if they pass a limit. Only readable files count for size."""
    if len(entries) > MAX_FILES:
        raise KataError(f"'{name}' holds more than the limit of {MAX_FILES:,} files.")
    if sum(entry.size for entry in entries if entry.is_readable) > (limit := SIZE_LIMITS[".zip"]):
        raise KataError(f"'{name}' holds more than the limit of {limit // MB} MB of code and zips.")
    for path in (entry.path for entry in entries):
        _refuse_deep(len(path.parts) - 1, name)
        if any(len(part) > MAX_NAME for part in path.parts):
            raise KataError(f"'{name}' has a name longer than the limit of {MAX_NAME} characters.")
        if ".." in path.parts or re.match("/|[A-Za-z]:/", str(path)):
            raise KataError(f"'{name}' has an entry whose path leads out of it: '{path}'.")
    return entries


def _refuse_deep(depth: int, name: str) -> None:
    if depth > MAX_DEPTH:
        raise KataError(f"'{name}' has folders nested deeper than the limit of {MAX_DEPTH}.")


def open_zip(file: Path | BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise KataError(f"'{name}' is corrupt, or not a zip: {_cause(error)}.") from None


def members_of(zipped: zipfile.ZipFile, encoding: str = "utf-8") -> list[Entry]:
    """Return a zip's entries in order, with one for each piece of clutter, whatever it holds."""
    entries, clutter = [], set()
    for member in zipped.infolist():
        # A path that is cut short here is still far past the limit.
        *folders, file = _name_of(member, encoding).split("/")[: 2 * MAX_DEPTH]
        parts = [*(folder for folder in folders if folder != "."), file or FOLDER_SIGN]
        if depth := next((at for at, part in enumerate(parts, start=1) if is_clutter(part)), 0):
            clutter.add("/".join(parts[:depth]))
            continue
        opener, is_link = partial(_read, zipped, member), stat.S_ISLNK(member.external_attr >> 16)
        entries.append(Entry(PurePosixPath("/".join(parts)), member.file_size, opener, is_link))
    entries += [Entry(PurePosixPath(path)) for path in clutter]
    return sorted(entries, key=lambda entry: entry.path.parts)


def _read(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile can bound what it inflates only for these two.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual, so zip it again with the default settings")
    with zipped.open(member) as file:
        return file.read(member.file_size)  # no more than was declared, whatever it inflates to


def _name_of(member: zipfile.ZipInfo, encoding: str) -> str:
    name = member.orig_filename
    if not member.flag_bits & UTF8_FLAG:  # zipfile has read it as CP437
        name = name.encode("cp437").decode(encoding, errors="surrogateescape")
    # Beside a true separator, a backslash is half of a character that was not decoded.
    is_half = "/" in name and re.search(r"[\udc80-\udcff]\\", name)
    return readable_name(name.replace("\\", "%5C" if is_half else "/"))


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or "the file is incomplete"
