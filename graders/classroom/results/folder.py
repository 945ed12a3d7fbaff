"""A results folder: its lock, and the files that are read back from it."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from graders.classroom.results.batch_flags import BatchFlags
from graders.classroom.results.own_files import SET_ASIDE, OwnFiles, Written
from graders.classroom.results.stored import Manifest, Member, PassedOn, SheetHistory, Work
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.saving import write_atomically
from graders.common.versioned import read_versioned, with_version
from graders.reports.record import Options, Report

FORMAT_VERSION = 1
WRITTEN, PASSED_ON, TERM = "written.json", "passed-on.json", "term.json"
OUR_NAMES = (
    *("batch.json", "sheets.json", WRITTEN, PASSED_ON, TERM, "reports", "work", SET_ASIDE),
    *("grades.csv", "similar.csv", "index.html"),
    *("feedback", "feedback-canvas.zip", "feedback-moodle.zip"),
)
Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Results:
    folder: Path

    @cached_property
    def files(self) -> OwnFiles:
        """Return the writer through which every file goes, while the folder is locked."""
        return OwnFiles(self.folder)

    @property
    def is_ours(self) -> bool:
        return bool(self._written() or self.manifest())

    def refuse_to_overwrite(self, inputs: Iterable[Path], filled: str | None = None) -> None:
        """Raise if an input, or any file of the user's, has a name that we write here."""
        ours = [self.folder / name for name in (*OUR_NAMES, *filter(None, [filled]))]
        for path in inputs:
            if any(path.resolve().is_relative_to(place.resolve()) for place in ours):
                raise KataError(f"'{path}' would be overwritten. Move it, or choose another --out.")
        taken = [path for path in ours if os.path.lexists(path) and not _is_empty_folder(path)]
        lock = self.folder / ".lock"
        taken += [lock] if lock.is_file() and lock.stat().st_size else []
        if taken and not self.is_ours:
            raise KataError(
                f"'{self.folder}' is not a results folder, and its '{taken[0].name}' would be "
                "overwritten. Choose a new folder as --out."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        import filelock

        self.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            try:
                held.enter_context(filelock.FileLock(self.folder / ".lock", timeout=0))
            except filelock.Timeout:
                raise KataError(
                    f"Another kata is writing to '{self.folder}'. "
                    "Wait for it to end, or choose another --out."
                ) from None
            written = self._written() or Written({"grades.csv": self.sheet_history().grades})
            self.files.hashes = written.hashes
            try:
                yield
            finally:
                write_atomically(self.folder / WRITTEN, _as_json(written))

    def _written(self) -> Written | None:
        return self._read(WRITTEN, Written, "Move it away, or choose another --out.")

    def manifest(self) -> Manifest | None:
        advice = "Choose another --out. The reports record the --seed that was used."
        manifest = self._read("batch.json", Manifest, advice)
        if manifest is None:
            return None
        names = [Path(name).name for name in manifest.reports]
        members = {name: manifest.members.get(name) or self._member(name) for name in names}
        choices = manifest.choices or self._flags(manifest)
        return replace(manifest, reports=names, members=members, choices=choices)

    def write_manifest(self, manifest: Manifest) -> None:
        self.files.write("batch.json", _as_json(manifest))

    def report(self, name: str) -> Report | None:
        file = self.folder / "reports" / name
        try:
            return Report.from_json(file.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise KataError(f"'{file}' cannot be read ({error}). Run kata batch again.") from None

    def work(self, name: str) -> Work:
        return self._read(f"work/{name}", Work, "Run kata batch again.") or Work()

    def write_graded(self, name: str, report: Report, work: Work) -> None:
        """Store a report, and then the record of its work, which makes it count as current."""
        self.files.write(f"reports/{name}", report.to_json())
        self.files.write(f"work/{name}", _as_json(work, indent=None))

    def sheet_history(self) -> SheetHistory:
        advice = "Delete it, and run kata gradebook --fill again."
        return self._read("sheets.json", SheetHistory, advice) or SheetHistory()

    def write_sheet_history(self, history: SheetHistory) -> None:
        self.files.write("sheets.json", _as_json(history))

    def passed_on(self) -> PassedOn:
        return self._read(PASSED_ON, PassedOn, "Delete it.") or PassedOn()

    def write_passed_on(self, record: PassedOn) -> None:
        """Write the record. It needs no lock, since only commands on other folders write it."""
        write_atomically(self.folder / PASSED_ON, _as_json(record))

    @property
    def holds_term(self) -> bool:
        return (self.folder / TERM).is_file()

    def write_term(self, homeworks: list[str]) -> None:
        self.files.write(TERM, _as_json({"homeworks": homeworks}))

    def _member(self, name: str) -> Member:
        """Rebuild a student of a 1.0.0 batch from their report."""
        with suppress(KataError):
            if (report := self.report(name)) and report.student:
                return Member(report.student, report.student_id, report.lms)
        return Member(name.removesuffix(".json"))

    def _flags(self, manifest: Manifest) -> BatchFlags:
        """Rebuild the flags of a 1.0.0 batch from its reports."""
        options = Options()
        with suppress(KataError):
            reports = filter(None, map(self.report, manifest.reports))
            options = next((report.options for report in reports), options)
        return BatchFlags(
            exercise=manifest.exercises,
            timeout=None if options.timeout == Options.timeout else options.timeout,
            memory=None if options.memory == Options.memory else options.memory,
            allow_import=options.allow_imports,
        )

    def _read(self, name: str, kind: type[Stored], advice: str) -> Stored | None:
        file = self.folder / name
        try:
            return msgspec.convert(read_versioned(file.read_bytes(), FORMAT_VERSION), kind)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, msgspec.ValidationError):
            raise KataError(f"'{file}' is damaged, or from a newer pca-kata. {advice}") from None


def _as_json(record: object, indent: int | None = 2) -> str:
    return json.dumps(with_version(msgspec.to_builtins(record), FORMAT_VERSION), indent=indent)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
