"""Joins batches or shards into one results folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from graders.classroom.results import Manifest, Results
from graders.errors import KataError
from graders.reports.record import Report

MUST_AGREE: dict[str, Callable[[Report], object]] = {
    "seeds": lambda report: report.seed,
    "grader versions": lambda report: report.grader_version,
    "exercises": lambda report: " ".join(exercise.name for exercise in report.exercises),
    "limits": lambda report: report.options,
}


def join(folders: Sequence[Path]) -> tuple[Manifest, dict[str, Report]]:
    """The class's manifest, and those of its reports that are there, by file name."""
    manifests, found = [], []
    for results in map(Results, folders):
        if (manifest := results.manifest()) is None:
            raise KataError(f"'{results.folder}' is not the --out folder of a kata batch.")
        manifests.append(manifest)
        found += [(name, report) for name in manifest.reports if (report := results.report(name))]
    for what, value_of in MUST_AGREE.items():
        if len(values := sorted({str(value_of(report)) for _, report in found})) > 1:
            raise KataError(
                f"These reports come from different {what} ({'; '.join(values)}), so their grades "
                "cannot be compared. Grade them again with the same settings."
            )
    reports: dict[str, Report] = {}
    for name, report in found:
        if reports.setdefault(name, report).files_hash != report.files_hash:
            raise KataError(f"Two batches hold different work from '{report.student}'. Keep one.")
    names = list(dict.fromkeys(name for manifest in manifests for name in manifest.reports))
    return replace(manifests[0], reports=names), {
        name: reports[name] for name in names if name in reports
    }
