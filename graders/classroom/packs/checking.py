"""Shows an author that each exercise works, and where its inputs are too weak."""

import doctest
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from graders.authoring import Problem
from graders.authoring.arguments import RESERVED
from graders.authoring.numerics.measures import norm
from graders.classroom.packs.undetected_edits import surviving_edits
from graders.common.errors import KataError
from graders.course import exporting
from graders.course.author_errors import author_error
from graders.course.cases import cases_of
from graders.course.catalog import Catalog, Exercise
from graders.course.rubric import compares_values, contents_of, rubric_of
from graders.course.stubs import docstring_of, stub
from graders.grading.api import grade_submission
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.grading.verdict.job import Job
from graders.reports import text
from graders.reports.record import ExerciseResult
from graders.runners.answers import Answer, Value
from graders.runners.isolation import TRUSTING
from graders.runners.protocol import Budget, Request
from graders.runners.subprocess_runner import SubprocessRunner

SEEDS = 20
MAX_SURVIVORS = 10
FILES = (
    *("inputs.py", "problem.py", "scripts.py", "checks.py", "mistakes.py"),
    *("exercise.toml", "lesson.md"),
)
# This is added to the end of the solution.
OTHER_SIGNS = """
def _flip(name, *signs):
    import numpy as np
    real = getattr(np.linalg, name)
    if real.__name__ == "flipped":  # a class's file is loaded many times
        return
    def flipped(*arguments, **options):
        answer = real(*arguments, **options)
        parts = [sign * part for sign, part in zip(signs, answer)]
        return getattr(answer, "_make", tuple)(parts) if isinstance(answer, tuple) else answer
    globals().update({key: flipped for key, it in globals().items() if it is real})
    setattr(np.linalg, name, flipped)
_flip("svd", -1, 1, -1), _flip("eigh", 1, -1), _flip("eig", 1, -1), _flip("qr", -1, -1)
"""


class Finding(NamedTuple):
    level: str
    """ok, warning or error."""
    words: str


class _SpoilingRunner(SubprocessRunner):
    """A runner that changes every number in the answers."""

    def call(
        self, requests: Sequence[Request], budget: Budget, early: object = None
    ) -> list[Answer]:
        def spoiled(result: Value) -> Value:
            return result if isinstance(result, str) else np.asarray(2 * result + 1)

        answers = super().call(requests, budget)
        return [replace(answer, results=[*map(spoiled, answer.results)]) for answer in answers]


def findings(job: Job, catalog: Catalog, runner: SubprocessRunner) -> Iterator[Finding]:
    """Yield what is found about one exercise.

    It stops at the first error, since the later steps would only repeat it.
    """
    [exercise] = job.exercises
    try:
        yield from _files(exercise)
        exporting.check_loads(exercise)
        solution = _submission(exercise, catalog, exercise.solution)
        steps = (
            _inputs(exercise),
            _solution(job, solution, runner),
            _stub(job, catalog, runner),
            _other_answers(job, catalog, runner),
            _examples(exercise),
        )
        for finding in chain(*steps):
            yield finding
            if finding.level == "error":
                return
        survivors, rewordings = surviving_edits(job, solution, runner)
    except Exception as error:
        yield Finding("error", author_error(exercise, error))
        return
    if not survivors:
        same = f", but for {rewordings} that seem to be the same code" if rewordings else ""
        yield Finding("ok", f"no small edit of the solution passes{same}")
        return
    lines = [f"  solution.py, line {line}: {edit}" for line, edit in survivors[:MAX_SURVIVORS]]
    if len(survivors) > MAX_SURVIVORS:
        lines.append(f"  ... and {len(survivors) - MAX_SURVIVORS} more")
    advice = "these edits still pass. If one is wrong, add an input or a check that shows it:"
    yield Finding("warning", "\n".join([advice, *lines]))


def _submission(exercise: Exercise, catalog: Catalog, code: str) -> Submission:
    files = [
        path for path in sorted(exercise.folder.glob("*.py")) if path != exercise.solution_file
    ]
    helpers = [Source(PurePosixPath(file.name), file.read_bytes()) for file in files]
    return Submission(catalog, [Source(PurePosixPath(exercise.file_name), code.encode())], helpers)


def _files(exercise: Exercise) -> Iterator[Finding]:
    if not exercise.solution_file.is_file():
        raise KataError(f"'{exercise.folder}' needs a solution.py, which gives the stub too.")
    for file in sorted(path.name for path in exercise.folder.iterdir() if path.name not in FILES):
        for meant in get_close_matches(file, FILES, n=1, cutoff=0.85):
            yield Finding("warning", f"{file} is not read. Is {meant} meant?")


