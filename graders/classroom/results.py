"""A results folder: its lock, and the files that are read back from it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import msgspec

from graders.classroom.choices import Choices
from graders.classroom.stored import Manifest, Member, SheetHistory, Work
from graders.errors import KataError
from graders.reports.record import Options, Report
from graders.reports.saving import write_atomically

FORMAT_VERSION = 1
Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Results:
    folder: Path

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
            yield

    def manifest(self) -> Manifest | None:
        advice = "Delete it, and run kata batch with the --seed that the reports record."
        manifest = self._read("batch.json", Manifest, advice)
        if manifest is None:
            return None
        names = [Path(name).name for name in manifest.reports]
        members = {name: manifest.members.get(name) or self._member(name) for name in names}
        choices = manifest.choices or self._choices(manifest)
        return replace(manifest, reports=names, members=members, choices=choices)

    def write_manifest(self, manifest: Manifest) -> None:
        self._write("batch.json", manifest, indent=2)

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
        """The report goes first, since it is the work's record that makes it count as current."""
        write_atomically(self.folder / "reports" / name, report.to_json())
        self._write(f"work/{name}", work)

    def sheet_history(self) -> SheetHistory:
        advice = "Delete it, and run kata gradebook --fill again."
        return self._read("sheets.json", SheetHistory, advice) or SheetHistory()

    def write_sheet_history(self, history: SheetHistory) -> None:
        self._write("sheets.json", history, indent=2)

    def _member(self, name: str) -> Member:
        """Release 1.0.0 kept this only in the reports."""
        with suppress(KataError):
            if (report := self.report(name)) and report.student:
                return Member(report.student, report.student_id, report.lms)
        return Member(name.removesuffix(".json"))

    def _choices(self, manifest: Manifest) -> Choices:
        """Likewise."""
        options = Options()
        with suppress(KataError):
            reports = filter(None, map(self.report, manifest.reports))
            options = next((report.options for report in reports), options)
        return Choices(
            exercise=manifest.exercises,
            timeout=None if options.timeout == Options.timeout else options.timeout,
            memory=None if options.memory == Options.memory else options.memory,
            allow_import=options.allow_imports,
        )

    def _read(self, name: str, kind: type[Stored], advice: str) -> Stored | None:
        file = self.folder / name
        try:
            fields = json.loads(file.read_bytes())
            if fields["format_version"] == FORMAT_VERSION:
                return msgspec.convert(fields, kind)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError):
            pass
        raise KataError(f"'{file}' is damaged, or from a newer pca-kata. {advice}")

    def _write(self, name: str, record: object, indent: int | None = None) -> None:
        fields = {"format_version": FORMAT_VERSION, **msgspec.to_builtins(record)}
        write_atomically(self.folder / name, json.dumps(fields, indent=indent))
