"""Collects the code to compare, from a submission and from the reference solutions."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath

from graders.classroom.copies.normalized_code import NormalizedCode, Normalizer
from graders.course.catalog import Exercise
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.reports.record import Report


def answers_in(submission: Submission, report: Report) -> dict[str, NormalizedCode]:
    """Return each exercise's code, from its own file or the one that it imports it from."""
    reader_of = cache(Normalizer)
    sources = {str(submission.base / source.path): source for source in submission.files.values()}
    answers = {}
    for result in report.exercises:
        if result.status not in ("passed", "failed"):
            continue
        functions = submission.catalog.find(result.name).functions
        ran = (sources[file] for file in (result.file, *result.imports) if file in sources)
        found = (reader_of(source).answer(functions) for source in ran)
        if answer := next(filter(None, found), None):
            answers[result.name] = answer
    return answers


def references_of(exercises: Sequence[Exercise]) -> Iterator[tuple[str, NormalizedCode]]:
    """Yield each exercise's solution. Of a pack's, only hashes are kept."""
    for exercise in filter(lambda exercise: exercise.solution_file.is_file(), exercises):
        source = Source(PurePosixPath(exercise.file_name), exercise.solution.encode())
        if answer := Normalizer(source).answer(exercise.functions):
            lines = [] if exercise.track.pack else answer.lines
            yield exercise.name, NormalizedCode(answer.signature, answer.statements, lines)
