"""Reads a submission's entries into sources, with the helpers that they import."""

import codecs
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path, PurePosixPath

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.grading.submission import tree
from graders.grading.submission.definitions import imports
from graders.grading.submission.source import Source, as_text
from graders.grading.submission.tree import MB, Entry

CODE = (".py", ".ipynb")
MAX_CODE = 20 * MB
OUR_FOLDERS = ("graders", "solutions", "tests")
MAY_BE_IPYTHON = re.compile(
    rb"(?m)(^|[=\r\xbf])[ \t]*+[!%?]|\?\r?$|get_ipython|IPython magic|by Colab|# In\["
)
LIBRARIES = {*sys.stdlib_module_names, "numpy", "matplotlib"}


@dataclass
class Reading:
    """The files that have been read so far. One that cannot be read does not spoil the rest."""

    sources: list[Source] = field(default_factory=list)
    helpers: list[Source] = field(default_factory=list)
    unread: dict[PurePosixPath, str] = field(default_factory=dict)
    attachments: dict[PurePosixPath, int] = field(default_factory=dict)
    _size: int = 0

    def add_sources(self, entries: Sequence[Entry]) -> None:
        taken = {entry.path for entry in entries}
        for entry in entries:
            for number, source in enumerate(self._read(entry)):
                if number and source.path in taken:  # written by a notebook, and handed in too
                    source = replace(source, path=entry.path / source.path.name)
                taken.add(source.path)
                self.sources.append(source)
                if entry.attachment:
                    self.attachments[source.path] = entry.attachment

    def add_helpers(self, entries: Sequence[Entry]) -> None:
        """Read only those that are imported. The rest may be other people's."""
        provided = {source.path.stem for source in self.sources} | LIBRARIES
        waiting = [
            (entry.path.parent.name if entry.path.stem == "__init__" else entry.path.stem, entry)
            for entry in entries
            if entry.suffix in CODE and not entry.is_stray_link
        ]
        importers = list(self.sources)
        for importer in importers:
            wanted = {
                name for name, _ in waiting if name not in provided and imports(importer, name)
            }
            provided |= wanted
            found = [
                source for name, entry in waiting if name in wanted for source in self._read(entry)
            ]
            importers += found
            self.helpers += found

    def _read(self, entry: Entry) -> list[Source]:
        try:
            sources = _sources_in(entry)
        except KataError as error:
            self.unread[entry.path] = str(error)
            return []
        self._size += len(sources[0].code)
        if self._size > MAX_CODE:
            raise KataError(f"There is more than the limit of {MAX_CODE // MB} MB of code.")
        return sources


def _sources_in(entry: Entry) -> list[Source]:
    """Read a file into its sources. The readers are imported late, as a plain file needs none."""
    content = entry.read()
    if entry.suffix == ".ipynb":
        from graders.grading.submission.notebook import read_notebook

        return read_notebook(entry.path, content)
    if content.removeprefix(codecs.BOM_UTF8) and not as_text(content):
        note = f"The lines of '{entry.path}' cannot be shown. Save it as UTF-8."
        return [Source(entry.path, content, notes=(note,))]
    if not MAY_BE_IPYTHON.search(content):
        return [Source(entry.path, content)]
    from graders.grading.submission.script import read_script

    return read_script(entry.path, content)


def neighbours(path: Path, sources: Sequence[Source], prefix: str = "") -> Iterator[Entry]:
    """Yield the files beside a file or folder, and those in the imported packages there."""
    others: list[Path] = []
    with suppress(OSError):
        others = [other for other in sorted(path.parent.iterdir()) if other.name != path.name]
    for other in others:
        with suppress(OSError, KataError):
            if other.name in OUR_FOLDERS or other.name in LIBRARIES or other.is_symlink():
                continue
            if tree.suffix_of(other.name) in CODE and other.is_file():
                yield tree.file_entry(other, prefix + other.name)
            elif any(imports(source, other.name) for source in sources) and other.is_dir():
                for entry in tree.folder_entries(other):
                    yield replace(entry, path=f"{prefix}{other.name}" / entry.path)
