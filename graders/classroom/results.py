"""A results folder: batch.json, reports/, grades.csv and index.html."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from graders.errors import KataError
from graders.reports.record import Report
from graders.reports.saving import write_atomically

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Manifest:
    seed: int
    exercises: list[str]
    reports: list[str]
    """A file name for each student in the class, those of other shards included."""


@dataclass(frozen=True)
class Results:
    folder: Path

    def manifest(self) -> Manifest | None:
        file = self.folder / "batch.json"
        if not file.exists():
            return None
        try:
            fields = json.loads(file.read_bytes())
            if fields["format_version"] == FORMAT_VERSION:
                names = [Path(name).name for name in fields["reports"]]
                return Manifest(int(fields["seed"]), list(fields["exercises"]), names)
        except (ValueError, KeyError, TypeError):
            pass
        raise KataError(
            f"'{file}' is damaged, or from a newer pca-kata. "
            "Delete it, and run kata batch with the --seed that the reports record."
        )

    def write_manifest(self, manifest: Manifest) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        write_atomically(self.folder / "batch.json", json.dumps(fields, indent=2))

    def report(self, name: str) -> Report | None:
        file = self.folder / "reports" / name
        try:
            return Report.from_json(file.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise KataError(f"'{file}' cannot be read ({error}). Run kata batch again.") from None

    def write_report(self, name: str, report: Report) -> None:
        write_atomically(self.folder / "reports" / name, report.to_json())

    def write_summary(self, manifest: Manifest, reports: Sequence[Report]) -> None:
        from graders.reports import page, spreadsheet

        sheet = spreadsheet.render(reports, manifest.exercises)
        write_atomically(self.folder / "grades.csv", sheet)
        html = page.render(reports, manifest.exercises, manifest.seed)
        write_atomically(self.folder / "index.html", html)
