"""Writes into a results folder, and destroys only what is exactly as we wrote it."""

import hashlib
from dataclasses import field
from pathlib import Path

from graders.common.light_dataclass import dataclass
from graders.common.saving import write_atomically

SET_ASIDE = "set-aside"


def hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@dataclass
class Written:
    """written.json holds a hash of each file as we wrote it, by its path in the folder."""

    hashes: dict[str, str] = field(default_factory=dict)


class OwnFiles:
    """Replaces and removes files, after setting aside any that someone may have edited."""

    def __init__(self, folder: Path):
        self._folder = folder
        self.hashes: dict[str, str] = {}
        self.edits: list[str] = []
        """A sentence on each edited file that this run has set aside."""
        self.unrecorded: list[str] = []
        """The files that were set aside because nothing says who wrote them."""

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        old = self._read(name)
        if old != data:
            self._keep_unless_ours(name, old)
            write_atomically(self._folder / name, data)
        self.hashes[name] = hash_of(data)

    def remove(self, name: str) -> None:
        self._keep_unless_ours(name, self._read(name))
        (self._folder / name).unlink(missing_ok=True)
        self.hashes.pop(name, None)

    def set_aside(self, name: str) -> None:
        """Move the file out of the way, whether or not it was edited."""
        if (content := self._read(name)) is not None:
            self._keep(Path(SET_ASIDE, name), content)
            (self._folder / name).unlink()
        self.hashes.pop(name, None)

    def _read(self, name: str) -> bytes | None:
        file = self._folder / name
        return file.read_bytes() if file.is_file() else None

    def _keep_unless_ours(self, name: str, content: bytes | None) -> None:
        recorded = self.hashes.get(name)
        # Release 2.0.0 recorded a shorter hash.
        if content is None or (recorded and hash_of(content).startswith(recorded)):
            return
        if not recorded:
            self._keep(Path(SET_ASIDE, name), content)
            self.unrecorded.append(name)
            return
        # A copy that stayed among the feedback or the reports would be taken for a student's.
        place = Path(SET_ASIDE, name) if "/" in name else Path(name)
        copy = self._keep(place.with_stem(f"{place.stem}-edited"), content)
        self.edits.append(
            f"{name} was edited, and is kept as {copy}. Marks and comments go in adjustments.csv."
        )

    def _keep(self, place: Path, content: bytes) -> str:
        """Write a copy under a name that no other content has, and return that name."""
        while True:
            place = place.with_stem(f"{place.stem}-{hash_of(content)[:8]}")
            if self._read(place.as_posix()) in (None, content):
                write_atomically(self._folder / place, content)
                return place.as_posix()
