"""Writes all that is made from the reports: grades, pages, copies and uploads."""

from collections.abc import Iterable, Sequence

from graders.classroom.copies.finder import CopyFinder, Pair
from graders.classroom.copies.normalized_code import Line
from graders.classroom.gradebook import outdated_sheets
from graders.classroom.marks.class_marks import ClassMarks
from graders.classroom.marks.summary import Row, Summary
from graders.classroom.pages import class_page, spreadsheet, uploads
from graders.classroom.pages.class_page import CodeOf
from graders.classroom.results.folder import Results
from graders.classroom.results.own_files import hash_of
from graders.classroom.results.stored import Manifest
from graders.classroom.sheets.filling import Filling
from graders.reports import html

MAX_NAMED = 3


def publish(
    results: Results,
    marks: ClassMarks,
    names: Iterable[str],
    notices: Sequence[str],
    absent: Sequence[str] = (),
    filling: Filling | None = None,
) -> Summary:
    """Write the pages, grades and sheet, with one student's code in memory at a time."""
    files, manifest, history = results.files, marks.manifest, marks.history
    finder, rows, is_unconfined = CopyFinder(manifest.references), [], False
    for row, report, work in marks.graded(results, names):
        rows.append(row)
        if not row.is_stale:
            finder.add(row.report_name, work.answers)
            page = html.feedback_page(report, work.listings, row.mark)
            files.write(f"feedback/{row.page_name}", page)
            is_unconfined |= report.isolation == "process"
    _remove_other_pages(results, rows)
    uploads.write(results, manifest, rows)
    _list_strong_copies(pairs := finder.pairs(), rows)
    rows += marks.without_submission()
    summary = Summary(
        manifest.exercises,
        manifest.seed,
        manifest.assignment,
        rows,
        pairs,
        [*notices, *manifest.notices, *marks.notices(rows)],
        manifest.ignored,
        list(absent),
        is_unconfined,
    )
    if filling:
        sheet = filling.fill(rows)
        if filling.has_match:
            files.write(filling.file_name, sheet)
    grades = spreadsheet.grades(summary).encode()
    files.write("grades.csv", grades)
    files.write("similar.csv", spreadsheet.similar(summary))
    if history.grades != (grades_hash := hash_of(grades)[:8]):
        summary.notices += outdated_sheets.unrecorded(results, history)
    history.grades = grades_hash
    summary.notices += outdated_sheets.withdraw(results, history, rows, filling)
    summary.notices += outdated_sheets.elsewhere(results, rows)
    results.write_sheet_history(history)
    summary.notices += files.edits
    files.edits.clear()
    code_of = _code_fetcher(results, manifest, pairs)
    lessons = class_page.lesson_titles(manifest.packs.values())
    files.write("index.html", class_page.render(summary, code_of, lessons))
    summary.notices += files.edits
    return summary


def _list_strong_copies(pairs: Sequence[Pair], rows: Sequence[Row]) -> None:
    """List each student of a strong pair for attention, until the instructor gives a score."""
    by_name = {row.report_name: row for row in rows}
    alike: dict[Row, list[str]] = {}
    for pair in (pair for pair in pairs if pair.is_strong):
        exercises = [match.exercise for match in pair.matches]
        for name, other in pair.both_ways:
            if not all(map(by_name[name].mark.is_decided, exercises)):
                whose = by_name[other].student if other else "the reference"
                alike.setdefault(by_name[name], []).append(f"{whose} ({', '.join(exercises)})")
    for row, others in alike.items():
        more = f", and {len(others) - MAX_NAMED} more" if others[MAX_NAMED:] else ""
        row.attention.append(
            f"The code is very like that of {', '.join(others[:MAX_NAMED])}{more}."
        )


def _code_fetcher(results: Results, manifest: Manifest, pairs: Sequence[Pair]) -> CodeOf:
    """Return what fetches an answer's lines. It gives none of a pack's solution, or of a copy."""
    like_reference = {
        (pair.first, match.exercise) for pair in pairs if not pair.second for match in pair.matches
    }

    def code_of(report: str | None, exercise: str) -> list[Line]:
        reference = manifest.references.get(exercise)
        answer = results.work(report).answers.get(exercise) if report else reference
        if answer and reference and not reference.lines:
            is_copy = (
                answer.signature == reference.signature or (report, exercise) in like_reference
            )
            return [] if is_copy else answer.lines
        return answer.lines if answer else []

    return code_of


def _remove_other_pages(results: Results, rows: Sequence[Row]) -> None:
    """Remove the feedback of earlier runs, whose marks may no longer hold."""
    current = {row.page_name for row in rows if not row.is_stale}
    for report in results.folder.glob("reports/*.json"):
        if (name := f"{report.stem}.html") not in current:
            results.files.remove(f"feedback/{name}")
