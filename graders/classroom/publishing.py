"""Writes all that is made from the reports: grades, pages, copies and uploads."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from graders.classroom import uploads
from graders.classroom.adjustments import Adjustment
from graders.classroom.copies import CopyFinder
from graders.classroom.marking import row_of
from graders.classroom.results import Results
from graders.classroom.stored import Lateness, Manifest
from graders.reports import html, page, spreadsheet
from graders.reports.saving import write_atomically
from graders.reports.summary import Line, Row, Summary


def publish(
    results: Results,
    manifest: Manifest,
    names: Sequence[str],
    adjustments: Mapping[str, Adjustment],
    notices: Sequence[str],
    absent: Sequence[str] = (),
) -> Summary:
    """Only one student's report and code are in memory at a time."""
    folder, finder, rows = results.folder, CopyFinder(manifest.references), []
    lateness = _lateness(results, manifest)
    for name in names:
        if (report := results.report(name)) is None:
            continue
        work, adjustment = results.work(name), adjustments.get(name, Adjustment())
        rows.append(row := row_of(name, report, work, manifest, adjustment, lateness.get(name)))
        if not row.is_stale:
            finder.add(row, work.answers)
            feedback = html.feedback_page(report, work.listings, row.mark)
            write_atomically(folder / "feedback" / row.page_name, feedback)
    _remove_other_pages(results, rows)
    copies = [found for exercise in manifest.exercises for found in finder.copies(exercise)]
    notices = [*notices, *manifest.notices, *_lateness_unknown(manifest, names, lateness)]
    summary = Summary(
        manifest.exercises,
        manifest.seed,
        manifest.assignment,
        rows,
        copies,
        notices,
        manifest.ignored,
        list(absent),
    )
    summary.notices += _write_grades(results, spreadsheet.grades(summary).encode())
    write_atomically(folder / "similar.csv", spreadsheet.similar(summary))
    write_atomically(folder / "index.html", page.render(summary, partial(_code, results, manifest)))
    uploads.write(results, manifest, rows)
    return summary


def _write_grades(results: Results, content: bytes) -> list[str]:
    """Marks that the instructor has typed into the last one are not lost, nor passed over."""
    file, history, notices = results.folder / "grades.csv", results.sheet_history(), []
    old = file.read_bytes() if history.grades and file.exists() else None
    if old and (mark := _hash(old)) not in (history.grades, _hash(content)):
        write_atomically(copy := file.with_stem(f"grades-edited-{mark}"), old)
        notices.append(f"grades.csv was edited, and is kept as {copy.name}. Use adjustments.csv.")
    write_atomically(file, content)
    results.write_sheet_history(replace(history, grades=_hash(content)))
    return notices


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _code(results: Results, manifest: Manifest, row: Row, exercise: str) -> list[Line]:
    """Nothing, where it is a pack's solution."""
    answer = results.work(row.report_name).answers.get(exercise)
    reference = manifest.references.get(exercise)
    if not answer or (
        reference and not reference.lines and answer.signature == reference.signature
    ):
        return []
    return answer.lines


def _lateness(results: Results, manifest: Manifest) -> dict[str, Lateness]:
    """What a worksheet has said of the work as it now is."""
    return {
        name: lateness
        for name, lateness in results.sheet_history().lateness.items()
        if lateness.fingerprint == manifest.fingerprints.get(name)
    }


def _lateness_unknown(
    manifest: Manifest, names: Sequence[str], lateness: Mapping[str, Lateness]
) -> Iterator[str]:
    rules = manifest.assignment
    unknown = [it for it in names if manifest.members[it].lms == "moodle" and it not in lateness]
    if unknown and rules and (rules.percent_per_day or rules.max_days is not None):
        yield (
            f"Lateness is not yet known for {len(unknown)} of {len(names)}, since Moodle gives it "
            "only in the grading worksheet. Run kata gradebook with --fill before you return marks."
        )


def _remove_other_pages(results: Results, rows: Sequence[Row]) -> None:
    """A page from an earlier run could be sent out with a mark that no longer holds."""
    current = {row.page_name for row in rows if not row.is_stale}
    for report in results.folder.glob("reports/*.json"):
        if (name := f"{report.stem}.html") not in current:
            (results.folder / "feedback" / name).unlink(missing_ok=True)