def _inputs(exercise: Exercise) -> Iterator[Finding]:
    exporting.files_of(exercise)
    for problem in rubric_of(exercise).problems:
        given = [case.given for case in cases_of(problem, 0)]
        for name in (name for name in RESERVED if any(name in each.arguments for each in given)):
            words = f"{problem.function} has an argument called {name}, which is reserved."
            yield Finding("error", f"{words} Rename it: only {' and '.join(RESERVED)} are.")
        yield Finding("ok", f"{problem.function} is tried on {len(given)} inputs")
        if not compares_values(exercise, problem):
            words = "a handout cannot run your checks, and compares with your solution's answers"
            yield Finding("warning", words)
            continue
        for name in problem.results:
            if loose := [inputs for inputs in given if _is_loose(inputs, name, np.any)]:
                shapes = ", ".join(str(np.shape(value)) for value in loose[0].arguments.values())
                words = (
                    f"on {len(loose)} of them, rounding alone moves entries of {name} so far that "
                    f"nearly any pass.\nThe first has shapes {shapes}. "
                    "Look for ties, zeros, free signs or randomness."
                )
                is_never_judged = all(_is_loose(inputs, name, np.all) for inputs in given)
                yield Finding("error" if is_never_judged else "warning", words)


def _is_loose(given: Problem, name: str, of_entries: Callable[[Any], Any]) -> bool:
    """Return whether nearly any value passes, for any or all of a result's entries."""
    tolerance, size = given.entry_tolerances[name], norm(given.expected[name])
    return size > 0 and bool(of_entries(tolerance > 0.1 * size))


def _solution(job: Job, solution: Submission, runner: SubprocessRunner) -> Iterator[Finding]:
    [exercise] = job.exercises
    for seed in range(SEEDS):
        [result] = grade_submission(
            solution, replace(job, seed=seed, step_format=""), runner=runner
        ).exercises
        if result.status != "passed":
            said = _said(result).replace(exercise.file_name, "solution.py")
            yield Finding("error", f"{exercise.solution_file} fails on seed {seed}:\n{said}")
            return
    yield Finding("ok", f"the solution passes on {SEEDS} seeds")


def _stub(job: Job, catalog: Catalog, runner: SubprocessRunner) -> Iterator[Finding]:
    """Check that the stub can be imported, and earns nothing.

    An untouched stub is never run, so one that returns None is tried too.
    """
    [exercise] = job.exercises
    try:
        exec(stub(exercise), {"__name__": __name__})
    except (NameError, ImportError) as error:
        yield Finding("error", f"the stub needs something that students do not get: {error}")
        return
    idle = stub(exercise).replace("raise NotImplementedError", "return None")
    for code in (stub(exercise), idle):
        if grade_submission(_submission(exercise, catalog, code), job, runner=runner).score:
            yield Finding("error", "the stub earns points")
            return
    yield Finding("ok", "the stub earns nothing")


def _other_answers(job: Job, catalog: Catalog, runner: SubprocessRunner) -> Iterator[Finding]:
    """Try a wrong answer, which runs the mistakes too, and a right one with other signs."""
    [exercise] = job.exercises
    solution, with_other_signs = (
        _submission(exercise, catalog, exercise.solution + ending) for ending in ("", OTHER_SIGNS)
    )
    with _SpoilingRunner(TRUSTING, job.options.memory) as spoiling:
        [spoiled] = grade_submission(solution, job, runner=spoiling).exercises
    [flipped] = grade_submission(with_other_signs, job, runner=runner).exercises
    if spoiled.status == "passed":
        yield Finding("error", "an answer with every number changed still passes")
    elif spoiled.status != "failed":
        yield Finding("error", f"a wrong answer cannot be graded:\n{_said(spoiled)}")
    if flipped.status == "failed":
        words = "the solution fails if svd, eigh or qr picks other signs. Is sign_free missing?"
        yield Finding("warning", words)


def _said(result: ExerciseResult) -> str:
    return re.sub(r"\sTell\sits\sauthor\.", "", text.explanation(result))


def _examples(exercise: Exercise) -> Iterator[Finding]:
    names, count = {"np": np, **contents_of(exercise, "solution")}, 0
    for name in exercise.functions:
        if not (docstring := docstring_of(exercise, name)):
            yield Finding("warning", f"{name} has no docstring to give the task")
        test = doctest.DocTestParser().get_doctest(docstring, dict(names), name, None, 0)
        try:
            count += doctest.DebugRunner(verbose=False).run(test).attempted
        except (doctest.DocTestFailure, doctest.UnexpectedException) as failure:
            source = failure.example.source.strip()
            lines = exercise.solution.splitlines()
            line = next(
                (at for at, code in enumerate(lines, 1) if source.split("\n")[0] in code), 1
            )
            got = getattr(failure, "got", None) or repr(getattr(failure, "exc_info", [0, None])[1])
            wanted = failure.example.want.strip() or "nothing"
            words = f"{source} gives {got.strip()}, not {wanted}"
            yield Finding("error", f"{exercise.solution_file}, line {line}: {words}")
            return
    yield Finding(
        "ok",
        f"the docstring's examples hold ({count})" if count else "there is no example to try",
    )
